"""A request holds a pair's sentences and nothing else of it: no problem, and no label.

The first asks for a numbered list, which is the cheapest. A small model loses its place in one
and goes on to solve a problem of its own. So a retry asks for JSON with the sentences as keys,
which makes the model read each again just before it rewords it.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

from synth.core.seeding import small_seed
from synth.domains.wording.prompt_files import load_prompts
from synth.generation.rewording.alignment import likeness
from synth.io.llm.base import Message, Request

# So many lines and their rewrites fit a context of 2,048 tokens.
MAX_LINES = 24
MAX_LINE_CHARACTERS = 1000

# In JSON an example stands three times, so a retry gets fewer.
_RETRY_EXAMPLES = 5
_NUMBERED = re.compile(r"^\W{0,3}\d{1,3}[.):]\**[ \t]+(.*\S)", re.MULTILINE)


def request(lines: Sequence[str], pair_id: str, attempt: int, temperature: float) -> Request:
    in_json = attempt > 0
    lines = [*dict.fromkeys(lines)] if in_json else lines
    asked = _asked(lines, in_json)
    # Room for rewrites about twice as long; a reply that rambles on is cut off and rejected.
    room = 8 * len(lines) + len(asked.content) // 2
    return Request(
        messages=(*_opening(in_json), asked),
        seed=small_seed(pair_id, attempt),
        max_tokens=2 * room if in_json else room,
        temperature=temperature,
        schema=_schema(lines) if in_json else None,
        stop=None if in_json else (f"\n{len(lines) + 1}.",),
        may_think=False,
    )


def rewrites_in(reply: str, lines: Sequence[str], attempt: int) -> list[str]:
    """One for each line, and empty where the reply has none."""
    if attempt > 0:
        found = json.loads(reply or "{}")
        return [_trimmed(found.get(line)) for line in lines]
    written = [*map(_trimmed, _NUMBERED.findall(reply))]
    return [_nearest(line, place, written) for place, line in enumerate(lines)]


def _trimmed(text: object) -> str:
    return " ".join(text[:MAX_LINE_CHARACTERS].split()) if isinstance(text, str) else ""


def _nearest(line: str, place: int, written: list[str]) -> str:
    """A small model skips and merges lines, so the nearest in content counts, not the number."""
    near = sorted(enumerate(written), key=lambda own: abs(own[0] - place))[:5]
    return max((text for _, text in near), key=partial(likeness, line), default="")


def _schema(lines: Sequence[str]) -> dict[str, object]:
    return {
        "type": "object",
        "properties": {line: {"type": "string"} for line in lines},
        "required": [*lines],
        "additionalProperties": False,
    }


def _numbered(lines: Iterable[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start=1))


def _asked(lines: Iterable[str], in_json: bool) -> Message:
    listed = "\n".join(lines) if in_json else _numbered(lines)
    return Message("user", str(load_prompts("common", "reword.jinja").ask(listed, in_json)).strip())


@cache
def _opening(in_json: bool) -> tuple[Message, ...]:
    """The instruction and an example. They are the same for all, so an engine can cache them."""
    template = load_prompts("common", "reword.jinja")
    example = dict(template.examples[-_RETRY_EXAMPLES:] if in_json else template.examples)
    reply = json.dumps(example) if in_json else _numbered(example.values())
    system = Message("system", template.system().strip())
    return system, _asked(example, in_json), Message("assistant", reply)
