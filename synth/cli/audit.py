"""`synth audit`."""

from pathlib import Path

import click

from synth.cli.options import json_flag
from synth.cli.terminal import show_json


@click.command("audit")
@click.argument("data")
@click.option(
    "--max-auc",
    type=click.FloatRange(0.5, 1),
    help="Highest AUC allowed for telling chains apart.  [default: 0.56 or 0.60, by domain]",
)
@click.option(
    "--max-lift",
    type=click.FloatRange(0, 100),
    help="Most points above chance allowed for finding the first error.  "
    "[default: 8 or 12, by domain]",
)
@click.option(
    "--max-pairs",
    type=click.IntRange(min=20),
    default=5000,
    show_default=True,
    help="Pairs sampled from each domain for the probes.",
)
@click.option("--seed", default=0, show_default=True, help="Seed of the sample and the folds.")
@click.option("--strict", is_flag=True, help="Exit 1 on an inconclusive verdict too.")
@click.option("--card", is_flag=True, help="Add the figures to the dataset's card.")
@json_flag
def command(
    data: str,
    max_auc: float | None,
    max_lift: float | None,
    max_pairs: int,
    seed: int,
    strict: bool,
    card: bool,
    as_json: bool,
) -> None:
    """Check whether labels can be guessed without reading the problem.

    DATA is a dataset of ours, or a step-labelled file or folder: TRL's, PRM800K, Math-Shepherd,
    ProcessBench, PRMBench or BIG-Bench Mistake. Exits 1 if a probe is past a limit or two splits
    share a problem.
    """
    from rich.console import Console

    from synth.cli.audit_tables import render
    from synth.datasets.auditing import audit
    from synth.datasets.auditing.card import add_to_card
    from synth.io.storage.manifest import read_manifest

    if card:
        read_manifest(Path(data))
    report = audit(
        data,
        max_auc=max_auc,
        max_lift=max_lift,
        max_pairs=max_pairs,
        seed=seed,
        progress=lambda message: click.echo(message, err=True),
    )
    if card:
        add_to_card(report, Path(data))
    if as_json:
        show_json(report.to_dict())
    else:
        console = Console()
        for part in render(report):
            console.print(part)
    if report.verdict == "fail" or (strict and report.verdict != "pass"):
        raise click.exceptions.Exit(1)
