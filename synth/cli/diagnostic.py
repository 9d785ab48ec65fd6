"""`synth diagnostic`."""

from typing import Any

import click

from synth.cli.options import json_flag, named_by_flag, train_option, workers_option
from synth.cli.progress import progress_bar
from synth.cli.summary import show_counts
from synth.cli.terminal import show_json, warn


@click.command("diagnostic")
@click.option("--out", required=True, metavar="DIR")
@train_option("Repeatable: training data, with which the set is to share no problem.")
@click.option("--per-cell", default=2, show_default=True, help="Pairs in each cell.")
@click.option(
    "--domain", "domains", multiple=True, metavar="NAME", help="[default: all but tool_use]"
)
@click.option(
    "--slice",
    "slices",
    multiple=True,
    metavar="NAME",
    help="Repeatable: core, long, unseen, right_answer or mirror.  [default: all]",
)
@click.option("--error-type", "error_types", multiple=True, metavar="NAME", help="[default: all]")
@click.option(
    "--steps",
    multiple=True,
    metavar="MIN:MAX",
    help="Repeatable: a band of lengths.  [default: 3:4, 5:6 and 7:8]",
)
@click.option("--seed", default=0, show_default=True)
@workers_option
@json_flag
def command(out: str, workers: int | None, as_json: bool, **options: Any) -> None:
    """Build a frozen test set, balanced over domain, error type, position and length."""
    from synth.core.parallel import available_cores
    from synth.generation.diagnostics import diagnostic

    with named_by_flag(), progress_bar("Building", "cells") as show:
        manifest = diagnostic(out, workers=workers or available_cores(), progress=show, **options)
    if short := manifest["short_cells"]:
        cause = f"too few new problems exist to fill {len(short)} cells"
        warn([f"{cause}, such as {min(short)}; see short_cells"])
    if as_json:
        show_json({"out": str(out), **manifest})
        return
    click.echo(f"Wrote {manifest['pairs']:,} pairs to {out}; fingerprint {manifest['fingerprint']}")
    show_counts(manifest["counts"]["slice"])
