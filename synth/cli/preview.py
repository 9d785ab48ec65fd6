"""`synth preview`."""

from contextlib import suppress
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from synth.cli.model_options import model_options, rewording_options
from synth.cli.options import json_flag, merged_options, row_options, source_terms_options
from synth.cli.terminal import literal, show_json
from synth.core.errors import OptionError

if TYPE_CHECKING:
    from rich.console import Console

    from synth.core.chains import Pair

_MARKS = {"error": ("ERROR", "bold red"), "propagated": ("propagated", "yellow")}
_MARKS["unlabelled"] = ("by the model, no label", "dim")
_CUT = "(ends here, before the answer)"


@click.command("preview")
@click.option(
    "--n", type=click.IntRange(min=1), default=1, show_default=True, help="Pairs to show."
)
@click.option(
    "--index", type=click.IntRange(min=0), default=0, show_default=True, help="The first of them."
)
@click.option("--split", metavar="NAME", help="One of the config's splits.  [default: train]")
@row_options
@source_terms_options
@model_options(required=False)
@rewording_options
@json_flag
def command(n: int, index: int, split: str | None, as_json: bool, **flags: Any) -> None:
    """Show pairs side by side: the ones that `generate` would write with the same options."""
    from rich.console import Console

    from synth.generation.generator import RUN_OPTIONS, Generator

    with merged_options(flags) as options:
        for_rows = {name: own for name, own in options.items() if name not in RUN_OPTIONS}
        generator = Generator(**for_rows, split=split)
        if "source" in options:
            # One at a time, since the file may end, and a model is asked for no pair beyond.
            pairs = []
            with suppress(IndexError):
                for place in range(index, index + n):
                    pairs.append(generator[place])
        else:
            pairs = generator[index : index + n]
        if not pairs:
            raise OptionError("source", f"{options['source']} gives no pair at index {index}")
    if as_json:
        rows = [{"correct": p.correct.to_row(), "corrupted": p.corrupted.to_row()} for p in pairs]
        show_json(rows)
        return
    for number, pair in enumerate(pairs, start=index):
        _show(Console(), number, pair)


def _show(console: "Console", number: int, pair: "Pair") -> None:
    from rich import box
    from rich.table import Column, Table

    correct, corrupted = pair.correct, pair.corrupted
    console.rule(
        literal(f"Pair {number}: {correct.domain}, {correct.theme}, worded by {correct.verbalizer}")
    )
    console.print(literal(correct.prompt))
    wrong = f"Corrupted: {corrupted.error_type} ({corrupted.error_kind})"
    columns = [Column(title, ratio=1, overflow="fold") for title in ("Correct", wrong)]
    table = Table("#", *columns, box=box.SIMPLE_HEAD, expand=True, leading=1)
    steps = zip_longest(
        correct.completions, corrupted.completions, corrupted.step_status, fillvalue=""
    )
    for step, (left, right, status) in enumerate(steps):
        mark, style = _MARKS.get(status, ("", ""))
        table.add_row(
            str(step), literal(left), literal(f"[{mark}] {right}" if mark else right, style)
        )
    endings = (f"Answer: {own.answer}" if own.complete else _CUT for own in (correct, corrupted))
    table.add_row("", *map(literal, endings))
    console.print(table)
