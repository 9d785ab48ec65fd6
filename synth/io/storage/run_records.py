"""The record of a long run, which makes a folder its own and lets the run be taken up again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synth.core.errors import InputError, OptionError
from synth.core.files import write_atomically

_LOCK = ".lock"


@dataclass(frozen=True)
class RunRecord:
    """Each of its `parts` is a mapping, or None while it is not known."""

    name: str
    version: int
    parts: tuple[str, ...]

    @contextmanager
    def claiming(self, folder: Path) -> Iterator[None]:
        """One run at a time, and only in a folder that is empty or has this record."""
        if folder.exists() and not (folder / self.name).is_file() and not holds_only(folder):
            raise OptionError("out", f"{folder} exists and is not an empty folder; choose another")
        lock = FileLock(folder / _LOCK, timeout=0)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise OptionError("out", f"another run is writing to {folder}") from None
        except OSError as error:
            raise OptionError("out", f"cannot create {folder}: {error.strerror}") from None
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):
                (folder / _LOCK).unlink(missing_ok=True)

    def read(self, folder: Path) -> dict[str, dict[str, Any]]:
        path = folder / self.name
        try:
            record = json.loads(path.read_bytes())
            version = record["version"]
            if version == self.version:
                return {part: dict(record[part] or {}) for part in self.parts}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: cannot be read: {error!r}") from None
        raise InputError(f"{path}: version {version} is not one that this release reads")

    def write(self, folder: Path, **parts: dict[str, Any] | None) -> None:
        record = {"version": self.version, **parts}
        write_atomically(folder / self.name, json.dumps(record, indent=2) + "\n")


def holds_only(folder: Path, *names: str) -> bool:
    """Apart from what a killed run leaves."""
    return folder.is_dir() and all(
        path.name in (*names, _LOCK) or path.suffix == ".partial" for path in folder.iterdir()
    )
