"""Whether the wrong numbers of a chain could pass for right ones, and how well."""

import math

from synth.formulas.numerals import Exact, magnitude, places
from synth.solutions.injection.carrying import Fault, Run
from synth.solutions.injection.numerals import MAX_DIGITS, Numeral, has_many_zeros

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
_REPETITION_COST = 0.25
# A number that parts from its copies can be found by counting.
_PARTING_COST = 3.0
# Authors favour products of 2, 3 and 5, which divide evenly: 24 and 60, not 22 and 70.
_ROUGHNESS_COST = 0.4
# The numbers that are recomputed from a wrong one are seldom less odd than this share of it.
_FORESEEN = 0.6


def is_tidy(numeral: Numeral, wrong: Exact, *, may_turn: bool) -> bool:
    """Whether a wrong value is of the right one's kind: no half a child, no negative price."""
    right, size = numeral.value, magnitude(wrong)
    if has_many_zeros(right) and 0 < wrong in (right * 10, right / 10):
        return True
    if numeral.parts:
        is_alike = (
            size.denominator > 1 and max(size.denominator, right.denominator) < 10**MAX_DIGITS
        )
    else:
        is_alike = places(size) <= places(right) <= MAX_DIGITS
    return (
        is_alike
        and wrong != right
        and (wrong > 0 or may_turn)
        and 0 < right <= size * MAX_FACTOR
        and size <= right * MAX_FACTOR
        and (size < 1) == (right < 1)
    )


def oddness(fault: Fault) -> float:
    """How unlike the right number the wrong one is, in size and roundness."""
    numeral, wrong = next(iter(fault.values.items()))
    return (1 + _FORESEEN) * _distance(numeral.value, magnitude(wrong))


def later_oddness(run: Run) -> float:
    """What the recomputed numbers add to that. It is never negative."""
    changes = list(dict.fromkeys((own.value, magnitude(new)) for own, new in run.changed.items()))
    shown = {numeral.value for numeral in run.numerals}
    spread = sum(_distance(*change) for change in changes) / len(changes)
    repeated = sum(wrong in shown and wrong != right for right, wrong in changes)
    parts = any(own.value == changes[0][0] and own not in run.changed for own in run.numerals)
    unforeseen = max(spread - _FORESEEN * _distance(*changes[0]), 0)
    return unforeseen + _REPETITION_COST * repeated + _PARTING_COST * parts


def _distance(right: Exact, wrong: Exact) -> float:
    growth = math.log(wrong / right)
    total = max(_GROWTH_COST * growth, -_SHRINKING_COST * growth)
    if max(places(right), places(wrong)) > MAX_DIGITS:
        return total + abs(math.log(wrong.denominator / right.denominator))
    a, b = (int(value * 10 ** max(places(right), places(wrong))) for value in (right, wrong))
    for factor, cost in _SMALL_FACTOR_COSTS.items():
        total += cost * ((a % factor == 0) != (b % factor == 0))
    for factor, cost in _ROUND_FACTOR_COSTS.items():
        gain = (b % factor == 0) - (a % factor == 0)
        total += cost * (abs(gain) - _ROUNDNESS_DISCOUNT * gain)
    return total + _ROUGHNESS_COST * (_is_smooth(a) - _is_smooth(b))


def _is_smooth(number: int) -> bool:
    return pow(30, number.bit_length(), number) == 0
