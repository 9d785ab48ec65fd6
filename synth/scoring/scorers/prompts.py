"""The prompts in `templates/scoring`, filled with text that cannot pass for their own markup."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from synth.core.episodes import is_episode
from synth.domains.wording.prompt_files import load_prompts
from synth.io.llm.base import Message

_MARKUP = re.compile(
    r"<(?=/?(?:problem|paragraph_\d+|(?:earlier|later)_steps|current_step|think|s)>|\|)"
    r"|\[(?=(?:IN)?CORRECT\]|/?INST\])"
)


def asking(macro: str, *arguments: Any) -> Message:
    """A critic's prompt is the one for agents if the steps that it judges are an agent's."""
    if macro in ("critic", "r_prm", "gprm") and is_episode(
        arguments[1] if macro == "critic" else [arguments[2]]
    ):
        return asking_of_agent(macro, *arguments)
    return _filled(_prompts("prompts.jinja"), macro, arguments)


def asking_of_agent(macro: str, *arguments: Any) -> Message:
    return _filled(_prompts("agents.jinja"), macro, arguments)


def verdict_question() -> str:
    return str(_prompts("prompts.jinja").verdict_question)


def defused(value: Any) -> Any:
    if isinstance(value, str):
        return _MARKUP.sub(r"\g<0> ", value)
    return [*map(defused, value)] if isinstance(value, list | tuple) else value


def _filled(prompts: Any, macro: str, arguments: Sequence[Any]) -> Message:
    return Message("user", getattr(prompts, macro)(*map(defused, arguments)).strip())


@cache
def _prompts(file: str) -> Any:
    return load_prompts("scoring", file)
