"""Moves on both sides of an equation or inequality, each with its faulty forms."""

import math
from fractions import Fraction

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Fault
from synth.domains.algebra.terms import (
    Line,
    Sum,
    Term,
    collected,
    scaled,
    solved,
    swapped,
    term_expr,
)
from synth.formulas.tree import Symbol, number

_REVERSED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "="}


def clear_fractions(board: Board, fault: Fault) -> None:
    line = board.line
    common = math.lcm(*[term.below for term in (*line.left, *line.right)])
    whole = line.places(lambda term: term.below == 1)
    missed = fault.choose(whole) if fault.kind else None

    def cleared(side: int) -> Sum:
        terms: list[Term] = []
        for place, term in enumerate(line.sides[side]):
            factor = 1 if (side, place) == missed else common // term.below
            new = Term(term.coefficient * factor, term.letters, term.brackets)
            terms += new.brackets[0] if new.brackets and new.coefficient == 1 else [new]
        return tuple(terms)

    board.rewrite("multiply", Line(cleared(0), line.sign, cleared(1)), amount=number(common))


def move_constant(board: Board, fault: Fault, *, shown: bool = False) -> None:
    _move(board, fault, 0, lettered=False, shown=shown)


def move_variable(board: Board, fault: Fault, *, shown: bool = False) -> None:
    _move(board, fault, 1, lettered=True, shown=shown)


def _move(board: Board, fault: Fault, side: int, *, lettered: bool, shown: bool) -> None:
    """`shown` leaves the moved term standing beside the one that it will join."""
    line = board.line
    here, there = line.sides[side], line.sides[1 - side]
    places = [p for p, t in enumerate(here) if not t.brackets and bool(t.letters) == lettered]
    if len(places) != 1:
        raise Redraw("nothing_to_move")
    term = here[places[0]]
    arrives = {"sign_lost": (term,), "one_side_only": ()}.get(fault.kind, (term.times(-1),))
    joined = (*there, *arrives) if shown else collected((*there, *arrives))
    if not shown and len(joined) != len(there):
        raise Redraw("term_vanishes")
    if fault.kind == "calculation_slip":
        place = next(p for p, own in enumerate(joined) if own.letters == term.letters)
        total = joined[place]
        joined = swapped(joined, place, total.having(fault.slipped(total.coefficient)))
    moved = line.with_side(side, swapped(here, places[0])).with_side(1 - side, joined)
    amount = term_expr(term.having(abs(term.coefficient)))
    board.rewrite("add" if term.coefficient < 0 else "subtract", moved, amount=amount)


def gather(board: Board, fault: Fault) -> None:
    """Letters to the left and numbers to the right, in one step."""
    line = board.line
    moved = scaled(
        [*[t for t in line.right if t.letters], *[t for t in line.left if not t.letters]], -1
    )
    moved = _with_sign_lost(moved, fault)
    left = [term for term in (*line.left, *moved) if term.letters]
    right = [term for term in (*line.right, *moved) if not term.letters]
    board.rewrite(
        "gather", Line(tuple(left), line.sign, tuple(right)), letter=Symbol(left[0].letters)
    )


def to_one_side(board: Board, fault: Fault) -> None:
    line = board.line
    moved = _with_sign_lost(scaled(line.right, -1), fault)
    board.rewrite("to_one_side", Line(collected((*line.left, *moved)), "=", ()))


def isolate(board: Board, fault: Fault, letter: str) -> None:
    line = board.line
    moved = _with_sign_lost(scaled([t for t in line.left if t.letters != letter], -1), fault)
    right = (*line.right, *moved) if moved[0].coefficient < 0 else (*moved, *line.right)
    equation = board.mention(board.current)
    board.rewrite(
        "isolate", Line((Term(1, letter),), "=", right), letter=Symbol(letter), equation=equation
    )


def _with_sign_lost(moved: Sum, fault: Fault) -> Sum:
    if not fault.kind:
        return moved
    place = fault.choose(range(len(moved)))
    return swapped(moved, place, moved[place].times(-1))


def divide(board: Board, fault: Fault) -> None:
    line = board.line
    if len(line.left) != 1 or len(line.right) != 1 or line.left[0].coefficient == 1:
        raise Redraw("nothing_to_divide")
    term, total = line.left[0], line.right[0].coefficient
    by, sign = term.coefficient, line.sign if term.coefficient > 0 else _REVERSED[line.sign]
    value = Fraction(total, by)
    match fault.kind:
        case "inequality_not_flipped" if by < 0:
            sign = line.sign
        case "needless_flip" if by > 0 > total:
            sign = _REVERSED[sign]
        case "quotient_sign" if min(by, total) < 0:
            value = -value
        case "quotient_inverted":
            value = 1 / value
        case "calculation_slip":
            value = Fraction(fault.slipped(value.numerator), value.denominator)
        case kind if kind:
            raise Redraw("error_does_not_apply")
    result = solved(term.letters, sign, value)
    action = "divide" if sign == line.sign else "divide_reversing"
    board.rewrite(action, result, amount=number(by))
