"""Where the agent could go wrong. Each run passes the same places, and one run slips at one."""

from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple, TypeVar

from synth.core.errors import Redraw
from synth.domains.tool_use.notebook import Belief, Notebook
from synth.domains.tool_use.world import Value

Item = TypeVar("Item")

# The weight of a wrong value that the episode shows nowhere. Counting repeats would find it, with
# no need to understand anything.
UNSEEN_VALUE = 0.05
_NEAREST_SHARE, _FEWEST_NEAR = 0.2, 4


class Opening(NamedTuple):
    turn: int
    error_type: str
    weight: float


class Plan(NamedTuple):
    """Which opening to take, by its place among all that the sound run passes."""

    opening: int
    seed: int


class Slips:
    def __init__(self, notes: Notebook, plan: Plan | None) -> None:
        self._notes, self._plan = notes, plan
        self.openings: list[Opening] = []
        # A slip has chances of its own, so that it disturbs no others.
        self.rng = Random(plan.seed if plan else 0)

    def __call__(self, error_type: str, weight: float = 1) -> bool:
        """Whether to make this error here."""
        self.openings.append(Opening(self._notes.now, error_type, weight))
        return self._plan is not None and self._plan.opening == len(self.openings) - 1

    def pick(self, items: Iterable[Item]) -> Item:
        if not (listed := [*items]):
            raise Redraw("nothing_to_mistake")
        return self.rng.choice(listed)

    def confuse(
        self,
        belief: Belief,
        others: Iterable[Value] | None = None,
        suits: Callable[[Value], bool] = lambda value: True,
    ) -> Belief:
        """The belief with another value. A number, a date or a time is taken for a near one."""
        right = belief.value
        found = [own for own in others or belief.others if own != right and suits(own)]
        if isinstance(right, int) or right[:1].isdigit():
            place = (ordered := sorted([right, *found])).index(right)
            reach = max(_FEWEST_NEAR, int(_NEAREST_SHARE * len(found)))
            found = ordered[max(0, place - reach) : place] + ordered[place + 1 : place + 1 + reach]
        return belief.mistaken(self.pick(found))
