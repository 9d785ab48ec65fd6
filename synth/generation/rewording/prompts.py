"""A request holds numbered lines and nothing else of their pair: no problem, and no label."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from synth.core.seeding import digest, small_seed
from synth.domains.wording.prompt_files import load_prompts
from synth.generation.rewording.phrases import LETTER
from synth.io.llm.base import Message, Request

# So many lines and their rewrites fit a context of 2,048 tokens.
MAX_LINES = 24

_NUMBERED = re.compile(r"^\W{0,3}(\d{1,3})[.):]\**[ \t]+(?:\(.*?\) )?(.*\S)", re.MULTILINE)


def request(lines: Sequence[str], pair_id: str, attempt: int, temperature: float) -> Request:
    openings, asked = _openings(), numbered(lines)
    opening = openings[(int(digest(pair_id), 16) + attempt) % len(openings)]
    return Request(
        messages=(*opening, Message("user", asked)),
        seed=small_seed(pair_id, attempt),
        # Room for rewrites about twice as long; a reply that rambles on is cut off and rejected.
        max_tokens=16 * len(lines) + len(asked) // 2,
        temperature=temperature,
        stop=(f"\n{len(lines) + 1}.",),
        may_think=False,
    )


def numbered(lines: Iterable[str]) -> str:
    """Each line starts with its letters, or a small model loses its place in the list."""
    tagged = (f"({' '.join(re.findall(LETTER, line))}) {line}" for line in lines)
    return "\n".join(f"{number}. {line}" for number, line in enumerate(tagged, start=1))


def rewrites_in(reply: str, count: int) -> list[str]:
    """What the reply has for each line that was asked, which may be nothing."""
    found = {int(number): text for number, text in reversed(_NUMBERED.findall(reply))}
    return [" ".join(found.get(number, "").split()) for number in range(1, count + 1)]


@cache
def _openings() -> list[tuple[Message, ...]]:
    """The instruction with each style of examples. An engine can cache them all."""
    template = load_prompts("common", "reword.jinja")
    lines, *styles = map(numbered, zip(*template.examples, strict=True))
    start = Message("system", template.system().strip()), Message("user", lines)
    return [(*start, Message("assistant", style)) for style in styles]
