"""Whole commands. Memory is the peak resident size, summed over a command's processes."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import psutil

_STARTS = {
    "`synth --help`": ("-m", "synth", "--help"),
    "The first row": ("-c", "import os, synth; synth.Generator()[0]; os._exit(0)"),
}
_GROWTH = (
    *("Command", "Size", "Time, two workers", "Memory, two workers"),
    *("Time over a tenth's", "Memory over a tenth's", "Rate over one worker's"),
)


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    memory: int


def starting():
    yield "Best of three", "Time", "Processor time"
    for name, arguments in _STARTS.items():
        best = min(_measured(*arguments) for _ in range(3))
        yield name, f"{best.seconds:.2f} s", f"{best.processor_seconds:.2f} s"


def generating(n, domains):
    yield _GROWTH
    mix = [f"--domain={name}" for name in domains]
    yield _growth("`generate`", n, lambda size, _: ("generate", "--n", size, *mix))


def reading(solutions, n):
    def head(*command):
        return lambda size, folder: (*command, first_rows(solutions, size, folder))

    yield _GROWTH
    yield _growth("`generate --from`", n, head("generate", "--from"))
    yield _growth("`label`", n, head("label"))


def first_rows(solutions, n, folder):
    with solutions.open("rb") as file:
        lines = [*islice(file, n)]
    if len(lines) < n:
        raise click.ClickException(f"{solutions} has {len(lines)} rows, and {n} are needed")
    (path := Path(folder, "solutions.jsonl")).write_bytes(b"".join(lines))
    return path


def _growth(name, n, arguments):
    """Growth is taken with one worker, since a small run may not start a second."""
    run = partial(_written, arguments)
    small, large, shared = run(n, workers=1), run(10 * n, workers=1), run(10 * n, workers=2)
    growth = large.seconds / small.seconds, large.memory / small.memory
    ratios = [f"{ratio:.2f}×" for ratio in (*growth, large.seconds / shared.seconds)]
    return name, f"{10 * n:,}", f"{shared.seconds:.0f} s", f"{shared.memory / 1e6:.0f} MB", *ratios


def _written(arguments, size, workers):
    with TemporaryDirectory() as folder:
        flags = "--workers", workers, "--out", Path(folder, "out")
        return _measured("-m", "synth", *arguments(size, folder), *flags)


def _measured(*arguments):
    started, before, peak, looked = time.monotonic(), os.times(), 0, 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        # Listing the processes is slow, and would take a core from the command.
        if time.monotonic() > looked + 0.5:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            looked = time.monotonic()
        time.sleep(0.01)
    if process.returncode:
        raise click.ClickException(f"{arguments[:3]} exited with {process.returncode}")
    after = os.times()
    used = after.children_user + after.children_system
    return Run(
        time.monotonic() - started, used - before.children_user - before.children_system, peak
    )
