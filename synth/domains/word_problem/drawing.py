"""Draws a calculation that yields a given quantity's value: its quantities, then its numbers."""

from fractions import Fraction
from functools import lru_cache
from itertools import islice

from synth.domains.word_problem import quantities as facets
from synth.domains.word_problem.forms import Form
from synth.domains.word_problem.numbers import LISTED, Span, choices, near, span, units
from synth.domains.word_problem.plot import Calculation, Plot
from synth.domains.word_problem.quantities import Aggregate, Quantity
from synth.domains.word_problem.relations import Kind, Rule
from synth.formulas.numerals import Exact, exact

_NUMBER_TRIES = 3
_SHARES = [Fraction(top, bottom) for bottom in (2, 3, 4, 5) for top in range(1, bottom)]


def draw(plot: Plot, rule: Rule, target: Quantity) -> Calculation | None:
    slots = _bind(plot, rule, target)
    if slots is None:
        return None
    # A sum that is worked backwards cannot come from its own parts.
    backward_sum = rule.kind.links == "group" and rule.target != "out"
    listed, free = _listed_and_free(rule)
    # With one slot to fill there is nothing to choose, so nothing to try again.
    for _ in range(_NUMBER_TRIES if listed or free[1:] or rule.target == "price" else 1):
        values = _values(plot, rule, slots)
        if values is None:
            return None
        calculation = Calculation(rule, slots, values, {"out"} if backward_sum else set())
        if plot.fits(calculation):
            return calculation
    return None


def _bind(plot: Plot, rule: Rule, target: Quantity) -> dict[str, Quantity] | None:
    """Whose quantities fill the slots; None if the story has no room for them."""
    if rule.kind.links == "good":
        return _bind_facets(plot, rule, target)
    if rule.kind.links == "group":
        return _bind_group(plot, rule, target)
    facet, draw = target.facet, plot.rng.random()
    other = Quantity(facet, plot.new_people(1), target.goods)
    if draw < 0.15 and facet in facets.SUMMABLE:
        other = Quantity(facet, plot.new_people(3 if draw < 0.06 else 2), target.goods, "total")
    elif draw < 0.6 and facet in facets.COMPARABLE_ACROSS_GOODS:
        for good in islice(plot.other_goods(target), 1):
            other = Quantity(facet, target.people, (good,))
    return {rule.target: target, "base" if rule.target == "out" else "out": other}


def _bind_facets(plot: Plot, rule: Rule, target: Quantity) -> dict[str, Quantity] | None:
    reused = _reused_slots(rule, plot.facets_told(target))
    if reused is None:
        return None
    slots = _facets_of(rule.kind, target.people, target.goods)
    return None if reused and not all(slots[slot] in plot.open for slot in reused) else slots


@lru_cache(maxsize=4096)
def _facets_of(kind: Kind, people: tuple[int, ...], goods: tuple[int, ...]) -> dict[str, Quantity]:
    return {slot: Quantity(facet, people, goods) for slot, facet in kind.facets.items()}


@lru_cache(maxsize=20_000)
def _reused_slots(rule: Rule, told: frozenset[str]) -> list[str] | None:
    """The inputs whose facets have been told; None if the rule does not go with those."""
    present, reused = told - {rule.kind.facets[rule.target]}, []
    for slot, facet in rule.kind.facets.items():
        if facet in present:
            reused.append(slot)
        elif slot != rule.target and any((facet, other) in facets.CLASHES for other in present):
            return None
    # "She sold a third of them; how many are left?" uses the whole twice.
    return None if reused and rule.kind.name not in ("portion", "percentage") else reused


