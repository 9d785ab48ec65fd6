"""The numbers of a text, and the calculations that lead from some of them to others."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from synth.formulas.links import Link, find_links
from synth.formulas.numerals import read_number
from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    letters,
    literal,
    nodes,
    without_units,
)
from synth.formulas.values import evaluate
from synth.solutions.endings import ending_of
from synth.solutions.injection.numerals import find_numerals
from synth.solutions.injection.steps import MARK

_NAMES_AN_UNKNOWN = re.compile(r"\b[Ll]et (?!us|me)|\dx\b")


class Calculation(NamedTuple):
    """`result` is the size of what the author wrote, which need not be what `formula` gives."""

    formula: Formula
    result: Fraction
    holds: bool

    @property
    def operands(self) -> list[Fraction]:
        parts = nodes(self.formula)
        return sorted(Fraction(node.value) for node in parts if isinstance(node, Number))


class Working(NamedTuple):
    numbers: frozenset[Fraction]
    calculations: tuple[Calculation, ...]
    has_algebra: bool

    @property
    def results(self) -> set[Fraction]:
        return {own.result for own in self.calculations}

    @property
    def calculated_with(self) -> set[Fraction]:
        """Every operand and result, and the value of every part of a calculation."""
        parts = (node for own in self.calculations for node in nodes(own.formula))
        return self.results | {size for node in parts if (size := _size(node)) is not None}


# All the solutions of one problem have the same references.
@lru_cache(maxsize=256)
def read_working(text: str) -> Working:
    # GSM8K's marks hold calculations that the sentence around them may garble.
    text = ".\n".join([MARK.sub("", text), *MARK.findall(text)])
    links = find_links(text)
    sides = [side for link in links for side in (link.left, link.right)]
    return Working(
        frozenset(numeral.value for numeral in find_numerals(text) if not numeral.is_label),
        tuple(filter(None, map(_calculation, links))),
        any(isinstance(side, Operation) and letters(side) for side in sides)
        or bool(_NAMES_AN_UNKNOWN.search(text)),
    )


def answer_size(text: str) -> Fraction | None:
    value = read_number(ending_of(text).answer or "")
    return None if value is None else abs(Fraction(value))


def _calculation(link: Link) -> Calculation | None:
    value, written = _size(link.left), literal(without_units(link.right))
    if link.sign not in ("=", "≈") or isinstance(without_units(link.left), Number):
        return None
    if value is None or evaluate(link.right) is None:
        return None
    if written is None:
        # "3 + 4 = 7 + 2 = 9" may be a running total.
        return Calculation(link.left, value, holds=True)
    return Calculation(link.left, abs(Fraction(written)), link.truth != "false")


def _size(formula: Formula) -> Fraction | None:
    value = evaluate(formula)
    return None if value is None else abs(Fraction(value))
