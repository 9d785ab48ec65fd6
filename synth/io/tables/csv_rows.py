"""Rows of delimited text, and which of them is the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synth.core.files import MAX_LINE_CHARS
from synth.io.tables.columns import count_known


class Header(NamedTuple):
    line: int
    cells: list[str]
    delimiter: str
    fit: tuple[int, ...]


def find_header(head: list[str], delimiters: str, wanted: list[str]) -> Header | None:
    """The header among a file's first lines, under the delimiter that fits best.

    `csv.Sniffer` will not do: punctuation in prose misleads it, and it knows no title rows.
    """
    if declared := re.match(r'"?sep=(.)', head[0], re.IGNORECASE):
        delimiters, head = declared[1], ["\n", *head[1:]]
    headers = filter(None, (_header(head, delimiter, wanted) for delimiter in delimiters))
    return max(headers, key=lambda header: header.fit, default=None)


def csv_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str] | str]]:
    """Each row that is not blank, with its first line: its cells, or why it has none."""
    # The limit is process-wide, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield line, f"bad quoting or too large, up to line {reader.line_num}: {error}"
        else:
            if _filled(cells):
                yield line, cells


def _header(head: list[str], delimiter: str, wanted: list[str]) -> Header | None:
    rows = {line: cells for line, cells in csv_rows(head, delimiter) if isinstance(cells, list)}
    if not rows:
        return None
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda own: (widths[own], own))
    fullest = max(_filled(cells) for cells in rows.values() if len(cells) == width)

    def likeness(line: int) -> tuple[int, ...]:
        # A title row is narrower than the table or, from a spreadsheet, mostly empty cells.
        is_full = len(rows[line]) == width and 2 * _filled(rows[line]) > fullest
        return *count_known(rows[line], wanted), is_full

    line = max(rows, key=likeness)
    regular_rows = widths[width] if width > 1 else 0
    return Header(line, rows[line], delimiter, (*count_known(rows[line], wanted), regular_rows))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
