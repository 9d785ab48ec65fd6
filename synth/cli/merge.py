"""`synth merge`."""

from pathlib import Path

import click

from synth.cli.options import json_flag
from synth.cli.summary import show_written


@click.command("merge")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@json_flag
def command(folder: Path, as_json: bool) -> None:
    """Check the shards that the ranks of a run have written, and write one manifest."""
    from synth.generation.merging import merge

    show_written(merge(folder), folder, as_json)
