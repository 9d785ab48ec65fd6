"""The one way to ask a model: a batch of requests in, their replies out, none paid for twice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from synth.llm.base import Backend, Completion, Request
from synth.llm.cache import ReplyCache, default_folder, request_key
from synth.llm.options import ModelOptions
from synth.llm.replies import Reply, read_reply

_CHARACTERS_PER_TOKEN = 3.5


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


class Client:
    def __init__(self, options: ModelOptions) -> None:
        self.usage = Usage()
        self._options = options
        self._cache = ReplyCache(options.cache or default_folder())
        self._backend: Backend | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.close()
        if self._backend is not None:
            self._backend.close()

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """The replies, in the order of the requests."""
        keys = [request_key(self._options.identity, request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        replies = {
            key: read_reply(request, stored)
            for key, request in distinct.items()
            if (stored := self._cache.get(key))
        }
        self.usage.cached += len(replies)
        # Sorted, prompts that start alike run together and share the engine's prefix cache.
        missing = [key for key in distinct if key not in replies]
        missing.sort(key=lambda key: distinct[key].messages)
        if missing:
            # Started only now, so that a run answered by the cache loads no model.
            self._backend = self._backend or _start(self._options)
            for index, outcome in self._backend.complete([distinct[key] for key in missing]):
                key = missing[index]
                self.usage.requests += 1
                if isinstance(outcome, Completion):
                    self._cache.put(key, outcome)
                    self.usage.prompt_tokens += outcome.prompt_tokens
                    self.usage.reply_tokens += outcome.reply_tokens
                    replies[key] = read_reply(distinct[key], outcome)
                else:
                    replies[key] = Reply(failure=outcome)
        return [replies[key] for key in keys]


def _start(options: ModelOptions) -> Backend:
    if options.endpoints:
        from synth.llm.servers import Servers

        return Servers(options)
    from synth.llm.in_process import InProcess

    return InProcess(options)
