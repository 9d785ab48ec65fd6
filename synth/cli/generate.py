"""`synth generate`."""

from typing import Any

import click

from synth.cli.model_options import dry_run_flag, model_options, rewording_options
from synth.cli.options import (
    cluster_options,
    json_flag,
    merged_options,
    row_options,
    shard_size_option,
    source_terms_options,
    splits_option,
    terms_options,
    workers_option,
)
from synth.cli.progress import progress_bar
from synth.cli.summary import show_written

DEFAULT_OUT = "synth-data"


@click.command("generate")
@click.option("--n", type=int, metavar="PAIRS", help="Pairs to make. With --from, all by default.")
@click.option(
    "--out",
    metavar="DIR",
    help=f"A new folder, or one to resume or extend; also s3://... and the like.  "
    f"[default: {DEFAULT_OUT}]",
)
@row_options
@splits_option
@terms_options
@source_terms_options
@model_options(required=False)
@rewording_options
@dry_run_flag
@shard_size_option
@workers_option
@cluster_options
@json_flag
def command(as_json: bool, **flags: Any) -> None:
    """Write a dataset: Parquet shards of proved pairs, a manifest and a dataset card."""
    from synth.core.parallel import available_cores, collect_garbage_rarely
    from synth.generation.generator import RUN_OPTIONS, Generator

    collect_garbage_rarely()
    with merged_options(flags) as options, progress_bar("Generating") as show:
        given = {name: options.pop(name) for name in RUN_OPTIONS if name in options}
        run = {"out": DEFAULT_OUT, "workers": available_cores(), **given}
        manifest = Generator(**options).write(**run, progress=show)
    show_written(manifest, run["out"], as_json)
