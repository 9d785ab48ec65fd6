"""Sums of terms in the order that they are written, and the lines that are made of them."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, cast

from synth.core.errors import Redraw
from synth.formulas.tree import Formula, Relation, Sign, Symbol, is_a, number, operation


class Term(NamedTuple):
    """`coefficient · letters · brackets / below`, or over the sum `under`.

    `letters` is sorted and has one letter for each factor: "xxy" is x²y, and "XX" is x⁻².
    """

    coefficient: int
    letters: str = ""
    brackets: "tuple[tuple[Term, ...], ...]" = ()
    below: int = 1
    under: "tuple[Term, ...]" = ()

    def times(self, factor: int, letters: str = "") -> "Term":
        joined = product(self.letters, letters) if letters else self.letters
        return Term(self.coefficient * factor, joined, self.brackets, self.below, self.under)

    def having(self, coefficient: int) -> "Term":
        if not coefficient:
            raise Redraw("term_vanishes")
        return Term(coefficient, self.letters, self.brackets, self.below, self.under)


Sum = tuple[Term, ...]


class Line(NamedTuple):
    """A relation; with the sign "+", the sum `left`; with "*", a product over a product."""

    left: Sum
    sign: str = "+"
    right: Sum = ()

    @property
    def expr(self) -> Formula:
        if self.sign == "+":
            return sum_expr(self.left)
        if self.sign != "*":
            return Relation((cast(Sign, self.sign),), (sum_expr(self.left), sum_expr(self.right)))
        top = _product_expr(self.left)
        return operation("/", top, _product_expr(self.right)) if self.right else top

    def with_side(self, side: int, terms: Sum) -> "Line":
        return (
            Line(terms, self.sign, self.right) if side == 0 else Line(self.left, self.sign, terms)
        )

    def places(self, fits: Callable[[Term], object]) -> list[tuple[int, int]]:
        """The side of each term that fits, and its place there."""
        left = [(0, place) for place, term in enumerate(self.left) if fits(term)]
        return left + [(1, place) for place, term in enumerate(self.right) if fits(term)]

    @property
    def sides(self) -> tuple[Sum, Sum]:
        return self.left, self.right


def exponents(letters: str) -> dict[str, int]:
    names = sorted(set(letters.lower()))
    return {name: letters.count(name) - letters.count(name.upper()) for name in names}


def spelt(powers: dict[str, int]) -> str:
    return "".join((n if p > 0 else n.upper()) * abs(p) for n, p in sorted(powers.items()))


@lru_cache(maxsize=4096)
def product(first: str, second: str) -> str:
    return spelt(exponents(first + second))


def scaled(terms: Iterable[Term], factor: int, letters: str = "") -> Sum:
    return tuple([term.times(factor, letters) for term in terms])


def multiplied(first: Sum, second: Sum) -> Sum:
    return tuple([b.times(a.coefficient, a.letters) for a in first for b in second])


def collected(terms: Iterable[Term]) -> Sum:
    """Like terms added up, the highest degree first. Terms that cancel are left out."""
    totals: dict[str, int] = {}
    for term in terms:
        totals[term.letters] = totals.get(term.letters, 0) + term.coefficient
    order = sorted(sorted(totals), key=len, reverse=True)
    return tuple([Term(totals[letters], letters) for letters in order if totals[letters]])


def coefficient_of(letters: str, terms: Iterable[Term]) -> int:
    return sum([term.coefficient for term in terms if term.letters == letters])


def swapped(terms: Sum, place: int, *new: Term) -> Sum:
    return *terms[:place], *new, *terms[place + 1 :]


def solved(letter: str, sign: str, value: Fraction) -> Line:
    right = (Term(value.numerator, below=value.denominator),) if value else ()
    return Line((Term(1, letter),), sign, right)


def value_in(line: Line) -> Fraction:
    """The number on the right of a line that is solved."""
    return Fraction(line.right[0].coefficient, line.right[0].below) if line.right else Fraction(0)


@lru_cache(maxsize=256)
def sum_expr(terms: Sum) -> Formula:
    if not terms:
        return number(0)
    total = term_expr(terms[0])
    for term in terms[1:]:
        total = operation("-" if term.coefficient < 0 else "+", total, _size_expr(term))
    return total


def term_expr(term: Term) -> Formula:
    if not (term.letters or term.brackets):
        return number(
            Fraction(term.coefficient, term.below) if term.below > 1 else term.coefficient
        )
    return operation("neg", _size_expr(term)) if term.coefficient < 0 else _size_expr(term)


@lru_cache(maxsize=8192)
def _size_expr(term: Term) -> Formula:
    factors: list[Formula] = [
        Symbol(name) if power == 1 else operation("^", Symbol(name), number(power))
        for name, power in exponents(term.letters).items()
    ]
    for terms, repeats in groupby(term.brackets):
        inside, power = sum_expr(terms), len(list(repeats))
        factors.append(
            operation("()", inside) if power == 1 else operation("^", inside, number(power))
        )
    if abs(term.coefficient) != 1 or not factors:
        factors.insert(0, number(abs(term.coefficient)))
    top = operation("run", *factors) if len(factors) > 1 else factors[0]
    if term.below == 1 and not term.under:
        return top
    top = top.operands[0] if is_a(top, "()") else top
    return operation("/", top, sum_expr(term.under) if term.under else number(term.below))


def _product_expr(factors: Sum) -> Formula:
    total = term_expr(factors[0])
    for factor in factors[1:]:
        total = operation("*", total, term_expr(factor))
    return total
