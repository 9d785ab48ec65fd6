"""The kinds of file that `--from` reads, told apart by their columns."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from synth.config import Config
from synth.domains.base import ErrorType
from synth.errors import InputError, OptionError, Redraw
from synth.model import Pair
from synth.sources import arguments, worked
from synth.sources.tables import column_key, read_records

_RECORDS_TO_JUDGE_BY = 20


@dataclass(frozen=True)
class Format:
    """`make_pair` takes a row's values, and raises `Redraw` if the row must be skipped."""

    columns: tuple[str, str]
    error_types: Sequence[ErrorType]
    make_pair: Callable[[Mapping[str, Any]], Pair]


def format_of(path: Path, config: Config) -> Format:
    columns = config.question_column, config.answer_column
    if column_key(columns[0]) == column_key(columns[1]):
        raise OptionError("answer_column", "must differ from the question's column")
    if columns == ("question", "answer") and (logic := _logic_columns(path)):
        make_pair = partial(arguments.make_pair, columns=logic, config=config)
        return Format(logic, arguments.ERROR_TYPES, make_pair)
    return Format(columns, worked.ERROR_TYPES, partial(_worked_pair, columns, config))


def _logic_columns(path: Path) -> tuple[str, str] | None:
    try:
        with closing(read_records(path)) as records:
            found = {c for record in islice(records, _RECORDS_TO_JUDGE_BY) for c in record.values}
    except InputError:
        # Reading it for its columns gives the better message, and may find a header further down.
        return None
    columns = arguments.columns_for(found)
    is_worked = found >= {"question", "answer"} and columns == ("premises", "conclusion")
    return None if is_worked else columns


def _worked_pair(columns: tuple[str, str], config: Config, values: Mapping[str, Any]) -> Pair:
    for column in map(column_key, columns):
        if not isinstance(text := values.get(column), str) or not text.strip():
            raise Redraw("unreadable", f"column {column} holds no text")
    question, solution = (values[column_key(column)] for column in columns)
    return worked.make_pair(question, solution, config)
