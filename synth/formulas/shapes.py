"""Quick reading, without spans. Parsing is slow, and many formulas differ only in numerals."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

from synth.formulas.grammar import MAX_FORMULA, parse
from synth.formulas.numerals import DECIMAL
from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    Relation,
    Span,
    Symbol,
    Unknown,
    equation,
    is_a,
    is_statement,
    nodes,
    rewritten,
)

_Builder = Callable[[Sequence[Formula]], Formula]

_NUMERAL = re.compile(rf"(?=[0-9.])(?<![\^0-9])({DECIMAL})")
# The grammar refuses these wherever their size or their commas could change the reading.
_STAND_IN, _STAND_IN_WITH_COMMA = "22", "2,222"


@lru_cache(maxsize=1024)
def read(text: str, variables: frozenset[str] = frozenset(), latex: bool = False) -> Formula:
    """What `parse` gives, but with no spans. Raises `Unknown`."""
    latex = latex or "\\" in text or "{" in text
    if len(text) <= MAX_FORMULA:
        # A side comes again in the next step, and its shape in many other problems.
        sides = [_by_shape(side, variables, latex) for side in text.split(" = ")]
        plain = [own for own in sides if own and not is_statement(own) and not is_a(own, "mod")]
        if len(plain) == len(sides) > 1:
            return equation(*plain)
        if whole := _by_shape(text, variables, latex):
            return whole
    formula = parse(text, variables=variables, latex=latex)
    return rewritten(formula, lambda node: node._replace(span=None))


@lru_cache(maxsize=1024)
def _by_shape(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    pieces = _NUMERAL.split(text)
    stand_in = _STAND_IN_WITH_COMMA if "," in text.replace(", ", "") else _STAND_IN
    build = _shape(tuple(pieces[::2]), stand_in, variables, latex)
    return build([*map(Number, pieces[1::2])]) if build else None


@lru_cache(maxsize=20_000)
def _shape(
    between: tuple[str, ...], stand_in: str, variables: frozenset[str], latex: bool
) -> _Builder | None:
    holes: dict[Span | None, int] = {}
    end = 0
    for index, piece in enumerate(between[:-1]):
        end += len(piece) + len(stand_in)
        holes[end - len(stand_in), end] = index
    try:
        shape = parse(stand_in.join(between), variables=variables, latex=latex)
    except Unknown:
        return None
    build = _builder(shape, holes)
    # A stand-in may have become part of something else, such as a subscript.
    return None if holes or any(is_a(node, "mixed") for node in nodes(shape)) else build


def _builder(node: Formula, holes: dict[Span | None, int]) -> _Builder:
    if isinstance(node, Number) and node.span in holes:
        return itemgetter(holes.pop(node.span))
    if isinstance(node, Number | Symbol):
        leaf = node._replace(span=None)
        return lambda _: leaf
    parts = [_builder(operand, holes) for operand in node.operands]
    if isinstance(node, Relation):
        signs = node.signs
        return lambda numerals: Relation(signs, tuple([part(numerals) for part in parts]))
    operator = node.operator
    return lambda numerals: Operation(operator, tuple([part(numerals) for part in parts]))
