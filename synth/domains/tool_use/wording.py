"""Remarks and calls as chat messages."""

import json
import re
from collections.abc import Sequence
from typing import Any

from synth.core.episodes import Message
from synth.domains.tool_use.notebook import Remark
from synth.domains.wording.english import sentence_case
from synth.domains.wording.phrasebook import Slot, Speaker

_SLOTS = {
    "": """rule_facts rule_questions rule_consent thanks agree refuse retry go_ahead welcome
        offer_more goodbye""",
    "role": "role",
    "today": "today",
    "limit": "rule_retries",
    "noun record": "open_record",
    "clause": "policy detail detail_when_asked wish option_wish agree_with_change wished setting",
    "goal": "request further_request aim open_target search decline failure left_alone",
    "it": "not_that recheck is_it",
    "best": "preference",
    "name id": "account",
    "goal name": "ask",
    "it id": "open_hit",
    "fact": "fact is_not_it answer recap",
    "fact clause": "rule_met rule_unmet wish_met wish_unmet",
    "nouns terms": "list_options",
    "nouns": "no_option",
    "name working total": "amount",
    "does": "act",
    "done": "done",
}
SLOTS = {slot: Slot(takes) for takes, slots in _SLOTS.items() for slot in slots.split()} | {
    "give_id": Slot("id", "name"),
    "give_id_again": Slot("id", "name"),
    "open_account": Slot("goal", "noun"),
    "open_first": Slot("it", "noun"),
    "open_next": Slot("it", "noun"),
    "open_link": Slot("fact", "noun"),
    "picked": Slot("it best facts", "nouns"),
    "propose": Slot("does", "details"),
}
_SPACE_AT_A_LINE_END = re.compile(r" *\n *")


def opening_messages(data: dict[str, Any], rng: Speaker) -> list[Message]:
    lines = [_sentences([own], rng) for own in data["system"]]
    slots = [own["slot"] for own in data["system"]]

    def part(*starts: str) -> list[str]:
        return [line for line, slot in zip(lines, slots, strict=True) if slot.startswith(starts)]

    rules = {"Rules": part("rule_"), "Policy": part("policy")}
    blocks = [" ".join(part("role", "today"))]
    for heading, listed in rules.items():
        blocks += [f"## {heading}", "\n".join(f"- {own}" for own in listed)] if listed else []
    system = "\n\n".join([*blocks, *part("open_record")])
    request = _sentences(data["request"], rng)
    return [{"role": "system", "content": system}, {"role": "user", "content": request}]


def step_messages(data: dict[str, Any], rng: Speaker) -> list[Message]:
    """What came in before the turn, and the turn."""
    messages: list[Message] = []
    if result := data.get("result"):
        answered = {"tool_call_id": result["id"], "name": result["name"]}
        messages.append({"role": "tool", **answered, "content": result["content"]})
    elif heard := data.get("heard"):
        messages.append({"role": "user", "content": _sentences(heard, rng)})
    turn: dict[str, Any] = {"role": "assistant", "content": _sentences(data["remarks"], rng)}
    if call := data.get("call"):
        arguments = json.dumps(call["arguments"], ensure_ascii=False)
        function = {"name": call["name"], "arguments": arguments}
        turn["tool_calls"] = [{"id": call["id"], "type": "function", "function": function}]
    return [*messages, turn]


def _sentences(remarks: Sequence[Remark], rng: Speaker) -> str:
    said = [rng.say(own["slot"], **own) for own in remarks]
    return _SPACE_AT_A_LINE_END.sub("\n", sentence_case(" ".join(said)))
