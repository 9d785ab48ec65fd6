"""Clues. Things count from 0, and places from 1."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Literal, NamedTuple

Kind = Literal["from_end", "offset", "before", "apart", "not_beside", "at_end", "inside", "not_at"]

_UNARY = ("from_end", "at_end", "inside", "not_at")
_FARTHEST = 3


class Clue(NamedTuple):
    """About `thing`, and perhaps `other`. `number` is negative for the high side or end.

    from_end    it is the `number`th from an end      offset      it is `number` below the other
    before      it is somewhere below the other       apart       they are `number` places apart
    not_beside  they are not neighbours               not_at      it is not in place `number`
    at_end      it is first or last                   inside      it is neither
    """

    kind: Kind
    thing: int
    other: int | None = None
    number: int = 0

    def holds(self, place: int, others: int, size: int) -> bool:
        """With `thing` in `place`, and `other` in the place `others`."""
        match self.kind:
            case "from_end":
                return place == self.number % (size + 1)
            case "offset":
                return others - place == self.number
            case "before":
                return (others - place) * self.number > 0
            case "apart":
                return abs(others - place) == self.number
            case "not_beside":
                return abs(others - place) != 1
            case "not_at":
                return place != self.number
        return (place in (1, size)) == (self.kind == "at_end")

    def partner(self, subject: int) -> int | None:
        return self.other if subject == self.thing else self.thing


@cache
def allowed(
    kind: Kind, number: int, of_thing: bool, partners: frozenset[int], size: int
) -> set[int]:
    """The places that a clue allows its `thing`, or else its `other`, given the partner's."""
    holds, places = Clue(kind, 0, None, number).holds, range(1, size + 1)
    if kind in _UNARY:
        return {place for place in places if holds(place, 0, size)}
    pairs = [(own, p) for own in places for p in partners if p != own]
    return {own for own, p in pairs if (holds(own, p, size) if of_thing else holds(p, own, size))}


def true_clue(
    kind: Kind, subject: int, other: int, places: Sequence[int], rng: Random
) -> Clue | None:
    """A clue of this kind that holds where `places` puts each thing, if there is one."""
    size, place = len(places), places[subject]
    if kind in _UNARY:
        number = rng.randint(1, size) if kind == "not_at" else 0
        if kind == "from_end":
            number = place if rng.random() < 0.4 else place - size - 1
        clue = Clue(kind, subject, None, number)
    else:
        # Either of the two may be named first.
        thing, other = (subject, other) if rng.random() < 0.6 else (other, subject)
        gap = places[other] - places[thing]
        number = {"offset": gap, "before": 1 if gap > 0 else -1, "apart": abs(gap)}.get(kind, 0)
        clue = Clue(kind, thing, other, number)
    near = abs(clue.number) <= _FARTHEST + (kind == "from_end") or kind == "not_at"
    return clue if near and clue.holds(places[clue.thing], places[other], size) else None
