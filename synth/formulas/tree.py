"""A formula just as it is written, which SymPy would tidy.

A node that was read from a text has its `span` there, so two readings of "2" differ.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple, TypeGuard

from synth.formulas.numerals import Exact, decimal, numeral_value

Span = tuple[int, int]
Sign = Literal["=", "<", ">", "<=", ">=", "≠", "≈", "≡"]
# `log` takes its base as a second operand, where one is written.
Function = Literal[
    "sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan", "exp", "ln", "log",
    "gcd", "lcm", "min", "max",
]  # fmt: skip
Operator = Literal[
    Function,
    "+", "-", "*", "÷", "^", "mod",
    "/",  # a fraction bar
    "run",  # factors side by side, as in 2x(x + 1)
    "mixed",  # a whole number and a fraction, as in 3 1/2
    "neg", "±",  # the second has one operand or two
    "()", "abs", "floor", "ceil", "!", "%", "°", "binom",
    "√",  # a radicand, then any index
    "(,)", "[,]", "[,)", "(,]", "{,}", "∪",  # tuples, intervals and sets
    "or", ",",  # several statements or values
    "modulo",  # a relation and its modulus
]  # fmt: skip


class Unknown(ValueError):
    """The message says why, and goes on from the formula: "is not a formula"."""


class Number(NamedTuple):
    """A numeral, which has no sign."""

    digits: str
    span: Span | None = None

    @property
    def value(self) -> Exact:
        return numeral_value(self.digits)


class Symbol(NamedTuple):
    """A letter with any subscript (x, θ, a_1, a_{n+1}), π or ∞."""

    name: str
    span: Span | None = None


class Operation(NamedTuple):
    operator: Operator
    operands: "tuple[Formula, ...]"
    span: Span | None = None


class Relation(NamedTuple):
    """A chain such as a < b = c, with one sign fewer than sides."""

    signs: tuple[Sign, ...]
    operands: "tuple[Formula, ...]"
    span: Span | None = None


Formula = Number | Symbol | Operation | Relation
_WITH_PARTS = (Operation, Relation)


def operation(operator: Operator, *operands: Formula) -> Operation:
    # Twice as fast as the class's own constructor, for the node that is made most often.
    return tuple.__new__(Operation, (operator, operands, None))


def equation(*sides: Formula) -> Relation:
    signs: list[Sign] = ["=" for _ in sides[1:]]
    return Relation(tuple(signs), sides)


@lru_cache(maxsize=4096)
def number(value: Exact, *, as_decimal: bool = False) -> Formula:
    if value < 0:
        return operation("neg", number(-value, as_decimal=as_decimal))
    top, _, bottom = (decimal(value) if as_decimal else str(value)).partition("/")
    return operation("/", Number(top), Number(bottom)) if bottom else Number(top)


def fraction(top: int, bottom: int) -> Formula:
    """Just as it is given, with any minus sign in front."""
    size = operation("/", number(abs(top)), number(bottom))
    return operation("neg", size) if top < 0 else size


def literal(formula: Formula) -> Exact | None:
    """The value of a lone number such as 2, -0.5 or 3/4; None for anything else."""
    if isinstance(formula, Number):
        return formula.value
    match formula:
        case Operation("neg", (size,)) if (value := literal(size)) is not None:
            return -value
        case Operation("/", (Number() as top, Number() as bottom)) if bottom.value:
            return Fraction(top.value, bottom.value)
    return None


def span_of(node: Formula) -> Span:
    return node.span or (0, 0)


def is_a(formula: object, *operators: str) -> TypeGuard[Operation]:
    return isinstance(formula, Operation) and formula.operator in operators


def is_statement(formula: Formula) -> TypeGuard[Operation | Relation]:
    return isinstance(formula, Relation) or is_a(formula, "or", ",", "modulo")


def nodes(formula: Formula) -> Iterator[Formula]:
    """Each part before its own parts, so numerals and letters come from left to right."""
    waiting = [formula]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, _WITH_PARTS):
            waiting += node.operands[::-1]


def letters(*formulas: Formula) -> list[str]:
    return sorted({n.name for own in formulas for n in nodes(own) if isinstance(n, Symbol)})


def rewritten(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """The formula with `change` applied to each part, from the inside out."""
    if isinstance(formula, _WITH_PARTS):
        operands = tuple([rewritten(operand, change) for operand in formula.operands])
        formula = formula._replace(operands=operands)
    return change(formula)


def without_units(formula: Formula) -> Formula:
    """People write both 25% and 25, or 30° and 30, for one thing."""
    return rewritten(formula, lambda own: own.operands[0] if is_a(own, "%", "°") else own)


def with_sign(formula: Formula, sign: int) -> Formula:
    """The formula with each ± taken as + or as -."""

    def chosen(node: Formula) -> Formula:
        match node:
            case Operation("±", (size,)):
                return size if sign > 0 else operation("neg", size)
            case Operation("±", operands):
                return operation("+" if sign > 0 else "-", *operands)
        return node

    return rewritten(formula, chosen)
