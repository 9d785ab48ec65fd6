"""Whether an equation comes of the ones before it. That it is true does not show that."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from synth.formulas.comparing import same
from synth.formulas.numerals import Exact
from synth.formulas.prose import find_formulas
from synth.formulas.tree import (
    Formula,
    Operator,
    Relation,
    is_statement,
    letters,
    nodes,
    operation,
    span_of,
)
from synth.formulas.values import evaluate
from synth.solutions.refuting.polynomials import degree, gap
from synth.solutions.refuting.wording import named_moves

_ON_AN_EQUATION = re.compile(r"(?i)\b(?:sides?|equations?|inequality|by)\b")
_ORDINAL = re.compile(r"(?i)\b(?:the (first|second|third)|equation \(?(\d))\b\)?")
_PLACES = {"first": 0, "second": 1, "third": 2}
# Only so many of the last equations are tried.
_REMEMBERED = 6

_Sides = tuple[Formula, Formula]


class Moves:
    """Follows the equations of one solution, step by step."""

    def __init__(self, posed: Sequence[Formula]) -> None:
        self._posed = [*map(_sides, _equations(posed))]
        self._shown: list[_Sides] = []
        self._parts = _values_of_parts(posed)

    def are_sound(self, text: str, formulas: Sequence[Formula]) -> bool:
        """Whether each equation comes of the work so far, and by the moves that the text names."""
        if not self._parts:
            return True
        is_sound, done = True, 0
        for equation in _equations(formulas):
            start, end = span_of(equation)
            is_sound &= self._is_derived(equation) and self._is_as_told(equation, text[done:start])
            self._shown, done = [*self._shown[-_REMEMBERED:], _sides(equation)], end
            self._parts |= _values_of_parts([equation])
        return is_sound

    def _is_derived(self, equation: Relation) -> bool:
        left, right = _sides(equation)
        if same(left, right):
            # A miscopied expression may be expanded without a fault.
            return _value(left) in self._parts
        names, new = letters(equation), gap(equation)
        if names[1:] or not new or degree(new) < 2:
            return True
        # A slip in a quadratic may keep the one root that the problem allows.
        earlier = (own for own in (*self._posed, *self._shown) if letters(*own) == names)
        olds = [gap(Relation(("=",), own)) for own in earlier]
        return not olds or any(old is None or (old and old.monic() == new.monic()) for old in olds)

    def _is_as_told(self, equation: Relation, lead: str) -> bool:
        """Whether each move that the words before it name gives the equation."""
        return not self._posed or all(
            any(_match(result, equation) for result in self._results(operator, told))
            for operator, told in named_moves(lead)
            if _ON_AN_EQUATION.search(told)
        )

    def _results(self, operator: Operator, told: str) -> Iterator[_Sides]:
        """All that the words may lead to."""
        places = [_PLACES.get(word.lower(), int(n or 0) - 1) for word, n in _ORDINAL.findall(told)]
        named = [self._posed[place] for place in places if 0 <= place < len(self._posed)]
        sources: Sequence[_Sides] = named or [*self._posed, *self._shown]
        operands = (own for own in find_formulas(_ORDINAL.sub("", told)) if not is_statement(own))
        if operand := next(operands, None):
            pairs = [(own, (operand, operand)) for own in sources]
        else:
            pairs = [*permutations(sources, 2)]
        for (left, right), (by_left, by_right) in pairs:
            yield operation(operator, left, by_left), operation(operator, right, by_right)


def _equations(formulas: Iterable[Formula]) -> list[Relation]:
    return [own for own in formulas if isinstance(own, Relation) and letters(own)]


def _sides(equation: Relation) -> _Sides:
    return equation.operands[0], equation.operands[-1]


def _match(result: _Sides, equation: Relation) -> bool:
    shown = _sides(equation)
    return any(all(map(same, result, own)) for own in (shown, shown[::-1]))


def _value(formula: Formula) -> Exact | None:
    """At a point that is unlikely to make two different expressions equal."""
    return evaluate(formula, {name: Fraction(ord(name[0]), 17) for name in letters(formula)})


def _values_of_parts(formulas: Iterable[Formula]) -> set[Exact]:
    parts = (node for own in formulas for node in nodes(own) if not is_statement(node))
    return {sign * value for value in map(_value, parts) if value is not None for sign in (1, -1)}
