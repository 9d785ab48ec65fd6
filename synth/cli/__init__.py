"""The `synth` command. Each subcommand imports what is heavy only when it runs."""

import io
import sys
from typing import Any

import click

from synth.cli import (
    audit,
    catalog,
    diagnostic,
    evaluate,
    export,
    generate,
    label,
    merge,
    preview,
    recipe,
    report,
    selection,
    themes,
    train,
    verbalize,
    verify,
)
from synth.cli.options import refuse_repeats
from synth.cli.terminal import harmless
from synth.core.errors import InputError, SynthError


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            refuse_repeats(command, arguments)
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # The data's symbols may not fit the locale.
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except SynthError as error:
            click.echo(f"Error: {harmless(str(error))}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="prm-synth")
def main() -> None:
    """Make training and diagnostic data for process reward models, with proved step labels."""


_MODULES = (
    generate,
    label,
    merge,
    preview,
    catalog,
    verify,
    audit,
    report,
    verbalize,
    themes,
    diagnostic,
    evaluate,
    export,
    train,
    recipe,
)
for _command in (
    *(own.command for own in _MODULES),
    selection.rerank_command,
    selection.search_command,
):
    # The whole first sentence, which click would cut at the end of the line.
    _command.short_help = _command.get_short_help_str(limit=200)
    main.add_command(_command)
