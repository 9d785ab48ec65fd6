"""What goes to a back end, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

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


class Backend(Protocol):
    """Takes requests at any time, so that it need never run dry between batches."""

    def submit(self, key: str, request: Request) -> None: ...

    def collect(self) -> list[tuple[str, Completion | Refusal]]:
        """Waits for one or more outcomes. Raises `SynthError` if no more can come."""

    def close(self) -> None: ...
