"""The rows to evaluate on: a file, a folder, or a dataset on the hub."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from synth.config import unknown_name
from synth.errors import InputError, OptionError
from synth.overlap import fingerprint
from synth.scoring.base import Solution
from synth.sources.labelled import LabelledChain, SkippedRow, read_labelled, read_rows
from synth.storage.manifest import MANIFEST, read_manifest

_HUB_NAME = re.compile(r"[\w.-]+/[\w.-]+")
_DATA_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".parquet")


@dataclass(frozen=True)
class Benchmark:
    name: str
    chains: list[LabelledChain]
    skipped: list[SkippedRow]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.chains)

    @property
    def solutions(self) -> list[Solution]:
        return [Solution(chain.id, chain.problem, chain.steps) for chain in self.chains]

    @property
    def problems(self) -> list[tuple[str, str | None]]:
        return [(chain.problem, chain.problem_key) for chain in self.chains]


def load(name: str) -> Benchmark:
    """A name that is no path may end in `:SPLIT`."""
    place, split = name, None
    if not Path(name).exists() and ":" in name:
        place, _, split = name.rpartition(":")
    rows = list(_rows(place))
    chains = [row for row in rows if isinstance(row, LabelledChain)]
    if (Path(place) / MANIFEST).is_file():
        frozen = read_manifest(Path(place)).fingerprint
        if frozen and frozen != fingerprint(chains):
            raise InputError(f"{place}: its rows have changed since it was frozen as {frozen}")
    if split:
        if split not in (splits := {chain.split or "" for chain in chains}):
            raise OptionError("data", f"{place}: {unknown_name('split', split, splits - {''})}")
        chains = [chain for chain in chains if chain.split == split]
    if not chains:
        raise InputError(f"{name}: holds no row that can be read")
    return Benchmark(name, chains, [row for row in rows if isinstance(row, SkippedRow)])


def _rows(place: str) -> Iterator[LabelledChain | SkippedRow]:
    path = Path(place)
    # A mistyped path must not be sent to the hub.
    looks_local = path.suffix in _DATA_SUFFIXES or path.parent.exists()
    if not path.exists() and not looks_local and _HUB_NAME.fullmatch(place):
        yield from _hub_rows(place)
    elif path.is_dir() and not any(path.glob("data/*.parquet")) and (files := _splits(path)):
        for file in files:
            yield from (_in_split(row, file.stem) for row in read_labelled(file))
    else:
        yield from read_labelled(path)


def _splits(folder: Path) -> list[Path]:
    """As ProcessBench and BIG-Bench Mistake are published: one file for each split."""
    files = (path for path in sorted(folder.iterdir()) if path.suffix in (".json", ".jsonl"))
    return [path for path in files if path.name != MANIFEST]


def _in_split(row: LabelledChain | SkippedRow, split: str) -> LabelledChain | SkippedRow:
    if isinstance(row, SkippedRow):
        return row
    # A row without an id has its number, which the next file has too.
    return replace(row, split=split, id=f"{split}-{row.id}" if row.id.isdigit() else row.id)


def _hub_rows(name: str) -> Iterator[LabelledChain | SkippedRow]:
    import datasets

    try:
        splits = datasets.load_dataset(name)
    except Exception as error:  # Its errors share no base class.
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"{name}: is no file here, and the hub does not give it: {cause}"
        ) from None
    for split, rows in splits.items():
        yield from (_in_split(row, str(split)) for row in read_rows(f"{name}:{split}", rows))
