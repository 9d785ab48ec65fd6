"""Each stage of each domain beside Z3's own time: `pytest benchmarks`. It ends with the ratios.

No round sees a pair twice, so caches help only as they do in a long run.
"""

import random
import subprocess
import sys
from collections import Counter
from functools import partial
from itertools import count
from statistics import fmean
from timeit import timeit

import pytest
import z3
from checks import recorded, replay, solver_for_each_check

import synth
from synth.core.parallel import collect_garbage_rarely, ordered_map
from synth.datasets.verification.rows import COLUMNS, MAX_SECONDS, Job, check_job
from synth.generation.registry import DOMAINS
from synth.io.storage.schema import to_table
from synth.io.storage.shards import ShardWriter

PAIRS, ROUNDS = 100, 8
_seeds = count(1)
LONG = ("logic", "word_problem")


@pytest.fixture(scope="module", params=DOMAINS)
def domain(request):
    return request.param


@pytest.fixture(scope="module")
def stored(domain):
    """Made in another process, to leave this one's caches as they are."""
    jobs = [(domain, slice(n * PAIRS, (n + 1) * PAIRS)) for n in range(ROUNDS + 1)]
    return list(ordered_map(recorded, jobs, 2, isolated=True))


@pytest.fixture
def measure(benchmark, timings, domain, stored):
    """The floor is replayed before each round, since a shared machine's speed drifts."""
    context, floors = z3.Context(), []

    def run(stage, work, inputs, items=PAIRS):
        rounds, benchmark.group = zip(inputs, stored, strict=False), domain

        def setup():
            given, (_, scripts) = next(rounds)
            floors.append(timeit(partial(replay, context, scripts), number=1) / PAIRS)
            return (given,), {}

        collect_garbage_rarely()
        benchmark.pedantic(work, setup=setup, rounds=ROUNDS, warmup_rounds=1)
        timings[domain][stage] = benchmark.stats["mean"] / items, fmean(floors[1:])

    return run


def supply(domain, **options):
    return synth.Generator(domain=domain, seed=next(_seeds), **options)._supply


def jobs(size=PAIRS):
    return (range(start, start + size) for start in count(0, size))


def drawn(pairs, job):
    return [pairs._prepare(index, Counter()) for index in job]


def proved(proofs):
    return [prove() for prove in proofs]


def write(table, folder):
    with ShardWriter(folder, {"train": 1}, part=0) as writer:
        writer.add(table)
        writer.seal()


def test_generate(measure, domain, tmp_path):
    pairs = supply(domain)
    measure("generate", lambda job: write(pairs(job).table, tmp_path), jobs())


def test_verify(measure, domain, stored):
    todo = (Job("", 0, table.select(COLUMNS.names)) for table, _ in stored)
    measure("verify", partial(check_job, patience=MAX_SECONDS), todo)


def test_draw_and_word(measure, domain):
    measure("draw and word", partial(drawn, supply(domain)), jobs(40), 40)


def test_prove(measure, domain):
    measure("prove", proved, map(partial(drawn, supply(domain)), jobs(40)), 40)


def test_store(measure, domain, tmp_path):
    pairs = proved(drawn(supply(domain), range(50))) * (PAIRS // 50)
    measure("store", lambda own: write(to_table(own), tmp_path), [pairs] * (ROUNDS + 1))


def test_plain_z3py(measure, domain, stored):
    measure("plain z3py", solver_for_each_check, (own[:4] for _, own in stored), 4)


def test_reasoning_core(measure, domain):
    """One correct chain and its prompt, without the token counts that it would go on to make."""
    if domain != "logic":
        pytest.skip("it is a peer of logic")
    task = pytest.importorskip("reasoning_core").get_task("logic_derivation")
    random.seed(0)

    def chains(job):
        return [task.render_prompt(task.generate_entry().metadata) for _ in job]

    measure("reasoning-core", chains, jobs(10), 10)


@pytest.mark.parametrize("steps", [4, 30])
def test_length(measure, domain, steps):
    if domain not in LONG:
        pytest.skip("its chains are shorter")
    size = 200 // steps
    measure(f"{steps} steps", supply(domain, steps=f"{steps}:{steps}"), jobs(size), size)


def test_help(benchmark):
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    benchmark.pedantic(run, ([sys.executable, "-m", "synth", "--help"],), rounds=ROUNDS)
