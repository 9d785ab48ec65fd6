"""The kinds of file that `--from` and `label` read, told apart by their columns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from synth.core.chains import Pair
from synth.core.config import Config
from synth.core.errors import InputError, OptionError, Redraw
from synth.io.storage.receipts import Skip
from synth.io.tables.records import Record, column_key, read_records
from synth.solutions import arguments
from synth.solutions.endings import is_worked
from synth.solutions.evidence import Evidence, Survey
from synth.solutions.injection.error_types import ERROR_TYPES
from synth.solutions.injection.pairs import make_pair
from synth.solutions.layouts import Layout, Solution, has_column, id_of

_RECORDS_TO_JUDGE_BY = 200
_COLUMNS_SHOWN = 30
_COLUMN_OPTIONS = ("question_column", "answer_column", "gold_column")
_GSM8K = ("question", "answer")


class Columns(NamedTuple):
    """Those that the user has named."""

    question: str | None
    answer: str | None
    gold: str | None

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(config.question_column, config.answer_column, config.gold_column)

    def by_option(self) -> dict[str, str]:
        """Raises `OptionError` if two name the same column."""
        options = zip(_COLUMN_OPTIONS, self, strict=True)
        named = {option: column_key(name) for option, name in options if name}
        for place, (option, name) in enumerate(named.items()):
            if name in [*named.values()][:place]:
                raise OptionError(option, "must differ from the other columns that are named")
        return named


class Entry(NamedTuple):
    """What may give one pair, or why it gives none. `row` says where it stands in the file."""

    row: Skip
    content: Any | Redraw
    # Of a solution in a list, for messages.
    label: str = ""


class Accepted(NamedTuple):
    solution: Solution
    evidence: Evidence


class LogicFile:
    error_types = arguments.ERROR_TYPES
    evidence = None

    def __init__(self, path: Path, config: Config, columns: tuple[str, str]) -> None:
        self._path, self._config, self._columns = path, config, columns

    def entries(self) -> Iterator[Entry]:
        for row, record in rows_in(self._path, self._columns):
            content = record.values, row.id or str(row.row)
            yield Entry(row, Redraw("unreadable", record.fault) if record.fault else content)

    def make_pair(self, content: Any) -> Pair:
        values, source_id = content
        return arguments.make_pair(values, self._columns, self._config, source_id)


class WorkedFile:
    error_types = ERROR_TYPES

    def __init__(self, path: Path, config: Config) -> None:
        self._path, self._config = path, config

    @property
    def evidence(self) -> str:
        return str(self._survey)

    def entries(self) -> Iterator[Entry]:
        for entry in self._solutions():
            try:
                if isinstance(solution := entry.content, Solution):
                    accepted = Accepted(solution, self._survey.evidence_for(solution))
                    entry = entry._replace(content=accepted)
            except Redraw as skip:
                entry = entry._replace(content=skip)
            yield entry

    def make_pair(self, content: Accepted) -> Pair:
        solution, evidence = content
        rests_on = "reference" if evidence == "gold_answer" else "source"
        text, references = solution.steps or solution.text, solution.reference_texts
        return make_pair(
            solution.problem, text, self._config, rests_on, solution.source_id, references
        )

    @cached_property
    def _survey(self) -> Survey:
        return Survey(own.content for own in self._solutions() if isinstance(own.content, Solution))

    def _solutions(self) -> Iterator[Entry]:
        return solutions_in(self._path, Columns.of(self._config))


def format_of(path: Path, config: Config) -> LogicFile | WorkedFile:
    named = Columns.of(config).by_option()
    usual = dict(zip(_COLUMN_OPTIONS, _GSM8K, strict=False))
    if named.items() <= usual.items() and (logic := _logic_columns(path)):
        if config.model:
            raise OptionError("model", f"has nothing to continue: {path} holds logic problems")
        return LogicFile(path, config, logic)
    return WorkedFile(path, config)


def solutions_in(path: Path, columns: Columns) -> Iterator[Entry]:
    layout, required = _layout(path, columns)
    for row, record in rows_in(path, required):
        try:
            solutions = layout.solutions_in(_values(record), row.row)
        except Redraw as skip:
            yield Entry(row, skip)
            continue
        for place, solution in enumerate(solutions):
            yield Entry(row, solution, f"solution {place}: " * (len(solutions) > 1))


def problems_in(path: Path, columns: Columns) -> Iterator[Entry]:
    """Each as a solution with no text."""
    layout = Layout.of_problems(columns.question, columns.gold)
    _require_gold_column(path, first_rows(path), columns.gold)
    for row, record in rows_in(path):
        try:
            yield Entry(row, layout.question_in(_values(record), row.row))
        except Redraw as skip:
            yield Entry(row, skip)


def only_problems(path: Path, columns: Columns, *, takes_worked_answers: bool) -> bool:
    """Whether the file has problems and at most their answers. GSM8K's are worked out."""
    columns.by_option()
    try:
        rows = first_rows(path)
    except InputError:
        return False
    problems = Layout.of_problems(columns.question, columns.gold)
    if columns.answer or not problems.has_problem(rows):
        return False
    if not (layout := Layout.of(rows, *columns)):
        return True
    found: list[Solution] = []
    for row in rows:
        with suppress(Redraw):
            found += layout.solutions_in(row, 0)
    if not any(own.steps or "=" in own.text or is_worked(own.text) for own in found):
        return not layout.has_responses
    is_answer = layout.groups[0] in (("answer",), ("answers",))
    return takes_worked_answers and is_answer and not any(own.gold for own in found)


def _values(record: Record) -> Mapping[str, Any]:
    if record.fault:
        raise Redraw("unreadable", record.fault)
    return record.values


def rows_in(path: Path, required: Sequence[str] = ()) -> Iterator[tuple[Skip, Record]]:
    for number, record in enumerate(read_records(path, required)):
        yield Skip(line=record.line, row=number, id=id_of(record.values)), record


def first_rows(path: Path, required: Sequence[str] = ()) -> list[Any]:
    with closing(read_records(path, required)) as records:
        return [*islice((own.values for own in records if own.values), _RECORDS_TO_JUDGE_BY)]


def _logic_columns(path: Path) -> tuple[str, str] | None:
    try:
        found = {column for row in first_rows(path) for column in row}
    except InputError:
        # Reading it for its columns gives the better message, and may find a header further down.
        return None
    columns = arguments.columns_for(found)
    is_worked = found >= {*_GSM8K} and columns == ("premises", "conclusion")
    return None if is_worked else columns


def _layout(path: Path, columns: Columns) -> tuple[Layout, Sequence[str]]:
    """With the columns by which the reader finds the header, if it needs any."""
    question, answer, gold = columns
    errors = []
    # A header far down a spreadsheet is found only by its names.
    for required in ((), (question or _GSM8K[0], answer or _GSM8K[1])):
        try:
            if layout := Layout.of(rows := first_rows(path, required), question, answer, gold):
                break
            found = ", ".join(map(repr, islice(dict.fromkeys(chain(*rows)), _COLUMNS_SHOWN)))
            raise InputError(
                f"{path}: expected a problem in {question or 'question'!r} and a solution in "
                f"{answer or 'answer'!r}, or under other usual names; found {found}. Name them "
                "with --question-column and --answer-column"
            )
        except InputError as error:
            errors.append(error)
    else:
        raise errors[0]
    _require_gold_column(path, rows, gold)
    return layout, required


def _require_gold_column(path: Path, rows: Sequence[Any], gold: str | None) -> None:
    if gold and not any(has_column(row, gold) for row in rows):
        raise OptionError("gold_column", f"{path} has no column {gold!r}")
