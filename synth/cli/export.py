"""`synth export`."""

from typing import Any

import click

from synth.cli.mixing import amount, by_origin, mix_options
from synth.cli.model_options import back_end_options
from synth.cli.options import after_error_option, given, json_flag, named_by_flag, separator_option
from synth.cli.progress import progress_bar
from synth.cli.terminal import show_result, warn

_SHOWN = 3


@click.command("export")
@click.argument("folder", metavar="DIR...", nargs=-1, required=True)
@click.option(
    "--format",
    required=True,
    metavar="NAME",
    help="trl, math-shepherd, prm800k, qwen, processbench, prmbench or preference; for critics, "
    "r-prm-sft, r-prm-dpo, gprm-sft, critic-sft or grpo.",
)
@click.option("--out", required=True, metavar="PATH", help="A new .jsonl or .parquet file.")
@after_error_option("dependent, for trainers")
@click.option("--split", metavar="NAME", help="Needed if the dataset has several.")
@mix_options
@click.option("--seed", type=int, help="Of the mix.  [default: 0]")
@click.option("--ids", is_flag=True, help="Give each record its row's id and pair_id.")
@click.option("--chat", is_flag=True, help="Write critiques or episodes as conversations.")
@click.option("--protocol", metavar="NAME", help="For grpo: gprm (default), r-prm or critic.")
@click.option("--hard-for", metavar="SPEC", help="Keep only the pairs that this scorer gets wrong.")
@click.option("--threshold", type=float, help="Of that scorer.  [default: 0.5]")
@click.option("--tokenizer", metavar="NAME", help="Check markers and lengths with it.")
@click.option(
    "--max-length",
    type=int,
    metavar="TOKENS",
    help="Leave out pairs whose error lies past it.  [default: the tokenizer's]",
)
@click.option("--marker", help="For math-shepherd.  [default: ки]")
@separator_option("a newline")
@back_end_options
@json_flag
def command(folder: tuple[str, ...], out: str, as_json: bool, **options: Any) -> None:
    """Write one dataset, or a mix of several, in the format of a trainer or a benchmark."""
    from synth.datasets.exporting import export

    with named_by_flag(), progress_bar("Exporting") as show:
        report = export(folder, out, progress=show, **given(options))
    if cut_off := report["cut_off"]:
        examples = ", ".join(cut_off[:_SHOWN])
        cause = f"{report['max_length']:,} tokens cut off {len(cut_off):,} rows, as in {examples}"
        warn([f"{cause}; they are left out with any twins, and --json lists the rows"])
    if (mined := report["hard_for"]) and mined["unscored"]:
        warn([f"some rows could not be scored: {mined['unscored']}"])
    rows = amount(report["pairs"], report["chains"])
    done = f"Wrote {report['records']:,} records of {rows} to {out}"
    if report["after_error"]:
        done += f"; after the error: {report['after_error']}"
    show_result(report, done + by_origin(report), as_json)
