"""Quick reading, with no spans. Parsing is slow, so a shape such as `_ × (_)` is parsed once."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import itemgetter
from typing import Any

from synth.formulas.grammar import MAX_TOKENS, parse
from synth.formulas.numerals import DECIMAL, DECIMALS
from synth.formulas.tokens import FUNCTIONS, SPELLINGS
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
    nodes,
    rewritten,
)

_Builder = Callable[[Sequence[Formula]], Formula]

# A hole is a numeral, or what stands in brackets, however they nest, unless it has a comma.
_NESTED = reduce(lambda inner, _: rf"(?:[^(),]++|\({inner}\))++", range(8), "[^(),]++")
_HOLE = re.compile(
    rf"((?<=\()(?<![xX] \(){_NESTED}(?=\))|(?=[0-9.])(?<![\^0-9])(?<![0-9] )(?:{DECIMAL}))"
)
_SIGNS_AND_BRACKETS = re.compile(r" [-+] |[(){}]")
_RELATION = re.compile(r" ([=≤≥]|[<>]=?|\\[lg]e) ")
_TIGHT_COMMA = re.compile(",[0-9]")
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
    if not text or text.startswith("="):
        raise Unknown("is not a formula")
    if len(text) <= MAX_TOKENS:
        # Whether 1,234 is a number depends on all that stands around it.
        if not _TIGHT_COMMA.search(text) and (
            whole := _by_sides(text, variables, latex) or _by_first_side(text, variables, latex)
        ):
            return whole
        if whole := _by_shape(text, variables, latex):
            return whole
    return _parsed(text, variables, latex)


def _parsed(text: str, variables: frozenset[str], latex: bool) -> Formula:
    if isinstance(outcome := _tree_or_cause(text, variables, latex), str):
        raise Unknown(outcome)
    return outcome


# What cannot be read, such as f(2) or AB, comes as often as what can.
@lru_cache(maxsize=4096)
def _tree_or_cause(text: str, variables: frozenset[str], latex: bool) -> Formula | str:
    try:
        formula = parse(text, variables=variables, latex=latex)
    except Unknown as error:
        return str(error)
    return rewritten(formula, lambda node: node._replace(span=None))


def _by_first_side(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    """`f(2) = 3 + 4 = 7` can be read just if `f(2) = 1` can, since numbers settle no doubt."""
    first, has_more, rest = text.partition(" = ")
    later = _by_sides(f"1 = {rest}", variables, latex) if has_more else None
    if not isinstance(later, Relation) or {*letters(later)} - {"π"}:
        return None
    start = _parsed(f"{first} = 1", variables, latex)
    if not isinstance(start, Relation) or start.signs != ("=",):
        return None
    return Relation(later.signs, (start.operands[0], *later.operands[1:]))


def _by_sides(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    """A side comes again in the next step, and its shape in many other problems."""
    pieces = _RELATION.split(text)
    if pieces[1:] and pieces[0].count("(") > pieces[0].count(")"):
        # A calculation may stand in the brackets of a remark.
        is_remark = text.startswith("(") and text.endswith(")")
        return _by_sides(text[1:-1], variables, latex) if is_remark else None
    sides = [_part(side, variables, latex) for side in pieces[::2]]
    plain = [own for own in sides if own and not is_a(own, "mod")]
    if len(plain) < len(sides):
        return None
    signs: Any = tuple([SPELLINGS[sign][1] for sign in pieces[1::2]])
    return Relation(signs, tuple(plain)) if signs else plain[0]


@lru_cache(maxsize=4096)
def _part(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    if DECIMALS.fullmatch(text):
        return Number(text)
    if text.startswith("\\boxed{") and text.count("}") == 1 and text.endswith("}"):
        return _part(text[text.index("{") + 1 : -1], variables, latex)
    formula = _as_a_sum(text, variables, latex) or _by_shape(text, variables, latex)
    return None if not formula or is_statement(formula) else formula


def _as_a_sum(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    """Its last term, and all before that. Terms have far fewer shapes than sums have."""
    depth, last = 0, None
    for found in _SIGNS_AND_BRACKETS.finditer(text):
        depth += (found[0] in "({") - (found[0] in ")}")
        last = found if not depth and found[0][1:] else last
    if not last or "|" in text or "vert" in text:
        return None
    left, right = (
        _part(own, variables, latex) for own in (text[: last.start()], text[last.end() :])
    )
    if not (left and right) or is_a(left, *_LOOSE) or is_a(right, "+", "-", "±", *_LOOSE):
        return None
    return Operation("+" if "+" in last[0] else "-", (left, right))


def _by_shape(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    pieces = _HOLE.split(text)
    between = tuple(pieces[::2])
    stand_in = _STAND_IN_WITH_COMMA if _TIGHT_COMMA.search(text) else _STAND_IN
    build = _shape(between, stand_in, variables and variables.intersection("".join(between)), latex)
    if not build:
        return None
    fillings = [own for piece in pieces[1::2] if (own := _part(piece, variables, latex))]
    return build(fillings) if len(fillings) == len(pieces) // 2 else None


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
