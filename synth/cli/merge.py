"""`synth merge`."""

import click

from synth.cli.options import json_flag
from synth.cli.summary import show_written


@click.command("merge")
@click.argument("folder", metavar="DIR")
@json_flag
def command(folder: str, as_json: bool) -> None:
    """Check the shards that the ranks of a run have written, and write one manifest."""
    from synth.generation.merging import merge

    show_written(merge(folder), folder, as_json)
