"""Moves that solve a quadratic: by factoring, by a square root, or by the formula."""

import math
from collections.abc import Sequence
from fractions import Fraction

from sympy.ntheory.factor_ import core

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Fault, Roots
from synth.domains.algebra.polynomials import coefficients, factors
from synth.domains.algebra.terms import Line, Term, coefficient_of, solved, sum_expr, value_in
from synth.formulas.tree import Formula, Symbol, equation, number, operation
from synth.formulas.values import holds


def factor(board: Board, fault: Fault) -> None:
    board.rewrite("factor", Line((factors(board.line.left, fault),), "=", ()))


def zero_product(board: Board, fault: Fault) -> None:
    board.cases = _some_lost(_factor_cases(board), fault)
    if fault.kind == "root_sign":
        board.cases = _one_turned(board.cases, fault)
    board.restate("zero_product", _any_of(board.cases))


def square_root(board: Board, fault: Fault) -> None:
    square, size = board.line.left[0].brackets[0], value_in(board.line)
    root = math.isqrt(max(int(size), 0))
    if not root or root * root != size:
        raise Redraw("no_whole_root")
    root = _wrong_root(root, fault) if fault.kind == "wrong_square_root" else root
    cases = [Line(square, "=", (Term(sign * root),)) for sign in (1, -1)]
    board.cases = cases[:1] if fault.kind == "lost_root" else cases
    both = equation(sum_expr(square), operation("±", number(root)))
    board.restate("square_root", both if len(board.cases) > 1 else cases[0].expr)


def roots(board: Board, fault: Fault) -> None:
    """Solve each case, or each factor where the cases were not written out."""
    action = "solve_each" if len(board.cases) > 1 else "solve" if board.cases else "read_roots"
    cases = _some_lost(board.cases or _factor_cases(board), fault)
    if fault.kind == "root_sign":
        cases = _one_turned(cases, fault)
    if fault.kind == "extra_root":
        cases = [*cases, *_one_turned(cases, fault)]
    board.restate(action, _any_of(_solutions(board.task.asks, cases)))


def wanted_roots(board: Board, fault: Fault) -> None:
    """The roots that meet the problem's condition. If it rules none out, it goes unmentioned."""
    letter, condition = board.task.asks, board.task.condition
    assert condition
    if fault.kind == "misread_condition":
        condition = turned(condition)
    found = _solutions(letter, _factor_cases(board))
    kept = [own for own in found if holds(condition.expr, {letter: value_in(own)})]
    if not kept or value_in(condition) in map(value_in, found):
        raise Redraw("no_fitting_root")
    if kept == found or fault.kind == "false_root_kept":
        board.restate("read_roots", _any_of(found))
    else:
        board.restate("pick_root", _any_of(kept), roots=_any_of(found), condition=condition.expr)
    board.steps[-1].premises.append(len(board.task.lines))


def turned(condition: Line) -> Line:
    return condition._replace(sign="<" if condition.sign == ">" else ">")


def _solutions(letter: str, cases: Sequence[Line]) -> list[Line]:
    values = [
        Fraction(coefficient_of("", c.right) - coefficient_of("", c.left), c.left[0].coefficient)
        for c in cases
    ]
    return [solved(letter, "=", value) for value in values]


def _factor_cases(board: Board) -> list[Line]:
    (product,) = board.line.left
    lone = [(Term(1, product.letters),)] if product.letters else []
    return [Line(terms, "=", ()) for terms in dict.fromkeys([*lone, *product.brackets])]


def _some_lost(cases: Sequence[Line], fault: Fault) -> Sequence[Line]:
    if fault.kind != "lost_root":
        return cases
    # Where one root is 0, that is the one that people lose.
    keepable = [case for case in cases if len(case.left) > 1] if len(cases) > 1 else []
    return [fault.choose(keepable)]


def _one_turned(cases: Sequence[Line], fault: Fault) -> list[Line]:
    """The cases with the sign of the number changed in one of them, or in all."""
    which = fault.choose([*range(len(cases)), None])
    return [
        case._replace(left=tuple([t if t.letters else t.times(-1) for t in case.left]))
        if which in (place, None)
        else case
        for place, case in enumerate(cases)
    ]


