"""How far rounding may set two sides apart."""

import re
from fractions import Fraction

from synth.formulas.numerals import Exact, magnitude, numerals
from synth.formulas.tree import Formula, Number, Relation, is_a, nodes, number, rewritten, span_of
from synth.formulas.values import evaluate
from synth.solutions.refuting.claims import real_value
from synth.solutions.refuting.forms import decimals, is_numeral, scientific, terms
from synth.solutions.refuting.passages import Passage

# Below this, two irrational values are not known to differ.
NOISE = Fraction(1, 10**15)

_ROUNDS = re.compile(
    r"(?i)approx|≈|\bround|nearest|\babout\b|estimat|roughly|significant|\bs\.f\b|\bsig\.? ?fig"
)
_ESTIMATES = re.compile(r"(?i)estimat|order of magnitude|ballpark")
_FROM_A_COMPUTER = re.compile(r"\.[0-9]{12}")
_MOST_DECIMALS = 8
# How many characters before a decimal the value that it rounds may stand.
_REACH = 200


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
    says_so = bool(_ROUNDS.search(passage.before(start) + passage.text[start : end + 40]))
    if says_so:
        room += Fraction(magnitude(one), 8)
    for side, value, against in (left, one, other), (right, other, one):
        numeral, power = (side is right and scientific(side)) or (side, 1)
        if not is_numeral(numeral):
            rounded = [own for own in decimals(side) if _may_be_rounded(own, passage)]
            room += sum(_sway(side, own, value) for own in rounded[:_MOST_DECIMALS])
        elif side is right or decimals(side):
            # A value that ends where the numeral ends had nothing to round.
            place = last_place(numeral) * power
            room += place * ((against / place).denominator > 1)
    return max(room, _hidden_by_zeros(link, one, says_so=says_so))


def is_estimated(passage: Passage, link: Relation) -> bool:
    """An estimate may be far off, as 14 × 14 ≈ 10 × 10 is."""
    start, end = span_of(link.operands[0])[0], span_of(link.operands[1])[1]
    said = passage.problem, passage.before(start), passage.text[end : end + 40]
    return any(map(_ESTIMATES.search, said))


def is_rounded_by_terms(left: Formula, right: Formula) -> bool:
    """As in 100/3 + 100/9 = 33 + 11."""
    olds, news = terms(left), terms(right)
    if len(olds) != len(news) or not olds[1:] or not all(map(is_numeral, news)):
        return False
    values = [(real_value(old), real_value(new), new) for old, new in zip(olds, news, strict=True)]
    is_each_near = all(
        old is not None and new is not None and magnitude(old - new) < last_place(written)
        for old, new, written in values
    )
    return is_each_near and _signs(left) == _signs(right) and any(a != b for a, b, _ in values)


def _signs(formula: Formula) -> list[str]:
    return [*_signs(formula.operands[0]), formula.operator] if is_a(formula, "+", "-") else []


def _hidden_by_zeros(link: Relation, one: Exact, *, says_so: bool) -> Exact:
    """A measured 34,485 is given as 34,500. With a word of rounding, 141 may be 100 or 200."""
    left, right = link.operands
    if not isinstance(right, Number) or not isinstance(right.value, int) or not right.value:
        return 0
    significant = str(right.value).rstrip("0")
    place = right.value // int(significant)
    if one % place == 0:
        return 0
    is_measured = bool(decimals(left)) and len(significant) > 1
    return place if says_so else Fraction(place, 2) * is_measured


def last_place(numeral: Formula) -> Fraction:
    places = [len(own.digits.partition(".")[2]) for own in decimals(numeral)]
    return Fraction(1, 10 ** (max(places, default=0) + 2 * is_a(numeral, "%")))


def _may_be_rounded(decimal: Number, passage: Passage) -> bool:
    """One that the problem gives is exact. So are 0.3 and 1.25, unless they round a result."""
    if decimal.value in numerals(passage.problem):
        return False
    is_short = len(decimal.digits.replace(".", "").strip("0")) < 2 or decimal.digits[-1] in "05"
    if not is_short:
        return True
    start, place = span_of(decimal)[0], last_place(decimal)
    near = (own for own in passage.statements if start - _REACH < own.end and own.start < start)
    parts = (node for own in near for side in own.sides for node in nodes(side))
    results = (real_value(own) for own in parts if span_of(own)[1] < start and not is_numeral(own))
    return any(0 < 2 * magnitude(own - decimal.value) < place for own in filter(None, results))


def _sway(side: Formula, decimal: Number, value: Exact) -> Exact:
    higher = number(decimal.value + last_place(decimal))
    moved = real_value(rewritten(side, lambda node: higher if node is decimal else node))
    return 0 if moved is None else magnitude(moved - value)
