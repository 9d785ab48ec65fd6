"""Labels for the steps of an episode whose calls cannot be right."""

from collections.abc import Sequence
from typing import Any

from synth.core.episodes import Message, episode_text
from synth.solutions.refuting import Proofs
from synth.verifiers.calls import bad_call
from synth.verifiers.formal import Formal


def prove_episode(messages: Sequence[Message], tools: Sequence[Any] | None = None) -> Proofs:
    """A label for each assistant turn: False or None. It holds for the text of `episode_text`."""
    episode = episode_text(messages, tools)
    steps = range(len(episode.steps))
    refuted = [bad_call(episode.prompt, episode.steps, step) for step in steps]
    formal = Formal(
        declarations="",
        background=[],
        premises=[],
        claims=["true" for _ in steps],
        goal="true",
        checks=["call" if bad else "unread" for bad in refuted],
        uses_premises=[[] for _ in steps],
        uses_steps=[[] for _ in steps],
    )
    return Proofs(formal, [False if bad else None for bad in refuted])
