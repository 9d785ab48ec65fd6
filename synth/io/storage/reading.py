"""Reads a shard of any released format version as rows of the current one."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from synth.io.storage.places import Place, parquet_at
from synth.io.storage.schema import READABLE_VERSIONS, SCHEMA, VERSION_KEY, unreadable_version

_NEW_IN_VERSION_2 = ("origin", "step_evidence", "complete", "source_id", "messages", "tools")
_TEXT_CHECKS = {"algebra": "formulas", "arithmetic": "formulas", "word_problem": "calculations"}


def read_shard(path: Place, columns: Sequence[str], rows_at_once: int) -> Iterator[pa.Table]:
    with parquet_at(path) as file:
        yield from read_tables(file, columns, rows_at_once)


def read_tables(
    file: pq.ParquetFile, columns: Sequence[str], rows_at_once: int
) -> Iterator[pa.Table]:
    """Raises `ValueError` for a file of another version, or one that lacks a column."""
    stored = file.schema_arrow
    version = (stored.metadata or {}).get(VERSION_KEY, b"1").decode()
    if version not in map(str, READABLE_VERSIONS):
        raise ValueError(unreadable_version(version))
    # Tools that rewrite a file drop its metadata, so the columns tell the two versions apart.
    absent = _NEW_IN_VERSION_2 if {*_NEW_IN_VERSION_2}.isdisjoint(stored.names) else ()
    if missing := [name for name in SCHEMA.names if name not in (*stored.names, *absent)]:
        raise ValueError(f"lacks the column {missing[0]}")
    if not absent:
        yield from map(
            pa.table, file.iter_batches(rows_at_once, columns=columns, use_threads=False)
        )
        return
    schema = pa.schema([(SCHEMA if own in SCHEMA.names else stored).field(own) for own in columns])
    needed = [name for name in stored.names if name != "trace" or name in columns]
    for batch in file.iter_batches(rows_at_once, columns=needed, use_threads=False):
        yield pa.Table.from_pylist([*map(_from_version_1, batch.to_pylist())], schema)


def as_current(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """A row that was loaded by other means, such as `datasets`."""
    is_version_1 = "step_status" in row and "origin" not in row
    return _from_version_1(deepcopy(dict(row))) if is_version_1 else row


def _from_version_1(row: dict[str, Any]) -> dict[str, Any]:
    is_imported = row["verbalizer"] == "source"
    is_injected = is_imported and row["domain"] == "word_problem"
    status = row["step_status"] or []
    if row["answer"] == "Uncertain" != row["gold_answer"] and status[-1:] == ["unaffected"]:
        status[-1] = "propagated"
    if row["formal"]:
        text_check = _TEXT_CHECKS.get(row["domain"], "prose")
        row["formal"]["text_check"] = "prose" if is_imported else text_check
    return row | {
        "origin": "injected" if is_injected else "built",
        "step_evidence": ["source" if is_injected and s == "correct" else "proof" for s in status],
        "complete": True,
    }
