"""`synth eval`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from synth.cli.model_options import back_end_options, scorer_options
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
@click.option(
    "--out",
    metavar="DIR",
    help="A new folder for the report, every row's result and plots.",
)
@click.option("--seed", default=0, show_default=True, help="Of the bootstrap.")
@back_end_options
@json_flag
def command(
    data: str, scorer: tuple[str, ...], scores: tuple[Path, ...], as_json: bool, **options: Any
) -> None:
    """Measure how well a scorer finds the first error. Give several to compare them.

    Write NAME=SPEC or NAME=FILE to name a scorer. Those of one name, such as checkpoints from
    several seeds, are averaged.

    DATA is a dataset of ours, or step-labelled data as a file, a folder or a hub name: TRL's,
    PRM800K, Math-Shepherd, ProcessBench, PRMBench, BIG-Bench Mistake, AgentErrorBench, Who&When
    or AgentProcessBench. It may end in :SPLIT.
    """
    from synth.cli.tables import show_evaluation
    from synth.core.display import scorers_of
    from synth.scoring.evaluation import evaluate

    if not scorer and not scores:
        raise click.UsageError("give --scorer SPEC or --scores FILE")
    with named_by_flag(), progress_bar("Scoring", "solutions") as show:
        report = evaluate(data, _grouped(scorer, scores), progress=show, **given(options))
    warn(dict.fromkeys(warning for own in scorers_of(report) for warning in own["warnings"]))
    if as_json:
        show_json(report)
    else:
        show_evaluation(report)


def _grouped(specs: Sequence[str], files: Sequence[Path]) -> list[Any]:
    from synth.scoring.scorers.score_files import ScoreFile

    found, runs = list[Any](), dict[str, list[Any]]()
    for given_as in (*specs, *files):
        named = re.fullmatch(r"([\w .+-]+)=(.+)", text := str(given_as))
        name, text = named.groups() if named and not Path(text).exists() else ("", text)
        scorer = text if isinstance(given_as, str) else ScoreFile(Path(text))
        if not name:
            found.append(scorer)
        elif name in runs:
            runs[name].append(scorer)
        else:
            found.append({name: runs.setdefault(name, [scorer])})
    return found
