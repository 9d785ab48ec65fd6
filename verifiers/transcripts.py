"""What an agent's episode shows, as the constants and terms that its proof may use.

A constant's name is its kind, a turn and a name, as in `seen3_price`. `KINDS` lists the kinds.
"""

import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any

from synth.verifiers.calls import HEADING
from synth.verifiers.formal import Rejected

KINDS = {
    "told": "Real",  # a value in the rules, or in the user's words just before the turn
    "read": "Bool",  # what those words mean, such as which change is asked for
    "seen": "Real",  # a value in the result that came just before the turn
    "failed": "Bool",  # whether that result is an error
    "schema": "Real",  # the names of the arguments that a tool takes
    "unseen": "Real",  # what the agent had no way to know, and no premise gives
    "arg": "Real",  # what belongs in an argument of the turn's call
    "known": "Bool",  # whether an argument that the agent may choose is among its choices
    "said": "Real",  # the true value of something that the turn states
    "found": "Bool",  # a conclusion that later turns rest on
    "may": "Bool",  # whether the rules allow the turn's call, or its kind of reply
}
CONSTANT = re.compile(rf"\b({'|'.join(KINDS)})([0-9]{{1,3}})_(\w+)")
# As `\btext_`, but a search for a pattern that opens with plain text is many times faster.
TEXT_CONSTANT = re.compile(r"text_(?<!\wtext_)\w*")
NO_SUCH_TOOL = "0.0"

_FIRST_TEXT_CODE = 900_000_001
_DATE, _TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}", r"[0-9]{2}:[0-9]{2}"
_QUANTITY = re.compile(rf"(?<!\w)(?:{_DATE}|{_TIME}|[0-9]{{1,30}})(?!\w)")
_DATE_OR_TIME = re.compile(f"({_DATE})|{_TIME}")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_]")
_CHECKSUM = re.compile(r"__[0-9a-f]{4}$")
_WORD_WITH_A_DIGIT = re.compile(r"(?<![a-z0-9])[a-z]*+[0-9][a-z0-9]*")
_SECTION = re.compile(f"^{HEADING}", re.MULTILINE)


@dataclass(frozen=True)
class Turn:
    """One step: what came in before it, and what the agent then wrote."""

    told: str
    result: str | None
    text: str
    tool: str | None
    arguments: dict[str, Any]

    @property
    def failed(self) -> bool:
        return (self.result or "").startswith("Error")


@lru_cache(maxsize=8192, typed=True)
def term_for(value: int | str) -> str:
    """Dates count days and times minutes, so that they can be compared. Other text is a name."""
    if isinstance(value, int):
        return f"{value}.0" if value >= 0 else f"(- {-value}.0)"
    if found := _DATE_OR_TIME.fullmatch(value):
        try:
            day = found[1] and date.fromisoformat(value).toordinal()
            return term_for(day or int(value[:2]) * 60 + int(value[3:]))
        except ValueError:  # There is no such day, so it is only text.
            pass
    plain = as_name(value)
    checksum = f"__{zlib.crc32(value.encode(errors='replace')) % 2**16:04x}"
    return f"text_{plain}{checksum * (plain != value or '__' in value)}"


def as_name(text: str) -> str:
    return _NOT_IN_A_NAME.sub("_", text)


# Twins share most of their terms, and several checks look at each.
@lru_cache(maxsize=4096)
def constants_in(term: str) -> list[tuple[str, str, int]]:
    """Each with its kind and its turn."""
    return [(own[0], own[1], int(own[2])) for own in CONSTANT.finditer(term)]


def background(terms: Iterable[str]) -> list[str]:
    """For each text constant, the term that sets it apart from all the others."""
    names = sorted({*TEXT_CONSTANT.findall(" ".join(terms))})
    return [f"(= {name} {code}.0)" for code, name in enumerate(names, _FIRST_TEXT_CODE)]


def declarations(terms: Sequence[str]) -> str:
    sorts = dict.fromkeys(TEXT_CONSTANT.findall(" ".join(terms)), "Real")
    sorts |= {name: KINDS[kind] for term in terms for name, kind, _ in constants_in(term)}
    return "".join(f"(declare-const {name} {sort})" for name, sort in sorts.items())


def signature(names: Iterable[str]) -> str:
    return term_for(" ".join(sorted(names)))


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """The name and term of each value in a result, and of each list's length."""
    if isinstance(value, list):
        yield f"{path}length", term_for(len(value))
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, own in value.items():
            yield from leaves(own, f"{path}{as_name(str(key))}_")
    elif type(value) in (int, str):
        yield path[:-1], term_for(value)


def shows(text: str, term: str) -> bool:
    if term.startswith("text_"):
        return _words_of(term) in _words(text)
    return term in _quantities(text)


def stray_value(text: str, terms: Iterable[str]) -> str | None:
    """A number, date or id in the text that is none of these values."""
    terms = set(terms)
    rest = _words(_QUANTITY.sub(lambda own: "" if _quantity(own[0]) in terms else own[0], text))
    names = " ".join(_words_of(term) for term in terms if term.startswith("text_")).split("_")
    return next((word for word in _WORD_WITH_A_DIGIT.findall(rest) if word not in names), None)


@lru_cache(maxsize=512)
def read_turn(step: str) -> Turn:
    """Raises `Rejected` unless it is one assistant turn with at most one call."""
    found = sections(step)
    if not re.fullmatch("(observation |user )?assistant( call)?", " ".join(s[0] for s in found)):
        raise Rejected("text", "a step is not one turn of an agent, with at most one call")
    parts = {heading: text for heading, _, text in found}
    heading, tool, text = found[-1]
    arguments = parsed(text) if heading == "call" else {}
    if not isinstance(arguments, dict) or (heading == "call" and not tool):
        raise Rejected("text", "a call must name a tool, and have an object as its arguments")
    if not all(type(own) in (int, str) for own in arguments.values()):
        raise Rejected("text", "an argument is neither text nor a whole number")
    tool = tool if heading == "call" else None
    return Turn(
        parts.get("user", ""), parts.get("observation"), parts["assistant"], tool, arguments
    )


@lru_cache(maxsize=2)
def read_prompt(prompt: str) -> tuple[str, dict[str, str]]:
    """The rules and the request, and the signature of each tool."""
    found = sections(prompt)
    lines = [line for heading, _, text in found if heading == "tools" for line in text.split("\n")]
    try:
        tools = [parsed(line)["function"] for line in lines]
        takes = {as_name(own["name"]): signature(own["parameters"]["required"]) for own in tools}
    except (KeyError, TypeError):
        raise Rejected(
            "text", "a tool of the prompt has no name or no required arguments"
        ) from None
    return "\n".join(text for heading, _, text in found if heading != "tools"), takes


def parsed(text: str) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def sections(text: str) -> list[tuple[str, str | None, str]]:
    """The heading, name and text of each message."""
    before, *parts = _SECTION.split(text)
    if before:
        raise Rejected("text", "a step or the prompt does not open with a heading")
    return [(parts[i], parts[i + 1], parts[i + 2].strip()) for i in range(0, len(parts), 3)]


@lru_cache(maxsize=64)
def _words(text: str) -> str:
    return f"_{as_name(text).lower()}_"


def _words_of(term: str) -> str:
    return f"_{_CHECKSUM.sub('', term.removeprefix('text_')).lower()}_"


@lru_cache(maxsize=64)
def _quantities(text: str) -> set[str]:
    return {*map(_quantity, _QUANTITY.findall(text))}


def _quantity(written: str) -> str:
    return term_for(int(written) if written.isdecimal() else written)
