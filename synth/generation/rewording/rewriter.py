"""Pairs in, reworded pairs out, in order, with the back end kept busy."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from synth.core.chains import Pair
from synth.core.config import Config
from synth.domains.wording.reading import Unfaithful
from synth.generation.rewording import prompts
from synth.generation.rewording.passages import Passage, Script, words_changed
from synth.generation.rewording.tally import ACCEPTED, Tally
from synth.io.llm.base import Request
from synth.io.llm.client import Client, Usage, estimate
from synth.io.llm.options import ModelOptions
from synth.io.llm.replies import Reply
from synth.verifiers.formal import Rejected
from synth.verifiers.text import check_wording

# A step that is hardly touched would stand out among rewritten ones.
MIN_STEP_CHANGE = 0.1
# Pairs that may wait, finished, behind one that is slow.
MAX_WAITING = 5000


@dataclass
class _Job:
    script: Script
    rewrites: dict[Passage, str] = field(default_factory=dict)
    # Each reply's passage and verdict.
    verdicts: list[tuple[Passage, str]] = field(default_factory=list)
    outcome: str | None = None


class Rewriter:
    def __init__(self, config: Config, options: ModelOptions, *, on_ray: bool = False) -> None:
        self._config, self._options, self._on_ray = config, options, on_ray
        self._client: Client | None = None
        self._tally = Tally()

    @property
    def is_open(self) -> bool:
        return self._client is not None

    @property
    def inputs(self) -> dict[str, str]:
        """For the manifest: the engine settings that choose the weights."""
        _, *chosen = self._options.identity
        return {"the weights": ", ".join(chosen)} if chosen else {}

    def on_ray(self) -> "Rewriter":
        return Rewriter(self._config, self._options, on_ray=True)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_client": None}

    def close(self) -> None:
        """Frees the model. It is started again if more is asked."""
        if self._client:
            self._client.close()
        self._client = None

    def stream(self, pairs: Iterable[Pair], wanted: int | None = None) -> Iterator[Pair]:
        """Takes no more of `pairs` than it needs to give `wanted`."""
        client = self._client = self._client or Client(self._options, on_ray=self._on_ray)
        self._tally, client.usage = Tally(), Usage()
        try:
            yield from self._stream(client, self._tally, pairs, wanted)
        except (Exception, KeyboardInterrupt):
            # Requests may be lost or servers given up on, so the next stream starts afresh.
            self.close()
            raise

    def _stream(
        self, client: Client, tally: Tally, pairs: Iterable[Pair], wanted: int | None
    ) -> Iterator[Pair]:
        source, jobs, given = iter(pairs), deque[_Job](), 0
        while True:
            room = len(jobs) < MAX_WAITING and (wanted is None or given + len(jobs) < wanted)
            if jobs and jobs[0].outcome:
                if pair := self._finish(jobs.popleft(), tally):
                    given += 1
                    yield pair
            elif room and (client.has_room or not jobs) and (pair := next(source, None)):
                jobs.append(_Job(Script(pair)))
                self._ask(client, jobs[-1], attempt=0)
            elif jobs:
                client.wait()
            else:
                return

    def require_some_success(self) -> None:
        """Raises `SynthError` if the latest stream accepted almost nothing."""
        self._tally.require_some_success()

    def counts(self) -> Counter[str]:
        """Of the latest stream, as a `Tally` holds them."""
        assert self._client is not None
        tally = Tally(self._tally.counts.copy())
        for name, amount in vars(self._client.usage).items():
            tally.add("usage", name, amount)
        return tally.counts

    def estimate(self, sample: Iterable[Pair], pairs: int) -> dict[str, int]:
        """The cost of `pairs` pairs like the sample, if every first reply is accepted."""
        scripts = [Script(pair) for pair in sample]
        # With their formulas locked, the two chains often ask the same, which is sent once.
        exchanges = {
            self._request(script, passage, 0): passage.shown
            for script in scripts
            for passage in script.passages
        }
        usage = estimate(exchanges.items())
        return {name: round(n * pairs / max(len(scripts), 1)) for name, n in asdict(usage).items()}

    def _request(self, script: Script, passage: Passage, attempt: int) -> Request:
        chain, temperature = script.pair.correct, self._config.temperature
        return prompts.request(chain.domain, passage, chain.pair_id, attempt, temperature)

    def _ask(self, client: Client, job: _Job, attempt: int) -> None:
        """A pair goes in rounds, so that what is asked never depends on the order of replies."""
        missing = [passage for passage in job.script.passages if passage not in job.rewrites]
        if not job.script.readable:
            job.outcome = "unreadable_original"
        elif not missing:
            job.outcome = ACCEPTED
        elif attempt == self._config.attempts:
            job.outcome = next(v for p, v in reversed(job.verdicts) if p == missing[0])
        else:
            requests = [self._request(job.script, passage, attempt) for passage in missing]
            client.submit(requests, partial(self._judge, client, job, attempt, missing))

    def _judge(
        self, client: Client, job: _Job, attempt: int, asked: list[Passage], replies: list[Reply]
    ) -> None:
        for passage, reply in zip(asked, replies, strict=True):
            text = passage.unlocked(" ".join(reply.text.split()))
            verdict = reply.failure or judge(passage, text)
            job.verdicts.append((passage, verdict))
            if verdict == ACCEPTED:
                job.rewrites[passage] = text
        self._ask(client, job, attempt + 1)

    def _finish(self, job: _Job, tally: Tally) -> Pair | None:
        script, outcome = job.script, job.outcome
        for passage, verdict in job.verdicts:
            role = "wrong_step" if passage == script.wrong_step else "sound_step"
            tally.add("problem" if passage.kind == "statement" else role, verdict)
        if outcome == ACCEPTED:
            pair = script.reworded(job.rewrites, self._options.model)
            outcome = _verifier_verdict(pair)
        tally.add_pair(str(outcome))
        if outcome != ACCEPTED:
            return script.pair if self._config.on_reject == "keep" else None
        for texts in zip(_texts(script.pair), _texts(pair), strict=True):
            changed, words = words_changed(*texts)
            tally.add("words", "changed", changed)
            tally.add("words", "all", words)
        return pair


def judge(passage: Passage, rewrite: str) -> str:
    """`ACCEPTED`, or the reason why not."""
    # Checked first, so that the guard's patterns never run on a text without bound.
    if len(rewrite) > 2 * len(passage.text) + 60:
        return "too_wordy"
    if rewrite[:1].islower():
        return "unfinished"
    try:
        passage.check(rewrite)
    except Unfaithful as rejection:
        return rejection.reason
    changed, words = words_changed(passage.text, rewrite)
    return "unchanged" if passage.kind == "step" and changed < MIN_STEP_CHANGE * words else ACCEPTED


def _verifier_verdict(pair: Pair) -> str:
    """The proof stands, since `formal` is untouched. What `synth verify` asks of text is asked."""
    try:
        for chain in (pair.correct, pair.corrupted):
            check_wording(chain, chain.first_error)
    except Rejected as rejection:
        return f"verifier_{rejection.reason}"
    error = slice(pair.corrupted.first_error, pair.corrupted.first_error + 1)
    same = pair.correct.completions[error] == pair.corrupted.completions[error]
    return "verifier_same_text" if same else ACCEPTED


def _texts(pair: Pair) -> list[str]:
    return [pair.correct.prompt, *pair.correct.completions, *pair.corrupted.completions]
