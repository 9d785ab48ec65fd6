"""The relations that a story can state, and the rules that use them forwards and backwards."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

from synth.domains.word_problem.forms import Form, form
from synth.domains.word_problem.quantities import COMPARABLE, SUMMABLE, Sort

_QUANTITY_SLOTS = ("out", "base", *"abcd")


@dataclass(frozen=True, eq=False)
class Kind:
    """`forms` computes each slot that may be asked for; the form of `out` defines the relation.

    `links` says whose quantities fill the slots: two people's ("comparison"), a group's and its
    members' ("group"), or the `facets` of one person's good ("good"). Other slots hold numbers.
    `weights` says how often each form is used, beside the other rules for the same quantity.
    """

    name: str
    family: str
    links: Literal["comparison", "group", "good"]
    forms: Mapping[str, str]
    weights: tuple[float, ...]
    facets: Mapping[str, str] = field(default_factory=dict)
    constants: Mapping[str, int] = field(default_factory=dict)
    money: str | None = None

    @property
    def needs(self) -> set[str]:
        """The traits that a good must have."""
        return {*self.facets.values(), *filter(None, [self.money])}

    def rule_name(self, target: str) -> str:
        return self.family + ("" if target == "out" else "_backward")


@dataclass(frozen=True, eq=False)
class Rule:
    kind: Kind
    target: str
    weight: float

    @cached_property
    def form(self) -> Form:
        return form(self.kind.forms[self.target])

    @cached_property
    def inputs(self) -> list[str]:
        """The slots of its form that hold quantities."""
        holding = self.kind.facets or _QUANTITY_SLOTS
        return [slot for slot in self.form.slots if slot in holding]

    @cached_property
    def name(self) -> str:
        return self.kind.rule_name(self.target)


def _comparison(name: str, family: str, out: str, base: str, *weights: float) -> Kind:
    return Kind(name, family, "comparison", {"out": out, "base": base}, weights)


def _group(name: str, family: str, size: int, *weights: float) -> Kind:
    first, *rest = list("abcd"[:size])
    added, taken = " + ".join([first, *rest]), " - ".join(rest)
    if family == "total":
        return Kind(name, family, "group", {"out": added, "a": f"out - {taken}"}, weights)
    forms = {"out": f"({added}) / size", "a": f"size * out - {taken}"}
    return Kind(name, family, "group", forms, weights, constants={"size": size})


def _product(
    name: str, family: str, out: str, base: str, by: str, *weights: float, factor: int = 0
) -> Kind:
    """One facet of a good is another times a number: the rate, share or factor `by`."""
    forward = f"{by} * base" if by in ("part", "percent") else f"base * {by}"
    forms, facets = {"out": forward, "base": f"out / {by}"}, {"out": out, "base": base}
    return Kind(name, family, "good", forms, weights, facets, {by: factor} if factor else {})


def _conversion(name: str, small: str, large: str, factor: int, *weights: float) -> Kind:
    return _product(name, "conversion", small, large, "per_unit", *weights, factor=factor)


def _takings(money: str, count: str) -> Kind:
    forms = {"out": "base * price", "base": "out / price", "price": "out / base"}
    facets = {"out": "money", "base": count, "price": "price"}
    return Kind(money, "rate", "good", forms, (14, 2, 4), facets, money=money)


def _remainder(name: str, *weights: float, **forms: str) -> Kind:
    facets = {"out": "left", "base": "made", "gone": "gone"}
    return Kind(name, "remainder", "good", forms, weights, facets)


def _change(name: str, before: str, after: str, *weights: float, **forms: str) -> Kind:
    """One facet of a good becomes another."""
    return Kind(name, name, "good", forms, weights, {"out": after, "base": before})


KINDS = {
    kind.name: kind
    for kind in (
        _comparison("more", "more", "base + gap", "out - gap", 0.8, 0.6),
        _comparison("fewer", "fewer", "base - gap", "out + gap", 0.8, 0.6),
        _comparison("times", "times", "factor * base", "out / factor", 1.4, 0.8),
        _comparison("fraction", "fraction", "part * base", "out / part", 0.6, 0.3),
        _comparison(
            "times_more", "times_more", "factor * base + gap", "(out - gap) / factor", 0.5, 0.25
        ),
        _comparison(
            "times_fewer", "times_fewer", "factor * base - gap", "(out + gap) / factor", 0.4, 0.2
        ),
        _comparison("percent_more", "percent_change", "base * rise", "out / rise", 0.8, 0.7),
        _comparison("percent_fewer", "percent_change", "base * fall", "out / fall", 0.8, 0.6),
        _group("total2", "total", 2, 1, 0.35),
        _group("total3", "total", 3, 1, 0.15),
        _group("total4", "total", 4, 1, 0),
        _group("average2", "average", 2, 1, 0.1),
        _group("average3", "average", 3, 1, 0.1),
        Kind("difference", "difference", "group", {"out": "a - b"}, (1,)),
        _remainder(
            "remainder", 14, 1.2, 3, out="base - gone", base="out + gone", gone="base - out"
        ),
        _remainder(
            "remainder_after_gift", 6, 0.6, out="base - gone - gift", base="out + gone + gift"
        ),
        _remainder(
            "remainder_after_gain", 5, 0.5, out="base - gone + gift", base="out + gone - gift"
        ),
        _change("gain", "made", "now", 20, 0.4, out="base + gap", base="out - gap"),
        _change("profit", "money", "profit", 1, 0.8, out="base - gap", base="out + gap"),
        _change("share", "made", "share", 1, 1, out="base / shares", base="out * shares"),
        _takings("earn", "gone"),
        _takings("spend", "made"),
        _product("portion", "fraction", "gone", "made", "part", 5, 0.6),
        _product("percentage", "percentage", "gone", "made", "percent", 5, 0.6),
        _product("discount", "percent_change", "price", "usual_price", "fall", 8, 0),
        _product("packing", "rate", "made", "boxes", "per_box", 5, 10),
        _product("daily", "rate", "made", "days", "per_day", 7, 4),
        _product("pace", "rate", "minutes", "made", "minutes_each", 8, 2),
        _product("metric_weight", "rate", "grams", "made", "grams_each", 2, 0.8),
        _product("customary_weight", "rate", "ounces", "made", "ounces_each", 2, 1),
        _conversion("dozens", "made", "dozens", 12, 9, 1),
        _conversion("full_weeks", "days", "weeks", 7, 30, 1),
        _conversion("work_weeks", "days", "weeks", 5, 30, 1),
        _conversion("hours", "minutes", "hours", 60, 25, 20),
        _conversion("kilograms", "grams", "kilograms", 1000, 10, 1),
        _conversion("pounds", "ounces", "pounds", 16, 10, 1),
    )
}

ALL_RULES = [
    Rule(kind, target, weight)
    for kind in KINDS.values()
    for target, weight in zip(kind.forms, kind.weights, strict=True)
    if weight
]


@cache
def rules_for(sort: Sort) -> list[Rule]:
    """The rules that can yield a sort of quantity."""
    facet, aggregate, size = sort

    def yields(rule: Rule) -> bool:
        kind = rule.kind
        if aggregate:
            return rule.target == "out" and kind.name in (aggregate, f"{aggregate}{size}")
        if kind.links == "group":
            return rule.target != "out" and facet in SUMMABLE
        if kind.links == "comparison":
            return facet in COMPARABLE
        return kind.facets[rule.target] == facet

    return [rule for rule in ALL_RULES if yields(rule)]


_FAMILIES = {
    "more": "so many more than another quantity",
    "fewer": "so many fewer than another quantity",
    "times": "so many times another quantity",
    "times_more": 'a comparison such as "3 more than twice"',
    "times_fewer": 'a comparison such as "3 fewer than twice"',
    "fraction": "a fraction of a quantity",
    "percentage": "a percentage of a quantity",
    "percent_change": "some percent more or less, or a discount",
    "total": "a sum over people or goods",
    "average": "a mean over people",
    "difference": "how many more one has than another",
    "remainder": "what is left after some are gone",
    "gain": "what there is after more arrive",
    "profit": "earnings less costs",
    "share": "an equal share",
    "rate": "a count times a price, size, pace or weight",
    "conversion": "the same amount in a smaller unit",
}
RULES = {
    rule.name: _FAMILIES[rule.kind.family] + ("" if rule.target == "out" else ", worked backwards")
    for rule in ALL_RULES
}
