"""The back end for servers: a bounded number of requests at each, and failover between them."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from threading import Condition, Thread

from synth.core.errors import SynthError
from synth.io.llm.base import Completion, Message, Refusal, Request
from synth.io.llm.endpoint import Endpoint, Unreachable
from synth.io.llm.options import ModelOptions

# A prompt that always fails must not end a run; this many others in a row mean the server is down.
MAX_FAILURES_IN_A_ROW = 5

_Job = tuple[str, Request]


class Servers:
    """`keep` stores a reply. It is called at once, since the caller may be busy when killed."""

    def __init__(self, options: ModelOptions, keep: Callable[[str, Completion], None]) -> None:
        self._concurrency, self._keep = options.concurrency, keep
        self._endpoints = [Endpoint(url, options) for url in dict.fromkeys(options.endpoints)]
        self._failures: defaultdict[Endpoint, set[Message]] = defaultdict(set)
        self._down: dict[Endpoint, str] = {}
        self._waiting: deque[_Job] = deque()
        self._running: Counter[Endpoint] = Counter()
        self._finished: list[tuple[str, Completion | Refusal]] = []
        self._fatal: Exception | None = None
        self._changed = Condition()

    def submit(self, key: str, request: Request) -> None:
        with self._changed:
            self._waiting.append((key, request))
            self._dispatch()

    def collect(self) -> list[tuple[str, Completion | Refusal]]:
        with self._changed:
            # Even after a fatal error, what is under way is paid for and so is collected.
            self._changed.wait_for(lambda: self._finished or not self._running.total())
            finished, self._finished = self._finished, []
        if finished:
            return finished
        causes = "; ".join(self._down.values())
        raise self._fatal or SynthError(
            f"{causes}. Replies so far are cached; run again to resume."
        )

    def close(self) -> None:
        with self._changed:
            self._fatal = self._fatal or SynthError("the run was stopped")
        for endpoint in self._endpoints:
            endpoint.close()

    def _dispatch(self) -> None:
        while self._waiting and not self._fatal and (endpoint := self._freest()):
            self._running[endpoint] += 1
            # Daemon threads, unlike a pool's, do not keep Ctrl-C waiting on a stalled server.
            Thread(target=self._send, args=(endpoint, self._waiting.popleft()), daemon=True).start()

    def _send(self, endpoint: Endpoint, job: _Job) -> None:
        """It fills the slot that it frees, since the caller may be busy with other work."""
        outcome: Completion | Refusal | Exception
        try:
            outcome = endpoint.complete(job[1])
            if isinstance(outcome, Completion):
                self._keep(job[0], outcome)
        except Exception as error:
            outcome = error
        with self._changed:
            self._changed.notify()
            self._running[endpoint] -= 1
            self._judge(endpoint, job[1], outcome)
            if endpoint in self._down:
                self._waiting.append(job)
            elif isinstance(outcome, Exception):
                self._fatal = self._fatal or outcome
            else:
                self._finished.append((job[0], outcome))
            self._dispatch()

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
