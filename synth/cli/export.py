"""`synth export`."""

import json
from pathlib import Path
from typing import Any

import click

from synth.cli.model_options import back_end_options, given
from synth.cli.options import after_error_option, json_flag, named_by_flag, separator_option
from synth.cli.progress import progress_bar

_SHOWN = 3


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--format",
    required=True,
    metavar="NAME",
    help="trl, math-shepherd, prm800k, qwen, processbench, prmbench or preference; for critics, "
    "r-prm-sft, r-prm-dpo, gprm-sft, critic-sft or grpo.",
)
@click.option("--out", required=True, metavar="PATH", help="A new .jsonl or .parquet file.")
@after_error_option("cut")
@click.option("--split", metavar="NAME", help="Needed if the dataset has several.")
@click.option("--chat", is_flag=True, help="Write critiques as TRL's conversations.")
@click.option("--protocol", metavar="NAME", help="For grpo: gprm (default), r-prm or critic.")
@click.option("--hard-for", metavar="SPEC", help="Keep only the pairs that this scorer gets wrong.")
@click.option("--threshold", type=float, help="Of that scorer.  [default: 0.5]")
@click.option("--tokenizer", metavar="NAME", help="Check markers and lengths with it.")
@click.option("--max-length", type=int, metavar="TOKENS", help="[default: the tokenizer's]")
@click.option("--marker", help="For math-shepherd.  [default: ки]")
@separator_option("a newline")
@back_end_options
@json_flag
def command(folder: Path, out: str, as_json: bool, **options: Any) -> None:
    """Write a dataset in the format of a trainer or a benchmark."""
    from synth.exporting import export

    with named_by_flag(), progress_bar("Exporting") as show:
        report = export(folder, out, progress=show, **given(options))
    if cut_off := report["cut_off"]:
        examples = ", ".join(cut_off[:_SHOWN])
        cause = f"{report['max_length']:,} tokens cut off {len(cut_off):,} rows, as in {examples}"
        click.echo(f"Warning: {cause}; --json lists them all", err=True)
    if (mined := report["hard_for"]) and mined["unscored"]:
        click.echo(f"Warning: some rows could not be scored: {mined['unscored']}", err=True)
    done = f"Wrote {report['records']:,} records of {report['pairs']:,} pairs to {out}"
    if report["after_error"]:
        done += f"; after the error: {report['after_error']}"
    click.echo(json.dumps(report, indent=2) if as_json else done)
