"""The back end that runs a vLLM engine in a Ray actor for each GPU, or each group of GPUs."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import distributions
from typing import Any

from synth.core.cluster import fetched, may_grow
from synth.core.errors import InputError, SynthError
from synth.core.parallel import TRIES
from synth.io.llm.base import Backend, Completion, Refusal, Request
from synth.io.llm.in_process import InProcess
from synth.io.llm.options import ModelOptions

_Outcomes = list[tuple[str, Completion | Refusal]]
# Its first answer may have to wait for a large model's download.
_PATIENCE_MINUTES = 60

_log = logging.getLogger("synth")


def _engines(options: ModelOptions) -> tuple[int, int]:
    """How many engines the cluster has room for, and the GPUs of each. For CPUs, one."""
    import ray

    each = options.engine.get("tensor_parallel_size", 1)
    if not isinstance(each, int) or each < 1:
        raise InputError(f"tensor_parallel_size is {each}, not a number of GPUs")
    most = max(_gpus())
    if not most and (_is_for_cpus() or not may_grow()):
        return 1, 0
    if most and each > most:
        raise InputError(f"tensor_parallel_size is {each}, but no node has over {most} GPUs")
    free = int(ray.available_resources().get("GPU", 0))
    if not most:
        _ask_for_node(each)
        free = sum(_gpus())
    return max(min(sum(own // each for own in _gpus()), free // each), 1), each


def _gpus() -> list[int]:
    import ray

    return [int(node["Resources"].get("GPU", 0)) for node in ray.nodes() if node["Alive"]]


def _is_for_cpus() -> bool:
    builds = (own.version for own in distributions(name="vllm"))
    return os.environ.get("VLLM_TARGET_DEVICE") == "cpu" or any("cpu" in own for own in builds)


def _ask_for_node(gpus: int) -> None:
    """A cluster that scales itself starts a node for a task that waits."""
    import ray

    _log.warning("The cluster has no GPU yet; waiting for a node with %d.", gpus)
    task = ray.remote(num_cpus=0, num_gpus=gpus)(lambda: None).remote()
    if not ray.wait([task], timeout=60 * _PATIENCE_MINUTES)[0]:
        ray.cancel(task)
        raise SynthError(f"no node with GPUs joined the cluster in {_PATIENCE_MINUTES} minutes")


class _Engine:
    """It lives in the actor."""

    def __init__(self, start: Callable[[ModelOptions], Backend], options: ModelOptions) -> None:
        # Ray empties it where there is no GPU, and vLLM then takes one to be on its way.
        if os.environ.get("CUDA_VISIBLE_DEVICES") == "":
            del os.environ["CUDA_VISIBLE_DEVICES"]
        self._start, self._options = start, options
        self._backend: Backend | None = None

    def step(self, requests: dict[str, Request]) -> _Outcomes:
        # Started here, since Ray would hide the cause of a failure in the constructor.
        self._backend = self._backend or self._start(self._options)
        for key, request in requests.items():
            self._backend.submit(key, request)
        return self._backend.collect()

    def close(self) -> None:
        if self._backend:
            self._backend.close()


@dataclass
class _Lane:
    actor: Any
    owed: dict[str, Request] = field(default_factory=dict)
    unsent: dict[str, Request] = field(default_factory=dict)
    call: Any = None
    deaths: int = 0


class Actors:
    def __init__(
        self, options: ModelOptions, start: Callable[[ModelOptions], Backend] = InProcess
    ) -> None:
        import ray

        self.count, gpus = _engines(options)
        actor = ray.remote(num_cpus=0, num_gpus=gpus)(_Engine)
        self._new_actor: Callable[[], Any] = lambda: actor.remote(start, options)
        self._lanes = [_Lane(self._new_actor()) for _ in range(self.count)]

    def submit(self, key: str, request: Request) -> None:
        lane = min(self._lanes, key=lambda own: len(own.owed))
        lane.owed[key] = lane.unsent[key] = request

    def collect(self) -> _Outcomes:
        import ray

        while True:
            for lane in self._lanes:
                if lane.owed and lane.call is None:
                    lane.call, lane.unsent = lane.actor.step.remote(lane.unsent), {}
            busy = {lane.call: lane for lane in self._lanes if lane.call is not None}
            ready, _ = ray.wait(list(busy), timeout=60 * _PATIENCE_MINUTES)
            if not ready:
                cause = "its GPUs may be taken, or their node lost"
                raise SynthError(f"a vLLM actor is silent for {_PATIENCE_MINUTES} minutes; {cause}")
            if outcomes := self._answer(busy[ready[0]]):
                return outcomes

    def close(self) -> None:
        import ray

        ray.wait([lane.actor.close.remote() for lane in self._lanes], timeout=2)
        for lane in self._lanes:
            ray.kill(lane.actor)

    def _answer(self, lane: _Lane) -> _Outcomes:
        import ray

        call, lane.call = lane.call, None
        try:
            outcomes: _Outcomes = fetched(call)
        except InputError:
            raise
        except SynthError:
            lane.deaths += 1
            if lane.deaths == TRIES:
                raise
            ray.kill(lane.actor)
            lane.actor, lane.unsent = self._new_actor(), dict(lane.owed)
            return []
        lane.deaths = 0
        for key, _ in outcomes:
            del lane.owed[key]
        return outcomes
