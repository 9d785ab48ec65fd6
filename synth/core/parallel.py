"""An ordered map over worker processes that holds only a few results at a time."""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from synth.core.errors import SynthError

Job = TypeVar("Job")
Result = TypeVar("Result")

TRIES = 3
# NumPy's idle threads and Arrow's own allocator each hold memory that a worker has no use for.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from synth.core.parallel import serve; serve()"
)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int, *, isolated: bool = False
) -> Generator[Result, None, None]:
    """`map(work, jobs)`. Each worker is sent `work` once, so it may be costly to unpickle.

    What one worker would do is done in this process, unless `isolated`.
    """
    rest = iter(jobs)
    first = list(islice(rest, workers))
    if len(first) < (1 if isolated else 2):
        yield from map(work, chain(first, rest))
        return
    processes, threads = _Processes(work), ThreadPoolExecutor(len(first))
    try:
        futures = (threads.submit(processes.run, job) for job in chain(first, rest))
        for future in held_back(futures, 4 * workers):
            yield future.result()
    finally:
        processes.kill()
        threads.shutdown(cancel_futures=True)
        processes.close()


def held_back(started: Iterable[Result], most: int) -> Iterator[Result]:
    """Each item, once `most` more have been started after it."""
    pending: deque[Result] = deque()
    for item in started:
        pending.append(item)
        if len(pending) > most:
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def ahead(results: Iterator[Result]) -> Generator[Result, None, None]:
    """The same results, none of which may be None. A thread makes the next while one is in use."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, results, None)
        while (result := coming.result()) is not None:
            coming = thread.submit(next, results, None)
            yield result


def collect_garbage_rarely() -> None:
    """Jobs make many objects and few cycles, so frequent collections are wasted time."""
    gc.freeze()
    gc.set_threshold(50_000)


class _Processes:
    """A process for each thread that calls `run`.

    The pools of `multiprocessing`, loky and Pebble hang if a worker is killed while it writes.
    `multiprocessing` also runs the user's script again in each worker.
    """

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._work, self._own = pickle.dumps(work), threading.local()
        self._started: list[subprocess.Popen[bytes]] = []
        self._starting, self._killed = threading.Lock(), False

    def run(self, job: Any) -> Any:
        for _ in range(TRIES):
            messages: list[object] = [pickle.dumps(job)]
            if not getattr(self._own, "process", None):
                self._own.process = self._start()
                messages[:0] = sys.path, self._work
            try:
                for message in messages:
                    _send(message, self._own.process.stdin)
                result, error = pickle.load(self._own.process.stdout)
            except (EOFError, OSError, pickle.UnpicklingError):
                self._own.process = None
                continue
            if error:
                raise error
            return result
        raise SynthError(f"{TRIES} workers died on one job. They may have run out of memory")

    def kill(self) -> None:
        with self._starting:
            self._killed = True
        for process in self._started:
            process.kill()

    def close(self) -> None:
        for process in self._started:
            with suppress(OSError), process:
                pass

    def _start(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._killed:
                raise SynthError("the run was stopped")
            try:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    # Ctrl-C then reaches the parent alone.
                    process_group=0 if os.name == "posix" else None,
                    env={**_FRUGAL, **os.environ},
                )
            except OSError as error:
                raise SynthError(f"cannot start a worker process: {error}") from None
            self._started.append(process)
        return process


def serve() -> None:
    """The life of a worker."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a user's domain prints must not land among the answers.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    messages: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(messages,), daemon=True).start()
    sent, work = messages.get(), None
    while job := messages.get():
        try:
            if work is None:
                work = pickle.loads(sent)
                collect_garbage_rarely()
            answer: tuple[Any, Exception | None] = work(pickle.loads(job)), None
        except Exception as error:
            if not isinstance(error, SynthError):
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            answer = None, error
        with suppress(BrokenPipeError):
            _send(answer, answers)


def _listen(messages: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent dies, however it dies, and the worker goes with it."""
    try:
        while True:
            messages.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
