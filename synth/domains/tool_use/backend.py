"""The tools at work. Their state is plain JSON, so a row can be replayed without its world."""

import json
import zlib
from collections.abc import Mapping
from typing import Any, TypedDict

from synth.core.chains import Chain
from synth.core.errors import InputError

# A call that is at fault gets the first two. An outage gives a sound call any of the four.
BAD_REQUEST = "Error: invalid request"
NOT_FOUND = "Error: record not found"
UNAVAILABLE = "Error: service temporarily unavailable"
RATE_LIMITED = "Error: too many requests"

_HITS = 3


class Tool(TypedDict):
    kind: str  # get, search, filter or change
    table: str
    parameters: dict[str, str]  # the field that each one stands for
    sets: dict[str, Any]


class State(TypedDict):
    tools: dict[str, Tool]
    records: dict[str, dict[str, dict[str, Any]]]  # by table and id
    unlisted: list[str]  # the ids of other people's records, which no search finds
    outages: dict[str, str]  # by turn


class Backend:
    """One episode's view of a state. Like real tools, these enforce no policy."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._changed: dict[tuple[str, Any], dict[str, Any]] = {}

    def outage(self, turn: int, tool: str) -> str | None:
        message = self._state["outages"].get(str(turn))
        is_spared = message == NOT_FOUND and self._state["tools"][tool]["kind"] != "get"
        return None if is_spared else message

    def call(self, turn: int, name: str, arguments: Mapping[str, Any]) -> Any:
        """A record, a list of them, or an error message."""
        tool = self._state["tools"].get(name)
        if not tool or arguments.keys() != tool["parameters"].keys():
            return BAD_REQUEST
        if message := self.outage(turn, name):
            return message
        table, records = tool["table"], self._state["records"].get(tool["table"], {})
        fields = {field: arguments[parameter] for parameter, field in tool["parameters"].items()}
        if tool["kind"] == "filter":
            return [own for own in records.values() if fields.items() <= own.items()]
        if tool["kind"] == "search":
            return self._hits(table, *fields.popitem())
        place = table, fields[f"{table}_id"]
        if not (record := self._changed.get(place) or records.get(place[1])):
            return NOT_FOUND
        if tool["kind"] == "get":
            return record
        self._changed[place] = changed = record | fields | tool["sets"]
        return changed | {"reference": 100_000 + zlib.crc32(f"{turn}{place}".encode()) % 900_000}

    def _hits(self, table: str, label: str, query: str) -> list[dict[str, Any]]:
        """The records that share most words with the query, in the order of their ids."""
        records, words = self._state["records"][table], {*query.split()}
        labels = {
            id: own[label] for id, own in records.items() if id not in self._state["unlisted"]
        }
        ranked = sorted(labels, key=lambda id: len(words ^ {*labels[id].split()}))
        return [{f"{table}_id": id, label: labels[id]} for id in sorted(ranked[:_HITS])]


def observation(result: Any) -> str:
    return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)


def replay(row: Chain | Mapping[str, Any]) -> list[str]:
    """Run the calls of a `tool_use` row on its world's first state, and return what each gives."""
    stored = vars(row) if isinstance(row, Chain) else row
    try:
        backend = Backend(json.loads(stored["trace"])["problem"]["state"])
        turns = [own for own in json.loads(stored["messages"]) if own["role"] == "assistant"]
        return [
            observation(backend.call(turn, function["name"], json.loads(function["arguments"])))
            for turn, message in enumerate(turns)
            for function in (call["function"] for call in message.get("tool_calls") or ())
        ]
    except (AttributeError, KeyError, TypeError, ValueError):
        cause = "it needs the messages and trace of an episode in one of our worlds"
        raise InputError(f"row {stored.get('id')} cannot be replayed: {cause}") from None
