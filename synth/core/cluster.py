"""Jobs as Ray tasks. Their results come back to the driver, so nodes need share no disk."""

import logging
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from typing import Any

from synth.core.errors import SynthError
from synth.core.extras import require_extra
from synth.core.parallel import TRIES, Job, Result, available_cores, collect_garbage_rarely
from synth.core.versions import generator_version

# Each may be a finished job of a few megabytes.
MAX_IN_FLIGHT = 512
LOCAL = {"address": "local", "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
# A resource that marks a cluster as started here, and so as one that cannot grow.
_OWN = "prm_synth_local"


@contextmanager
def connected() -> Iterator[None]:
    """To the cluster that the program has joined, or RAY_ADDRESS names, or a new local one."""
    require_extra("ray", "running on Ray", "ray")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    if ray.is_initialized():
        yield
        return
    settings = {"address": address} if (address := os.environ.get("RAY_ADDRESS")) else _local()
    try:
        ray.init(**settings, logging_level=logging.WARNING)
    except Exception as error:  # Its errors share no base class.
        raise SynthError(f"cannot start or reach Ray: {error}") from None
    try:
        # Ray passes on what its workers print, and that must not land where --json prints.
        with redirect_stdout(sys.stderr):
            yield
    finally:
        ray.shutdown()


def _local() -> dict[str, Any]:
    # Ray heeds a container's quota, but not the cores that Slurm or taskset leave a process.
    cores = available_cores() if available_cores() != os.cpu_count() else None
    return {**LOCAL, "num_cpus": cores, "resources": {_OWN: 1}}


def may_grow() -> bool:
    import ray

    return _OWN not in ray.cluster_resources()


def ray_map(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Generator[Result, None, None]:
    """`map(work, jobs)`. Ray runs a job again if its worker or its node dies."""
    import ray

    task, sent = ray.remote(max_retries=TRIES)(_run), ray.put(pickle.dumps(work))
    pending: deque[Any] = deque()
    for job in jobs:
        pending.append(task.remote(sent, generator_version(), job))
        # Twice the cores that it has by now, so that a cluster which scales itself sees a queue.
        most = min(2 * int(ray.cluster_resources().get("CPU", 0)) + 2, MAX_IN_FLIGHT)
        while len(pending) > most:
            yield fetched(pending.popleft())
    while pending:
        yield fetched(pending.popleft())


def fetched(reference: Any) -> Any:
    import ray

    try:
        return ray.get(reference)
    except ray.exceptions.RayError as error:
        if isinstance(cause := getattr(error, "cause", None), SynthError):
            raise cause from None
        raise SynthError(f"Ray gave up on a job: {error}") from None


def _run(work: bytes, version: str, job: Any) -> Any:
    if version != generator_version():
        raise SynthError("a Ray node has another version of prm-synth than the driver")
    return _loaded(work)(job)


@lru_cache(maxsize=1)
def _loaded(work: bytes) -> Any:
    loaded = pickle.loads(work)
    collect_garbage_rarely()
    return loaded
