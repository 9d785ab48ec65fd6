"""Each family's answer, found by search and with whole numbers of any size."""

import math
import re
from itertools import count, product

import numpy as np
import pytest
from solved import conditions, givens, solved

from synth.domains.number_theory import NumberTheory


def divisors_of_powers(a, b, j, k, _, divisible, signed, *, text):
    number, factor = a**j * b**k, int(re.findall(r"\d+", text)[-1])
    divisors = [1]
    for prime in 2, 3, 5, 7:
        powers = [prime**own for own in range(120) if number % prime**own == 0]
        divisors = [d * power for d in divisors for power in powers]
    return sum((d % factor == 0) == divisible for d in divisors) * (1 + signed)


def factorial_powers(base, n, divides, *, text):
    return next(e for e in count(1) if math.factorial(n) % base**e) - divides


def coincidences(a, b, c, hours, in_seconds, with_start, *, text):
    moments = range(0 if with_start else a, hours * 60 * (60 if in_seconds else 1) + 1, a)
    return sum(moment % b == moment % c == 0 for moment in moments)


def tiles(width, length, box, on_border, rounded_up, *, text):
    side = max(own for own in range(1, width + 1) if width % own == length % own == 0)
    corners = product(range(0, width, side), range(0, length, side))
    taken = [
        (x, y)
        for x, y in corners
        if (x in (0, width - side) or y in (0, length - side)) == on_border
    ]
    boxes = [taken[start : start + box] for start in range(0, len(taken), box)]
    return sum(rounded_up or len(own) == box for own in boxes)


def two_remainders(m, n, a, b, bound, is_short, is_below, *, text):
    numbers = count(bound - 1, -1) if is_below else count(bound + 1)
    return next(x for x in numbers if x % m == a and (x + b if is_short else x - b) % n == 0)


def power_remainder(a, m, exponent, c, is_added, is_remainder, *, text):
    x = a**exponent + (c if is_added else -c)
    return x % m if is_remainder else next(own for own in count(1) if (x + own) % m == 0)


def linear_congruence(a, m, b, c, bound, is_added, is_counted, *, text):
    found = [x for x in range(1, bound + 1) if (a * x + (b if is_added else -b) - c) % m == 0]
    return len(found) if is_counted else max(found)


def bases(b, c, d, x, y, n, is_subtracted, *, text):
    return int(np.base_repr(int(str(x), b) + int(str(y), c) + (-n if is_subtracted else n), d))


def missing_digit(_, m, r, divisor, is_quotient, *, text):
    shown = re.search(r"overline\{(\w+)\}", text)[1]
    (number,) = [n for d in "0123456789" if (n := int(shown.replace("d", d))) % m == r]
    return number // divisor if is_quotient else number % divisor


@pytest.mark.parametrize("family", NumberTheory.families, ids=lambda own: own.name)
def test_the_answer_is_what_a_search_finds(family):
    for sheet, answer in solved(family, 20):
        text = " ".join(map(str, [*sheet.statement, sheet.question]))
        assert globals()[family.name](*givens(sheet), *conditions(sheet), text=text) == answer, text
