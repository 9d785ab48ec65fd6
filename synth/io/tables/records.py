"""Users' tabular files (JSON Lines, JSON, CSV, TSV, Parquet), read as people really save them.

A bad record is yielded with its `fault`, so that the caller can skip it and list its line. Only
a problem with the whole file raises.
"""

import json
import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from synth.core.errors import InputError
from synth.core.files import MAX_LINE_CHARS, NOT_TEXT, UNDECODED, read_lines, read_text
from synth.io.tables.csv_rows import csv_rows, find_header
from synth.io.tables.json_rows import json_rows

MAX_JSON_BYTES = 256 * 2**20  # one JSON document is held in memory; the other formats stream
_HEADER_SEARCH_LINES = 200
_COLUMN_SEARCH_RECORDS = 1000
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_DELIMITED_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ""}
_FORMATS = "save it as JSON Lines, JSON, CSV, TSV or Parquet"
_TOO_LARGE = f"the record is larger than the limit of {MAX_LINE_CHARS:,} characters"
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Record:
    """One row of a file."""

    line: int  # 1-based line where the record starts (row number for Parquet and data frames)
    values: Mapping[str, Any]  # keyed by `column_key`; CRLF in strings becomes \n
    fault: str | None = None  # why this record could not be read; `values` may then be empty


def column_key(name: str) -> str:
    """The form in which column names are compared."""
    return name.replace("\ufeff", "").strip().casefold()


def read_records(
    path: Path, required: Sequence[str] = (), *, unused: Sequence[str] = ()
) -> Generator[Record, None, None]:
    """Yield the file's records in order. One that lacks a `required` column has a fault.

    `unused` names columns that need not be loaded, which saves time with Parquet.
    """
    wanted = [column_key(name) for name in required]
    try:
        yield from _with_columns(path, _records(path, wanted, unused), wanted)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error


def _records(path: Path, wanted: list[str], unused: Sequence[str]) -> Iterator[Record]:
    if not path.is_file():
        cause = "is a folder or a pipe, not a file" if path.exists() else "no such file"
        raise InputError(f"{path}: {cause}")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1" or (magic and suffix == ".parquet"):
        return _parquet_records(path, wanted, unused)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: is a workbook or a zip file; {_FORMATS}")
    head = list(islice((line for line in read_lines(path) if line is None or line.strip()), 5))
    if not head:
        raise InputError(f"{path}: the file is empty")
    first = (head[0] or "").lstrip()
    if "\0" in first:
        raise InputError(f"{path}: is not text; {_FORMATS}")
    if suffix in _JSON_SUFFIXES or re.match(r'\{\s*("|$)|\[\s*(\{|$)', first):
        whole_objects = any(line and re.fullmatch(r"\{.*\}\s*", line) for line in head)
        if len(head) > 1 and whole_objects and not re.match(r".*[\[{]\s*$|\[", first):
            return _json_lines_records(path)
        return _json_document_records(path, wanted)
    if suffix in _DELIMITED_SUFFIXES:
        return _delimited_records(path, "\t,;|" if suffix in {".tsv", ".tab"} else ",;\t|", wanted)
    raise InputError(f"{path}: unknown format {suffix!r}; {_FORMATS}")


def _with_columns(path: Path, records: Iterator[Record], wanted: list[str]) -> Iterator[Record]:
    """Hold records back until each column has been seen, so a wrong name is one error, not many."""
    held: list[Record] = []
    found: dict[str, None] = {}
    for record in islice(records, _COLUMN_SEARCH_RECORDS):
        held.append(record)
        found.update(dict.fromkeys(record.values))
        if found and all(name in found for name in wanted):
            break
    if not held:
        raise InputError(f"{path}: the file holds no records")
    if not found:
        cause = held[0].fault or "it has no columns"
        raise InputError(f"{path}, line {held[0].line}: no record can be read: {cause}")
    _require(str(path), list(found), wanted)
    for record in chain(held, records):
        absent = [name for name in wanted if name not in record.values]
        if absent and record.fault is None:
            yield Record(record.line, record.values, f"no column {_names(absent)}")
        else:
            yield record


def _require(place: str, columns: list[str], wanted: list[str]) -> None:
    if absent := [name for name in wanted if name not in columns]:
        raise InputError(f"{place}: no column {_names(absent)}; found {_names(columns)}")
    if twice := [name for name in wanted or columns if name and columns.count(name) > 1]:
        raise InputError(f"{place}: more than one column is named {twice[0]!r}")


