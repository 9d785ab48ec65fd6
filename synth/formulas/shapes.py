"""Quick reading, with no spans. Parsing is slow, so a shape such as `_ × (_)` is parsed once."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import itemgetter

from synth.formulas.grammar import MAX_TOKENS, parse
from synth.formulas.numerals import DECIMAL, DECIMALS
from synth.formulas.tokens import FUNCTIONS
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

# A hole is a numeral, or what stands in brackets, however they nest, unless it has a comma.
_NESTED = reduce(lambda inner, _: rf"(?:[^(),]++|\({inner}\))++", range(8), "[^(),]++")
_HOLE = re.compile(
    rf"((?<=\()(?<![xX] \(){_NESTED}(?=\))|(?=[0-9.])(?<![\^0-9])(?<![0-9] )(?:{DECIMAL}))"
)
_SIGNS = re.compile(" ([-+]) ")
_GROUPING = re.compile(r"[(\[{|,=<>≤≥±]|or|\\pm|\\[lg]e")
# These bind more loosely than a sum.
_LOOSE = ("mod", "∪")
# The grammar refuses these stand-ins wherever their size or their comma could change the reading.
_STAND_IN, _STAND_IN_WITH_COMMA = "22", "2,222"
# What these mean depends on their operands.
_NOT_BY_SHAPE = ("mixed", *{*FUNCTIONS.values()} - {"gcd", "lcm"})


@lru_cache(maxsize=1024)
def read(text: str, variables: frozenset[str] = frozenset(), latex: bool = False) -> Formula:
    """What `parse` gives, but with no spans. Raises `Unknown`."""
    latex = latex or "\\" in text or "{" in text
    if len(text) <= MAX_TOKENS:
        # A side comes again in the next step, and its shape in many other problems.
        sides = [_side(side, variables, latex) for side in text.split(" = ")]
        plain = [own for own in sides if own and not is_a(own, "mod")]
        if len(plain) == len(sides) > 1 and "," not in text.replace(", ", ""):
            return equation(*plain)
        if whole := _by_shape(text, variables, latex):
            return whole
    formula = parse(text, variables=variables, latex=latex)
    return rewritten(formula, lambda node: node._replace(span=None))


def _side(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    formula = _by_shape(text, variables, latex)
    return None if not formula or is_statement(formula) else formula


@lru_cache(maxsize=4096)
def _by_shape(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    if DECIMALS.fullmatch(text):
        return Number(text)
    first, *rest = _SIGNS.split(text)
    if rest and not _GROUPING.search(text):
        return _sum(first, rest, variables, latex)
    pieces = _HOLE.split(text)
    stand_in = _STAND_IN_WITH_COMMA if "," in text.replace(", ", "") else _STAND_IN
    between = tuple(pieces[::2])
    build = _shape(between, stand_in, variables.intersection("".join(between)), latex)
    fillings = [own for piece in pieces[1::2] if (own := _side(piece, variables, latex))]
    return build(fillings) if build and len(fillings) == len(pieces) // 2 else None


def _sum(first: str, rest: list[str], variables: frozenset[str], latex: bool) -> Formula | None:
    total = _side(first, variables, latex)
    for sign, text in zip(rest[::2], rest[1::2], strict=True):
        part = _side(text, variables, latex)
        if not (total and part) or is_a(total, *_LOOSE) or is_a(part, "+", "-", "±", *_LOOSE):
            return None
        total = Operation("+" if sign == "+" else "-", (total, part))
    return total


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
    return None if holes or any(is_a(node, *_NOT_BY_SHAPE) for node in nodes(shape)) else build


def _builder(node: Formula, holes: dict[Span | None, int]) -> _Builder:
    if isinstance(node, Number) and node.span in holes:
        return itemgetter(holes.pop(node.span))
    if isinstance(node, Number | Symbol):
        leaf = node._replace(span=None)
        return lambda _: leaf
    parts = [_builder(operand, holes) for operand in node.operands]
    if isinstance(node, Relation):
        signs = node.signs
        return lambda fillings: Relation(signs, tuple([part(fillings) for part in parts]))
    operator = node.operator
    return lambda fillings: Operation(operator, tuple([part(fillings) for part in parts]))
