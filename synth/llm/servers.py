"""The back end for servers: a bounded number of requests at each, and failover between them."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from queue import SimpleQueue
from threading import Thread

from synth.errors import SynthError
from synth.llm.base import Completion, Refusal, Request
from synth.llm.endpoint import Endpoint, Unreachable
from synth.llm.options import ModelOptions

# One request that always fails must not end a run; this many in a row mean the server is down.
MAX_FAILURES_IN_A_ROW = 5

_Result = tuple[Endpoint, int, Completion | Refusal | Exception]


class Servers:
    def __init__(self, options: ModelOptions) -> None:
        self._concurrency = options.concurrency
        self._endpoints = [Endpoint(url, options) for url in dict.fromkeys(options.endpoints)]
        self._failures: Counter[Endpoint] = Counter()
        self._down: dict[Endpoint, str] = {}

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion | Refusal]]:
        waiting = deque(range(len(requests)))
        running: Counter[Endpoint] = Counter()
        results: SimpleQueue[_Result] = SimpleQueue()
        fatal: Exception | None = None
        while True:
            while waiting and not fatal and (endpoint := self._freest(running)):
                index = waiting.popleft()
                running[endpoint] += 1
                # Daemon threads, unlike a pool's, do not keep Ctrl-C waiting on a stalled server.
                job = endpoint, index, requests[index], results
                Thread(target=_send, args=job, daemon=True).start()
            # Even after a fatal error, what is under way is paid for and so is collected.
            if not running.total():
                break
            endpoint, index, outcome = results.get()
            running[endpoint] -= 1
            self._judge(endpoint, outcome)
            if isinstance(outcome, Completion):
                yield index, outcome
            elif endpoint in self._down:
                waiting.append(index)
            elif isinstance(outcome, Exception):
                fatal = fatal or outcome
            else:
                yield index, outcome
        if fatal:
            raise fatal
        if waiting:
            causes = "; ".join(self._down.values())
            raise SynthError(f"{causes}. Replies so far are cached; run again to resume.")

    def close(self) -> None:
        for endpoint in self._endpoints:
            endpoint.close()

    def _freest(self, running: Counter[Endpoint]) -> Endpoint | None:
        free = (
            endpoint
            for endpoint in self._endpoints
            if endpoint not in self._down and running[endpoint] < self._concurrency
        )
        return min(free, key=running.__getitem__, default=None)

    def _judge(self, endpoint: Endpoint, outcome: Completion | Refusal | Exception) -> None:
        if isinstance(outcome, Completion):
            self._failures[endpoint] = 0
            self._down.pop(endpoint, None)
        elif isinstance(outcome, Unreachable):
            self._down[endpoint] = str(outcome)
        elif isinstance(outcome, str) and outcome != "too_long":
            self._failures[endpoint] += 1
            if self._failures[endpoint] >= MAX_FAILURES_IN_A_ROW:
                self._down[endpoint] = f"{endpoint.url} keeps failing ({outcome})"


def _send(endpoint: Endpoint, index: int, request: Request, results: SimpleQueue[_Result]) -> None:
    try:
        results.put((endpoint, index, endpoint.complete(request)))
    except Exception as error:
        results.put((endpoint, index, error))
