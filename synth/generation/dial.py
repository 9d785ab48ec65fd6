"""The level of a curriculum that a training loop has set, which a DataLoader's workers must see."""

import os
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Self


class Dial:
    """It lies in a file, so that forked and pickled copies follow it for as long as this lives."""

    def __init__(self) -> None:
        descriptor, name = tempfile.mkstemp(prefix="synth-level-")
        os.close(descriptor)
        self._path, self._last = Path(name), 0
        weakref.finalize(self, _remove, self._path, os.getpid())

    def __deepcopy__(self, _: object) -> Self:
        return self

    def read(self) -> int | None:
        with suppress(OSError):
            self._last = int.from_bytes(self._path.read_bytes())
        return self._last or None

    def turn(self, level: int | None) -> None:
        self._last = level or 0
        # In place, so that no reader finds the file empty.
        with suppress(FileNotFoundError), self._path.open("r+b") as file:
            file.write(self._last.to_bytes(4))


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:
        path.unlink(missing_ok=True)
