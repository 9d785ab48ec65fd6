"""Tasks in SMT-LIB, and the point at which a wrong step fails."""

import re
from collections.abc import Iterable
from fractions import Fraction

from synth.domains import parts
from synth.domains.algebra.board import Task
from synth.domains.algebra.moves import work
from synth.domains.algebra.terms import sum_expr, value_in
from synth.domains.maths.steps import VALUE, Step
from synth.formulas.numerals import Exact
from synth.formulas.printing import written
from synth.formulas.smt import term
from synth.formulas.tree import Relation, Symbol, equation, is_a, literal, with_sign
from synth.formulas.values import evaluate, holds
from synth.verifiers.formal import number_term

Point = dict[str, Exact]


def posed(task: Task) -> parts.Problem:
    premises = [term(line.expr) for line in task.lines]
    if task.target:
        premises.append(term(sum_expr(task.target)))
    if task.condition:
        premises.append(term(task.condition.expr))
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
    lines = [*task.lines, *([task.condition] if task.condition else [])]
    text = [written(line.expr) for line in lines], task.asks, written(sum_expr(task.target))
    return re.sub("[a-z]", lambda letter: "uvw"[names.index(letter[0])], str(text))


def countermodel(task: Task, wrong: Step) -> str | None:
    """None where the step only lets in more than the truth, as an extra root does."""
    claim = wrong.concludes or wrong.result
    claim = equation(Symbol(wrong.name), claim) if wrong.name else claim
    if task.topic == "quadratic" and (roots := work(task, None).formula).radicand > 1:
        # A claim with whole coefficients holds at both irrational roots or at neither.
        centre = number_term(Fraction(roots.centre, roots.below))
        return f"(and {term(task.lines[0].expr)} (> {task.asks} {centre}))"
    cases = [with_sign(claim, sign) for sign in (1, -1)] if task.topic == "quadratic" else [claim]
    for point in _solutions(task):
        if not task.asks:
            asked = sum_expr(task.target) if task.target else task.lines[0].expr
            point[VALUE] = evaluate(asked, point) or 0
        if not any(holds(case, point) for case in cases):
            values = [f"(= {name} {number_term(value)})" for name, value in point.items()]
            return f"(and true {' '.join(values)})"
    return None


def _solutions(task: Task) -> Iterable[Point]:
    """Points that satisfy the premises."""
    x = task.asks
    if task.topic == "system":
        return [dict(task.solution)]
    if not x:
        points: list[Point] = [
            {n: v + 3 * i for i, n in enumerate(letters(task))} for v in (2, 3, 11)
        ]
        return [point for point in points if not point.items() & excluded(task).items()]
    board = work(task, None)
    if task.topic != "quadratic":
        edge = value_in(board.line)
        near = (0, 1, -1, Fraction(1, 1000), Fraction(-1, 1000), 1000, -1000)
        return ({x: edge + d} for d in near if holds(task.lines[0].expr, {x: edge + d}))
    roots = board.steps[-1].result
    cases = roots.operands if is_a(roots, "or") else [roots]
    return [{x: literal(case.operands[1]) or 0} for case in cases if isinstance(case, Relation)]
