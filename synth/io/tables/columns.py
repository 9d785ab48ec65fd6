"""The usual names of a problem, a solution and a gold answer, and the text in a chat."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from synth.io.tables.cells import as_list, as_mapping, as_text

# In each list an earlier name wins. A dot leads into a nested object.
PROBLEM = ("problem", "question", "prompt", "query", "instruction", "input")
CHAT = ("messages", "conversations", "conversation", "chat")
# `answer` is left out: depending on the file it is the gold answer, a model's, or a solution.
GOLD = (
    "gold_answer",
    "ground_truth",
    "reward_model.ground_truth",
    "ground_truth_answer",
    "gold",
    "gt_answer",
    "gt",
    "correct_answer",
    "reference_answer",
    "expected_answer",
    "true_answer",
    "target",
)
SOLUTIONS = (
    "candidates",
    "responses",
    "response",
    "completions",
    "completion",
    "generations",
    "generation",
    "generated_solution",
    "model_prediction",
    "model_response",
    "model_output",
    "outputs",
    "output",
    "solutions",
    "solution",
)
# These only help to tell column names from data.
_OTHERS = ("id", "answer", "steps", "label", "labels", "scores", "premises", "conclusion")

_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant"}


class Cell(NamedTuple):
    column: str
    value: Any


class Message(NamedTuple):
    role: str
    text: str


def find(row: Mapping[str, Any], names: Iterable[str]) -> Cell | None:
    """The first of the columns that is filled. "Gold Answer" and `goldAnswer` are `gold_answer`."""
    columns = {_letters(column): column for column in row}
    for name in names:
        outer, _, inner = name.partition(".")
        column = columns.get(_letters(name))
        if column is not None and _is_filled(row[column]):
            return Cell(column, row[column])
        if inner and (column := columns.get(_letters(outer))):
            with suppress(ValueError):
                if found := find(as_mapping(row[column]), [inner]):
                    return Cell(name, found.value)
    return None


def count_known(names: Iterable[str], wanted: Iterable[str]) -> tuple[int, int]:
    """How many of these names are wanted columns, and how many are usual ones."""
    own = {_letters(name) for name in names if len(name) < 200}
    usual = PROBLEM + CHAT + GOLD + SOLUTIONS + _OTHERS
    return len(own & set(map(_letters, wanted))), len(own & set(map(_letters, usual)))


def as_messages(cell: object) -> list[Message] | None:
    """A chat in OpenAI's or ShareGPT's shape; None if the cell holds something else."""
    with suppress(ValueError):
        turns = as_list(cell)
        roles = [isinstance(turn, Mapping) and find(turn, ("role", "from")) for turn in turns]
        if turns and all(roles):
            return [_message(turn) for turn in turns]
    return None


def as_problem(cell: object) -> str | None:
    """The cell's text or, of a chat, what the user said last before the final reply."""
    if (messages := as_messages(cell)) is None:
        return as_text(cell)
    return next((own.text for own in reversed(messages) if own.role == "user"), None) or None


def as_reply(cell: object) -> str | None:
    """The cell's text or, of a chat, the assistant's turn that ends it."""
    if (messages := as_messages(cell)) is None:
        return as_text(cell)
    return (messages[-1].text or None) if messages[-1].role == "assistant" else None


def _message(turn: Mapping[str, Any]) -> Message:
    speaker, said = find(turn, ("role", "from")), find(turn, ("content", "value"))
    role = _letters(str(speaker and speaker.value))
    content = said.value if said else ""
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
        content = "\n".join(part for part in parts if isinstance(part, str))
    return Message(_ROLES.get(role, role), str(content).strip())


def _is_filled(cell: object) -> bool:
    return bool(cell) if isinstance(cell, list | Mapping) else as_text(cell) is not None


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()
