"""Arithmetic as a tree whose leaves remember where they were written."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from synth.errors import Redraw
from synth.sources.worked.numerals import Numeral

MAX_TOKENS = 80

_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_PRECEDENCE = ("+-", "*/")


@dataclass(frozen=True)
class Sign:
    """An operator or a bracket, with its place in the line. One that is only implied is empty."""

    symbol: str
    start: int = 0
    end: int = 0


@dataclass(frozen=True, eq=False)
class Operation:
    sign: Sign
    left: "Expression"
    right: "Expression"


# A bare Fraction is a number that the author did not write, such as the 100 of a percent sign.
Expression = Operation | Numeral | Fraction
Token = Sign | Numeral | Fraction


def parse(tokens: Sequence[Token]) -> Expression | None:
    """The tree of `sum: product (+|- product)*; product: atom (*|/ atom)*; atom: n | (sum)`."""
    if len(tokens) > MAX_TOKENS:
        raise Redraw("too_large", f"a calculation has more than {MAX_TOKENS} numbers and signs")
    rest = list(reversed(tokens))

    def take(symbols: str) -> Sign | None:
        if rest and isinstance(sign := rest[-1], Sign) and sign.symbol in symbols:
            rest.pop()
            return sign
        return None

    def atom() -> Expression:
        if take("("):
            inner = chain(0)
            if take(")"):
                return inner
        elif rest and not isinstance(number := rest.pop(), Sign):
            return number
        raise SyntaxError

    def chain(level: int) -> Expression:
        if level == len(_PRECEDENCE):
            return atom()
        tree = chain(level + 1)
        while sign := take(_PRECEDENCE[level]):
            tree = Operation(sign, tree, chain(level + 1))
        return tree

    try:
        tree = chain(0)
    except SyntaxError:
        return None
    return None if rest else tree


def evaluate(
    tree: Expression, value_of: Callable[[Numeral], Fraction] = lambda numeral: numeral.value
) -> Fraction | None:
    """The exact value; None after a division by zero."""
    if isinstance(tree, Numeral):
        return value_of(tree)
    if not isinstance(tree, Operation):
        return tree
    left, right = evaluate(tree.left, value_of), evaluate(tree.right, value_of)
    if left is None or right is None or (tree.sign.symbol == "/" and not right):
        return None
    return _OPERATIONS[tree.sign.symbol](left, right)


def nodes(tree: Expression) -> Iterator[Expression]:
    """Every part of the tree, in the order in which it is written."""
    if isinstance(tree, Operation):
        yield from nodes(tree.left)
        yield tree
        yield from nodes(tree.right)
    else:
        yield tree


def operands(tree: Expression) -> list[Numeral]:
    return [node for node in nodes(tree) if isinstance(node, Numeral)]


def operations(tree: Expression) -> list[Operation]:
    return [node for node in nodes(tree) if isinstance(node, Operation)]


def replaced(tree: Expression, old: Expression, new: Expression) -> Expression:
    if tree is old:
        return new
    if isinstance(tree, Operation):
        return Operation(tree.sign, replaced(tree.left, old, new), replaced(tree.right, old, new))
    return tree


def prefix(tree: Expression, leaf: Callable[[Numeral | Fraction], str]) -> str:
    """The tree as an SMT-LIB term."""
    if isinstance(tree, Operation):
        return f"({tree.sign.symbol} {prefix(tree.left, leaf)} {prefix(tree.right, leaf)})"
    return leaf(tree)


def infix(tree: Expression, leaf: Callable[[Numeral | Fraction], str], level: int = 0) -> str:
    """The tree as plain arithmetic, with only the brackets that it needs."""
    if not isinstance(tree, Operation):
        return leaf(tree)
    own = int(tree.sign.symbol in _PRECEDENCE[1])
    text = f"{infix(tree.left, leaf, own)} {tree.sign.symbol} {infix(tree.right, leaf, own + 1)}"
    return f"({text})" if own < level else text
