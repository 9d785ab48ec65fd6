"""The problem, the solutions, the gold answers and the marks in a row, however it is shaped."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from synth.core.errors import Redraw
from synth.io.tables.cells import as_id, as_list, as_mapping, as_text
from synth.io.tables.columns import (
    CHAT,
    GOLD,
    PROBLEM,
    SOLUTIONS,
    as_messages,
    as_problem,
    as_reply,
    find,
)
from synth.solutions.endings import answer_in, is_worked
from synth.solutions.presplit import ERROR_PLACES, STEP_LABELS, STEPS, is_split, steps_in

Row = Mapping[str, Any]

# Beside a model's text, these hold a reference solution, the gold answer or the model's own.
_ANSWERS = ("solutions", "solution", "answer", "answers")
_MODELS = (
    *(name for name in SOLUTIONS if name not in _ANSWERS),
    *("model_solution", "model_answer", "predictions", "prediction", "pred", "rollouts"),
    *("rollout", "samples", "choices", "resps", "generated_text"),
    *("student_solution", "student_incorrect_solution", "incorrect_solution", "wrong_solution"),
)
_WORKINGS = ("reasoning", "rationale", "cot")
_IN_CANDIDATE = (*_MODELS, "solution", "text", "content", "message.content", *CHAT)
_GOLD = (
    *GOLD,
    *("gold_solution", "gold_label", "golden_answer", "ground_truth_solution", "gt_solution"),
    *("reference", "reference_solution", "ref_answer", "correct_solution", "target_answer"),
    *("expected", "expected_output", "right_answer", "actual_answer"),
)
_MAYBE_GOLD = (*_ANSWERS, "final_answer", "short_answer", "numeric_answer")
_MARK_OR_ANSWER = ("result", "results", "label", "labels", "correct")
_MARKS = (
    *_MARK_OR_ANSWER,
    *("is_correct", "correctness", "correctness_math_verify", "final_answer_correct", "is_right"),
    *("answer_correct", "score", "scores", "reward", "rewards", "acc", "accuracy", "exact_match"),
    *("accuracy_reward", "passed", "pass", "solved", "success", "verified", "verdict", "grade"),
    *("judgement", "judgment", "outcome"),
)
_FAULT_MARKS = ("incorrect", "is_incorrect", "wrong", "is_wrong", "has_error")
# Such as `format_reward` or `num_correct`: a zero speaks against a solution, and nothing for it.
_DOUBTS = re.compile(r"(?<!in)correct|reward|match|valid\b", re.IGNORECASE)
_ABOUT_THE_ROW = ("extra_info", "metadata", "meta", "info", "doc", "reward_model", *_GOLD)
_MASK = -100
_WORDS = {
    **dict.fromkeys(("true", "yes", "correct", "right", "pass", "passed", "success", "+"), 1.0),
    **dict.fromkeys(("false", "no", "incorrect", "wrong", "fail", "failed", "failure", "-"), 0.0),
}


@dataclass
class Solution:
    """What the file says of it is listed by column, and an empty cell is an empty list."""

    problem: str
    text: str
    # The row's id or else its 0-based number; in a list, then `/` and the place.
    source_id: str
    # Empty unless the file has split it.
    steps: tuple[str, ...] = ()
    gold: dict[str, list[str]] = field(default_factory=dict)
    # Answers that may be the gold one, or only what was extracted from this very solution.
    maybe_gold: dict[str, list[str]] = field(default_factory=dict)
    # The whole solutions among those answers.
    references: dict[str, list[str]] = field(default_factory=dict)
    # True is 1, false is 0, and a word that is neither is NaN.
    marks: dict[str, list[float]] = field(default_factory=dict)
    # Another column that speaks against it.
    doubted_in: str | None = None

    @property
    def reference_texts(self) -> list[str]:
        return [text for texts in self.references.values() for text in texts]

    @property
    def first_answer(self) -> str | None:
        """With no solution beside it, an answer can only be the gold one."""
        return next((own for held in (self.gold or self.maybe_gold).values() for own in held), None)


@dataclass(frozen=True)
class Layout:
    """Where a file keeps its texts. A row's solutions are in the first group that it has."""

    problem: tuple[str, ...]
    groups: tuple[tuple[str, ...], ...]
    # Objects that each hold one model's solution, with marks that bear on no other.
    nested: tuple[str, ...]
    gold: str | None
    # The columns in which a list is the steps of one solution.
    split: tuple[str, ...]

    @classmethod
    def of(
        cls, rows: Sequence[Row], question: str | None, solution: str | None, gold: str | None
    ) -> Self | None:
        """The named columns, and the others by their usual names; None if some are lacking."""
        columns = [*dict.fromkeys(column for row in rows for column in row)]
        free = [own for own in columns if not _is_named(own, (question or "", gold or ""))]
        worked = [own for own in free if any(_holds_solution(row.get(own)) for row in rows)]
        nested = tuple(
            own
            for own in worked
            if not _is_named(own, _ABOUT_THE_ROW) and any(_object(row.get(own)) for row in rows)
        )
        named = _named(free, (*_MODELS, *STEPS, *_ANSWERS, *_WORKINGS))
        split = [own for (own,) in named if is_split(own, rows)]
        groups = [*_named([*worked, *split], _MODELS), nested, *_named(split, STEPS)]
        groups += _named([*worked, *split], (*CHAT, *_ANSWERS, *_WORKINGS))
        if solution:
            found = (find(row, [solution]) for row in rows)
            groups = [*{(cell.column,) for cell in found if cell}] or _named(columns, (solution,))
            split += [own for (own,) in groups if is_split(own, rows)]
        groups = [*filter(None, groups)] or _named(free, (*_MODELS, *_ANSWERS)) * (not solution)
        layout = cls(_problem_names(question), tuple(groups), nested, gold, tuple(split))
        return layout if groups and layout.has_problem(rows) else None

    @classmethod
    def of_problems(cls, question: str | None, gold: str | None) -> Self:
        return cls(_problem_names(question), (), (), gold, ())

    @property
    def has_responses(self) -> bool:
        """Whether its solutions are in a column that never holds a gold answer."""
        return not _is_named(self.groups[0][0], _ANSWERS)

    def has_problem(self, rows: Sequence[Row]) -> bool:
        return any(has_column(row, name) for row in rows for name in self.problem)

    def solutions_in(self, row: Row, number: int) -> list[Solution]:
        """Raises `Redraw` if the row cannot be read. A sample that failed has an empty text."""
        filled = (own for own in self.groups if any(c.partition(".")[0] in row for c in own))
        columns = next(filled, self.groups[0])
        cells = [found.value if (found := find(row, [column])) else None for column in columns]
        listed = cells if len(cells) > 1 else _responses(cells[0])
        if columns[0] in self.split and listed:
            cells, listed = [{"steps": listed}], None
        candidates = listed or cells
        if not any(map(_text_of, candidates)):
            raise Redraw("unreadable", f"column {columns[0]} holds no text")
        # With `--answer-column a.b`, what `a` says is said of the solution.
        holders = {column.partition(".")[0] for column in columns if column not in row}
        others = {c: v for c, v in row.items() if c in holders or c not in self.nested}
        said = [(c, v) for c, v in _leaves(others) if not _is_named(c, columns)]
        problem, row_id, solutions = self._problem(row), id_of(row) or str(number), []
        for place, candidate in enumerate(candidates):
            source_id = f"{row_id}/{place}" if listed else row_id
            text = _text_of(candidate)
            steps = _steps_of(text, _object(candidate)) or _steps_of(text, row)
            solutions.append(own := Solution(problem, text, source_id, steps))
            for column, cell in said:
                self._note(own, column, cell, place, len(candidates))
            for column, cell in _leaves(_object(candidate)):
                # A candidate's own `answer` is the model's.
                if not _is_named(column.rpartition(".")[2], _MAYBE_GOLD):
                    self._note(own, column, cell, 0, 1)
        return solutions

    def question_in(self, row: Row, number: int) -> Solution:
        """A solution with no text, for a row that holds only a problem and what is known of it."""
        own = Solution(self._problem(row), "", id_of(row) or str(number))
        for column, cell in _leaves(row):
            self._note(own, column, cell, 0, 1)
        return own

    def _problem(self, row: Row) -> str:
        cell = find(row, self.problem)
        if not cell or not (text := isinstance(cell.value, str | list) and as_problem(cell.value)):
            raise Redraw(
                "unreadable", f"column {cell.column if cell else self.problem[0]} holds no text"
            )
        # In Alpaca's shape the two make up the problem.
        more = cell.column == "instruction" and as_text(row.get("input"))
        return f"{text}\n{more}" if more else text

    def _note(self, solution: Solution, column: str, cell: object, place: int, of: int) -> None:
        """`cell` stands beside `of` solutions, and this one is at `place`."""
        if not (kind := _kind(column, self.gold)):
            return
        values, name = _list(cell), column.rpartition(".")[2]
        if kind != "gold" and values and of > 1:
            if len(values) == of:
                values = _list(cell := values[place])
            elif kind in ("mark", "place"):
                raise Redraw("unreadable", f"{column} has {len(values)} marks for {of} solutions")
            of = 1
        texts = [text for own in ([cell] if values is None else values) if (text := _filled(own))]
        marks = [*map(_number, texts)]
        is_label = kind == "mark" and values is None and _is_named(name, ("label",))
        is_number = all(text[-1].isdigit() for text in texts)
        # Beside steps, as in ProcessBench, a number there is the place of the first error.
        if kind == "place" or (is_label and solution.steps and is_number):
            kind, marks = "mark", [own if math.isnan(own) else float(own == -1) for own in marks]
        elif solution.steps and values and _is_named(name, STEP_LABELS):
            marks = [math.nan if own == _MASK else own for own in marks]
            marks += [math.nan] * (len(solution.steps) - len(marks))
        elif _is_named(name, _MARK_OR_ANSWER) and any(abs(own) > 1 for own in marks):
            kind = "maybe_gold" if kind == "mark" else kind
        if kind == "mark":
            marks = [1 - own for own in marks] if _is_named(name, _FAULT_MARKS) else marks
            # One good mark for a whole list may only say that some solution is right.
            solution.marks[column] = [own for own in marks if of == 1 or own <= 0]
        elif kind == "doubt":
            if any(own == 0 for own in marks):
                solution.doubted_in = column
        # A copy of the solution says nothing of it.
        elif [own.split() for own in texts] != [solution.text.split()]:
            answers = [answer for text in texts if (answer := answer_in(text))]
            (solution.gold if kind == "gold" else solution.maybe_gold)[column] = answers
            if worked := [*filter(is_worked, texts)]:
                solution.references[column] = worked


