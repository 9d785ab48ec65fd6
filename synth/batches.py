"""The supplies of pairs: generated, imported and stored, each cut into jobs for workers."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
import pyarrow as pa
import pyarrow.parquet as pq

from synth.config import (
    DEFAULT_DISTRACTORS,
    DEFAULT_STEPS,
    REWORDING_OPTIONS,
    VOICES,
    Config,
    unknown_name,
    validated,
)
from synth.domains import custom
from synth.domains.base import AnyDomain
from synth.errors import InputError, OptionError, Redraw, Unsuited
from synth.model import Pair
from synth.pipeline import Pipeline
from synth.registry import DOMAINS, not_reworded, own_domains_for
from synth.seeding import digest
from synth.sources.cells import as_id
from synth.sources.formats import format_of
from synth.sources.tables import Record, read_records
from synth.specs import domain_weights, interleaved
from synth.storage.manifest import MANIFEST, check_shards, checksum, read_manifest
from synth.storage.schema import SCHEMA, from_table, to_table
from synth.wording.library import Library

PAIRS_PER_JOB = 250


class Outcome(NamedTuple):
    """What became of a row of a source file. It has a `reason` if it gave no pair.

    `row` counts from 0, and `id` is the file's own.
    """

    line: int
    row: int
    id: str | None
    reason: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Batch:
    """For a source file, `outcomes` has every row in order."""

    table: pa.Table
    redraws: Counter[str] = field(default_factory=Counter)
    outcomes: list[Outcome] = field(default_factory=list)


class Generated:
    """Pair i of an endless sequence, from the config and i alone."""

    def __init__(self, config: Config, own: Sequence[custom.Domain] | None = None) -> None:
        self._own = own_domains_for(config) if own is None else own
        domains = DOMAINS | {domain.name: custom.adapted(domain) for domain in self._own}
        weights = domain_weights(config, domains)
        library = Library(config.templates, list(DOMAINS))
        self._pipelines = _pipelines([domains[name] for name in weights], config, library)
        weights = {name: weights[name] for name in self._pipelines}
        self._cycle = interleaved(weights)
        defaults = {"steps": DEFAULT_STEPS, "distractors": DEFAULT_DISTRACTORS, "voices": VOICES}
        filled = {name: getattr(config, name) or value for name, value in defaults.items()}
        self.config = config.model_copy(update={**filled, "domains": weights})
        self.inputs = {"templates": library.fingerprint} if config.templates else {}
        self.inputs |= {f"domain {domain.name}": str(domain.version) for domain in self._own}
        # Options left at their default stay out, so that a new option changes no one's rows.
        # A model rewords the very pairs that the templates would give.
        unhashed = {"templates", "splits", "verbalizer", *REWORDING_OPTIONS}
        options = self.config.model_dump(exclude=unhashed, exclude_defaults=True)
        self._identity = digest(options, self.inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker cannot import a class that a notebook defines, so that is sent by value.
        try:
            return _restored, (self.config, cloudpickle.dumps(self._own))
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"a domain of your own cannot be sent to a worker: {error}") from None

    def pair(self, index: int) -> Pair:
        return self._prepare(index, Counter())()

    def _prepare(self, index: int, redraws: Counter[str]) -> Callable[[], Pair]:
        pipeline = self._pipelines[self._cycle[index % len(self._cycle)]]
        return pipeline.prepare(digest(self._identity, index), redraws)

    def pairs(self) -> Iterator[Pair]:
        return map(self.pair, count())

    def jobs(self, n: int | None) -> Iterable[range]:
        if n is None:
            raise OptionError("n", "say how many pairs to make")
        return (range(i, min(i + PAIRS_PER_JOB, n)) for i in range(0, n, PAIRS_PER_JOB))

    def __call__(self, job: range) -> Batch:
        redraws: Counter[str] = Counter()
        proofs = [self._prepare(index, redraws) for index in job]
        return Batch(to_table(prove() for prove in proofs), redraws)


def _restored(config: Config, own: bytes) -> Generated:
    return Generated(config, pickle.loads(own))


def _pipelines(domains: list[AnyDomain], config: Config, library: Library) -> dict[str, Pipeline]:
    """A domain that cannot do what is asked drops out of the mix, unless it is needed."""
    made, refusals = {}, []
    for domain in domains:
        try:
            made[domain.name] = Pipeline(domain, config, library)
        except Unsuited as refusal:
            refusals.append(refusal)
    offered = {t.name for domain in domains if domain.name in made for t in domain.error_types}
    if refusals and (config.domains or not made or not offered >= {*(config.error_types or ())}):
        raise refusals[0]
    return made


class Imported:
    """One pair for each usable worked solution or logic problem in a file."""

    def __init__(self, config: Config, path: Path) -> None:
        self.config, self._path, self._format = config, path, format_of(path, config)
        known = [error_type.name for error_type in self._format.error_types]
        for name in config.error_types or ():
            if name not in known:
                raise OptionError("error_types", unknown_name("error type for --from", name, known))

    def __reduce__(self) -> tuple[Any, ...]:
        return Imported, (self.config, self._path)

    @property
    def inputs(self) -> dict[str, str]:
        return {"source": checksum(self._path)}

    def pairs(self) -> Iterator[Pair]:
        seen = set()
        for _, record in self._records():
            with suppress(Redraw):
                if (pair := self._pair(record)).correct.pair_id not in seen:
                    seen.add(pair.correct.pair_id)
                    yield pair

    def jobs(self, n: int | None) -> Iterable[list[tuple[int, Record]]]:
        records = self._records()
        return iter(lambda: list(islice(records, PAIRS_PER_JOB)), [])

    def __call__(self, job: list[tuple[int, Record]]) -> Batch:
        pairs, outcomes = [], []
        for row, record in job:
            own_id = as_id(record.values.get("id", record.values.get("example_id")))
            outcome = Outcome(record.line, row, own_id and own_id[:100])
            try:
                pairs.append(self._pair(record))
            except Redraw as skipped:
                outcome = outcome._replace(reason=skipped.reason, detail=skipped.detail)
            outcomes.append(outcome)
        return Batch(to_table(pairs), outcomes=outcomes)

    def _records(self) -> Iterator[tuple[int, Record]]:
        return enumerate(read_records(self._path, self._format.columns))

    def _pair(self, record: Record) -> Pair:
        if record.fault:
            raise Redraw("unreadable", record.fault)
        return self._format.make_pair(record.values)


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
        for name in (self.config.domains or {}).keys() - DOMAINS.keys():
            raise InputError(f"{folder}: {not_reworded(name)}")
        self.inputs = self.manifest.inputs
        check_shards(folder, self.manifest.shards)

    def pairs(self) -> Iterator[Pair]:
        return (pair for table in self.jobs(None) for pair in from_table(table))

    def jobs(self, n: int | None) -> Iterator[pa.Table]:
        for shard in self.manifest.shards:
            with pq.ParquetFile(self._folder / shard.path) as file:
                for rows in file.iter_batches(2 * PAIRS_PER_JOB, columns=SCHEMA.names):
                    yield pa.table(rows)

    def __call__(self, job: pa.Table) -> Batch:
        return Batch(job)
