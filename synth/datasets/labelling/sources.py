"""What there is to label: a file's solutions, or the problems of a file or of a dataset of ours."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import groupby, islice, product
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from synth.core.errors import InputError, OptionError, Redraw
from synth.core.seeding import digest
from synth.datasets.labelling.cases import Case
from synth.datasets.labelling.options import Options
from synth.io.storage.loose import parquet_columns, read_loose, with_twins
from synth.io.storage.manifest import checksum, read_manifest
from synth.io.storage.reading import read_shard
from synth.io.storage.receipts import Skip
from synth.io.storage.schema import SCHEMA
from synth.io.storage.shards import problem_shares
from synth.io.storage.splits import dataset_at, whole_shards
from synth.io.tables.columns import CHAT, find
from synth.io.tables.labelled import LabelledChain, read_labelled
from synth.solutions.endings import is_right
from synth.solutions.episodes import find_trace
from synth.solutions.evidence import Survey, problem_key
from synth.solutions.formats import (
    Columns,
    Entry,
    first_rows,
    only_problems,
    problems_in,
    rows_in,
    solutions_in,
)
from synth.solutions.injection.steps import GAP
from synth.solutions.layouts import Solution

_MOST_REFERENCES = 4
_ROWS_AT_ONCE = 200
# These keep their steps and their labels in one cell.
_ENTANGLED_FORMATS = ("PRM800K", "Math-Shepherd", "PRMBench", "Qwen")
# Beside a solution, such a column may as well hold a verdict on it, which must not be read.
_VERDICT_COLUMNS = ("label", "labels", "result", "results", "correct")


class Source(ABC):
    """With `needs_sampling`, its cases have no solution yet."""

    needs_sampling = False
    # The splits that its problems already lie in.
    splits: Mapping[str, float] | None = None
    # The licence and credit that come with them.
    terms: Mapping[str, str] = {}

    def __init__(self, path: Path) -> None:
        self.path = path

    @abstractmethod
    def cases(self) -> Iterator[Case]: ...

    @property
    def inputs(self) -> dict[str, str]:
        return {"source": checksum(self.path)}

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in self.cases())


def source_at(path: Path, options: Options) -> Source:
    columns = Columns(options.question_column, options.answer_column, options.gold_column)
    source: Source
    if path.is_dir():
        for name in ("question_column", "answer_column", "gold_column", "splits"):
            if getattr(options, name):
                raise OptionError(name, f"does not apply to {path}, whose problems keep their own")
        source = _Dataset(path)
    elif options.model and not any(columns) and _holds_built_rows(path):
        source = _Rows(path)
    elif not any(columns) and _holds_episodes(path):
        source = _Episodes(path)
    elif not any(columns) and _is_entangled(path):
        source = _Labelled(path)
    elif only_problems(path, columns, takes_worked_answers=bool(options.model)):
        source = _Problems(path, columns)
    else:
        source = _Solutions(path, columns)
    if source.needs_sampling and not options.model:
        remedy = "" if path.is_dir() else ", or name its solutions with --answer-column"
        cause = f"{path} gives only problems; name a model to solve them{remedy}"
        raise OptionError("model", cause)
    return source


class _Solutions(Source):
    """The file is read twice, and once more only if the solutions to a gold answer lie apart."""

    def __init__(self, path: Path, columns: Columns) -> None:
        super().__init__(path)
        self._columns, self._size, self._scattered = columns, 0, set[str]()
        self._survey = Survey(own for own in self._counted() if own.gold or own.maybe_gold)

    @cached_property
    def size(self) -> int:
        return self._size

    def cases(self) -> Iterator[Case]:
        apart = self._right_solutions_apart()
        for key, entries in self._stretches():
            gold = self._survey.gold_answer(key)
            others = apart[key] if key in apart else _right(entries if entries[1:] else (), gold)
            for row, own, _ in entries:
                if not isinstance(own, Solution):
                    yield Case(row).skip(own.reason, own.detail)
                    continue
                known = [text for text in own.reference_texts if gold and is_right(text, gold)]
                references = [text for text in (*known, *others) if text != own.text]
                text = own.steps or own.text
                yield Case(row, own.source_id, own.problem, text, gold=gold, references=references)

    def _stretches(self) -> Iterator[tuple[str, list[Entry]]]:
        """Neighbouring solutions of one problem with its key, or unreadable rows with none."""
        for key, entries in groupby(solutions_in(self.path, self._columns), _key):
            while stretch := [*islice(entries, _ROWS_AT_ONCE)]:
                for own, column in product(_solutions(stretch), _VERDICT_COLUMNS):
                    own.maybe_gold.pop(column, None)
                yield key, stretch

    def _counted(self) -> Iterator[Solution]:
        seen = set[str]()
        for key, entries in self._stretches():
            self._size += len(entries)
            if key:
                (self._scattered if key in seen else seen).add(key)
            yield from _solutions(entries)

    def _right_solutions_apart(self) -> dict[str, list[str]]:
        golds = {key: gold for key in self._scattered if (gold := self._survey.gold_answer(key))}
        found: dict[str, list[str]] = {key: [] for key in golds}
        for key, entries in self._stretches() if found else ():
            if key in found:
                found[key] += _right(entries, golds[key], len(found[key]))
        return found


def _right(entries: Iterable[Entry], gold: str | None, held: int = 0) -> list[str]:
    right = (own.text for own in _solutions(entries) if gold and is_right(own.text, gold))
    return [*islice(right, _MOST_REFERENCES - held)]


def _solutions(entries: Iterable[Entry]) -> Iterator[Solution]:
    return (own.content for own in entries if isinstance(own.content, Solution))


def _key(entry: Entry) -> str:
    return problem_key(entry.content.problem) if isinstance(entry.content, Solution) else ""


class _Problems(Source):
    needs_sampling = True

    def __init__(self, path: Path, columns: Columns) -> None:
        super().__init__(path)
        self._columns = columns

    def cases(self) -> Iterator[Case]:
        for row, own, _ in problems_in(self.path, self._columns):
            if isinstance(own, Redraw):
                yield Case(row).skip(own.reason, own.detail)
                continue
            gold, references = own.first_answer, own.reference_texts
            yield Case(row, own.source_id, own.problem, gold=gold, references=references)


class _Labelled(Source):
    def cases(self) -> Iterator[Case]:
        for number, own in enumerate(read_labelled(self.path)):
            row = Skip(line=own.line, row=number, id=own.id)
            if isinstance(own, LabelledChain):
                yield Case(row, own.id, own.problem, own.steps)
            else:
                yield Case(row).skip("unreadable", own.reason)


class _Episodes(Source):
    def cases(self) -> Iterator[Case]:
        for row, record in rows_in(self.path):
            try:
                # An agent need not call a tool in every episode.
                chat = {"trajectory": cell.value} if (cell := find(record.values, CHAT)) else {}
                trace = find_trace(record.values) or find_trace(chat)
            except InputError as error:
                yield Case(row).skip("unreadable", str(error))
                continue
            if record.fault or not trace:
                yield Case(row).skip("unreadable", record.fault or "it holds no messages")
                continue
            episode = trace.episode
            yield Case(row, row.id or str(row.row), episode.prompt, episode.steps, trace=trace)


class _Rows(Source):
    """Our own rows, of which only the problems are taken."""

    needs_sampling = True

    def _rows(self) -> Iterator[dict[str, Any]]:
        if "split" in parquet_columns(self.path):
            raise InputError(
                f"{self.path}: names splits; give one at a time, so they are not mixed"
            )
        table = read_loose(self.path)
        return (table.slice(own[0], 1).to_pylist()[0] for own in with_twins(table))

    def cases(self) -> Iterator[Case]:
        """One for each problem. The first of its rows is the correct chain, if it has one."""
        seen: set[str] = set()
        for number, row in enumerate(self._rows()):
            if (key := digest(row["prompt"])) in seen:
                continue
            seen.add(key)
            place = Skip(line=number + 1, row=number, id=row["id"])
            if row["messages"]:
                yield Case(place).skip("episode", "an agent's episode cannot be sampled")
                continue
            is_whole = row["first_error"] == -1 and row["complete"]
            yield Case(
                place,
                source_id=row["pair_id"] or row["id"],
                problem=row["prompt"],
                gold=row["gold_answer"],
                references=[GAP.join(row["completions"])] * is_whole,
                ours=row,
            )


class _Dataset(_Rows):
    def __init__(self, path: Path) -> None:
        if not (folder := dataset_at(path)):
            raise InputError(f"{path}: is not a dataset of prm-synth; name one of its files")
        super().__init__(folder)
        self._shards, manifest = whole_shards(folder), read_manifest(folder)
        named = dict.fromkeys(manifest.counts["split"], 1.0)
        self.splits = problem_shares({"splits": named, **manifest.config})
        config = manifest.config
        self.terms = {name: config[name] for name in ("source_license", "credit") if name in config}

    @property
    def inputs(self) -> dict[str, str]:
        return {"dataset": digest([shard.sha256 for shard in self._shards])}

    def _rows(self) -> Iterator[dict[str, Any]]:
        for shard in self._shards:
            for table in read_shard(self.path / shard.path, SCHEMA.names, _ROWS_AT_ONCE):
                yield from table.to_pylist()


def _holds_built_rows(path: Path) -> bool:
    if not {*SCHEMA.names} <= {*parquet_columns(path)}:
        return False
    return {*pq.read_table(path, columns=["origin"])["origin"].to_pylist()} == {"built"}


def _holds_episodes(path: Path) -> bool:
    try:
        rows = first_rows(path)
    except InputError:
        return False  # Reading it for its solutions gives the better message.
    try:
        return any(map(find_trace, rows))
    except InputError:
        return True


def _is_entangled(path: Path) -> bool:
    with suppress(InputError):
        chains = (own for own in read_labelled(path) if isinstance(own, LabelledChain))
        return next(chains).format in _ENTANGLED_FORMATS
    return False
