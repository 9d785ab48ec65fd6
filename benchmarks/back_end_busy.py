"""How busy `synth generate --verbalizer llm` keeps a stand-in server of fixed latency.

python benchmarks/back_end_busy.py --latency 1 --concurrency 64
"""

import sys
import tempfile
import time
from pathlib import Path

import click

from synth import Generator

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from stand_in import StandIn, paraphraser


@click.command(help=__doc__)
@click.option("--latency", default=1.0, show_default=True, help="Seconds for each request.")
@click.option("--concurrency", default=64, show_default=True)
@click.option("--n", default=400, show_default=True)
def main(latency, concurrency, n):
    starts = []

    def slowly(body):
        starts.append(time.monotonic())
        time.sleep(latency)
        return paraphraser(body)

    with StandIn(slowly, keeps_bodies=False) as server, tempfile.TemporaryDirectory() as scratch:
        options = {"endpoint": server.url, "concurrency": concurrency, "cache": scratch}
        began = time.monotonic()
        Generator(verbalizer="llm", model="stand-in", **options).write(Path(scratch, "out"), n)
        ended = time.monotonic()
    starts.sort()
    seconds = ended - began
    busy = sum(min(latency, b - a) for a, b in zip(starts, [*starts[1:], ended], strict=True))
    filled = len(starts) * latency / concurrency
    click.echo(
        f"{len(starts):,} requests in {seconds:.1f} s; "
        f"busy {busy / seconds:.1%} of the time, slots {filled / seconds:.1%} full"
    )


if __name__ == "__main__":
    main()
