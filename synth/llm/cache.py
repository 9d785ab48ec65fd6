"""Completions on disk, by a hash of the model and the whole request."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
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


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        self._path = folder / CACHE_FILE
        with self._explained(InputError):
            folder.mkdir(parents=True, exist_ok=True)
            # Every statement commits at once, so a killed run loses nothing.
            self._database = sqlite3.connect(
                self._path, timeout=60, isolation_level=None, check_same_thread=False
            )
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, completion TEXT)"
            )

    def get(self, key: str) -> Completion | None:
        with self._explained(SynthError):
            found = self._database.execute("SELECT completion FROM replies WHERE key = ?", (key,))
            row = found.fetchone()
        return None if row is None else Completion(**json.loads(row[0]))

    def put(self, key: str, completion: Completion) -> None:
        with self._explained(SynthError):
            self._database.execute(
                "INSERT OR REPLACE INTO replies VALUES (?, ?)",
                (key, json.dumps(asdict(completion))),
            )

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explained(self, kind: type[SynthError]) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise kind(f"{self._path}: cannot be used as the reply cache: {error}") from None
