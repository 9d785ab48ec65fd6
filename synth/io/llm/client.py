"""The one way to ask a model: a batch of requests in, their replies out, none paid for twice."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from synth.core.seeding import digest
from synth.io.llm.actors import Actors
from synth.io.llm.base import Backend, Completion, Refusal, Request
from synth.io.llm.cache import ReplyCache, request_key
from synth.io.llm.in_process import InProcess
from synth.io.llm.options import ModelOptions
from synth.io.llm.replies import Reply, is_cut, read_reply

_CHARACTERS_PER_TOKEN = 3.5
# A model that gives so many old replies again, word for word, is taken to have written them all.
REPEATS_NEEDED = 5

_log = logging.getLogger("synth")


@dataclass
class Usage:
    """`requests` and the tokens count what was asked, and not what the cache answered."""

    requests: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0


def estimate(exchanges: Iterable[tuple[Request, str]]) -> Usage:
    """What requests with these likely replies would cost. It needs no tokenizer and no model."""
    usage = Usage()
    for request, reply in exchanges:
        prompt = sum(len(message.content) for message in request.messages)
        usage.requests += 1
        usage.prompt_tokens += round(prompt / _CHARACTERS_PER_TOKEN)
        usage.reply_tokens += round(len(reply) / _CHARACTERS_PER_TOKEN)
    return usage


@dataclass
class _Batch:
    keys: list[str]
    then: Callable[[list[Reply]], object]
    replies: dict[str, Reply] = field(default_factory=dict)

    def finish_if_whole(self) -> None:
        if len(self.replies) == len({*self.keys}):
            self.then([self.replies[key] for key in self.keys])


class Client:
    """A reply that was cut off may be whole another time, so it is kept only for a named `run`."""

    def __init__(self, options: ModelOptions, *, on_ray: bool = False, run: str = "") -> None:
        self.usage, self._run = Usage(), run
        self._options, self._on_ray = options, on_ray and not options.endpoints
        self._capacity = options.capacity
        self._cache = ReplyCache(options)
        # How many old replies the model has yet to repeat. None once it has given another.
        self._to_repeat: int | None = 0 if options.cache_by_name else REPEATS_NEEDED
        self._backend: Backend | None = None
        self._asked: dict[str, tuple[Request, list[_Batch]]] = {}
        self._arrived: dict[str, Completion | Refusal] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cache.close()
        if self._backend is not None:
            self._backend.close()

    @property
    def has_room(self) -> bool:
        """False once the back end is full, with as much again in its queue."""
        return len(self._asked) < 2 * self._capacity

    @property
    def is_waiting(self) -> bool:
        return bool(self._asked)

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """The replies, in the order of the requests."""
        done: list[list[Reply]] = []
        self.submit(requests, done.append)
        while not done:
            self.wait()
        return done[0]

    def submit(self, requests: Sequence[Request], then: Callable[[list[Reply]], object]) -> None:
        """Like `ask`, but returns at once. `then` gets the replies, here or during a `wait`."""
        batch = _Batch([request_key(self._options.identity, r) for r in requests], then)
        distinct = dict(zip(batch.keys, requests, strict=True))
        # Sorted, prompts that start alike run together and share the engine's prefix cache.
        for key, request in sorted(distinct.items(), key=lambda item: item[1].messages):
            # One that is under way may be stored already, and is still counted as asked.
            stored = None if key in self._asked else self._stored(key, request)
            if stored:
                batch.replies[key] = read_reply(request, stored)
                self.usage.cached += 1
            else:
                self._send(key, request).append(batch)
            self._try_old_reply(key, request, stored)
        batch.finish_if_whole()

    def wait(self) -> None:
        """Take in the next replies to arrive. Something must have been submitted."""
        if not self._arrived:
            self._receive()
        for key in list(self._arrived):
            outcome, (request, batches) = self._arrived.pop(key), self._asked.pop(key)
            self.usage.requests += 1
            if isinstance(outcome, Completion):
                self.usage.prompt_tokens += outcome.prompt_tokens
                self.usage.reply_tokens += outcome.reply_tokens
                reply = read_reply(request, outcome)
            else:
                reply = Reply(failure=outcome)
            for batch in batches:
                batch.replies[key] = reply
                batch.finish_if_whole()

    def _stored(self, key: str, request: Request) -> Completion | None:
        stored = self._cache.get(key)
        if not stored and self._run:
            stored = self._cache.get(digest(self._run, key))
        if not stored and self._to_repeat == 0 and (old := self._cache.of_unknown_source(request)):
            self._cache.put(key, old)
            return old
        return stored

    def _try_old_reply(self, key: str, request: Request, own: Completion | Refusal | None) -> None:
        """Holds the model's own reply against one of unknown source, until it is clear whose."""
        if not self._to_repeat or not (old := self._cache.of_unknown_source(request)):
            return
        while not (own := own or self._arrived.get(key)):
            self._receive()
        if isinstance(own, Completion) and own.text == old.text:
            self._to_repeat -= 1
        elif isinstance(own, Completion):
            self._to_repeat = None
            _log.warning(
                "Warning: %s does not repeat what an earlier release cached under its name, so it "
                "is asked anew. If those replies are its own, use them with --cache-by-name.",
                self._options.model,
            )

    def _send(self, key: str, request: Request) -> list[_Batch]:
        """The batches that wait for the reply."""
        if key not in self._asked:
            # Started only now, so that a run answered by the cache loads no model.
            self._backend = self._backend or self._start()
            self._backend.submit(key, request)
        return self._asked.setdefault(key, (request, []))[1]

    def _receive(self) -> None:
        assert self._backend is not None
        for key, outcome in self._backend.collect():
            self._arrived[key] = outcome
            # Servers have had theirs kept already.
            if isinstance(outcome, Completion) and not self._options.endpoints:
                self._keep(key, outcome)

    def _keep(self, key: str, completion: Completion) -> None:
        if not is_cut(completion):
            self._cache.put(key, completion)
        elif self._run:
            self._cache.put(digest(self._run, key), completion)

    def _start(self) -> Backend:
        if self._options.endpoints:
            from synth.io.llm.servers import Servers

            return Servers(self._options, self._keep)
        if not self._on_ray:
            return InProcess(self._options)
        actors = Actors(self._options)
        self._capacity *= actors.count
        return actors
