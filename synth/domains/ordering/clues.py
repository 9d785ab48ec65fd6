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
def as_bits(places: tuple[int, ...]) -> int:
    """The sampler tries thousands of steps for a pair, and sets as bits are much the faster."""
    return sum(1 << place for place in places)


@cache
def as_places(bits: int) -> tuple[int, ...]:
    return tuple(place for place in range(bits.bit_length()) if bits >> place & 1)


@cache
def allowed(kind: Kind, number: int, of_thing: bool, partners: int, size: int) -> int:
    """The places that a clue allows its `thing`, or else its `other`, given the partner's."""
    holds, places = Clue(kind, 0, None, number).holds, range(1, size + 1)

    def fits(own: int, other: int) -> bool:
        return other != own and (holds(own, other, size) if of_thing else holds(other, own, size))

    if kind in _UNARY:
        return sum(1 << own for own in places if holds(own, 0, size))
    return sum(1 << own for own in places if any(fits(own, p) for p in as_places(partners)))


def true_clue(
    kind: Kind, subject: int, other: int, places: Sequence[int], rng: Random
) -> Clue | None:
    """A clue of this kind that holds where `places` puts each thing, if there is one."""
    size, place = len(places), places[subject]
    if kind in _UNARY:
        number = rng.randint(1, size) if kind == "not_at" else 0
        if kind == "from_end":
            number = place if rng.random() < 0.4 else place - size - 1
        return _about_one(kind, subject, number, place, size)
    # Either of the two may be named first.
    thing, other = (subject, other) if rng.random() < 0.6 else (other, subject)
    return _about_two(kind, thing, other, places[other] - places[thing])


@cache
def _about_one(kind: Kind, thing: int, number: int, place: int, size: int) -> Clue | None:
    clue, near = Clue(kind, thing, None, number), kind == "not_at" or abs(number) <= _FARTHEST + 1
    return clue if near and clue.holds(place, 0, size) else None


@cache
def _about_two(kind: Kind, thing: int, other: int, gap: int) -> Clue | None:
    number = {"offset": gap, "before": 1 if gap > 0 else -1, "apart": abs(gap)}.get(kind, 0)
    clue = Clue(kind, thing, other, number)
    return clue if abs(number) <= _FARTHEST and clue.holds(0, gap, 0) else None
