"""What every command prints with. Names come from users' files, so nothing in them may act."""

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.text import Text

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _CONTROL_CHARACTER.sub("\ufffd", text)


def literal(text: str, style: str = "") -> "Text":
    """For rich, which would read a plain string as markup."""
    from rich.text import Text

    return Text(harmless(text), style)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def show_result(report: object, summary: str, as_json: bool) -> None:
    if as_json:
        show_json(report)
    else:
        click.echo(summary)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {harmless(warning)}", err=True)
