"""The cache of replies. They go by the model, the whole request, and who was asked."""

import json
from collections import deque
from dataclasses import replace
from threading import Lock
from typing import Any

from synth.core.seeding import digest
from synth.io.cache import Store, cache_folder
from synth.io.llm.base import Completion, Request
from synth.io.llm.options import ModelOptions
from synth.io.llm.replies import is_cut

CACHE_VERSION = 2
# Each version has its own file, so that releases can share a folder.
CACHE_FILE = f"replies-v{CACHE_VERSION}.sqlite"
_FIRST_FILE = "replies-v1.sqlite"
# What critics were given then. A reply that ended within it is the same under a higher limit.
_FIRST_CRITIC_TOKENS = 2048


def request_key(model: object, request: Request) -> str:
    # Unset fields stay out, so that a new one does not void what is stored.
    fields = {name: value for name, value in vars(request).items() if value is not None}
    # It only helps a reply to be whole, and no other reply is stored.
    del fields["may_think"]
    # Dumped here because `digest` sorts keys, and a schema's order steers the model.
    return digest(model, json.dumps(fields))


class ReplyCache:
    """Servers that a run names together are replicas, so a reply counts as from each of them."""

    def __init__(self, options: ModelOptions) -> None:
        folder = cache_folder(options.cache)
        self._options, self._sources = options, options.sources
        self._store = Store(folder / CACHE_FILE, "replies", "completions")
        first = folder / _FIRST_FILE
        self._first = Store(first, "replies", "completion") if first.is_file() else None
        self._unwritten: deque[tuple[str, dict[str, Any]]] = deque()
        self._writing = Lock()

    def get(self, key: str) -> Completion | None:
        entries = self._entries(key)
        own = [entry for entry in entries if {*entry["sources"]} & {*self._sources}]
        usable = own or (entries if self._options.cache_by_name else [])
        return Completion(**usable[0]["completion"]) if usable else None

    def put(self, key: str, completion: Completion) -> None:
        """A commit waits for the disk, so the replies that arrive during one share the next."""
        self._unwritten.append((key, {"sources": self._sources, "completion": vars(completion)}))
        with self._writing:
            new = [self._unwritten.popleft() for _ in range(len(self._unwritten))]
            self._store.put({key: json.dumps([*self._entries(key), entry]) for key, entry in new})

    def of_unknown_source(self, request: Request) -> Completion | None:
        """A whole reply from version 1, which did not record who was asked."""
        if self._first is None:
            return None
        for most in (request.max_tokens, min(request.max_tokens, _FIRST_CRITIC_TOKENS)):
            key = request_key(self._options.identity, replace(request, max_tokens=most))
            if text := self._first.get(key):
                completion = Completion(**json.loads(text))
                if not is_cut(completion):
                    return completion
        return None

    def close(self) -> None:
        self._store.close()
        if self._first:
            self._first.close()

    def _entries(self, key: str) -> list[dict[str, Any]]:
        return list(json.loads(self._store.get(key) or "[]"))
