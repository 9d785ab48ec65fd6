"""Text files: reading them as users save them, and writing them whole or not at all."""

import codecs
import os
import re
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from synth.errors import InputError

MAX_LINE_CHARS = 2_000_000
MAX_SMALL_BYTES = 1 << 20

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def read_lines(path: Path) -> Iterator[str | None]:
    """Each line, ending in \\n whatever the file uses; None for one over the limit.

    Unlike `str.splitlines`, this does not end a line at U+2028, which JSON strings may hold.
    """
    with _open(path) as file:
        while line := _read_line(path, file, MAX_LINE_CHARS + 1):
            if len(line) <= MAX_LINE_CHARS:
                yield line
                continue
            yield None
            while line and not line.endswith("\n"):
                line = _read_line(path, file, MAX_LINE_CHARS)


def read_text(path: Path) -> str:
    """The whole file, however long its lines."""
    with _open(path) as file:
        return "".join(iter(lambda: _read_line(path, file, -1), ""))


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


def _open(path: Path) -> TextIO:
    with path.open("rb") as file:
        start = file.read(4)
    for marks, encoding in _MARKS:
        if start.startswith(marks):
            return path.open(encoding=encoding)
    # Without a mark, UTF-16 shows as a zero beside each ASCII letter.
    zeros = [byte == 0 for byte in start]
    if zeros in ([False, True] * 2, [True, False] * 2):
        return path.open(encoding="utf-16-be" if zeros[0] else "utf-16-le")
    return path.open(encoding="utf-8-sig", errors="surrogateescape")


def _read_line(path: Path, file: TextIO, limit: int) -> str:
    try:
        line = file.readline(limit)
    except UnicodeError as error:
        raise InputError(f"{path}: broken {file.encoding} text; save it as UTF-8") from error
    # Decided line by line, so that one pasted Windows line does not garble a UTF-8 file.
    if not line.isascii() and _UNDECODED_BYTE.search(line):
        return line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return line
