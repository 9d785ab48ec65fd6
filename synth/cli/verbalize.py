"""`synth verbalize`."""

from typing import Any

import click

from synth.cli.model_options import dry_run_flag, model_options, rewording_options
from synth.cli.options import (
    cluster_options,
    given,
    json_flag,
    named_by_flag,
    shard_size_option,
    terms_options,
)
from synth.cli.progress import progress_bar
from synth.cli.summary import show_written


@click.command("verbalize")
@click.argument("folder", metavar="DIR")
@click.option("--out", required=True, metavar="DIR", help="A new folder, or one to resume.")
@model_options(required=True)
@rewording_options
@terms_options
@dry_run_flag
@shard_size_option
@cluster_options
@json_flag
def command(folder: str, as_json: bool, **flags: Any) -> None:
    """Have a language model reword a dataset. Only rewrites that mean the same are kept."""
    from synth.generation.verbalization import verbalize

    with named_by_flag(), progress_bar("Rewording") as show:
        manifest = verbalize(folder, **given(flags), progress=show)
    show_written(manifest, flags["out"], as_json)
