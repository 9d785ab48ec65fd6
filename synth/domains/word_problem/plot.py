"""A story under construction. It grows from the answer backwards, one calculation at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import count, islice
from math import lcm
from random import Random

from synth.domains.word_problem import quantities as facets
from synth.domains.word_problem.forms import Number, Values, exact
from synth.domains.word_problem.numbers import choices, near
from synth.domains.word_problem.quantities import Aggregate, Quantity, Sort, is_plausible
from synth.domains.word_problem.relations import ALL_RULES, Rule
from synth.domains.word_problem.story import Relation
from synth.domains.word_problem.themes import StoryTheme

_NUMBER_TRIES = 4
_SMALLEST_RESULT = 5
_UNITS = {
    "made": (12, 12, 10),
    "days": (5, 7),
    "minutes": (60, 60, 100),
    "ounces": (16, 12),
    "grams": (1000,),
}


@dataclass(frozen=True)
class Calculation:
    """A rule with its slots filled. `values` has every slot's number, the target's too."""

    rule: Rule
    quantities: dict[str, Quantity]
    values: dict[str, Number]
    # Inputs that the problem must state outright.
    stated: set[str] = field(default_factory=set)

    @property
    def target(self) -> Quantity:
        return self.quantities[self.rule.target]

    @property
    def result(self) -> Number:
        return self.values[self.rule.target]

    @property
    def inputs(self) -> list[str]:
        return [slot for slot in self.rule.form.slots if slot in self.quantities]

    def changed(self, values: Values) -> "Calculation":
        """The same calculation with other numbers, worked out again."""
        merged = {**self.values, **values}
        merged[self.rule.target] = self.rule.form.value(merged)
        return Calculation(self.rule, self.quantities, merged, self.stated)


class Plot:
    """`grains[q]` is the step by which q can be wrong and leave all that follows tidy.

    A quantity is `open` to be worked out by an earlier step only while its grain is fine, so that
    every step has room for an error whatever comes after it.
    """

    def __init__(self, theme: StoryTheme, rng: Random) -> None:
        self.theme, self.rng = theme, rng
        self.values: dict[Quantity, Number] = {}
        self.grains: dict[Quantity, int] = {}
        self.index: dict[Quantity, int] = {}
        self.open: list[Quantity] = []
        self.people = 0
        self._facets: dict[tuple[int, int], frozenset[str]] = {}

    def copy(self) -> "Plot":
        twin = Plot(self.theme, self.rng)
        twin.values, twin.grains, twin.index = {**self.values}, {**self.grains}, {**self.index}
        twin.open, twin.people, twin._facets = [*self.open], self.people, {**self._facets}
        return twin

    def units(self, quantity: Quantity) -> tuple[int, ...]:
        """The larger units that a value of this quantity could be made to convert to."""
        traits = self.theme.traits[quantity.goods[0]]
        return (
            _UNITS.get(quantity.facet, ()) if quantity.facet != "made" or "dozens" in traits else ()
        )

    def add(self, quantity: Quantity, value: Number) -> int:
        self.values[quantity] = value
        self.grains.setdefault(quantity, 1)
        self.people = max(self.people, max(quantity.people) + 1)
        for person in quantity.people:
            for good in quantity.goods:
                self._facets.setdefault((person, good), frozenset())
        if quantity.aggregate is None:
            self._facets[quantity.people[0], quantity.goods[0]] |= {quantity.facet}
        return self.index.setdefault(quantity, len(self.index))

    def relation(self, calculation: Calculation) -> Relation:
        slots = calculation.quantities
        numbers = {slot: value for slot, value in calculation.values.items() if slot not in slots}
        indices = {slot: self.index[quantity] for slot, quantity in slots.items()}
        return Relation(calculation.rule.kind.name, indices, numbers)

    def commit(self, calculation: Calculation, openings: dict[Quantity, int]) -> None:
        for slot in calculation.inputs:
            self.add(calculation.quantities[slot], calculation.values[slot])
        if calculation.target in self.open:
            self.open.remove(calculation.target)
        for quantity, grain in openings.items():
            self.grains[quantity] = lcm(grain, self.grains[quantity])
            if quantity not in self.open:
                self.open.append(quantity)

    def openings(self, calculation: Calculation) -> dict[Quantity, int]:
        """The inputs that an earlier step could work out, with their grains."""
        form, values = calculation.rule.form, calculation.values
        found = {}
        for slot in calculation.inputs:
            quantity, value = calculation.quantities[slot], values[slot]
            if slot in calculation.stated or form.divides_by(slot) or not rules_for(quantity.sort):
                continue
            if value.denominator != 1:
                continue
            slope = form.value({**values, slot: value + 1}) - calculation.result
            grain = self.grains[calculation.target]
            if slope not in (1, -1):
                grain = abs(Fraction(grain, slope).numerator)
            if 4 * grain <= value >= _SMALLEST_RESULT:
                found[quantity] = grain
        return found

    def is_tidy(self, target: Quantity, wrong: Number) -> bool:
        """Whether a wrong value is as plausible as the right one, here and in later steps."""
        right = self.values[target]
        return (
            wrong != right
            and (wrong - right) % self.grains[target] == 0
            and right <= 10 * wrong <= 100 * right
            and is_plausible(target, wrong, self.theme)
        )

    def draw(self, rule: Rule, target: Quantity) -> Calculation | None:
        """Fill the rule's slots so that it yields the target's value, if a few tries can."""
        slots = self._bind(rule, target)
        if slots is None:
            return None
        for _ in range(_NUMBER_TRIES):
            values = self._draw_values(rule, slots)
            if values is None:
                return None
            # A sum that is worked backwards cannot come from its own parts.
            backward_sum = rule.kind.links == "group" and rule.target != "out"
            calculation = Calculation(rule, slots, values, {"out"} if backward_sum else set())
            if self.fits(calculation):
                return calculation
        return None

    def fits(self, calculation: Calculation) -> bool:
        """Whether the calculation's inputs are plausible, and agree with what is already said."""
        values = calculation.values
        for slot in calculation.inputs:
            quantity, value = calculation.quantities[slot], values[slot]
            if not is_plausible(quantity, value, self.theme):
                return False
            if self.values.get(quantity, value) != value:
                return False
        gap = values.get("gap", 2)
        return gap >= 2 and gap.denominator == 1

    def new_people(self, number: int) -> tuple[int, ...]:
        return tuple(range(self.people, self.people + number))

    def other_goods(self, like: Quantity) -> Iterator[int]:
        """Goods of which nothing has been said for this person, and that have this facet."""
        total = len(self.theme.goods)
        for good in islice(count(self.rng.randrange(total)), total):
            good %= total
            if (like.people[0], good) not in self._facets and like.facet in self.theme.traits[good]:
                yield good

    def _bind(self, rule: Rule, target: Quantity) -> dict[str, Quantity] | None:
        if rule.kind.links == "good":
            return self._bind_facets(rule, target)
        if rule.kind.links == "group":
            return self._bind_group(rule, target)
        facet, draw = target.facet, self.rng.random()
        other = Quantity(facet, self.new_people(1), target.goods)
        if draw < 0.15 and facet in facets.SUMMABLE:
            other = Quantity(facet, self.new_people(2), target.goods, "total")
        elif draw < 0.45 and facet in facets.COMPARABLE_ACROSS_GOODS:
            for good in islice(self.other_goods(target), 1):
                other = Quantity(facet, target.people, (good,))
        return {rule.target: target, "base" if rule.target == "out" else "out": other}

    def _bind_facets(self, rule: Rule, target: Quantity) -> dict[str, Quantity] | None:
        present = self._facets[target.people[0], target.goods[0]] - {target.facet}
        slots = {}
        for slot, facet in rule.kind.facets.items():
            quantity = slots[slot] = Quantity(facet, target.people, target.goods)
            if slot == rule.target:
                continue
            if facet in present:
                # "She sold a third of them; how many are left?" uses the whole twice.
                if rule.kind.name not in ("portion", "percentage") or quantity not in self.open:
                    return None
            elif any((facet, other) in facets.CLASHES for other in present):
                return None
        return slots

    def _bind_group(self, rule: Rule, target: Quantity) -> dict[str, Quantity] | None:
        members = [slot for slot in "abcd" if slot in rule.form.slots or slot == rule.target]
        whole, extra = target, len(members) - 1
        if rule.target != "out":
            goods = tuple(islice(self.other_goods(target), extra))
            across = rule.kind.family == "total" and target.facet in facets.SUMMABLE_ACROSS_GOODS
            if across and len(goods) == extra and self.rng.random() < 0.4:
                whole = Quantity(target.facet, target.people, target.goods + goods, "total")
            else:
                people = target.people + self.new_people(extra)
                aggregate: Aggregate = "total" if rule.kind.family == "total" else "average"
                whole = Quantity(target.facet, people, target.goods, aggregate)
        return {"out": whole, **dict(zip(members, whole.parts, strict=True))}

    def _draw_values(self, rule: Rule, slots: dict[str, Quantity]) -> dict[str, Number] | None:
        """Pick the listed numbers, then sizes for the rest; the last slot makes it come out."""
        form, rng, target = rule.form, self.rng, slots[rule.target]
        result, good = self.values[target], self.theme.goods[target.goods[0]]
        values: dict[str, Number] = {rule.target: result, **rule.kind.constants}
        unknown = []
        for slot in form.slots:
            if slot in values:
                continue
            if slots.get(slot) in self.values:
                values[slot] = self.values[slots[slot]]
            elif (options := choices(slot, good)) is None:
                unknown.append(slot)
            elif not options:
                return None
            else:
                values[slot] = rng.choice(options)
        if not unknown:
            return _with_matching_share(rule, values, choices(form.slots[0], good) or ())
        if rule.target == "price":
            values[unknown.pop()] = near(rng.uniform(4, 40), rng)
        for place, slot in enumerate(unknown[:-1]):
            values[slot] = self._addend(
                rule, slot, values, unknown[place + 1 :], self.units(slots[slot])
            )
        values[unknown[-1]] = form.solve(unknown[-1], result, values)
        return values

    def _addend(
        self,
        rule: Rule,
        slot: str,
        values: dict[str, Number],
        rest: list[str],
        units: tuple[int, ...],
    ) -> Number:
        """A size for one term of a sum that leaves the terms in `rest` a fair part."""
        form, rng, result = rule.form, self.rng, values[rule.target]
        alone = form.solve(slot, result, values | dict.fromkeys(rest, 0))
        shrinks = form.solve(slot, result, values | dict.fromkeys(rest, 1)) < alone
        if rest == ["gap"]:
            share = rng.uniform(0.05, 0.45)
            return near(float(alone) * (1 - share if shrinks else 1 + share), rng, units)
        if shrinks:
            return near(float(alone) * rng.uniform(0.5, 1.5) / (len(rest) + 1), rng, units)
        if rest == ["gone"] and rng.random() < 0.6:
            return exact(alone / (1 - rng.choice(_SHARES)))
        return near(float(alone) * (1 + len(rest) * rng.uniform(0.3, 1.5)), rng, units)


_SHARES = [Fraction(percent, 100) for percent in (20, 25, 40, 50, 60, 75, 80)] + [
    Fraction(1, 3),
    Fraction(2, 3),
]


def _with_matching_share(
    rule: Rule, values: dict[str, Number], options: Sequence[Number]
) -> dict[str, Number] | None:
    """Both quantities are fixed already, so their ratio must be one that a problem would state."""
    slot = rule.form.slots[0]
    values[slot] = rule.form.solve(slot, values[rule.target], values)
    return values if values[slot] in options else None


@cache
def rules_for(sort: Sort) -> list[Rule]:
    facet, aggregate, size = sort

    def yields(rule: Rule) -> bool:
        kind = rule.kind
        if aggregate:
            return rule.target == "out" and kind.name in (aggregate, f"{aggregate}{size}")
        if kind.links == "group":
            return rule.target != "out" and facet in facets.SUMMABLE
        if kind.links == "comparison":
            return facet in facets.COMPARABLE
        return kind.facets[rule.target] == facet

    return [rule for rule in ALL_RULES if yields(rule)]
