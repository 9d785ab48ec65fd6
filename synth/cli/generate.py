"""`synth generate`."""

import json
from pathlib import Path
from typing import Any

import click

from synth.cli.options import json_flag, merged_options, row_options, workers_option
from synth.cli.progress import progress_bar

DEFAULT_OUT = "synth-data"


@click.command("generate")
@click.option("--n", type=int, metavar="PAIRS", help="Pairs to make. With --from, all by default.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help=f"A new or empty folder.  [default: {DEFAULT_OUT}]",
)
@row_options
@click.option(
    "--split",
    "splits",
    multiple=True,
    metavar="NAME=WEIGHT",
    help="Repeatable. Splits never share a problem.  [default: train]",
)
@click.option("--shard-size", type=int, metavar="PAIRS", help="Pairs in a file.  [default: 10000]")
@workers_option
@json_flag
def command(as_json: bool, **flags: Any) -> None:
    """Write a dataset: Parquet shards of proved pairs, a manifest and a dataset card."""
    from synth.generator import RUN_OPTIONS, Generator
    from synth.parallel import available_cores

    with merged_options(flags) as options, progress_bar("Generating") as show:
        given = {name: options.pop(name) for name in RUN_OPTIONS if name in options}
        run = {"out": DEFAULT_OUT, "workers": available_cores(), **given}
        manifest = Generator(**options).write(**run, progress=show)
    if as_json:
        click.echo(json.dumps({"out": str(run["out"]), **manifest}, indent=2))
        return
    click.echo(f"Wrote {manifest['pairs']:,} pairs to {run['out']}")
    if len(manifest["config"].get("splits", ())) > 1:
        for split in manifest["config"]["splits"]:
            click.echo(f"  {manifest['counts']['split'].get(split, 0):>7,}  {split}")
    if skipped := manifest["skipped"]:
        listing = Path(run["out"]) / "skipped.jsonl"
        click.echo(f"Skipped {sum(skipped.values()):,} rows, listed by line in {listing}")
        for reason in sorted(skipped, key=skipped.get, reverse=True):
            click.echo(f"  {skipped[reason]:>7,}  {reason}")
