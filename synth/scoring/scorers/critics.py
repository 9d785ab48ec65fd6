"""Scorers that ask a language model. Its replies are cached, so their scores need not be."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from synth.core.episodes import is_episode
from synth.core.seeding import small_seed
from synth.io.llm.base import Message, Request
from synth.io.llm.client import Client
from synth.io.llm.options import ModelOptions
from synth.io.llm.replies import Reply
from synth.scoring.scorers.base import Scorer, Scores, Solution
from synth.scoring.scorers.prompts import asking
from synth.scoring.scorers.questions import as_critique, follow_up, question, voted
from synth.scoring.scorers.verdicts import YES_OR_NO, verdict_in

UNREADABLE = "unreadable_verdict"
_WEIGHED = ("Yes", "No")
_SAMPLING_TEMPERATURE = 0.7


class CriticOptions(BaseModel):
    """`temperature` is by default 0 for one sample, and 0.7 for more."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    samples: Annotated[int, Field(ge=1, le=256)] = 1
    # As in ProcessBench. A model with less room gets what it has.
    max_tokens: Annotated[int, Field(ge=1)] = 8192
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    seed: int = 0
    # For a server that takes any prompt, however far past the model's context.
    max_characters: Annotated[int, Field(ge=1)] | None = None


class RPrmOptions(CriticOptions):
    samples: Annotated[int, Field(ge=1, le=256)] = 10


class _Asking(Scorer):
    def __init__(self, back_end: ModelOptions, options: CriticOptions) -> None:
        self._client, self._options = Client(back_end), options
        self._remarks: dict[str, str] = {}
        self._cut = 0

    def close(self) -> None:
        self._client.close()

    def _requests(self, prompt: Message, weigh: tuple[str, ...] | None = None) -> list[Request]:
        options = self._options
        default = _SAMPLING_TEMPERATURE * (options.samples > 1)
        return [
            Request(
                messages=(prompt,),
                seed=small_seed(options.seed, sample, prompt.content),
                max_tokens=options.max_tokens,
                temperature=default if options.temperature is None else options.temperature,
                weigh=weigh,
            )
            for sample in range(options.samples)
        ]

    def _ask(self, groups: Sequence[Sequence[Request]]) -> list[list[Reply]]:
        replies = self._client.ask([own for group in groups for own in group if self._fits(own)])
        self._cut += sum(reply.failure == "truncated" for reply in replies)
        if self._cut:
            limit = f"max_tokens={self._options.max_tokens} or the end of the model's context"
            self._remark("cut", f"{self._cut:,} of the critic's replies were cut off at {limit}")
        rest = iter(replies)
        too_long = Reply(failure="too_long")
        return [[next(rest) if self._fits(own) else too_long for own in group] for group in groups]

    def _fits(self, request: Request) -> bool:
        limit = self._options.max_characters
        return not limit or sum(len(message.content) for message in request.messages) <= limit

    def _remark(self, subject: str, text: str) -> None:
        self._remarks[subject] = text
        self.warnings = [*self._remarks.values()]


def _why_not(replies: Sequence[Reply]) -> str:
    """Why no reply gave a verdict."""
    return Counter(reply.failure or UNREADABLE for reply in replies).most_common(1)[0][0]


class Critic(_Asking):
    """One critique of the whole solution, by ProcessBench's protocol or an agent benchmark's."""

    _asked_again = 0

    def score_all(self, solutions: Sequence[Solution]) -> Iterator[Scores]:
        asked = [self._requests(question(own)) for own in solutions]
        first = self._ask(asked)
        # ProcessBench reads a reply that was cut like any other.
        critiques = [[reply.text or reply.so_far for reply in own] for own in first]
        second = self._ask([*map(self._follow_ups, solutions, asked, critiques)])
        for solution, replies, said, answers in zip(
            solutions, first, critiques, second, strict=True
        ):
            verdicts = [as_critique(own.text) for own in answers]
            yield voted(solution, verdicts or said) or _why_not(replies)

    def _follow_ups(
        self, solution: Solution, asked: Sequence[Request], critiques: Sequence[str]
    ) -> list[Request]:
        """Only of an episode, since by ProcessBench's protocol an unreadable verdict is a miss."""
        if not (is_episode(solution.steps) and any(critiques)) or voted(solution, critiques):
            return []
        self._asked_again += 1
        count = f"{self._asked_again:,}"
        self._remark("again", f"the critic gave no verdict on {count} traces, and was asked again")
        return [
            follow_up(solution, request, critique, more_tokens=6 * len(solution.steps))
            for request, critique in zip(asked, critiques, strict=True)
            if critique
        ]


