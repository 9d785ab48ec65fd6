"""Quantifiers written out over the named individuals and enough unnamed ones.

Without equality, and with no "some" that depends on an "all", statements that have a model have one
made of the named individuals and one witness for each "some". So the written-out statements are
satisfiable exactly when the originals are, and the verifier needs no quantifiers.
"""

from collections.abc import Callable, Sequence

from synth.domains.first_order.syntax import (
    EQUALS,
    QUANTIFIERS,
    Formula,
    constants,
    parts,
    substituted,
)

_OPERATORS = {"implies": "=>", "iff": "="}


class Ungroundable(ValueError):
    pass


def witnesses(formula: Formula, true: bool = True, general: frozenset[str] = frozenset()) -> int:
    """How many unnamed individuals it may take to make the formula true, or else false.

    `general` has the variables around it that range over everyone.
    """
    operator = formula[0]
    if operator == "atom":
        if formula[1] == EQUALS:
            raise Ungroundable("uses equality")
        return 0
    if operator in QUANTIFIERS:
        if (operator == "all") == true:
            return witnesses(formula[2], true, general | {formula[1]})
        if not general.isdisjoint(constants(formula)):
            raise Ungroundable("has a 'some' that depends on an 'all'")
        return 1 + witnesses(formula[2], true, general - {formula[1]})
    signs = {"not": [not true], "implies": [not true, true]}.get(operator)
    if operator in ("xor", "iff"):
        return sum(_either_way(part, general) for part in formula[1:])
    values = signs or [true] * len(formula[1:])
    return sum(witnesses(p, value, general) for p, value in zip(formula[1:], values, strict=True))


def _either_way(formula: Formula, general: frozenset[str]) -> int:
    """The same count for both truth values, in one pass: two would double at each level."""
    if formula[0] == "atom":
        return witnesses(formula)
    if formula[0] not in QUANTIFIERS:
        return sum(_either_way(part, general) for part in formula[1:])
    if not general.isdisjoint(constants(formula)):
        raise Ungroundable("has a 'some' that depends on an 'all'")
    return 1 + _either_way(formula[2], general | {formula[1]})


def size(formula: Formula, individuals: int) -> int:
    """The atoms in its written-out form, counted without writing it."""
    inside = sum(size(part, individuals) for part in parts(formula)) or 1
    return inside * individuals if formula[0] in QUANTIFIERS else inside


def grounded(formula: Formula, individuals: Sequence[str]) -> Formula:
    """No individual may be spelt like a variable."""
    if formula[0] == "atom":
        return formula
    if formula[0] not in QUANTIFIERS:
        return formula[0], *[grounded(part, individuals) for part in formula[1:]]
    body = grounded(formula[2], individuals)
    cases = [substituted(body, {formula[1]: individual}) for individual in individuals]
    return cases[0] if len(cases) == 1 else ("and" if formula[0] == "all" else "or", *cases)


def term(formula: Formula, atom: Callable[[Formula], str]) -> str:
    """In SMT-LIB. Its quantifiers must have been written out."""
    if formula[0] == "atom":
        return atom(formula)
    operands = " ".join([term(part, atom) for part in parts(formula)])
    return f"({_OPERATORS.get(formula[0], formula[0])} {operands})"
