"""What is trained on or exported: a split of a dataset of ours, or of any labelled file."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from os import fspath
from pathlib import Path

import pyarrow.parquet as pq

from synth.core.config import unknown_name
from synth.core.errors import InputError, OptionError
from synth.io.overlap import Paths, fingerprint, paths
from synth.io.step_labels import AFTER_ERROR, COLUMNS, Item
from synth.io.storage.loose import parquet_columns, read_loose, with_twins
from synth.io.storage.manifest import checksum, read_manifest
from synth.io.storage.splits import Split, dataset_at
from synth.io.tables.labelled import LabelledChain, SkippedRow, place_and_split, read_labelled

TRAIN = "train"
_ITEMS_AT_ONCE = 500

_log = logging.getLogger("synth")


class Stored:
    """A pair is one item, so that its two chains stay together."""

    def __init__(self, folder: Path, name: str | None, option: str) -> None:
        self.path, self._split = folder, Split(folder, name, option)
        self.name = self.split = self._split.name
        self.has_pairs = bool(self._split.pairs)
        self.hashes = [shard.sha256 for shard in self._split.shards]
        self.skipped, self.notes = list[SkippedRow](), list[str]()

    def items(self, columns: Sequence[str]) -> Iterator[Item]:
        rows = (row for table in self._split.tables(columns) for row in table.to_pylist())
        return zip(*[rows] * (2 if self.has_pairs else 1), strict=True)


class Loose:
    """Our rows in a file of their own. Twins are put together again, if both are there."""

    def __init__(self, path: Path, name: str | None, option: str) -> None:
        if name not in (names := _splits_in(path)):
            raise OptionError(option, unknown_name("split", str(name), names))
        self.path, self.split = path, str(name)
        self._table = read_loose(path, self.split if "split" in parquet_columns(path) else None)
        self._items = with_twins(self._table)
        self.has_pairs = any(len(own) == 2 for own in self._items)
        self.name, self.hashes = self.split, [checksum(path), self.split]
        self.skipped, self.notes = list[SkippedRow](), list[str]()

    def items(self, columns: Sequence[str]) -> Iterator[Item]:
        if missing := [name for name in columns if name not in self._table.column_names]:
            raise InputError(f"{self.path}: lacks the column {missing[0]}")
        for start in range(0, len(self._items), _ITEMS_AT_ONCE):
            items = self._items[start : start + _ITEMS_AT_ONCE]
            # A chain that is alone is judged on every pass, which takes all its columns.
            table = self._table if min(map(len, items)) == 1 else self._table.select(columns)
            rows = iter(table.take([row for own in items for row in own]).to_pylist())
            yield from (tuple(islice(rows, len(own))) for own in items)


def _splits_in(path: Path) -> list[str]:
    """A file that names none is for training."""
    if "split" not in parquet_columns(path):
        return [TRAIN]
    return sorted(map(str, pq.read_table(path, columns=["split"])["split"].unique().to_pylist()))


def _is_loose(path: Path) -> bool:
    # Format version 1 has no origin.
    return {*COLUMNS} <= {"origin", *parquet_columns(path)}


class Solutions:
    """Each is an item. A file's own labels after the error stand, unless others are asked for."""

    has_pairs = False

    def __init__(self, path: Path, name: str | None, option: str, after_error: str) -> None:
        if after_error == "alone":
            raise OptionError("after_error", f"{path} does not say if later steps are sound alone")
        rows = list(read_labelled(path, name))
        splits = Counter(row.split for row in rows if isinstance(row, LabelledChain))
        if len(splits) > 1:
            if TRAIN not in splits:
                names = ", ".join(sorted(filter(None, splits)))
                raise OptionError(option, f"choose one of {names}, so they are not mixed")
            rows = list(read_labelled(path, TRAIN))
        self._chains = [row for row in rows if isinstance(row, LabelledChain)]
        self.path, self._after_error = path, after_error
        self.name, self.split = self._chains[0].split or path.name, self._chains[0].split or TRAIN
        self.hashes = [fingerprint(self._chains)]
        self.skipped = [row for row in rows if isinstance(row, SkippedRow)]
        self.notes = sorted({f"{path}: {own.note}" for own in self._chains if own.note})
        if len(splits) > 1 and splits[None]:
            self.notes.append(f"{splits[None]:,} rows of {path} name no split, and are left out")

    def items(self, columns: Sequence[str]) -> Iterator[Item]:
        for own in self._chains:
            labels, end = [*own.labels], own.first_error + 1
            if end and self._after_error != "dependent":
                labels[end:] = [AFTER_ERROR[self._after_error][0]] * len(labels[end:])
            row = {"id": own.id, "pair_id": None, "origin": "natural", "prompt": own.problem}
            yield (
                row | {"problem_key": own.problem_key, "completions": own.steps, "labels": labels},
            )


