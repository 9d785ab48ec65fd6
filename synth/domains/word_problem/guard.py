"""Whether a rewritten sentence or step still makes the statements of its original."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from synth.domains.word_problem import grammar, lexicon
from synth.domains.word_problem.lexicon import Words
from synth.domains.word_problem.statements import Clause, Reader, Statement, clauses
from synth.domains.word_problem.story import Step, Story
from synth.verifiers.arithmetic import plain
from synth.wording.reading import Mark, Unfaithful, kinds, require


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
        calculations = [reading.values(lexicon.CALCULATION) for reading in (before, after)]
        require(all(calculations), "calculation")
        require(len({lexicon.spelling(own[0]) for own in calculations}) == 1, "calculation")
        calculation = calculations[0][0]
        (expected, conclusion), (found, _) = (_asserted(r, calculation) for r in (before, after))
        _compare(expected, found)
        _check_operations(before, after, calculation)
        _check_support(after, conclusion)
        doubts = [reading.values(lexicon.NOT_YET_KNOWN) for reading in (before, after)]
        require(doubts[0] or not doubts[1], "commentary")
        require(not re.search("=.*[!U]", kinds(after.marks)), "commentary")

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
            bare = "=" in clause.code and not re.search("[PpFghuvTeD+xGR-]", clause.code)
            if clause.valued:
                require(not re.search("[!U]", clause.code) and clause.ending != "?", "commentary")
            said.append(
                (clause, None if bare and "N" not in clause.code else reader.statement(clause))
            )
        sentences = re.findall(r"[^.?]*[.?]", kinds(marks))
        require(all("H" in s for s in sentences if s.endswith("?")), "commentary", "a question")
        return _Reading(marks, said)

    def _only_statement(self, reading: _Reading) -> Statement:
        code = kinds(reading.marks)
        require(len(reading.said) == 1 and not re.search("[=oUsb]|[.?].", code), "content")
        clause, statement = reading.said[0]
        require(clause.valued != bool(re.search("[?w]", code)), "content", "fact or question?")
        require(clause.valued <= ("!" not in code), "commentary")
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
        "number": lambda group: {frozenset(s.amount) - {"+", "-"} for s in group},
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
    named, kept = ([*dict.fromkeys(r.values(lexicon.OPERATION))] for r in (before, after))
    shown = set(re.findall(r"(?<= )[-+*/](?= )", plain(calculation)))
    require(
        kept in ([], named) or (not named and len(shown) == 1 and kept == [*shown]), "operation"
    )
    later = [mark for mark in after.marks if mark.kind == lexicon.OPERATION][1:]
    require(not any("first" in mark.gap for mark in later), "operation")


def _check_support(reading: _Reading, conclusion: Statement) -> None:
    """The result rests on the rest of the step, and never the other way round."""
    said: Sequence[tuple[Clause, Statement | None]] = [x for x in reading.said if x[0].valued]
    linked = re.search("[sbno:(Aw]", kinds(reading.marks))
    require(linked or len(said) == 1, "direction", "nothing links the clauses")
    after_because = False
    for place, (clause, statement) in enumerate(said):
        link = clause.link
        continues = after_because and re.fullmatch("[,a]*a[,a]*", link)
        after_because = bool(re.search("b[^.;s]*$", link) or continues)
        if statement == conclusion:
            require(not after_because and not (place and "c" in link), "direction")
        elif not statement:
            concluded = any(earlier == conclusion for _, earlier in said[:place])
            require(not (concluded and re.search("s[^:b]*$", link)), "direction")
        elif not place:
            require(
                "s" not in link and ("c" not in link or "U" in kinds(reading.marks)), "direction"
            )
        else:
            earlier = said[place - 1][1]
            require("s" not in link, "direction")
            require(earlier in (None, conclusion) or not re.fullmatch(",?b", link), "direction")
            require(earlier != conclusion or after_because, "direction")
