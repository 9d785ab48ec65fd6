"""`synth rerank` and `synth search`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from synth.cli.model_options import model_options, scorer_options
from synth.cli.options import PATH, given, json_flag, named_by_flag, together, train_option
from synth.cli.progress import progress_bar
from synth.cli.terminal import show_json, warn

_shared_options = together(
    click.option("--temperature", default=0.7, show_default=True, help="Of the policy model."),
    click.option("--out", type=PATH, metavar="FILE", help="A new file for the model's solutions."),
    click.option("--split", metavar="NAME", help="Of a dataset folder that has several."),
    click.option("--limit", type=int, help="Take only the first so many problems."),
    train_option("Repeatable: training data, to warn of problems in common."),
    click.option("--seed", default=0, show_default=True),
)


@click.command("rerank")
@click.argument("pool", type=PATH)
@scorer_options
@click.option("--n", default=8, show_default=True, help="Candidates for each problem.")
@model_options(required=False)
@click.option("--max-tokens", default=1024, show_default=True, help="Of a sampled solution.")
@_shared_options
@json_flag
def rerank_command(
    pool: Path, scorer: tuple[str, ...], scores: tuple[Path, ...], as_json: bool, **options: Any
) -> None:
    """Choose among N solutions with a scorer, beside pass@1, majority vote and the oracle.

    POOL has problems with gold answers and candidates. With --model, those are sampled from it.
    """
    from synth.scoring.scorers.score_files import ScoreFile
    from synth.scoring.selection import rerank

    if len(scorer) + len(scores) > 1:
        raise click.UsageError("give at most 1 of --scorer and --scores together")
    with named_by_flag(), progress_bar("Scoring", "solutions") as show:
        report = rerank(pool, *scorer, *map(ScoreFile, scores), progress=show, **given(options))
    heading = f"{report['problems']:,} problems ({report['coverage']:.1f}% of the pool)"
    _show(
        report,
        f"{heading}, best of {report['n']}; {report['unanswered']:,} give no answer",
        as_json,
    )


@click.command("search")
@click.argument("problems", type=PATH)
@click.option("--scorer", required=True, metavar="SPEC", help="As for `synth eval`.")
@click.option("--n", default=8, show_default=True, help="Next steps to choose among.")
@click.option("--max-steps", default=30, show_default=True)
@model_options(required=True)
@click.option("--max-tokens", default=256, show_default=True, help="Of one step.")
@_shared_options
@json_flag
def search_command(problems: Path, scorer: str, as_json: bool, **options: Any) -> None:
    """Solve problems step by step: --model proposes N next steps, and the scorer keeps the best."""
    from synth.scoring.selection import search

    with named_by_flag(), progress_bar("Searching", "problems") as show:
        report = search(problems, scorer, progress=show, **given(options))
    unanswered = " and ".join(f"{count:,} {name}" for name, count in report["unanswered"].items())
    heading = f"{report['problems']:,} problems ({report['coverage']:.1f}% of those given)"
    _show(report, f"{heading}; no answer in {unanswered} solutions", as_json)


def _show(report: Mapping[str, Any], heading: str, as_json: bool) -> None:
    from synth.cli.tables import show_accuracies

    warn(report["warnings"])
    if as_json:
        show_json(report)
    else:
        show_accuracies(report, heading)
