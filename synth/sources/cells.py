"""Typed values from table cells, which CSV turns into text and pandas into floats.

Each function raises ValueError with a cause fit to show a user.
"""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

_ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[\w.+-]++"""
_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM})[\s,]*+)*+\]")
_NUMPY_SCALAR = re.compile(r"np\.(?:float|int)\d+\(([^()]*)\)")
_NULLS = {"", "null", "none", "nan"}
_TRUTHS = {
    **dict.fromkeys(["true", "1", "1.0", "+", "yes"], True),
    **dict.fromkeys(["false", "0", "0.0", "-", "no"], False),
    # -100 is the trainers' mask for a step without a label.
    **dict.fromkeys([*_NULLS, "-100"], None),
}


def as_text(cell: object) -> str | None:
    """The cell as text; None if it is empty."""
    return None if cell is None or cell != cell else str(cell).strip() or None


def as_id(cell: object) -> str | None:
    """The cell as text, with a whole number as it was before pandas made it a float."""
    text = as_text(cell)
    return text.removesuffix(".0") if text and re.fullmatch(r"\d+\.0", text) else text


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
    if isinstance(cell, list):
        return cell
    if isinstance(cell, str) and cell.lstrip("[ ").startswith("np."):
        cell = _NUMPY_SCALAR.sub(r"\1", cell)
    if not isinstance(cell, str) or not _LIST.fullmatch(text := cell.strip()):
        raise ValueError(f"{str(cell)[:40]!r} is not a list")
    try:
        return list(json.loads(text, strict=False))
    except ValueError:
        # Item by item: NumPy writes no commas, and Python would join its strings into one.
        return [_unquoted(item) for item in re.findall(_ITEM, text)]


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return item
    try:
        with warnings.catch_warnings(action="ignore"):  # LaTeX is full of unknown escapes
            return str(ast.literal_eval(item))
    except SyntaxError as error:
        raise ValueError(f"{item[:40]} is not a well-formed string") from error
