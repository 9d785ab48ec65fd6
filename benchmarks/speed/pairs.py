"""The processor time of one pair, beside that of bare Z3, an earlier commit and other projects."""

import os
import random
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from unittest.mock import patch

import click
import cost
import z3

from synth.core.config import SENTENCE_VOICES
from synth.generation.registry import DOMAINS, domain_named
from synth.verifiers import solver
from synth.verifiers.rows import check_rows

NAMES = (*DOMAINS, "tool_use")
RELEASED = ("logic", "word_problem", "algebra", "arithmetic", "ordering")
# The sides take turns, and the best time of each counts, since load only ever adds to it.
ROUNDS = 3
LEAST_FLOOR = 0.001
_HERE = Path(__file__).parents[2]


def beside_the_floor(names, n, steps=None):
    yield "Domain", "A pair", "Bare Z3", "Ratio"
    options = {"steps": f"{steps}:{steps}"} if steps else {}
    for name in names:
        if domain_named(name).max_steps >= (steps or 0):
            seconds, batch = cost.timed_batch(name, n, **options)
            floor = _floor(batch.table.to_pylist())
            yield f"`{name}`", _ms(seconds), _ms(floor), f"{seconds / max(floor, LEAST_FLOOR):.1f}×"


def beside_a_release(checkout, n):
    """The release has no voice `chat`, which has more calculations and more text in a step."""
    yield "Domain", "In the release", "In its voices", "Ratio", "By default", "Ratio"
    for name in RELEASED:
        sides = (checkout, name, n), (_HERE, name, n, *SENTENCE_VOICES), (_HERE, name, n)
        rounds = [[_cost_in(*side) for side in sides] for _ in range(ROUNDS)]
        then, *now = map(min, zip(*rounds, strict=True))
        cells = [cell for own in now for cell in (_ms(own), f"{own / then:.2f}×")]
        yield f"`{name}`", _ms(then), *cells


def peers(n):
    """Neither makes pairs: one gives a correct chain, and the other a problem with its answer."""
    yield "Project", "Task", "An item"
    for module, task, make in (
        ("reasoning_core", "logic_derivation", _reasoning_core),
        ("reasoning_gym", "propositional_logic", _reasoning_gym),
        ("reasoning_gym", "gsm_symbolic", _reasoning_gym),
    ):
        taken = _ms(_seconds_each(make(task, n), n)) if find_spec(module) else "not installed"
        yield module.replace("_", "-"), f"`{task}`", taken


def _reasoning_core(name, n):
    """Without the token counts that it would go on to make."""
    import reasoning_core

    task = reasoning_core.get_task(name)
    random.seed(0)
    return lambda _: task.render_prompt(task.generate_entry().metadata)


def _reasoning_gym(name, n):
    import reasoning_gym

    return reasoning_gym.create_dataset(name, size=n + 1, seed=0).__getitem__


def _floor(rows):
    """All that `synth verify` says to Z3, as one script a pair, on a context that is reused."""
    scripts, context = [], z3.Context()
    with (
        patch.object(solver, "_run", wraps=solver._run) as run,
        patch.object(solver, "SESSIONS_PER_CONTEXT", sys.maxsize),
    ):
        for pair in zip(rows[::2], rows[1::2], strict=True):
            check_rows(*pair)
            # A script first closes the problem before it. Here each closes its own.
            said = "".join(call.args[0] for call in run.call_args_list).removeprefix("(pop)")
            scripts.append(said and f"{said}(pop)")
            run.reset_mock()
    n = len(scripts)
    return _seconds_each(lambda i: z3.Z3_eval_smtlib2_string(context.ref(), scripts[i % n]), n)


def _seconds_each(work, n):
    work(n)
    started = process_time()
    for index in range(n):
        work(index)
    return (process_time() - started) / n


def _cost_in(checkout, name, n, *voices):
    command = [sys.executable, cost.__file__, name, str(n), *voices]
    said = subprocess.check_output(
        command, env=os.environ | {"PYTHONPATH": str(checkout)}, text=True
    )
    seconds, imported = said.strip().split(maxsplit=1)
    if not Path(imported).is_relative_to(checkout):
        raise click.ClickException(f"{checkout} is no checkout: synth came from {imported}")
    return float(seconds)


def _ms(seconds):
    return f"{seconds * 1000:.{1 if seconds >= 0.001 else 2}f} ms"
