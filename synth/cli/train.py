"""`synth train`."""

import os
from contextlib import nullcontext
from typing import Any

import click

from synth.cli.mixing import amount, by_origin, mix_options
from synth.cli.model_options import settings_option
from synth.cli.options import (
    after_error_option,
    given,
    json_flag,
    named_by_flag,
    separator_option,
    together,
)
from synth.cli.progress import progress_bar
from synth.cli.terminal import show_result

trainer_options = together(
    click.option("--max-length", type=int, metavar="TOKENS", help="[default: the model's]"),
    click.option("--epochs", type=float, help="[default: 1]"),
    click.option("--batch-size", type=int, help="Pairs, or a file's rows, a device.  [default: 8]"),
    click.option("--learning-rate", type=float, help="[default: 2e-5; with LoRA 2e-4]"),
    click.option(
        "--lora", type=int, metavar="RANK", help="Train adapters, and merge them at the end."
    ),
    click.option("--seed", type=int, help="[default: 0]"),
    click.option("--save-every", type=int, metavar="UPDATES", help="[default: 500]"),
    settings_option(
        "--trainer", "transformers' TrainingArguments", "gradient_accumulation_steps=4"
    ),
)


@click.command("train")
@click.argument("folder", metavar="DATA...", nargs=-1, required=True)
@click.option("--model", required=True, metavar="NAME", help="A hub name or a folder.")
@click.option("--out", default="synth-prm", show_default=True, metavar="DIR")
@click.option("--split", metavar="NAME", help="[default: train]")
@click.option("--eval-split", metavar="NAME", help="Report its loss at each checkpoint.")
@click.option(
    "--frozen", is_flag=True, help="Train only a head on the model's features, which a CPU can do."
)
@click.option("--int8", is_flag=True, help="With --frozen: in 8 bits, which is faster on a CPU.")
@click.option("--cache", metavar="DIR", help="Of the features.  [default: ~/.cache/prm-synth]")
@mix_options
@after_error_option("dependent; with --frozen, mask")
@separator_option("a newline, if the tokenizer keeps it")
@trainer_options
@settings_option("--architecture", "the model's config", "attn_implementation=eager")
@json_flag
def command(folder: tuple[str, ...], out: str, as_json: bool, **options: Any) -> None:
    """Train a step classifier on datasets or labelled files.

    The same command again resumes a run that was stopped.
    For several GPUs: accelerate launch -m synth train ...
    """
    from synth.scoring.training import train

    # The Trainer draws a bar of its own.
    bar = progress_bar("Reading", "solutions") if options["frozen"] else nullcontext()
    with named_by_flag(), bar as show:
        report = train(folder, out, progress=show, **given(options))
    if os.environ.get("RANK", "0") != "0":
        return
    rows = amount(report["pairs"], report["solutions"] - 2 * report["pairs"])
    updates = "" if options["frozen"] else f" in {report['steps']:,} updates"
    done = f"Trained on {rows}{updates}."
    advice = f"Next: synth eval DATA --scorer {out}"
    show_result(report, f"{done} {advice}{by_origin(report)}", as_json)
