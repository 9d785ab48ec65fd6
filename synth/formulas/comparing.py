"""Whether two formulas are the same value, or the same function of their letters.

Fractions are compared exactly. Roots, π and the like are compared to more digits than any number
in the formulas has, and functions at fixed points. So "the same" is strong evidence, not a proof.
"""

import threading
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

import mpmath

from synth.formulas.numerals import Exact
from synth.formulas.printing import written
from synth.formulas.tree import (
    Formula,
    Operation,
    Relation,
    Unknown,
    is_a,
    letters,
    nodes,
    operation,
    with_sign,
    without_units,
)
from synth.formulas.values import ARITHMETIC, Calculator, NotExact, bits, either, every

MAX_PRECISION = 8000
MAX_ITEMS = 20
_LEAST_PRECISION = 128
_POINTS, _LEAST_POINTS = 18, 3
_CONSTANTS = {"π": "pi", "e": "e", "i": "j"}
_SMOOTH = ("sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan", "exp", "ln", "log")
_ORDERED, _UNORDERED = ("(,)", "[,]", "[,)", "(,]"), (",", "or", "{,}", "∪")
_MIRRORED = str.maketrans("<>", "><")


class _Thread(threading.local):
    """mpmath's shared precision is not safe among threads, and a new context takes milliseconds."""

    def __init__(self) -> None:
        self.context = mpmath.MPContext()


_THREAD = _Thread()


def same(one: Formula, other: Formula) -> bool | None:
    """None where it cannot tell. Lists, sets and the two values of a ± are taken in any order."""
    return _Comparison().same(one, other)


def approximate_value(formula: Formula, precision: int) -> Any:
    """Exact if it can be, and else to so many bits. It may hold π, e and i. Raises `Unknown`."""
    _THREAD.context.prec = precision
    return _Comparison(is_complex="i" in letters(formula)).value(formula)


