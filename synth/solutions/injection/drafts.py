"""A run of a solution as a draft: its text, its formal column and its trace.

Each result is a quantity. A premise defines it by the author's own calculation, and its step
claims the value that the text shows.
"""

import json
from contextlib import suppress
from typing import Any

from synth.core.chains import Draft
from synth.formulas.numerals import decimal, magnitude
from synth.formulas.printing import written
from synth.formulas.smt import term
from synth.formulas.tree import Formula, Operation, Symbol, Unknown, is_a, nodes, number
from synth.solutions.injection.carrying import Run
from synth.solutions.injection.numerals import Numeral
from synth.verifiers.formal import Formal, number_term

TRACE_VERSION = 2
_RULE_OF = {"+": "add", "-": "subtract", "*": "multiply", "run": "multiply"}
_RULE_OF |= dict.fromkeys(("/", "÷"), "divide")


class Theory:
    """What the two chains share. `wrong` says which numerals the fault makes quantities of."""

    def __init__(self, wrong: Run, answer: Numeral | None) -> None:
        assert wrong.fault
        self._reading, self._answer = wrong.reading, answer
        step_of = wrong.reading.step_of
        calculating = {step_of(own) for own in wrong.numerals if own.definition}
        quantities = [
            own
            for own in wrong.numerals
            if own.definition
            or own in wrong.fault.values
            or own is answer
            or (own.origin.definition and step_of(own) not in calculating)
        ]
        self._names = {
            own: f"{'result' if own.definition else 'stated'}_{place}"
            for place, own in enumerate(quantities)
        }
        self._by_step = [
            [own for own in quantities if step_of(own) == n] for n in range(wrong.length)
        ]
        self._premises = [f"(= {self._names[own]} {self._definition(own)})" for own in quantities]

    def draft(self, run: Run, answer: str | None) -> Draft:
        uses_premises, uses_steps = self._citations(run)
        goal = "true"
        if self._answer and answer:
            goal = self._names[self._answer]
            goal = f"(- {goal})" if self._answer.before.endswith("-") else goal
        truth = [f"(= {name} {number_term(own.value)})" for own, name in self._names.items()]
        trace = [[self._traced(own, run) for own in step] for step in self._by_step]
        return Draft(
            prompt=self._reading.problem,
            completions=run.texts,
            step_rule=[self._rule(step, run) for step in range(run.length)],
            answer=answer,
            trace=json.dumps({"version": TRACE_VERSION, "steps": trace}, separators=(",", ":")),
            formal=Formal(
                declarations="".join(f"(declare-const {n} Real)" for n in self._names.values()),
                background=[],
                premises=self._premises,
                claims=[_all([self._claim(own, run) for own in step]) for step in self._by_step],
                goal=goal,
                checks=["follows" if step else "unread" for step in self._by_step],
                uses_premises=uses_premises,
                uses_steps=uses_steps,
                countermodel=_all(truth) if run.fault else None,
                text_check="spans",
                spans=[[self._span(own, run) for own in step] for step in self._by_step],
            ),
        )

    def _quantity(self, numeral: Numeral | None) -> Numeral | None:
        """The nearest quantity that the numeral is, or repeats."""
        while numeral and numeral not in self._names:
            numeral = numeral.source
        return numeral

    def _inputs(self, numeral: Numeral) -> list[Numeral]:
        used = self._reading.numerals_in(numeral.definition) if numeral.definition else []
        return [own for own in map(self._quantity, [*used, numeral.source]) if own]

    def _symbolic(self, formula: Formula) -> Formula:
        if quantity := self._quantity(self._reading.numeral(formula)):
            return Symbol(self._names[quantity])
        if isinstance(formula, Operation):
            return Operation(formula.operator, tuple(map(self._symbolic, formula.operands)))
        return formula

    def _definition(self, numeral: Numeral) -> str:
        if source := self._quantity(numeral.source):
            return self._names[source]
        if (formula := numeral.definition) and not any(
            is_a(n, "gcd", "lcm") for n in nodes(formula)
        ):
            with suppress(Unknown):
                return term(self._symbolic(formula))
        # A given; or a result that SMT-LIB has no term for, and that the evaluator has confirmed.
        return number_term(numeral.value)

    def _claim(self, numeral: Numeral, run: Run) -> str:
        return f"(= {self._names[numeral]} {number_term(run.value_of(numeral))})"

    def _span(self, numeral: Numeral, run: Run) -> list[int]:
        start = run.moved(self._reading.steps.starts[self._reading.step_of(numeral)])
        return [run.moved(place) - start for place in numeral.span]

    def _citations(self, run: Run) -> tuple[list[list[int]], list[list[int]]]:
        """A step that takes only sound results from a wrong step cites their premises instead."""
        step_of, premise_of = self._reading.step_of, {own: n for n, own in enumerate(self._names)}
        wrong_steps = {step_of(own) for own in run.changed}
        uses_premises, uses_steps = [], []
        for step, quantities in enumerate(self._by_step):
            repeated = (self._quantity(own) for own in run.numerals if step_of(own) == step)
            needed = [*quantities, *filter(None, repeated)]
            premises, steps = set[int](), set[int]()
            while needed:
                at = step_of(own := needed.pop())
                if at != step and (own in run.changed or at not in wrong_steps):
                    steps.add(at)
                elif premise_of[own] not in premises:
                    premises.add(premise_of[own])
                    needed += self._inputs(own)
            uses_premises.append(sorted(premises))
            uses_steps.append(sorted(steps))
        return uses_premises, uses_steps

    def _rule(self, step: int, run: Run) -> str:
        formulas = [own.definition for own in self._by_step[step] if own.definition]
        parts = [node for formula in formulas for node in nodes(formula)]
        rules = {_RULE_OF.get(n.operator, "calculate") for n in parts if isinstance(n, Operation)}
        if rules:
            return rules.pop() if len(rules) == len(formulas) == 1 else "calculate"
        if any(own.origin.definition for own in self._by_step[step]):
            return "restate"
        has_numbers = any(self._reading.step_of(own) == step for own in run.numerals)
        return "state" if has_numbers else "signpost"

    def _traced(self, numeral: Numeral, run: Run) -> dict[str, Any]:
        source, value = self._quantity(numeral.source), run.value_of(numeral)
        formula = Symbol(self._names[source]) if source else number(numeral.value, as_decimal=True)
        return {
            "name": self._names[numeral],
            "expression": written(self._symbolic(numeral.definition or formula)),
            "value": "-" * (value < 0) + decimal(magnitude(value)),
        }


def _all(terms: list[str]) -> str:
    return f"(and {' '.join(terms)})" if len(terms) > 1 else next(iter(terms), "true")
