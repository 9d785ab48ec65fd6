"""Whether the wrong numbers of a chain could pass for right ones, and how well."""

import math
import re
from fractions import Fraction

from synth.formulas.numerals import places
from synth.sources.endings import MONEY
from synth.sources.worked.chains import Run
from synth.sources.worked.equations import Calculation
from synth.sources.worked.expressions import evaluate, operations
from synth.sources.worked.numerals import MAX_DIGITS, Numeral

MAX_FACTOR = 3

# Each cost makes a fault less likely by a factor of e to that power. They were fitted so that, on
# GSM8K's training rows, wrong numbers are on average as large and as round as right ones.
# Only one of the right and the wrong number is a multiple of these:
_SMALL_FACTOR_COSTS = {2: 0.9, 3: 0.45, 4: 0.15}
_ROUND_FACTOR_COSTS = {5: 2.2, 10: 0.9, 25: 0.35, 100: 0.65, 1000: 0.45}
# Round numbers are few, so gaining roundness must cost less than losing it.
_ROUNDNESS_DISCOUNT = 0.75
# For each unit of log(wrong / right). There is more room above a number than below it.
_GROWTH_COST, _SHRINKING_COST = 4.4, 2.9
# Authors seldom use one number for two things.
_REPETITION_COST = 0.5
# Authors favour products of 2, 3 and 5, which divide evenly: 24 and 60, not 22 and 70.
_ROUGHNESS_COST = 0.4

_ARTICLE = re.compile(rf"\ban? (?:{MONEY} ?)?$", re.IGNORECASE)
_THRESHOLD = re.compile(
    r"\b(?:over|above|under|below|than|least|most|exceeds?|up to|maximum of|limit of) "
    rf"(?:{MONEY} ?)?$"
)


def is_tidy(right: Fraction, wrong: Fraction) -> bool:
    """Whether a wrong result is of the right one's kind: no half a child, no negative price."""
    return (
        right != wrong
        and places(wrong) <= places(right) <= MAX_DIGITS
        and 0 < right <= wrong * MAX_FACTOR
        and wrong <= right * MAX_FACTOR
        and (wrong < 1) == (right < 1)
    )


def fits_the_words(run: Run) -> bool:
    """Whether the author's words are still true of every changed number."""
    solution = run.solution
    changed = [(c, value) for c, value in run.values.items() if value != c.value]
    limits = [n.value for n in solution.givens.numerals if _THRESHOLD.search(n.before[-20:])]
    for calculation, value in changed:
        if any((calculation.value > limit) != (value > limit) for limit in limits):
            return False
        for part in operations(run.expression(calculation)):
            if part.operator == "-" and (evaluate(part, run.value_of) or 0) <= 0:
                return False
    steps = range(len(solution.lines))
    return all(_reads_well(*change) for step in steps for change in run.changes(step))


def oddness(run: Run, changed: list[Calculation]) -> float:
    """How unlike the right numbers the wrong ones are, in size and roundness."""
    first, *later = [(calculation.value, run.values[calculation]) for calculation in changed]
    source = (run.fault and run.fault.swap) or first
    spread = sum(_distance(*pair) for pair in (first, *later)) / len(changed)
    repeated = sum(wrong in run.solution.shown for _, wrong in {source, first, *later})
    return _distance(*source) + spread + _REPETITION_COST * repeated


def _reads_well(numeral: Numeral, new: Fraction) -> bool:
    old = numeral.value
    if 1 in (old, new) and not numeral.is_money:
        return False  # "1 apples", "there is 2"
    if numeral.is_percentage and (old < 100) != (new < 100):
        return False
    if numeral.after.startswith(" hours") and "day" in numeral.line and (old < 24) != (new < 24):
        return False
    return not _ARTICLE.search(numeral.before[-9:]) or _takes_an(old) == _takes_an(new)


def _takes_an(value: Fraction) -> bool:
    leading = f"{int(value):,}".partition(",")[0]
    return leading.startswith("8") or leading in ("11", "18")


def _distance(right: Fraction, wrong: Fraction) -> float:
    scale = 10 ** places(right)
    a, b = (n.numerator * scale // n.denominator for n in (right, wrong))
    growth = math.log(b / a)
    total = max(_GROWTH_COST * growth, -_SHRINKING_COST * growth)
    for factor, cost in _SMALL_FACTOR_COSTS.items():
        total += cost * ((a % factor == 0) != (b % factor == 0))
    for factor, cost in _ROUND_FACTOR_COSTS.items():
        gain = (b % factor == 0) - (a % factor == 0)
        total += cost * (abs(gain) - _ROUNDNESS_DISCOUNT * gain)
    return total + _ROUGHNESS_COST * (_is_smooth(a) - _is_smooth(b))


def _is_smooth(number: int) -> bool:
    return pow(30, number.bit_length(), number) == 0
