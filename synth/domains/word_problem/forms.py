"""Calculations as they are written. SymPy holds what they mean; the form keeps its own order."""

import ast
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import sympy

Number = int | Fraction
Values = Mapping[str, Number]

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_MEANINGS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_RESULT = sympy.Symbol("result")


def exact(value: Number) -> Number:
    """Whole numbers as `int`, which is many times faster than `Fraction`."""
    return value.numerator if value.denominator == 1 else value


class Form:
    """One of this package's own formulas over named slots, such as "(out - gap) / factor"."""

    def __init__(self, written: str) -> None:
        self.tokens = written.replace("(", "( ").replace(")", " )").split()
        self.slots = [token for token in self.tokens if token.isidentifier()]
        self.operators = [token for token in self.tokens if token in _MEANINGS]
        self.meaning, self.term = _read(ast.parse(written, mode="eval").body)
        self._solved: dict[str, Callable[[Values, Number], Number]] = {}
        self.value = _compiled(self.meaning)
        self.divisors = {after for sign, after in pairwise(self.tokens) if sign == "/"}

    def solve(self, slot: str, result: Number, others: Values) -> Number:
        """The value of `slot` with which the form comes to `result`."""
        if slot not in self._solved:
            equation = sympy.numer(sympy.together(self.meaning - _RESULT))
            _, solution = sympy.solve_linear(equation, symbols=[sympy.Symbol(slot)])
            self._solved[slot] = _compiled(solution)
        return self._solved[slot](others, result)


form = cache(Form)


def _read(node: ast.expr) -> tuple[Any, str]:
    """A node's SymPy expression, and its SMT-LIB term with the slots left to fill."""
    if isinstance(node, ast.Name):
        return sympy.Symbol(node.id), f"{{{node.id}}}"
    assert isinstance(node, ast.BinOp)
    sign = _OPERATORS[type(node.op)]
    (left, left_term), (right, right_term) = _read(node.left), _read(node.right)
    return _MEANINGS[sign](left, right), f"({sign} {left_term} {right_term})"


def _compiled(expression: Any) -> Callable[..., Number]:
    """Numerator and denominator are kept apart, so that no float ever appears."""
    symbols = sorted(expression.free_symbols - {_RESULT}, key=str)
    pick = operator.itemgetter(*map(str, symbols))
    parts = sympy.fraction(sympy.together(expression))
    evaluate = sympy.lambdify([_RESULT, symbols if symbols[1:] else symbols[0]], parts, modules=[])

    def value(values: Values, result: Number = 0) -> Number:
        top, bottom = evaluate(result, pick(values))
        if type(top) is not int or type(bottom) is not int:
            top, bottom = top.numerator * bottom.denominator, top.denominator * bottom.numerator
        return Fraction(top, bottom) if top % bottom else top // bottom

    return value
