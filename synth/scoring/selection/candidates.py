"""Candidate solutions, in the shapes that samplers save them in."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from synth.io.tables.cells import as_list, as_text
from synth.io.tables.columns import CHAT, SOLUTIONS, as_messages, as_reply, find
from synth.solutions.answers import final_answer, split_steps
from synth.solutions.answers.finding import stated_answer

_TEXT = ("text", "content", "message.content", *SOLUTIONS, *CHAT)
_ANSWER = ("answer", "final_answer", "extracted_answer", "predicted_answer", "pred", "prediction")
_FAILURE = ("error", "failure", "exception", "status", "finish_reason")
_NUMBERED = re.compile(
    r"(?:candidate|response|completion|generation|sample|solution|output)[ _]?\d+"
)


@dataclass(frozen=True)
class Candidate:
    """`name` is its id in a scores file. A sample that failed has no text."""

    name: str
    text: str
    given_steps: tuple[str, ...] = ()
    given_answer: str | None = None

    @cached_property
    def steps(self) -> tuple[str, ...]:
        return self.given_steps or split_steps(self.text)

    @cached_property
    def answer(self) -> str | None:
        if self.given_answer is None:
            return final_answer(self.text)
        # Where whoever saved it found no answer, a mere conclusion is not taken for one.
        return self.given_answer or stated_answer(self.text)


def has_column(row: Mapping[str, Any], names: tuple[str, ...]) -> bool:
    """Filled or not."""
    return find(dict.fromkeys(row, True), names) is not None


def listed_samples(row: Mapping[str, Any]) -> list[Any] | None:
    """The samples of a row that has several; None if it has one or none."""
    if numbered := [cell for column, cell in row.items() if _NUMBERED.fullmatch(column)]:
        return numbered
    # Qwen2.5-Math's harness keeps its samples in `code`, beside the reference `solution`.
    if isinstance(row.get("code"), list) and "pred" in row:
        return list(row["code"])
    if (found := find(row, SOLUTIONS)) is None or as_messages(found.value):
        return None
    if isinstance(found.value, list) or (found.column[-1] == "s" and str(found.value)[0] == "["):
        try:
            return as_list(found.value)
        except ValueError as error:
            raise ValueError(f"{found.column}: {error}") from None
    with suppress(ValueError):
        # One response may well look like a list of numbers.
        if re.match(r"""\[\s*(?:['"{]|null|None)""", str(found.value)):
            return as_list(found.value)
    return None


def read_candidate(name: str, sample: object) -> Candidate:
    """From a text, a chat or an object."""
    if not isinstance(sample, Mapping):
        return Candidate(name, as_reply(sample) or "")
    text, steps, answer = (find(sample, own) for own in (_TEXT, ("steps",), _ANSWER))
    if sample and not has_column(sample, (*_TEXT, "message", "steps", *_ANSWER, *_FAILURE)):
        raise ValueError(f"candidate {name} has neither text nor steps")
    own_steps = tuple(map(str, as_list(steps.value))) if steps else ()
    own_answer = as_text(answer.value) if answer else "" if has_column(sample, _ANSWER) else None
    own_text = (text and as_reply(text.value)) or "\n\n".join(own_steps)
    return Candidate(name, own_text, own_steps, own_answer)
