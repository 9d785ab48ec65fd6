"""A row's episode as `apply_chat_template` takes it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from synth.core.chains import Chain
from synth.core.episodes import content_text
from synth.core.errors import InputError


def for_template(row: Chain | Mapping[str, Any], *, inline_calls: bool = False) -> dict[str, Any]:
    """Use it as `tokenizer.apply_chat_template(**for_template(row))`.

    Arguments become objects, which templates expect. With `inline_calls`, each call moves into its
    turn's text between `<tool_call>` tags, for a template that would ignore `tool_calls`.
    """
    stored = vars(row) if isinstance(row, Chain) else row
    if not stored.get("messages"):
        raise InputError(f"row {stored.get('id')} has no messages, so it is no agent's episode")
    messages = json.loads(stored["messages"])
    for message in messages:
        functions = [call["function"] for call in message.get("tool_calls") or ()]
        for function in functions:
            with suppress(TypeError, ValueError):  # A real agent may have written no JSON.
                function["arguments"] = json.loads(function["arguments"])
        if inline_calls and functions:
            calls = [json.dumps(own, ensure_ascii=False) for own in functions]
            parts = [content_text(message.get("content"))]
            parts += [f"<tool_call>\n{call}\n</tool_call>" for call in calls]
            message["content"] = "\n".join(filter(None, parts))
            del message["tool_calls"]
    return {"conversation": messages, "tools": json.loads(stored.get("tools") or "null")}
