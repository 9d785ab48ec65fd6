"""What goes to a back end, and what comes back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

# Why a back end has no completion for a request. These are never cached: they may pass.
Refusal = Literal["too_long", "timeout", "rate_limited", "server_error"]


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
    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion | Refusal]]:
        """Each request's index and outcome, as it arrives. Raises `SynthError` if it must stop."""

    def close(self) -> None: ...
