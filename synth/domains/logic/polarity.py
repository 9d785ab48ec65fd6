"""Takes stacked negations out of a problem, which nobody would write and few could read.

To swap an attribute with its negation everywhere changes no inference. Signs are drawn at random,
and swapped only where that helps, so that they still say next to nothing of a step.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

_PASSES = 3


class Saying(NamedTuple):
    """The literals of a sentence, and how badly it reads, given which of them are negated."""

    literals: Sequence[int]
    stiffness: Callable[[tuple[bool, ...]], int]


def to_swap(sayings: Sequence[Saying]) -> set[int]:
    """The attributes whose swapping leaves the sentences least stiff, by a short search."""
    swapped: set[int] = set()
    mentions = defaultdict(list)
    for place, saying in enumerate(sayings):
        for literal in saying.literals:
            mentions[abs(literal)].append(place)

    def stiffness(place: int) -> int:
        literals, of_signs = sayings[place]
        return of_signs(tuple([(own < 0) != (abs(own) in swapped) for own in literals]))

    stiff = {place: own for place in range(len(sayings)) if (own := stiffness(place))}
    for round_ in range(_PASSES):
        for attribute, places in mentions.items():
            if stiff.keys().isdisjoint(places):
                continue
            swapped ^= {attribute}
            after = {place: stiffness(place) for place in places}
            # A swap that only moves the trouble may let a neighbour's swap end it.
            if sum([own - stiff.get(place, 0) for place, own in after.items()]) < (round_ == 1):
                stiff = {place: own for place, own in (stiff | after).items() if own}
            else:
                swapped ^= {attribute}
    return swapped


def signed(literal: int, swapped: set[int]) -> int:
    return -literal if abs(literal) in swapped else literal
