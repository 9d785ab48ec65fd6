"""A formula as a key: its size at one point is its hash, so that few pairs are ever compared."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from string import ascii_letters
from typing import Any
from zlib import crc32

from synth.formulas.comparing import approximate_value, same
from synth.formulas.grammar import parse
from synth.formulas.printing import written
from synth.formulas.tree import Formula, Symbol, Unknown, letters, number, operation, rewritten
from synth.formulas.values import evaluate

_CONSTANTS = {"π", "e", "i", "∞"}
# In an answer, a(b + c) is a product.
_VARIABLES = {*ascii_letters} - {"f", "g"}
_PRECISION = 512
# What is smaller may be a zero that was rounded.
_TINY = 1e-60
_HUGE = 10**300


class Value:
    """Equal to any other that is the same number, or the same function of its letters."""

    def __init__(self, formula: Formula) -> None:
        self.formula, self._exact = formula, evaluate(formula)
        self.size = _size(formula) if self._exact is None else _rounded(self._exact, 0)
        self._key = written(formula) if self.size is None else self.size

    @property
    def is_constant(self) -> bool:
        return {*letters(self.formula)} <= _CONSTANTS

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value) or self._key != other._key:
            return False
        if self._exact is not None and other._exact is not None:
            return self._exact == other._exact
        return self is other or self.size is None or _are_same(self.formula, other.formula)


@lru_cache(maxsize=100_000)
def value_of(text: str) -> Value | None:
    formula = _parsed(text)
    return None if formula is None else Value(formula)


def is_constant(text: str) -> bool:
    formula = _parsed(text)
    return formula is not None and {*letters(formula)} <= _CONSTANTS


def relation_of(left: str, right: str, *, is_directed: bool) -> Value | None:
    """The gap between two sides, scaled so that any multiple of the relation gives the same."""
    one, other = _parsed(left), _parsed(right)
    if one is None or other is None:
        return None
    gap = operation("-", one, other)
    scale = _at_point(gap, 997)
    scaled = Value(operation("/", gap, operation("abs", scale) if is_directed else scale))
    has_unknown = {*letters(gap)} - _CONSTANTS
    return scaled if has_unknown and scaled.size is not None else Value(gap)


@lru_cache(maxsize=100_000)
def _parsed(text: str) -> Formula | None:
    # In an answer, x^10 is the tenth power, and 2e-3 is a number.
    text = re.sub(r"\^ ?(\d\d+)", r"^{\1}", text)
    text = re.sub(r"^(-?[\d.]+)[eE]\+?(-?\d+)$", r"\1*10^{\2}", text)
    text = re.sub(r"(?<=√)(\d+)", r"{\1}", text)
    with suppress(Unknown):
        return parse(text, variables=_VARIABLES, latex=True)
    return None


@lru_cache(maxsize=100_000)
def _are_same(one: Formula, other: Formula) -> bool:
    return same(one, other) is True


def _size(formula: Formula) -> complex | None:
    """At whole numbers, which n! needs, or else at fractions below 1."""
    for denominator in (1, 101):
        with suppress(Unknown):
            value = approximate_value(_at_point(formula, denominator), _PRECISION)
            return _rounded(value.real, value.imag)
    return None


def _at_point(formula: Formula, denominator: int) -> Formula:
    def filled(node: Formula) -> Formula:
        if not isinstance(node, Symbol) or node.name in _CONSTANTS:
            return node
        return number(Fraction(2 + crc32(f"{node.name}{denominator}".encode()) % 47, denominator))

    return rewritten(formula, filled)


def _rounded(real: Any, imaginary: Any) -> complex:
    within = (max(min(own, _HUGE), -_HUGE) for own in (real, imaginary))
    return complex(*(float(own) if abs(own) > _TINY else 0 for own in within))
