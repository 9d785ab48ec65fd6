"""The file of an export, which gets its name only when it is whole."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from synth.errors import InputError, OptionError, SynthError

_ENDINGS = (".jsonl", ".parquet")


@contextmanager
def writer(path: Path, schema: pa.Schema) -> Iterator[Callable[[list[dict[str, Any]]], object]]:
    if path.suffix.lower() not in _ENDINGS:
        raise OptionError("out", f"{path} must end in {' or '.join(_ENDINGS)}")
    if path.exists():
        raise OptionError("out", f"{path} exists; choose another")
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = partial.open("wb")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    try:
        with file:
            if path.suffix.lower() == ".jsonl":
                yield lambda records: file.writelines(
                    f"{json.dumps(r)}\n".encode() for r in records
                )
            else:
                with pq.ParquetWriter(file, schema, compression="zstd") as writer:
                    yield lambda records: writer.write_table(pa.Table.from_pylist(records, schema))
        if path.exists():
            raise OptionError("out", f"{path} has been made meanwhile; choose another")
        partial.rename(path)
    except OSError as error:
        raise SynthError(f"{path}: cannot be written: {error}") from None
    finally:
        partial.unlink(missing_ok=True)
