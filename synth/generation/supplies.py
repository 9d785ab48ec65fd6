"""The supplies of pairs: generated, imported and stored, each cut into jobs for workers."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.core.chains import Pair
from synth.core.config import (
    DEFAULT_STEPS,
    Config,
    unknown_name,
    validated,
)
from synth.core.errors import InputError, OptionError, Redraw, SynthError
from synth.core.seeding import digest
from synth.domains.base import Domain
from synth.generation.batches import PAIRS_PER_JOB, Batch, Outcome
from synth.generation.blends import Blend, Turns
from synth.generation.registry import domain_named, packed
from synth.generation.strands import Strand, own_domains_of, strands_of
from synth.io.storage.manifest import MANIFEST, check_shards, checksum, read_manifest
from synth.io.storage.reading import read_shard
from synth.io.storage.schema import SCHEMA, from_table, to_table
from synth.io.storage.shards import splits_apart
from synth.verifiers.stages import finished, in_turns

if TYPE_CHECKING:
    from synth.solutions.formats import Entry

# Where some pairs are dropped, nobody knows how many more are needed.
_PAIRS_PER_OPEN_JOB = 25


def is_by_index(config: Config) -> bool:
    """Where some pairs are left out, pair i can only be found by going through those before."""
    return config.source is None and config.on_reject == "keep"


class Generated:
    """Pair i of an endless sequence, from the config and i alone. Its strands take turns."""

    def __init__(self, config: Config, own: Sequence[Domain] | None = None) -> None:
        self._own = own_domains_of(config) if own is None else own
        self.strands = strands_of(config, self._own)
        blends = [blend for strand in self.strands for blend in strand.levels]
        self._turns = Turns({n: own.weight for n, own in enumerate(self.strands)}, "splits")
        self._longest = max((own.config.steps or DEFAULT_STEPS)[1] for own in blends)
        # Defaults are filled in only if there is no split or level to inherit them as if named.
        self.config = config if splits_apart(dict(config)) else blends[0].filled(config)
        self.inputs = {name: value for own in blends for name, value in own.inputs.items()}
        self.notes = [note for strand in self.strands for note in strand.notes]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.config, packed(self._own), self.inputs)

    def strand_of(self, split: str) -> Strand:
        return next(own for own in self.strands if split in own.splits)

    def pair(self, index: int) -> Pair:
        blend, place = self._located(index)
        return finished(blend.making(place, Counter()))

    def pair_id(self, index: int) -> str:
        blend, place = self._located(index)
        return blend.pair_id(place)

    def _located(self, index: int) -> tuple[Blend, int]:
        number, place = self._turns.at(index)
        return self.strands[number].level_at(place), place

    def pairs(self) -> Iterator[Pair]:
        return map(self.pair, count())

    def jobs(self, start: int, stop: int | None) -> Iterable[range]:
        # Long chains come in smaller jobs, so that none takes over a second or two.
        size = PAIRS_PER_JOB * DEFAULT_STEPS[1] ** 2 // max(self._longest, DEFAULT_STEPS[1]) ** 2
        if stop is None:
            size = min(size, _PAIRS_PER_OPEN_JOB)
            return (range(first, first + size) for first in count(start, size))
        return (range(first, min(first + size, stop)) for first in range(start, stop, size))

    def __call__(self, job: range) -> Batch:
        redraws = {index: Counter[str]() for index in job}
        places = {index: self._located(index) for index in job}
        works = {i: blend.making(place, redraws[i]) for i, (blend, place) in places.items()}
        by_domain = sorted(job, key=lambda index: Blend.domain_at(*places[index]))
        pairs = dict(zip(by_domain, in_turns([works[index] for index in by_domain]), strict=True))
        table = to_table(pairs[index] for index in job)
        return Batch(table, [Outcome(index, redraws=dict(redraws[index])) for index in job])


def _restored(config: Config, own: bytes, inputs: dict[str, str]) -> Generated:
    supply = Generated(config, pickle.loads(own))
    if supply.inputs != inputs:
        raise SynthError(f"{config.templates}: the templates are not those that were first read")
    return supply


class Imported:
    """One pair for each usable worked solution or logic problem in a file."""

    notes: Sequence[str] = ()

    def __init__(self, config: Config, path: Path) -> None:
        from synth.solutions.formats import format_of

        self.config, self._path, self._format = config, path, format_of(path, config)
        known = [error_type.name for error_type in self._format.error_types]
        for option in ("error_types", "exclude_error_types"):
            for name in sorted({*(getattr(config, option) or ())} - {*known}):
                raise OptionError(option, unknown_name("error type for --from", name, known))
        if config.exclude_error_types:
            if not (left := {*(config.error_types or known)} - {*config.exclude_error_types}):
                raise OptionError("exclude_error_types", "no error type is left")
            narrowed = config.model_copy(update={"error_types": tuple(sorted(left))})
            self._format = format_of(path, narrowed)

    def __reduce__(self) -> tuple[Any, ...]:
        return Imported, (self.config, self._path)

    @property
    def inputs(self) -> dict[str, str]:
        # The reader has the better words for a file that cannot be read.
        next(self._format.entries(), None)
        return {"source": checksum(self._path)}

    @property
    def evidence(self) -> str | None:
        return self._format.evidence

    def pairs(self) -> Iterator[Pair]:
        seen = set()
        for entry in self._format.entries():
            with suppress(Redraw):
                if (pair := self._pair(entry)).correct.pair_id not in seen:
                    seen.add(pair.correct.pair_id)
                    yield pair

    def jobs(self, start: int, stop: int | None) -> Iterable[list[tuple[int, "Entry"]]]:
        entries = islice(enumerate(self._format.entries()), start, stop)
        return iter(lambda: list(islice(entries, _PAIRS_PER_OPEN_JOB)), [])

    def __call__(self, job: list[tuple[int, "Entry"]]) -> Batch:
        pairs, outcomes = [], []
        for place, entry in job:
            row = entry.row.model_copy()
            try:
                pairs.append(self._pair(entry))
            except Redraw as skipped:
                row.reason, row.detail = skipped.reason, entry.label + skipped.detail
            outcomes.append(Outcome(place, has_pair=not row.reason, row=row))
        return Batch(to_table(pairs), outcomes)

    def _pair(self, entry: "Entry") -> Pair:
        if isinstance(entry.content, Redraw):
            raise entry.content
        return self._format.make_pair(entry.content)


class Stored:
    """The pairs of a dataset folder that templates worded, for a model to reword."""

    def __init__(self, folder: Path, rewording: Mapping[str, Any]) -> None:
        self._folder, self.manifest = folder, read_manifest(folder)
        options = {name: value for name, value in self.manifest.config.items() if name != "version"}
        if "source" in options:
            raise InputError(f"{folder}: holds people's own solutions, which are not reworded")
        if "diagnostic" in options:
            raise InputError(f"{folder}: is a diagnostic set, which is frozen and is not reworded")
        if "model" in options:
            raise InputError(
                f"{folder}: is already reworded; start from the dataset it was made of"
            )
        try:
            validated(Config, options)
        except InputError as error:
            raise InputError(f"{folder / MANIFEST}: config: {error}") from None
        self.config = validated(Config, {**options, "verbalizer": "llm", **rewording})
        for name in self.manifest.counts["domain"]:
            try:
                domain_named(name)
            except OptionError as error:
                raise InputError(f"{folder}: its domain must be installed: {error.cause}") from None
        stored = digest([shard.sha256 for shard in self.manifest.shards])
        self.inputs, self.notes = self.manifest.inputs | {"dataset": stored}, self.manifest.notes
        check_shards(folder, self.manifest.shards)

    def pairs(self) -> Iterator[Pair]:
        return (pair for batch in self.jobs(0, None) for pair in from_table(batch.table))

    def jobs(self, start: int, stop: int | None) -> Iterator[Batch]:
        stop, end = self.manifest.pairs if stop is None else stop, 0
        for shard in self.manifest.shards:
            place, end = end, end + shard.pairs
            if end <= start or stop <= place:
                continue
            for rows in read_shard(self._folder / shard.path, SCHEMA.names, 2 * PAIRS_PER_JOB):
                if own := range(max(place, start), min(place + len(rows) // 2, stop)):
                    table = rows.slice(2 * (own.start - place), 2 * len(own))
                    yield Batch(table, [*map(Outcome, own)])
                place += len(rows) // 2

    def __call__(self, job: Batch) -> Batch:
        return job
