"""Requests from a domain's `reword.jinja`. Each holds one passage, and nothing of its pair."""

import re
from functools import cache

from synth.core.seeding import digest, small_seed
from synth.domains.wording.prompt_files import load_prompts
from synth.generation.registry import DOMAINS
from synth.generation.rewording.passages import Passage
from synth.io.llm.base import Message, Request

PROMPT_FILE = "reword.jinja"


def request(
    domain: str, passage: Passage, pair_id: str, attempt: int, temperature: float
) -> Request:
    """Both chains get the same examples and seed at the same place, so neither marks the error."""
    sets = _openings(domain, passage.kind).items()
    openings = next(styles for pattern, styles in sets if re.search(pattern, passage.shown))
    opening = openings[(int(digest(pair_id), 16) + attempt) % len(openings)]
    return Request(
        messages=(*opening, Message("user", passage.shown)),
        seed=small_seed(pair_id, passage.kind, passage.place, attempt),
        # Room for a rewrite about twice as long; one that rambles on is cut off and rejected.
        max_tokens=24 + len(passage.shown) // 2,
        temperature=temperature,
        may_think=False,
    )


@cache
def _openings(domain: str, kind: str) -> dict[str, list[tuple[Message, ...]]]:
    """By pattern, the instructions with each style of examples. An engine can cache them all."""
    folder = (DOMAINS[domain].template_files.shared or domain) if domain in DOMAINS else "common"
    template = load_prompts(folder, PROMPT_FILE)

    def opening(examples: list[list[str]], style: int) -> tuple[Message, ...]:
        messages = [Message("system", template.system().strip())]
        for example in examples:
            messages += Message("user", example[0]), Message("assistant", example[style])
        return tuple(messages)

    return {
        pattern: [opening(examples, style) for style in range(1, len(examples[0]))]
        for pattern, examples in template.examples[kind].items()
    }
