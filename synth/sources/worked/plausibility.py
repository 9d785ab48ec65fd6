"""Whether the wrong numbers of a chain could pass for right ones, and how well."""

import math
import re
from fractions import Fraction

from synth.sources.worked.chains import Run
from synth.sources.worked.expressions import evaluate, operations
from synth.sources.worked.numerals import Numeral, decimals

MAX_FACTOR = 3

_ARTICLE = re.compile(r"\ban? [$€£]?$", re.IGNORECASE)
_THRESHOLD = re.compile(
    r"\b(?:over|above|under|below|than|least|most|exceeds?|up to|maximum of|limit of) [$€£]?$"
)


def fits_the_words(run: Run) -> bool:
    """Whether every changed number is tidy, and the author's words are still true of it."""
    solution = run.solution
    changed = [(c, value) for c, value in run.values.items() if value != c.value]
    if not all(_is_tidy(c.value, value) for c, value in changed):
        return False
    limits = [n.value for n in solution.givens.numerals if _THRESHOLD.search(n.before[-16:])]
    for calculation, value in changed:
        if any((calculation.value > limit) != (value > limit) for limit in limits):
            return False
        for part in operations(run.expression(calculation)):
            if part.sign.symbol == "-" and (evaluate(part, run.value_of) or 0) <= 0:
                return False
    steps = range(len(solution.lines))
    return all(_reads_well(*change) for step in steps for change in run.changes(step))


def oddness(run: Run) -> float:
    """How far the wrong numbers are from the right ones in size and roundness; 0 is not at all.

    The measure is symmetric, so favouring low values does not make wrong numbers a class apart.
    """
    pairs = [(c.value, value) for c, value in run.values.items() if value != c.value]
    if run.fault and run.fault.swap:
        pairs.append(run.fault.swap)
    return sum(_distance(right, wrong) for right, wrong in pairs) / math.sqrt(len(pairs))


def _is_tidy(right: Fraction, wrong: Fraction) -> bool:
    return (
        0 < right <= wrong * MAX_FACTOR
        and wrong <= right * MAX_FACTOR
        and decimals(wrong) <= decimals(right)
        and (wrong < 1) == (right < 1)
    )


def _reads_well(numeral: Numeral, new: Fraction) -> bool:
    old = numeral.value
    if 1 in (old, new) and not numeral.is_money:
        return False  # "1 apples", "there is 2"
    if numeral.is_percentage and (old < 100) != (new < 100):
        return False
    if numeral.after.startswith(" hours") and "day" in numeral.line and (old < 24) != (new < 24):
        return False
    return not _ARTICLE.search(numeral.before[-5:]) or _takes_an(old) == _takes_an(new)


def _takes_an(value: Fraction) -> bool:
    leading = f"{int(value):,}".partition(",")[0]
    return leading.startswith("8") or leading in ("11", "18")


def _distance(right: Fraction, wrong: Fraction) -> float:
    scale = 10 ** decimals(right)
    a, b = int(right * scale), int(wrong * scale)
    return (
        1.5 * abs(_power(5, a) - _power(5, b))
        + 1.0 * abs(_power(10, a) - _power(10, b))
        + 0.7 * (a % 2 != b % 2)
        + 0.5 * ((a % 3 == 0) != (b % 3 == 0))
        + 0.7 * (len(str(a)) != len(str(b)))
        + 1.5 * abs(math.log(a / b))
    )


def _power(base: int, number: int) -> int:
    """How often `base` divides a positive number."""
    return 0 if number % base else 1 + _power(base, number // base)
