"""What `synth label` found, what it cost, and how far it agrees with the source's own labels."""

from collections.abc import Mapping
from typing import Any

import click

_OUTCOMES = {
    "first_error": "have a first error",
    "some_error": "have an error, which may not be the first",
    "correct": "are right in every step",
    "unknown": "are not decided",
}


def show_labels(manifest: Mapping[str, Any]) -> None:
    counts = manifest["counts"]
    _show({words: counts["outcome"].get(outcome, 0) for outcome, words in _OUTCOMES.items()})
    click.echo("Steps, by the evidence for their label")
    _show(counts["step_evidence"])
    if manifest["calls"]:
        click.echo("Model calls, cached ones included")
        _show({name.replace("_", " "): count for name, count in manifest["calls"].items()})
    if manifest["config"].get("model") and not manifest["calls"]:
        click.echo("No rollouts: they need gold answers. If the file has any, give --gold-column.")
    if counts["outcome"].get("unknown") and not any(
        map(manifest["config"].get, ("model", "judge"))
    ):
        click.echo("A model can decide more: give --model for rollouts, or --judge.")
    if compared := manifest.get("agreement"):
        _show_agreement(compared)


def _show(counts: Mapping[str, int]) -> None:
    for name, count in counts.items():
        click.echo(f"  {count:>7,}  {name}")


def _show_agreement(compared: Mapping[str, Any]) -> None:
    from synth.cli.tables import show_table

    rows, flawed = compared["rows"], compared["flawed_rows"]
    click.echo(f"Against the file's own labels: {rows:,} rows, {flawed:,} of them flawed")
    header = ["Evidence", "Steps covered", "Agree", "First errors", "Agree", "Flawed", "Clean"]
    header[-2:] = [f"{own} rows flagged" for own in header[-2:]]
    lines = [
        [
            kind,
            _share(own["steps_labelled"], compared["steps"]),
            _share(own["steps_agreeing"], own["steps_labelled"]),
            f"{own['first_errors_given']:,}",
            _share(own["first_errors_agreeing"], own["first_errors_given"]),
            _share(own["flawed_rows_flagged"], flawed),
            _share(own["clean_rows_flagged"], rows - flawed),
        ]
        for kind, own in compared["evidence"].items()
    ]
    show_table(header, lines)


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"
