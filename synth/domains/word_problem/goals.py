"""What a question, or a detour, may ask for."""

from itertools import accumulate

from synth.domains.word_problem.numbers import near, units
from synth.domains.word_problem.plot import Plot
from synth.domains.word_problem.quantities import SUMMABLE_ACROSS_GOODS, Aggregate, Quantity, limits

# Facet, aggregate, number of people or goods, and how often.
_GOALS: list[tuple[str, Aggregate | None, int, float]] = [
    ("made", None, 1, 12),
    ("gone", None, 1, 4),
    ("left", None, 1, 9),
    ("now", None, 1, 2),
    ("boxes", None, 1, 5),
    ("share", None, 1, 5),
    ("money", None, 1, 12),
    ("profit", None, 1, 5),
    ("minutes", None, 1, 5),
    ("hours", None, 1, 4),
    ("days", None, 1, 4),
    ("weeks", None, 1, 2),
    ("dozens", None, 1, 2),
    ("pounds", None, 1, 2),
    ("kilograms", None, 1, 1),
    ("made", "total", 2, 5),
    ("made", "total", 3, 4),
    ("made", "total", 4, 1),
    ("gone", "total", 2, 2),
    ("left", "total", 2, 2),
    ("money", "total", 2, 6),
    ("money", "total", 3, 3),
    ("minutes", "total", 2, 2),
    ("made", "average", 2, 1),
    ("made", "average", 3, 2),
    ("money", "average", 3, 1),
    ("made", "difference", 2, 3),
    ("money", "difference", 2, 3),
]
_RUNNING_WEIGHTS = list(accumulate(goal[-1] for goal in _GOALS))


def draw_goal(plot: Plot, good: int) -> Quantity | None:
    """A quantity of people not yet in the story; None if the good lacks the facet drawn."""
    ((facet, aggregate, size, _),) = plot.rng.choices(_GOALS, cum_weights=_RUNNING_WEIGHTS)
    if facet not in plot.theme.traits[good]:
        return None
    goal = Quantity(facet, plot.new_people(size), (good,), aggregate)
    if aggregate == "total" and facet in SUMMABLE_ACROSS_GOODS and plot.rng.random() < 0.5:
        goods = (good, *(other for other in plot.other_goods(goal) if other != good))
        if len(goods) >= size:
            return Quantity(facet, plot.new_people(1), goods[:size], aggregate)
    return goal


def draw_value(plot: Plot, goal: Quantity) -> int:
    low, high = limits(goal, plot.theme)
    size = low * (high / low) ** plot.rng.uniform(0.3, 0.85)
    return max(near(size, plot.rng, units(goal, plot.theme)), 2)
