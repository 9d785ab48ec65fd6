"""Time and peak memory of whole commands. Memory is the resident size of all their processes.

python benchmarks/full_run.py --n 100000 --n 1000000 --then verify -- --domain logic
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

import click
import psutil


def measure(*arguments):
    started, peak = time.monotonic(), 0
    command = [sys.executable, "-m", "synth", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.5)
    if process.returncode:
        raise click.ClickException(f"synth {arguments[0]} exited with {process.returncode}")
    seconds = time.monotonic() - started
    click.echo(f"  {arguments[0]}: {seconds:.0f} s, {peak / 1e6:.0f} MB")
    return seconds


@click.command(help=__doc__)
@click.option("--n", "sizes", multiple=True, default=[100_000], show_default=True)
@click.option("--workers", "worker_counts", multiple=True, default=[2], show_default=True)
@click.option("--then", multiple=True, type=click.Choice(["verify", "export", "audit"]))
@click.argument("mix", nargs=-1, metavar="[-- FLAGS OF synth generate]")
def main(sizes, worker_counts, then, mix):
    first = None
    for n, workers in product(sizes, worker_counts):
        click.echo(f"{n:,} pairs, {workers} workers")
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "dataset")
            rate = n / measure("generate", "--n", n, "--workers", workers, "--out", out, *mix)
            first, size = first or rate, sum(file.stat().st_size for file in out.glob("data/*"))
            click.echo(f"  {rate / first:.2f} times the first rate; {size / 1e6:.0f} MB on disk")
            flags = {
                "verify": ["--workers", workers],
                "export": ["--format", "trl", "--out", Path(scratch, "trl.parquet")],
                "audit": [],
            }
            for command in then:
                measure(command, out, *flags[command])


if __name__ == "__main__":
    main()
