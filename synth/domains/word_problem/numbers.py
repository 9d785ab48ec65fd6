"""The numbers that a writer of school problems would choose."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from random import Random

from synth.domains.word_problem.quantities import Quantity
from synth.domains.word_problem.themes import Good, StoryTheme
from synth.formulas.numerals import Exact, exact

Span = tuple[float, float] | None

_GRAMS_PER_OUNCE = 28
# Up to each size, round numbers come in steps of so much.
_ROUND_STEPS = {16: 1, 24: 2, 60: 5, 200: 10}
_ROUNDINGS = (1, 1, 2, 2, 3, 4, 4, 5, 5, 6, 6, 8, 10, 10, 12, 15, 20, 25, 30, 50, 60, 100, 500)


def _percents(*percents: int) -> list[Exact]:
    return [Fraction(percent, 100) for percent in percents]


_CHOICES: dict[str, Sequence[Exact]] = {
    "factor": (2, 2, 2, 3, 3, 4, 5, 6),
    "part": [Fraction(a, b) for b in (2, 2, 3, 4, 5) for a in range(1, b) if (a, b) != (2, 4)],
    "percent": _percents(10, 15, 20, 25, 30, 40, 50, 60, 70, 75, 80),
    "rise": _percents(110, 120, 125, 130, 140, 150, 160),
    "fall": _percents(90, 80, 75, 70, 60, 50, 40),
    "shares": range(2, 10),
    "gift": range(2, 13),
    "per_day": (*range(5, 17), 18, 20, 24, 25, 30, 40),
}


LISTED = frozenset({*_CHOICES, "price", "per_box", "minutes_each", "grams_each", "ounces_each"})

_LARGER_UNITS = {
    "made": (12, 12, 10),
    "days": (5, 7),
    "minutes": (60, 60, 100),
    "ounces": (16, 12),
    "grams": (1000,),
}


def span(slot: str, good: Good) -> Span:
    """The range of a `LISTED` slot, where that depends on the good."""
    match slot:
        case "price":
            return good.price
        case "per_box":
            return good.per_container
        case "minutes_each":
            return good.minutes
        case "grams_each" | "ounces_each":
            return good.grams
    return None


@cache
def choices(slot: str, limits: Span) -> Sequence[Exact]:
    """The values from which a `LISTED` slot is picked."""
    if limits is None:
        return _CHOICES[slot]
    if slot == "price":
        return _prices(int(4 * limits[0]), int(4 * limits[1]))
    scale = _GRAMS_PER_OUNCE if slot == "ounces_each" else 1
    low, high = (max(2, round(end / scale)) for end in limits)
    return [value for value in range(low, high + 1) if _is_round(value)] or [high]


def units(quantity: Quantity, theme: StoryTheme) -> tuple[int, ...]:
    """Factors by which a value might be converted, rightly or wrongly, if it is a multiple."""
    if quantity.facet == "made" and "dozens" not in theme.traits[quantity.goods[0]]:
        return ()
    return _LARGER_UNITS.get(quantity.facet, ())


def near(size: float, rng: Random, units: Sequence[int] = ()) -> int:
    """A whole number close to `size`, often with small factors so that more can be done with it."""
    converts = units and size > 1.5 * units[0] and rng.random() < 0.5
    fitting = units if converts else _roundings(min(int(size), 2000))
    unit = fitting[int(rng.random() * len(fitting))]
    return round(size / unit) * unit


@cache
def _roundings(size: int) -> list[int]:
    return [unit for unit in _ROUNDINGS if size / 150 <= unit <= max(1, size / 3)]


def _is_round(value: int) -> bool:
    step = next((step for most, step in _ROUND_STEPS.items() if value <= most), 25)
    return value % step == 0 or value in (32, 36, 48, 75, 125)


def _prices(cheapest: int, dearest: int) -> list[Exact]:
    """From a range in quarters: whole dollars most of all, and quarters only for cheap things."""
    # Multiplying by one dollar would be no step at all.
    quarters = [quarter for quarter in range(cheapest, dearest + 1) if quarter != 4]
    small = [quarter for quarter in quarters if quarter < 8 or (quarter < 32 and quarter % 2 == 0)]
    whole = [quarter for quarter in quarters if quarter % 4 == 0]
    return [exact(Fraction(quarter, 4)) for quarter in small + 2 * whole or quarters]