class _Comparison(Calculator):
    """Stays exact for as long as it can. All its calculations share one allowance of work."""

    def __init__(self, *, is_complex: bool = False) -> None:
        super().__init__({})
        self._approximate = _THREAD.context
        self._complex, self._widest = is_complex, 0

    def same(self, one: Formula, other: Formula) -> bool | None:
        if written(one) == written(other):
            return True
        ones, others = _items(one), _items(other)
        if max(len(ones), len(others)) > MAX_ITEMS or not (ones and others):
            return None
        if ones != [one] or others != [other]:
            table = [[self.same(a, b) for b in others] for a in ones]
            matched = every([either(list(row)) for row in (*table, *zip(*table, strict=True))])
            # Intervals that differ may still have the same union.
            if not matched and (is_a(one, "∪") or is_a(other, "∪")):
                return None
            return None if matched and len(ones) != len(others) else matched
        match one, other:
            case Relation() as first, Relation() as second:
                return self._same_relation(first, second)
            case Operation(a, first_items), Operation(b, second_items) if {a, b} <= {*_ORDERED}:
                if a != b or len(first_items) != len(second_items):
                    return False
                return every([*map(self.same, first_items, second_items)])
        verdict = self._same_function(one, other)
        bare = [without_units(own) for own in (one, other)]
        unclear = verdict is False and bare != [one, other] and self._same_function(*bare)
        return None if unclear else verdict

    def _same_relation(self, one: Relation, other: Relation) -> bool | None:
        """Other forms may have the same solutions too, so the answer is never False."""
        mirrored = tuple([sign.translate(_MIRRORED) for sign in other.signs[::-1]])
        for signs, sides in (other.signs, other.operands), (mirrored, other.operands[::-1]):
            if signs == one.signs and every([*map(self.same, one.operands, sides)]):
                return True
            gaps = operation("-", *one.operands[:2]), operation("-", *sides[:2])
            if signs == one.signs and len(signs) == 1 and letters(one) and self.same(*gaps):
                return True
        return None

    def _same_function(self, one: Formula, other: Formula) -> bool | None:
        names = letters(one, other)
        self._complex = "i" in names
        free = [name for name in names if name not in _CONSTANTS and name != "∞"]
        agreed = 0
        for point in range(_POINTS if free else 1):
            self.values = {name: _coordinate(name, point) for name in free}
            try:
                if not self._equal(one, other):
                    return False
                agreed += 1
            except Unknown:
                continue
        return True if agreed >= (_LEAST_POINTS if free else 1) else None

    def _equal(self, one: Formula, other: Formula) -> bool:
        """A true difference stays as the digits grow. One that is due to rounding shrinks."""
        approximate, self._widest = self._approximate, 0
        approximate.prec = _LEAST_PRECISION
        rough = self.value(one), self.value(other)
        if all(isinstance(own, int | Fraction) for own in rough):
            return bool(rough[0] == rough[1])
        widths = [bits(own) for own in rough if isinstance(own, int | Fraction)]
        precision = _LEAST_PRECISION + 4 * max([self._widest, *widths])
        if precision > MAX_PRECISION:
            raise Unknown("is too large to work out")
        gaps = []
        for approximate.prec in precision, 2 * precision:
            gaps.append(self._inexact(self.value(one)) - self._inexact(self.value(other)))
        if self._widest > precision // 2 and abs(gaps[1]) > 1:
            raise Unknown("is undefined")
        if abs(gaps[1]) < approximate.ldexp(1, -precision):
            return True
        if abs(gaps[0] - gaps[1]) < abs(gaps[1]) / 2**32:
            return False
        raise Unknown("is undefined")

    def letter(self, name: str) -> Any:
        if name in _CONSTANTS:
            return +getattr(self._approximate, _CONSTANTS[name])
        return super().letter(name)

    def apply(self, name: str, operands: list[Any]) -> Any:
        fractions = [own for own in operands if isinstance(own, int | Fraction)]
        self._widest = max([self._widest, *map(bits, fractions)])
        if len(fractions) == len(operands):
            try:
                return super().apply(name, operands)
            except NotExact:
                pass
        self.spend(4 * self._approximate.prec)
        try:
            result = self._approximately(name, *map(self._inexact, operands))
        except (ZeroDivisionError, TypeError):
            raise Unknown("is undefined") from None
        if not self._approximate.isfinite(result) or (result.imag and not self._complex):
            raise Unknown("is undefined")
        self._widest = max(self._widest, abs(self._approximate.mag(result)) if result else 0)
        return result

    def _approximately(self, name: str, first: Any, *rest: Any) -> Any:
        approximate = self._approximate
        if name in ARITHMETIC:
            return ARITHMETIC[name](first, *rest)
        if name == "^" and first:
            self.spend(int(min(abs(rest[0]) * (1 + abs(approximate.ln(first))), 10**9)))
            return first ** rest[0]
        if name in ("/", "÷"):
            return first / rest[0]
        if name in ("%", "°"):
            return first / 100 if name == "%" else first * approximate.degree
        if name == "√" and not rest:
            return approximate.sqrt(first)
        if name == "√" and rest[0] % 1 == 0 and rest[0] > 0 and (first > 0 or rest[0] % 2):
            return approximate.sign(first) * abs(first) ** (1 / rest[0])
        if name in ("min", "max"):
            return (min if name == "min" else max)(first, *rest)
        if name in ("floor", "ceil") and 2**-64 < first % 1 < 1 - Fraction(1, 2**32):
            return getattr(approximate, name)(first)
        if name in _SMOOTH and (name != "log" or rest):
            self.spend(0 if name in ("ln", "log") else int(min(abs(first), 10**9)))
            return getattr(approximate, name)(first, *rest)
        raise Unknown("has no value")

    def _inexact(self, value: Any) -> Any:
        if not isinstance(value, int | Fraction):
            return value
        self._widest = max(self._widest, bits(value))
        return self._approximate.mpf(value.numerator) / value.denominator


@cache
def _coordinate(name: str, point: int) -> Exact:
    """Whole numbers, for n! and (-1)^n; then fractions of either sign, and of many sizes."""
    rng = Random(f"{name} {point}")
    if point < 5:
        return rng.randint(2, 40)
    size = Fraction(rng.randint(100, 999), 1009) * (1, 1, 10, 10**4)[point % 4]
    return size if point < 9 else size * rng.choice((-1, 1))


def _items(formula: Formula) -> list[Formula]:
    """The members of a list, and both values of a ±. Empty for two ±, which may be linked."""
    if isinstance(formula, Operation) and formula.operator in _UNORDERED:
        parts = [_items(part) for part in formula.operands]
        return [item for part in parts for item in part] if all(parts) else []
    either_sign = [node for node in nodes(formula) if is_a(node, "±")]
    if len(either_sign) != 1:
        return [] if either_sign else [formula]
    return [with_sign(formula, sign) for sign in (1, -1)]
