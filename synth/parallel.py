"""An ordered map over worker processes that holds only a few results at a time."""

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from synth.errors import SynthError

Job = TypeVar("Job")
Result = TypeVar("Result")

TRIES = 3


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[Result, None, None]:
    """`map(work, jobs)`. Each worker is sent `work` once, so it may be costly to unpickle."""
    rest = iter(jobs)
    first = list(islice(rest, workers))
    if len(first) < 2:
        yield from map(work, chain(first, rest))
        return
    processes, threads = _Processes(work), ThreadPoolExecutor(len(first))
    try:
        futures = (threads.submit(processes.run, job) for job in chain(first, rest))
        for future in held_back(futures, 2 * workers):
            yield future.result()
    finally:
        processes.kill()
        threads.shutdown(cancel_futures=True)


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
    """A process and a pipe for each thread that calls `run`.

    The standard pools share one pipe, and hang if a worker is killed while it writes to it.
    """

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._work, self._own, self._starting = work, threading.local(), threading.Lock()
        self._started: list[BaseProcess] = []
        self._killed = False

    def run(self, job: Any) -> Any:
        for _ in range(TRIES):
            if not getattr(self._own, "pipe", None):
                self._own.pipe = self._start()
            try:
                self._own.pipe.send(job)
                result, error = self._own.pipe.recv()
            except (EOFError, OSError):
                self._own.pipe = None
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
            process.join()

    def _start(self) -> Connection:
        # Z3 and Arrow keep threads and locks that a forked child would inherit half held.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with self._starting, theirs:
            if self._killed:
                raise SynthError("the run was stopped")
            _shield_from_ctrl_c()
            try:
                process.start()
            except OSError as error:
                raise SynthError(f"cannot start a worker process: {error}") from None
            self._started.append(process)
        try:
            ours.recv()
            ours.send(self._work)
        except (EOFError, OSError):
            process.join()
            if (process.exitcode or 0) > 0:
                raise SynthError(
                    "a worker process could not start. A script that asks for several workers "
                    'needs an `if __name__ == "__main__":` guard'
                ) from None
        return ours


def _shield_from_ctrl_c() -> None:
    """The parent alone answers it. A child inherits the mask of the thread that starts it."""
    if hasattr(signal, "pthread_sigmask"):
        # Its first start would lift the mask.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        work = pipe.recv()
        collect_garbage_rarely()
        while True:
            job = pipe.recv()
            try:
                answer: tuple[Any, Exception | None] = work(job), None
            except Exception as error:
                if not isinstance(error, SynthError):
                    error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                answer = None, error
            pipe.send(answer)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
