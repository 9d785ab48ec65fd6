"""A domain's built-in prompts for a language model."""

from typing import Any

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from synth.templates import BUILT_IN


def load_prompts(domain: str, file: str) -> Any:
    """The macros and variables that the file defines, as attributes."""
    environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string((BUILT_IN / domain / file).read_text(encoding="utf-8")).module
