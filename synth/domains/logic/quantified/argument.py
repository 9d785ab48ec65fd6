"""Arguments, their steps, and the solver that runs both chains of a pair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from synth.domains.logic.quantified.moves import licensed
from synth.domains.logic.quantified.statements import Statement
from synth.domains.parts import Source
from synth.domains.wording.library import Person


class Option(NamedTuple):
    """A claim, and the premises that might lead to it."""

    premises: list[int]
    claim: Statement


@dataclass(slots=True)
class Inference:
    """A step. One that is not `settled` says that its option leaves the question open."""

    sources: list[Source]
    known: list[Statement]
    option: Option
    settled: bool
    restates_premise: bool
    final: bool


@dataclass(slots=True)
class Task:
    """One item on the solver's agenda. `dead_end` is what it reports if no option is licensed."""

    sources: list[Source]
    options: list[Option]
    restates_premise: bool
    dead_end: Option | None = None


@dataclass(frozen=True)
class Argument:
    setting: str
    member: str
    people: list[Person]
    attributes: list[str]
    relations: list[str]
    statements: list[Statement]
    question: Statement
    agenda: list[Task]

    def answer(self, last: Inference) -> str:
        return str(last.option.claim == self.question) if last.settled else "Uncertain"


# By a step's index, the option to take in place of the right one, and whether it is `settled`.
Faults = Mapping[int, tuple[Option, bool]]


def solve(argument: Argument, faults: Faults) -> list[Inference]:
    steps: list[Inference] = []
    for index, task in enumerate(argument.agenda):
        known = [
            argument.statements[place] if given else steps[place].option.claim
            for given, place in task.sources
        ]
        option, settled = faults.get(index) or _perform(task, known, argument.statements)
        final = index == len(argument.agenda) - 1
        steps.append(Inference(task.sources, known, option, settled, task.restates_premise, final))
    return steps


def _perform(
    task: Task, known: Sequence[Statement], statements: Sequence[Statement]
) -> tuple[Option, bool]:
    for option in task.options:
        if licensed(known, [statements[place] for place in option.premises], option.claim):
            return option, True
    assert task.dead_end
    return task.dead_end, False
