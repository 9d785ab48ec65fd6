"""Step-labelled files in one shape: ours and TRL's, ProcessBench, PRMBench, BIG-Bench Mistake."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from synth.errors import InputError
from synth.sources.cells import as_id, as_integer, as_list, as_text, as_truth
from synth.sources.tables import Record, column_key, read_records

MAX_STEPS = 1000
PRMBENCH = "PRMBench"
_FORMAT_SEARCH_ROWS = 1000
_UNUSED_COLUMNS = ("formal", "trace", "step_status", "step_rule")
_SHARD_NAME = re.compile(r"(.+?)-\d+(-of-\d+)?")

T = TypeVar("T")
Row = Mapping[str, Any]


@dataclass(frozen=True)
class LabelledChain:
    """A solution with a label for each step. What a format does not record is None."""

    id: str
    problem: str
    steps: tuple[str, ...]
    labels: tuple[bool | None, ...]  # True: sound. None: the source does not judge this step.
    split: str | None = None
    domain: str | None = None
    verbalizer: str | None = None
    theme: str | None = None
    pair_id: str | None = None
    problem_key: str | None = None  # equal for chains that solve one problem, however it is worded
    error_type: str | None = None  # for PRMBench the classification, `multi_solutions` included
    answer: str | None = None
    answer_is_right: bool | None = None
    original_steps: tuple[str, ...] | None = None  # PRMBench: the solution before it was changed
    errors_past_end: bool = False  # PRMBench: it lists a wrong step that it does not have
    slice: str | None = None
    mirror_of: str | None = None
    line: int = field(default=0, compare=False)
    format: str | None = field(default=None, compare=False)

    @property
    def first_error(self) -> int:
        """The 0-based first wrong step; -1 if there is none."""
        return self.labels.index(False) if False in self.labels else -1


@dataclass(frozen=True)
class SkippedRow:
    """A row that could not be read."""

    file: str
    line: int
    reason: str


def read_labelled(path: Path) -> Iterator[LabelledChain | SkippedRow]:
    """Stream a file, or the shards of a dataset folder. The columns tell the format."""
    if not path.is_dir():
        yield from _read_file(path, split=None)
        return
    shards = sorted((path / "data").glob("*.parquet")) or sorted(path.glob("*.parquet"))
    if not shards:
        raise InputError(f"{path}: not a dataset folder: it has no data/SPLIT-NNNNN.parquet")
    for shard in shards:
        named = _SHARD_NAME.fullmatch(shard.stem)
        yield from _read_file(shard, split=named[1] if named else shard.stem)


def read_rows(name: str, rows: Iterable[Row]) -> Iterator[LabelledChain | SkippedRow]:
    """Rows that are in memory. Each one's line is its number from 1."""
    keyed = ({column_key(column): cell for column, cell in row.items()} for row in rows)
    return _read_all(name, (Record(*numbered) for numbered in enumerate(keyed, start=1)), None)


def _read_file(path: Path, split: str | None) -> Iterator[LabelledChain | SkippedRow]:
    return _read_all(str(path), read_records(path, unused=_UNUSED_COLUMNS), split)


def _read_all(
    path: str, records: Iterable[Record], split: str | None
) -> Iterator[LabelledChain | SkippedRow]:
    """Bad rows are held back until a good one comes, so a wrong file is one error, not many."""
    rows = (_read_record(path, record, number, split) for number, record in enumerate(records))
    held: list[SkippedRow] = []
    for row in islice(rows, _FORMAT_SEARCH_ROWS):
        if isinstance(row, LabelledChain):
            yield from held
            yield row
            yield from rows
            return
        held.append(row)
    if not held:
        raise InputError(f"{path}: holds no rows")
    raise InputError(f"{path}, line {held[0].line}: no row can be read: {held[0].reason}")


def _read_record(
    path: str, record: Record, number: int, split: str | None
) -> LabelledChain | SkippedRow:
    if record.fault:
        return SkippedRow(path, record.line, record.fault)
    try:
        row = {_snake_case(name): cell for name, cell in record.values.items()}
        return replace(_read_row(row, number, split), line=record.line)
    except ValueError as error:
        return SkippedRow(path, record.line, str(error))


@lru_cache(maxsize=256)
def _snake_case(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name)


def _read_row(row: Row, number: int, split: str | None) -> LabelledChain:
    for format_name, (columns, read) in _FORMATS.items():
        if all(name in row for name in columns):
            fields = {name: as_text(row.get(name)) for name in _SHARED_COLUMNS}
            fields["id"] = as_id(row.get("id")) or str(number)
            fields["split"] = split or as_text(row.get("split"))
            return LabelledChain(**{**fields, **read(row)}, format=format_name)
    known = "; ".join(f"{', '.join(columns)} ({name})" for name, (columns, _) in _FORMATS.items())
    raise ValueError(f"found the columns {', '.join(list(row)[:30])}, but need one of: {known}")


