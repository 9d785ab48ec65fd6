"""A stored chain's premises and claims in words, for critiques."""

import json

from synth.domains.logic.wording import concluded
from synth.domains.parts import Account, Given


def in_words(trace: str) -> tuple[list[Given], list[Account] | None]:
    """A trace of version 1 keeps no words for its steps, so it gives no accounts."""
    stored = json.loads(trace)
    givens = [
        Given(said.get("clause") or _quoted(said), f"premise {number}")
        for number, said in enumerate(stored["problem"]["premises"], start=1)
    ]
    if stored["version"] == 1:
        return givens, None
    return givens, [concluded(step["clause"], bool(step["claim"])) for step in stored["steps"]]


def _quoted(said: dict[str, str]) -> str:
    return f'"{said["sentence"].rstrip(".")}"' if said["sentence"] else said["formula"]
