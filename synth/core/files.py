"""Text files: reading them as users save them, and writing them whole or not at all."""

import gzip
import json
import os
import re
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from synth.core.errors import InputError

MAX_LINE_CHARS = 2_000_000
MAX_SMALL_BYTES = 1 << 20
NOT_TEXT = "holds bytes that are neither UTF-8 nor Windows-1252; save the file as UTF-8"
UNDECODED = re.compile("[\udc80-\udcff]")


def read_lines(path: Path) -> Iterator[str | None]:
    """Each line, ending in \\n whatever the file uses; None for one over the limit.

    Bytes that are no text stay in their line as `UNDECODED`, so that they spoil only one record.
    """
    with _opened(path) as file:
        while line := file.readline(MAX_LINE_CHARS + 1):
            if len(line) <= MAX_LINE_CHARS:
                yield _decoded(line)
                continue
            yield None
            while line and not line.endswith("\n"):
                line = file.readline(MAX_LINE_CHARS)


def read_text(path: Path, limit: int = -1) -> str:
    """The file, however long its lines, up to `limit` characters."""
    with _opened(path) as file:
        text = file.read(limit)
    if text.isascii() or not UNDECODED.search(text):
        return text
    text = "\n".join(map(_decoded, text.split("\n")))
    if byte := UNDECODED.search(text):
        line = text.count("\n", 0, byte.start()) + 1
        raise InputError(f"{path}, line {line}: {NOT_TEXT}")
    return text


def read_small_text(path: Path) -> str:
    """A config, template or theme."""
    try:
        if not path.is_file():
            raise InputError(f"{path}: {'is not a file' if path.exists() else 'no such file'}")
        if path.stat().st_size > MAX_SMALL_BYTES:
            raise InputError(f"{path}: is larger than {MAX_SMALL_BYTES >> 20} MiB")
        return read_text(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def json_lines(rows: Iterable[object]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def write_atomically(
    path: Path, text: str, scratch: Path | None = None, *, replace: bool = True
) -> None:
    """`scratch` is a folder on the same disk. Without `replace`, may raise `FileExistsError`."""
    partial = (scratch or path.parent) / f"{uuid.uuid4().hex}.partial"
    try:
        with partial.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        try:
            (os.replace if replace else os.link)(partial, path)
        except OSError:
            # Some file systems have no hard links.
            if replace or path.exists():
                raise
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as start:
            encoding = json.detect_encoding(start.read(4))
        with opener(path, "rt", encoding=encoding, errors="surrogateescape") as file:
            yield file
    except UnicodeError as error:
        raise InputError(f"{path}: broken {encoding} text; save it as UTF-8") from error
    except (EOFError, zlib.error) as error:
        raise InputError(f"{path}: broken gzip file: {error}") from error


def _decoded(line: str) -> str:
    """Line by line, so that one pasted Windows line does not garble a UTF-8 file."""
    if line.isascii() or not UNDECODED.search(line):
        return line
    from charset_normalizer import from_bytes

    # Left to choose among all encodings, it takes "3 × 4 ÷ 2" for Japanese.
    raw = line.encode(errors="surrogateescape")
    return str(from_bytes(raw, cp_isolation=["cp1252"], threshold=1).best() or line)