def _bind_group(plot: Plot, rule: Rule, target: Quantity) -> dict[str, Quantity] | None:
    members = [slot for slot in "abcd" if slot in rule.form.slots or slot == rule.target]
    whole, extra = target, len(members) - 1
    if rule.target != "out":
        goods = tuple(islice(plot.other_goods(target), extra))
        across = rule.kind.family == "total" and target.facet in facets.SUMMABLE_ACROSS_GOODS
        if across and len(goods) == extra and plot.rng.random() < 0.4:
            whole = Quantity(target.facet, target.people, target.goods + goods, "total")
        else:
            people = target.people + plot.new_people(extra)
            aggregate: Aggregate = "total" if rule.kind.family == "total" else "average"
            whole = Quantity(target.facet, people, target.goods, aggregate)
    return {"out": whole, **dict(zip(members, whole.parts, strict=True))}


def _values(plot: Plot, rule: Rule, slots: dict[str, Quantity]) -> dict[str, Exact] | None:
    """Pick the listed numbers, then sizes for the rest; the last slot makes it come out."""
    form, rng, target = rule.form, plot.rng, slots[rule.target]
    result, good = plot.values[target], plot.theme.goods[target.goods[0]]
    values: dict[str, Exact] = {rule.target: result, **rule.kind.constants}
    listed, free = _listed_and_free(rule)

    if len(listed) == 1 == len(free) == len(form.slots) - 1:
        slot = listed[0]
        # Cents appear only in prices, and in what they add up to.
        parts = 4 if rule.kind.name == "discount" or (slot, free[0]) == ("price", "out") else 1
        solutions = _tidy_solutions(form, result, slot, span(slot, good), free[0], parts)
        if fixed := plot.values.get(slots[free[0]]):
            solutions = [solution for solution in solutions if solution[1] == fixed]
        if not solutions:
            return None
        values[slot], values[free[0]] = rng.choice(solutions)
        return values

    for slot in listed:
        values[slot] = rng.choice(choices(slot, span(slot, good)))
    if rule.target == "price":
        values[free[-1]], free = near(rng.uniform(4, 40), rng), free[:-1]
    for place, slot in enumerate(free[:-1]):
        values[slot] = _addend(plot, rule, slots[slot], slot, values, free[place + 1 :])
    values[free[-1]] = form.solve(free[-1], result, values)
    return values


@lru_cache(maxsize=1024)
def _listed_and_free(rule: Rule) -> tuple[list[str], list[str]]:
    slots = rule.form.slots
    free = [slot for slot in slots if slot not in rule.kind.constants and slot not in LISTED]
    return [slot for slot in slots if slot in LISTED], free


@lru_cache(maxsize=20_000)
def _tidy_solutions(
    form: Form, result: Exact, slot: str, limits: Span, free: str, parts: int
) -> list[tuple[Exact, Exact]]:
    """Each option for `slot` with the value that it leaves for `free`, in whole 1/`parts`."""
    solved = [
        (option, form.solve(free, result, {slot: option})) for option in choices(slot, limits)
    ]
    return [(option, value) for option, value in solved if parts % value.denominator == 0]


def _addend(
    plot: Plot,
    rule: Rule,
    quantity: Quantity,
    slot: str,
    values: dict[str, Exact],
    rest: list[str],
) -> Exact:
    """A size for one term of a sum that leaves the terms in `rest` a fair part."""
    form, rng, result = rule.form, plot.rng, values[rule.target]
    alone = form.solve(slot, result, values | dict.fromkeys(rest, 0))
    shrinks = form.solve(slot, result, values | dict.fromkeys(rest, 1)) < alone
    if rest == ["gap"]:
        factor = 1 + rng.uniform(0.05, 0.45) * (-1 if shrinks else 1)
    elif shrinks:
        factor = rng.uniform(0.5, 1.5) / (len(rest) + 1)
    elif rest == ["gone"] and rng.random() < 0.6:
        # What is gone is then a plain share of the whole, which an earlier step can work out.
        return exact(alone / rng.choice(_SHARES))
    else:
        factor = 1 + len(rest) * rng.uniform(0.3, 1.5)
    return near(float(alone) * factor, rng, units(quantity, plot.theme))
