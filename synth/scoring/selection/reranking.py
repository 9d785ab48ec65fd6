"""`rerank`: best-of-N and weighted voting, beside what needs no scorer."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from statistics import fmean
from typing import Any

from synth.core.config import validated
from synth.core.errors import OptionError
from synth.io.llm.client import Client
from synth.io.llm.options import back_end, back_end_settings
from synth.io.overlap import Paths
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.running import Checked, are_probabilities, run_scorer
from synth.scoring.scorers.score_files import NOT_COVERED
from synth.scoring.scorers.specs import ScorerLike, opened
from synth.scoring.selection.accuracy import accuracies
from synth.scoring.selection.candidates import Candidate
from synth.scoring.selection.policy import Policy, Sampling, sharing_the_gpu
from synth.scoring.selection.pools import Entry, check_new, overlap_warnings, read_pool, write_pool
from synth.solutions.answers.comparing import leaders, same_answer

REPORT_VERSION = 1
AGGREGATES: Mapping[str, Callable[[list[float]], float]] = {
    "min": min,
    "product": math.prod,
    "last": lambda scores: scores[-1],
    "mean": fmean,
}


def rerank(
    pool: str | PathLike[str],
    scorer: ScorerLike | None = None,
    *,
    n: int = 8,
    model: str | None = None,
    temperature: float = 0.7,
    max_tokens: int = 1024,
    out: str | PathLike[str] | None = None,
    split: str | None = None,
    limit: int | None = None,
    train: Paths = (),
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """The accuracy of each way to choose among the first `n` candidates of each problem.

    With `model`, the candidates are sampled from it, and `out` names a new file to keep them in.
    docs/best-of-n.md describes the report.
    """
    numbers = {"n": n, "temperature": temperature, "max_tokens": max_tokens, "limit": limit}
    sampling, settings = validated(Sampling, {**numbers, "seed": seed}), back_end_settings(settings)
    read = read_pool(fspath(pool), split, sampling.limit, sampling.seed)
    entries, warnings = read.entries, read.warnings + overlap_warnings(read.entries, train)
    if out is not None:
        if model is None:
            raise OptionError("out", "only applies to candidates that are sampled from a model")
        check_new(Path(out))
    if model is None and not any(entry.candidates for entry in entries):
        raise OptionError("model", f"{pool} has no candidates, so name a model to sample them from")
    with ExitStack() as stack:
        made = None if scorer is None else stack.enter_context(opened(scorer, settings))
        if model is not None:
            # Our own scorers load their model after the policy has freed the GPU. A user's may not.
            is_ours = isinstance(scorer, str) and not scorer.startswith("python:")
            own = sharing_the_gpu(settings, None if is_ours else scorer)
            with Client(back_end({**own, "model": model})) as client:
                entries = _sampled(entries, policy := Policy(client, sampling))
            warnings += policy.warnings
        if out is not None:
            write_pool(entries, Path(out))
        entries = [replace(entry, candidates=entry.candidates[: sampling.n]) for entry in entries]
        scores: list[list[Checked]] = [[] for _ in entries]
        if made and (solutions := [own for entry in entries for own in _solutions(entry)]):
            flat = iter(run_scorer(made, solutions, settings.get("cache"), progress))
            scores = [[next(flat) for _ in _answering(entry)] for entry in entries]
            warnings += made.warnings
    covered = [own for own in zip(entries, scores, strict=True) if NOT_COVERED not in own[1]]
    if not covered:
        raise OptionError("scorer", "it covers all the candidates of no problem")
    if short := sum(len(entry.candidates) < sampling.n for entry, _ in covered):
        warnings.append(f"{short:,} problems have fewer than {sampling.n} candidates")
    unscored = Counter(own for _, found in covered for own in found if isinstance(own, str))
    results = [_results(entry, found if made else None) for entry, found in covered]
    if not are_probabilities(own for _, found in covered for own in found):
        warnings.append(
            "some scores are outside 0 to 1, so products and weighted votes are left out"
        )
        results = [
            {name: own for name, own in found.items() if not re.search("product|weighted", name)}
            for found in results
        ]
    return {
        "version": REPORT_VERSION,
        "pool": str(pool),
        "scorer": made and made.name,
        "n": max(len(entry.candidates) for entry, _ in covered),
        "problems": len(covered),
        "coverage": read.coverage(entry for entry, _ in covered),
        "left_out": len(read.faults),
        "unanswered": sum(len(e.candidates) - len(_answering(e)) for e, _ in covered),
        "unscored": dict(unscored),
        **accuracies(results, sampling.seed),
        "warnings": warnings,
    }


def _sampled(entries: Sequence[Entry], policy: Policy) -> list[Entry]:
    texts = policy.solutions([entry.problem for entry in entries])
    return [
        replace(
            entry, candidates=[Candidate(f"{entry.id}-{n}", text) for n, text in enumerate(own)]
        )
        for entry, own in zip(entries, texts, strict=True)
    ]


def _answering(entry: Entry) -> list[Candidate]:
    """No method would choose a candidate that gives no answer."""
    return [candidate for candidate in entry.candidates if candidate.answer is not None]


def _solutions(entry: Entry) -> list[Solution]:
    return [
        Solution(own.name, entry.problem, own.steps or (str(own.answer),))
        for own in _answering(entry)
    ]


def _results(entry: Entry, scores: Sequence[Checked] | None) -> dict[str, float]:
    answers = [str(candidate.answer) for candidate in _answering(entry)]
    expected, alike = entry.expected, leaders(answers)
    right = [same_answer(expected, answer) for answer in answers]

    def voted(weights: Sequence[float]) -> float:
        """A tie goes to the answer that came first."""
        votes: dict[str, list[float]] = {}
        for leader, weight in zip(alike, weights, strict=True):
            votes.setdefault(leader, []).append(weight)
        winner = max(votes, key=lambda leader: math.fsum(votes[leader]), default=None)
        return winner is not None and same_answer(expected, winner)

    def best(totals: Sequence[float]) -> float:
        """A tie counts as a random choice would on average."""
        highest = max(totals, default=0)
        tied = [own for own, total in zip(right, totals, strict=True) if total == highest]
        return fmean(tied) if tied else 0

    found = {
        "pass@1": sum(right) / (len(entry.candidates) or 1),
        "majority": voted([1] * len(right)),
    }
    for name, aggregate in AGGREGATES.items() if scores is not None else ():
        totals = [-math.inf if isinstance(own, str) else aggregate(own) for own in scores or ()]
        found[f"best_{name}"] = best(totals)
        found[f"weighted_{name}"] = voted([max(total, 0) for total in totals])
    return {**found, "oracle": any(right)}
