"""An ordered map over worker processes that holds only a few results at a time."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, TypeVar

from synth.errors import SynthError

Job = TypeVar("Job")
Result = TypeVar("Result")

_work: Callable[[Any], Any]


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
    # Z3 and Arrow keep threads and locks that a forked child would inherit half held.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(len(first), context, _start_worker, (work,))
    pending: deque[Future[Result]] = deque()
    try:
        for job in chain(first, rest):
            pending.append(pool.submit(_run, job))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise SynthError(
            "a worker process died. It may have run out of memory, or a script that asks for "
            'several workers may lack an `if __name__ == "__main__":` guard'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def ahead(results: Iterator[Result]) -> Generator[Result, None, None]:
    """The same results, none of which may be None. A thread makes the next while one is in use."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, results, None)
        while (result := coming.result()) is not None:
            coming = thread.submit(next, results, None)
            yield result


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    # Jobs make many objects and few cycles, so frequent collections are wasted time.
    gc.freeze()
    gc.set_threshold(50_000)
    # The parent alone answers Ctrl-C; should it be killed, its workers must not linger.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(job: Any) -> Any:
    return _work(job)
