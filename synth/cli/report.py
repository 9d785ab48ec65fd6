"""`synth report`."""

from pathlib import Path
from typing import Any

import click

from synth.cli.options import PATH, json_flag, named_by_flag
from synth.cli.terminal import show_result


@click.command("report")
@click.argument("folder", metavar="DIR")
@click.option("--out", type=PATH, metavar="FILE", default="synth-report.html", show_default=True)
@click.option(
    "--eval", "evaluation", type=PATH, metavar="FILE", help="What `synth eval DIR --json` printed."
)
@click.option("--pairs", default=200, show_default=True, help="How many to sample and show.")
@click.option("--audit/--no-audit", default=True, help="Whether to run the audit and chart it.")
@click.option("--seed", default=0, show_default=True, help="Of the sample and the audit.")
@json_flag
def command(folder: str, out: Path, as_json: bool, **options: Any) -> None:
    """Write one HTML file that shows a dataset: its pairs, its mix, its audit and a scorer."""
    from synth.datasets.reporting.reporter import report

    with named_by_flag():
        made = report(folder, out, **options)
    whole = f"{made['chains']:,} solutions" if "chains" in made else f"{made['pairs']:,} pairs"
    summary = f"Wrote {out}, with {made['shown']:,} of {whole}"
    show_result(made, summary, as_json)
