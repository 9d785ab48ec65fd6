"""A line's calculations as formula trees, whose leaves are the line's own numerals."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from synth.errors import Redraw
from synth.formulas.shapes import read
from synth.formulas.tree import Formula, Number, Operation, Unknown, is_a, nodes, rewritten
from synth.formulas.values import Calculator
from synth.sources.worked.numerals import Numeral

MAX_TOKENS = 80


def parse(tokens: Sequence[str | Number]) -> Formula | None:
    """The tree of numbers, brackets and + - * ÷. The brackets leave no node."""
    if len(tokens) > MAX_TOKENS:
        raise Redraw("too_large", f"a calculation has more than {MAX_TOKENS} numbers and signs")

    def filled(node: Formula) -> Any:
        if isinstance(node, Number):
            return tokens[int(node.digits)]
        return node.operands[0] if is_a(node, "()") else node

    places = [own if isinstance(own, str) else str(place) for place, own in enumerate(tokens)]
    try:
        return rewritten(read("".join(places)), filled)
    except Unknown:
        return None


class _WithValues(Calculator):
    def __init__(self, value_of: Callable[[Numeral], Fraction]) -> None:
        super().__init__({})
        self._value_of = value_of

    def value(self, formula: Formula) -> Any:
        return self._value_of(formula) if isinstance(formula, Numeral) else super().value(formula)


def evaluate(
    tree: Formula, value_of: Callable[[Numeral], Fraction] = lambda numeral: numeral.value
) -> Fraction | None:
    """The exact value; None after a division by zero."""
    try:
        return Fraction(_WithValues(value_of).value(tree))
    except Unknown:
        return None


def operands(tree: Formula) -> list[Numeral]:
    """The numbers that the author wrote, which the 100 of a percent sign is not."""
    return [node for node in nodes(tree) if isinstance(node, Numeral)]


def operations(tree: Formula) -> list[Operation]:
    """In the order in which their signs are written."""
    if not isinstance(tree, Operation):
        return []
    return [*operations(tree.operands[0]), tree, *operations(tree.operands[1])]


def replaced(tree: Formula, old: Formula, new: Formula) -> Formula:
    return rewritten(tree, lambda node: new if node == old else node)
