"""Whether a rewritten sentence or step still makes the statements of its original."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from synth.domains.word_problem import grammar, lexicon
from synth.domains.word_problem.clauses import Clause, clauses
from synth.domains.word_problem.lexicon import Words
from synth.domains.word_problem.statements import Reader, Statement
from synth.domains.word_problem.story import Step, Story
from synth.domains.wording.patterns import Mark, find, fits
from synth.domains.wording.reading import Unfaithful, refuse, require
from synth.formulas.tokens import tokens

_DOUBT = "[need_to not_yet_known]"


class _Reading(NamedTuple):
    marks: list[Mark]
    # Each clause that names a quantity, with what it says. A bare calculation says nothing.
    said: list[tuple[Clause, Statement | None]]

    def values(self, kind: str) -> list[str]:
        return [str(mark.value) for mark in self.marks if mark.kind == kind]


class Guard:
    def __init__(self, story: Story) -> None:
        self._story, self._words = story, Words(story)

    def check_statement(self, original: str, rewrite: str) -> None:
        """A sentence of the problem: one fact, or the question."""
        before, after = (self._only_statement(self._read(text)) for text in (original, rewrite))
        _compare({before}, {after})

    def check_step(self, step: Step, index: int, original: str, rewrite: str) -> None:
        before, after = self._read(original), self._read(rewrite)
        calculations = [reading.values("calculation") for reading in (before, after)]
        require(all(calculations), "calculation")
        require(len({lexicon.spelling(own[0]) for own in calculations}) == 1, "calculation")
        calculation = calculations[0][0]
        (expected, conclusion), (found, _) = (_asserted(r, calculation) for r in (before, after))
        _compare(expected, found)
        _check_operations(before, after, calculation)
        _check_support(after, conclusion)
        doubts = [reading.values("not_yet_known") for reading in (before, after)]
        require(doubts[0] or not doubts[1], "commentary")
        refuse(after.marks, f"calculation .* {_DOUBT}", "commentary", "3 + 4 = 7, to be sure.")

    def locks(self, step: str) -> dict[str, str]:
        """A model that sees a wrong sum mends it, and a small one garbles a right one."""
        return {
            written: "[work] =" + re.sub(r"\\\)|[\\{}]", "", written.rpartition("=")[2])
            for written in lexicon.calculations(step)
        }

    def _read(self, text: str) -> _Reading:
        marks = self._words.marks(text)
        grammar.check_ending(marks)
        reader, said = Reader(self._story), list[tuple[Clause, Statement | None]]()
        for clause in clauses(marks):
            if clause.valued:
                refuse(clause.marks, _DOUBT, "commentary", "We need 5 hats.")
                require(clause.ending != "question", "commentary")
            said.append((clause, None if clause.bare else reader.statement(clause)))
        idle = "(^ | [stop question]) [^stop question how_many]* question"
        refuse(marks, idle, "commentary", "Is that so?")
        return _Reading(marks, said)

    def _only_statement(self, reading: _Reading) -> Statement:
        more = "[calculation operation not_yet_known so because] | [stop question] ."
        require(len(reading.said) == 1 and not find(reading.marks, more), "content")
        clause, statement = reading.said[0]
        asks = bool(find(reading.marks, "question | find"))
        require(clause.valued != asks, "content", "a fact became a question, or the reverse")
        require(asks or not find(reading.marks, "need_to"), "commentary", "a plan, not a fact")
        assert statement is not None
        return statement


def _asserted(reading: _Reading, calculation: str) -> tuple[set[Statement], Statement]:
    """The statements of a step, and the last of them. What it sets out to find is its result."""
    value = lexicon.result(calculation).value
    valued = [s for clause, s in reading.said if s and clause.valued]
    for asked in (s for clause, s in reading.said if s and not clause.valued):
        result = replace(asked, amount=(value, *asked.amount))
        if not any(_answers(statement, result) for statement in valued):
            money = value[0] == "money"  # type: ignore[index]
            valued.append(replace(result, counted=None) if money else result)
    require(valued, "content", "nothing is said of the result")
    return set(valued), valued[-1]


def _answers(statement: Statement, asked: Statement) -> bool:
    """A question may leave out "in all" and "at the end", but names no other quantity."""
    unsaid = statement.subject.facets & {"total", "end"}
    subject = replace(asked.subject, facets=asked.subject.facets | unsaid)
    return replace(asked, subject=subject, counted=statement.counted) == statement


def _compare(expected: set[Statement], found: set[Statement]) -> None:
    """The reason names the first sort of change, for the manifest."""
    if expected == found:
        return
    aspects: dict[str, Callable[[set[Statement]], object]] = {
        "content": len,
        "number": lambda group: {frozenset(s.amount) - {"more", "fewer"} for s in group},
        "direction": lambda group: {(s.amount, s.base is None) for s in group},
        "entity": lambda group: {
            frozenset((side.people, side.goods) for side in (s.subject, s.base) if side)
            for s in group
        },
    }
    for reason, aspect in aspects.items():
        require(aspect(expected) == aspect(found), reason)
    raise Unfaithful("content")


def _check_operations(before: _Reading, after: _Reading, calculation: str) -> None:
    """An operation may go unnamed, since the calculation shows it, but not be misnamed."""
    named, kept = ([*dict.fromkeys(r.values("operation"))] for r in (before, after))
    found = tokens(calculation, (0, len(calculation)), latex=True)
    shown = {own.replace("÷", "/") for own in found if own.type in ("SIGN", "TIMES")}
    as_shown = not named and len(shown) == 1 and kept == [*shown]
    require(kept in ([], named) or as_shown, "operation")
    later = [mark for mark in after.marks if mark.kind == "operation"][1:]
    require(not any("first" in mark.gap for mark in later), "operation")


def _check_support(reading: _Reading, conclusion: Statement) -> None:
    """The result rests on the rest of the step, and never the other way round."""
    said = [(clause.link, statement) for clause, statement in reading.said if clause.valued]
    doubts = reading.values("not_yet_known")
    linked = find(reading.marks, "[so because then operation colon bracket as find]")
    require(linked or len(said) == 1, "direction", "nothing links the clauses")
    is_reason, earlier = False, list[Statement | None]()
    backwards: object
    for link, statement in said:
        continues = is_reason and fits(link, "comma* and [comma and]*")
        is_reason = bool(find(link, "because [^stop semicolon so]* $") or continues)
        if statement == conclusion:
            # Not "because RESULT" or "PREMISE, but RESULT".
            backwards = is_reason or (earlier and find(link, "but"))
        elif statement is None:
            # Not "RESULT, so 3 + 4 = 7".
            backwards = conclusion in earlier and find(link, "so [^colon because]* $")
        elif not earlier:
            # Not "so PREMISE" or "although PREMISE".
            backwards = find(link, "so") or (find(link, "but") and not doubts)
        elif earlier[-1] == conclusion:
            # Only "RESULT, because PREMISE".
            backwards = find(link, "so") or not is_reason
        else:
            # Not "PREMISE, so PREMISE" or "PREMISE, because PREMISE".
            backwards = find(link, "so") or (earlier[-1] and fits(link, "comma? because"))
        require(not backwards, "direction", "the support runs the wrong way")
        earlier.append(statement)
