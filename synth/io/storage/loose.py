"""Our rows in one Parquet file without a manifest, perhaps filtered or shuffled."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from synth.core.errors import InputError
from synth.io.storage.reading import read_shard
from synth.io.storage.schema import SCHEMA
from synth.verifiers.rows import UNLABELLED

_ROWS_AT_ONCE = 1000


def parquet_columns(path: Path) -> list[str]:
    """None, if it is no Parquet file."""
    with suppress(OSError, pa.ArrowException):
        return list(pq.read_schema(path).names) if path.is_file() else []
    return []


def read_loose(path: Path, split: str | None = None) -> pa.Table:
    """Those of our columns that it has. With `split`, the rows of it by their column `split`."""
    try:
        stored = pq.read_table(path)
        table = stored.select([name for name in SCHEMA.names if name in stored.column_names])
        if "origin" not in stored.column_names:
            table = pa.concat_tables(read_shard(path, SCHEMA.names, _ROWS_AT_ONCE))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path}: {error}") from None
    _check_labels(table, path)
    return table.filter([own == split for own in stored["split"].to_pylist()]) if split else table


def with_twins(table: pa.Table) -> list[Sequence[int]]:
    """Row numbers: of each pair, the correct chain first, and of each chain that is alone."""
    items: list[list[int]] = []
    waiting = defaultdict[tuple[str, bool], deque[list[int]]](deque)
    for row, (pair_id, status) in enumerate(_values(table, "pair_id", "step_status")):
        is_wrong = "error" in status
        if pair_id and (twins := waiting.get((pair_id, not is_wrong))):
            twins.popleft().insert(is_wrong, row)
        else:
            items.append([row])
            waiting[pair_id, is_wrong].append(items[-1])
    return [*items]


def _check_labels(table: pa.Table, path: Path) -> None:
    """A pair's labels are taken from `step_status`, so an edit to them must not pass unseen."""
    rows = _values(table, "pair_id", "completions", "labels", "step_status")
    for number, (pair_id, steps, labels, status) in enumerate(rows, start=1):
        if not steps or {len(labels or ()), len(status or ())} != {len(steps)}:
            cause = "needs as many labels and values of step_status as completions"
        elif pair_id and labels != [None if s == UNLABELLED else s == "correct" for s in status]:
            cause = "its labels differ from its step_status; to train on them, drop that column"
        else:
            continue
        raise InputError(f"{path}, row {number}: {cause}")


def _values(table: pa.Table, *columns: str) -> Iterator[tuple[Any, ...]]:
    for batch in table.select(columns).to_batches(_ROWS_AT_ONCE):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
