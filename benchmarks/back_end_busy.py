"""How busy a server of fixed latency is kept, from its first request to the end of the work.

python benchmarks/back_end_busy.py --latency 2 --concurrency 16
"""

import sys
import tempfile
import time
from pathlib import Path

import click

from synth import write_themes
from synth.llm.base import Message, Request
from synth.llm.client import Client
from synth.llm.options import ModelOptions

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from stand_in import StandIn, echo, theme_writer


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
@click.option("--latency", default=2.0, show_default=True, help="Seconds for each request.")
@click.option("--concurrency", default=16, show_default=True)
@click.option("--requests", default=160, show_default=True)
@click.option("--themes", default=64, show_default=True)
def main(latency, concurrency, requests, themes):
    def one_batch(_, options):
        messages = (Message("user", "Hello."),)
        batch = [
            Request(messages=messages, seed=seed, max_tokens=9, temperature=1)
            for seed in range(requests)
        ]
        with Client(ModelOptions(**options)) as client:
            client.ask(batch)

    def whole_run(scratch, options):
        if not write_themes(scratch / "themes", n=themes, **options)["ok"]:
            raise click.ClickException("the stand-in's themes were rejected")

    measure("one batch", echo, latency, concurrency, one_batch)
    measure("synth themes", theme_writer, latency, concurrency, whole_run)


if __name__ == "__main__":
    main()
