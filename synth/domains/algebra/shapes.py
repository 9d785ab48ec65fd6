"""Lines with random numbers, from shapes such as "Bc=xc". Each letter of a shape is one term.

    c 5     x 3x      q 2x²       B 3(2x - 1)   P 2x(x + 4)   D (x + 1)(x - 3)   S (x - 4)²
    f 2x/3  F (x + 1)/4           T (6x + 9)/3  R (x² + 5x + 6)/(x + 2)          s 2(x - 4)²
    Q a quadratic that factors    W one that is a square      m 3x²              p (2x³)²

A "-" before a letter makes that term negative.
"""

import math
import re
from random import Random

from synth.domains.algebra.terms import Line, Sum, Term, collected, multiplied, scaled, spelt

# No denominator divides the other, so that clearing them leaves both brackets standing.
_DENOMINATORS = ((2, 3), (3, 2), (3, 4), (4, 3), (2, 5), (5, 2), (4, 6), (6, 4), (3, 5))
_SMALL = (1, 1, 1, 2, 2, 3, 4)


class Drawer:
    """`letters` has the unknown, and perhaps a second letter that stands where numbers would."""

    def __init__(self, letters: str, rng: Random, *, monic: bool = False) -> None:
        self._x, self._y, self._rng, self._monic = letters[0], letters[1:], rng, monic
        self._denominators = list(rng.choice(_DENOMINATORS))
        self._inverses, self._fractions = False, 0

    def line(self, shape: str, sign: str) -> Line:
        # With a negative power inside a quotient, cvc5 can take minutes to check a step.
        self._inverses = sign == "*" and not self._y and "/" not in shape
        self._fractions = shape.lower().count("f")
        left, _, right = re.split("([=/]|$)", shape, maxsplit=1)
        return Line(self._side(left), sign, self._side(right))

    def _side(self, shape: str) -> Sum:
        terms: list[Term] = []
        for minus, kind in re.findall(r"(-?)(\w)", shape):
            drawn = (
                self._factorable(kind) if kind in "QWR" else (self._term(kind, leads=not terms),)
            )
            terms += scaled(drawn, -1) if minus else drawn
        return tuple(terms)

    def signed(self, low: int, high: int, negative: float = 0.5) -> int:
        size = low + int(self._rng.random() * (high - low + 1))
        return -size if self._rng.random() < negative else size

    def _term(self, kind: str, *, leads: bool) -> Term:
        x, y, rng = self._x, self._y, self._rng
        negative = 0.25 if leads else 0.5
        match kind:
            case "c":
                return Term(self.signed(1, 9 if y or self._fractions else 24), y)
            case "x":
                return Term(self.signed(1, 2 if self._fractions else 9, negative), x)
            case "q":
                return Term(1 if self._monic else rng.choice((1, 1, 2, 2, 3)), x * 2)
            case "B":
                factor = self.signed(2, 3 if self._fractions else 7, negative)
                return Term(factor, "", (self._binomial(),))
            case "P":
                factor = 1 if self._monic else self.signed(2, 5, negative)
                return Term(factor, x, (self._binomial(),))
            case "D":
                return Term(1, "", (self._binomial(), self._binomial()))
            case "S" | "s":
                factor = 1 if kind == "S" else self.signed(2, 4, negative)
                return Term(factor, "", (self._binomial(),) * 2)
            case "f":
                below = self._denominators.pop()
                size = rng.choice([n for n in (1, 1, 2, 3, 5) if math.gcd(n, below) == 1])
                return Term(self.signed(size, size, negative), x, below=below)
            case "F":
                sign = self.signed(1, 1, negative if self._fractions > 1 else 0)
                return Term(sign, "", (self._binomial(),), self._denominators.pop())
            case "T":
                below = rng.randint(2, 5)
                return Term(1, "", (scaled(self._binomial(), below),), below)
            case "m":
                return self._monomial(rng.randint(2, 6), 5)
        base = self._monomial(rng.choice((2, 2, 3)), 3)
        return Term(1, "", ((base,),) * rng.choice((2, 2, 3)))

    def _factorable(self, kind: str) -> Sum:
        first = self._binomial(monic=self._monic or kind != "Q")
        second = first if kind == "W" else self._binomial(monic=True)
        product = collected(multiplied(first, second))
        return (Term(1, "", (product,), under=first),) if kind == "R" else product

    def _binomial(self, *, monic: bool = False) -> Sum:
        # Clearing two fractions leaves a large coefficient, which seldom divides the rest.
        is_monic = monic or self._monic or (self._fractions > 1 and self._rng.random() < 0.6)
        lead = 1 if is_monic else self._rng.choice(_SMALL)
        return Term(lead, self._x), Term(self.signed(1, 5 if self._y else 9), self._y)

    def _monomial(self, coefficient: int, highest: int) -> Term:
        powers = {letter: self._rng.randint(1, highest) for letter in self._x + self._y}
        if self._inverses and self._rng.random() < 0.25:
            powers[self._x] *= -1
        return Term(coefficient, spelt(powers))
