"""The claims in a text, one link `a = b` at a time, and what can be said of each on its own."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple
from zlib import crc32

from synth.formulas.comparing import same
from synth.formulas.numerals import Exact
from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    Relation,
    is_a,
    letters,
    literal,
    nodes,
    number,
    operation,
    rewritten,
)
from synth.formulas.units import find_calculations
from synth.formulas.values import COMPARISONS, evaluate

# "equation" holds only for some values of its letters. "open" is rounded, or cannot be judged.
Truth = Literal["true", "false", "equation", "open"]

# Two different polynomials that people write will not agree at all of these.
_POINTS = (Fraction(17, 7), Fraction(-31, 13), Fraction(59, 11), Fraction(7, 19), Fraction(3))
_LABEL = re.compile(r"(?:\\[(\[])?\W*(?P<label>[^=]*[A-Za-z][^=]*?) ?&?=(?:[^=]*=)?[ \\$]*\Z")
_MIRRORED = str.maketrans("<>", "><")
_ALGEBRAIC = {"+", "-", "*", "÷", "/", "run", "neg", "()", "^", "√"}


class Link(NamedTuple):
    """`is_first` if no value stands before `left`. A congruence has the remainder as its `left`."""

    left: Formula
    sign: str
    right: Formula
    truth: Truth
    is_first: bool


def find_links(text: str) -> list[Link]:
    return links_of(text, find_calculations(text))


def links_of(text: str, formulas: Iterable[Formula]) -> list[Link]:
    """The links of the formulas that were found in a text."""
    links, earlier = list[Link](), None
    for formula in formulas:
        if earlier and _carries_on(text, earlier, formula):
            left, right = _sides(earlier)[-1], _sides(formula)[0]
            links += _links(Relation(("=",), (left, right)))
        links += _links(formula)
        earlier = formula
    return links


def rewrites(earlier: Link, later: Link) -> bool:
    """Whether both are one equation or inequality, with terms moved or both sides scaled."""
    before, after = _differences(earlier.left, earlier.right), _differences(later.left, later.right)
    if not before or not after or not all(before):
        return False
    ratios = {Fraction(new, old) for old, new in zip(before, after, strict=True)}
    if len(ratios) > 1 or not (ratio := ratios.pop()):
        return False
    return later.sign == (earlier.sign if ratio > 0 else earlier.sign.translate(_MIRRORED))


def combined(one: Link, other: Link, later: Link) -> Link | None:
    """The sum of multiples of two equations that gives a later one, if there is such a sum."""
    a, b, c = (_differences(own.left, own.right) for own in (one, other, later))
    if {one.sign, other.sign, later.sign} != {"="} or not (a and b and c):
        return None
    if not (determinant := a[0] * b[1] - a[1] * b[0]):
        return None
    factors = (c[0] * b[1] - c[1] * b[0]) / determinant, (a[0] * c[1] - a[1] * c[0]) / determinant
    if any(factors[0] * x + factors[1] * y != z for x, y, z in zip(a, b, c, strict=True)):
        return None
    left, right = (
        operation(
            "+", *[operation("*", number(f), side) for f, side in zip(factors, sides, strict=True)]
        )
        for sides in ((one.left, other.left), (one.right, other.right))
    )
    return Link(left, "=", right, "equation", is_first=True)


def _sides(formula: Formula) -> tuple[Formula, ...]:
    return formula.operands if isinstance(formula, Relation) else (formula,)


def _carries_on(text: str, earlier: Formula, later: Formula) -> bool:
    """As in "Total = 20 + 25", and on a later line "Total = 45"."""
    left, right = _sides(earlier)[-1], _sides(later)[0]
    # A bare share is the start of "40% of 50", which was not read to its end.
    if literal(_without_percent(left)) is not None or None in (evaluate(left), evaluate(right)):
        return False
    lines = (text[: (own.span or (0,))[0]].rpartition("\n")[2] for own in (earlier, later))
    one, other = (_LABEL.match(line[-200:]) for line in lines)
    return bool(one and other and one["label"] == other["label"])


def _links(formula: Formula) -> Iterator[Link]:
    match formula:
        case Operation("modulo", (Relation(("≡",), (left, right)), modulus)):
            yield _congruence(left, right, modulus)
        case Operation("," | "or", parts):
            yield from (link for part in parts for link in _links(part))
        case Relation(signs, sides):
            for place, (sign, (left, right)) in enumerate(zip(signs, pairwise(sides), strict=True)):
                left, right = _percent_as_meant(left, right)
                is_first = not place or evaluate(sides[place - 1]) is None
                yield Link(left, sign, right, _truth(left, sign, right), is_first)


def _congruence(left: Formula, right: Formula, modulus: Formula) -> Link:
    remainder = Operation("mod", (left, modulus), left.span)
    values = evaluate(remainder), evaluate(operation("mod", right, modulus))
    is_whole = all(isinstance(evaluate(side), int) for side in (left, right))
    if None in values or not is_whole:
        return Link(remainder, "≡", right, "open", is_first=True)
    sign = "=" if evaluate(right) == values[1] else "≡"
    return Link(remainder, sign, right, "true" if values[0] == values[1] else "false", True)


def _percent_as_meant(left: Formula, right: Formula) -> tuple[Formula, Formula]:
    """People write both "20% * 50 = 10" and "10 / 50 * 100 = 20%"."""
    if is_a(right, "%") and (value := evaluate(left)) != evaluate(right):
        for bare in (left, rewritten(left, _without_percent)):
            if value is not None and evaluate(bare) == evaluate(_without_percent(right)):
                return bare, _without_percent(right)
    return left, right


def _without_percent(node: Formula) -> Formula:
    return node.operands[0] if isinstance(node, Operation) and node.operator == "%" else node


def _truth(left: Formula, sign: str, right: Formula) -> Truth:
    if sign not in COMPARISONS:
        return "open"
    one, other = evaluate(left), evaluate(right)
    if one is not None and other is not None:
        if COMPARISONS[sign](one, other):
            return "true"
        # In "1 foot = 12 inches" and "day 2 = 5 + 3", the first number is no value.
        is_named = isinstance(left, Number) and sign == "="
        return "open" if is_named or _is_rounded(right, one) else "false"
    if {*letters(left, right)} - {"π"}:
        differences = _differences(left, right)
        if not differences:
            return "open"
        return "true" if sign == "=" and not any(differences) else "equation"
    parts = [node for side in (left, right) for node in nodes(side)]
    if sign != "=" or any(isinstance(n, Operation) and n.operator not in _ALGEBRAIC for n in parts):
        return "open"
    verdict = same(left, right)
    is_rounded = literal(right) is not None
    return "true" if verdict else "open" if verdict is None or is_rounded else "false"


def _is_rounded(written: Formula, value: Exact) -> bool:
    """Whether a numeral could be the value, rounded or cut at its last place."""
    if is_a(written, "%"):
        value *= 100
    shown = literal(bare := _without_percent(written))
    numerals = [node.digits for node in nodes(bare) if isinstance(node, Number)]
    if shown is None or len(numerals) > 1:
        return False
    unit = Fraction(1, 10 ** len(numerals[0].partition(".")[2]))
    return -unit < value - shown < unit


@lru_cache(maxsize=256)
def _differences(left: Formula, right: Formula) -> tuple[Fraction, ...]:
    """Of the two sides at fixed values of the letters; empty if they have no exact value there."""
    names, found = letters(left, right), []
    if "i" in names:
        return ()
    for point in _POINTS:
        values = {
            name: point + Fraction(crc32(f"{name}{point}".encode()) % 97, 23) for name in names
        }
        if (difference := evaluate(operation("-", left, right), values)) is None:
            return ()
        found.append(Fraction(difference))
    return tuple(found)
