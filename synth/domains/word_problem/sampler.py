"""Draws one story with its fault, from the question back to the given numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from synth.domains.base import Spec
from synth.domains.word_problem import quantities as facets
from synth.domains.word_problem.errors import SPOILERS, Mistake, decoy_for
from synth.domains.word_problem.forms import Number
from synth.domains.word_problem.numbers import near
from synth.domains.word_problem.plot import Calculation, Plot, rules_for
from synth.domains.word_problem.quantities import Aggregate, Quantity, exists, is_plausible, limits
from synth.domains.word_problem.relations import Rule
from synth.domains.word_problem.story import GIVEN, Fault, Relation, Story, Task, solve
from synth.errors import Redraw
from synth.wording.library import Vocabulary

DETOUR_RATE = 0.04
_RULE_TRIES = 12

# What a question asks for: facet, aggregate, number of people or goods, and how often.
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
_GOAL_WEIGHTS = [goal[-1] for goal in _GOALS]


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> tuple[Story, Fault]:
    writer = _Writer(spec, Plot(vocabulary.theme, rng))
    for index in reversed(range(spec.steps)):
        writer.add_step(index)
    story, fault = writer.finish(vocabulary)
    _check_both_chains(story, fault, spec, writer.plot)
    return story, fault


class _Writer:
    def __init__(self, spec: Spec, plot: Plot) -> None:
        self.spec, self.plot, self.rng = spec, plot, plot.rng
        self.calculations: list[Calculation] = []
        self.fault = Fault(spec.error_step)
        self.decoys: list[Quantity] = []
        self._main_good = self.rng.randrange(len(plot.theme.goods))

    def add_step(self, index: int) -> None:
        spec, plot = self.spec, self.plot
        faulty, final = index == spec.error_step, index == spec.steps - 1
        if spec.error_type == "stale_value" and index == spec.error_step - 1:
            return self._add_stale_source(index)
        unlucky_detour = spec.distractors > 0 and self.rng.random() < DETOUR_RATE
        detour = not final and (spec.right_answer if faulty else unlucky_detour)
        suits = SPOILERS[spec.error_type].suits if faulty else lambda rule: True
        target = self._new_goal(suits, not final) if final or detour else self._open_target(suits)
        stale = faulty and spec.error_type == "stale_value"
        for calculation in self._calculations(target, suits):
            mistake = None
            if faulty and not stale and not (mistake := self._mistake(calculation)):
                continue
            openings = {} if detour and not stale else plot.openings(calculation)
            if openings or not (stale or (index > 0 and plot.open in ([], [target]))):
                plot.commit(calculation, openings)
                self.calculations.append(
                    self._spoil(calculation, mistake) if mistake else calculation
                )
                return None
        raise Redraw("no_fitting_error" if faulty else "no_fitting_rule")

    def _new_goal(self, suits: Callable[[Rule], bool], single: bool) -> Quantity:
        plot, rng = self.plot, self.rng
        for facet, aggregate, size, _ in rng.choices(_GOALS, _GOAL_WEIGHTS, k=4):
            goal = Quantity(facet, plot.new_people(size), (self._main_good,), aggregate)
            if (
                aggregate == "total"
                and facet in facets.SUMMABLE_ACROSS_GOODS
                and rng.random() < 0.5
            ):
                others = [good for good in plot.other_goods(goal) if good != self._main_good]
                goods = (self._main_good, *others[: size - 1])
                goal = (
                    Quantity(facet, plot.new_people(1), goods, aggregate)
                    if len(goods) == size
                    else goal
                )
            usable = exists(facet, plot.theme, self._main_good) and not (single and aggregate)
            if usable and any(map(suits, rules_for(goal))):
                low, high = limits(goal, plot.theme)
                size_drawn = low * (high / low) ** rng.uniform(0.3, 0.85)
                plot.add(goal, max(near(size_drawn, rng), 2))
                return goal
        raise Redraw("no_fitting_error")

    def _open_target(self, suits: Callable[[Rule], bool]) -> Quantity:
        """Mostly the newest open quantity, so that one line of thought ends before the next."""
        candidates = [
            quantity for quantity in self.plot.open if any(map(suits, rules_for(quantity)))
        ]
        if not candidates:
            raise Redraw("no_fitting_error")
        return candidates[-1] if self.rng.random() < 0.45 else self.rng.choice(candidates)

    def _calculations(
        self, target: Quantity, suits: Callable[[Rule], bool]
    ) -> Iterator[Calculation]:
        rules = [rule for rule in rules_for(target) if suits(rule)]
        if rules:
            for rule in self.rng.choices(rules, [rule.weight for rule in rules], k=_RULE_TRIES):
                if calculation := self.plot.draw(rule, target):
                    yield calculation

    def _mistake(self, calculation: Calculation) -> Mistake | None:
        mistakes = SPOILERS[self.spec.error_type].mistakes(self.plot, calculation)
        tidy = [m for m in mistakes if self.plot.is_tidy(calculation.target, m.value)]
        if not tidy:
            return None
        mistake = self.rng.choice(tidy)
        if mistake.slot:
            calculation.stated.add(mistake.slot)
        return mistake

    def _spoil(self, right: Calculation, mistake: Mistake) -> Calculation:
        """Record the fault, and return the calculation that the problem asks for.

        Where both calculations could be the right one, a coin decides which is. Wrong numbers
        are then drawn exactly like right ones.
        """
        plot, wrong, written = self.plot, mistake.believed, mistake.written
        if wrong is None:
            self.fault = replace(
                self.fault, written=written, result=None if written else mistake.value
            )
            return right
        if mistake.exchangeable and self.rng.random() < 0.5:
            right, wrong = wrong, right
        slot = mistake.slot
        if slot is not None and slot in right.quantities:
            plot.values[right.quantities[slot]] = right.values[slot]
            if mistake.decoy:
                self.decoys.append(mistake.decoy)
                borrowed = {slot: plot.add(mistake.decoy, wrong.values[slot])}
                self.fault = replace(self.fault, borrowed=borrowed)
            else:
                self.fault = replace(self.fault, misread={slot: wrong.values[slot]})
        else:
            self.fault = replace(self.fault, reading=plot.relation(wrong), target=wrong.rule.target)
        return right

    def _add_stale_source(self, index: int) -> None:
        """Work out an input of the faulty step from an earlier value that could stand in for it."""
        plot, faulty = self.plot, self.calculations[-1]
        slot = self.rng.choice([s for s in faulty.inputs if faulty.quantities[s] in plot.open])
        target = faulty.quantities[slot]
        if self.spec.right_answer:
            for quantity in set(faulty.quantities.values()).intersection(plot.open) - {target}:
                plot.open.remove(quantity)
        for calculation in self._calculations(target, lambda rule: True):
            earlier = calculation.inputs[0]
            quantity, value = calculation.quantities[earlier], calculation.values[earlier]
            openings = {} if self.spec.right_answer else plot.openings(calculation)
            if (
                quantity.same_unit(target)
                and plot.is_tidy(target, value)
                and (openings or index == 0 or len(plot.open) > 1)
            ):
                plot.commit(calculation, openings)
                self.calculations.append(calculation)
                self.fault = replace(self.fault, borrowed={slot: plot.index[quantity]})
                return
        raise Redraw("no_fitting_error")

    def finish(self, vocabulary: Vocabulary) -> tuple[Story, Fault]:
        """Lay the premises out in the order of their use, with the distractors among them."""
        plot, rng, theme = self.plot, self.rng, self.plot.theme
        calculations = self.calculations[::-1]
        told = {calculation.target for calculation in calculations}
        premises: list[Relation] = []
        stated, relations = [], []
        for calculation in calculations:
            for quantity in (calculation.quantities[slot] for slot in calculation.inputs):
                if quantity not in told:
                    told.add(quantity)
                    stated.append(quantity)
                    premises.append(self._given(quantity))
            relations.append(plot.relation(calculation))
            premises.append(relations[-1])
        self._add_decoys(stated)
        for decoy in self.decoys:
            premises.insert(rng.randint(0, len(premises)), self._given(decoy))
        story = Story(
            setting=rng.choice(theme.settings),
            words=theme.words,
            goods=[good.words for good in theme.goods],
            people=vocabulary.draw_people(plot.people, rng),
            quantities=list(plot.index),
            premises=premises,
            agenda=[
                Task(premises.index(relation), calculation.rule.target)
                for relation, calculation in zip(relations, calculations, strict=True)
            ],
        )
        return story, self.fault

    def _given(self, quantity: Quantity) -> Relation:
        return Relation(
            GIVEN, {"out": self.plot.index[quantity]}, {"value": self.plot.values[quantity]}
        )

    def _add_decoys(self, stated: list[Quantity]) -> None:
        """Every distractor could be taken for a given number, so none marks the one that is."""
        plot, rng = self.plot, self.rng
        for like in rng.choices(stated, k=10 * self.spec.distractors):
            if len(self.decoys) == self.spec.distractors:
                return
            decoy = decoy_for(plot, like.parts[0], [])
            value: Number = near(plot.values[like] * 2 ** rng.uniform(-0.9, 0.9), rng)
            if value != plot.values[like] and is_plausible(decoy, value, plot.theme):
                plot.add(decoy, value)
                self.decoys.append(decoy)
        if len(self.decoys) < self.spec.distractors:
            raise Redraw("no_fitting_distractor")


def _check_both_chains(story: Story, fault: Fault, spec: Spec, plot: Plot) -> None:
    """Every value from the error on must be plausible, and equally tidy, in both chains."""
    right, wrong = solve(story, None), solve(story, fault)
    for one, other in zip(right[fault.index :], wrong[fault.index :], strict=True):
        quantity = story.quantities[one.quantity]
        if (one.value.denominator == 1) != (other.value.denominator == 1) or not all(
            is_plausible(quantity, step.value, plot.theme) for step in (one, other)
        ):
            raise Redraw("implausible_value")
    if (right[-1].value == wrong[-1].value) != spec.right_answer:
        raise Redraw("other_ending")
    numbers = [premise.numbers["value"] for premise in story.premises if premise.kind == GIVEN]
    if any(number in numbers for number in fault.misread.values()):
        raise Redraw("misread_number_is_given")
