"""Typed values from table cells, which CSV turns into text and pandas into floats.

Each function raises ValueError with a cause fit to show a user.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from synth.io.tables.literals import read_literal

T = TypeVar("T")

_NULLS = {"", "null", "none", "nan"}
_TRUTHS = {
    **dict.fromkeys(["true", "1", "1.0", "+", "yes"], True),
    **dict.fromkeys(["false", "0", "0.0", "-", "no"], False),
    # -100 is the trainers' mask for a step without a label.
    **dict.fromkeys([*_NULLS, "-100"], None),
}


def converted(row: Mapping[str, Any], column: str, convert: Callable[[Any], T]) -> T:
    """The row's cell in that column. An error names the column."""
    try:
        return convert(row.get(column))
    except ValueError as error:
        raise ValueError(f"{column}: {error}") from error


def as_text(cell: object) -> str | None:
    """The cell as text; None if it is empty."""
    return None if cell is None or cell != cell else str(cell).strip() or None


def as_id(cell: object) -> str | None:
    """The cell as text, with a whole number as it was before pandas made it a float."""
    text = as_text(cell)
    return text.removesuffix(".0") if text and re.fullmatch(r"-?\d+\.0", text) else text


def as_integer(cell: object) -> int | None:
    """The cell as a whole number; None if it is empty."""
    text = str(cell).strip().casefold().replace("−", "-")
    if text in _NULLS:
        return None
    with suppress(ValueError):
        if (number := float(text)).is_integer():
            return int(number)
    raise ValueError(f"{text[:40]!r} is not a whole number")


def as_truth(cell: object) -> bool | None:
    """The cell as true or false; None if it is empty or masked."""
    if isinstance(cell, bool):
        return cell
    text = str(cell).strip().casefold()
    if text not in _TRUTHS:
        raise ValueError(f"{text[:40]!r} is neither true nor false")
    return _TRUTHS[text]


def as_list(cell: object) -> list[Any]:
    """A list, also from text in the notation of JSON, Python or NumPy."""
    if not isinstance(value := _unpacked(cell, "["), list):
        raise ValueError(f"{str(cell)[:40]!r} is not a list")
    return value


def as_mapping(cell: object) -> dict[str, Any]:
    """An object, also from text in the notation of JSON or Python."""
    if not isinstance(value := _unpacked(cell, "{"), dict):
        raise ValueError(f"{str(cell)[:40]!r} is not an object")
    return value


def _unpacked(cell: object, opener: str) -> object:
    if not isinstance(cell, str) or not cell.lstrip().startswith(opener):
        return cell
    try:
        return read_literal(cell.strip())
    except ValueError as error:
        kind = "a list" if opener == "[" else "an object"
        raise ValueError(f"{cell[:40]!r} is not {kind}: {error}") from None
