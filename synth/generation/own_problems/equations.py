"""What the formulas of a step say about the letters of its problem."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from synth.domains.assertions import Assertion, Refutation
from synth.formulas.numerals import Exact
from synth.formulas.prose import find_formulas
from synth.formulas.smt import term
from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    Relation,
    Span,
    Symbol,
    Unknown,
    is_a,
    is_statement,
    letters,
    literal,
    nodes,
    operation,
)
from synth.formulas.units import calculations_in
from synth.formulas.values import evaluate, holds
from synth.generation.own_problems.model import Model
from synth.verifiers.formal import number_term, unknowns

# The constant of a problem that asks for an expression to be worked out or simplified.
VALUE = "value"

_OR = re.compile(r"(?:[\s$,{}]|\\[][() ]|\\text|\\q?quad)*or(?:[\s${}]|\\[][() ]|\\q?quad)*")
_BECOMES = re.compile(
    r"\b(?:the|our) (?:(?:whole|entire|original) )?expression (?:now |then )?"
    r"(?:becomes|simplifies to|reduces to|is now)(?:[\s:$]|\\[(\[])*\Z",
    re.IGNORECASE,
)


class Shown(NamedTuple):
    """A formula of a step. Unless it `is_read`, it says more than its assertions."""

    formula: Formula
    assertions: list[Assertion]
    is_read: bool = True

    @property
    def span(self) -> Span:
        return self.formula.span or (0, 0)

    @property
    def is_calculation(self) -> bool:
        return isinstance(self.formula, Relation) and not letters(self.formula)


class Equations:
    def __init__(self, prompt: str, model: Model) -> None:
        formal, self.model = model.formal, model
        self.posed = [*find_formulas(prompt)] if formal.text_check == "formulas" else []
        # Whole numbers are searched for, so there "n = 3" is more often a trial than a claim.
        self._letters = {
            name
            for name in unknowns(formal.declarations).intersection(letters(*self.posed))
            if f" {name} Real)" in formal.declarations
        }
        self._has_value = bool(self.posed) and formal.goal == VALUE
        self._is_inequality = any(own.startswith(("(<", "(>")) for own in formal.premises[:1])
        self._has_solution_set = formal.checks[-1] == "equivalent" and len(formal.premises) == 1
        self.part_values = self._part_values()

    def shown_in(self, text: str) -> list[Shown]:
        # Only a story has units. Elsewhere, the words in "2 gives -8x" part two formulas.
        found = find_formulas(text) if self.posed else calculations_in(text)
        formulas = _with_alternatives_joined(text, found)
        own = [self._read(formula, text) for formula in formulas if self._says_something(formula)]
        # Beside "b = 2" and "c = 1", "a = 3" names a coefficient, even if the unknown is a.
        if any(_is_assignment(one.formula) and not one.is_read for one in own):
            return [Shown(o.formula, [], False) if _is_assignment(o.formula) else o for o in own]
        return own

    def may_be_tried(self, shown: Shown) -> bool:
        """Whether it gives a letter of the problem a value that is not known to be right."""
        is_ours = _is_assignment(shown.formula) and self._letters.intersection(
            letters(shown.formula)
        )
        return bool(is_ours) and not (
            shown.is_read and all(map(self.model.proves, shown.assertions))
        )

    def statement(self, formula: Formula) -> Assertion | None:
        """What a link, or a list of alternatives, says. None if the model does not speak of it."""
        with suppress(Unknown):
            if self._letters.issuperset(letters(formula)) and self.model.declares(term(formula)):
                return Assertion(term(formula), self._refutation(formula), _rounded(formula))
        return None

    def value(self, formula: Formula, refuted_by: Refutation) -> Assertion | None:
        """That an expression is what the problem asks for."""
        said = Relation(("=",), (Symbol(self.model.formal.goal), formula))
        with suppress(Unknown):
            if self._letters.issuperset(letters(formula)) and self.model.declares(term(said)):
                return Assertion(term(said), refuted_by, _rounded(said))
        return None

    def _says_something(self, formula: Formula) -> bool:
        if is_statement(formula):
            return any(isinstance(node, Relation) for node in nodes(formula))
        # "(2)" names an equation.
        bare = formula.operands[0] if is_a(formula, "()") else formula
        return bool(self.posed) and isinstance(bare, Operation) and literal(bare) is None

    def _read(self, formula: Formula, text: str) -> Shown:
        if not is_statement(formula):
            start, value = (formula.span or (0, 0))[0], evaluate(formula)
            is_whole = _BECOMES.search(text, max(start - 80, 0), start) and value is not None
            is_sure = is_whole and value not in self.part_values
            said = self.value(formula, "contradiction" if is_sure else "nothing")
            is_read = bool(said and self._has_value)
            return Shown(formula, [said] if said and is_read else [], is_read)
        parts = list(_parts(formula))
        found = [self.statement(part) for part in parts if letters(part)]
        is_sound = all(holds(part) for part in parts if not letters(part))
        if not self._letters.issuperset(letters(formula)):
            return Shown(formula, [], is_read=False)
        # "x = 5 or x = -5" follows from x = 5, and is no right step for that.
        is_hedged = is_a(formula, "or") and not self._has_solution_set
        is_read = all(found) and is_sound and not is_hedged
        return Shown(formula, [own for own in found if own], is_read)

    def _refutation(self, formula: Formula) -> Refutation:
        signs = formula.signs if isinstance(formula, Relation) else ()
        if not signs or any(is_a(node, "±") for node in nodes(formula)):
            return "inequivalence" if self._has_solution_set else "contradiction"
        if self._is_inequality and signs[0] not in ("=", "≠"):
            return "inequivalence"
        if self._is_inequality:
            # An equation may be set up to find the boundary.
            return "nothing"
        # An expression that is being simplified must stay the same for all values of its letters.
        left = self.value(formula.operands[0], "nothing")  # type: ignore[union-attr]
        is_rewritten = self._has_value and signs == ("=",) and literal(formula.operands[1]) != 0  # type: ignore[union-attr]
        is_whole = is_rewritten and left and self.model.entails(left.term)
        return "lack_of_support" if is_whole else "contradiction"

    def _part_values(self) -> set[Exact]:
        """The value of each operation in the problem's formulas."""
        known: dict[str, Exact] = {}
        for link in (link for own in self.posed for link in _parts(own)):
            match link:
                case Relation(("=",), (Symbol(name), definition)):
                    if (value := evaluate(definition, known)) is not None:
                        known[name] = value
        parts = (node for own in self.posed for node in nodes(own) if isinstance(node, Operation))
        values = (evaluate(node, known) for node in parts if not is_statement(node))
        return {value for value in values if value is not None}


