"""The cache on disk. Completions go by a hash of the model and the whole request."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from synth.errors import InputError, SynthError
from synth.llm.base import Completion, Request
from synth.seeding import digest

CACHE_VERSION = 1
# Each version has its own file, so that releases can share a folder.
CACHE_FILE = f"replies-v{CACHE_VERSION}.sqlite"


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "prm-synth")


def request_key(model: object, request: Request) -> str:
    # Unset fields stay out, so that a new one does not void what is stored.
    fields = {name: value for name, value in vars(request).items() if value is not None}
    # Dumped here because `digest` sorts keys, and a schema's order steers the model.
    return digest(model, json.dumps(fields))


class Store:
    """Texts by key, in one table of an SQLite file."""

    def __init__(self, path: Path, table: str, column: str) -> None:
        self._path, self._table, self._column = path, table, column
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
        self._database.close()

    @contextmanager
    def _explained(self, kind: type[SynthError]) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise kind(f"{self._path}: cannot be used as the cache: {error}") from None


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder / CACHE_FILE, "replies", "completion")

    def get(self, key: str) -> Completion | None:
        text = self._store.get(key)
        return None if text is None else Completion(**json.loads(text))

    def put(self, key: str, completion: Completion) -> None:
        fields = {name: value for name, value in vars(completion).items() if value is not None}
        self._store.put({key: json.dumps(fields)})

    def close(self) -> None:
        self._store.close()