def has_column(row: Row, name: str) -> bool:
    """Whether filled or not. A dot leads into a nested object."""
    return any(_is_named(column, (name,)) for column in (*row, *dict(_leaves(row))))


def id_of(row: Row) -> str | None:
    own = as_id(row.get("id", row.get("example_id")))
    return own and own[:100]


def _problem_names(question: str | None) -> tuple[str, ...]:
    return (question,) if question else (*PROBLEM, *CHAT)


@lru_cache(maxsize=1024)
def _kind(column: str, gold: str | None) -> str | None:
    outer, _, name = column.rpartition(".")
    if gold and (_is_named(column, (gold,)) or _is_named(outer, (gold,))):
        return "gold"
    holds_gold = _is_named(outer, _GOLD) and _is_named(name, (*_MAYBE_GOLD, "value", "text"))
    if holds_gold or _is_named(name, _GOLD):
        return None if gold else "gold"
    if _is_named(name, _MAYBE_GOLD):
        return None if gold else "maybe_gold"
    if _is_named(name, ERROR_PLACES):
        return "place"
    if _is_named(name, (*_MARKS, *_FAULT_MARKS, *STEP_LABELS)):
        return "mark"
    return "doubt" if _DOUBTS.search(name) else None


@lru_cache(maxsize=4096)
def _is_named(column: str, names: tuple[str, ...]) -> bool:
    return bool(column and find({column: True}, names))


