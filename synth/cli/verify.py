"""`synth verify`."""

import click

from synth.cli.options import json_flag, workers_option
from synth.cli.progress import progress_bar
from synth.cli.terminal import harmless, show_json

_SHOWN = 50


@click.command("verify")
@click.argument("folder", metavar="DIR")
@workers_option
@json_flag
def command(folder: str, workers: int | None, as_json: bool) -> None:
    """Prove every label of a dataset again from its files. Exits 1 and names the rows that fail."""
    from synth.core.parallel import available_cores
    from synth.datasets.verification import verify

    with progress_bar("Verifying", "pairs or chains") as show:
        report = verify(folder, workers=workers or available_cores(), progress=show)
    if as_json:
        failures = [vars(failure) for failure in report.failures]
        counts = {"pairs": report.pairs, "chains": report.single_chains}
        show_json({"ok": report.ok, **counts, "failures": failures})
    elif report.ok and report.single_chains:
        click.echo(f"In all {report.single_chains:,} chains, every label by proof is proved again.")
    elif report.ok:
        click.echo(f"All {report.pairs:,} pairs are proved.")
    else:
        for failure in report.failures[:_SHOWN]:
            row = "" if failure.row is None else f", row {failure.row} (id {failure.id})"
            click.echo(harmless(f"{failure.file}{row}: {failure.reason}: {failure.detail}"))
        rest = "; --json lists them all" if len(report.failures) > _SHOWN else ""
        chains = report.single_chains
        held = f"{chains:,} chains" if chains else f"{report.pairs:,} pairs"
        click.echo(f"Failures: {len(report.failures):,} in {held}{rest}.")
    if not report.ok:
        raise click.exceptions.Exit(1)
