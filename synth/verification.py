"""`verify`: proves every label of a dataset folder again, from its files alone."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from synth.errors import InputError, OptionError
from synth.parallel import ordered_map
from synth.storage.manifest import MANIFEST, NOT_FINISHED, checksum, read_manifest
from synth.storage.schema import FORMAT_VERSION, MIRROR_OF, SCHEMA, VERSION_KEY
from synth.storage.shards import DATA
from synth.verifiers.formal import Rejected
from synth.verifiers.mirrors import check_mirror
from synth.verifiers.pairs import Stored, check_rows, stored

_ROWS_PER_JOB = 500
_COLUMNS = pa.schema([column for column in SCHEMA if column.name != "trace"])

_Job = tuple[str, int, pa.Table]


@dataclass(frozen=True)
class Failure:
    """`row` counts from 0 within `file`. It and `id` are None where the whole file is at fault."""

    file: str
    row: int | None
    id: str | None
    reason: str
    detail: str


@dataclass
class VerifyReport:
    pairs: int = 0
    failures: list[Failure] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.failures


def verify(
    folder: str | PathLike[str],
    *,
    workers: int = 1,
    progress: Callable[[int, int], object] | None = None,
) -> VerifyReport:
    """Check the manifest, the splits and every pair. `progress` gets pairs done and in all."""
    root, report = Path(folder), VerifyReport()
    if workers < 1:
        raise OptionError("workers", "must be at least 1")
    files = sorted(path.relative_to(root).as_posix() for path in root.glob(f"{DATA}/*.parquet"))
    if not files and not (root / MANIFEST).is_file():
        cause = f"holds no {DATA}/*.parquet" if root.is_dir() else "no such folder"
        raise InputError(f"{root}: {cause}")
    total = _check_manifest(root, files, report.failures)
    for pairs, failures in ordered_map(_check_job, _jobs(root, files, report.failures), workers):
        report.pairs += pairs
        report.failures += failures
        if progress:
            progress(report.pairs, max(total, report.pairs))
    _check_mirrors(root, files, report.failures)
    report.failures.sort(key=lambda failure: (failure.row is None, failure.file, failure.row))
    return report


def _check_manifest(root: Path, files: list[str], failures: list[Failure]) -> int:
    """Compare the files with the manifest, and return the number of pairs that it promises."""
    if not (root / MANIFEST).exists():
        failures.append(Failure(MANIFEST, None, None, "missing", NOT_FINISHED))
        return 0
    manifest = read_manifest(root)
    listed = {shard.path: shard.sha256 for shard in manifest.shards}
    for name in sorted({*listed, *files}):
        if name not in listed:
            failures.append(Failure(name, None, None, "unlisted", "the manifest does not list it"))
        elif name not in files or not (root / name).is_file():
            failures.append(Failure(name, None, None, "missing", "the manifest lists it"))
        elif checksum(root / name) != listed[name]:
            failures.append(Failure(name, None, None, "checksum", "it differs from the manifest's"))
    return manifest.pairs


def _check_mirrors(root: Path, files: list[str], failures: list[Failure]) -> None:
    found: dict[str, list[tuple[Failure, str, Stored]]] = {}
    for name in files:
        # A file that cannot be read, or a row with a null, has been reported already.
        with suppress(pa.ArrowException, OSError, TypeError), pq.ParquetFile(root / name) as file:
            if MIRROR_OF not in file.schema_arrow.names:
                continue
            batches = file.iter_batches(_ROWS_PER_JOB, columns=[*_COLUMNS.names, MIRROR_OF])
            for number, row in enumerate(row for batch in batches for row in batch.to_pylist()):
                if row[MIRROR_OF]:
                    place = Failure(name, number, row["id"], "mirror", "")
                    found.setdefault(row["pair_id"], []).append(
                        (place, row[MIRROR_OF], stored(row))
                    )
    for pair_id, rows in found.items():
        place, others = rows[0][0], found.get(rows[0][1], [])
        try:
            if [other for _, other, _ in others] != [pair_id] * 2 or len(rows) != 2:
                raise Rejected("mirror", "its mirror is missing, or does not name it in turn")
            check_mirror(*[chain for *_, chain in (*rows, *others)])
        except (Rejected, TypeError) as rejection:
            failures.append(replace(place, detail=str(rejection)))


def _jobs(root: Path, files: list[str], failures: list[Failure]) -> Iterator[_Job]:
    """Runs of whole pairs. What no single pair can show is checked here, on the way."""
    ids: set[str] = set()
    splits: dict[str, str] = {}
    for name in files:
        split, start = Path(name).stem.rpartition("-")[0], 0
        try:
            for table in _whole_pairs(root / name):
                keys = zip(table["id"].to_pylist(), table["problem_key"].to_pylist(), strict=True)
                for row, (row_id, key) in enumerate(keys, start):
                    if row_id in ids:
                        failures.append(Failure(name, row, row_id, "duplicate", "its id repeats"))
                    elif splits.setdefault(key, split) != split:
                        detail = f"its problem is also in the split {splits[key]}"
                        failures.append(Failure(name, row, row_id, "overlap", detail))
                    ids.add(row_id)
                yield name, start, table
                start += len(table)
        except (pa.ArrowException, OSError, ValueError) as error:
            failures.append(Failure(name, None, None, "unreadable", str(error)))


def _whole_pairs(path: Path) -> Iterator[pa.Table]:
    with pq.ParquetFile(path) as file:
        version = (file.schema_arrow.metadata or {}).get(VERSION_KEY, b"1").decode()
        if version != str(FORMAT_VERSION):
            raise ValueError(f"has format version {version}; this release reads {FORMAT_VERSION}")
        if missing := [name for name in SCHEMA.names if name not in file.schema_arrow.names]:
            raise ValueError(f"lacks the column {missing[0]}")
        odd = _COLUMNS.empty_table()
        for batch in file.iter_batches(_ROWS_PER_JOB, columns=_COLUMNS.names):
            table = pa.concat_tables([odd, pa.table(batch).cast(_COLUMNS)])
            even = len(table) - len(table) % 2
            yield table.slice(0, even)
            odd = table.slice(even)
        if len(odd):
            raise ValueError(f"its last row, {odd['id'][0]}, has no partner")


def _check_job(job: _Job) -> tuple[int, list[Failure]]:
    name, start, table = job
    rows, failures = table.to_pylist(), []
    for first in range(0, len(rows), 2):
        try:
            check_rows(rows[first], rows[first + 1])
        except Rejected as rejection:
            row = first + rejection.side
            failures.append(
                Failure(name, start + row, rows[row]["id"], rejection.reason, rejection.detail)
            )
    return len(rows) // 2, failures
