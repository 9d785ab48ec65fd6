"""Loose ends in a solution whose arithmetic holds.

Each is either a calculation that the author did silently, which could not be redone, or the
author's own slip, which must not be labelled as correct. Either way the row is skipped.
"""

import re
from fractions import Fraction

from synth.errors import Redraw
from synth.formulas.numerals import decimal
from synth.sources.worked.equations import Calculation
from synth.sources.worked.expressions import operands
from synth.sources.worked.givens import Givens, is_count
from synth.sources.worked.numerals import Numeral
from synth.sources.worked.reading import Line

_DENOMINATOR = re.compile(r"/([1-9][0-9]*)")


def check_for_misprints(givens: Givens, lines: list[Line], final: Calculation) -> None:
    """Raise `Redraw` for a number from nowhere, or a result that leads nowhere."""
    steps = [(step, c) for step, line in enumerate(lines) for c in line.calculations]
    terms = [[numeral.value for numeral in operands(c.expression)] for _, c in steps]
    results: set[Fraction] = set()
    for step, calculation in steps:
        for numeral in operands(calculation.expression):
            value = numeral.value
            if not (value in results or value in givens or is_count(value) or numeral.in_fraction):
                raise _unexplained(step, numeral.digits)
        results.add(calculation.value)

    used = {value for values in terms for value in values}
    for step, line in enumerate(lines):
        for numeral in line.prose:
            # In "she has 7 because 35 / 7 = 5", being an operand does not explain the 7.
            concluded = "because" in numeral.after and _omits_its_results(line)
            _check_prose(step, line, numeral, givens, results if concluded else results | used)

    for index, (step, calculation) in enumerate(steps):
        value = calculation.value
        is_used = calculation is final or any(value in later for later in terms[index + 1 :])
        if calculation.result and not is_used:
            raise Redraw("unused_result", f"step {step}: nothing later uses {decimal(value)}")


def _omits_its_results(line: Line) -> bool:
    stated = {numeral.value for numeral in line.prose}
    return bool(line.calculations) and all(c.value not in stated for c in line.calculations)


def _check_prose(
    step: int, line: Line, numeral: Numeral, givens: Givens, known: set[Fraction]
) -> None:
    value = numeral.value
    if bottom := _DENOMINATOR.match(numeral.after):
        share = value / int(bottom[1])
        terms = {n.value for c in line.calculations for n in operands(c.expression)}
        if not (share in givens or share in known or {value, int(bottom[1])} <= terms | {1}):
            raise _unexplained(step, numeral.digits + bottom.group())
    elif not (numeral.is_label or numeral.in_fraction or value in givens) and known.isdisjoint(
        (value, value / 100)
    ):
        raise _unexplained(step, numeral.digits)


def _unexplained(step: int, number: str) -> Redraw:
    return Redraw("unexplained_number", f"step {step}: {number} comes from nowhere")
