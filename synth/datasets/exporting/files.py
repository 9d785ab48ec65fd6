"""The file of an export, which gets its name only when it is whole."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from synth.core.errors import InputError, OptionError, SynthError
from synth.io.storage.manifest import MANIFEST, UNFINISHED
from synth.io.storage.receipts import SKIPPED
from synth.io.storage.shards import DATA

_ENDINGS = (".jsonl", ".parquet")
_PARTIAL = re.compile(r"\..+\.(jsonl|parquet)\.[0-9a-f]{8}\.partial", re.IGNORECASE)


def require_apart(path: Path, source: Path) -> None:
    """An export may lie beside a dataset's card, but nowhere that it would pass for its part."""
    own = path.resolve()
    for folder in own.parents:
        name = own.relative_to(folder).parts[0].casefold()
        is_part = name in (DATA, SKIPPED, UNFINISHED) and (folder / MANIFEST).is_file()
        is_linked_part = folder == (source / DATA).resolve()
        if is_part or is_linked_part or (folder / UNFINISHED / MANIFEST).is_file():
            spoiled = source if is_linked_part else folder
            raise OptionError("out", f"{path} would spoil the dataset in {spoiled}; choose another")


@contextmanager
def writer(path: Path, schema: pa.Schema) -> Iterator[Callable[[list[dict[str, Any]]], object]]:
    if path.suffix.lower() not in _ENDINGS:
        raise OptionError("out", f"{path} must end in {' or '.join(_ENDINGS)}")
    if path.exists():
        raise OptionError("out", f"{path} exists; choose another")
    try:
        with _partial(path) as file:
            if path.suffix.lower() == ".jsonl":
                yield lambda records: file.writelines(
                    f"{json.dumps(r)}\n".encode() for r in records
                )
            else:
                with pq.ParquetWriter(file, schema, compression="zstd") as writer:
                    yield lambda records: writer.write_table(pa.Table.from_pylist(records, schema))
    except OSError as error:
        raise SynthError(f"{path}: cannot be written: {error}") from None


@contextmanager
def _partial(path: Path) -> Iterator[BinaryIO]:
    """It is locked while it is written. The system frees a killed run's lock."""
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _remove_abandoned(path.parent)
            stack.enter_context(_owning(partial))
            file = partial.open("wb")
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        with file:
            yield file
        if path.exists():
            raise OptionError("out", f"{path} has been made meanwhile; choose another")
        partial.rename(path)


def _remove_abandoned(folder: Path) -> None:
    for partial in folder.glob(".*.partial"):
        if _PARTIAL.fullmatch(partial.name):
            with suppress(OSError), _owning(partial):  # A live run's lock raises TimeoutError.
                pass


@contextmanager
def _owning(partial: Path) -> Iterator[None]:
    """Takes the file's lock, and removes both at the end."""
    lock = partial.with_suffix(".lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            partial.unlink(missing_ok=True)
            with suppress(OSError):
                lock.unlink()
