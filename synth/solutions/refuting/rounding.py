"""How far rounding may set two sides apart."""

import re
from fractions import Fraction

from synth.formulas.numerals import Exact, magnitude, numerals
from synth.formulas.tree import Formula, Number, Relation, is_a, number, rewritten, span_of
from synth.formulas.values import evaluate
from synth.solutions.refuting.claims import real_value
from synth.solutions.refuting.forms import decimals, is_numeral
from synth.solutions.refuting.passages import Passage

# Below this, two irrational values are not known to differ.
NOISE = Fraction(1, 10**15)

_ROUNDS = re.compile(r"(?i)approx|≈|\bround|nearest|\babout\b|estimat|roughly|significant")
_FROM_A_COMPUTER = re.compile(r"\.[0-9]{12}")
_MOST_DECIMALS = 8


def leeway(passage: Passage, link: Relation, one: Exact, other: Exact) -> Exact:
    """For a result that is rounded or cut, and for decimals within a side that may have been."""
    left, right = link.operands
    start, end = span_of(left)[0], span_of(right)[1]
    room: Exact = NOISE if None in map(evaluate, link.operands) else 0
    if [*map(evaluate, link.operands)].count(None) == 1:
        # As with 3.14 or 22/7 for π, and 1.41 for √2.
        room += Fraction(magnitude(one), 300)
    if _FROM_A_COMPUTER.search(passage.text, start, end):
        room += Fraction(magnitude(one), 10**12)
    if _ROUNDS.search(passage.before(start) + passage.text[start : end + 40]):
        room += Fraction(magnitude(one), 8)
    for side, value, against in (left, one, other), (right, other, one):
        if not is_numeral(side):
            rounded = [own for own in decimals(side) if _may_be_rounded(own, passage)]
            room += sum(_sway(side, own, value) for own in rounded[:_MOST_DECIMALS])
        elif side is right or decimals(side):
            # A value that ends where the numeral ends had nothing to round.
            room += last_place(side) * ((against / last_place(side)).denominator > 1)
    return room


def last_place(numeral: Formula) -> Fraction:
    places = [len(own.digits.partition(".")[2]) for own in decimals(numeral)]
    return Fraction(1, 10 ** (max(places, default=0) + 2 * is_a(numeral, "%")))


def _may_be_rounded(decimal: Number, passage: Passage) -> bool:
    """One that the problem gives is exact, and so are 0.3 and 1.25."""
    is_short = len(decimal.digits.replace(".", "").strip("0")) < 2 or decimal.digits[-1] in "05"
    return not is_short and decimal.value not in numerals(passage.problem)


def _sway(side: Formula, decimal: Number, value: Exact) -> Exact:
    higher = number(decimal.value + last_place(decimal))
    moved = real_value(rewritten(side, lambda node: higher if node is decimal else node))
    return 0 if moved is None else magnitude(moved - value)
