"""A request holds numbered sentences and nothing else of their pair: no problem, and no label."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from synth.core.seeding import small_seed
from synth.domains.wording.prompt_files import load_prompts
from synth.io.llm.base import Message, Request

# So many lines and their rewrites fit a context of 2,048 tokens.
MAX_LINES = 24
MAX_LINE_CHARACTERS = 1000

_NUMBERED = re.compile(r"^\W{0,3}\d{1,3}[.):]\**[ \t]+(.*\S)", re.MULTILINE)


def request(lines: Sequence[str], pair_id: str, attempt: int, temperature: float) -> Request:
    asked = _asked(lines)
    return Request(
        messages=(*_opening(), asked),
        seed=small_seed(pair_id, attempt),
        # Room for rewrites about twice as long; a reply that rambles on is cut off and rejected.
        max_tokens=8 * len(lines) + len(asked.content) // 2,
        temperature=temperature,
        stop=(f"\n{len(lines) + 1}.",),
        may_think=False,
    )


def rewrites_in(reply: str) -> list[str]:
    return [" ".join(text[:MAX_LINE_CHARACTERS].split()) for text in _NUMBERED.findall(reply)]


def _numbered(lines: Iterable[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start=1))


def _asked(lines: Iterable[str]) -> Message:
    return Message(
        "user", str(load_prompts("common", "reword.jinja").ask(_numbered(lines))).strip()
    )


@cache
def _opening() -> tuple[Message, ...]:
    """The instruction and an example. They are the same for all, so an engine can cache them."""
    template = load_prompts("common", "reword.jinja")
    lines, rewrites = zip(*template.examples, strict=True)
    system = Message("system", template.system().strip())
    return system, _asked(lines), Message("assistant", _numbered(rewrites))
