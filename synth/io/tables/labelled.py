"""Step-labelled data in one shape, from a file, a folder of files or a dataset of ours."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

from synth.core.config import unknown_name
from synth.core.errors import InputError, OptionError
from synth.io.storage.splits import dataset_at, whole_shards
from synth.io.tables.agent_folders import Placed, trace_records
from synth.io.tables.agent_formats import Blame
from synth.io.tables.cells import as_id, as_text
from synth.io.tables.label_formats import (
    PRMBENCH,
    UNDECIDED,
    Fields,
    Row,
    fields_of,
    label_numbers,
    problem_of,
)
from synth.io.tables.records import Record, column_key, read_records

_FORMAT_SEARCH_ROWS = 1000
_UNUSED_COLUMNS = ("formal", "trace", "step_status", "step_rule")
_TEXT_COLUMNS = ["split", "domain", "verbalizer", "theme", "pair_id", "problem_key", "error_type"]
_TEXT_COLUMNS += ["slice", "mirror_of", "origin"]
# Those that cannot be read are here too, so that they are refused and not passed over.
DATA_SUFFIXES = {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".tab", ".parquet", ".pq"}
DATA_SUFFIXES |= {".arrow", ".xls", ".xlsx", ".gz", ".bz2", ".xz", ".zst", ".zip"}
_HUB_METADATA = ("dataset_info.json", "dataset_infos.json")
_SHARD_NUMBER = re.compile(r"[-/]\d{4,}(-of-\d+.*)?$")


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
    origin: str | None = None
    first_error_is_known: bool = True  # not in a row of `synth label` with a gap in its labels
    blame: Blame = field(default_factory=Blame)  # AgentErrorBench, Who&When
    speakers: tuple[str | None, ...] = ()  # Who&When: the agent at each step
    neutral_steps: tuple[int, ...] = ()  # AgentProcessBench: rated 0, and labelled True
    line: int = field(default=0, compare=False)
    format: str | None = field(default=None, compare=False)
    note: str | None = field(default=None, compare=False)  # how labels were read, to tell the user

    @property
    def first_error(self) -> int:
        """The 0-based first wrong step; -1 if there is none."""
        return self.labels.index(False) if False in self.labels else -1


@dataclass(frozen=True)
class SkippedRow:
    """A row that is left out."""

    file: str
    line: int
    reason: str
    id: str | None = None


Rows = Iterator[LabelledChain | SkippedRow]
_Records = Callable[[], Iterable[Placed]]
_Reader = Callable[[Row, Callable[[], bool]], Fields]


def read_labelled(path: Path, split: str | None = None) -> Rows:
    """Stream every split, or one, which may also be named as in `PATH:SPLIT`.

    The columns tell the format. A dataset of ours must be finished and undamaged.
    """
    return _read_path(path, split, fields_of)


def read_problems(path: Path) -> Rows:
    """As `read_labelled`, but a row without usable labels gives its problem, with no steps."""
    return _read_path(path, None, _problem_at_least)


def read_rows(name: str, split: str, rows: Iterable[Row]) -> Rows:
    """One split that can be gone through more than once. A row's line is its number from 1."""

    def records() -> Iterator[tuple[str, Record]]:
        for line, row in enumerate(rows, start=1):
            yield name, Record(line, {column_key(column): cell for column, cell in row.items()})

    return _read_split(name, records, split, fields_of)


def place_and_split(
    name: str, split: str | None = None, option: str = "split"
) -> tuple[str, str | None]:
    """A name that is no path may end in `:SPLIT`, which must agree with any that `option` gave."""
    place, colon, named = name.rpartition(":")
    if not colon or Path(name).exists():
        return name, split
    if split and split != named:
        raise OptionError(option, f"{name} names another")
    return place, named


def _read_path(path: Path, split: str | None, read: _Reader) -> Rows:
    place, split = place_and_split(str(path), split)
    path = Path(place)
    if not dataset_at(path) and (traces := trace_records(path)):
        yield from _read_split(place, partial(_traces_in, split, traces, place), None, read)
        return
    if not path.is_dir():
        rows = _read_split(place, partial(_records, [path]), None, read)
        yield from _only(split, rows, place) if split else rows
        return
    files = _files_by_split(path)
    if split and split not in files:
        raise InputError(f"{path}: {unknown_name('split', split, files)}")
    for name in [split] if split else files:
        yield from _read_split(place, partial(_records, files[name]), name, read)


def _traces_in(split: str | None, traces: list[Placed], place: str) -> list[Placed]:
    splits = [as_text(record.values.get("split")) or "" for _, record in traces]
    if split and split not in splits:
        raise InputError(f"{place}: {unknown_name('split', split, set(splits) - {''})}")
    return [trace for trace, own in zip(traces, splits, strict=True) if not split or own == split]


