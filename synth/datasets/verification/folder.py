"""What no single pair can show: the manifest, repeats, splits and mirrors."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from synth.datasets.verification.report import Failure
from synth.datasets.verification.rows import COLUMNS, ROWS_PER_JOB, opened
from synth.io.storage.manifest import MANIFEST, NOT_FINISHED, checksum, read_manifest
from synth.io.storage.reading import read_tables
from synth.io.storage.schema import MIRROR_OF
from synth.verifiers.formal import Rejected
from synth.verifiers.mirrors import check_mirror
from synth.verifiers.rows import Stored, stored


def check_manifest(root: Path, files: list[str], failures: list[Failure]) -> int:
    """Compare the files with the manifest, and return the pairs and chains that it promises."""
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
    return manifest.pairs + manifest.chains


def check_repeats(root: Path, files: list[str], failures: list[Failure]) -> None:
    """Only hashes are held for all rows; the rows whose hashes meet are then read again."""
    columns = ["id", "problem_key"]
    ids, problems = array("q"), defaultdict[str, "array[int]"](lambda: array("q"))
    for name, _, row in _rows(root, files, columns):
        ids.append(hash(str(row["id"])))
        problems[_split_of(name)].append(hash(str(row["problem_key"])))
    distinct = [np.unique(hashes) for hashes in problems.values()]
    suspects = _repeated(ids) | _repeated(np.concatenate([np.empty(0, np.int64), *distinct]))

    seen, splits = set[str](), dict[str, str]()
    for name, number, row in _rows(root, files if suspects else [], columns):
        row_id, key, split = str(row["id"]), str(row["problem_key"]), _split_of(name)
        if row_id in seen:
            failures.append(Failure(name, number, row_id, "duplicate", "its id repeats"))
        elif hash(key) in suspects and splits.setdefault(key, split) != split:
            detail = f"its problem is also in the split {splits[key]}"
            failures.append(Failure(name, number, row_id, "overlap", detail))
        if hash(row_id) in suspects:
            seen.add(row_id)


def check_mirrors(root: Path, files: list[str], failures: list[Failure]) -> None:
    found: dict[str, list[tuple[Failure, str, Stored]]] = {}
    for name, number, row in _rows(root, files, [*COLUMNS.names, MIRROR_OF]):
        # A row with a null has been reported already.
        with suppress(TypeError):
            if row[MIRROR_OF]:
                own = Failure(name, number, row["id"], "mirror", ""), row[MIRROR_OF], stored(row)
                found.setdefault(row["pair_id"], []).append(own)
    for pair_id, rows in found.items():
        place, others = rows[0][0], found.get(rows[0][1], [])
        try:
            if [other for _, other, _ in others] != [pair_id] * 2 or len(rows) != 2:
                raise Rejected("mirror", "its mirror is missing, or does not name it in turn")
            check_mirror(*[chain for *_, chain in (*rows, *others)])
        except (Rejected, TypeError) as rejection:
            failures.append(replace(place, detail=str(rejection)))


def _rows(
    root: Path, files: list[str], columns: list[str]
) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """From the files that have these columns. One that cannot be read has been reported already."""
    for name in files:
        with suppress(pa.ArrowException, OSError, ValueError), opened(root / name) as file:
            if MIRROR_OF not in columns or MIRROR_OF in file.schema_arrow.names:
                tables = read_tables(file, columns, ROWS_PER_JOB)
                for number, row in enumerate(row for own in tables for row in own.to_pylist()):
                    yield name, number, row


def _split_of(name: str) -> str:
    return name.rpartition("-")[0].rpartition("/")[2]


def _repeated(hashes: Any) -> set[int]:
    ordered = np.sort(hashes)
    return set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())
