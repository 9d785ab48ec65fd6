"""Which of a file's solutions may be called right, and on what evidence.

What bears on a question may stand anywhere in the file, so all of it is surveyed first.
"""

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeVar
from unicodedata import normalize

from synth.core.errors import Redraw
from synth.core.seeding import digest, hash_of
from synth.solutions.answers import same_answer
from synth.solutions.endings import ending_of
from synth.solutions.layouts import Solution

Evidence = Literal["gold_answer", "mark", "none"]
NO_EVIDENCE: Evidence = "none"

_PASS_MARK = 0.5
_Item = TypeVar("_Item")


@lru_cache(maxsize=16)
def problem_key(problem: str) -> str:
    """The same for one question, however it is spaced, cased or quoted."""
    return digest("worked", re.sub(r"[\s'‘’\"“”\u200b]", "", normalize("NFKC", problem).casefold()))


def domain_of(text: str) -> str:
    """A solution in LaTeX is no plain story about things that are counted."""
    has_latex = re.search(r"\\(?!boxed)[a-z(\[]|\$[a-zA-Z]|\^", text)
    return "mathematics" if has_latex else "word_problem"


@dataclass(slots=True)
class _Question:
    """One is held for each question of the file, and an empty set would take 216 bytes."""

    gold: tuple[str, ...] = ()
    # Each with its column.
    maybe_gold: tuple[tuple[str, str], ...] = ()
    # The answers of solutions that their own rows do not refute, and of those marked right.
    unrefuted: tuple[str, ...] = ()
    marked_right: tuple[str, ...] = ()
    marked_wrong: tuple[str, ...] = ()

    def given_in(self, columns: Container[str]) -> list[str]:
        return [answer for column, answer in self.maybe_gold if column in columns]


