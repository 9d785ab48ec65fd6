"""How busy a server of fixed latency is kept, from its first request to the end of the work.

python benchmarks/back_end_busy.py --latency 0.5 --concurrency 64
"""

import sys
import tempfile
import time
from pathlib import Path

import click

from synth import Generator, write_themes

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from stand_in import StandIn, paraphraser, theme_writer


def measure(label, respond, latency, concurrency, work):
    starts = []

    def slowly(body):
        starts.append(time.monotonic())
        time.sleep(latency)
        return respond(body)

    with StandIn(slowly) as server, tempfile.TemporaryDirectory() as scratch:
        options = {"endpoints": server.url, "concurrency": concurrency, "cache": scratch}
        work(Path(scratch), {"model": "stand-in", **options})
        ended = time.monotonic()
    starts.sort()
    seconds = ended - starts[0]
    busy = sum(min(latency, b - a) for a, b in zip(starts, [*starts[1:], ended], strict=True))
    filled = len(starts) * latency / concurrency
    click.echo(
        f"{label}: {len(starts)} requests in {seconds:.1f} s; "
        f"busy {busy / seconds:.1%} of the time, slots {filled / seconds:.1%} full"
    )


@click.command(help=__doc__)
@click.option("--latency", default=0.5, show_default=True, help="Seconds for each request.")
@click.option("--concurrency", default=64, show_default=True)
@click.option("--pairs", default=600, show_default=True)
@click.option("--themes", default=64, show_default=True)
def main(latency, concurrency, pairs, themes):
    def generate(scratch, options):
        Generator(verbalizer="llm", **options).write(scratch / "dataset", pairs)

    def write(scratch, options):
        if not write_themes(scratch / "themes", n=themes, **options)["ok"]:
            raise click.ClickException("the stand-in's themes were rejected")

    measure("synth generate", paraphraser, latency, concurrency, generate)
    measure("synth themes", theme_writer, latency, concurrency, write)


if __name__ == "__main__":
    main()
