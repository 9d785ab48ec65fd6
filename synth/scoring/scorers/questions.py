"""What `critic` is asked of a whole solution or episode, and the scores that its answers give."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from synth.io.llm.base import Message, Request
from synth.io.tables.agent_formats import (
    ERROR_BENCH,
    ERROR_TYPES,
    PROCESS_BENCH,
    WHO_AND_WHEN,
    Blame,
)
from synth.scoring.scorers.base import Blaming, Solution
from synth.scoring.scorers.prompts import asking, asking_of_agent
from synth.scoring.scorers.verdicts import verdict_in
from synth.solutions.answers.markup import without_thoughts

_VERDICT_TOKENS = 64
T = TypeVar("T")

_SCORES = {"good": 1.0, "neutral": 0.5, "wrong": 0.0}
_RATING = re.compile(r"paragraph[ _]?(\d{1,6})[\s*>:=-]+(good|neutral|wrong)\b", re.I | re.A)
_CAUSE = re.compile(r"\b(module|type)\**:[\s*`]*([a-z][a-z_ -]*)", re.I)


def question(solution: Solution) -> Message:
    problem, steps = solution.problem, solution.steps
    if solution.format == ERROR_BENCH:
        return asking_of_agent("failure_and_cause", problem, steps, [*ERROR_TYPES.items()])
    if solution.format == WHO_AND_WHEN:
        return asking_of_agent("failure_of_team", problem, steps)
    if solution.format == PROCESS_BENCH:
        return asking_of_agent("ratings", problem, steps)
    return asking("critic", problem, steps)


def follow_up(solution: Solution, asked: Request, critique: str, more_tokens: int = 0) -> Request:
    """Asks a critic that has written `critique` for the verdict alone, in a schema."""
    steps = len(solution.steps)
    has_failed = solution.format in (ERROR_BENCH, WHO_AND_WHEN)
    fields: dict[str, Any] = {"paragraph": {"enum": [*range(0 if has_failed else -1, steps)]}}
    if solution.format == PROCESS_BENCH:
        exactly = {"minItems": steps, "maxItems": steps}
        fields = {"ratings": {"type": "array", "items": {"enum": [*_SCORES]}, **exactly}}
    if solution.format == ERROR_BENCH:
        types = dict.fromkeys(name for own in ERROR_TYPES.values() for name in own)
        fields |= {"module": {"enum": [*ERROR_TYPES]}, "type": {"enum": [*types]}}
    closed = {"required": [*fields], "additionalProperties": False}
    prompt = asking_of_agent("follow_up", fields, steps - 1)
    return replace(
        asked,
        messages=(*asked.messages, Message("assistant", critique), prompt),
        max_tokens=_VERDICT_TOKENS + more_tokens,
        temperature=0,
        schema={"type": "object", "properties": fields, **closed},
        may_think=False,
    )


def as_critique(answer: str) -> str:
    """The answer to a follow-up, as a critique would have ended."""
    said = json.loads(answer or "{}")
    ratings = said["ratings"] if isinstance(said.get("ratings"), list) else []
    lines = [f"Paragraph {step}: {own}" for step, own in enumerate(ratings)]
    lines += [f"{part}: {said[part]}" for part in ("module", "type") if part in said]
    return "\n".join([*lines, rf"\boxed{{{said.get('paragraph')}}}"])


def voted(solution: Solution, critiques: Sequence[str]) -> list[float] | None:
    """What most of the critiques say. None if none of them can be read."""
    steps = range(len(solution.steps))
    if solution.format == PROCESS_BENCH:
        rated = [own for own in map(_ratings, critiques) if own.keys() >= set(steps)]
        return [_commonest(own[step] for own in rated) for step in steps] if rated else None
    indices = {str(index): index for index in (-1, *steps)}
    read = [(indices[own], c) for c in critiques if (own := verdict_in("critic", c)) in indices]
    if not read:
        return None
    error = _commonest(index for index, _ in read)
    scores = [float(step != error) for step in steps]
    if solution.format != ERROR_BENCH:
        return scores
    return Blaming(scores, _commonest(_cause(text) for index, text in read if index == error))


def _ratings(critique: str) -> dict[int, float]:
    said = _RATING.findall(without_thoughts(critique))
    return {int(step): _SCORES[word.casefold()] for step, word in said}


def _cause(critique: str) -> Blame:
    said = {part.casefold(): name for part, name in _CAUSE.findall(without_thoughts(critique))}
    return Blame.of(module=said.get("module"), type=said.get("type"))


def _commonest(votes: Iterable[T]) -> T:
    return Counter(votes).most_common(1)[0][0]
