"""Logic puzzles, their steps, and the solver that runs both chains of a pair.

A literal is a 1-based index into the puzzle's attributes, negative when it is negated.
Person 0 is the one asked about.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from synth.domains.logic.rules import OUTCOME, SHAPES
from synth.domains.wording.library import Person

Layout = Literal["sections", "list", "paragraph"]


@dataclass(slots=True, unsafe_hash=True)
class Premise:
    """A fact or rule about one person, or about everyone where `person` is None."""

    shape: str
    literals: tuple[int, ...]
    person: int | None

    def holds(self, world: Mapping[int, bool]) -> bool:
        values = tuple([world[abs(literal)] == (literal > 0) for literal in self.literals])
        return values in SHAPES[self.shape].models

    def place(self, literal: int) -> int:
        return [*map(abs, self.literals)].index(abs(literal))

    def mentions(self, literals: Iterable[int]) -> bool:
        return {*map(abs, self.literals)}.issuperset(map(abs, literals))

    def conclude(self, facts: Sequence[int], attribute: int) -> int | None:
        """What the rule and all of `facts` together say of an attribute, if anything."""
        if not self.mentions(facts):
            return None
        known = tuple(sorted([(self.place(fact), fact in self.literals) for fact in facts]))
        target = self.place(attribute)
        value = OUTCOME.get((self.shape, known, target))
        return None if value is None else self.literals[target] * (1 if value else -1)


@dataclass(slots=True)
class Fact:
    """A literal as a step quotes it, with the premise or step that it is credited to."""

    literal: int
    premise: int | None = None
    step: int | None = None


@dataclass(slots=True)
class Manner:
    """How a step presents itself; the same in both chains."""

    restates_rule: bool
    names_sources: bool
    final: bool


@dataclass(slots=True)
class Step:
    """`premise` is the rule cited, and `rule` is that rule as the step reads it."""

    premise: int
    rule: Premise
    facts: list[Fact]
    claim: int
    manner: Manner
    settled: bool = True
    via: int | None = None


@dataclass(slots=True)
class Task:
    """One item on the solver's agenda: the facts to take, and the rules to try on them.

    Each option is a premise with the attribute to conclude about.
    """

    premises: list[int]
    steps: list[int]
    options: list[tuple[int, int]]
    manner: Manner


@dataclass(frozen=True)
class Puzzle:
    """`worlds` gives each person's true literals in one model of the premises."""

    setting: str
    member: str
    people: list[Person]
    attributes: list[str]
    premises: list[Premise]
    question: int
    layout: Layout
    agenda: list[Task]
    worlds: list[list[int]]

    def answer(self, last: Step) -> str:
        return str(last.claim == self.question) if last.settled else "Uncertain"


def solve(puzzle: Puzzle, faults: Mapping[int, Step]) -> list[Step]:
    """`faults` has the step to take in place of the right one, by its index."""
    steps: list[Step] = []
    for index, task in enumerate(puzzle.agenda):
        steps.append(faults.get(index) or perform(task, puzzle.premises, steps))
    return steps


def gather(task: Task, premises: Sequence[Premise], steps: Sequence[Step]) -> list[Fact]:
    return [
        *[Fact(premises[i].literals[0], premise=i) for i in task.premises],
        *[Fact(steps[i].claim, step=i) for i in task.steps],
    ]


def perform(task: Task, premises: Sequence[Premise], steps: Sequence[Step]) -> Step:
    """Apply the first rule that fires; if none does, report the dead end."""
    facts = gather(task, premises, steps)
    literals = [fact.literal for fact in facts]
    for index, attribute in task.options:
        if claim := premises[index].conclude(literals, attribute):
            return Step(index, premises[index], facts, claim, task.manner)
    index, attribute = next(o for o in task.options if premises[o[0]].mentions(literals))
    return Step(index, premises[index], facts, attribute, task.manner, settled=False)