def _any_of(cases: Sequence[Line]) -> Formula:
    return operation("or", *[case.expr for case in cases]) if len(cases) > 1 else cases[0].expr


def _wrong_root(root: int, fault: Fault) -> int:
    half = [root * root // 2] if root in (4, 6) else []
    return fault.choose(
        [wrong for wrong in (*half, root - 2, root - 1, root + 1, root + 2) if wrong > 1]
    )


def apply_formula(board: Board, fault: Fault) -> None:
    x, a, b, c = coefficients(board.line.left)
    if not (b and c):
        raise Redraw("not_a_quadratic")
    ways = [(b, c, a), (-b, -c, a), *([(-b, c, 1)] if a > 1 else [])]
    centre, used_c, halved = fault.choose(ways) if fault.kind else (-b, c, a)
    board.formula = Roots(centre, 1, b * b - 4 * a * used_c, 2 * halved)
    four_a_c = operation("run", number(4), _bracketed(a), _bracketed(used_c))
    root = operation("√", operation("-", operation("^", number(b), number(2)), four_a_c))
    below = operation("run", number(2), _bracketed(halved))
    result = operation("/", operation("±", number(centre), root), below)
    named = map(equation, map(Symbol, "abc"), map(number, (a, b, c)))
    board.restate("formula", equation(Symbol(x), result), coefficients=operation(",", *named))


def _bracketed(value: int) -> Formula:
    return operation("()", number(value))


def discriminant(board: Board, fault: Fault) -> None:
    centre, _, radicand, below = board.formula
    square = centre * centre
    root = math.isqrt(max(radicand, 0))
    if fault.kind == "product_sign":
        ways = [2 * square - radicand] if radicand > square else []
        radicand = fault.choose(ways + ([radicand - 2 * square] if centre > 0 else []))
    elif fault.kind and root * root == radicand:
        radicand = fault.choose([(root + d) ** 2 for d in (-2, 2) if root + d > 0])
    elif fault.kind:
        radicand += fault.choose((-8, -4, 4, 8))
    _show(board, "discriminant", Roots(centre, 1, radicand, below))


def take_root(board: Board, fault: Fault) -> None:
    centre, _, radicand, below = board.formula
    root = math.isqrt(radicand)
    if root * root != radicand:
        raise Redraw("no_whole_root")
    board.formula = Roots(centre, _wrong_root(root, fault) if fault.kind else root, 1, below)
    top = operation("±", number(centre), number(board.formula.multiple))
    board.restate(
        "take_root", equation(Symbol(board.task.asks), operation("/", top, number(below)))
    )


def both_signs(board: Board, fault: Fault) -> None:
    centre, root, _, below = board.formula
    values = [Fraction(centre + root, below), Fraction(centre - root, below)]
    if fault.kind == "lost_root":
        values = values[:1]
    elif fault.kind:
        values[fault.choose((0, 1))] *= -1
    board.restate("both_signs", _any_of([solved(board.task.asks, "=", v) for v in values]))


def simplify_root(board: Board, fault: Fault) -> None:
    centre, _, radicand, below = board.formula
    rest = int(core(radicand))
    multiple = math.isqrt(radicand // rest)
    if multiple == 1 or rest == 1:
        raise Redraw("root_is_simple")
    _show(
        board, "simplify_root", Roots(centre, multiple**2 if fault.kind else multiple, rest, below)
    )


def reduce_formula(board: Board, fault: Fault) -> None:
    centre, multiple, radicand, below = board.formula
    common = math.gcd(centre, multiple, below)
    if common == 1:
        raise Redraw("nothing_cancels")
    divisors = fault.choose(((common, 1), (1, common))) if fault.kind else (common, common)
    reduced = Roots(centre // divisors[0], multiple // divisors[1], radicand, below // common)
    _show(board, "reduce", reduced, amount=number(common))


def _show(board: Board, action: str, formula: Roots, **operands: Formula) -> None:
    if formula.radicand < 2:
        raise Redraw("no_two_roots")
    board.formula = formula
    root = operation("√", number(formula.radicand))
    root = operation("run", number(formula.multiple), root) if formula.multiple > 1 else root
    top = operation("±", number(formula.centre), root)
    result = operation("/", top, number(formula.below)) if formula.below > 1 else top
    board.restate(action, equation(Symbol(board.task.asks), result), **operands)
