"""`synth list`."""

import click

from synth.cli.options import json_flag
from synth.cli.terminal import show_json


@click.command("list")
@json_flag
def command(as_json: bool) -> None:
    """List the domains with their rules and error types."""
    from synth.generation.registry import catalog

    listing = catalog()
    if as_json:
        show_json(listing)
        return
    page = click.HelpFormatter(max_width=120)
    sources = {f"--from {kind.replace('_', ' ')}": own for kind, own in listing["sources"].items()}
    for name, entry in (listing["domains"] | sources).items():
        for part in ("rules", "error_types"):
            with page.section(f"{name}, {part.replace('_', ' ')}"):
                notes = dict.fromkeys(entry["opt_in"], " (opt-in)")
                if part == "error_types":
                    notes |= dict.fromkeys(entry["understanding"], " (understanding)")
                page.write_dl(
                    [(n, entry["descriptions"][n] + notes.get(n, "")) for n in entry[part]]
                )
    click.echo(page.getvalue().strip())