Source = Stored | Loose | Solutions


class Inputs:
    """The datasets that were named, each perhaps as `PATH:SPLIT`.

    Labelled files may be among them if there is an `after_error` to read them by.
    """

    def __init__(self, given: Paths, after_error: str | None = None) -> None:
        self._after_error, self._named = after_error, dict[Path, str | None]()
        for name in map(fspath, paths(given)):
            place, split = place_and_split(name)
            path = dataset_at(Path(place)) or Path(place)
            if path.resolve() in map(Path.resolve, self._named):
                raise InputError(f"{place} is named twice")
            if after_error is None and path.is_file() and not _is_loose(path):
                needed = ", ".join(name for name in COLUMNS if name not in parquet_columns(path))
                raise InputError(f"{place}: expected our own rows, with the columns {needed}")
            self._named[path] = split
        if not self._named:
            raise InputError("name at least one dataset")
        self.paths = [*self._named]

    def chosen(self, split: str | None, *, or_train: bool = False) -> list[Source]:
        """Each input's own split, or else `split`, or else the only one."""
        for path, named in self._named.items():
            if split and named not in (None, split):
                raise OptionError("split", f"{path}:{named} names another")
        if len(self.paths) == 1 and not self._is_stored(self.paths[0]):
            return [self._opened(path, split or named, "split")]
        unnamed = [path for path, named in self._named.items() if not named]
        names = sorted({own for path in unnamed for own in self._splits(path)})
        if not split and len(names) > 1 and not (or_train and TRAIN in names):
            raise OptionError("split", f"choose one of {', '.join(names)}, so they are not mixed")
        split = split or (names[0] if len(names) == 1 else TRAIN)
        found = {own.path: own for own in self.having(split, "split", unnamed)} if unnamed else {}
        for path in unnamed:
            if path not in found:
                _log.warning("Warning: %s has no split %s, so it adds no rows.", path, split)
        return [
            self._opened(path, named, "split") if named else found[path]
            for path, named in self._named.items()
            if named or path in found
        ]

    def having(self, split: str, option: str, among: Sequence[Path] = ()) -> list[Source]:
        splits = {path: self._splits(path) for path in among or self.paths}
        if split not in (names := {name for own in splits.values() for name in own}):
            raise OptionError(option, unknown_name("split", split, sorted(names)))
        return [self._opened(p, own[split], option) for p, own in splits.items() if split in own]

    def others(self, used: Sequence[Source]) -> Iterator[Source]:
        """The splits that are not among these. A single input keeps its own splits apart."""
        taken = {(own.path, own.split) for own in used}
        for path in self.paths if len(self.paths) > 1 else ():
            for split, name in self._splits(path).items():
                if (path, split) not in taken and split != TRAIN:
                    yield self._opened(path, name, "split")

    def _is_stored(self, path: Path) -> bool:
        """Whether it has all that we know of our own rows, or else must have."""
        return self._after_error is None or bool(dataset_at(path)) or _is_loose(path)

    def _splits(self, path: Path) -> dict[str, str | None]:
        """Each with the name to open it by. A file that names none is for training."""
        if _is_loose(path):
            return {name: name for name in _splits_in(path)}
        if self._is_stored(path):
            return {shard.split: shard.split for shard in read_manifest(path).shards}
        names = {row.split for row in read_labelled(path) if isinstance(row, LabelledChain)}
        return {name: name for name in sorted(filter(None, names))} or {TRAIN: None}

    def _opened(self, path: Path, split: str | None, option: str) -> Source:
        if _is_loose(path):
            return Loose(path, split, option)
        if self._is_stored(path):
            return Stored(path, split, option)
        return Solutions(path, split, option, str(self._after_error))
