"""The report's templates, which escape all that they are given."""

import base64
import hashlib
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from synth.datasets.reporting.pairs import citations, outcome, parts
from synth.templates import BUILT_IN

_FOLDER = BUILT_IN / "report"


def page(**values: Any) -> str:
    script = (_FOLDER / "filters.js.txt").read_text(encoding="utf-8")
    # The page's policy lets this one script run, and nothing be fetched.
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment().get_template("page.html.jinja")
    return template.render(values, script=script, script_hash=script_hash)


def fragment(**values: Any) -> str:
    return _environment().get_template("cell.html.jinja").render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"citations": citations, "outcome": outcome, "parts": parts}
    environment.filters["thousands"] = "{:,}".format
    return environment
