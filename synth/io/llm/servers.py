"""The back end for servers: a bounded number of requests at each, and failover between them."""

from collections import Counter, defaultdict, deque
from queue import SimpleQueue
from threading import Thread

from synth.core.errors import SynthError
from synth.io.llm.base import Completion, Message, Refusal, Request
from synth.io.llm.endpoint import Endpoint, Unreachable
from synth.io.llm.options import ModelOptions

# A prompt that always fails must not end a run; this many others in a row mean the server is down.
MAX_FAILURES_IN_A_ROW = 5

_Job = tuple[str, Request]
_Result = tuple[Endpoint, _Job, Completion | Refusal | Exception]


class Servers:
    def __init__(self, options: ModelOptions) -> None:
        self._concurrency = options.concurrency
        self._endpoints = [Endpoint(url, options) for url in dict.fromkeys(options.endpoints)]
        self._failures: defaultdict[Endpoint, set[Message]] = defaultdict(set)
        self._down: dict[Endpoint, str] = {}
        self._waiting: deque[_Job] = deque()
        self._running: Counter[Endpoint] = Counter()
        self._results: SimpleQueue[_Result] = SimpleQueue()
        self._fatal: Exception | None = None

    def submit(self, key: str, request: Request) -> None:
        self._waiting.append((key, request))
        self._dispatch()

    def collect(self) -> list[tuple[str, Completion | Refusal]]:
        # Even after a fatal error, what is under way is paid for and so is collected.
        while self._dispatch():
            endpoint, job, outcome = self._results.get()
            self._running[endpoint] -= 1
            self._judge(endpoint, job[1], outcome)
            if endpoint in self._down:
                self._waiting.append(job)
            elif isinstance(outcome, Exception):
                self._fatal = self._fatal or outcome
            if endpoint not in self._down and not isinstance(outcome, Exception):
                return [(job[0], outcome)]
        causes = "; ".join(self._down.values())
        raise self._fatal or SynthError(
            f"{causes}. Replies so far are cached; run again to resume."
        )

    def close(self) -> None:
        for endpoint in self._endpoints:
            endpoint.close()

    def _dispatch(self) -> int:
        """Fills the free slots, and returns how many requests are under way."""
        while self._waiting and not self._fatal and (endpoint := self._freest()):
            self._running[endpoint] += 1
            # Daemon threads, unlike a pool's, do not keep Ctrl-C waiting on a stalled server.
            arguments = endpoint, self._waiting.popleft(), self._results
            Thread(target=_send, args=arguments, daemon=True).start()
        return self._running.total()

    def _freest(self) -> Endpoint | None:
        free = (
            endpoint
            for endpoint in self._endpoints
            if endpoint not in self._down and self._running[endpoint] < self._concurrency
        )
        return min(free, key=self._running.__getitem__, default=None)

    def _judge(
        self, endpoint: Endpoint, request: Request, outcome: Completion | Refusal | Exception
    ) -> None:
        if isinstance(outcome, Completion):
            self._failures[endpoint].clear()
            self._down.pop(endpoint, None)
        elif isinstance(outcome, Unreachable):
            self._down[endpoint] = str(outcome)
        elif isinstance(outcome, str) and outcome not in ("too_long", "filtered"):
            self._failures[endpoint].add(request.messages[-1])
            if len(self._failures[endpoint]) >= MAX_FAILURES_IN_A_ROW:
                self._down[endpoint] = f"{endpoint.url} keeps failing ({outcome})"


def _send(endpoint: Endpoint, job: _Job, results: SimpleQueue[_Result]) -> None:
    try:
        results.put((endpoint, job, endpoint.complete(job[1])))
    except Exception as error:
        results.put((endpoint, job, error))
