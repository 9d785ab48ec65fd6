"""Reading shards as runs of whole pairs, and proving one such run in a worker."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import z3

from synth.datasets.verification.episodes import check_messages
from synth.datasets.verification.report import Failure, VerifyReport
from synth.io.storage.reading import read_tables
from synth.io.storage.schema import SCHEMA
from synth.verifiers.formal import Rejected
from synth.verifiers.rows import Row, check_rows

ROWS_PER_JOB = 500
COLUMNS = pa.schema([column for column in SCHEMA if column.name != "trace"])
GAVE_UP = "timeout"
# Z3 does not count the work of multiplying huge numbers, and cannot be interrupted in it.
MAX_SECONDS = 10
MAX_SOLVER_MEGABYTES = 1024
# A row group may take this much unpacked, and so much more for each row.
MAX_GROUP_BYTES, MAX_ROW_BYTES = 16 << 20, 256 << 10

_solving = ThreadPoolExecutor(1)


class Job(NamedTuple):
    file: str
    start: int
    table: pa.Table


def jobs(root: Path, files: list[str], failures: list[Failure]) -> Iterator[Job]:
    for name in files:
        start = 0
        try:
            for table in _whole_pairs(root / name):
                yield Job(name, start, table)
                start += len(table)
        except (pa.ArrowException, OSError, ValueError) as error:
            failures.append(Failure(name, None, None, "unreadable", str(error)))


@contextmanager
def opened(path: Path) -> Iterator[pq.ParquetFile]:
    with pq.ParquetFile(path) as file:
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            if group.total_byte_size > MAX_GROUP_BYTES + MAX_ROW_BYTES * group.num_rows:
                size = f"{group.total_byte_size >> 20:,} MiB in {group.num_rows:,} rows"
                raise ValueError(f"its rows are too large: {size}")
        yield file


def _whole_pairs(path: Path) -> Iterator[pa.Table]:
    with opened(path) as file:
        waiting = COLUMNS.empty_table()
        for read in read_tables(file, COLUMNS.names, ROWS_PER_JOB):
            table = pa.concat_tables([waiting, read.cast(COLUMNS)])
            end = len(table) - (len(table) - table["pair_id"].null_count) % 2
            yield table.slice(0, end)
            waiting = table.slice(end)
        if len(waiting):
            raise ValueError(f"its last row, {waiting['id'][0]}, has no partner")


def _groups(rows: list[Row]) -> Iterator[slice]:
    """The two rows of each pair, and each chain that has no twin."""
    first = 0
    while first < len(rows):
        size = 1 if rows[first]["pair_id"] is None else 2
        yield slice(first, first + size)
        first += size


def check_job(job: Job, patience: float) -> VerifyReport:
    """After `GAVE_UP` the process must be killed."""
    z3.set_param("memory_max_size", MAX_SOLVER_MEGABYTES)
    rows, failures = job.table.to_pylist(), list[Failure]()
    current = 0, time.process_time()

    def fail(row: int, reason: str, detail: str) -> None:
        failures.append(Failure(job.file, job.start + row, rows[row]["id"], reason, detail))

    def check_all() -> None:
        nonlocal current
        for group in _groups(rows):
            current = group.start, time.process_time()
            try:
                check_rows(*rows[group])
                for side, row in enumerate(rows[group]):
                    check_messages(row, side)
            except Rejected as rejection:
                fail(group.start + rejection.side, rejection.reason, rejection.detail)

    checking = _solving.submit(check_all)
    while not wait([checking], timeout=0.2).done:
        first, started = current
        if time.process_time() - started > patience:
            cause = f"this pair takes over {patience:g} s to check; the later ones were not checked"
            fail(first, GAVE_UP, cause)
            return _report(rows[: first + 2], failures)
    checking.result()
    return _report(rows, failures)


def _report(rows: list[Row], failures: list[Failure]) -> VerifyReport:
    singles = sum(row["pair_id"] is None for row in rows)
    return VerifyReport((len(rows) - singles) // 2, failures, singles)
