"""The prompt that asks a model for the rest of a solution."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from synth.domains.wording.prompt_files import load_prompts
from synth.io.llm.base import Message


def going_on(problem: str, steps: Sequence[str]) -> Message:
    return Message("user", _prompts().go_on(problem, steps).strip())


def repeats_the_order(reply: str) -> bool:
    return _prompts().order in reply


@cache
def _prompts() -> Any:
    return load_prompts("source", "continue.jinja")
