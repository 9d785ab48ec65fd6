"""The two supplies of pairs, generated and imported, each cut into jobs for workers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from synth.config import DEFAULT_DISTRACTORS, DEFAULT_STEPS, VOICES, Config, unknown_name
from synth.errors import OptionError, Redraw
from synth.model import Pair
from synth.pipeline import Pipeline
from synth.registry import DOMAINS
from synth.seeding import digest
from synth.sources import worked
from synth.sources.tables import Record, column_key, read_records
from synth.specs import domain_weights, interleaved
from synth.storage.manifest import checksum
from synth.storage.schema import to_table
from synth.wording.library import Library

PAIRS_PER_JOB = 250


class Skip(NamedTuple):
    """A row of a source file that gave no pair."""

    line: int
    reason: str
    detail: str


@dataclass(frozen=True)
class Batch:
    """For a source file, `outcomes` has in order each pair's line and each skipped row."""

    table: pa.Table
    redraws: Counter[str] = field(default_factory=Counter)
    outcomes: list[int | Skip] = field(default_factory=list)


class Generated:
    """Pair i of an endless sequence, from the config and i alone."""

    def __init__(self, config: Config) -> None:
        weights = domain_weights(config, DOMAINS)
        library = Library(config.templates, list(DOMAINS))
        self._pipelines = {name: Pipeline(DOMAINS[name], config, library) for name in weights}
        self._cycle = interleaved(weights)
        defaults = {"steps": DEFAULT_STEPS, "distractors": DEFAULT_DISTRACTORS, "voices": VOICES}
        filled = {name: getattr(config, name) or value for name, value in defaults.items()}
        self.config = config.model_copy(update={**filled, "domains": weights})
        self.inputs = {"templates": library.fingerprint} if config.templates else {}
        # Options left at their default stay out, so that a new option changes no one's rows.
        options = self.config.model_dump(exclude={"templates", "splits"}, exclude_defaults=True)
        self._identity = digest(options, self.inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return Generated, (self.config,)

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


class Imported:
    """One pair for each usable worked solution in a file."""

    def __init__(self, config: Config, path: Path) -> None:
        self.config, self._path = config, path
        self._columns = column_key(config.question_column), column_key(config.answer_column)
        if self._columns[0] == self._columns[1]:
            raise OptionError("answer_column", "must differ from the question's column")
        known = [error_type.name for error_type in worked.ERROR_TYPES]
        for name in config.error_types or ():
            if name not in known:
                raise OptionError("error_types", unknown_name("error type for --from", name, known))

    @property
    def inputs(self) -> dict[str, str]:
        return {"source": checksum(self._path)}

    def pairs(self) -> Iterator[Pair]:
        seen = set()
        for made in map(self._pair, self._records()):
            if isinstance(made, Pair) and made.correct.pair_id not in seen:
                seen.add(made.correct.pair_id)
                yield made

    def jobs(self, n: int | None) -> Iterable[list[Record]]:
        records = self._records()
        return iter(lambda: list(islice(records, PAIRS_PER_JOB)), [])

    def __call__(self, job: list[Record]) -> Batch:
        results = [self._pair(record) for record in job]
        table = to_table(made for made in results if isinstance(made, Pair))
        outcomes = [
            made if isinstance(made, Skip) else record.line
            for record, made in zip(job, results, strict=True)
        ]
        return Batch(table, outcomes=outcomes)

    def _records(self) -> Iterator[Record]:
        return read_records(self._path, (self.config.question_column, self.config.answer_column))

    def _pair(self, record: Record) -> Pair | Skip:
        if record.fault:
            return Skip(record.line, "unreadable", record.fault)
        for column in self._columns:
            if not isinstance(text := record.values.get(column), str) or not text.strip():
                return Skip(record.line, "unreadable", f"column {column} holds no text")
        try:
            question, solution = (record.values[column] for column in self._columns)
            return worked.make_pair(question, solution, self.config)
        except Redraw as skipped:
            return Skip(record.line, skipped.reason, skipped.detail)
