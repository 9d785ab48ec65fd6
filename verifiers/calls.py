"""The check `call`: a step of an agent is invalid if it makes a call that cannot be right.

It reads the tools from the prompt and the calls from the step, as `core/episodes.py` writes them.
A call that passes may still be the wrong thing to do, so this check proves no step valid.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

HEADING = r"\[(system|tools|user|assistant|observation|call)(?:: (.*))?\]$"
_HEADING = re.compile(f"^{HEADING}", re.MULTILINE)
# OpenAI's models know their tools by these names too.
_PREFIX, _PARALLEL = "functions.", "multi_tool_use.parallel"


class BadCall(NamedTuple):
    reason: str
    cause: str


def bad_call(prompt: str, steps: Sequence[str], step: int) -> BadCall | None:
    """The first in the step. With no list of tools, nothing is said of names and schemas."""
    tools = _tools(prompt)
    for name, text in _sections(steps[step], "call"):
        schemas = [schema for own, schema in tools if name in (own, f"{_PREFIX}{own}")]
        if not schemas and _is_unknown(name, tools, [prompt, *steps[: step + 1]]):
            return BadCall("unknown_tool", f"calls {name!r:.60}, which is none of the tools")
        try:
            arguments = json.loads(text or "{}", strict=False)
        except json.JSONDecodeError as error:
            cause = f"gives {name!r:.60} arguments that are not JSON: {error.msg}"
            return BadCall("malformed_arguments", cause)
        except (ValueError, RecursionError):
            continue
        if len(schemas) == 1 and (broken := _breach(arguments, schemas[0])):
            return BadCall("broken_schema", f"breaks the schema of {name!r:.60} at {broken}")
    return None


def _breach(arguments: Any, schema: Any) -> str | None:
    # Only here, since the library is slow to import and most rows have no calls.
    from synth.verifiers.schemas import breach

    with suppress(TypeError, ValueError, RecursionError):  # A log may have encoded them twice.
        arguments = json.loads(arguments)
    return breach({} if arguments is None else arguments, schema)


def _is_unknown(name: str, tools: Sequence[tuple[Any, Any]], seen: Sequence[str]) -> bool:
    """A built-in tool has no name in the list, and a message may bring a new tool."""
    if not tools or name == _PARALLEL or not all(own for own, _ in tools):
        return False
    offered = re.compile(rf"""name\\?["']: ?\\?["']{re.escape(name)}\\?["']""")
    return not any(map(offered.search, seen))


@lru_cache(maxsize=1)
def _tools(prompt: str) -> list[tuple[Any, Any]]:
    """Each one's name and schema. Either is None if it cannot be read."""
    return [_tool(line) for _, text in _sections(prompt, "tools") for line in text.split("\n")]


def _tool(line: str) -> tuple[Any, Any]:
    with suppress(ValueError, RecursionError, AttributeError):
        tool = json.loads(line)
        tool = tool.get("function") or tool
        schemas = (tool.get(key) for key in ("parameters", "input_schema", "inputSchema"))
        return tool.get("name"), next(filter(None, schemas), None)
    return None, None


def _sections(text: str, kind: str) -> Iterator[tuple[str, str]]:
    """The name and the text under each heading of this kind."""
    _, *parts = _HEADING.split(text)
    for own, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if own == kind:
            yield name or "", body.strip()
