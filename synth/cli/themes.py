"""`synth themes`."""

from typing import Any

import click

from synth.cli.model_options import dry_run_flag, model_options
from synth.cli.options import given, json_flag, named_by_flag
from synth.cli.summary import show_counts, show_estimate, show_usage
from synth.cli.terminal import show_json
from synth.core.errors import SynthError


@click.command("themes")
@click.option("--out", required=True, metavar="DIR", help="A templates folder, new or in use.")
@click.option("--n", type=int, metavar="THEMES", help="Themes in all.  [default: 10]")
@click.option(
    "--domain", "domains", multiple=True, metavar="NAME", help="Repeatable.  [default: all]"
)
@click.option(
    "--topic",
    "topics",
    multiple=True,
    metavar="TEXT",
    help="Repeatable: what the themes are about.  [default: a built-in list]",
)
@click.option("--seed", type=int, help="Another seed gives other themes.  [default: 0]")
@model_options(required=True)
@dry_run_flag
@json_flag
def command(as_json: bool, **flags: Any) -> None:
    """Have a language model write themes for --templates. Exits 1 if too few are sound."""
    from synth.generation.theming import write_themes

    with named_by_flag():
        report = write_themes(**given(flags), progress=lambda line: click.echo(line, err=True))
    if as_json:
        show_json(report)
    elif "estimate" in report:
        show_estimate(report["estimate"])
    else:
        _show(report)
    if not report["ok"]:
        cause = (
            "stopped early, because almost nothing was accepted"
            if report["stopped_early"]
            else "too much was rejected"
        )
        reasons = list(report["rejected"])[:3]
        advice = (
            "give the model a context of 2,048 tokens or more"
            if "too_long" in reasons
            else "docs/llm.md explains the reasons"
        )
        raise SynthError(
            f"{cause} (mostly {', '.join(reasons)}); {advice}. "
            f"Saved {len(report['themes'])} of {report['wanted']} themes."
        )


def _show(report: dict[str, Any]) -> None:
    for path in report["themes"]:
        click.echo(path)
    show_usage(report["usage"])
    rejected = report["rejected"]
    click.echo(f"Accepted {report['accepted']:,} pieces and rejected {sum(rejected.values()):,}")
    show_counts(rejected)
    if report["themes"]:
        click.echo(f"Read the themes, then use them: synth generate --templates {report['out']}")