class Survey:
    def __init__(self, solutions: Iterable[Solution]) -> None:
        self._questions: dict[str, _Question] = defaultdict(_Question)
        self._texts_marked_wrong: set[int] = set()
        self._gold: set[str] = set()
        self._maybe_gold: set[str] = set()
        # Such a column is gold once it differs from a solution, if it gives a question one answer.
        self._independent: set[str] = set()
        self._inconsistent: set[str] = set()
        # For each column of marks: which of right, wrong, graded and unknown it holds.
        self._held: dict[str, set[str]] = defaultdict(set)
        for solution in solutions:
            self._add(solution)
        self._trusted = self._independent - self._inconsistent
        marks = {
            column: held
            for column, held in self._held.items()
            # A `label` may as well be a topic, and a `result` the answer.
            if column not in self._maybe_gold and ("label" not in column or held - {"unknown"})
        }
        self._graded = {column for column, held in marks.items() if "graded" in held}
        self._marks = marks.keys() - self._graded

    def __str__(self) -> str:
        """The columns that solutions are held to, for the manifest."""
        gold = self._gold or self._trusted
        kinds = {"gold answers": gold, "marks": self._marks}
        found = [f"{kind} in {', '.join(sorted(own))}" for kind, own in kinds.items() if own]
        return " and ".join(found) or NO_EVIDENCE

    def evidence_for(self, solution: Solution) -> Evidence:
        """Raises `Redraw` if the solution must not be called right."""
        question = self._questions[problem_key(solution.problem)]
        if column := _marked_wrong_in(solution):
            raise Redraw("marked_wrong", f"column {column} marks it as wrong")
        if _text_hash(solution) in self._texts_marked_wrong:
            raise Redraw("marked_wrong", "the same text is marked as wrong elsewhere in the file")
        answer, announced = ending_of(solution.text)
        if answer is None:
            raise Redraw("no_final_answer", "it ends in no answer, such as '#### 18'")
        if gold := _other_than(answer, [*question.gold, *_all(solution.maybe_gold)]):
            raise Redraw("wrong_answer", f"it gives {answer[:40]}, and the file gives {gold[:40]}")

        evidence = self._support(solution)
        rivals = set(question.marked_right if evidence == "mark" else ())
        if evidence == NO_EVIDENCE:
            rivals = {*question.unrefuted, *question.given_in(self._maybe_gold)}
            if not announced:
                raise Redraw(
                    "no_final_answer", "it may be cut off: it has no ending like '#### 18'"
                )
        if rival := _other_than(answer, rivals):
            cause = f"it gives {answer[:40]} and another solution {rival[:40]}"
            raise Redraw("disputed", f"{cause}, and nothing says which is right")
        if evidence != "gold_answer" and any(same_answer(answer, o) for o in question.marked_wrong):
            raise Redraw("disputed", "another solution with its answer is marked as wrong")
        return evidence

    def gold_answer(self, key: str) -> str | None:
        """What the file gives as the answer to the question with this key, unless it gives two."""
        question = self._questions.get(key) or _Question()
        answers = sorted(question.gold or question.given_in(self._trusted))
        return answers[0] if answers and not _other_than(answers[0], answers) else None

    def _support(self, solution: Solution) -> Evidence:
        if _all(solution.gold):
            return "gold_answer"
        if any({*solution.marks.get(column, ())} == {1} for column in self._marks):
            return "mark"
        lacking = self._gold | self._marks
        if not lacking and any(solution.maybe_gold.get(column) for column in self._trusted):
            return "gold_answer"
        lacking = lacking or self._trusted or self._graded
        if lacking := lacking or (set() if _all(solution.maybe_gold) else self._maybe_gold):
            raise Redraw("no_evidence", f"column {min(lacking)} does not say that it is right")
        return NO_EVIDENCE

    def _add(self, solution: Solution) -> None:
        question = self._questions[problem_key(solution.problem)]
        answer, announced = ending_of(solution.text)
        self._gold.update(solution.gold)
        self._maybe_gold.update(solution.maybe_gold)
        self._independent.update(solution.references.keys() & solution.maybe_gold.keys())
        question.gold = _with(question.gold, _all(solution.gold))
        for column, marks in solution.marks.items():
            self._held[column].update(map(_grade, marks))
        refuted = False
        for column, given in solution.maybe_gold.items():
            known = question.given_in([column])
            if column not in self._inconsistent and given and _other_than(given[0], known):
                self._inconsistent.add(column)
            question.maybe_gold = _with(question.maybe_gold, [(column, own) for own in given])
            if answer and _other_than(answer, given):
                refuted = True
                self._independent.update([column] * announced)
        if _marked_wrong_in(solution):
            self._texts_marked_wrong.add(_text_hash(solution))
            if answer and announced:
                question.marked_wrong = _with(question.marked_wrong, [answer])
        elif answer and not refuted:
            question.unrefuted = _with(question.unrefuted, [answer])
            if any(1 in marks for marks in solution.marks.values()):
                question.marked_right = _with(question.marked_right, [answer])


def _with(held: tuple[_Item, ...], more: Iterable[_Item]) -> tuple[_Item, ...]:
    return (*held, *[own for own in dict.fromkeys(more) if own not in held])


def _grade(mark: float) -> str:
    if math.isnan(mark):
        return "unknown"
    return "right" if mark == 1 else "wrong" if mark < _PASS_MARK else "graded"


def _marked_wrong_in(solution: Solution) -> str | None:
    wrong = (column for column, marks in solution.marks.items() if "wrong" in map(_grade, marks))
    return next(wrong, solution.doubted_in)


def _other_than(answer: str, others: Iterable[str]) -> str | None:
    return next((other for other in sorted(others) if not same_answer(answer, other)), None)


def _all(by_column: Mapping[str, Iterable[str]]) -> list[str]:
    return [answer for answers in by_column.values() for answer in answers]


def _text_hash(solution: Solution) -> int:
    return hash_of(problem_key(solution.problem) + "".join(solution.text.casefold().split()))
