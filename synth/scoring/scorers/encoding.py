"""How each kind of checkpoint wants a solution: token ids, and the place of each step's score.

Places are counted, never searched for, so a marker in a user's text cannot become a step.
"""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from synth.core.errors import InputError

ENCODER_KEY = "step_encoder"
QWEN_MARKER, SHEPHERD_MARKER = "<extra_0>", "ки"
# The checkpoint was trained with this system turn, so it is part of its input format.
_QWEN_SYSTEM = r"Please reason step by step, and put your final answer within \boxed{}."
_NUMBERED = re.compile(r"^Step \d+:\s*")


class Encoded(NamedTuple):
    ids: list[int]
    places: list[int]


class StepEncoder(BaseModel):
    """For token classifiers. `synth train` stores it in the checkpoint's config.json.

    As TRL trains, the parts are tokenized apart, and a step is scored on its separator.
    """

    model_config = ConfigDict(frozen=True)

    version: Literal[1] = 1
    opening: str
    separator: str

    @classmethod
    def of(cls, config: Any, tokenizer: Any, separator: str | None) -> "StepEncoder":
        """The one that a checkpoint was trained with, or else TRL's."""
        if (stored := getattr(config, ENCODER_KEY, None)) is None:
            return cls(opening=tokenizer.bos_token or "", separator=separator or "\n")
        try:
            encoder = cls.model_validate(stored)
        except ValidationError:
            raise InputError(f"its {ENCODER_KEY} is not one that this release reads") from None
        if separator not in (None, encoder.separator):
            raise InputError(f"it was trained with the separator {encoder.separator!r}")
        return encoder

    def encode(self, tokenizer: Any, problem: str, steps: Sequence[str]) -> Encoded:
        texts = [self.opening, self.separator, *(defused(tokenizer, t) for t in (problem, *steps))]
        tokenized = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        opening, ending, asked, *parts = tokenized
        if not ending:
            raise InputError(f"this tokenizer drops the separator {self.separator!r}; give another")
        ids, places = opening + asked, []
        for part in parts:
            ids += part + ending
            places.append(len(ids) - 1)
        return Encoded(ids, places)


def padded(length: int, most: int) -> int:
    """A batch's width. Kernels are compiled for each shape, so the fewer widths the faster."""
    return min(length + -length % 16, most)


def qwen(tokenizer: Any, problem: str, steps: Sequence[str]) -> Encoded:
    marker = tokenizer.encode(QWEN_MARKER, add_special_tokens=False)
    if len(marker) != 1 or not tokenizer.chat_template:
        raise InputError(f"this tokenizer lacks a chat template or the token {QWEN_MARKER}")
    chat = qwen_chat(defused(tokenizer, problem), [defused(tokenizer, step) for step in steps])
    text = tokenizer.apply_chat_template(chat, tokenize=False)
    ids = tokenizer.encode(text, add_special_tokens=False)
    return Encoded(ids, [place for place, token in enumerate(ids) if token == marker[0]])


def qwen_chat(problem: str, steps: Sequence[str]) -> list[dict[str, str]]:
    solution = "".join(step + QWEN_MARKER for step in steps)
    turns = {"system": _QWEN_SYSTEM, "user": problem, "assistant": solution}
    return [{"role": role, "content": content} for role, content in turns.items()]


def numbered(steps: Sequence[str]) -> list[str]:
    """As Math-Shepherd has them: each on one line, after "Step 1:" and so on."""
    lines = (" ".join(_NUMBERED.sub("", step).split()) for step in steps)
    return [f"Step {number}: {line}" for number, line in enumerate(lines, start=1)]


def shepherd(tokenizer: Any, problem: str, steps: Sequence[str], *, marker: str) -> Encoded:
    text, ends = f"{defused(tokenizer, problem)} ", []
    for number, line in enumerate(numbered(steps), start=1):
        text += f"{defused(tokenizer, line)} {marker}"
        ends.append(len(text))
        text += "\n" * (number < len(steps))
    found = tokenizer(text, return_offsets_mapping=True)
    spans = {end: (place, start) for place, (start, end) in enumerate(found["offset_mapping"])}
    if any(end not in spans or text[spans[end][1] : end].strip() != marker for end in ends):
        raise InputError(f"the marker {marker!r} is not one token of this model; give another")
    return Encoded(found["input_ids"], [spans[end][0] for end in ends])


def defused(tokenizer: Any, text: str) -> str:
    """With a space put into anything that the tokenizer would take for a control token."""
    for token in tokenizer.get_added_vocab():
        if token in text and token[0] in "<[" and len(token) > 2:
            text = text.replace(token, f"{token[0]} {token[1:]}")
    return text
