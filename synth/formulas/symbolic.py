"""What a formula means, as a SymPy expression. It is built node by node, never through text."""

import operator
from collections.abc import Callable, Collection
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy

from synth.formulas.tree import Formula, Number, Relation, Symbol, Unknown
from synth.formulas.values import ARITHMETIC, MAX_BITS, calculate

MAX_DEGREE = 1000

_CONSTANTS = {"π": sympy.pi, "e": sympy.E, "i": sympy.I, "∞": sympy.oo}
_SAME_NAME = "sin cos tan cot sec csc asin acos atan exp ln floor"
_MEANINGS: dict[str, Callable[..., Any]] = ARITHMETIC | {
    **{name: getattr(sympy, name) for name in _SAME_NAME.split()},
    "/": operator.truediv,
    "÷": operator.truediv,
    "^": operator.pow,
    "%": lambda value: value / 100,
    "°": lambda value: value * sympy.pi / 180,
    "√": lambda value, index=2: sympy.real_root(value, index) if index != 2 else sympy.sqrt(value),
    "log": lambda value, base=None: sympy.log(
        value, sympy.Symbol("base") if base is None else base
    ),
    "!": sympy.factorial,
    "binom": sympy.binomial,
    "ceil": sympy.ceiling,
    "mod": sympy.Mod,
    "min": sympy.Min,
    "max": sympy.Max,
    "(,)": sympy.Tuple,
    "{,}": sympy.FiniteSet,
}


def to_sympy(formula: Formula, variables: Collection[str] = ()) -> Any:
    """e and i are the constants unless they are among the `variables`. Raises `Unknown`.

    Huge powers and factorials are refused here, but what SymPy is then asked to do has no bound.
    """
    if isinstance(formula, Number):
        return sympy.Rational(formula.value)
    if isinstance(formula, Symbol):
        is_constant = formula.name in _CONSTANTS and formula.name not in variables
        return _CONSTANTS[formula.name] if is_constant else sympy.Symbol(formula.name)
    operands = [to_sympy(operand, variables) for operand in formula.operands]
    try:
        if isinstance(formula, Relation):
            signs = [{"=": "==", "≠": "!="}.get(sign, sign) for sign in formula.signs]
            links = zip(pairwise(operands), signs, strict=True)
            return sympy.And(*[sympy.Rel(a, b, sign) for (a, b), sign in links])
        return _apply(formula.operator, operands)
    except (TypeError, ValueError, KeyError, AttributeError, ZeroDivisionError):
        raise Unknown("is too large, or has no meaning in SymPy") from None


def _apply(name: str, operands: list[Any]) -> Any:
    if name in ("or", ",") and all(own.is_Boolean or own.is_Relational for own in operands):
        return reduce(operator.or_ if name == "or" else operator.and_, operands)
    if name in ("gcd", "lcm", "!", "binom") and all(own.is_Integer for own in operands):
        return sympy.Integer(calculate(name, *map(int, operands)))
    if name == "binom" and all(own.is_number for own in operands):
        raise Unknown("is undefined")
    if name in ("^", "!", "binom", "exp", "√"):
        # SymPy works out the numbers in a power at once, and also takes them out of a product.
        sizes = [
            max([1, *[max(abs(n.p), n.q) for n in own.atoms(sympy.Rational)]]) for own in operands
        ]
        degree = 1 if name == "√" and not sizes[1:] else sizes[-1]
        most_bits = MAX_BITS if name == "^" else MAX_BITS // 40
        if degree > MAX_DEGREE or degree * sizes[0].bit_length() > most_bits:
            raise Unknown("is too large to work out")
    return _MEANINGS[name](*operands)
