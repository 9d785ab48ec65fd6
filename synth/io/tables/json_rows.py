"""Rows of a JSON document: a list, a wrapped list, a run of objects or a pandas data frame."""

import json
import re
from collections.abc import Iterator
from typing import Any

from synth.io.tables.columns import CHAT, GOLD, PROBLEM, SOLUTIONS, as_messages, count_known, find

_BETWEEN_VALUES = re.compile(r"[\s,:]*")


def json_rows(text: str, wanted: list[str]) -> Iterator[tuple[int, Any]]:
    """Each row with its line or, in a data frame, its number."""
    line, counted = 1, 0
    for start, value in _values(text, 0, closer=""):
        if isinstance(value, dict) and (frame := _frame_rows(value, wanted)):
            yield from enumerate(frame, start=1)
            continue
        for offset, row in _listed_rows(text, start, value, wanted):
            line, counted = line + text.count("\n", counted, offset), offset
            yield line, row


def _listed_rows(text: str, start: int, value: Any, wanted: list[str]) -> Iterator[tuple[int, Any]]:
    if isinstance(value, list):
        return _values(text, start + 1, closer="]")
    if isinstance(value, dict) and _wraps_rows(value, wanted):
        members = _values(text, start + 1, closer="}")
        opening = next(offset for offset, member in members if _lists_rows(member))
        return _values(text, opening + 1, closer="]")
    return iter([(start, value)])


def _values(text: str, offset: int, closer: str) -> Iterator[tuple[int, Any]]:
    """Each value with its offset, which `json.loads` would not tell."""
    decoder = json.JSONDecoder(strict=False)
    while (gap := _BETWEEN_VALUES.match(text, offset)) and (start := gap.end()) < len(text):
        if text[start] == closer:
            return
        value, offset = decoder.raw_decode(text, start)
        yield start, value


def _lists_rows(value: object) -> bool:
    lists_objects = isinstance(value, list) and bool(value) and isinstance(value[0], dict)
    return lists_objects and as_messages(value) is None


def _wraps_rows(value: dict[str, Any], wanted: list[str]) -> bool:
    """Whether this is a list of rows under a name, rather than one row that holds a list."""
    lists = {name: member for name, member in value.items() if _lists_rows(member)}
    others = {name: member for name, member in value.items() if name not in lists}
    has_wanted = wanted and count_known(value, wanted)[0] == len(set(wanted))
    if len(lists) != 1 or has_wanted or find(others, PROBLEM + CHAT):
        return False
    [rows] = lists.values()
    return bool(find(rows[0], PROBLEM + CHAT) or not find(value, SOLUTIONS + GOLD))


def _frame_rows(frame: dict[str, Any], wanted: list[str]) -> list[dict[str, Any]] | None:
    """The rows, if pandas wrote this with the orient `columns`, `index`, `split` or `list`."""
    members = list(frame.values())
    if members and all(isinstance(member, dict) for member in members):
        return _indexed_rows(frame, wanted)
    if not members or not all(isinstance(member, list) for member in members):
        return None
    if frame.keys() - {"index"} == {"columns", "data"}:
        names, rows = list(map(str, frame["columns"])), frame["data"]
        if not all(isinstance(row, list) and len(row) == len(set(names)) for row in rows):
            return None
        keys = frame.get("index", [])
        keys = keys if len(keys) == len(rows) else range(len(rows))
        pairs = zip(keys, rows, strict=True)
        return [_with_id(str(key), dict(zip(names, row, strict=False))) for key, row in pairs]
    # One row has a single problem or id, so a list of them is a column.
    column = find(frame, (*PROBLEM, *CHAT, "conclusion", "id", *wanted[:1]))
    if column and not isinstance(column.value[0], dict) and len(set(map(len, members))) == 1:
        return [dict(zip(frame, row, strict=True)) for row in zip(*members, strict=True)]
    return None


def _indexed_rows(frame: dict[str, Any], wanted: list[str]) -> list[dict[str, Any]] | None:
    first = next(iter(frame.values()))
    named_outside, named_inside = any(count_known(frame, wanted)), any(count_known(first, wanted))
    aligned = all(member.keys() == first.keys() for member in frame.values())
    keys = dict.fromkeys(key for member in frame.values() for key in member)
    if all(map(str.isdigit, keys)) or (aligned and named_outside and not named_inside):
        return [_with_id(key, {name: own.get(key) for name, own in frame.items()}) for key in keys]
    return None if named_outside else [_with_id(key, row) for key, row in frame.items()]


def _with_id(key: str, row: dict[str, Any]) -> dict[str, Any]:
    """An index of numbers only counts the rows. Any other names them."""
    return row if key.isdigit() or find(row, ["id"]) else {**row, "id": key}
