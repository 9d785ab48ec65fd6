"""The model that writes solutions, whole or a step at a time."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from synth.core.config import Whole
from synth.core.seeding import small_seed
from synth.io.llm.base import Message, Request
from synth.io.llm.client import Client
from synth.io.llm.replies import Reply
from synth.scoring.scorers.prompts import asking
from synth.solutions.answers.steps import first_step, is_unfinished

_PARAGRAPH_END = "\n\n"
_SHARE = 0.45
_OFF_THE_GPU = re.compile(
    r"^(?:clean|position|length|longest|calculator|solver)(?:,|$)"
    r"|,endpoint=|,device=(?:cpu|cuda:[1-9])"
)


class Sampling(BaseModel):
    n: Annotated[Whole, Field(ge=1, le=1024)]
    temperature: Annotated[float, Field(ge=0, le=2)]
    max_tokens: Annotated[Whole, Field(ge=1)]
    seed: Annotated[Whole, Field(ge=0)]
    limit: Annotated[Whole, Field(ge=1)] | None


class Policy:
    """A reply that fails is an empty text, and is counted in `failures`."""

    def __init__(self, client: Client, sampling: Sampling) -> None:
        self._client, self._sampling = client, sampling
        self.failures: Counter[str] = Counter()

    @property
    def warnings(self) -> list[str]:
        return [f"{n:,} replies of the policy failed: {why}" for why, n in self.failures.items()]

    def solutions(self, problems: Sequence[str]) -> list[list[str]]:
        n = self._sampling.n
        requests = self._requests([asking("solve", own) for own in problems], n)
        return _in_groups(self._texts(self._client.ask(requests)), n)

    def next_steps(self, starts: Sequence[tuple[str, Sequence[str]]], n: int) -> list[list[str]]:
        """For each problem with its steps so far, `n` ways to go on."""
        requests = self._requests([asking("next_step", *start) for start in starts], n)
        replies = self._client.ask([replace(own, stop=(_PARAGRAPH_END,)) for own in requests])
        # A blank line may also follow a heading, or stand in a formula or a thought.
        again = [place for place, reply in enumerate(replies) if _stopped_early(reply)]
        longer = self._client.ask([requests[place] for place in again])
        for place, reply in zip(again, longer, strict=True):
            replies[place] = reply if reply.text else replies[place]
        return _in_groups([*map(first_step, self._texts(replies))], n)

    def _requests(self, prompts: Sequence[Message], n: int) -> list[Request]:
        sampling = self._sampling
        return [
            Request(
                messages=(prompt,),
                seed=small_seed(sampling.seed, sample, prompt.content),
                max_tokens=sampling.max_tokens,
                temperature=sampling.temperature,
            )
            for prompt in prompts
            for sample in range(n)
        ]

    def _texts(self, replies: Sequence[Reply]) -> list[str]:
        self.failures.update(reply.failure for reply in replies if reply.failure)
        return [reply.text for reply in replies]


def sharing_the_gpu(settings: dict[str, Any], scorer: object) -> dict[str, Any]:
    """The settings under which a policy in this process leaves room for the scorer.

    vLLM reserves its share of the whole GPU when it starts, by default nine tenths or more, and
    refuses to start if less is free. A scorer that runs on vLLM gets the same share.
    """
    needs_none = scorer is None or (isinstance(scorer, str) and _OFF_THE_GPU.search(scorer))
    if needs_none or settings.get("endpoints"):
        return settings
    return {**settings, "engine": {"gpu_memory_utilization": _SHARE, **settings.get("engine", {})}}


def _stopped_early(reply: Reply) -> bool:
    if reply.failure:
        return reply.failure in ("truncated", "empty")
    return is_unfinished(first_step(reply.text))


def _in_groups(texts: list[str], size: int) -> list[list[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]
