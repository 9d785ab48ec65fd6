"""The quantities that a story can speak of, and the values that are plausible for each."""

from typing import Literal, NamedTuple

from synth.domains.word_problem.themes import StoryTheme
from synth.formulas.numerals import Exact

Aggregate = Literal["total", "average", "difference"]
# What decides the rules that can yield a quantity: facet, aggregate and number of parts.
Sort = tuple[str, Aggregate | None, int]

COUNTS = frozenset({"made", "gone", "left", "now", "share"})
MONEY = frozenset({"money", "profit", "price", "usual_price"})
COMPARABLE = frozenset(
    {"made", "gone", "left", "now", "boxes", "money", "minutes", "hours", "days"}
)
SUMMABLE = frozenset({"made", "gone", "left", "boxes", "money", "minutes"})
# "More muffins than scones" reads well only for these.
COMPARABLE_ACROSS_GOODS = frozenset({"made", "gone"})
SUMMABLE_ACROSS_GOODS = frozenset({"made", "gone", "money", "minutes"})

# Facets that would bear on each other unsaid, if one person's good had both.
_CLASHES = [
    ("gone", "left"),
    ("gone", "now"),
    ("left", "now"),
    ("share", "gone"),
    ("share", "left"),
    ("share", "now"),
    ("days", "minutes"),
    ("grams", "ounces"),
]
CLASHES = frozenset([*_CLASHES, *(pair[::-1] for pair in _CLASHES)])

_LIMITS = {
    "boxes": (2, 40),
    "dozens": (2, 30),
    "share": (2, 90),
    "minutes": (10, 900),
    "hours": (2, 15),
    "days": (2, 70),
    "weeks": (2, 10),
    "grams": (200, 9000),
    "kilograms": (2, 9),
    "ounces": (16, 480),
    "pounds": (2, 30),
}


class Quantity(NamedTuple):
    """A facet, such as `made` or `minutes`, of the goods of some people."""

    facet: str
    people: tuple[int, ...]
    goods: tuple[int, ...]
    aggregate: Aggregate | None = None

    @property
    def sort(self) -> Sort:
        return self.facet, self.aggregate, len(self.people) * len(self.goods)

    @property
    def parts(self) -> list["Quantity"]:
        return [Quantity(self.facet, (p,), (g,)) for p in self.people for g in self.goods]

    def same_unit(self, other: "Quantity") -> bool:
        return self.facet == other.facet or {self.facet, other.facet} <= COUNTS


def limits(quantity: Quantity, theme: StoryTheme) -> tuple[float, float]:
    facet, (cheapest, dearest) = quantity.facet, theme.goods[quantity.goods[0]].price
    low: float
    high: float
    if facet in _LIMITS:
        low, high = _LIMITS[facet]
    elif facet in COUNTS:
        low, high = 2, theme.most
    elif facet in ("price", "usual_price"):
        return (cheapest if facet == "usual_price" else 0.75 * cheapest), 1.25 * dearest
    else:
        low, high = max(3, 2 * cheapest), min(theme.most * dearest, 6000)
    if quantity.aggregate == "total":
        return 2 * low, high * len(quantity.people) * len(quantity.goods)
    return (2 if quantity.aggregate == "difference" else low), high


def is_plausible(quantity: Quantity, value: Exact, theme: StoryTheme) -> bool:
    """Whole, or for money in quarters, and within the limits."""
    if value.denominator != 1 and (quantity.facet not in MONEY or 4 % value.denominator):
        return False
    low, high = limits(quantity, theme)
    return low <= value.numerator / value.denominator <= high
