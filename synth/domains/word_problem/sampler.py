"""Draws one story with its fault, from the question back to the given numbers."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate
from random import Random

from synth.domains.base import Spec
from synth.domains.word_problem import quantities as facets
from synth.domains.word_problem.errors import SPOILERS, Mistake, decoy_for, emphasis
from synth.domains.word_problem.forms import Number
from synth.domains.word_problem.numbers import near
from synth.domains.word_problem.plot import Calculation, Plot, rules_for
from synth.domains.word_problem.quantities import Aggregate, Quantity, Sort, is_plausible, limits
from synth.domains.word_problem.relations import Rule
from synth.domains.word_problem.story import GIVEN, Fault, Relation, Story, Task, solve
from synth.errors import Redraw
from synth.wording.library import Vocabulary

DETOUR_RATE = 0.04
# Misread and mistaken numbers are always given ones, so sound steps keep an input given as often.
STATED_RATE = 0.25
_RULE_TRIES = 8
_SETBACKS = 40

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
    writer = _write_steps(writer)
    story, fault = writer.finish(vocabulary)
    _check_both_chains(story, fault, spec, writer.plot)
    return story, fault


def _write_steps(writer: "_Writer") -> "_Writer":
    """Add the steps from last to first. At a dead end, take back a few and try again."""
    drafts, setbacks = [writer], 0
    steps, furthest = writer.spec.steps, 0
    for _ in range(_SETBACKS + 10 * steps):
        draft = drafts[-1].copy()
        if draft.add_step(steps - len(drafts)):
            if len(drafts) == steps:
                return draft
            drafts.append(draft)
            if len(drafts) > furthest:
                furthest, setbacks = len(drafts), 0
        else:
            setbacks += 1
            del drafts[max(1, len(drafts) - 1 - setbacks // 4) :]
    raise Redraw("no_fitting_steps")


class _Writer:
    def __init__(self, spec: Spec, plot: Plot) -> None:
        self.spec, self.plot, self.rng = spec, plot, plot.rng
        self.calculations: tuple[Calculation, ...] = ()
        self.fault = Fault(spec.error_step)
        self.decoys: tuple[Quantity, ...] = ()
        # Later steps are planned around one value of the faulty step, which is therefore rounder
        # than the other. In half of all pairs that value is the wrong one.
        self._inverted = spec.variant < 0.5
        self._main_good = self.rng.randrange(len(plot.theme.goods))

    def copy(self) -> "_Writer":
        twin = object.__new__(_Writer)
        vars(twin).update(vars(self), plot=self.plot.copy())
        return twin

    def add_step(self, index: int) -> bool:
        spec, plot = self.spec, self.plot
        faulty, final = index == spec.error_step, index == spec.steps - 1
        if spec.error_type == "stale_value" and index == spec.error_step - 1:
            return self._add_stale_source(index)
        wanders = spec.distractors > 0 and self.rng.random() < DETOUR_RATE
        detour = not final and (spec.right_answer if faulty else wanders)
        error_type = spec.error_type if faulty else None
        stale = error_type == "stale_value"
        target = self._new_goal(error_type, detour) if final or detour else self._open(error_type)
        if target is None:
            return False
        needs_opening = stale or (index > 0 and plot.open in ([], [target]))
        for calculation in self._calculations(target, error_type):
            mistake = None
            if faulty and not stale:
                if not (spoiled := self._spoiled(calculation)):
                    continue
                calculation, mistake = spoiled
            elif not faulty and self.rng.random() < STATED_RATE:
                calculation.stated.add(self.rng.choice(calculation.inputs))
            openings = {} if detour and not stale else plot.openings(calculation)
            if openings or not needs_opening:
                plot.commit(calculation, openings)
                self.calculations += (calculation,)
                if mistake:
                    self._record(calculation, mistake)
                return True
        return False

    def _new_goal(self, error_type: str | None, single: bool) -> Quantity | None:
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
            usable = facet in plot.theme.traits[self._main_good] and not (single and aggregate)
            if usable and self._rules(goal, error_type)[0]:
                low, high = limits(goal, plot.theme)
                size_drawn = low * (high / low) ** rng.uniform(0.3, 0.85)
                plot.add(goal, max(near(size_drawn, rng, plot.units(goal)), 2))
                return goal
        return None

    def _open(self, error_type: str | None) -> Quantity | None:
        """Often the newest open quantity, so that one line of thought ends before the next."""
        candidates = [q for q in self.plot.open if self._rules(q, error_type)[0]]
        if not candidates:
            return None
        return candidates[-1] if self.rng.random() < 0.45 else self.rng.choice(candidates)

    def _calculations(self, target: Quantity, error_type: str | None) -> Iterator[Calculation]:
        rules, totals = self._rules(target, error_type)
        for _ in range(_RULE_TRIES if rules else 0):
            rule = rules[bisect(totals, self.rng.random() * totals[-1])]
            if calculation := self.plot.draw(rule, target):
                yield calculation

    def _rules(self, target: Quantity, error_type: str | None) -> tuple[list[Rule], list[float]]:
        traits = self.plot.theme.traits[target.goods[0]]
        return _weighted_rules(target.sort, traits, error_type, self._inverted)

    def _spoiled(self, planned: Calculation) -> tuple[Calculation, Mistake] | None:
        """The calculation that the problem asks for, and a tidy mistake in it."""
        spoiler, plot = SPOILERS[self.spec.error_type], self.plot
        mistakes = spoiler.mistakes(plot, planned)
        tidy = [mistake for mistake in mistakes if plot.is_tidy(planned.target, mistake.value)]
        if not tidy:
            return None
        mistake = self.rng.choice(tidy)
        if mistake.slot:
            planned.stated.add(mistake.slot)
        return spoiler.inverted(plot, planned, mistake) if self._inverted else (planned, mistake)

    def _record(self, right: Calculation, mistake: Mistake) -> None:
        plot, wrong, slot = self.plot, mistake.believed, mistake.slot
        if wrong is None and mistake.written:
            self.fault = replace(self.fault, written=mistake.written)
        elif wrong is None:
            self.fault = replace(self.fault, result=mistake.value)
        elif slot is not None and mistake.decoy:
            self.decoys += (mistake.decoy,)
            decoy = plot.add(mistake.decoy, wrong.values[slot])
            self.fault = replace(self.fault, borrowed={slot: decoy})
        elif slot is not None and slot in right.quantities:
            self.fault = replace(self.fault, misread={slot: wrong.values[slot]})
        else:
            self.fault = replace(self.fault, reading=plot.relation(wrong), target=wrong.rule.target)

    def _add_stale_source(self, index: int) -> bool:
        """Work out an input of the faulty step from an earlier value that could stand in for it."""
        plot, faulty, detour = self.plot, self.calculations[-1], self.spec.right_answer
        slots = [slot for slot in faulty.inputs if faulty.quantities[slot] in plot.open]
        slot = self.rng.choice(slots)
        target = faulty.quantities[slot]
        if detour:
            inputs = [faulty.quantities[other] for other in slots if other != slot]
            plot.open = [quantity for quantity in plot.open if quantity not in inputs]
        for calculation in self._calculations(target, None):
            earlier = calculation.inputs[0]
            quantity, other_value = calculation.quantities[earlier], calculation.values[earlier]
            if self._inverted:
                calculation = calculation.changed({earlier: plot.values[target]})
                other_value = calculation.result
            if quantity.same_unit(target) and plot.is_tidy(target, other_value):
                openings = {} if detour else plot.openings(calculation)
                if plot.fits(calculation) and (openings or index == 0 or len(plot.open) > 1):
                    plot.commit(calculation, openings)
                    self.calculations += (calculation,)
                    self.fault = replace(self.fault, borrowed={slot: plot.index[quantity]})
                    return True
        return False

    def finish(self, vocabulary: Vocabulary) -> tuple[Story, Fault]:
        """Lay the premises out in the order of their use, with the distractors among them."""
        plot, rng, theme = self.plot, self.rng, self.plot.theme
        calculations = self.calculations[::-1]
        told = {calculation.target for calculation in calculations}
        premises: list[Relation] = []
        stated, relations = [], []
        for calculation in calculations:
            start = len(premises)
            for quantity in (calculation.quantities[slot] for slot in calculation.inputs):
                if quantity not in told:
                    told.add(quantity)
                    stated.append(quantity)
                    premises.append(self._given(quantity))
            relations.append(plot.relation(calculation))
            # Shares make no sense until the sharing has been told.
            told_first = calculation.rule.name == "share_backward"
            premises.insert(start if told_first else len(premises), relations[-1])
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
                self.decoys += (decoy,)
        if len(self.decoys) < self.spec.distractors:
            raise Redraw("no_fitting_distractor")


@cache
def _weighted_rules(
    sort: Sort, traits: frozenset[str], error_type: str | None, inverted: bool
) -> tuple[list[Rule], list[float]]:
    """The rules that yield a sort of quantity and suit the error, with running total weights."""
    rules = [rule for rule in rules_for(sort) if rule.kind.needs <= traits]
    if error_type is None:
        return rules, list(accumulate(rule.weight for rule in rules))
    rules = SPOILERS[error_type].rules(rules, inverted)
    return rules, list(accumulate(rule.weight * emphasis(rule) for rule in rules))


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
