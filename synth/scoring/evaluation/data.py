"""The rows to evaluate on: a file, a folder, or a dataset on the hub."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from synth.core.config import unknown_name
from synth.core.errors import InputError, OptionError
from synth.io.overlap import fingerprint
from synth.io.storage.manifest import read_manifest
from synth.io.storage.splits import Split, dataset_at
from synth.io.tables.agent_formats import AGENT_FORMATS
from synth.io.tables.label_formats import UNDECIDED
from synth.io.tables.labelled import (
    DATA_SUFFIXES,
    LabelledChain,
    Rows,
    SkippedRow,
    place_and_split,
    read_labelled,
    read_rows,
)
from synth.scoring.evaluation.agents import blames_another
from synth.scoring.scorers.base import Solution

_NAMED = 5
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")


@dataclass(frozen=True)
class Benchmark:
    name: str
    chains: list[LabelledChain]
    skipped: list[SkippedRow]
    # Of rows that a filter took out, which a file of scores may still name.
    other_ids: frozenset[str] = frozenset()

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.chains)

    @property
    def solutions(self) -> list[Solution]:
        return [Solution(own.id, own.problem, own.steps, own.format) for own in self.chains]

    @property
    def ids(self) -> set[str]:
        own = {row.id for rows in (self.chains, self.skipped) for row in rows if row.id}
        return own | self.other_ids

    @property
    def notes(self) -> list[str]:
        """What was left out, and how labels were read where that took a choice."""
        found = sorted({f"{self.name}: {chain.note}" for chain in self.chains if chain.note})
        if count := sum(not chain.first_error_is_known for chain in self.chains):
            found.append(f"{count:,} rows have no known first error, so count only in the AUROC")
        if any(chain.format in AGENT_FORMATS for chain in self.chains):
            return found + self._notes_on_traces()
        unread = [row for row in self.skipped if row.reason != UNDECIDED]
        if count := len(self.skipped) - len(unread):
            found.append(f"{count:,} rows are left out, since {UNDECIDED}")
        for first in unread[:1]:
            cause = f"first {first.file}, line {first.line}: {first.reason}"
            found.append(f"{len(unread):,} rows cannot be read and are left out; {cause}")
        return found

    def _notes_on_traces(self) -> list[str]:
        ids = defaultdict(list)
        for row in self.skipped:
            ids[f"left out: {row.reason}"].append(row.id or f"line {row.line}")
        for chain in filter(blames_another, self.chains):
            cause = "its label blames an agent who does not speak at the step"
            ids[f"in the agent accuracy only if the scorer names agents: {cause}"].append(chain.id)
        return [
            f"{len(own):,} {note} ({', '.join(own[:_NAMED])}{', ...' * (len(own) > _NAMED)})"
            for note, own in list(ids.items())[: 2 * _NAMED]
        ]

    @property
    def problems(self) -> list[tuple[str, str | None]]:
        return [(chain.problem, chain.problem_key) for chain in self.chains]


def load(name: str, split: str | None = None, option: str = "split") -> Benchmark:
    """`option` is to blame for a wrong split."""
    place, split = place_and_split(name, split, option)
    if dataset := dataset_at(path := Path(place)):
        rows = _dataset_rows(dataset, Split(dataset, split, option))
    elif path.exists() or path.suffix.lower() in DATA_SUFFIXES or not _HUB_NAME.fullmatch(place):
        rows = [*read_labelled(path, split)]
    else:
        rows = [*_hub_rows(place, split)]
    chains = [row for row in rows if isinstance(row, LabelledChain)]
    # A benchmark's splits are all tests, and are scored together.
    splits = sorted({chain.split for chain in chains if chain.split})
    if len(splits) > 1 and "train" in map(str.casefold, splits):
        raise OptionError(option, f"choose one of {', '.join(splits)}, so they are not mixed")
    return Benchmark(name, chains, [row for row in rows if isinstance(row, SkippedRow)])


def _dataset_rows(folder: Path, split: Split) -> list[LabelledChain | SkippedRow]:
    manifest, rows = read_manifest(folder), [*read_labelled(folder, split.name)]
    chains = (row for row in rows if isinstance(row, LabelledChain))
    if (frozen := manifest.fingerprint) and frozen != fingerprint(chains):
        raise InputError(f"{folder}: its rows have changed since it was frozen as {frozen}")
    if manifest.format_version > 1:
        return rows
    # Its files lack the column.
    tables = split.tables(["id", "origin"])
    origins = {row["id"]: row["origin"] for table in tables for row in table.to_pylist()}
    return [
        replace(row, origin=origins.get(row.id)) if isinstance(row, LabelledChain) else row
        for row in rows
    ]


def _hub_rows(name: str, split: str | None) -> Rows:
    import datasets

    try:
        splits = datasets.load_dataset(name)
    except Exception as error:  # Its errors share no base class.
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"{name}: is no file here, and the hub does not give it: {cause}"
        ) from None
    if split and split not in splits:
        raise InputError(f"{name}: {unknown_name('split', split, map(str, splits))}")
    for own in [split] if split else splits:
        yield from read_rows(f"{name}:{own}", str(own), splits[own])
