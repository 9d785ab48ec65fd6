"""An agent's episode in the OpenAI chat shape, as the prompt and steps that a scorer reads.

Each message is a section under a heading such as `[observation: search]`. A step is one assistant
turn. It opens with what came in since the turn before, so a scorer that reads up to a step has
seen all that the agent had seen, and nothing of what the step led to.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from synth.core.errors import InputError
from synth.verifiers.calls import HEADING

Message = Mapping[str, Any]

_HEADINGS = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "observation",
    "function": "observation",
}
_LIKE_A_HEADING = re.compile(rf"^(?=\\*{HEADING})", re.MULTILINE)
_OWN_PART = re.compile(r"^\[assistant(?:: .*)?\]$", re.MULTILINE)
_REQUEST = re.compile(r"^\[user(?:: .*)?\]\n", re.MULTILINE)
_MEDIA = ("image", "audio", "video", "file")


@dataclass(frozen=True)
class Episode:
    prompt: str
    steps: list[str]
    # Where each step's assistant turn is in the messages.
    turns: list[int]


def episode_text(messages: Sequence[Message], tools: Sequence[Any] | None = None) -> Episode:
    """All before the first assistant turn is the prompt. All after the last is in no step."""
    sections, names = list[str](), dict[str, Any]()
    for index, message in enumerate(messages):
        try:
            sections.append(_message_text(message, names))
        except InputError as error:
            raise InputError(f"message {index}: {error}") from None
    turns = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
    if not turns:
        raise InputError("no message has the role assistant")
    opening = sections[: turns[0]]
    if tools:
        place = int(_HEADINGS[messages[0]["role"]] == "system")
        opening.insert(place, _section("tools", None, "\n".join(map(_json, tools))))
    starts = [turns[0], *(turn + 1 for turn in turns[:-1])]
    steps = ["\n\n".join(sections[a : b + 1]) for a, b in zip(starts, turns, strict=True)]
    return Episode("\n\n".join(opening), steps, turns)


def opening_text(messages: Sequence[Message], tools: Sequence[Any] | None) -> str:
    """The prompt of an episode, which need not have begun."""
    return episode_text([*messages, {"role": "assistant"}], tools).prompt


def plain_messages(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """In one shape, so that they fit one schema: all is text, and calls are `tool_calls`."""
    return [*map(_plain, messages)]


def split_step(step: str) -> tuple[str, str]:
    """What the agent was shown just before a step, and the agent's own part, which is labelled."""
    own = _OWN_PART.search(step)
    if not own:
        return "", step
    return step[: own.start()].removesuffix("\n\n"), step[own.end() + 1 :]


def is_episode(steps: Sequence[str]) -> bool:
    """Whether these steps were written by `episode_text`."""
    return bool(steps) and all(_OWN_PART.search(step) for step in steps)


def request_in(prompt: str) -> str | None:
    """The user's last words in an episode's prompt. None if it is no such prompt."""
    _, *requests = _REQUEST.split(prompt)
    return requests[-1] if requests else None


def content_text(content: Any) -> str:
    """A message's content, which may be null, text, or a list of parts."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and all(map(_is_part, content)):
        return "\n".join(map(_part_text, content))
    return _json(content)


def _plain(message: Message) -> dict[str, Any]:
    said = (content_text(message.get(part)) for part in ("content", "refusal"))
    calls = [
        {
            "id": str(call_id or ""),
            "type": "function",
            "function": {"name": str(name), "arguments": arguments},
        }
        for call_id, name, arguments in _calls(message)
    ]
    others = {name: str(message.get(name) or "") for name in ("name", "tool_call_id")}
    thought = content_text(message.get("reasoning_content") or message.get("reasoning"))
    optional = {**others, "reasoning_content": thought, "tool_calls": calls}
    always = {"role": message["role"], "content": "\n\n".join(filter(None, said))}
    return always | {name: own for name, own in optional.items() if own}


def _is_part(part: Any) -> bool:
    return isinstance(part, str) or (isinstance(part, Mapping) and "type" in part)


def _part_text(part: Any) -> str:
    if isinstance(part, str):
        return part
    kind = str(part["type"])
    if any(medium in kind for medium in _MEDIA):
        return f"({kind})"
    text = part.get("text", part.get(kind))
    return text if isinstance(text, str) else _json(part)


def _message_text(message: Any, names: dict[str, Any]) -> str:
    """`names` gathers the tool of each call id, for observations that give only the id."""
    if not isinstance(message, Mapping):
        raise InputError("must be an object with a role")
    role = message.get("role")
    if not isinstance(role, str) or role not in _HEADINGS:
        raise InputError(f"its role must be one of {', '.join(_HEADINGS)}, not {role!r:.40}")
    text = content_text(message.get("content"))
    if role != "assistant":
        name = message.get("name") or names.get(str(message.get("tool_call_id") or ""))
        return _section(_HEADINGS[role], name, text)
    thought = content_text(message.get("reasoning_content") or message.get("reasoning"))
    said = "\n\n".join(filter(None, [thought, text, content_text(message.get("refusal"))]))
    sections = [_section("assistant", message.get("name"), said)]
    for call_id, name, arguments in _calls(message):
        if call_id:
            names[str(call_id)] = name
        sections.append(_section("call", name, arguments))
    return "\n".join(sections)


def _calls(message: Message) -> list[tuple[Any, Any, str]]:
    calls = message.get("tool_calls") or list(filter(None, [message.get("function_call")]))
    if not isinstance(calls, list) or not all(isinstance(call, Mapping) for call in calls):
        raise InputError("its tool_calls must be a list of objects")
    found = []
    for call in calls:
        function = call.get("function") or call
        if not isinstance(function, Mapping) or "name" not in function:
            raise InputError("a tool call must have a function with a name")
        arguments = function.get("arguments")
        if not isinstance(arguments, str):
            arguments = "" if arguments is None else _json(arguments)
        found.append((call.get("id"), function["name"], arguments))
    return found


def _section(heading: str, name: Any, text: str) -> str:
    title = f"[{heading}: {' '.join(str(name).splitlines())}]" if name else f"[{heading}]"
    # A backslash keeps a line of the text from passing for a heading.
    return "\n".join(filter(None, [title, _LIKE_A_HEADING.sub(r"\\", text)]))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