def _is_assignment(formula: Formula) -> bool:
    """The like of x = 3, or of x = 3, y = 4."""
    if is_a(formula, ","):
        return all(map(_is_assignment, formula.operands))
    match formula:
        case Relation(("=",), (Symbol(), value)):
            return literal(value) is not None
    return False


def _parts(formula: Formula) -> Iterator[Formula]:
    """Each link of a chain or a list. Alternatives stay together."""
    if isinstance(formula, Relation):
        for sign, sides in zip(formula.signs, pairwise(formula.operands), strict=True):
            yield Relation((sign,), sides)
    elif is_a(formula, ","):
        yield from (part for own in formula.operands for part in _parts(own))
    else:
        yield formula


def _with_alternatives_joined(text: str, formulas: Iterable[Formula]) -> list[Formula]:
    """In LaTeX, the "or" between two equations stands outside their delimiters."""
    joined: list[Formula] = []
    for formula in formulas:
        start, end = formula.span or (0, 0)
        first, last = (joined[-1].span if joined else None) or (0, 0)
        is_alternative = joined and is_statement(formula) and is_statement(joined[-1])
        if is_alternative and _OR.fullmatch(text, last, start):
            earlier = joined.pop()
            others = earlier.operands if is_a(earlier, "or") else (earlier,)
            formula = operation("or", *others, formula)._replace(span=(first, end))
        joined.append(formula)
    return joined


def _rounded(formula: Formula) -> str | None:
    """Decimals may be rounded, and so may what was worked out from them."""
    numerals = [node.digits for node in nodes(formula) if isinstance(node, Number)]
    places = [len(own.partition(".")[2]) for own in numerals if "." in own]
    if not places:
        return None
    if not isinstance(formula, Relation) or formula.signs != ("=",):
        return "true"
    left, right = (f"(abs {term(side)})" for side in formula.operands)
    slack = f"(+ {number_term(Fraction(1, 10 ** max(places)))} (* 0.005 (+ {left} {right})))"
    return f"(< (abs {term(operation('-', *formula.operands))}) {slack})"
