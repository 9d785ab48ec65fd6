"""The numbers that a writer of school problems would choose."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from random import Random

from synth.domains.word_problem.forms import Number
from synth.domains.word_problem.themes import Good

_GRAMS_PER_OUNCE = 28
_ROUNDINGS = (1, 1, 2, 2, 3, 4, 4, 5, 5, 6, 6, 8, 10, 10, 12, 15, 20, 25, 30, 50, 60, 100, 500)


def _percents(*percents: int) -> list[Number]:
    return [Fraction(percent, 100) for percent in percents]


_CHOICES: dict[str, Sequence[Number]] = {
    "factor": (2, 2, 2, 3, 3, 4, 5, 6),
    "part": [Fraction(a, b) for b in (2, 2, 3, 4, 5) for a in range(1, b) if (a, b) != (2, 4)],
    "percent": _percents(10, 15, 20, 25, 30, 40, 50, 60, 70, 75, 80),
    "rise": _percents(110, 120, 125, 130, 140, 150, 160),
    "fall": _percents(90, 80, 75, 70, 60, 50, 40),
    "shares": range(2, 10),
    "gift": range(2, 13),
    "per_day": (*range(5, 17), 18, 20, 24, 25, 30, 40),
}


def choices(slot: str, good: Good) -> Sequence[Number] | None:
    """The values of a slot that is picked from a short list, or None if it is worked out."""
    match slot:
        case "price":
            return good.prices
        case "per_box":
            return _round_values(*good.per_container)
        case "minutes_each" if good.minutes:
            return _round_values(*good.minutes)
        case "grams_each" if good.grams:
            return _round_values(*good.grams)
        case "ounces_each" if good.grams:
            low, high = (round(grams / _GRAMS_PER_OUNCE) for grams in good.grams)
            return _round_values(max(2, low), high)
    return _CHOICES.get(slot)


def near(size: float, rng: Random, units: Sequence[int] = ()) -> int:
    """A whole number close to `size`, often with small factors so that more can be done with it."""
    converts = units and size > 1.5 * units[0] and rng.random() < 0.5
    fitting = units if converts else _roundings(min(int(size), 2000))
    unit = fitting[int(rng.random() * len(fitting))]
    return round(size / unit) * unit


@cache
def _roundings(size: int) -> list[int]:
    return [unit for unit in _ROUNDINGS if size / 150 <= unit <= max(1, size / 3)]


@cache
def _round_values(low: int, high: int) -> list[Number]:
    return [
        value
        for value in range(low, high + 1)
        if value <= 16
        or value % (2 if value <= 24 else 5 if value <= 60 else 25) == 0
        or (value <= 200 and (value % 10 == 0 or value in (32, 36, 48)))
    ]
