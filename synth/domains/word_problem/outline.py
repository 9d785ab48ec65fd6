"""A story's calculations and its fault, added from the last step to the first."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate

from synth.domains.parts import Spec
from synth.domains.word_problem.drawing import draw
from synth.domains.word_problem.errors import LOOKALIKES, SPOILERS, Mistake, emphasis, is_mistakable
from synth.domains.word_problem.goals import draw_goal, draw_value
from synth.domains.word_problem.plot import Calculation, Plot
from synth.domains.word_problem.quantities import Quantity, Sort
from synth.domains.word_problem.relations import Rule, rules_for
from synth.domains.word_problem.story import Fault

# An error that does no harm lies in a step that nothing uses, so such a story has sound ones too.
DETOUR_RATE = 0.15
# Misread and mistaken numbers are always given ones, so sound steps keep an input given as often.
STATED_RATE = 0.25
_GOAL_TRIES = 4
_RULE_TRIES = 8


class Outline:
    """An outline that refuses a step is spoiled."""

    def __init__(self, spec: Spec, plot: Plot) -> None:
        self.spec, self.plot, self.rng = spec, plot, plot.rng
        self.fault = Fault(spec.error_step)
        self.decoys: tuple[Quantity, ...] = ()
        # Later steps are planned around one value of the faulty step, which is therefore rounder
        # than the other. In half of all pairs that value is the wrong one.
        self._inverted = spec.variant < 0.5
        self._main_good = self.rng.randrange(len(plot.theme.goods))

    def copy(self, spec: Spec) -> "Outline":
        twin = object.__new__(Outline)
        vars(twin).update(vars(self), spec=spec, plot=self.plot.copy())
        return twin

    def add_step(self) -> bool:
        spec, plot = self.spec, self.plot
        index = spec.steps - 1 - len(plot.calculations)
        faulty, final = index == spec.error_step, not plot.calculations
        if spec.error_type in LOOKALIKES and index == spec.error_step - 1:
            return self._add_lookalike(index)
        detour = spec.right_answer and not final and (faulty or self.rng.random() < DETOUR_RATE)
        error_type = spec.error_type if faulty else None
        target = self._new_goal(error_type) if final or detour else self._open(error_type)
        if target is None:
            return False
        awaits_lookalike = error_type in LOOKALIKES
        needs_opening = awaits_lookalike or (index > 0 and plot.open in ([], [target]))
        for calculation in self._calculations(target, *self._rules(target, error_type)):
            mistake = None
            if faulty and not awaits_lookalike:
                if not (spoiled := self._spoiled(calculation)):
                    continue
                calculation, mistake = spoiled
            elif not faulty and self.rng.random() < STATED_RATE:
                calculation.stated.add(self.rng.choice(calculation.inputs))
            openings = {} if detour and not awaits_lookalike else plot.openings(calculation)
            if openings or not needs_opening:
                plot.commit(calculation, openings)
                if mistake:
                    self._record(calculation, mistake)
                return True
        return False

    def _new_goal(self, error_type: str | None) -> Quantity | None:
        for _ in range(_GOAL_TRIES):
            goal = draw_goal(self.plot, self._main_good)
            if goal and self._rules(goal, error_type)[0]:
                self.plot.add(goal, draw_value(self.plot, goal))
                return goal
        return None

    def _open(self, error_type: str | None) -> Quantity | None:
        """Often the newest open quantity, so that one line of thought ends before the next."""
        candidates = [q for q in self.plot.open if self._rules(q, error_type)[0]]
        if not candidates:
            return None
        return candidates[-1] if self.rng.random() < 0.45 else self.rng.choice(candidates)

    def _calculations(
        self, target: Quantity, rules: list[Rule], totals: list[float]
    ) -> Iterator[Calculation]:
        for _ in range(_RULE_TRIES if rules else 0):
            rule = rules[bisect(totals, self.rng.random() * totals[-1])]
            if calculation := draw(self.plot, rule, target):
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
        elif mistake.decoy:
            self.decoys += (mistake.decoy,)
            decoy = plot.add(mistake.decoy, wrong.values[slot])
            self.fault = replace(self.fault, borrowed={slot: decoy})
        elif mistake.misused:
            self.fault = replace(
                self.fault, misread={mistake.misused: wrong.values[mistake.misused]}
            )
        elif slot in right.quantities:
            self.fault = replace(self.fault, misread={slot: wrong.values[slot]})
        else:
            self.fault = replace(self.fault, reading=plot.relation(wrong), target=wrong.rule.target)

    def _add_lookalike(self, index: int) -> bool:
        """Tie an input of the faulty step to another quantity that could be taken for it.

        For a stale value or mixed units, this step works the input out from the other one. For a
        wrong intermediate it goes the other way, and is a detour in the correct chain.
        """
        plot, faulty, detour = self.plot, self.plot.calculations[-1], self.spec.right_answer
        error_type = self.spec.error_type
        open_inputs = {s: q for s, q in faulty.quantities.items() if q in plot.open}
        slot, needed = self.rng.choice(list(open_inputs.items()))
        if detour:
            plot.open = [q for q in plot.open if q not in open_inputs.values()]
        rules = [own for own in self._rules(needed, None)[0] if is_mistakable(error_type, own.kind)]
        totals = list(accumulate(own.weight for own in rules))
        for calculation in self._calculations(needed, rules, totals):
            kind, other = calculation.rule.kind, calculation.inputs[0]
            lookalike, unplanned = calculation.quantities[other], calculation.values[other]
            if self._inverted:
                calculation = calculation.changed({other: plot.values[needed]})
                unplanned = calculation.result
            if error_type != "mixed_units" and not lookalike.same_unit(needed):
                continue
            if not (plot.is_tidy(needed, unplanned) and plot.fits(calculation)):
                continue
            if error_type != "wrong_intermediate":
                openings = {} if detour else plot.openings(calculation)
                if index > 0 and not openings and plot.open in ([], [needed]):
                    continue
                plot.commit(calculation, openings)
            else:
                plot.add(needed, calculation.result)
                plot.add(lookalike, calculation.values[other])
                plot.calculations += (replace(calculation, rule=Rule(kind, other, 0)),)
            self.fault = replace(self.fault, borrowed={slot: plot.index[lookalike]})
            return True
        return False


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
