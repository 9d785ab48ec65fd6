"""The model that writes solutions, whole or a step at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from synth.config import Whole
from synth.llm.base import Message, Request
from synth.llm.client import Client
from synth.scoring.prompts import asking
from synth.seeding import small_seed

_PARAGRAPH_END = "\n\n"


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
        return [*self._sample([asking("solve", own) for own in problems], self._sampling.n, None)]

    def next_steps(self, starts: Sequence[tuple[str, Sequence[str]]], n: int) -> list[list[str]]:
        """For each problem with its steps so far, `n` ways to go on."""
        prompts = [asking("next_step", *start) for start in starts]
        sampled = self._sample(prompts, n, (_PARAGRAPH_END,))
        # Not every server honours the stop.
        return [[text.partition(_PARAGRAPH_END)[0] for text in texts] for texts in sampled]

    def _sample(
        self, prompts: Sequence[Message], n: int, stop: tuple[str, ...] | None
    ) -> Iterator[list[str]]:
        sampling = self._sampling
        requests = [
            Request(
                messages=(prompt,),
                seed=small_seed(sampling.seed, sample, prompt.content),
                max_tokens=sampling.max_tokens,
                temperature=sampling.temperature,
                stop=stop,
            )
            for prompt in prompts
            for sample in range(n)
        ]
        replies = self._client.ask(requests)
        self.failures.update(reply.failure for reply in replies if reply.failure)
        return ([own.text for own in replies[at : at + n]] for at in range(0, len(replies), n))
