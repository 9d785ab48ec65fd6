"""Formulas in a trace: a whole number, a letter, or a list that starts with its operator.

"#" and "." hold a numerator and a denominator, shown as a fraction or as a decimal. "√" holds a
multiple and a radicand.
"""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, get_args

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    Operator,
    Relation,
    Sign,
    Symbol,
    fraction,
    number,
    operation,
)


@lru_cache(maxsize=1024)
def as_stored(formula: Formula | str) -> Any:
    if isinstance(formula, str):
        return formula
    if isinstance(formula, Symbol):
        return formula.name
    if isinstance(formula, Number):
        value = formula.value
        return value if isinstance(value, int) else (".", value.numerator, value.denominator)
    head = formula.signs[0] if isinstance(formula, Relation) else formula.operator
    match stored := (head, *map(as_stored, formula.operands)):
        case "neg", int(size):
            return -size
        case "neg", ("#" | "." as kind, top, bottom):
            return kind, -top, bottom
        case "/", int(top), int(bottom) if top > 0:
            return "#", top, bottom
        case "√", radicand:
            return "√", 1, radicand
    return stored


def from_stored(stored: Any) -> Any:
    match stored:
        case int():
            return number(stored)
        case str():
            # Text, such as "the first equation", is longer than any letter.
            return stored if len(stored) > 1 else Symbol(stored)
        case ["#", int(top), int(bottom)]:
            return fraction(top, bottom)
        case [".", int(top), int(bottom)] if bottom:
            return number(Fraction(top, bottom), as_decimal=True)
        case ["√", multiple, radicand]:
            root = operation("√", from_stored(radicand))
            return root if multiple == 1 else operation("run", from_stored(multiple), root)
        case [sign, _, _, *more] if sign in get_args(Sign):
            return Relation((sign,) * (1 + len(more)), tuple(map(from_stored, stored[1:])))
        case [operator, _, *_] if operator in get_args(Operator):
            return Operation(operator, tuple(map(from_stored, stored[1:])))
    raise ValueError("is no formula")


_SCHEMA = core_schema.no_info_plain_validator_function(
    from_stored, serialization=core_schema.plain_serializer_function_ser_schema(as_stored)
)
IN_A_TRACE = GetPydanticSchema(lambda *_: _SCHEMA)
Stored = Annotated[Formula, IN_A_TRACE]
