"""The laws of exponents, on a product of monomials over another."""

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Fault
from synth.domains.algebra.terms import Line, Term, exponents, spelt, swapped, term_expr


def raise_power(board: Board, fault: Fault) -> None:
    line = board.line
    side, place = line.places(lambda term: term.brackets)[0]
    term = line.sides[side][place]
    (base,), power = term.brackets[0], len(term.brackets)
    added = fault.kind == "power_of_power_added"
    powers = {n: p + power if added else p * power for n, p in exponents(base.letters).items()}
    coefficient = base.coefficient**power
    if fault.kind == "coefficient_not_raised":
        coefficient = fault.choose((base.coefficient, base.coefficient * power))
    raised = swapped(line.sides[side], place, _monomial(coefficient, powers))
    board.rewrite("raise", line.with_side(side, raised), part=term_expr(term))


def multiply_powers(board: Board, fault: Fault) -> None:
    line = board.line
    side = 0 if len(line.left) > 1 else 1
    first, second, *rest = line.sides[side]
    ours, theirs = exponents(first.letters), exponents(second.letters)
    multiplied = fault.kind == "exponents_multiplied"
    powers = {n: p * theirs[n] if multiplied else p + theirs[n] for n, p in ours.items()}
    coefficient = first.coefficient * second.coefficient
    if fault.kind == "calculation_slip":
        coefficient = first.coefficient + second.coefficient
    joined = line.with_side(side, (_monomial(coefficient, powers), *rest))
    board.rewrite("multiply_powers", joined, one=term_expr(first), other=term_expr(second))


def divide_powers(board: Board, fault: Fault) -> None:
    (top,), (bottom,) = board.line.sides
    ours, theirs = exponents(top.letters), exponents(bottom.letters)
    powers = {name: power - theirs[name] for name, power in ours.items()}
    if top.coefficient % bottom.coefficient:
        raise Redraw("untidy_numbers")
    coefficient = top.coefficient // bottom.coefficient
    if fault.kind == "exponents_divided":
        if any(power % theirs[name] for name, power in ours.items()):
            raise Redraw("error_does_not_apply")
        powers = {name: power // theirs[name] for name, power in ours.items()}
    elif fault.kind:
        coefficient = fault.slipped(coefficient)
    board.rewrite("divide_powers", Line((_monomial(coefficient, powers),), "*"))


def _monomial(coefficient: int, powers: dict[str, int]) -> Term:
    if not coefficient or not all(powers.values()):
        raise Redraw("term_vanishes")
    return Term(coefficient, spelt(powers))
