"""The error types of ordering. Each turns a sound step into the wrong ones that it might be."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from synth.domains.ordering.clues import Clue, Kind
from synth.domains.ordering.puzzle import Fact, Step, possible
from synth.domains.parts import ErrorType

Slip = Callable[[Step, Clue | None, int], Iterator[Step]]


def _claiming(step: Step, places: tuple[int, ...]) -> Step:
    return Step(step.subject, step.clue, step.facts, places)


def _misread(readings: Callable[[Clue], Sequence[Clue]]) -> Slip:
    def slips(step: Step, clue: Clue | None, size: int) -> Iterator[Step]:
        for reading in readings(clue) if clue else ():
            yield _claiming(step, possible(step.subject, reading, step.facts, size))

    return slips


@cache
def turned(clue: Clue) -> list[Clue]:
    return [clue._replace(number=-clue.number)]


@cache
def off_by_one(clue: Clue) -> list[Clue]:
    return [clue._replace(number=clue.number + d) for d in (1, -1) if clue.number + d]


def _ignored(step: Step, clue: Clue | None, size: int) -> Iterator[Step]:
    partner = clue and clue.partner(step.subject)
    taken = [fact.places for fact in step.facts if fact.thing == partner]
    open_ = [p for p in possible(step.subject, None, step.facts, size) if (p,) not in taken]
    forbidden = [place for place in open_ if place not in step.places]
    yield from (_claiming(step, own) for own in combinations(forbidden, len(step.places)))


def _unjustified(step: Step, clue: Clue | None, size: int) -> Iterator[Step]:
    for kept in combinations(step.places, len(step.places) - 1):
        yield _claiming(step, kept)


def _misremembered(step: Step, clue: Clue | None, size: int) -> Iterator[Step]:
    taken = [fact.places for fact in step.facts]
    for index, fact in enumerate(step.facts):
        for place in range(1, size + 1) if len(fact.places) == 1 else ():
            if (place,) not in taken:
                facts = [*step.facts]
                facts[index] = Fact(fact.thing, (place,), fact.step)
                places = possible(step.subject, clue, facts, size)
                yield Step(step.subject, step.clue, facts, places)


class Habit(NamedTuple):
    """How an error is made, and the kinds of clue that invite it. None is no clue at all."""

    slips: Slip
    kinds: tuple[Kind | None, ...]


_LOOSE: tuple[Kind, ...] = ("apart", "apart", "not_beside", "at_end", "inside", "not_at")
HABITS = {
    "reversed_relation": Habit(_misread(turned), ("offset", "before")),
    "wrong_end": Habit(_misread(turned), ("from_end",)),
    "miscounted_places": Habit(_misread(off_by_one), ("offset", "offset", "apart", "from_end")),
    "ignored_clue": Habit(_ignored, _LOOSE),
    "unjustified_elimination": Habit(_unjustified, (*_LOOSE, "before", "before", "from_end", None)),
    "misremembered_place": Habit(_misremembered, (None, None, "offset", "apart", "before")),
}
ERROR_TYPES = [
    ErrorType(
        "reversed_relation", "reads 'before' as 'after', or left as right", understanding=True
    ),
    ErrorType(
        "wrong_end",
        "counts from the wrong end",
        understanding=True,
        at_last=False,
        why_not_elsewhere="the last step builds on earlier ones, and such a clue needs none",
        where=lambda step, steps: 0.4 if step else 2,
    ),
    ErrorType("miscounted_places", "counts one place too many or too few"),
    ErrorType(
        "ignored_clue",
        "puts a thing just where the clue at hand says that it is not",
        understanding=True,
        default_weight=0.7,
    ),
    ErrorType(
        "unjustified_elimination",
        "rules out a place that nothing cited rules out",
        understanding=True,
        # It fits few steps.
        default_weight=1.5,
    ),
    ErrorType(
        "misremembered_place",
        "recalls a wrong place for a thing, and reasons soundly from that",
        at_first=False,
        why_not_elsewhere="at the first step nothing has a place yet",
        # It shows against the earlier steps alone, without the problem.
        default_weight=0.2,
    ),
]
