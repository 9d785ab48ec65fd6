"""Calculations as they are written. SymPy holds what they mean; the form keeps its own order."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import sympy

from synth.formulas.grammar import parse_tokens
from synth.formulas.numerals import Exact
from synth.formulas.smt import term
from synth.formulas.symbolic import to_sympy
from synth.formulas.tokens import token
from synth.formulas.values import Values

_KINDS = {"+": "SIGN", "-": "SIGN", "*": "TIMES", "÷": "TIMES", "(": "OPEN", ")": "CLOSE"}
_RESULT = sympy.Symbol("result")


def with_holes(printed: str) -> str:
    """A printed form as a template for `str.format`."""
    return re.sub(r"(?<![\\a-z])[a-z_]+", r"{\g<0>}", printed)


class Form:
    """One of this package's own formulas over named slots, such as "(out - gap) / factor"."""

    def __init__(self, written: str) -> None:
        words = re.findall(r"\w+|\S", written)
        self.slots = [word for word in words if word.isidentifier()]
        self.operators = [word for word in words if word in "+-*/"]
        signs = [word.replace("/", "÷") for word in words]
        self.tree = parse_tokens([token(_KINDS.get(own, "LETTER"), own, (0, 0)) for own in signs])
        self.meaning, self.term = to_sympy(self.tree, self.slots), with_holes(term(self.tree))
        self._solved: dict[str, Callable[[Values, Exact], Exact]] = {}
        self.value = _compiled(self.meaning)
        self.divisors = {after for sign, after in pairwise(words) if sign == "/"}

    def solve(self, slot: str, result: Exact, others: Values) -> Exact:
        """The value of `slot` with which the form comes to `result`."""
        if slot not in self._solved:
            equation = sympy.numer(sympy.together(self.meaning - _RESULT))
            _, solution = sympy.solve_linear(equation, symbols=[sympy.Symbol(slot)])
            self._solved[slot] = _compiled(solution)
        return self._solved[slot](others, result)


form = cache(Form)


def _compiled(expression: Any) -> Callable[..., Exact]:
    """Numerator and denominator are kept apart, so that no float ever appears."""
    symbols = sorted(expression.free_symbols - {_RESULT}, key=str)
    pick = operator.itemgetter(*map(str, symbols))
    parts = sympy.fraction(sympy.together(expression))
    evaluate = sympy.lambdify([_RESULT, symbols if symbols[1:] else symbols[0]], parts, modules=[])

    def value(values: Values, result: Exact = 0) -> Exact:
        top, bottom = evaluate(result, pick(values))
        if type(top) is not int or type(bottom) is not int:
            top, bottom = top.numerator * bottom.denominator, top.denominator * bottom.numerator
        return Fraction(top, bottom) if top % bottom else top // bottom

    return value