class RPrm(_Asking):
    """Each step's score is the mean chance of Yes against No, after each of several critiques."""

    def score_all(self, solutions: Sequence[Solution]) -> Iterator[Scores]:
        asked = [
            self._requests(asking("r_prm", own.problem, own.steps[:index], step), _WEIGHED)
            for own in solutions
            for index, step in enumerate(own.steps)
        ]
        first = self._ask(asked)
        second = self._ask([[*self._follow_ups(*own)] for own in zip(asked, first, strict=True)])
        by_step = map(self._score, first, second)
        for solution in solutions:
            scores = [next(by_step) for _ in solution.steps]
            numbers = [score for score in scores if isinstance(score, float)]
            yield next((score for score in scores if isinstance(score, str)), numbers)

    def _follow_ups(self, asked: Sequence[Request], replies: Sequence[Reply]) -> Iterator[Request]:
        """A critique that ends without its verdict is asked for it."""
        for request, reply in zip(asked, replies, strict=True):
            if reply.text and not YES_OR_NO.search(reply.text):
                turns = (
                    *request.messages,
                    Message("assistant", reply.text),
                    asking("r_prm_follow_up"),
                )
                yield replace(request, messages=turns, max_tokens=16, temperature=0)

    def _score(self, critiques: Sequence[Reply], follow_ups: Sequence[Reply]) -> float | str:
        chances = [
            self._chance(found[-1][1], reply, is_last=found[-1][2] is not None)
            for reply in critiques
            if (found := list(YES_OR_NO.finditer(reply.text)))
        ]
        for reply in follow_ups:
            if len(words := re.findall(r"\b(Yes|No)\b", reply.text.replace("(Yes/No)", ""))) == 1:
                chances.append(self._chance(words[0], reply, is_last=True))
        return fmean(chances) if chances else _why_not(follow_ups or critiques)

    def _chance(self, word: str, reply: Reply, *, is_last: bool) -> float:
        if not reply.chances:
            cause = "the model gave no log-probabilities"
            self._remark("chances", f"{cause}, so each Yes counts 1 and each No 0")
        if not (reply.chances and is_last):
            return float(word == "Yes")
        return reply.chances.get("Yes", 0.0) / sum(reply.chances.values())


class Gprm(_Asking):
    """Judges the steps in turn, with its earlier verdicts and the later steps in view."""

    def score_all(self, solutions: Sequence[Solution]) -> list[Scores]:
        scores: list[list[float] | str] = [[] for _ in solutions]
        for index in range(max((len(own.steps) for own in solutions), default=0)):
            live = {
                place: so_far
                for place, so_far in enumerate(scores)
                if isinstance(so_far, list) and index < len(solutions[place].steps)
            }
            asked = [self._requests(_gprm_prompt(solutions[p], own)) for p, own in live.items()]
            for (place, so_far), replies in zip(live.items(), self._ask(asked), strict=True):
                said = (verdict_in("gprm", reply.text) for reply in replies)
                votes = [word == "CORRECT" for word in said if word]
                scores[place] = [*so_far, fmean(votes)] if votes else _why_not(replies)
        return [*scores]


def _gprm_prompt(solution: Solution, scores: Sequence[float]) -> Message:
    steps, index = solution.steps, len(scores)
    earlier = [(step, score >= 0.5) for step, score in zip(steps, scores, strict=False)]
    return asking("gprm", solution.problem, earlier, steps[index], steps[index + 1 :])
