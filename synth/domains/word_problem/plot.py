"""A story under construction. It grows from the answer backwards, one calculation at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import gcd, lcm
from random import Random

from synth.domains.word_problem.quantities import Quantity, is_plausible
from synth.domains.word_problem.relations import Rule, rules_for
from synth.domains.word_problem.story import Relation
from synth.domains.word_problem.themes import StoryTheme
from synth.formulas.numerals import Exact
from synth.formulas.values import Values

_SMALLEST_RESULT = 5
_NOTHING = frozenset[str]()


@dataclass(slots=True)
class Calculation:
    """A rule with its slots filled. `values` has every slot's number, the target's too."""

    rule: Rule
    quantities: dict[str, Quantity]
    values: dict[str, Exact]
    # Inputs that the problem must state outright.
    stated: set[str] = field(default_factory=set)

    @property
    def target(self) -> Quantity:
        return self.quantities[self.rule.target]

    @property
    def result(self) -> Exact:
        return self.values[self.rule.target]

    @property
    def inputs(self) -> list[str]:
        return self.rule.inputs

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
        self.values: dict[Quantity, Exact] = {}
        self.grains: dict[Quantity, int] = {}
        self.index: dict[Quantity, int] = {}
        self.open: list[Quantity] = []
        self.people = 0
        # From the last step to the first.
        self.calculations: tuple[Calculation, ...] = ()
        self._facets: dict[tuple[int, int], frozenset[str]] = {}

    def copy(self) -> "Plot":
        twin = object.__new__(Plot)
        twin.theme, twin.rng, twin.calculations = self.theme, self.rng, self.calculations
        twin.values, twin.grains, twin.index = {**self.values}, {**self.grains}, {**self.index}
        twin.open, twin.people, twin._facets = [*self.open], self.people, {**self._facets}
        return twin

    def add(self, quantity: Quantity, value: Exact) -> int:
        self.values[quantity] = value
        self.grains.setdefault(quantity, 1)
        facet, people, goods, aggregate = quantity
        for person in people:
            if person >= self.people:
                self.people = person + 1
            for good in goods:
                told = self._facets.get((person, good), _NOTHING)
                self._facets[person, good] = told if aggregate else told | {facet}
        return self.index.setdefault(quantity, len(self.index))

    def relation(self, calculation: Calculation) -> Relation:
        slots = calculation.quantities
        numbers = {slot: value for slot, value in calculation.values.items() if slot not in slots}
        indices = {slot: self.index[quantity] for slot, quantity in slots.items()}
        return Relation(calculation.rule.kind.name, indices, numbers)

    def commit(self, calculation: Calculation, openings: dict[Quantity, int]) -> None:
        for slot in calculation.inputs:
            self.add(calculation.quantities[slot], calculation.values[slot])
        self.calculations += (calculation,)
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
            if value.denominator != 1 or value < _SMALLEST_RESULT or slot in form.divisors:
                continue
            if slot in calculation.stated or not rules_for(quantity.sort):
                continue
            slope = form.value({**values, slot: value + 1}) - calculation.result
            grain = self.grains[calculation.target]
            grain *= slope.denominator
            grain //= gcd(grain, slope.numerator)
            if 4 * grain <= value:
                found[quantity] = grain
        return found

    def is_tidy(self, target: Quantity, wrong: Exact) -> bool:
        """Whether a wrong value is as plausible as the right one, here and in later steps."""
        right = self.values[target]
        return (
            wrong != right
            and (wrong - right) % self.grains[target] == 0
            and right <= 12 * wrong <= 144 * right
            and is_plausible(target, wrong, self.theme)
            and self._stays_plausible({target: wrong})
        )

    def _stays_plausible(self, changed: dict[Quantity, Exact]) -> bool:
        for later in reversed(self.calculations):
            slots = later.quantities
            if inputs := {s: changed[slots[s]] for s in later.inputs if slots[s] in changed}:
                changed[later.target] = value = later.rule.form.value(later.values | inputs)
                if not is_plausible(later.target, value, self.theme):
                    return False
        return True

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

    def facets_told(self, quantity: Quantity) -> frozenset[str]:
        """What the story already says of this person's good."""
        return self._facets[quantity.people[0], quantity.goods[0]]

    def new_people(self, number: int) -> tuple[int, ...]:
        return tuple(range(self.people, self.people + number))

    def other_goods(self, like: Quantity) -> Iterator[int]:
        """Goods of which nothing has been said for this person, and that have this facet."""
        total = len(self.theme.goods)
        start = self.rng.randrange(total)
        for good in (*range(start, total), *range(start)):
            if (like.people[0], good) not in self._facets and like.facet in self.theme.traits[good]:
                yield good
