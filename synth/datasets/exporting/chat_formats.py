"""The formats that keep an agent's episode as messages and tools, for `--chat`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pyarrow as pa

from synth.core.episodes import plain_messages
from synth.core.errors import OptionError
from synth.datasets.exporting.formats import FORMATS, Record, Settings
from synth.io.step_labels import Example

CHAT_COLUMNS = ["messages", "tools"]

_TEXT = pa.string()
_FUNCTION = pa.struct({"name": _TEXT, "arguments": _TEXT})
_CALLS = pa.list_(pa.struct({"id": _TEXT, "type": _TEXT, "function": _FUNCTION}))
_TEXT_FIELDS = ("role", "content", "reasoning_content", "name", "tool_call_id")
_MESSAGES = pa.list_(pa.struct(dict.fromkeys(_TEXT_FIELDS, _TEXT) | {"tool_calls": _CALLS}))


def _messages(example: Example, steps: int) -> list[Record]:
    """Up to and with the last of so many assistant turns."""
    if not (stored := example.row["messages"]):
        cause = f"row {example.row['id']} is no agent's episode, so only its critique is a chat"
        raise OptionError("chat", cause)
    messages = plain_messages(json.loads(stored))
    turns = [place for place, own in enumerate(messages) if own["role"] == "assistant"]
    return messages[: turns[steps - 1] + 1]


def _trl(chains: Sequence[Example], settings: Settings) -> Iterator[Record]:
    for own in chains:
        yield {
            "messages": _messages(own, len(own.steps)),
            "tools": own.row["tools"],
            "labels": own.whole_labels if settings.masks else own.labels,
        }


def _preference(pair: Sequence[Example], settings: Settings) -> Iterator[Record]:
    right, wrong = (_messages(own, pair[1].first_error + 1) for own in pair)
    tools = pair[0].row["tools"]
    yield {"prompt": right[:-1], "chosen": right[-1:], "rejected": wrong[-1:], "tools": tools}


CHAT_FORMATS = {
    "trl": replace(
        FORMATS["trl"],
        records=_trl,
        columns={"messages": _MESSAGES, "tools": _TEXT, "labels": pa.list_(pa.bool_())},
    ),
    "preference": replace(
        FORMATS["preference"],
        records=_preference,
        columns=dict.fromkeys(("prompt", "chosen", "rejected"), _MESSAGES) | {"tools": _TEXT},
    ),
}
