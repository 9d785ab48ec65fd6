"""Requests from a domain's `reword.jinja`. Each holds one passage, and nothing of its pair."""

from functools import cache
from typing import Any, cast

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from synth.llm.base import Message, Request
from synth.rewording.passages import Passage
from synth.seeding import digest
from synth.wording.library import BUILT_IN

PROMPT_FILE = "reword.jinja"


def request(
    domain: str, passage: Passage, pair_id: str, attempt: int, temperature: float
) -> Request:
    """Both chains get the same examples and seed at the same place, so neither marks the error."""
    openings = _openings(domain, passage.kind)
    opening = openings[(int(digest(pair_id), 16) + attempt) % len(openings)]
    return Request(
        messages=(*opening, Message("user", passage.text)),
        seed=int(digest(pair_id, passage.kind, passage.place, attempt)[:7], 16),
        # Room for a rewrite about twice as long; one that rambles on is cut off and rejected.
        max_tokens=24 + len(passage.text) // 2,
        temperature=temperature,
    )


@cache
def _openings(domain: str, kind: str) -> list[tuple[Message, ...]]:
    """The instructions with each set of examples. There are few, so the engine caches them all."""
    environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
    source = (BUILT_IN / domain / PROMPT_FILE).read_text(encoding="utf-8")
    template = cast(Any, environment.from_string(source).module)
    system = Message("system", template.system().strip())
    examples = template.examples[kind]
    return [
        (
            system,
            *(
                message
                for original, *rewrites in examples
                for message in (Message("user", original), Message("assistant", rewrites[style]))
            ),
        )
        for style in range(len(examples[0]) - 1)
    ]
