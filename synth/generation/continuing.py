"""A model finishes the pairs from real solutions whose error could not be carried on.

It continues both chains, asked alike and held to the same rules, or its voice would mark the
corrupted one. Its steps get no label.
"""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice, tee
from typing import Any, NamedTuple

from synth.core.chains import Chain, Pair
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.core.seeding import small_seed
from synth.formulas.numerals import Exact
from synth.generation.batches import Batch
from synth.generation.going_on import going_on, repeats_the_order
from synth.generation.rewording.rewriter import MAX_WAITING, Rewriter
from synth.io.llm.base import Request
from synth.io.llm.client import Client, estimate
from synth.io.llm.replies import Reply
from synth.io.storage.schema import from_table, to_table
from synth.solutions.answers import same_answer
from synth.solutions.endings import ending_of
from synth.solutions.injection.numerals import find_numerals, spelled_numbers
from synth.solutions.injection.reading import answer_of
from synth.solutions.injection.steps import GAP, MAX_STEPS, read_steps
from synth.verifiers.rows import CONTINUED_FORMAL, CONTINUED_STEP
from synth.verifiers.spans import shows_answer

_MAX_TOKENS = 1024


class _Result(NamedTuple):
    pair: Pair
    # Why the pair still ends early, if the model was asked.
    refusal: str | None = None


class Continuer(Rewriter):
    """It holds its model as a `Rewriter` does, but only adds to the text, and drops no pair."""

    def on_ray(self) -> "Continuer":
        return Continuer(self._config, self._options, on_ray=True)

    def stream(self, pairs: Iterable[Pair], wanted: int | None = None) -> Iterator[Pair]:
        return (result.pair for result in self._results(islice(pairs, wanted)))

    def batches(
        self, batches: Iterable[Batch], wanted: int | None, show: Callable[[int], object]
    ) -> Iterator[Batch]:
        """As a stage of a run. A refusal counts among its outcome's `redraws`."""
        # One stream runs through all batches, or the server would run dry at the end of each.
        leading, following = tee(_up_to(batches, wanted))
        results, done = self._results(p for own in leading for p in from_table(own.table)), 0
        for batch in following:
            pairs, outcomes = list[Pair](), [*batch.outcomes]
            places = [place for place, own in enumerate(outcomes) if own.has_pair]
            for place, result in zip(places, results, strict=False):
                pairs.append(result.pair)
                if result.refusal:
                    outcomes[place] = outcomes[place]._replace(redraws={result.refusal: 1})
                show(done := done + 1)
            yield Batch(to_table(pairs), outcomes)

    def estimate(self, sample: Iterable[Pair], pairs: int) -> dict[str, int]:
        """`sample` is all the pairs. A reply is taken to be as long as its prompt."""
        requests = (request for pair in sample for request in _requests(pair, self._config))
        return asdict(estimate((own, own.messages[0].content) for own in requests))

    def _results(self, pairs: Iterable[Pair]) -> Iterator[_Result]:
        """In order, with the back end kept busy."""
        client = self._client = self._client or Client(self._options, on_ray=self._on_ray)
        source, waiting = iter(pairs), deque[tuple[Pair, list[Reply]]]()
        try:
            while True:
                has_room = not waiting or (client.has_room and len(waiting) < MAX_WAITING)
                if waiting and (waiting[0][0].correct.complete or waiting[0][1]):
                    yield _result(*waiting.popleft(), self._config)
                elif has_room and (pair := next(source, None)):
                    waiting.append((pair, []))
                    client.submit(_requests(pair, self._config), waiting[-1][1].extend)
                elif waiting:
                    client.wait()
                else:
                    return
        except (Exception, KeyboardInterrupt):
            # Requests may be lost or servers given up on, so the next stream starts afresh.
            self.close()
            raise


def _up_to(batches: Iterable[Batch], wanted: int | None) -> Iterator[Batch]:
    taken = 0
    for whole in batches:
        yield (batch := whole.cut(wanted - taken)[0] if wanted else whole)
        if (taken := taken + len(batch.table) // 2) == wanted:
            return


def _requests(pair: Pair, config: Config) -> list[Request]:
    return [
        Request(
            messages=(going_on(own.prompt, own.completions),),
            seed=small_seed(own.pair_id),
            max_tokens=_MAX_TOKENS,
            temperature=config.temperature,
        )
        for own in (pair.correct, pair.corrupted)
        if not own.complete
    ]


def _result(pair: Pair, replies: Sequence[Reply], config: Config) -> _Result:
    if not replies:
        return _Result(pair)
    most = config.steps[1] if config.steps else MAX_STEPS
    try:
        right = _continued(pair.correct, pair.corrupted, replies[0], most)
        wrong = _continued(pair.corrupted, pair.correct, replies[1], most)
    except Redraw as refusal:
        return _Result(pair, refusal.reason)
    # The model has then mended the error in silence, or has not used the step at all.
    sound_answers = filter(None, (right.answer, right.gold_answer))
    if any(same_answer(own, str(wrong.answer)) for own in sound_answers):
        return _Result(pair, "same_answer")
    return _Result(Pair(replace(right, first_error=None), wrong))


def _continued(chain: Chain, twin: Chain, reply: Reply, most_steps: int) -> Chain:
    """Raises `Redraw` if the reply cannot be used."""
    if reply.failure:
        raise Redraw(reply.failure)
    if repeats_the_order(reply.text):
        raise Redraw("echo")
    text = _without_echo(reply.text, chain.completions)
    steps = [*read_steps(text).texts]
    answer = answer_of(text)
    if not (answer and ending_of(text).announced and shows_answer(steps, answer)):
        raise Redraw("no_final_answer")
    if _values_in(text) & _own_values(twin, chain):
        raise Redraw("old_value")
    if len(chain.completions) + len(steps) > most_steps:
        raise Redraw("too_large")

    def extended(held: object, values: dict[str, Any]) -> dict[str, Any]:
        return {name: [*getattr(held, name), *[own] * len(steps)] for name, own in values.items()}

    return replace(
        chain,
        **extended(chain, CONTINUED_STEP),
        formal=replace(chain.formal, **extended(chain.formal, CONTINUED_FORMAL)),
        completions=[*chain.completions, *steps],
        answer=answer,
        complete=True,
    )


def _without_echo(text: str, given: Sequence[str]) -> str:
    """A model may first copy out some of the steps that it was given."""
    for step in given:
        text = text.removeprefix(step).lstrip()
    return text


def _own_values(chain: Chain, twin: Chain) -> set[Exact]:
    """The sizes of the values that this chain claims, and its twin does not."""
    traces = (json.loads(own.trace)["steps"] for own in (chain, twin))
    shown = [
        text[slice(*span)]
        for text, *step in zip(chain.completions, *traces, chain.formal.spans or (), strict=True)
        for one, other, span in zip(*step, strict=True)
        if one != other
    ]
    return {own.value for own in find_numerals(GAP.join(shown))}


def _values_in(text: str) -> set[Exact]:
    return {*(own.value for own in find_numerals(text)), *spelled_numbers(text)}
