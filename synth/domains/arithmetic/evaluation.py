"""The solver. It does the leftmost operation whose operands are known, until none is left."""

from dataclasses import dataclass, replace

from synth.domains.arithmetic.operations import Value, calculate, working
from synth.domains.arithmetic.problem import Exercise
from synth.domains.maths.expressions import Expr, number, value_of
from synth.domains.maths.steps import Step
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

Path = tuple[int, ...]


@dataclass(frozen=True)
class Fault:
    """A wrong `result`, with the `working` that leads to it; or, with none, a regrouping.

    To regroup is to do the operation that is due next but one, on the nearer operand.
    """

    index: int
    result: Value | None = None
    working: Expr | None = None


def solve(exercise: Exercise, fault: Fault | None) -> list[Step]:
    steps: list[Step] = []
    known: dict[str, int] = {}
    for premise, (name, expr) in enumerate(exercise.parts.items()):
        source: tuple[list[int], list[int]] = [premise], []
        while value_of(expr) is None:
            index, before, path = len(steps), expr, _first_ready(expr)
            slip = fault if fault and fault.index == index else None
            if slip and slip.result is None:
                expr, path = _regrouped(expr, path)
            operation = _at(expr, path)
            used = [known[operand] for operand in operation[1:] if isinstance(operand, str)]
            operands = (steps[known[o]].result if o in known else o for o in operation[1:])
            aside = _worked_out(exercise, index, (operation[0], *operands), slip)
            if used:
                aside = ("=", operation, *aside[1:])
            expr = _replaced(expr, path, aside[-1])
            rule, cited = _RULE_OF[operation[0]], sorted([*source[1], *used])
            action = f"{rule}_fractions" if len(aside) > 3 + bool(used) else rule
            steps.append(Step(rule, action, expr, source[0], cited, before, name, aside=aside))
            source = [], [index]
        known[name] = len(steps) - 1
    return [*steps[:-1], replace(steps[-1], answer=steps[-1].result)]


def countermodel(exercise: Exercise, wrong: Step) -> str:
    values: dict[str, Value] = {}

    def evaluate(expr: Expr) -> Value:
        if isinstance(expr, str):
            return values[expr]
        value = value_of(expr)
        return calculate(expr[0], *map(evaluate, expr[1:])) if value is None else value

    for name, expr in exercise.parts.items():
        values[name] = evaluate(expr)
    return f"(and true {' '.join(f'(= {n} {number_term(v)})' for n, v in values.items())})"


def regroup(outer: Expr, place: int) -> tuple[Expr, int]:
    """`a + (b × c)` as `(a + b) × c`, and the like; `place` is that of the inner operation."""
    inner = outer[place]
    if place == 2:
        return (inner[0], (outer[0], outer[1], inner[1]), inner[2]), 1
    return (inner[0], inner[1], (outer[0], inner[2], outer[2])), 2


def _worked_out(exercise: Exercise, index: int, operation: Expr, slip: Fault | None) -> Expr:
    operator, a, b = operation[0], value_of(operation[1]), value_of(operation[2])
    assert a is not None and b is not None
    result = calculate(operator, a, b) if not slip or slip.result is None else slip.result
    between: tuple[Expr, ...] = ()
    if exercise.shows_working[index] and (line := working(operator, a, b)):
        between = (slip.working if slip and slip.working else line,)
    return "=", operation, *between, number(result, decimal=exercise.numbers == "decimals")


def _first_ready(expr: Expr) -> Path:
    for place in (1, 2):
        if not isinstance(expr[place], str) and value_of(expr[place]) is None:
            return place, *_first_ready(expr[place])
    return ()


def _at(expr: Expr, path: Path) -> Expr:
    return _at(expr[path[0]], path[1:]) if path else expr


def _replaced(expr: Expr, path: Path, new: Expr) -> Expr:
    if not path:
        return new
    place = path[0]
    return *expr[:place], _replaced(expr[place], path[1:], new), *expr[place + 1 :]


def _regrouped(expr: Expr, path: Path) -> tuple[Expr, Path]:
    outer, place = regroup(_at(expr, path[:-1]), path[-1])
    return _replaced(expr, path[:-1], outer), (*path[:-1], place)
