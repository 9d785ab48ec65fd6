"""`synth recipe`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from synth.cli.model_options import back_end_options
from synth.cli.options import PATH, given, json_flag, named_by_flag, workers_option
from synth.cli.progress import progress_bar
from synth.cli.terminal import show_json, warn
from synth.cli.train import trainer_options


@click.command("recipe")
@click.argument("problems", metavar="PROBLEMS...", nargs=-1, required=True, type=PATH)
@click.option("--model", required=True, metavar="NAME", help="To train: a hub name or a folder.")
@click.option("--out", required=True, metavar="DIR", help="A new folder, or one to resume.")
@click.option("--kind", metavar="head|critic", help="Scores or critiques.  [default: head]")
@click.option("--policy", metavar="NAME", help="Solves the problems.  [default: --model]")
@click.option("--judge", metavar="NAME", help="Also reads each solution for its error.")
@click.option(
    "--judge-endpoint", "judge_endpoints", multiple=True, metavar="URL", help="The judge's server."
)
@click.option("--n", type=int, metavar="PROBLEMS", help="So many, at random.  [default: all]")
@click.option("--samples", type=int, help="Solutions for each problem.  [default: 4]")
@click.option("--rollouts", type=int, help="From each prefix; 0 for none.  [default: 8]")
@click.option("--max-tokens", type=int, help="Of each reply.  [default: 2048]")
@click.option("--mix", multiple=True, metavar="ORIGIN=WEIGHT", help="Repeatable: other shares.")
@click.option(
    "--benchmark",
    "benchmarks",
    multiple=True,
    metavar="DATA",
    help="Repeatable: kept out of training, and evaluated on.  [default: Qwen/ProcessBench]",
)
@click.option("--until", metavar="STAGE", help="Stop after this one.  [default: evaluate]")
@trainer_options
@back_end_options
@workers_option
@json_flag
def command(problems: tuple[Path, ...], out: str, as_json: bool, **flags: Any) -> None:
    """Go from problems with gold answers to a trained PRM and its results on ProcessBench.

    The stages are sample, label, inject, build, mix, train and evaluate. The same command again
    goes on where it stopped.
    """
    from synth.cli.tables import show_evaluation
    from synth.core.parallel import available_cores
    from synth.datasets.recipe import recipe

    options = {"workers": available_cores(), **given(flags)}
    with named_by_flag():
        report = recipe(problems, out, watch=partial(progress_bar, unit="rows"), **options)
    warn(warning for own in report["results"].values() for warning in own["warnings"])
    if as_json:
        show_json(report)
        return
    for stage, summary in report["stages"].items():
        counts = (f"{name} {n:,}" for name, n in summary.items() if isinstance(n, int))
        click.echo(f"{stage}: {', '.join(counts) or 'done'}")
    for own in report["results"].values():
        show_evaluation(own)
