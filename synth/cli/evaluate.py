"""`synth eval`."""

from pathlib import Path
from typing import Any

import click

from synth.cli.model_options import back_end_options, scorer_options, scorers
from synth.cli.options import given, json_flag, named_by_flag, train_option
from synth.cli.progress import progress_bar
from synth.cli.terminal import show_json, warn


@click.command("eval")
@click.argument("data")
@click.option("--split", metavar="NAME", help="Needed if a dataset of ours has several.")
@click.option("--domain", multiple=True, metavar="NAME", help="Repeatable: only these rows.")
@click.option(
    "--error-type", multiple=True, metavar="NAME", help="Repeatable: only these, with their twins."
)
@click.option(
    "--origin", multiple=True, metavar="NAME", help="Repeatable: built, injected or natural."
)
@scorer_options
@click.option("--threshold", type=float, help="A step below it is wrong.  [default: 0.5]")
@click.option("--tune-on", metavar="DATA", help="Take the threshold with the best F1 on this set.")
@train_option("Repeatable: training data, to warn of problems in common.")
@click.option("--seed", default=0, show_default=True, help="Of the bootstrap.")
@back_end_options
@json_flag
def command(
    data: str, scorer: tuple[str, ...], scores: tuple[Path, ...], as_json: bool, **options: Any
) -> None:
    """Measure how well a scorer finds the first error. Give two scorers to compare them.

    DATA is a dataset of ours, or step-labelled data as a file, a folder or a hub name: TRL's,
    PRM800K, Math-Shepherd, ProcessBench, PRMBench, BIG-Bench Mistake, AgentErrorBench, Who&When
    or AgentProcessBench. It may end in :SPLIT.
    """
    from synth.cli.tables import show_evaluation
    from synth.scoring.evaluation import evaluate

    first, *others = scorers(scorer, scores, fewest=1, most=2)
    with named_by_flag(), progress_bar("Scoring", "solutions") as show:
        report = evaluate(
            data, first, compare=next(iter(others), None), progress=show, **given(options)
        )
    warn(report["warnings"])
    if as_json:
        show_json(report)
    else:
        show_evaluation(report)
