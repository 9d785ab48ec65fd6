"""The solver. It does the leftmost operation whose operands are known, until none is left."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from synth.core.errors import Redraw
from synth.domains.arithmetic.problem import Exercise
from synth.domains.maths.steps import Step
from synth.formulas import values
from synth.formulas.numerals import Exact
from synth.formulas.tree import (
    Formula,
    Operation,
    Operator,
    Symbol,
    equation,
    fraction,
    is_a,
    literal,
    number,
    operation,
)
from synth.verifiers.formal import number_term

_RULE_OF = {"+": "add", "-": "subtract", "*": "multiply", "÷": "divide", "^": "power"}
_RULE_OF |= {"mod": "remainder", "gcd": "gcd", "lcm": "lcm"}
RULES = {
    "add": "a + b",
    "subtract": "a - b",
    "multiply": "a × b",
    "divide": "a ÷ b",
    "power": "a to a whole power",
    "remainder": "a mod b",
    "gcd": "the greatest common divisor",
    "lcm": "the least common multiple",
}

# Each place is 1 for the left operand or 2 for the right.
Path = tuple[int, ...]


@dataclass(frozen=True)
class Fault:
    """A wrong `result`, with the `working` that leads to it; or, with none, a regrouping.

    To regroup is to do the operation that is due next but one, on the nearer operand.
    A `miscopy` is the place of an operand, and the number that is written in its stead.
    """

    index: int
    result: Exact | None = None
    working: Formula | None = None
    miscopy: tuple[int, Formula] | None = None


def calculate(operator: Operator, a: Exact, b: Exact) -> Exact:
    if (operator == "÷" and not b) or (operator == "mod" and not a > b > 1):
        raise Redraw("undefined_operation")
    return values.calculate(operator, a, b)


def solve(exercise: Exercise, fault: Fault | None) -> list[Step]:
    steps: list[Step] = []
    known: dict[Formula, int] = {}
    for premise, (name, expr) in enumerate(exercise.parts.items()):
        source: tuple[list[int], list[int]] = [premise], []
        while is_a(expr, *_RULE_OF):
            index, path = len(steps), _first_ready(expr)
            slip = fault if fault and fault.index == index else None
            if slip and slip.miscopy:
                expr, slip = _replaced(expr, (*path, slip.miscopy[0]), slip.miscopy[1]), None
            before = expr
            if slip and slip.result is None:
                outer, place = regroup(_at(expr, path[:-1]), path[-1])
                expr, path = _replaced(expr, path[:-1], outer), (*path[:-1], place)
            due = _at(expr, path)
            used = [known[own] for own in due.operands if own in known]
            operands = (steps[known[own]].result if own in known else own for own in due.operands)
            sides = _worked_out(exercise, index, operation(due.operator, *operands), slip)
            rule, cited = _RULE_OF[due.operator], sorted([*source[1], *used])
            action = f"{rule}_fractions" if len(sides) > 2 else rule
            aside = equation(due, *sides) if used else equation(*sides)
            expr = _replaced(expr, path, sides[-1])
            steps.append(Step(rule, action, expr, source[0], cited, before, name, aside=aside))
            source = [], [index]
        known[Symbol(name)] = len(steps) - 1
    return [*steps[:-1], replace(steps[-1], answer=steps[-1].result)]


def countermodel(exercise: Exercise, wrong: Step) -> str:
    found: dict[str, Exact] = {}
    for name, expr in exercise.parts.items():
        found[name] = values.Calculator(found).value(expr)
    return f"(and true {' '.join(f'(= {n} {number_term(v)})' for n, v in found.items())})"


def regroup(outer: Operation, place: int) -> tuple[Operation, int]:
    """`a + (b × c)` as `(a + b) × c`, and the like; `place` is that of the inner operation."""
    inner, other = _at(outer, (place,)), outer.operands[2 - place]
    left, right = inner.operands
    if place == 2:
        return operation(inner.operator, operation(outer.operator, other, left), right), 1
    return operation(inner.operator, left, operation(outer.operator, right, other)), 2


def _worked_out(
    exercise: Exercise, index: int, due: Operation, slip: Fault | None
) -> list[Formula]:
    a, b = map(literal, due.operands)
    assert a is not None and b is not None
    result = calculate(due.operator, a, b) if not slip or slip.result is None else slip.result
    between = []
    if exercise.shows_working[index] and (line := _working(due.operator, a, b)):
        between = [slip.working if slip and slip.working else line]
    return [due, *between, number(result, as_decimal=exercise.numbers == "decimals")]


def _working(operator: Operator, a: Exact, b: Exact) -> Formula | None:
    """The line between an operation on fractions and its result, if people write one."""
    if operator in "+-" and a.denominator != b.denominator:
        common = math.lcm(a.denominator, b.denominator)
        return operation(operator, *[fraction(int(own * common), common) for own in (a, b)])
    if operator == "÷" and a.denominator * b.denominator > 1:
        return operation("*", number(a), number(Fraction(1, b)))
    return None


def _first_ready(expr: Operation) -> Path:
    for place, operand in enumerate(expr.operands, 1):
        if is_a(operand, *_RULE_OF):
            return place, *_first_ready(operand)
    return ()


def _at(expr: Formula, path: Path) -> Operation:
    assert isinstance(expr, Operation)
    return _at(expr.operands[path[0] - 1], path[1:]) if path else expr


def _replaced(expr: Formula, path: Path, new: Formula) -> Formula:
    if not path or not isinstance(expr, Operation):
        return new
    operands = list(expr.operands)
    operands[path[0] - 1] = _replaced(operands[path[0] - 1], path[1:], new)
    return operation(expr.operator, *operands)
