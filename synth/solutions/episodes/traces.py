"""An agent's trace in a row of a user's file, brought into the OpenAI chat shape."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from synth.core.episodes import Episode, episode_text
from synth.core.errors import InputError
from synth.io.tables.cells import as_list, as_mapping
from synth.io.tables.columns import CHAT, Cell, as_messages, find

# Whatever chat these hold is an agent's.
_TRAJECTORY = ("traj", "trajectory")
_TOOLS = ("tools", "functions", "available_tools")
# Other fields, such as times and ratings, are no part of the chat.
_KEPT = {"role", "content", "name", "tool_calls", "tool_call_id", "function_call", "refusal"}
_KEPT |= {"reasoning", "reasoning_content"}
_ROLES = {
    **dict.fromkeys(["gpt", "ai", "model", "agent"], "assistant"),
    **dict.fromkeys(["observation", "ipython", "function_response"], "tool"),
    "human": "user",
}


@dataclass(frozen=True)
class Trace:
    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]] | None
    episode: Episode


def find_trace(row: Mapping[str, Any]) -> Trace | None:
    """None if the row has no chat, or a plain one with no tools, calls or observations.

    A trace that cannot be read raises `InputError`, which names the column and the message.
    """
    trajectory, tools = find(row, _TRAJECTORY), find(row, _TOOLS)
    if not (chat := find(row, CHAT) or trajectory):
        return None
    listed = _tools(tools) if tools else None
    # Some files of plain solutions call them trajectories.
    is_trajectory = chat == trajectory and as_messages(chat.value)
    if not (listed or is_trajectory or _has_calls(chat.value)):
        return None
    try:
        turns = enumerate(as_list(chat.value))
        messages = [own for index, turn in turns for own in _messages(turn, index)]
        return Trace(messages, listed, episode_text(messages, listed))
    except ValueError as error:
        raise InputError(f"{chat.column}: {error}") from None


def _has_calls(cell: object) -> bool:
    with suppress(ValueError):
        return any(map(_uses_tools, as_list(cell)))
    return False


def _tools(cell: Cell) -> list[dict[str, Any]] | None:
    """Parquet gives each tool the fields of all the others, as nulls."""
    from synth.verifiers.schemas import without_nulls

    try:
        return [_tool(without_nulls(as_mapping(tool))) for tool in as_list(cell.value)] or None
    except ValueError as error:
        raise InputError(f"{cell.column}: {error}") from None


def _tool(tool: dict[str, Any]) -> dict[str, Any]:
    if "function" in tool or "name" not in tool:
        return tool
    names = {"input_schema": "parameters", "inputSchema": "parameters"}
    function = {names.get(key, key): own for key, own in tool.items() if key != "type"}
    return {"type": "function", "function": function}


def _role(turn: Mapping[str, Any]) -> str:
    role = str(turn.get("role") or turn.get("from") or "").strip().casefold()
    return _ROLES.get(role, role)


def _blocks(turn: Mapping[str, Any], kind: str) -> list[dict[str, Any]]:
    parts = turn["content"] if isinstance(turn.get("content"), list) else []
    return [part for part in parts if isinstance(part, dict) and part.get("type") == kind]


def _uses_tools(turn: Any) -> bool:
    return isinstance(turn, Mapping) and bool(
        _role(turn) in ("tool", "function", "function_call")
        or turn.get("tool_calls")
        or turn.get("function_call")
        or _blocks(turn, "tool_use")
    )


def _messages(turn: Any, index: int) -> Iterator[dict[str, Any]]:
    """Also from ShareGPT's shape, and from Anthropic's, where a turn may hold several results."""
    if not isinstance(turn, Mapping):
        raise ValueError(f"message {index}: must be an object with a role")
    message = {k: own for k, own in turn.items() if own is not None and k in _KEPT}
    message |= {"role": _role(turn), "content": turn.get("content", turn.get("value"))}
    calls, results = _blocks(message, "tool_use"), _blocks(message, "tool_result")
    try:
        if message["role"] == "function_call":
            call = {"type": "function", "function": as_mapping(message["content"])}
            message |= {"role": "assistant", "content": None, "tool_calls": [call]}
        elif isinstance(message.get("tool_calls"), str):
            message["tool_calls"] = as_list(message["tool_calls"] or [])
    except ValueError as error:
        raise ValueError(f"message {index}: {error}") from None
    for result in results:
        call_id = result.get("tool_use_id")
        yield {"role": "tool", "tool_call_id": call_id, "content": result.get("content")}
    if calls or results:
        message["content"] = [own for own in message["content"] if own not in calls + results]
    if calls:
        message["tool_calls"] = [*map(_call, calls)]
    if message["content"] or not results:
        yield message


def _call(block: Mapping[str, Any]) -> dict[str, Any]:
    function = {"name": block.get("name"), "arguments": block.get("input")}
    return {"id": block.get("id"), "type": "function", "function": function}
