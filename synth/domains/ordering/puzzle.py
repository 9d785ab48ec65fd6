"""Line-ups, their steps, and the solver that runs both chains of a pair."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from synth.domains.ordering.clues import Clue, allowed, as_bits, as_places
from synth.domains.ordering.themes import Axis

RULES = {
    "from_end": "counts places from one end",
    "offset": "counts places from another thing",
    "before": "keeps the places on one side of another thing",
    "apart": "keeps the places at a distance from another thing, on either side",
    "not_beside": "rules out the places next to another thing",
    "at_end": "keeps the two ends",
    "inside": "rules out the two ends",
    "not_at": "rules out one place",
    "elimination": "rules out the places that are taken",
}
COUNTS = range(1, 4)
MOST_FACTS = 4


class Fact(NamedTuple):
    """That a thing is in one of these places, as step `step` has it."""

    thing: int
    places: tuple[int, ...]
    step: int


class Move(NamedTuple):
    """To narrow down one thing, by a clue or by elimination alone."""

    subject: int
    clue: int | None


@dataclass(slots=True)
class Step:
    subject: int
    clue: int | None
    facts: list[Fact]
    places: tuple[int, ...]
    restates_clue: bool = False
    final: bool = False


@dataclass(frozen=True)
class Task:
    """One item on the solver's agenda. It makes the first of the moves that gets anywhere."""

    moves: list[Move]
    restates_clue: bool


@dataclass(frozen=True)
class Lineup:
    """It asks where `asked_thing` is, or else what is in `asked_place`.

    `places` has the place of each thing in one arrangement that fits every clue.
    """

    setting: str
    axis: Axis
    things: list[str]
    pronouns: list[str]
    clues: list[Clue]
    asked_thing: int | None
    asked_place: int | None
    agenda: list[Task]
    places: list[int]

    def answer(self, last: Step) -> str:
        return self.things[last.subject] if self.asked_thing is None else str(last.places[0])


def solve(lineup: Lineup, faults: Mapping[int, Step]) -> list[Step]:
    """`faults` has the step to take in place of the right one, by its index."""
    steps: list[Step] = []
    # The latest word on each thing.
    known: dict[int, Fact] = {}
    for index, task in enumerate(lineup.agenda):
        final = index == len(lineup.agenda) - 1
        tried = (narrow(move, lineup.clues, known, len(lineup.things)) for move in task.moves)
        step = next(
            step
            for step in ([faults[index]] if index in faults else tried)
            if step and (not final or answers(step, lineup.asked_thing, lineup.asked_place))
        )
        steps.append(
            Step(step.subject, step.clue, step.facts, step.places, task.restates_clue, final)
        )
        if denied := misremembered(step, known):
            del known[denied.thing]
        known[step.subject] = Fact(step.subject, step.places, index)
    return steps


def answers(step: Step, thing: int | None, place: int | None) -> bool:
    return len(step.places) == 1 and (step.subject == thing or step.places[0] == place)


def misremembered(step: Step, known: Mapping[int, Fact]) -> Fact | None:
    """A chain that has recalled a wrong place for a thing never goes back to the right one."""
    for fact in step.facts:
        if fact.places != known[fact.thing].places:
            return fact
    return None


def narrow(
    move: Move, clues: Sequence[Clue], known: Mapping[int, Fact], size: int, counts: range = COUNTS
) -> Step | None:
    """The step that the move makes, with only the facts that it needs.

    None if it gains nothing, or if the number of places that it leaves is not among `counts`.
    """
    subject, clue = move.subject, None if move.clue is None else clues[move.clue]
    partner = clue and clue.partner(subject)
    own, partners, free = _room(subject, partner, known.values(), size)
    left = _left(subject, clue, own, partners, free, size)
    if left.bit_count() not in counts or left == own:
        return None
    # The facts may leave the partner just one place, which is then taken too.
    theirs = partners & free if partner is not None and (partners & free).bit_count() == 1 else 0
    if clue and left == own & free & ~theirs:
        return None
    # Each fact in turn is forgotten, and stays so if the same places are left without it.
    facts, anywhere = [], (2 << size) - 2
    for fact in sorted(known.values(), key=lambda f: (f.thing in (subject, partner), f.step)):
        if fact.thing == subject:
            room = anywhere, partners, free
        elif fact.thing == partner:
            room = own, anywhere, free
        elif len(fact.places) == 1:
            room = own, partners, free | 1 << fact.places[0]
        else:
            continue
        if _left(subject, clue, *room, size) == left:
            own, partners, free = room
        else:
            facts.append(fact)
    facts.sort(key=lambda f: (f.thing != subject, f.thing != partner, f.places, f.step))
    return Step(subject, move.clue, facts, as_places(left)) if len(facts) <= MOST_FACTS else None


def possible(subject: int, clue: Clue | None, facts: Sequence[Fact], size: int) -> tuple[int, ...]:
    """The places that one clue and these facts leave to the subject."""
    room = _room(subject, clue and clue.partner(subject), facts, size)
    return as_places(_left(subject, clue, *room, size))


def _room(
    subject: int, partner: int | None, facts: Iterable[Fact], size: int
) -> tuple[int, int, int]:
    """As bits: the subject's places, its partner's, and those that no third thing holds."""
    own = partners = free = (2 << size) - 2
    for thing, places, _ in facts:
        if thing == subject:
            own = as_bits(places)
        elif thing == partner:
            partners = as_bits(places)
        elif len(places) == 1:
            free &= ~(1 << places[0])
    return own, partners, free


def _left(subject: int, clue: Clue | None, own: int, partners: int, free: int, size: int) -> int:
    if clue:
        own &= allowed(clue.kind, clue.number, subject == clue.thing, partners & free, size)
    return own & free
