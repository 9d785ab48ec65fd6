"""Whether two numbers that differ may be one amount in two units."""

import math
import re
from fractions import Fraction
from itertools import permutations

from synth.formulas.numerals import Exact
from synth.formulas.tree import Relation, span_of
from synth.solutions.answers.units import UNIT_WORD, read_unit
from synth.solutions.refuting.forms import is_numeral, scientific
from synth.solutions.refuting.passages import Passage

_UNIT = rf"(?i:(?<![a-z\\]){UNIT_WORD})|(?<=[0-9 ])[mgL]\b|¢|\\\$|\$(?=[0-9.]+(?![^$\n]*[\\^]))"
_UNITS = re.compile(_UNIT)
# In "8 hours a day", nothing is counted in days.
_UNITS_OF_AMOUNTS = re.compile(rf"(?<!/)(?<!/ )(?<!per )(?<! a )(?<!an )(?<!each )(?:{_UNIT})")
_ALIKE = {"months": "time", "gallons": "litres"}
# Their sizes differ from place to place.
_HOUSEHOLD = re.compile(r"(?i)\b(cup|tablespoon|teaspoon|tbsp|tsp|ton|penn|nickel|dime|quarter)")
_MULTIPLES = {
    r"percent|%|\bcents?\b|¢|hundred": 100,
    "dozen": 12,
    "pair": 2,
    r"thousand|[0-9]k\b": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "lakh": 10**5,
    "crore": 10**7,
    r"\bbps\b|basis point": 10**4,
    r"minute|\bmins?\b|seconds": 60,
    "month": 12,
    "acre": 43_560,
    r"\bstone\b": 14,
}
_PREFIXED = re.compile(
    r"(?<![A-Za-z\\])(?:[kMGTmµμn]|\\mu ?)"
    r"(?:[JWNAVΩFCLTgms]|Pa|Hz|mol|eV|Wh|cal|\\Omega)(?![A-Za-z])"
)
_BYTES = re.compile(r"\b[KMGTk]i?[Bb]\b")
_ANGLES = re.compile(r"(?i)°|\\circ|degree|\brad|angle|theta|θ|sin|cos|tan")
_DEGREES_IN_A_RADIAN = Fraction(180 / math.pi)
_CLOCK = re.compile(r"(?i)(?<![a-z])[ap]\.?m\b|o'clock|\d:\d\d|\bnoon|midnight|(?<![\d.,])0\d{3}")
_NEXT_WORDS = re.compile(r"[^\n.,=]{0,25}")
_UNIT_SYMBOL = re.compile(r"(?:\s|\\[ ,;])*\\(?:text|mbox|mathrm)\{ ?([A-Za-z]+)")
_NAMED_IN_LATEX = re.compile(r"\\(?:text|mbox|mathrm)\{ ?([^{}]*)\}")


def may_convert(passage: Passage, link: Relation, one: Exact, other: Exact) -> bool:
    start, end = span_of(link.operands[0])[0], span_of(link.operands[1])[1]
    end = _NEXT_WORDS.match(passage.text, end).end()  # type: ignore[union-attr]
    within = passage.text[max(start - 2, 0) : end]
    around = passage.before(start) + within
    if _CLOCK.search(within) or (_CLOCK.search(around) and (one - other) % 12 == 0):
        return True
    # As in 2 hours + 30 minutes = 150 minutes, or 7 knicks / 2 knacks = 1.
    amounts = _sizes(_UNITS_OF_AMOUNTS.findall(within))
    household = {*map(str.lower, _HOUSEHOLD.findall(within))}
    if any(len(sizes) > 1 for sizes in amounts.values()) or (
        household and len(household) + len(amounts) > 1
    ):
        return True
    if _gives_one_amount_twice(passage, link):
        return True
    if other == 1 and len({*_NAMED_IN_LATEX.findall(within)}) > 1:
        return True
    ratios = {
        Fraction(size)
        for unit, size in _MULTIPLES.items()
        if re.search(unit, around, re.IGNORECASE)
    }
    if _PREFIXED.search(within) or _BYTES.search(within):
        ratios |= {Fraction(base**n) for base in (1000, 1024) for n in (1, 2, 3, 4)}
    if _ANGLES.search(around):
        ratios.add(_DEGREES_IN_A_RADIAN)
    known = _sizes(_UNITS.findall(passage.text))
    for kind in _sizes(_UNITS.findall(around)):
        ratios |= {(a / b) ** n for a, b in permutations(known.get(kind, ()), 2) for n in (1, 2, 3)}
    ratio = abs(Fraction(one, other)) if other else 0
    return any(abs(ratio * own - 1) * 50 < 1 for size in ratios for own in (size, 1 / size))


def _gives_one_amount_twice(passage: Passage, link: Relation) -> bool:
    """As in 3.2 × 10^-19 J = 2 eV, whatever the units are."""
    left, right = link.operands
    if not all(is_numeral(own) or scientific(own) for own in link.operands):
        return False
    units = (_UNIT_SYMBOL.match(passage.text, span_of(own)[1]) for own in (left, right))
    return len({own[1] for own in units if own}) == 2


def _sizes(spellings: list[str]) -> dict[str, set[Fraction]]:
    sizes: dict[str, set[Fraction]] = {}
    for unit in map(read_unit, {*spellings}):
        for kind, _ in unit.kinds:
            in_seconds = unit.size * 30 * 86400 if kind == "months" else unit.size
            sizes.setdefault(_ALIKE.get(kind, kind), set()).update({in_seconds})
    return sizes
