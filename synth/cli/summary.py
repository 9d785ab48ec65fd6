"""What a command prints once it has written a dataset, or estimated one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from synth.cli.label_summary import show_labels
from synth.cli.terminal import counted, harmless, show_json


def show_written(manifest: Mapping[str, Any], out: str | Path, as_json: bool) -> None:
    if as_json:
        show_json({"out": str(out), **manifest})
        return
    if "estimate" in manifest:
        show_estimate(manifest["estimate"])
        return
    unit = "chain" if manifest["solutions"] else "pair"
    written = manifest[f"{unit}s"]
    click.echo(f"Wrote {counted(written, unit)} to {out}")
    if "rank" in manifest:
        idle = "" if written else " It has no shard; a smaller --shard-size gives more."
        click.echo(f"Rank {manifest['rank']} is done.{idle} When all are, run: synth merge {out}")
    if len(splits := manifest["config"].get("splits", ())) > 1:
        for split in splits:
            click.echo(f"  {manifest['counts']['split'].get(split, 0):>7,}  {split}")
    if manifest["chains"]:
        show_labels(manifest)
    if (evidence := manifest["evidence"]) == "none":
        click.echo(
            "No evidence: the file has no gold answer or correctness column to check its solutions "
            "by, so only their arithmetic was checked. If it has one, give --gold-column."
        )
    elif evidence:
        click.echo(f"Solutions were checked against the {harmless(evidence)}.")
    if endings := manifest["counts"].get("ending"):
        show_endings(endings)
    if "source" in manifest["config"] and (refused := manifest["redraws"]):
        click.echo(f"The model's replies could not be used for {sum(refused.values()):,} pairs")
        show_counts(refused)
    if skipped := manifest["skipped"]:
        solutions = counted(sum(skipped.values()), "solution")
        listing = f"{str(out).rstrip('/')}/skipped.jsonl"
        click.echo(f"Skipped {solutions}, listed by line in {listing}")
        show_counts(skipped)
    if rewording := manifest["rewording"]:
        show_usage(rewording["usage"])
        pairs, share = rewording["pairs"], rewording["words_changed"]
        click.echo(f"Reworded {pairs['accepted']:,} pairs, changing {share:.0%} of their words")
        if rejected := pairs["rejected"]:
            dropped = manifest["config"].get("on_reject") == "drop"
            fate = "were dropped" if dropped else "keep their template text"
            click.echo(f"{sum(rejected.values()):,} pairs {fate}")
            show_counts(rejected)


def show_endings(endings: Mapping[str, int]) -> None:
    continued, early = endings.get("continued", 0), endings.get("early", 0)
    by_model = f", {continued:,} of them through the model's steps" * bool(continued)
    reaching = sum(endings.values()) - early
    click.echo(f"{reaching:,} pairs reach the answer{by_model}; {early:,} end early.")


def show_counts(counts: Mapping[str, int]) -> None:
    for reason in sorted(counts, key=counts.__getitem__, reverse=True):
        click.echo(f"  {counts[reason]:>7,}  {reason}")


def show_estimate(usage: Mapping[str, int]) -> None:
    click.echo(f"About {_cost(usage)}, if nothing is rejected or cached.")


def show_usage(usage: Mapping[str, int]) -> None:
    click.echo(f"Used {_cost(usage)}; {usage['cached']:,} replies were cached.")


def _cost(usage: Mapping[str, int]) -> str:
    return (
        f"{usage['requests']:,} requests, {usage['prompt_tokens']:,} prompt tokens "
        f"and {usage['reply_tokens']:,} reply tokens"
    )
