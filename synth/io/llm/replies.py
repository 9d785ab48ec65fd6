"""From what a model wrote to a usable text, or a named failure."""

import json
import re
from dataclasses import dataclass
from typing import Literal

from synth.io.llm.base import Completion, Refusal, Request

# Some chat templates open the tag themselves, so a reply may hold only its end.
_THOUGHTS = re.compile(r"\A.*</think(ing)?>", re.DOTALL)
_OPEN_THOUGHT = re.compile(r"<think(ing)?>")


@dataclass(frozen=True)
class Reply:
    """A text, or else a failure. If a schema was asked for, the text is one JSON object."""

    text: str = ""
    failure: Refusal | Literal["truncated", "empty", "malformed"] | None = None
    chances: dict[str, float] | None = None
    # What a truncated reply had said when it was cut, apart from its thoughts.
    so_far: str = ""


def is_cut(completion: Completion) -> bool:
    return completion.truncated or bool(_OPEN_THOUGHT.match(_said(completion)))


def _said(completion: Completion) -> str:
    return _THOUGHTS.sub("", completion.text).strip()


def read_reply(request: Request, completion: Completion) -> Reply:
    text = _said(completion)
    if is_cut(completion):
        return Reply(failure="truncated", so_far=_OPEN_THOUGHT.split(text)[0])
    if not text:
        return Reply(failure="empty")
    if request.schema is None:
        return Reply(text, chances=completion.chances)
    # Where the schema is ignored, the object often comes in a code fence or after a greeting.
    try:
        start = text.index("{")
        _, end = json.JSONDecoder().raw_decode(text, start)
    except (ValueError, RecursionError):
        return Reply(failure="malformed")
    return Reply(text[start:end])
