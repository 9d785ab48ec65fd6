"""The value of a formula. The work is counted, so no formula takes long and none needs a clock."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

from synth.formulas.numerals import Exact, exact, numeral_value
from synth.formulas.tree import Formula, Number, Operation, Relation, Symbol, Unknown

MAX_BITS = 40_000
# An operation costs the square of its result's bits. This allows a dozen of the largest.
MAX_WORK = 12 * MAX_BITS**2

Values = Mapping[str, Exact]

# These mean the same for exact numbers, for approximate ones and for SymPy's expressions.
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "mixed": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "run": lambda *factors: reduce(operator.mul, factors),
    "neg": operator.neg,
    "()": operator.pos,
    "abs": abs,
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
# Nearly all operations are these, on two integers below `SMALL`, and need no care.
OF_INTEGERS = COMPARISONS | {name: ARITHMETIC[name] for name in "+-*"}
SMALL = 2**64


class NotExact(Unknown):
    """There may be a value, but it is no fraction."""


def evaluate(formula: Formula, values: Values | None = None) -> Exact | None:
    """None if it is undefined, irrational or too large, or has a letter with no value."""
    if isinstance(formula, Number):
        return formula.value
    try:
        return Calculator(values or {}).value(formula)  # type: ignore[no-any-return]
    except Unknown:
        return None


def holds(statement: Formula, values: Values | None = None) -> bool | None:
    """Whether a relation, or several with "or" or commas, is exactly true. None if unknown."""
    match statement:
        # Nearly all are a single link.
        case Relation((sign,), (left, right)):
            return _compared(sign, evaluate(left, values), evaluate(right, values))
        case Operation("or", cases):
            return either([holds(case, values) for case in cases])
        case Operation(",", parts):
            return every([holds(part, values) for part in parts])
        case Relation(signs, sides):
            links = zip(signs, pairwise([evaluate(side, values) for side in sides]), strict=True)
            return every([_compared(sign, *pair) for sign, pair in links])
    return None


def _compared(sign: str, left: Exact | None, right: Exact | None) -> bool | None:
    if left is None or right is None or sign not in COMPARISONS:
        return None
    return COMPARISONS[sign](left, right)


def every(verdicts: list[bool | None]) -> bool | None:
    return False if False in verdicts else None if None in verdicts else True


def either(verdicts: list[bool | None]) -> bool | None:
    return True if True in verdicts else None if None in verdicts else False


def calculate(name: str, *operands: Exact) -> Exact:
    """One operation. Raises `Unknown`."""
    if name not in _EXACT:
        raise NotExact("has no exact value")
    try:
        return exact(_EXACT[name](*operands))
    except (ZeroDivisionError, TypeError):
        raise Unknown("is undefined") from None


def bits(value: Exact) -> int:
    if type(value) is int:
        return value.bit_length()
    return max(value.numerator.bit_length(), value.denominator.bit_length())


class Calculator:
    def __init__(self, values: Values) -> None:
        self.values, self.work = values, 0

    def value(self, formula: Formula) -> Any:
        if isinstance(formula, Number):
            return numeral_value(formula.digits)
        if isinstance(formula, Symbol):
            return self.letter(formula.name)
        if isinstance(formula, Relation):
            raise Unknown("is a statement")
        name, operands = formula.operator, [*map(self.value, formula.operands)]
        if name in ("run", "lcm"):
            return reduce(lambda a, b: self.apply(name, [a, b]), operands)
        first, last = operands[0], operands[-1]
        if (
            name in OF_INTEGERS
            and type(first) is type(last) is int
            and abs(first) + abs(last) < SMALL
        ):
            return OF_INTEGERS[name](first, last)
        if name in ("()", "neg") and type(first) is int:
            return ARITHMETIC[name](first)
        return self.apply(name, operands)

    def letter(self, name: str) -> Any:
        if name not in self.values:
            raise NotExact(f"gives {name} no value")
        return self.values[name]

    def apply(self, name: str, operands: list[Any]) -> Any:
        result = calculate(name, *operands)
        self.spend(bits(result))
        return result

    def spend(self, size: int) -> None:
        self.work += size * size
        if size > MAX_BITS or self.work > MAX_WORK:
            raise Unknown("is too large to work out")


def _limit(size: Exact) -> None:
    if size > MAX_BITS:
        raise Unknown("is too large to work out")


def _power(base: Exact, exponent: Exact) -> Exact:
    if (base < 0 and exponent.denominator > 1) or base == exponent == 0:
        raise Unknown("is undefined")
    if base in (1, -1):
        return base if exponent % 2 else 1
    _limit((bits(base) - 1) * max(exponent, -exponent))
    root = _root(base, exponent.denominator)
    return (Fraction(root) if exponent < 0 else root) ** exponent.numerator


def _root(radicand: Exact, index: Exact = 2) -> Exact:
    if index == 1:
        return radicand
    if index.denominator > 1 or index < 1:
        raise Unknown("is undefined")
    if radicand < 0 and index % 2:
        return -_root(-radicand, index)
    if radicand < 0 or (index > bits(radicand) and radicand not in (0, 1)):
        raise NotExact("has no exact value")
    from sympy import integer_nthroot

    roots = [integer_nthroot(part, index) for part in (radicand.numerator, radicand.denominator)]
    if not all(is_exact for _, is_exact in roots):
        raise NotExact("has no exact value")
    return Fraction(*[int(root) for root, _ in roots])


def _factorial(n: Any) -> int:
    _limit(n * (bits(n) - 2))
    return math.factorial(_natural(n))


def _binomial(n: Any, k: Any) -> int:
    _limit(min(_natural(n), min(_natural(k), n - k) * bits(n)))
    return math.comb(n, k)


def _natural(value: Exact) -> int:
    if value < 0 or value.denominator > 1:
        raise Unknown("is undefined")
    return value.numerator


def _logarithm(value: Exact, base: Exact | None = None) -> Exact:
    if base is None or value <= 0 or base <= 0 or base == 1:
        raise Unknown("is undefined, or does not say its base")
    sizes = [math.log(own.numerator) - math.log(own.denominator) for own in (value, base)]
    guess = Fraction(sizes[0] / (sizes[1] or 1)).limit_denominator(12)
    if _power(base, guess) != value:
        raise NotExact("has no exact value")
    return guess


def _quotient(top: Exact, bottom: Exact) -> Exact:
    is_whole = type(top) is type(bottom) is int and not top % bottom
    return top // bottom if is_whole else Fraction(top, bottom)


def _remainder(value: Exact, modulus: Exact) -> Exact:
    return value % _natural(modulus)


_EXACT: dict[str, Callable[..., Any]] = ARITHMETIC | {
    "/": _quotient,
    "÷": _quotient,
    "%": lambda value: Fraction(value, 100),
    "^": _power,
    "√": _root,
    "!": _factorial,
    "binom": _binomial,
    "log": _logarithm,
    "mod": _remainder,
    "gcd": math.gcd,
    "lcm": math.lcm,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
}
