"""Pairs in, reworded pairs out, in order, with the back end kept busy."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from synth.core.chains import Pair
from synth.core.config import Config
from synth.core.publishing import public_name
from synth.formulas.prose import find_relations
from synth.formulas.tree import Formula
from synth.generation.rewording import prompts
from synth.generation.rewording.guard import difference
from synth.generation.rewording.passages import Line, Script, steps_of, words_changed
from synth.generation.rewording.salvage import salvaged
from synth.generation.rewording.tally import ACCEPTED, Tally
from synth.io.llm.base import Request
from synth.io.llm.client import Client, Usage, estimate
from synth.io.llm.options import ModelOptions
from synth.io.llm.replies import Reply
from synth.verifiers.formal import Rejected
from synth.verifiers.text import check_wording

# With fewer of its lines or its words changed, it is a copy and no rewrite.
MIN_LINES, MIN_WORDS = 0.5, 0.1
# A line with fewer words changed is asked for again, as long as its pair is not accepted.
ENOUGH_WORDS = 3
# Pairs that may wait, finished, behind one that is slow.
MAX_WAITING = 5000


@dataclass
class _Job:
    script: Script
    rewrites: dict[Line, str] = field(default_factory=dict)
    # The verdict on each rewrite, in order.
    verdicts: list[tuple[Line, str]] = field(default_factory=list)
    outcome: str | None = None

    def best(self, line: Line) -> str:
        return self.rewrites.get(line, line.shown)

    def change(self, line: Line) -> int:
        """How many words its best rewrite changes."""
        return words_changed(line.shown, self.best(line))[0]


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
        return {"the weights": chosen} if (chosen := self._options.weight_settings) else {}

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
        requests = [
            own for script in scripts for own in self._requests(script, _pages(script.lines), 0)
        ]
        usage = estimate((own, own.messages[-1].content) for own in requests)
        return {name: round(n * pairs / max(len(scripts), 1)) for name, n in asdict(usage).items()}

    def _requests(self, script: Script, pages: list[list[Line]], attempt: int) -> list[Request]:
        pair_id, temperature = script.pair.correct.pair_id, self._config.temperature
        return [
            prompts.request([line.shown for line in page], pair_id, attempt, temperature)
            for page in pages
        ]

    def _ask(self, client: Client, job: _Job, attempt: int) -> None:
        """A pair goes in rounds, so that what is asked never depends on the order of replies."""
        lines = job.script.lines
        missing = [line for line in lines if line not in job.rewrites]
        changed, words = job.script.words_changed(job.rewrites)
        has_lines = len(job.rewrites) >= MIN_LINES * len(lines)
        has_words = changed >= MIN_WORDS * words
        if not lines:
            job.outcome = "unreadable_original"
        elif has_lines and has_words:
            job.outcome = ACCEPTED
        elif attempt < self._config.attempts:
            weak = [line for line in lines if job.change(line) < ENOUGH_WORDS]
            pages = _pages(missing if has_words else weak or lines)
            requests = self._requests(job.script, pages, attempt)
            client.submit(requests, partial(self._judge, client, job, attempt, pages))
        elif has_lines:
            job.outcome = "unchanged"
        else:
            refusals = Counter(verdict for line, verdict in job.verdicts if line in missing)
            ((job.outcome, _),) = refusals.most_common(1)

    def _judge(
        self, client: Client, job: _Job, attempt: int, pages: list[list[Line]], replies: list[Reply]
    ) -> None:
        for page, reply in zip(pages, replies, strict=True):
            written = prompts.rewrites_in(reply.text, [line.shown for line in page], attempt)
            for line, rewrite in zip(page, written, strict=True):
                verdict, text = judge(line.shown, rewrite, job.best(line))
                verdict = reply.failure or verdict
                job.verdicts.append((line, verdict))
                if verdict == ACCEPTED and words_changed(line.shown, text)[0] > job.change(line):
                    job.rewrites[line] = text
            self._tally.watch([verdict for _, verdict in job.verdicts[-len(page) :]])
        self._ask(client, job, attempt + 1)

    def _finish(self, job: _Job, tally: Tally) -> Pair | None:
        script, outcome = job.script, job.outcome
        wrong = script.corrupted_lines(script.pair.corrupted.first_error)
        for line, verdict in job.verdicts:
            tally.add("wrong_step" if line in wrong else "sound_step", verdict)
        pair = script.reworded(job.rewrites, public_name(self._options.model))
        if outcome == ACCEPTED:
            outcome = _verifier_verdict(script.pair, pair)
        tally.add_pair(str(outcome))
        if outcome != ACCEPTED:
            return script.pair if self._config.on_reject == "keep" else None
        changed, words = script.words_changed(job.rewrites)
        tally.add("words", "changed", changed)
        tally.add("words", "all", words)
        return pair


def judge(sentence: str, rewrite: str, earlier: str = "") -> tuple[str, str]:
    """`ACCEPTED` or the reason why not, and what is left of the rewrite.

    What is left may go into an `earlier` rewrite that was accepted.
    """
    if not rewrite:
        return "missing", sentence
    # Checked first, so that the guard's patterns never run on a text without bound.
    if len(rewrite) > 2 * len(sentence) + 80:
        return "too_wordy", sentence
    text = salvaged(sentence, rewrite, earlier or sentence)
    is_new = text != earlier and words_changed(sentence, text)[0]
    return (ACCEPTED if is_new else difference(sentence, rewrite) or "unchanged"), text


def _pages(lines: list[Line]) -> list[list[Line]]:
    size = prompts.MAX_LINES
    return [lines[start : start + size] for start in range(0, len(lines), size)]


def _verifier_verdict(original: Pair, pair: Pair) -> str:
    """The proof stands, since `formal` is untouched. What `synth verify` asks of text is asked."""
    try:
        for chain in (pair.correct, pair.corrupted):
            check_wording(chain, chain.first_error)
    except Rejected as rejection:
        return f"verifier_{rejection.reason}"
    # Z3 has proved the formulas as they stood, so none may run into its neighbour.
    if [*map(_relations, steps_of(original))] != [*map(_relations, steps_of(pair))]:
        return "verifier_text"
    error = slice(pair.corrupted.first_error, pair.corrupted.first_error + 1)
    same = pair.correct.completions[error] == pair.corrupted.completions[error]
    return "verifier_same_text" if same else ACCEPTED


def _relations(step: str) -> set[Formula]:
    return {*find_relations(step, wary=False)}
