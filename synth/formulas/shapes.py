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
    Sign,
    Span,
    Symbol,
    Unknown,
    is_a,
    is_statement,
    letters,
    nodes,
    operation,
    rewritten,
)

_Builder = Callable[[Sequence[Formula]], Formula]

# A hole is a numeral, or what stands in brackets, however they nest, unless it has a comma.
_NESTED = reduce(lambda inner, _: rf"(?:[^(),]++|\({inner}\))++", range(8), "[^(),]++")
_HOLE = re.compile(
    rf"((?<=\()(?<![xX] \(){_NESTED}(?=\))|(?=[0-9.])(?<![\^0-9])(?<![0-9] )(?:{DECIMAL}))"
)
_GROUP = reduce(lambda inner, _: rf"[({{](?:[^(){{}}]++|{inner})*+[)}}]", range(8), "(?!)")
_TERM = re.compile(rf"(^| [-+] )((?:[^(){{}}| ]++| (?![-+] )|{_GROUP})++)")
_RELATION = re.compile(r"(?:^| )([=≤≥]|[<>]=?|\\[lg]e) ")
# A side that cannot be read, such as f(2), and that has no bearing on the others.
_CLOSED = re.compile(
    rf"(?!.*(?:[=<>≤≥≠≈≡]|\\[lgn][et]q?(?![a-z])|\\approx|\\equiv|mod))(?:[^][(){{}},]++|{_GROUP})*+",
    re.DOTALL,
)
_REMARK = re.compile(r"\([^(),=]+ = [^(),]+\)")
_CALLED = re.compile(r"(\w)(?:\^\S+)? ?(?:\\left)?\(")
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
    signs, sides = read_chain(text[1:-1] if _REMARK.fullmatch(text) else text, variables, latex)
    # Whether 1,234 is a number depends on all that stands around it.
    if sides and None not in sides and not ("," in text and _TIGHT_COMMA.search(text)):
        return Relation(signs, sides) if signs else sides[0]  # type: ignore[arg-type,return-value]
    quick = _by_shape(text, variables, latex) if len(text) <= MAX_TOKENS else None
    if isinstance(outcome := quick or _tree_or_cause(text, variables, latex), str):
        raise Unknown(outcome)
    return outcome


def read_chain(
    text: str, variables: frozenset[str], latex: bool
) -> tuple[tuple[Sign, ...], tuple[Formula | None, ...]]:
    """The signs and sides of `a = b < c`, with None for a side that cannot be read.

    Both are empty if the text can only be read as a whole. A side comes again in the next step,
    and its shape in many other problems.
    """
    if len(text) > MAX_TOKENS:
        return (), ()
    pieces, sides, called = _RELATION.split(text), [], []
    for piece in pieces[::2]:
        side = _part(piece, variables, latex)
        if not side and _CLOSED.fullmatch(piece):
            outcome = _tree_or_cause(piece, variables, latex)
            side = None if isinstance(outcome, str) else outcome
            called += [] if side else _CALLED.findall(piece)
        elif not side:
            return (), ()
        if isinstance(side, Operation) and side.operator in ("mod", "or"):
            return (), ()
        sides.append(side)
    # That a(b + c) is a product may show only on another side.
    if called and not {*called}.isdisjoint(letters(*filter(None, sides))):
        return (), ()
    signs: Any = tuple([SPELLINGS[sign][1] for sign in pieces[1::2]])
    return signs, tuple(sides)


# What cannot be read, such as f(2) or AB, comes as often as what can.
@lru_cache(maxsize=4096)
def _tree_or_cause(text: str, variables: frozenset[str], latex: bool) -> Formula | str:
    try:
        formula = parse(text, variables=variables, latex=latex)
    except Unknown as error:
        return str(error)
    return rewritten(formula, lambda node: node._replace(span=None))


@lru_cache(maxsize=4096)
def _part(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    """An expression; None if there is no quick way to it."""
    if DECIMALS.fullmatch(text):
        return Number(text)
    if text.startswith("\\boxed{") and text.count("}") == 1 and text.endswith("}"):
        return _part(text[text.index("{") + 1 : -1], variables, latex)
    if (" + " in text or " - " in text) and (whole := _as_a_sum(text, variables, latex)):
        return whole
    formula = _by_shape(text, variables, latex)
    return None if not formula or is_statement(formula) else formula


def _as_a_sum(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    """Terms have far fewer shapes than sums have."""
    pieces = _TERM.split(text)
    if len(pieces) < 7 or any(pieces[::3]) or ("," in text and _TIGHT_COMMA.search(text)):
        return None
    whole = None
    for sign, written in zip(pieces[1::3], pieces[2::3], strict=True):
        term = _part(written, variables, latex)
        if not term or is_a(term, "+", "-", "±", *_LOOSE):
            return None
        whole = operation("+" if "+" in sign else "-", whole, term) if whole else term
    return whole


def _by_shape(text: str, variables: frozenset[str], latex: bool) -> Formula | None:
    pieces = _HOLE.split(text)
    between = tuple(pieces[::2])
    stand_in = _STAND_IN_WITH_COMMA if "," in text and _TIGHT_COMMA.search(text) else _STAND_IN
    build = _shape(between, stand_in, variables and variables.intersection("".join(between)), latex)
    if not build:
        return None
    fillings: Any = [_part(piece, variables, latex) for piece in pieces[1::2]]
    return None if None in fillings else build(fillings)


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
    operator, first, last = node.operator, parts[0], parts[-1]
    if len(parts) == 2:  # Most have two, and this spares them a loop.
        return lambda fillings: operation(operator, first(fillings), last(fillings))
    return lambda fillings: Operation(operator, tuple([part(fillings) for part in parts]))