def _names(columns: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in columns if name]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "")


def _record(line: int, item: object) -> Record:
    if not isinstance(item, dict):
        return Record(line, {}, "not a JSON object")
    try:
        values = {column_key(name): _tidy(value) for name, value in item.items()}
    except RecursionError:
        return Record(line, {}, "nested too deeply")
    except ValueError as error:
        return Record(line, {}, str(error))
    if len(values) < len(item):
        return Record(line, {}, "two column names differ only in letter case or spaces")
    return Record(line, values)


def _tidy(value: Any) -> Any:
    if isinstance(value, str):
        if len(value) > MAX_LINE_CHARS:
            raise ValueError(_TOO_LARGE)
        if not value.isascii() and _SURROGATE.search(value):
            half = "holds half of a Unicode surrogate pair, which is not text"
            raise ValueError(NOT_TEXT if UNDECODED.search(value) else half)
        return value.replace("\r\n", "\n").rstrip("\0")  # fixed-width exports pad with NUL
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    if isinstance(value, dict):
        return {name: _tidy(item) for name, item in value.items()}
    return value


def _json_lines_records(path: Path) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path), start=1):
        if line is None:
            yield Record(number, {}, _TOO_LARGE)
        elif line.strip():
            try:
                yield _record(number, json.loads(line.strip().lstrip("\ufeff"), strict=False))
            except (ValueError, RecursionError) as error:
                yield Record(number, {}, f"bad JSON: {_json_cause(error)}")


def _json_cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg} (column {error.colno})"
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _json_document_records(path: Path, wanted: list[str]) -> Iterator[Record]:
    # A gzip file shows its size only when it is unpacked.
    too_large = path.stat().st_size > MAX_JSON_BYTES
    if too_large or len(text := read_text(path, MAX_JSON_BYTES + 1)) > MAX_JSON_BYTES:
        limit = f"{MAX_JSON_BYTES // 2**20} MiB"
        raise InputError(f"{path}: a JSON document is limited to {limit}; save it as JSON Lines")
    line = 1
    try:
        for line, row in json_rows(text, wanted):
            yield _record(line, row)
    except (ValueError, RecursionError) as error:
        place = f"{path}, line {getattr(error, 'lineno', line)}"
        raise InputError(f"{place}: bad JSON: {_json_cause(error)}") from error


def _delimited_records(path: Path, delimiters: str, wanted: list[str]) -> Iterator[Record]:
    lines = _bounded_lines(path)
    head = list(islice(lines, _HEADER_SEARCH_LINES))
    header = find_header(head, delimiters, wanted)
    if not header or not any(names := list(map(column_key, header.cells))):
        raise InputError(f"{path}: no header row in the first {_HEADER_SEARCH_LINES} lines")
    if UNDECODED.search("".join(names)):
        raise InputError(f"{path}, line {header.line}: {NOT_TEXT}")
    _require(f"{path}, line {header.line}", names, wanted)
    named = max(index for index, name in enumerate(names) if name) + 1
    for line, cells in csv_rows(chain(head, lines), header.delimiter):
        if line <= header.line:
            continue
        if isinstance(cells, str):
            yield Record(line, {}, cells)
        elif len(cells) < named or any(cell.strip() for cell in cells[named:]):
            yield Record(line, {}, f"{len(cells)} cells where the header has {named}")
        elif list(map(column_key, cells)) != names:  # joined exports repeat their header
            yield _record(line, {k: cell for k, cell in zip(names, cells, strict=False) if k})


def _bounded_lines(path: Path) -> Iterator[str]:
    # Skipping a line would be unsafe here: it may open or close a quoted cell.
    for number, line in enumerate(read_lines(path), start=1):
        if line is None:
            raise InputError(f"{path}, line {number}: {_TOO_LARGE}")
        yield line


def _parquet_records(path: Path, wanted: list[str], unused: Sequence[str]) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            _require(str(path), [column_key(name) for name in file.schema_arrow.names], wanted)
            used = [name for name in file.schema_arrow.names if column_key(name) not in unused]
            batches = file.iter_batches(batch_size=256, columns=used)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                yield _record(number, row)
    except (pa.ArrowException, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a readable Parquet file: {error}") from error