def _only(split: str, rows: Rows, place: str) -> Rows:
    splits = set()
    for row in rows:
        if isinstance(row, LabelledChain):
            splits.add(row.split or "")
        if isinstance(row, SkippedRow) or row.split == split:
            yield row
    if split not in splits:
        raise InputError(f"{place}: {unknown_name('split', split, splits - {''})}")


def _files_by_split(folder: Path) -> dict[str, list[Path]]:
    """Outside our datasets, a file's name is its split, as ProcessBench is published."""
    files = defaultdict(list)
    if dataset := dataset_at(folder):
        for shard in sorted(whole_shards(dataset), key=lambda shard: shard.path):
            files[shard.split].append(dataset / shard.path)
        return files
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if any(part.startswith((".", "__")) for part in inner.parts):
            continue
        if path.is_dir() and dataset_at(path):
            raise InputError(f"{folder}: holds the dataset {inner}, which must be named itself")
        if path.is_file() and _holds_data(path):
            plain = inner.with_suffix("") if inner.suffix.lower() == ".gz" else inner
            name = plain.with_suffix("").as_posix().removeprefix("data/")
            files[_SHARD_NUMBER.sub("", name)].append(path)
    if not files:
        raise InputError(f"{folder}: not a dataset folder, and it holds no data file")
    return files


def _holds_data(path: Path) -> bool:
    if path.suffix.lower() not in ("", ".txt"):
        return path.suffix.lower() in DATA_SUFFIXES and path.name not in _HUB_METADATA
    with suppress(InputError):  # Most such files are licences and notes.
        return any(read_labelled(path))
    return False


def _records(files: Sequence[Path]) -> Iterator[tuple[str, Record]]:
    for path in files:
        yield from ((str(path), own) for own in read_records(path, unused=_UNUSED_COLUMNS))


def _read_split(place: str, records: _Records, split: str | None, read: _Reader) -> Rows:
    """Bad rows are held back until a good one comes, so a wrong file is one error, not many."""
    rows, held = _rows(records, split, read), list[SkippedRow]()
    for row in rows:
        if isinstance(row, LabelledChain):
            return chain(held, [row], rows)
        held.append(row)
        # Labels may be rare among natural rows, whose format is not in doubt.
        if len(held) >= _FORMAT_SEARCH_ROWS and row.reason != UNDECIDED:
            break
    if not held:
        raise InputError(f"{place}: holds no rows")
    raise InputError(f"{held[0].file}, line {held[0].line}: no row can be read: {held[0].reason}")


def _rows(records: _Records, split: str | None, read: _Reader) -> Rows:
    is_signed, first_lines = cache(partial(_is_signed, records)), dict[str, int]()
    for number, (file, record) in enumerate(records()):
        row = {_snake_case(name): cell for name, cell in record.values.items()}
        row_id = as_id(row.get("id")) or str(number)
        # The next split has the same numbers.
        row_id = f"{split}-{row_id}" if split and row_id.isdigit() else row_id
        try:
            if record.fault:
                raise ValueError(record.fault)
            fields: Fields = {name: as_text(row.get(name)) for name in _TEXT_COLUMNS}
            fields |= {"id": row_id, "split": split or fields["split"], **read(row, is_signed)}
        except InputError:
            raise
        except ValueError as error:
            yield SkippedRow(file, record.line, str(error), row_id)
            continue
        own = LabelledChain(**fields, line=record.line)
        # Five of PRMBench's ids repeat, and its own harness keeps the first row of each.
        if own.format == PRMBENCH and read is fields_of:
            if first := first_lines.get(own.id):
                yield SkippedRow(file, own.line, f"repeats the id of line {first}", own.id)
                continue
            first_lines[own.id] = own.line
        yield own


def _is_signed(records: _Records) -> bool:
    """Beside -1, a label of 0 is neutral and not wrong, so no row can be read on its own."""
    negative = fraction = None
    for file, record in records():
        for number in label_numbers(record.values):
            negative = negative or number < 0
            if number % 1 and not fraction:
                fraction = f"{file}, line {record.line}: has the soft label {number:g}"
    if negative and fraction:
        cause = "labels below 0 may then be wrong steps or masks; use 0 to 1, and -100 as the mask"
        raise InputError(f"{fraction}, and {cause}")
    return bool(negative)


def _problem_at_least(row: Row, _: Callable[[], bool]) -> Fields:
    with suppress(ValueError):
        # The labels' scale does not bear on the problem, so it is not worth another pass.
        if (fields := fields_of(row, lambda: False))["problem"]:
            return fields
    if not (problem := as_text(row.get("modified_question")) or problem_of(row)):
        raise ValueError(f"no problem is in the columns {', '.join(list(row)[:30])}")
    return {"problem": problem, "steps": (), "labels": ()}


@lru_cache(maxsize=256)
def _snake_case(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name)
