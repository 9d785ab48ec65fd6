"""What a step claims, and the same in SMT-LIB."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from synth.formulas.comparing import approximate_value
from synth.formulas.numerals import Exact
from synth.formulas.smt import term
from synth.formulas.tree import (
    Formula,
    Number,
    Relation,
    Span,
    Symbol,
    Unknown,
    is_statement,
    number,
    operation,
    rewritten,
)
from synth.formulas.values import evaluate
from synth.solutions.refuting.passages import Passage
from synth.verifiers.formal import number_term
from synth.verifiers.quotes import SCOPE, UNWRITABLE, constant, quotation

_DIGITS = 10**20
_CONSTANT = re.compile(rf"\w+{SCOPE}[0-9]+")


class Claim(NamedTuple):
    """`statement` is to follow from `given`. Their parts that have a span are quotations.

    A refutation names the values of the letters at which the given holds and the statement fails.
    """

    step: int
    statement: Formula
    given: tuple[Formula, ...] = ()
    counterexample: Mapping[str, Exact] = {}
    # Values for the constants that the text lacks: how much may be rounding, or a divisor.
    supplied: Mapping[str, Exact] = {}


def about_equal(step: int, link: Relation, leeway: Exact) -> Claim:
    rounding = Symbol(f"rounding{SCOPE}")
    sides = operation("neg", rounding), operation("-", *link.operands), rounding
    return Claim(step, Relation(("<=", "<="), sides), supplied={rounding.name: leeway})


class Terms:
    """The formal part of one step. Raises `Unknown` for what the solver cannot take."""

    def __init__(self, passage: Passage, claims: list[Claim]) -> None:
        self._step = claims[0].step
        self._bounds = passage.bounds(self._step)
        self._point = claims[0].counterexample
        self._quoted: dict[str, str] = {}
        self.spans: list[Span] = []
        self.background = [
            self._scoped(f"(= {constant(name)} {number_term(value)})")
            for name, value in self._point.items()
        ]
        for name, value in claims[0].supplied.items():
            self.background.append(self._scoped(f"(= {name} {number_term(value)})"))
        given = dict.fromkeys(own for claim in claims for own in claim.given)
        self.premises = [self._term(own, is_claimed=False) for own in given]
        parts = [self._term(claim.statement, is_claimed=True) for claim in claims]
        self.claim = f"(and {' '.join(parts)})" if parts[1:] else parts[0]
        self.constants = sorted({*_CONSTANT.findall(self.text)})

    @property
    def text(self) -> str:
        return " ".join((self.claim, *self.premises, *self.background))

    def _scoped(self, terms: str) -> str:
        return terms.replace(SCOPE, f"{SCOPE}{self._step}")

    def _term(self, formula: Formula, *, is_claimed: bool) -> str:
        framed = term(self._frame(formula, is_claimed=is_claimed))
        return self._scoped(re.sub(r"quoted[0-9]+", lambda own: self._quoted[own[0]], framed))

    def _frame(self, formula: Formula, *, is_claimed: bool) -> Formula:
        """With a name in the place of each quotation."""
        if is_statement(formula) or not formula.span:
            if isinstance(formula, Number | Symbol):
                return formula
            inner = [self._frame(own, is_claimed=is_claimed) for own in formula.operands]
            return formula._replace(operands=tuple(inner), span=None)
        name, quoted = f"quoted{len(self._quoted)}", quotation(formula)
        if quoted.startswith(UNWRITABLE):
            self.background.append(self._scoped(_bounds(quoted, formula, self._point)))
        (start, end), (first, last) = formula.span, self._bounds
        if is_claimed and first <= start < last:
            self.spans.append((start - first, end - first))
        elif is_claimed:
            earlier = f"earlier{len(self._quoted)}{SCOPE}"
            self.premises.append(self._scoped(f"(= {earlier} {quoted})"))
            quoted = earlier
        self._quoted[name] = quoted
        return Symbol(name)


def at_point(formula: Formula, point: Mapping[str, Exact]) -> Formula:
    def put(node: Formula) -> Formula:
        if isinstance(node, Symbol) and node.name in point:
            return operation("()", number(point[node.name]))
        return node

    return rewritten(formula, put)


def real_value(formula: Formula) -> Exact | None:
    """Exact, or to 20 places if it is irrational.

    A complex number is projected on the real line. Two whose projections differ are not equal.
    """
    if (value := evaluate(formula)) is not None:
        return value
    try:
        rough = approximate_value(formula, 256)
    except Unknown:
        return None
    if abs(rough) > _DIGITS:
        return None
    return Fraction(int((rough.real + rough.imag * 97 / 41) * _DIGITS), _DIGITS)


def _bounds(name: str, formula: Formula, point: Mapping[str, Exact]) -> str:
    formula = at_point(formula, point)
    if (value := evaluate(formula)) is not None:
        return f"(= {name} {number_term(value)})"
    if (value := real_value(formula)) is None:
        raise Unknown("has no value")
    low, high = (number_term(value + Fraction(side, _DIGITS)) for side in (-2, 2))
    return f"(< {low} {name} {high})"
