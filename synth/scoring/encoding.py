"""How each kind of checkpoint wants a solution: token ids, and the place of each step's score.

Places are counted, never searched for, so a marker in a user's text cannot become a step.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from synth.errors import InputError

QWEN_MARKER = "<extra_0>"
# The checkpoint was trained with this system turn, so it is part of its input format.
_QWEN_SYSTEM = r"Please reason step by step, and put your final answer within \boxed{}."
_NUMBERED = re.compile(r"^Step \d+:\s*")


class Encoded(NamedTuple):
    ids: list[int]
    places: list[int]


def token_classification(
    tokenizer: Any, problem: str, steps: Sequence[str], *, separator: str
) -> Encoded:
    """As TRL trains: the parts are tokenized apart, and a step is scored on its separator."""
    if not (ending := tokenizer.encode(separator, add_special_tokens=False)):
        raise InputError(f"this tokenizer drops the separator {separator!r}; give another")
    opening = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
    ids, places = opening + _plain_ids(tokenizer, problem), []
    for step in steps:
        ids += _plain_ids(tokenizer, step) + ending
        places.append(len(ids) - 1)
    return Encoded(ids, places)


def qwen(tokenizer: Any, problem: str, steps: Sequence[str]) -> Encoded:
    marker = tokenizer.encode(QWEN_MARKER, add_special_tokens=False)
    if len(marker) != 1 or not tokenizer.chat_template:
        raise InputError(f"this tokenizer lacks a chat template or the token {QWEN_MARKER}")
    turns = {
        "system": _QWEN_SYSTEM,
        "user": _defused(tokenizer, problem),
        "assistant": "".join(_defused(tokenizer, step) + QWEN_MARKER for step in steps),
    }
    chat = [{"role": role, "content": content} for role, content in turns.items()]
    text = tokenizer.apply_chat_template(chat, tokenize=False)
    ids = tokenizer.encode(text, add_special_tokens=False)
    return Encoded(ids, [place for place, token in enumerate(ids) if token == marker[0]])


def shepherd(tokenizer: Any, problem: str, steps: Sequence[str], *, marker: str) -> Encoded:
    text, ends = f"{_defused(tokenizer, problem)} ", []
    for number, step in enumerate(steps, start=1):
        text += f"Step {number}: {_NUMBERED.sub('', _defused(tokenizer, step)).strip()} {marker}"
        ends.append(len(text))
        text += "\n" * (number < len(steps))
    found = tokenizer(text, return_offsets_mapping=True)
    spans = {end: (place, start) for place, (start, end) in enumerate(found["offset_mapping"])}
    if any(end not in spans or text[spans[end][1] : end].strip() != marker for end in ends):
        raise InputError(f"the marker {marker!r} is not one token of this model; give another")
    return Encoded(found["input_ids"], [spans[end][0] for end in ends])


def _plain_ids(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(_defused(tokenizer, text), add_special_tokens=False))


def _defused(tokenizer: Any, text: str) -> str:
    """With a space put into anything that the tokenizer would take for a control token."""
    for token in tokenizer.get_added_vocab():
        if token in text and token[0] in "<[" and len(token) > 2:
            text = text.replace(token, f"{token[0]} {token[1:]}")
    return text