def _named(columns: Sequence[str], names: Iterable[str]) -> list[tuple[str, ...]]:
    return [(column,) for name in names for column in columns if _is_named(column, (name,))]


def _leaves(row: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    for column, cell in row.items():
        if inner := _object(cell):
            yield from _leaves(inner, f"{prefix}{column}.")
        else:
            yield f"{prefix}{column}", cell


def _holds_solution(cell: object) -> bool:
    return any(is_worked(_text_of(own)) for own in _responses(cell) or [cell])


def _responses(cell: object) -> list[Any] | None:
    """A list of messages is one chat, unless all are replies."""
    roles = {message.role for message in as_messages(cell) or ()}
    return None if roles - {"assistant"} else _list(cell)


def _text_of(candidate: object) -> str:
    if inner := _object(candidate):
        cell = find(inner, _IN_CANDIDATE)
        candidate = cell.value if cell else "\n\n".join(_listed_steps(inner))
    is_text = isinstance(candidate, str) or as_messages(candidate)
    return (as_reply(candidate) or "") if is_text else ""


def _listed_steps(holder: Row) -> tuple[str, ...]:
    return steps_in(cell.value) if (cell := find(holder, STEPS)) else ()


def _steps_of(text: str, holder: Row) -> tuple[str, ...]:
    """Steps beside a solution may be another's, or a plan."""
    steps = _listed_steps(holder)
    return steps if "".join("".join(steps).split()) == "".join(text.split()) else ()


def _filled(cell: object) -> str | None:
    text = as_text(cell)
    return None if text is None or text.casefold() in ("null", "none", "nan", "n/a") else text


def _number(text: str) -> float:
    with suppress(ValueError):
        return float(text.replace("−", "-"))
    return _WORDS.get(text.casefold().rstrip("."), math.nan)


def _list(cell: object) -> list[Any] | None:
    with suppress(ValueError):
        return as_list(cell)
    return None


def _object(cell: object) -> Row:
    with suppress(ValueError):
        return as_mapping(cell)
    return {}
