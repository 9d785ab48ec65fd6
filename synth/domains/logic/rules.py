"""The shapes of rules, and every move that SymPy's truth tables allow with them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any, NamedTuple, TypeAlias

from sympy import And, Equivalent, Implies, Or, Symbol, Xor

OPERANDS = A, B, C = Symbol("A"), Symbol("B"), Symbol("C")

FORMULAS = {
    "fact": A,
    "implies": Implies(A, B),
    "or": Or(A, B),
    "xor": Xor(A, B),
    "iff": Equivalent(A, B),
    "implies_and": Implies(A, And(B, C)),
    "implies_or": Implies(A, Or(B, C)),
    "implies_xor": Implies(A, Xor(B, C)),
    "and_implies": Implies(And(A, B), C),
    "or_implies": Implies(Or(A, B), C),
    "xor_implies": Implies(Xor(A, B), C),
}

# An operand's place, or a connective with its two sides.
Tree: TypeAlias = "int | tuple[str, Tree, Tree]"

_CONNECTIVES = {Implies: "implies", And: "and", Or: "or", Xor: "xor", Equivalent: "iff"}
_SYMBOLS = {"implies": "→", "and": "∧", "or": "∨", "xor": "⊕", "iff": "↔"}


@dataclass(frozen=True)
class Shape:
    name: str
    tree: Tree
    size: int
    models: frozenset[tuple[bool, ...]]

    @property
    def connective(self) -> str:
        """The word that stands out when the rule is quoted."""
        return self.name.replace("implies", "").strip("_") or self.name

    def is_condition(self, place: int) -> bool:
        """Whether an operand stands before the arrow, so that concluding it reasons backwards."""
        return "implies" in self.name and (
            place == 0 or (place == 1 and self.name.endswith("_implies"))
        )


class Look(NamedTuple):
    """What shows in a step without reasoning."""

    connective: str
    operands: int
    facts: int


@dataclass(frozen=True)
class Move:
    """From the truth of some operands of a rule to that of another; None leaves it open."""

    shape: str
    known: tuple[tuple[int, bool], ...]
    target: int
    value: bool | None

    @cached_property
    def look(self) -> Look:
        return Look(SHAPES[self.shape].connective, SHAPES[self.shape].size, len(self.known))


def _tree(formula: Any) -> Tree:
    if formula in OPERANDS:
        return OPERANDS.index(formula)
    return _CONNECTIVES[type(formula)], _tree(formula.args[0]), _tree(formula.args[1])


def _shape(name: str, formula: Any) -> Shape:
    size = len(formula.free_symbols)
    rows = product((False, True), repeat=size)
    models = [row for row in rows if formula.subs(dict(zip(OPERANDS, row, strict=False)))]
    return Shape(name, _tree(formula), size, frozenset(models))


def _possible(shape: Shape, known: tuple[tuple[int, bool], ...], target: int) -> set[bool]:
    return {row[target] for row in shape.models if all(row[i] == value for i, value in known)}


def _moves(shape: Shape) -> Iterator[Move]:
    """Each sound move that needs all its facts, and each one that leaves its target open."""
    for target in range(shape.size):
        others = [place for place in range(shape.size) if place != target]
        for count in range(1, shape.size):
            for places, values in product(
                combinations(others, count), product((True, False), repeat=count)
            ):
                known = tuple(zip(places, values, strict=True))
                possible = _possible(shape, known, target)
                fewer = combinations(known, count - 1)
                if len(possible) == 2:
                    yield Move(shape.name, known, target, None)
                elif possible and all(len(_possible(shape, part, target)) == 2 for part in fewer):
                    yield Move(shape.name, known, target, possible.pop())


def notation(tree: Tree) -> str:
    if isinstance(tree, int):
        return str(OPERANDS[tree])
    sides = [notation(s) if isinstance(s, int) else f"({notation(s)})" for s in tree[1:]]
    return f" {_SYMBOLS[tree[0]]} ".join(sides)


SHAPES = {name: _shape(name, formula) for name, formula in FORMULAS.items()}
_MOVES = [move for shape in SHAPES.values() for move in _moves(shape)]
SOUND = [move for move in _MOVES if move.value is not None]
DEAD_ENDS = [move for move in _MOVES if move.value is None]
OUTCOME = {(move.shape, move.known, move.target): move.value for move in _MOVES}

RULES = {
    **{name: notation(shape.tree) for name, shape in SHAPES.items() if name != "fact"},
    **{
        f"{name}_backward": f"{notation(shape.tree)}, concluding about its condition"
        for name, shape in SHAPES.items()
        if "implies" in name
    },
    "undetermined": "the premises leave the statement open",
}
