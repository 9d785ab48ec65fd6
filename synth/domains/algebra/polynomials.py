"""Moves within one side or one expression: brackets, like terms, factors and fractions."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from sympy import divisors

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Fault
from synth.domains.algebra.terms import (
    Line,
    Sum,
    Term,
    coefficient_of,
    collected,
    multiplied,
    scaled,
    swapped,
    term_expr,
)


def is_multiple(term: Term) -> bool:
    return len(term.brackets) == 1 and term.below == 1 and not term.under


def is_only_negated(term: Term) -> bool:
    return term.coefficient == -1 and not term.letters


def is_product(term: Term) -> bool:
    return len(set(term.brackets)) == 2 and not term.under


def is_square(term: Term) -> bool:
    return len(term.brackets) == 2 and not is_product(term) and not term.under


def distribute(board: Board, fault: Fault, *, every: bool = False) -> None:
    line = board.line
    found = _places(line, is_multiple)[: None if every else 1]
    faulty = fault.choose(found)
    for side, place in reversed(found):
        term = line.sides[side][place]
        (inside,) = term.brackets
        *first, last = scaled(inside, term.coefficient, term.letters)
        match fault.kind if (side, place) == faulty else "":
            case "partial_distribution" if term.letters or abs(term.coefficient) > 1:
                last = inside[-1].times(1 if term.coefficient > 0 else -1)
            case "sign_not_distributed" if term.coefficient < 0:
                last = last.times(-1)
            case "calculation_slip" if abs(term.coefficient) > 1 < abs(inside[-1].coefficient):
                last = last.having(last.coefficient + fault.choose((-1, 1)) * term.coefficient)
            case kind if kind:
                raise Redraw("error_does_not_apply")
        line = line.with_side(side, swapped(line.sides[side], place, *first, last))
    if len(found) > 1 or is_only_negated(term):
        board.rewrite("expand_all", line)
    else:
        board.rewrite("expand", line, part=term_expr(term))


def multiply_out(board: Board, fault: Fault) -> None:
    def expand(term: Term) -> Sum:
        first, second = term.brackets
        terms = multiplied(first, second)
        if fault.kind == "product_sign":
            pairs = [min(a.coefficient, b.coefficient) for a in first for b in second]
            place = fault.choose([p for p, least in enumerate(pairs) if least < 0])
            return swapped(terms, place, terms[place].times(-1))
        if fault.kind:
            added = first[-1].coefficient + second[-1].coefficient
            wrong = fault.choose((added, fault.slipped(terms[-1].coefficient)))
            return *terms[:-1], terms[-1].having(wrong)
        return terms

    _open(board, is_product, expand)


def square(board: Board, fault: Fault) -> None:
    def expand(term: Term) -> Sum:
        a, b = term.brackets[0]
        first, middle, last = (
            p.times(q.coefficient, q.letters) for p, q in ((a, a), (a, b), (b, b))
        )
        match fault.kind:
            case "square_of_sum":
                return first, last.times(fault.choose((1, -1)) if b.coefficient < 0 else 1)
            case "middle_term_not_doubled":
                return first, middle, last
            case "product_sign" if b.coefficient < 0:
                signs = fault.choose(((-2, 1), (2, -1)))
                return first, middle.times(signs[0]), last.times(signs[1])
            case "":
                return first, middle.times(2), last
        raise Redraw("error_does_not_apply")

    _open(board, is_square, expand)


def split_fraction(board: Board, fault: Fault) -> None:
    def divided(term: Term) -> Sum:
        (top,) = term.brackets
        missed = fault.choose(range(len(top))) if fault.kind else None
        return tuple(
            [t if p == missed else t.having(t.coefficient // term.below) for p, t in enumerate(top)]
        )

    _open(board, lambda term: term.below > 1, divided, "split_fraction")


def factor_top(board: Board, fault: Fault) -> None:
    ((side, place),) = _places(board.line, lambda term: bool(term.under))
    term = board.line.left[place]
    brackets = factors(term.brackets[0], fault).brackets
    factored = swapped(board.line.left, place, term._replace(brackets=brackets))
    board.rewrite("factor_top", board.line.with_side(side, factored))


def cancel(board: Board, fault: Fault) -> None:
    def cancelled(term: Term) -> Sum:
        if term.under not in term.brackets or len(set(term.brackets)) != 2:
            raise Redraw("nothing_cancels")
        return term.under if fault.kind else term.brackets[term.brackets[0] == term.under]

    _open(board, lambda term: bool(term.under), cancelled, "cancel")


def _open(
    board: Board, fits: Callable[[Term], bool], work: Callable[[Term], Sum], action: str = "expand"
) -> None:
    """Work out the first term that fits. What multiplies it stays outside a bracket."""
    line = board.line
    side, place = _places(line, fits)[0]
    term = line.sides[side][place]
    terms = work(term) if term.coefficient == 1 else (Term(term.coefficient, "", (work(term),)),)
    new = line.with_side(side, swapped(line.sides[side], place, *terms))
    board.rewrite(action, new, part=term_expr(term.having(1)))


def _places(line: Line, fits: Callable[[Term], bool]) -> list[tuple[int, int]]:
    found = line.places(fits)
    if not found:
        raise Redraw("nothing_to_expand")
    return found


def combine(board: Board, fault: Fault, *, action: str = "combine") -> None:
    line = board.line
    kinds = len({term.letters for term in line.left}) + len({term.letters for term in line.right})
    if kinds == len(line.left) + len(line.right):
        raise Redraw("nothing_to_combine")
    read = _misread(line, fault) if fault.kind else line
    left, right = collected(read.left), collected(read.right)
    if len(left) + len(right) < kinds - (line.sign == "+" and kinds > 2):
        raise Redraw("term_vanishes")
    board.rewrite(action, Line(left, line.sign, right))


def _misread(line: Line, fault: Fault) -> Line:
    """The line whose like terms would rightly add up to what the fault makes of them."""
    repeated = [
        (side, place)
        for side, terms in enumerate(line.sides)
        for place, term in enumerate(terms)
        if term.letters in [earlier.letters for earlier in terms[:place]]
    ]
    side, place = fault.choose(repeated)
    terms = line.sides[side]
    term = terms[place]
    match fault.kind:
        case "unlike_terms":
            degree = len(term.letters)
            near = {t.letters for t in terms if abs(len(t.letters) - degree) <= 1} - {term.letters}
            terms = swapped(terms, place, Term(term.coefficient, fault.choose(sorted(near))))
        case "sign_ignored":
            alike = [
                p for p, t in enumerate(terms) if t.letters == term.letters and t.coefficient < 0
            ]
            place = fault.choose(alike)
            terms = swapped(terms, place, terms[place].times(-1))
        case "calculation_slip":
            total = coefficient_of(term.letters, terms)
            terms = (*terms, Term(fault.slipped(total) - total, term.letters))
    return line.with_side(side, terms)


def coefficients(terms: Sum) -> tuple[str, int, int, int]:
    """The letter of a quadratic, and its a, b and c."""
    if not terms or len(terms[0].letters) != 2 or terms[0].coefficient < 0:
        raise Redraw("not_a_quadratic")
    x = terms[0].letters[0]
    return x, terms[0].coefficient, coefficient_of(x, terms), coefficient_of("", terms)


def factors(terms: Sum, fault: Fault) -> Term:
    """A quadratic as a product. A wrong one still gives the first and last term up to sign."""
    x, a, b, c = coefficients(terms)
    root = math.isqrt(max(b * b - 4 * a * c, 0))
    if root * root != b * b - 4 * a * c or (c and math.gcd(a, b, c) > 1):
        raise Redraw("does_not_factor")
    if not c:
        common = math.gcd(a, b)
        rest = -b // common if fault.kind else b // common
        return Term(common, x, ((Term(a // common, x), Term(rest)),))
    first, second = (Fraction(b + sign * root, 2 * a) for sign in (1, -1))
    numbers = first.numerator, second.numerator
    if fault.kind:
        numbers = fault.choose([*_other_pairs(*numbers)] if root else [(-numbers[0], -numbers[1])])
    leads = first.denominator, second.denominator
    return Term(1, "", tuple([(Term(p, x), Term(q)) for p, q in zip(leads, numbers, strict=True)]))


def _other_pairs(p: int, q: int) -> Iterator[tuple[int, int]]:
    yield from ((-p, -q), (-p, -q), (-p, q), (p, -q))
    for size in divisors(abs(p * q)):
        pair = size * p // abs(p), p * q // size * p // abs(p)
        if {*pair} != {p, q} and max(map(abs, pair)) <= 15 and pair[0] != pair[1]:
            yield pair
