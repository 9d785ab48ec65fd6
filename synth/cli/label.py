"""`synth label`."""

from typing import Any

import click

from synth.cli.model_options import model_options
from synth.cli.options import (
    cluster_options,
    given,
    json_flag,
    named_by_flag,
    source_terms_options,
    splits_option,
    terms_options,
    workers_option,
)
from synth.cli.progress import progress_bar
from synth.cli.summary import show_written


@click.command("label")
@click.argument("source", metavar="FILE|DIR")
@click.option("--out", required=True, metavar="DIR", help="A new folder, or one to resume.")
@click.option("--n", type=int, metavar="SOLUTIONS", help="Only the first so many.  [default: all]")
@model_options(required=False)
@click.option("--judge", metavar="NAME", help="A model that reads each solution for its error.")
@click.option(
    "--judge-endpoint",
    "judge_endpoints",
    multiple=True,
    metavar="URL",
    help="Repeatable: the judge's server.  [default: that of --endpoint]",
)
@click.option(
    "--samples", type=int, help="Solutions to sample for a problem that has none.  [default: 8]"
)
@click.option(
    "--rollouts", type=int, help="Rollouts from each prefix; 0 for none.  [default: --samples]"
)
@click.option("--temperature", type=float, help="Of samples and rollouts.  [default: 0.7]")
@click.option("--max-tokens", type=int, help="Of each reply.  [default: 4096]")
@click.option("--seed", type=int, help="Of the models' sampling.  [default: 0]")
@click.option(
    "--loose-references",
    is_flag=True,
    default=None,
    help="Also label where a reference only suggests the error. Many such labels are wrong.",
)
@splits_option
@click.option("--question-column", metavar="NAME", help="The problem.  [default: a usual name]")
@click.option("--answer-column", metavar="NAME", help="The solution, or a list of them.")
@click.option("--gold-column", metavar="NAME", help="The right answer, or a reference solution.")
@terms_options
@source_terms_options
@click.option("--shard-size", type=int, help="Solutions in a shard.  [default: 10000]")
@workers_option
@cluster_options
@json_flag
def command(source: str, out: str, as_json: bool, **flags: Any) -> None:
    """Find the errors in real solutions: by proof where one can be had, and else by models."""
    from synth.core.parallel import available_cores, collect_garbage_rarely
    from synth.datasets.labelling.labeller import label

    collect_garbage_rarely()
    options = {"workers": available_cores(), **given(flags)}
    with named_by_flag(), progress_bar("Labelling", "solutions") as show:
        manifest = label(source, out, progress=show, **options)
    show_written(manifest, out, as_json)
