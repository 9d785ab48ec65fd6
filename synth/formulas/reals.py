"""Exact real numbers: sums of rational multiples of square roots and of powers of π.

Such roots and powers are linearly independent, so two numbers are equal only if their terms are.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, reduce
from math import floor, gcd, isqrt
from operator import mul
from typing import Any

from synth.formulas import values
from synth.formulas.numerals import Exact, exact
from synth.formulas.printing import LATEX, written
from synth.formulas.tree import Formula, Number, Symbol, Unknown, number, operation

MAX_RADICAND = 10**10
MAX_TERMS = 16
MAX_POWER = 64

# A square-free radicand and a power of π, with their coefficient.
_Term = tuple[tuple[int, int], Exact]
_SCALE = 10**50
_PI = Fraction(314159265358979323846264338327950288419716939937510, _SCALE)
_SPARE_SPACE = re.compile(r"(?<=[a-z]) (?=[ }),^|]|$)")


@dataclass(frozen=True)
class Surd:
    """An irrational number. Arithmetic gives an `int` or a `Fraction` wherever it can."""

    terms: tuple[_Term, ...]

    def __add__(self, other: "Real") -> "Real":
        return _collected([*self.terms, *_terms(other)])

    def __mul__(self, other: "Real") -> "Real":
        if not isinstance(other, Surd):
            return _collected([(unit, factor * other) for unit, factor in self.terms])
        return _collected(
            ((r * s // gcd(r, s) ** 2, p + q), a * b * gcd(r, s))
            for (r, p), a in self.terms
            for (s, q), b in other.terms
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Real":
        return self * -1

    def __pos__(self) -> "Real":
        return self

    def __sub__(self, other: "Real") -> "Real":
        return self + -other

    def __rsub__(self, other: "Real") -> "Real":
        return -self + other

    def __abs__(self) -> "Real":
        return self if self > 0 else -self

    def __lt__(self, other: "Real") -> bool:
        return _floor(self - other) < 0

    def __gt__(self, other: "Real") -> bool:
        return _floor(other - self) < 0

    def __le__(self, other: "Real") -> bool:
        return not self > other

    def __ge__(self, other: "Real") -> bool:
        return not self < other


Real = int | Fraction | Surd
PI = Surd((((1, 1), 1),))


def calculate(name: str, *operands: Any) -> Real:
    """One operation of the formula tree. Angles are in radians. Raises `Unknown`."""
    if name in _OWN:
        return _OWN[name](*operands)
    if Surd not in map(type, operands):
        return values.calculate(name, *operands)
    if name not in _ALSO_OF_SURDS:
        raise values.NotExact("has no exact value")
    return _ALSO_OF_SURDS[name](*operands)


def real_value(formula: Formula) -> Real | None:
    """None if it is undefined, has a letter other than π, or is no number of this kind."""
    if isinstance(formula, Number):
        return formula.value
    try:
        return _Calculator({}).value(formula)  # type: ignore[no-any-return]
    except Unknown:
        return None


def bits(value: Real) -> int:
    if not isinstance(value, Surd):
        return values.bits(value)
    return max([values.bits(factor) for _, factor in value.terms])


@lru_cache(maxsize=4096)
def formula_of(value: Real) -> Formula:
    """In simplest form, with a positive term first if there is one."""
    if not isinstance(value, Surd):
        return number(value)
    denominators = {factor.denominator for _, factor in value.terms}
    if value.terms[1:] and len(denominators) == 1 and (common := min(denominators)) > 1:
        return operation("/", formula_of(value * common), number(common))
    (unit, factor), *others = sorted(value.terms, key=lambda term: term[1] < 0)
    formula = _size(unit, factor) if factor > 0 else operation("neg", _size(unit, factor))
    for unit, factor in others:
        formula = operation("+" if factor > 0 else "-", formula, _size(unit, factor))
    return formula


@lru_cache(maxsize=4096)
def latex(formula: Formula) -> str:
    """Without the spaces after commands that nothing needs."""
    return _SPARE_SPACE.sub("", written(formula, LATEX))


def _size(unit: tuple[int, int], factor: Exact) -> Formula:
    radicand, power = unit
    pi = Symbol("π") if abs(power) == 1 else operation("^", Symbol("π"), number(abs(power)))
    root = [operation("√", number(radicand))] * (radicand > 1)
    top = _product(abs(factor.numerator), *root, *[pi] * (power > 0))
    bottom = _product(factor.denominator, *[pi] * (power < 0))
    return top if bottom == number(1) else operation("/", top, bottom)


def _product(coefficient: int, *factors: Formula) -> Formula:
    shown = factors if factors and coefficient == 1 else (number(coefficient), *factors)
    return operation("run", *shown) if shown[1:] else shown[0]


class _Calculator(values.Calculator):
    def letter(self, name: str) -> Any:
        return PI if name == "π" else super().letter(name)

    def apply(self, name: str, operands: list[Any]) -> Any:
        result = calculate(name, *operands)
        self.spend(bits(result))
        return result


def _terms(value: Real) -> tuple[_Term, ...]:
    return value.terms if isinstance(value, Surd) else (((1, 0), value),)


def _collected(terms: Iterable[_Term]) -> Real:
    sums: dict[tuple[int, int], Exact] = {}
    for unit, factor in terms:
        sums[unit] = sums[unit] + factor if unit in sums else factor
    kept = [(unit, exact(factor)) for unit, factor in sorted(sums.items()) if factor]
    for place, ((radicand, power), factor) in enumerate(kept):
        is_large = radicand > MAX_RADICAND or abs(power) > MAX_POWER or values.bits(factor) > 400
        if is_large or place >= MAX_TERMS:
            raise Unknown("is too large to work out")
    if not kept:
        return 0
    return kept[0][1] if len(kept) == 1 and kept[0][0] == (1, 0) else Surd(tuple(kept))


# Every comparison comes here, and the same few roots are compared again and again.
@lru_cache(maxsize=4096)
def _floor(value: Real) -> int:
    if not isinstance(value, Surd):
        return floor(value)
    parts = [a * Fraction(isqrt(r * _SCALE**2), _SCALE) * _PI**p for (r, p), a in value.terms]
    doubt = Fraction(sum(map(abs, parts)) * 10 * MAX_POWER, _SCALE)
    if (below := floor(sum(parts) - doubt)) != floor(sum(parts) + doubt):
        raise Unknown("is too near a whole number to tell")
    return below


def _quotient(top: Real, bottom: Real) -> Real:
    terms = _terms(bottom)
    if not terms[1:]:
        (radicand, power), factor = terms[0]
        return top * _collected([((radicand, -power), values.calculate("/", 1, factor * radicand))])
    if len({power for (_, power), _ in terms}) > 1:
        raise values.NotExact("has no exact value")
    # The conjugate changes the sign of one prime's root, and the product is then free of it.
    radicand = terms[-1][0][0]
    prime = next((p for p in range(2, isqrt(radicand) + 1) if radicand % p == 0), radicand)
    conjugate = _collected((unit, -a if unit[0] % prime == 0 else a) for unit, a in terms)
    return calculate("/", top * conjugate, bottom * conjugate)


@lru_cache(maxsize=1024)
def _root(radicand: Real, index: Real = 2) -> Real:
    (unit, factor), *others = _terms(radicand)
    if others or unit[0] > 1 or unit[1] % 2 or isinstance(index, Surd):
        raise values.NotExact("has no exact value")
    if index != 2 and not unit[1]:
        return values.calculate("√", factor, index)
    rest, outside = factor.numerator * factor.denominator, 1
    if index != 2 or not 0 <= rest <= MAX_RADICAND:
        raise values.NotExact("has no exact value")
    for divisor in range(2, isqrt(rest) + 1):
        while rest % divisor**2 == 0:
            rest, outside = rest // divisor**2, outside * divisor
        if divisor**2 > rest:
            break
    return _collected([((rest, unit[1] // 2), Fraction(outside, factor.denominator))] * (rest > 0))


def _power(base: Real, exponent: Real) -> Real:
    if isinstance(exponent, Surd):
        raise values.NotExact("has no exact value")
    if exponent.denominator == 2:
        return _power(_root(base), exponent.numerator)
    if not isinstance(base, Surd):
        return values.calculate("^", base, exponent)
    if exponent.denominator > 1 or abs(exponent.numerator) > MAX_POWER:
        raise values.NotExact("has no exact value")
    product: Real = reduce(mul, [base] * abs(exponent.numerator), 1)
    return product if exponent >= 0 else calculate("/", 1, product)


@cache
def _sines() -> list[Real]:
    """Of 0°, 15°, and so on round the circle."""
    two, three, six = _root(2), _root(3), _root(6)
    rising = [_quotient(own, 4) for own in (0, six - two, 2, 2 * two, 2 * three, six + two, 4)]
    half = rising + rising[-2:0:-1]
    return half + [-own for own in half]


def _sin(angle: Real) -> Real:
    twelfths = _quotient(angle * 12, PI)
    if not isinstance(twelfths, int):
        raise values.NotExact("has no exact value")
    return _sines()[twelfths % 24]


def _cos(angle: Real) -> Real:
    return _sin(angle + PI * Fraction(1, 2))


def _tan(angle: Real) -> Real:
    return calculate("/", _sin(angle), _cos(angle))


def _inverse(function: Callable[[Real], Real], twelfths: range) -> Callable[[Real], Real]:
    def angle_with(value: Real) -> Real:
        for angle in (PI * Fraction(own, 12) for own in twelfths):
            if function(angle) == value:
                return angle
        raise values.NotExact("has no exact value")

    return angle_with


_OWN: dict[str, Callable[..., Real]] = {
    "√": _root,
    "^": _power,
    "°": lru_cache(maxsize=1024)(lambda degrees: PI * degrees * Fraction(1, 180)),
    "sin": _sin,
    "cos": _cos,
    "tan": _tan,
    "cot": lambda angle: calculate("/", _cos(angle), _sin(angle)),
    "sec": lambda angle: calculate("/", 1, _cos(angle)),
    "csc": lambda angle: calculate("/", 1, _sin(angle)),
    "asin": _inverse(_sin, range(-6, 7)),
    "acos": _inverse(_cos, range(13)),
    "atan": _inverse(_tan, range(-5, 6)),
}
_ALSO_OF_SURDS: dict[str, Callable[..., Real]] = values.ARITHMETIC | {
    "/": _quotient,
    "÷": _quotient,
    "min": min,
    "max": max,
    "floor": _floor,
    "ceil": lambda value: -_floor(-value),
}
