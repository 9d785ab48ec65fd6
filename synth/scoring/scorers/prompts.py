"""The prompts in `templates/scoring`, filled with text that cannot pass for their own markup."""

import re
from functools import cache
from typing import Any

from synth.domains.wording.prompt_files import load_prompts
from synth.io.llm.base import Message

_MARKUP = re.compile(
    r"<(?=/?(?:problem|paragraph_\d+|(?:earlier|later)_steps|current_step|think|s)>|\|)"
    r"|\[(?=(?:IN)?CORRECT\]|/?INST\])"
)


def asking(macro: str, *arguments: Any) -> Message:
    return Message("user", getattr(_prompts(), macro)(*map(defused, arguments)).strip())


def verdict_question() -> str:
    return str(_prompts().verdict_question)


def defused(value: Any) -> Any:
    if isinstance(value, str):
        return _MARKUP.sub(r"\g<0> ", value)
    return [*map(defused, value)] if isinstance(value, list | tuple) else value


@cache
def _prompts() -> Any:
    return load_prompts("scoring", "prompts.jinja")
