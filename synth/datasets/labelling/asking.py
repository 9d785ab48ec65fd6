"""Runs many exchanges with models at once, each of which reads as a plain sequence of questions."""

import logging
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import NamedTuple

from synth.datasets.labelling.cases import Case
from synth.io.llm.base import Request
from synth.io.llm.client import Client
from synth.io.llm.options import ModelOptions
from synth.io.llm.replies import Reply

# Cases that may wait, finished, behind one that is slow.
_MOST_WAITING = 5000
_FAILURES_TO_WARN_AT = 20

_log = logging.getLogger("synth")


class Question(NamedTuple):
    role: str
    requests: list[Request]


# It yields each question, is sent the replies, and returns the case.
Exchange = Generator[Question, list[Reply], Case]


class Models:
    """Two roles that name one model share it. `stack` stops them."""

    def __init__(
        self, roles: Mapping[str, ModelOptions], stack: ExitStack, *, on_ray: bool, run: str
    ) -> None:
        clients: dict[str, Client] = {}
        for own in roles.values():
            if repr(own) not in clients:
                client = Client(own, on_ray=on_ray, run=f"{run} {own.engine}")
                clients[repr(own)] = stack.enter_context(client)
        self._clients = [*clients.values()]
        self._by_role = {role: clients[repr(own)] for role, own in roles.items()}
        self._failed_so_far: dict[str, int] = dict.fromkeys(roles, 0)

    def in_order(self, exchanges: Iterable[Exchange]) -> Iterator[Case]:
        """Starts more of them whenever the back ends have room."""
        source: Iterator[Exchange] | None = iter(exchanges)
        waiting = deque[list[Case]]()
        while source or waiting:
            has_room = len(waiting) < _MOST_WAITING and all(own.has_room for own in self._clients)
            if waiting and waiting[0]:
                yield waiting.popleft()[0]
            elif source and (has_room or not waiting):
                if exchange := next(source, None):
                    waiting.append([])
                    self._advance(exchange, None, waiting[-1])
                else:
                    source = None
            else:
                for client in self._clients:
                    if client.is_waiting:
                        client.wait()

    def _advance(self, exchange: Exchange, replies: list[Reply] | None, done: list[Case]) -> None:
        try:
            role, requests = next(exchange) if replies is None else exchange.send(replies)
        except StopIteration as end:
            done.append(end.value)
            return

        def go_on(answers: list[Reply]) -> None:
            self._watch(role, answers)
            self._advance(exchange, answers, done)

        self._by_role[role].submit(requests, go_on)

    def _watch(self, role: str, replies: list[Reply]) -> None:
        """Says early if nothing that a model writes can be used."""
        if role not in self._failed_so_far:
            return
        self._failed_so_far[role] += len(replies)
        if not all(reply.failure for reply in replies):
            del self._failed_so_far[role]
        elif self._failed_so_far[role] >= _FAILURES_TO_WARN_AT:
            failed, cause = self._failed_so_far.pop(role), replies[-1].failure
            _log.warning("Warning: the %s's first %s replies failed: %s.", role, failed, cause)
