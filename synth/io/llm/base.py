"""What goes to a back end, and what comes back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

LIKELIEST_TOKENS = 20

# Why a back end has no completion for a request. These are never cached: they may pass.
Refusal = Literal["too_long", "filtered", "timeout", "rate_limited", "server_error"]


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, kw_only=True)
class Request:
    """One chat to continue. What requests share should come first, for the prefix cache."""

    messages: tuple[Message, ...]
    seed: int
    max_tokens: int
    temperature: float
    # The JSON schema of an object. A server may ignore it, so callers still validate.
    schema: Mapping[str, Any] | None = None
    stop: tuple[str, ...] | None = None
    # Words whose chances are wanted, at the last place where the reply has one of them.
    weigh: tuple[str, ...] | None = None
    # False where `max_tokens` has room for the reply alone.
    may_think: bool = True

    @property
    def chat(self) -> list[dict[str, str]]:
        return [message._asdict() for message in self.messages]


@dataclass(frozen=True)
class Completion:
    """What the model wrote, untouched."""

    text: str
    truncated: bool
    prompt_tokens: int
    reply_tokens: int
    chances: dict[str, float] | None = None


def chances_of(
    words: Sequence[str] | None, tokens: Sequence[tuple[str, Sequence[tuple[str, float]]]]
) -> dict[str, float] | None:
    """`tokens` has each token of a reply, with the likeliest there and their log-probabilities."""
    for token, likeliest in reversed(tokens):
        if words and token.strip() in words:
            found = {w: sum(math.exp(p) for own, p in likeliest if own.strip() == w) for w in words}
            return found if any(found.values()) else None
    return None


class Backend(Protocol):
    """Takes requests at any time, so that it need never run dry between batches."""

    def submit(self, key: str, request: Request) -> None: ...

    def collect(self) -> list[tuple[str, Completion | Refusal]]:
        """Waits for one or more outcomes. Raises `SynthError` if no more can come."""

    def close(self) -> None: ...
