"""Truth tables of formulas without quantifiers. A set of rows is held as the bits of a number."""

from collections.abc import Mapping, Sequence
from functools import cache, reduce
from operator import and_, or_

from synth.domains.first_order.syntax import Formula, atoms

MOST_ATOMS = 10


def columns_of(found: Sequence[Formula]) -> dict[Formula, int]:
    """For each of these atoms, the rows in which it is true."""
    return dict(zip(found, _columns(len(found)), strict=True))


def models(formula: Formula, columns: Mapping[Formula, int]) -> int:
    every_row: int = 2 ** (2 ** len(columns)) - 1
    return _rows_where(formula, columns) & every_row


def equivalent(one: Formula, other: Formula) -> bool:
    columns = columns_of(atoms(("and", one, other)))
    return models(one, columns) == models(other, columns)


@cache
def _columns(size: int) -> list[int]:
    return [sum(1 << row for row in range(1 << size) if row >> atom & 1) for atom in range(size)]


def _rows_where(formula: Formula, columns: Mapping[Formula, int]) -> int:
    if formula[0] == "atom":
        return columns[formula]
    first, *rest = [_rows_where(part, columns) for part in formula[1:]]
    match formula[0]:
        case "not":
            return ~first
        case "implies":
            return ~first | rest[0]
        case "xor":
            return first ^ rest[0]
        case "iff":
            return ~first ^ rest[0]
    return reduce(and_ if formula[0] == "and" else or_, rest, first)
