"""Real Ray. Opt-in: docs/scale.md says how to run these."""

import json
import os
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from folders import contents, is_alive, manifest, running
from waiting import wait_for

import synth

pytestmark = pytest.mark.skipif(not os.environ.get("SYNTH_RAY"), reason="SYNTH_RAY is not set")
MODEL = os.environ.get("SYNTH_VLLM_MODEL")


@pytest.fixture(autouse=True)
def no_outside_addresses(tmp_path, monkeypatch):
    """Without this file in its home folder, Ray asks cloud metadata addresses where it runs."""
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.delenv("RAY_ADDRESS", raising=False)


def titled(run, title):
    for process in run.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if " ".join(process.cmdline()).startswith(title):
                return process
    return None


def test_a_worker_killed_mid_run_changes_no_row(tmp_path):
    out = tmp_path / "out"
    with running(f"generate --n 1000 --shard-size 100 --executor ray --out {out} --json") as run:
        wait_for(lambda: [*out.glob("data/*")])
        wait_for(lambda: titled(run, "ray::_run")).kill()
        family = run.children(recursive=True)
        output, errors = run.communicate()
    assert run.returncode == 0 and json.loads(output)["pairs"] == 1000, errors
    wait_for(lambda: not any(map(is_alive, family)))
    synth.Generator().write(tmp_path / "alone", 1000, shard_size=100)
    assert contents(out) == contents(tmp_path / "alone")


class Echo:
    """An engine whose actor dies on the first reply that any of them gives."""

    def __init__(self, options):
        self.requests, self.has_died = {}, options.engine["mark"]

    def submit(self, key, request):
        self.requests[key] = request

    def collect(self):
        with suppress(FileExistsError):
            Path(self.has_died).mkdir()
            os._exit(1)
        key, request = self.requests.popitem()
        return [(key, (request.seed, os.environ["CUDA_VISIBLE_DEVICES"]))]

    def close(self):
        pass


def test_each_gpu_gets_an_actor_and_a_dead_ones_requests_are_asked_again(tmp_path, request):
    import ray

    from synth.core.cluster import LOCAL
    from synth.io.llm.actors import Actors
    from synth.io.llm.base import Request
    from synth.io.llm.options import ModelOptions

    ray.cloudpickle.register_pickle_by_value(request.module)
    # To Ray, a GPU is only a count and a variable.
    ray.init(**LOCAL, num_gpus=2)
    request.addfinalizer(ray.shutdown)
    actors = Actors(ModelOptions(model="m", engine={"mark": str(tmp_path / "died")}), Echo)
    for seed in range(6):
        actors.submit(str(seed), Request(messages=(), seed=seed, max_tokens=1, temperature=0))
    answers = dict(answer for _ in range(6) for answer in actors.collect())
    actors.close()
    assert all(answers[str(seed)][0] == seed for seed in range(6))
    assert {gpu for _, gpu in answers.values()} == {"0", "1"} and (tmp_path / "died").exists()


def test_a_local_cluster_keeps_to_the_cores_of_the_process():
    import ray

    from synth.core.cluster import connected, may_grow

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        with connected():
            assert ray.cluster_resources()["CPU"] == 1 and not may_grow()
    finally:
        os.sched_setaffinity(0, cores)


def test_a_cluster_that_starts_empty_is_asked_for_gpus_and_then_filled(request, monkeypatch):
    """The node is real, but is hidden until there has been a demand for it."""
    import ray

    from synth.core.cluster import LOCAL, ray_map
    from synth.io.llm.actors import Actors
    from synth.io.llm.options import ModelOptions

    ray.cloudpickle.register_pickle_by_value(request.module)
    ray.init(**LOCAL, num_cpus=1, num_gpus=2)
    request.addfinalizer(ray.shutdown)
    jobs, cores = iter(range(100)), iter([0, 0])
    monkeypatch.setattr(ray, "cluster_resources", lambda: {"CPU": next(cores, 4)})
    assert next(ray_map(abs, jobs)) == 0 and next(jobs) == 2 * 4 + 3

    nodes, remote, demands = ray.nodes, ray.remote, []
    head = {"Alive": True, "Resources": {}}
    monkeypatch.setattr("synth.io.llm.actors._is_for_cpus", lambda: False)
    monkeypatch.setattr(ray, "remote", lambda **own: demands.append(own) or remote(**own))
    monkeypatch.setattr(ray, "nodes", lambda: nodes() if demands else [head])
    assert Actors(ModelOptions(model="m"), Echo).count == 2
    assert [own["num_gpus"] for own in demands] == [1, 1]


@pytest.mark.skipif(not MODEL, reason="SYNTH_VLLM_MODEL names no model")
def test_real_vllm_in_an_actor(tmp_path):
    out, engine = tmp_path / "out", json.loads(os.environ.get("SYNTH_VLLM_ENGINE", "{}"))
    flags = " ".join(f"--engine={k}={json.dumps(v).replace(' ', '')}" for k, v in engine.items())
    line = f"generate --n 1 --domain word_problem --steps 2:2 --distractors 0 --out {out}"
    with running(f"{line} --executor ray --verbalizer llm --model {MODEL} {flags}") as run:
        wait_for(lambda: run.poll() is not None or titled(run, "ray::_Engine"))
        assert run.poll() is None, run.communicate()
        _, errors = run.communicate()
    assert run.returncode == 0, errors
    assert manifest(out)["rewording"]["usage"]["reply_tokens"] > 0 and synth.verify(out).ok
