"""Time and peak memory of `synth generate` and `synth verify`, each summed over its processes.

python benchmarks/full_run.py --n 100000 --workers 2
"""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil


def measure(*arguments):
    started, peak = time.monotonic(), 0
    process = psutil.Popen([sys.executable, "-m", "synth", *map(str, arguments)])
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
    if process.returncode:
        raise click.ClickException(f"synth {arguments[0]} exited with {process.returncode}")
    seconds = time.monotonic() - started
    click.echo(f"{arguments[0]}: {seconds:.0f} s, {peak / 1e6:.0f} MB")
    return seconds


@click.command(help=__doc__)
@click.option("--n", default=100_000, show_default=True)
@click.option("--workers", default=2, show_default=True)
def main(n, workers):
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "dataset")
        generating = measure("generate", "--n", n, "--workers", workers, "--out", out)
        verifying = measure("verify", out, "--workers", workers)
        click.echo(f"generating takes {generating / verifying:.1f} times as long as verifying")
        click.echo(f"on disk: {sum(f.stat().st_size for f in out.glob('data/*')) / 1e6:.0f} MB")

        os.environ["HF_HOME"] = scratch
        import datasets

        rows = datasets.load_dataset(str(out))["train"]
        repeats = n - len(rows.unique("problem_key"))
        click.echo(f"load_dataset: {rows.num_rows:,} rows; {repeats} problems repeat")


if __name__ == "__main__":
    main()
