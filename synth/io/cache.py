"""The cache folder, and the SQLite files in it that hold replies, scores and features."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from synth.core.errors import InputError, SynthError


def cache_folder(chosen: str | Path | None = None) -> Path:
    if chosen:
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "prm-synth")


class Store:
    """Texts by key, in one table of an SQLite file."""

    def __init__(self, path: Path, table: str, column: str) -> None:
        self._path, self._table, self._column = path, table, column
        self._lock = Lock()
        with self._explained(InputError):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, timeout=60, check_same_thread=False)
            self._database.execute(
                f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, {column} TEXT)"
            )

    def get(self, key: str) -> str | None:
        with self._explained(SynthError):
            query = f"SELECT {self._column} FROM {self._table} WHERE key = ?"
            row = self._database.execute(query, (key,)).fetchone()
        return None if row is None else str(row[0])

    def put(self, texts: Mapping[str, str]) -> None:
        """Commits at once, so a killed run loses nothing."""
        with self._explained(SynthError), self._database:
            query = f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)"
            self._database.executemany(query, texts.items())

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _explained(self, kind: type[SynthError]) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (OSError, sqlite3.Error) as error:
            raise kind(f"{self._path}: cannot be used as the cache: {error}") from None
