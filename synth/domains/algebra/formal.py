"""Tasks in SMT-LIB, and the point at which a wrong step fails."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from synth.domains import parts
from synth.domains.algebra.board import Task
from synth.domains.algebra.moves import work
from synth.domains.algebra.terms import sum_expr, value_in
from synth.domains.maths.expressions import Expr, term, value_of, written
from synth.domains.maths.steps import VALUE, Step
from synth.verifiers.formal import number_term

Point = dict[str, Fraction | float]

_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda top, bottom: top / Fraction(bottom),
    "^": lambda base, power: base ** int(power),
    "=": lambda a, b: math.isclose(a, b, abs_tol=1e-9),
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def posed(task: Task) -> parts.Problem:
    premises = [term(line.expr) for line in task.lines]
    if task.target:
        premises.append(term(sum_expr(task.target)))
    names = letters(task)
    if not task.asks:
        premises[-1], names = f"(= {VALUE} {premises[-1]})", [*names, VALUE]
    return parts.Problem(
        declarations="".join([f"(declare-const {name} Real)" for name in names]),
        premises=premises,
        goal=task.asks[-1:] or VALUE,
        background=[f"(distinct {x} {number_term(value)})" for x, value in excluded(task).items()],
        data=task,
        key=_structure(task),
        theme=task.topic,
    )


def letters(task: Task) -> list[str]:
    return sorted({*re.findall("[a-z]", " ".join([written(line.expr) for line in task.lines]))})


def excluded(task: Task) -> dict[str, int]:
    """The value of a letter at which a denominator would be 0."""
    line = task.lines[0]
    if task.topic == "powers" and (line.right or "^(-" in written(line.expr)):
        return dict.fromkeys(letters(task), 0)
    return {own.under[0].letters: -own.under[1].coefficient for own in line.left if own.under}


def _structure(task: Task) -> object:
    """The same whichever letter is the unknown."""
    names = letters(task)
    text = [written(line.expr) for line in task.lines], task.asks, written(sum_expr(task.target))
    return re.sub("[a-z]", lambda letter: "uvw"[names.index(letter[0])], str(text))


def countermodel(task: Task, wrong: Step) -> str | None:
    """None where the step only lets in more than the truth, as an extra root does."""
    claim = wrong.concludes or wrong.result
    claim = ("=", wrong.name, claim) if wrong.name else claim
    for point, fixed in _solutions(task):
        if not any(_value(claim, point, sign) for sign in (1, -1)):
            return fixed
    return None


def _solutions(task: Task) -> Iterator[tuple[Point, str]]:
    """Points that satisfy the premises, each with the term that fixes it."""
    first, x = task.lines[0], task.asks
    points: list[Point]
    if task.topic == "system":
        points = [{name: Fraction(value) for name, value in task.solution.items()}]
    elif not x:
        names = letters(task)
        points = [{n: Fraction(v + 3 * i) for i, n in enumerate(names)} for v in (2, 3, 11)]
        points = [p for p in points if not p.items() & excluded(task).items()]
    elif task.topic != "quadratic":
        edge = value_in(work(task, None).line)
        near = (0, 1, -1, Fraction(1, 1000), Fraction(-1, 1000), 1000, -1000)
        points = [{x: edge + d} for d in near if _value(first.expr, {x: edge + d}, 1)]
    else:
        board = work(task, None)
        roots = board.steps[-1].result
        if board.formula.radicand > 1:
            centre = number_term(Fraction(board.formula.centre, board.formula.below))
            for sign, side in ((1, ">"), (-1, "<")):
                fixed = f"(and {term(first.expr)} ({side} {x} {centre}))"
                yield {x: _value(roots[2], {}, sign)}, fixed
            return
        points = [
            {x: _value(case[2], {}, 1)} for case in (roots[1:] if roots[0] == "or" else [roots])
        ]
    for point in points:
        if not x:
            point[VALUE] = _value(sum_expr(task.target) if task.target else first.expr, point, 1)
        values = [f"(= {name} {number_term(Fraction(value))})" for name, value in point.items()]
        yield point, f"(and true {' '.join(values)})"


def _value(expr: Expr, point: Point, sign: int) -> Any:
    """`sign` is the one taken at a ±. Only a root is inexact, and Z3 checks what is chosen here."""
    if isinstance(expr, str):
        return point[expr]
    if (number := value_of(expr)) is not None:
        return Fraction(number)
    values = [_value(operand, point, sign) for operand in expr[1:]]
    match expr[0]:
        case "neg":
            return -values[0]
        case "()":
            return values[0]
        case "run":
            return math.prod(values)
        case "±":
            return sum(values[:-1]) + sign * values[-1]
        case "√":
            return values[0] * math.sqrt(values[1])
        case "or":
            return any(values)
        case ",":
            return all(values)
    return _BINARY[expr[0]](*values)
