"""Draws numbers for a plan until both chains can follow it and are as tidy as each other."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random

from sympy.ntheory.factor_ import core

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Fault, Task
from synth.domains.algebra.errors import plans_for
from synth.domains.algebra.fitting import LARGEST_SOLUTION, fitted
from synth.domains.algebra.formal import excluded
from synth.domains.algebra.mirrors import miscopied
from synth.domains.algebra.moves import work
from synth.domains.algebra.plans import Plan
from synth.domains.algebra.shapes import Drawer
from synth.domains.algebra.systems import targets
from synth.domains.algebra.terms import Line, Sum, Term, collected, scaled, solved, value_in
from synth.domains.parts import Spec
from synth.domains.wording.library import Vocabulary
from synth.formulas.numerals import Exact
from synth.formulas.tree import Formula, is_a, literal, nodes

_TRIES, _MISCOPY_TRIES = 80, 8
_LETTERS = "xxxxxxyytnmkpwz"
_LARGEST_COEFFICIENT = 200
# Solvers grow slow on quotients of high powers.
_HIGHEST_POWER, _HIGHEST_POWER_IN_A_QUOTIENT = 24, 10
_BOUNDS = (0, 0, 0, 0, 0, 0, 1, 2, -1, -2)


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> tuple[Task, Fault]:
    plans = plans_for(spec.error_type, spec.error_step, spec.steps)
    # The spec's own plan is tried long before any other, so that hard plans stay as common.
    for chooser in (Random(spec.variant), rng):
        (plan,) = chooser.choices(list(plans), list(plans.values()))
        if made := numbers_for(plan, spec.error_step, spec.error_type, rng):
            return made
    raise Redraw("untidy_numbers")


def numbers_for(plan: Plan, step: int, error_type: str, rng: Random) -> tuple[Task, Fault] | None:
    for _ in range(_TRIES):
        try:
            task = _system(plan, rng) if plan.topic == "system" else _single_line(plan, rng)
            fault = Fault(step, error_type, rng.getrandbits(24))
            if error_type == "miscopied_problem":
                task, fault = _with_miscopy(fitted(task, Fault(), rng), rng)
            else:
                task = fitted(task, fault, rng)
            wrong, right = _tidy_work(task, fault), _tidy_work(task, None)
        except Redraw:
            continue
        if all(right.steps[i].result != wrong.steps[i].result for i in (step, -1)):
            return task, fault
    return None


def _with_miscopy(task: Task, rng: Random) -> tuple[Task, Fault]:
    """Of two lines that both come out even, either may be the problem's."""
    _tidy_work(task, None)
    others = miscopied(task.lines[0])
    for other in rng.sample(others, min(len(others), _MISCOPY_TRIES)):
        with suppress(Redraw):
            _tidy_work(task, Fault(miscopy=other))
            given, copied = rng.sample([task.lines[0], other], 2)
            return replace(task, lines=(given,)), Fault(miscopy=copied)
    raise Redraw("untidy_numbers")


def _tidy_work(task: Task, fault: Fault | None) -> Board:
    board = work(task, fault)
    terms = [term for line in board.lines.values() for term in (*line.left, *line.right)]
    if any(abs(term.coefficient) > _LARGEST_COEFFICIENT for term in terms) or not _ends_well(board):
        raise Redraw("untidy_numbers")
    return board


def _ends_well(board: Board) -> bool:
    line, last = board.line, board.task.plan[-1]
    match board.task.topic:
        case "polynomial":
            return bool(line.left and line.left[0].letters) and line.left == collected(line.left)
        case "powers":
            quotient = excluded(board.task)
            highest = _HIGHEST_POWER_IN_A_QUOTIENT if quotient else _HIGHEST_POWER
            return all(_degree(step.result) <= highest for step in board.steps)
        case "quadratic":
            centre, multiple, radicand, below = board.formula
            if last == "both_signs":
                return {math.gcd(centre + s * multiple, below) for s in (1, -1)} != {1}
            simple = core(radicand or 1) == (radicand or 1) < 150
            return last not in ("discriminant", "reduce") or simple
        case "system":
            solved = [own for name, own in board.lines.items() if name in "xyz"]
            values = [value_in(s) for s in solved if not any(term.letters for term in s.right)]
            return all(v.denominator == 1 and abs(v) <= LARGEST_SOLUTION for v in values)
    value = value_in(line)
    if last == "divide_to_fraction":
        return 1 < value.denominator < 20 and abs(value.numerator) < 60
    return value.denominator == 1 and abs(value) <= LARGEST_SOLUTION


def _degree(expr: Formula) -> Exact:
    """The highest exponent that is written in it."""
    powers = [literal(node.operands[1]) or 0 for node in nodes(expr) if is_a(node, "^")]
    return max([0, *powers, *[-power for power in powers]])


def _single_line(plan: Plan, rng: Random) -> Task:
    letters, sign = rng.choice(_LETTERS), "="
    if plan.topic == "inequality":
        sign = rng.choice(("<", ">", "<=", ">="))
    elif plan.topic in ("polynomial", "powers"):
        sign = "+" if plan.topic == "polynomial" else "*"
        if rng.random() < 0.25 and not {"/", "R"} & {*plan.shape}:
            letters = "xy"
    monic = plan.topic == "quadratic" and (plan.shape[0] in "SDP" or rng.random() < 0.6)
    line = Drawer(letters, rng, monic=monic).line(plan.shape, sign)
    task = Task(plan.topic, plan.moves, (line,), "" if sign in "+*" else letters)
    if plan.has_condition:
        task.condition = solved(letters, rng.choice(">><"), Fraction(rng.choice(_BOUNDS)))
    return task


def _system(plan: Plan, rng: Random) -> Task:
    """The solution is chosen first, since few systems have a whole one by chance."""
    signed = Drawer("x", rng).signed
    three, _, shape = plan.shape.rpartition(" ")
    solution = {letter: signed(1, 9) for letter in ("xyz" if three else "xy")}
    small, large = signed(2, 4), signed(2, 5)
    y_first, y_second = {
        "solved": (1, large),
        "unit": (1, large),
        "matched": (small * rng.choice((1, 1, -1, -1, 2, -2)), small),
        "one_scaled": (small * rng.choice((2, -2, 3, -3)), small)
        if rng.random() < 0.3
        else (large, signed(1, 1)),
        "both_scaled": (small, large),
    }[shape]
    sides: list[Sum] = [(Term(signed(1, 6, 0.2), "x"), Term(y, "y")) for y in (y_first, y_second)]
    if three:
        first = Term(signed(1, 2, 0), "x"), Term(signed(1, 2), "y"), Term(1, "z")
        sides = [first, *[collected([*side, *scaled(first, signed(1, 2, 0.3))]) for side in sides]]
    lines = []
    for side in sides:
        total = sum([term.coefficient * solution[term.letters] for term in side])
        if not total or len(side) < len(solution):
            raise Redraw("term_vanishes")
        lines.append(Line(side, "=", (Term(total),)))
    if shape == "solved":
        (x_term, y_term), _, right = lines[0]
        lines[0] = Line((y_term,), "=", (x_term.times(-1), *right))
    target = () if plan.asks else rng.choice(targets("".join(solution)))
    return Task("system", plan.moves, tuple(lines), plan.asks, target, solution)
