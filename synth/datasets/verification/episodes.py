"""Proofs read a row's prompt and completions, so its messages must be the very same episode."""

import json

from synth.core.episodes import episode_text
from synth.core.errors import InputError
from synth.verifiers.formal import Rejected
from synth.verifiers.rows import Row


def check_messages(row: Row, side: int) -> None:
    is_proved_as_episode = (row["formal"] or {}).get("text_check") == "episode"
    if row["messages"] is None and row["tools"] is None and not is_proved_as_episode:
        return
    if row["pair_id"] is not None and not is_proved_as_episode:
        raise Rejected("messages", "a pair of episodes needs the text check episode", side)
    try:
        messages = json.loads(row["messages"])
        episode = episode_text(messages, json.loads(row["tools"] or "null"))
    except (InputError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise Rejected("messages", f"messages or tools cannot be read: {error}", side) from None
    if (episode.prompt, episode.steps) != (row["prompt"], row["completions"]):
        cause = "messages and tools do not give the row's prompt and completions"
        raise Rejected("messages", cause, side)
    if is_proved_as_episode and episode.turns[-1] != len(messages) - 1:
        raise Rejected("messages", "messages goes on after the last step", side)
