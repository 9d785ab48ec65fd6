"""A chain under construction, with what the sampler asks of it for each of its many tries."""

from collections.abc import Sequence

from synth.domains.ordering.clues import as_bits
from synth.domains.ordering.puzzle import Fact, Step, misremembered


class Progress:
    """`loose` are the things whose latest step no other has used; those `waiting` are unplaced too.

    `denied` is a fact that a step has recalled wrongly.
    As bits, `open` has each thing's places as last claimed, and `free` those that nothing holds.
    """

    def __init__(self, size: int) -> None:
        self.steps: Sequence[Step] = ()
        self.known: dict[int, Fact] = {}
        self.free = (2 << size) - 2
        self.open = [self.free] * size
        self.unplaced = list(range(size))
        self.loose: list[int] = []
        self.waiting: list[int] = []
        self.denied: Fact | None = None

    def after(self, step: Step) -> "Progress":
        thing, later = step.subject, object.__new__(Progress)
        later.steps = (*self.steps, step)
        later.known = {**self.known, thing: Fact(thing, step.places, len(self.steps))}
        later.free, later.open, later.unplaced = self.free, [*self.open], self.unplaced
        later.open[thing] = as_bits(step.places)
        if len(step.places) == 1:
            later.free &= ~later.open[thing]
            later.unplaced = [other for other in self.unplaced if other != thing]
        later.loose = [*self.left_loose(step), thing]
        later.waiting = [other for other in later.loose if other in later.unplaced]
        later.denied = self.denied
        if denied := misremembered(step, self.known):
            later.denied = denied
            del later.known[denied.thing]
        return later

    def left_loose(self, step: Step) -> list[int]:
        used = [step.subject, *[fact.thing for fact in step.facts]]
        return [thing for thing in self.loose if thing not in used]

    def admits(self, step: Step) -> bool:
        """Whether the step narrows its thing down, and every thing can still have a place."""
        bits, choices = as_bits(step.places), [*self.open]
        gains, choices[step.subject] = not bits & ~choices[step.subject], bits
        if self.denied and step.places == self.denied.places:
            return False
        return gains and _can_all_be_placed(sorted(choices, key=int.bit_count), 0)


def _can_all_be_placed(choices: Sequence[int], taken: int) -> bool:
    if not choices:
        return True
    left = choices[0] & ~taken
    while left:
        lowest = left & -left
        if _can_all_be_placed(choices[1:], taken | lowest):
            return True
        left ^= lowest
    return False
