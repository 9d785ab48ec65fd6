"""Rows that a program holds, for the functions that read files. They go through a passing file."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ParamSpec, TypeAlias, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from synth.core.chains import Chain, Pair
from synth.core.errors import InputError, OptionError
from synth.io.storage.places import on_disk
from synth.io.storage.schema import SCHEMA

# A `datasets.Dataset` or `DatasetDict`, an Arrow table, a data frame, or a list of rows or pairs.
InMemory: TypeAlias = Any
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_ROWS_AT_ONCE = 1000
_TAKEN = "a path, a Dataset, an Arrow table, a data frame, or a list of rows or pairs"


def takes_rows(
    *names: str,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """These parameters take a path or a list of paths. Now rows or an address may stand for any."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            bound = inspect.signature(function).bind(*args, **kwargs)
            given = {n: own for n in names if not _is_paths(own := bound.arguments.get(n))}
            if not given:
                return function(*args, **kwargs)
            with TemporaryDirectory(prefix="synth-rows-") as folder:
                stems = (Path(folder, f"rows-{n}".removesuffix("-1")) for n in count(1))
                for name, data in given.items():
                    bound.arguments[name] = _as_paths(data, stems, name)
                try:
                    return _without(folder + os.sep, function(*bound.args, **bound.kwargs))
                except InputError as error:
                    raise type(error)(*_without(folder + os.sep, [*error.args])) from None

        return call

    return decorate


def _is_paths(data: object) -> bool:
    items = data if isinstance(data, list | tuple) else [data]
    return data is None or all(
        isinstance(own, os.PathLike) or (isinstance(own, str) and "://" not in own) for own in items
    )


def _as_paths(data: InMemory, stems: Iterator[Path], option: str) -> Any:
    if _is_paths(data):
        return data
    if isinstance(data, str):
        return on_disk(data)
    if isinstance(data, list | tuple) and not _is_row(data[0]):
        return [_as_paths(own, stems, option) for own in data]
    try:
        return _written(data, next(stems))
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise OptionError(option, str(error)) from None


def _is_row(item: object) -> bool:
    return isinstance(item, Mapping | Chain | Pair) and not _is(item, "datasets", "DatasetDict")


def _is(data: object, module: str, name: str) -> bool:
    """If the module is not loaded, nothing can be of its class."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def _written(data: InMemory, stem: Path) -> Path:
    if isinstance(data, list | tuple):
        rows = [*_rows(data)]
        if "step_status" not in rows[0]:
            # Others' rows need not have one type in a column.
            lines = (json.dumps(row, default=_plain) + "\n" for row in rows)
            with (path := stem.with_suffix(".jsonl")).open("w", encoding="utf-8") as file:
                file.writelines(lines)
            return path
        data = _table_of(rows)
    tables = _tables(data)
    if (first := next(tables, None)) is None or not len(first):
        raise ValueError("holds no rows")
    with pq.ParquetWriter(path := stem.with_suffix(".parquet"), first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
    return path


def _rows(items: Iterable[object]) -> Iterator[dict[str, Any]]:
    for number, item in enumerate(items):
        if isinstance(item, Pair):
            yield from (item.correct.to_row(), item.corrupted.to_row())
        elif isinstance(item, Chain | Mapping):
            yield item.to_row() if isinstance(item, Chain) else dict(item)
        else:
            raise TypeError(f"item {number} is a {type(item).__name__}, and not a row")


def _table_of(rows: Sequence[Mapping[str, Any]]) -> pa.Table:
    names = dict.fromkeys(name for row in rows for name in row)
    types = {field.name: field.type for field in SCHEMA}
    return pa.table({n: pa.array([row.get(n) for row in rows], types.get(n)) for n in names})


def _tables(data: InMemory) -> Iterator[pa.Table]:
    if isinstance(data, pa.Table | pa.RecordBatch):
        yield pa.table(data)
    elif _is(data, "pandas", "DataFrame"):
        yield pa.Table.from_pandas(data, preserve_index=False)
    elif _is(data, "datasets", "Dataset"):
        yield from data.with_format("arrow").iter(_ROWS_AT_ONCE)
    elif _is(data, "datasets", "DatasetDict"):
        for split, own in data.items():
            for table in _tables(own.remove_columns([n for n in own.column_names if n == "split"])):
                yield table.append_column("split", pa.array([str(split)] * len(table)))
    else:
        raise TypeError(f"expected {_TAKEN}, not a {type(data).__name__}")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _without(folder: str, value: Result) -> Result:
    """The folder will be gone by the time that anyone reads its name."""
    own: Any = value
    if isinstance(own, str):
        own = own.replace(folder, "")
    elif isinstance(own, dict | list):
        for key in [*own] if isinstance(own, dict) else range(len(own)):
            own[key] = _without(folder, own[key])
    return own  # type: ignore[no-any-return]
