"""One function works a solution through, with or without a fault, and rewrites its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from synth.formulas.tree import Formula
from synth.sources.worked.equations import Calculation
from synth.sources.worked.expressions import evaluate
from synth.sources.worked.links import Solution
from synth.sources.worked.numerals import Numeral

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Fault:
    """One faulty move: another expression in a calculation's place, or a wrong result for it."""

    error_type: str
    calculation: Calculation
    expression: Formula
    # What shows the other expression, as (start, end, new text) in the calculation's line.
    edits: Sequence[Edit] = ()
    result: Fraction | None = None
    # The right and the wrong number, where one is miscopied.
    swap: tuple[Fraction, Fraction] | None = None


@dataclass(frozen=True)
class Run:
    """The results of one chain."""

    solution: Solution
    fault: Fault | None
    values: dict[Calculation, Fraction]

    def value_of(self, numeral: Numeral) -> Fraction:
        source = self.solution.source.get(numeral)
        return self.values[source] if source else numeral.value

    def expression(self, calculation: Calculation) -> Formula:
        faulty = self.fault and self.fault.calculation is calculation
        return self.fault.expression if self.fault and faulty else calculation.expression

    def changes(self, step: int) -> list[tuple[Numeral, Fraction]]:
        """The numerals of a step that repeat or give a changed result, with their new values."""
        line = self.solution.lines[step]
        results = {c.result: self.values[c] for c in line.calculations}
        new = ((n, results[n] if n in results else self.value_of(n)) for n in line.numerals)
        return [(numeral, value) for numeral, value in new if value != numeral.value]

    def text(self, step: int) -> str:
        edits = [(n.start, n.end, n.restyled(value)) for n, value in self.changes(step)]
        if self.fault and self.solution.step_of[self.fault.calculation] == step:
            edits += self.fault.edits
        text = self.solution.lines[step].text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return text


def work_through(solution: Solution, fault: Fault | None = None) -> Run:
    """Do every calculation in turn. Raises `ZeroDivisionError` where a fault leads to one."""
    run = Run(solution, fault, {})
    for calculation in solution.step_of:
        if fault and fault.calculation is calculation and fault.result is not None:
            value: Fraction | None = fault.result
        else:
            value = evaluate(run.expression(calculation), run.value_of)
        if value is None:
            raise ZeroDivisionError
        run.values[calculation] = value
    return run
