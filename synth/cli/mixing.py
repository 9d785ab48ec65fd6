"""What `export` and `train` share: the flags of a mix, and its summary."""

from collections.abc import Mapping
from typing import Any

import click

from synth.cli.options import together
from synth.cli.terminal import counted

mix_options = together(
    click.option(
        "--mix",
        multiple=True,
        metavar="ORIGIN=WEIGHT",
        help="Repeatable: the shares of built, injected and natural rows.  [default: all rows]",
    ),
    click.option(
        "--balance/--no-balance",
        default=None,
        help="As many right natural rows as wrong ones.  [default: when mixing]",
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="BENCHMARK",
        help="Repeatable: leave out the problems of this file, folder or hub dataset.",
    ),
)


def amount(pairs: int, singles: int) -> str:
    counts = [counted(pairs, "pair")] * bool(pairs or not singles)
    return " and ".join(counts + [counted(singles, "solution")] * bool(singles))


def by_origin(report: Mapping[str, Any]) -> str:
    """A line for each, unless there are only the pairs of one origin."""
    origins = report["origins"]
    if len(origins) == 1 and report["pairs"]:
        return ""
    return "".join(
        f"\n  {origin}: {own['right']:,} right and {own['wrong']:,} wrong rows"
        for origin, own in sorted(origins.items())
    )