def _cell(row: Row, column: str, convert: Callable[[Any], T]) -> T:
    try:
        return convert(row.get(column))
    except ValueError as error:
        raise ValueError(f"{column}: {error}") from error


def _as_steps(cell: object) -> tuple[str, ...]:
    steps = as_list(cell)
    if not 0 < len(steps) <= MAX_STEPS:
        raise ValueError(f"has {len(steps)} steps; 1 to {MAX_STEPS} can be read")
    if not all(isinstance(step, str) for step in steps):
        raise ValueError("a step is not text")
    return tuple(steps)


def _labels_up_to(first_error: int, steps: int, column: str) -> tuple[bool | None, ...]:
    if first_error == -1:
        return (True,) * steps
    if not 0 <= first_error < steps:
        raise ValueError(f"{column}: {first_error} is not a 0-based step of the {steps} given")
    return (True,) * first_error + (False,) + (None,) * (steps - first_error - 1)


def _answer_fields(row: Row, gold_column: str) -> dict[str, Any]:
    answer, gold = as_text(row.get("answer")), as_text(row.get(gold_column))
    return {"answer": answer, "answer_is_right": answer == gold if gold else None}


def _stepwise(row: Row) -> dict[str, Any]:
    steps = _cell(row, "completions", _as_steps)
    labels = _cell(row, "labels", lambda cell: tuple(map(as_truth, as_list(cell))))
    if len(labels) != len(steps):
        raise ValueError(f"{len(labels)} labels for {len(steps)} steps")
    if all(label is None for label in labels):
        raise ValueError("labels: no step is labelled")
    stated = _cell(row, "first_error", as_integer)
    if stated not in (None, labels.index(False) if False in labels else -1):
        raise ValueError(f"first_error is {stated}, which the labels contradict")
    problem = as_text(row["prompt"]) or ""
    answers = _answer_fields(row, "gold_answer")
    return {"problem": problem, "steps": steps, "labels": labels, **answers}


def _processbench(row: Row) -> dict[str, Any]:
    steps = _cell(row, "steps", _as_steps)
    first_error = _cell(row, "label", as_integer)
    if first_error is None:
        raise ValueError("label: is empty; a solution without an error has -1")
    return {
        "problem": as_text(row["problem"]) or "",
        "steps": steps,
        "labels": _labels_up_to(first_error, len(steps), "label"),
        "answer_is_right": _cell(row, "final_answer_correct", as_truth),
    }


def _prmbench(row: Row) -> dict[str, Any]:
    steps = _cell(row, "modified_process", _as_steps)
    listed = _cell(row, "error_steps", lambda cell: set(map(as_integer, as_list(cell))))
    if 0 in listed:
        raise ValueError("error_steps: holds 0, but PRMBench counts steps from 1")
    # Some rows also list a step past the end. Steps that are not listed count as sound.
    labels = tuple(number not in listed for number in range(1, len(steps) + 1))
    classification = as_text(row.get("classification"))
    fields = {
        "problem": as_text(row["modified_question"]) or "",
        "steps": steps,
        "labels": labels,
        "errors_past_end": len(listed) > labels.count(False),
        "error_type": classification,
        "problem_key": as_text(row.get("original_question")),
    }
    if row.get("original_process") not in (None, "", [], "[]"):
        fields["original_steps"] = _cell(row, "original_process", _as_steps)
    if idx := as_text(row.get("idx")):  # idx alone repeats across classifications
        fields["id"] = f"{classification}_{idx}" if classification else idx
    return fields


def _bigbench_mistake(row: Row) -> dict[str, Any]:
    steps = _cell(row, "steps", _as_steps)
    index = _cell(row, "mistake_index", as_integer)
    return {
        "problem": as_text(row["input"]) or "",
        "steps": steps,
        "labels": _labels_up_to(-1 if index is None else index, len(steps), "mistake_index"),
        **_answer_fields(row, "target"),
    }


_SHARED_COLUMNS = (
    "domain",
    "verbalizer",
    "theme",
    "pair_id",
    "problem_key",
    "error_type",
    "slice",
    "mirror_of",
)
_FORMATS: dict[str, tuple[tuple[str, ...], Callable[[Row], dict[str, Any]]]] = {
    "prm-synth, TRL": (("prompt", "completions", "labels"), _stepwise),
    "ProcessBench": (("problem", "steps", "label"), _processbench),
    PRMBENCH: (("modified_question", "modified_process", "error_steps"), _prmbench),
    "BIG-Bench Mistake": (("input", "steps", "mistake_index"), _bigbench_mistake),
}
