"""`search`: a policy proposes next steps, and the scorer keeps the best, up to an answer."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from synth.core.config import Whole, validated
from synth.core.errors import OptionError
from synth.io.llm.client import Client
from synth.io.llm.options import back_end, back_end_settings
from synth.io.overlap import Paths
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.running import Checked, run_scorer
from synth.scoring.scorers.score_files import ScoreFile
from synth.scoring.scorers.specs import ScorerLike, opened
from synth.scoring.selection.accuracy import accuracies
from synth.scoring.selection.candidates import Candidate
from synth.scoring.selection.policy import Policy, Sampling, sharing_the_gpu
from synth.scoring.selection.pools import Entry, check_new, overlap_warnings, read_pool, write_pool
from synth.solutions.answers import same_answer
from synth.solutions.answers.finding import stated_answer
from synth.solutions.answers.steps import extended, is_title

REPORT_VERSION = 1
_Score = Callable[[Sequence[Solution]], list[Checked]]


class _Options(Sampling):
    max_steps: Annotated[Whole, Field(ge=1, le=1000)]


def search(
    problems: str | PathLike[str],
    scorer: ScorerLike,
    *,
    model: str,
    n: int = 8,
    max_steps: int = 30,
    temperature: float = 0.7,
    max_tokens: int = 256,
    out: str | PathLike[str] | None = None,
    split: str | None = None,
    limit: int | None = None,
    train: Paths = (),
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """The accuracy of greedy search among `n` next steps, beside that of always taking the first.

    `out` names a new file for both solutions of each problem, the guided one first.
    """
    numbers = {"n": n, "temperature": temperature, "max_tokens": max_tokens, "limit": limit}
    options = validated(_Options, {**numbers, "seed": seed, "max_steps": max_steps})
    settings = sharing_the_gpu(back_end_settings(settings), scorer)
    read = read_pool(fspath(problems), split, options.limit, options.seed)
    entries, warnings = read.entries, read.warnings + overlap_warnings(read.entries, train)
    if out is not None:
        check_new(Path(out))
    unscored: Counter[str] = Counter()
    with opened(scorer, settings) as made, Client(back_end({**settings, "model": model})) as client:
        if isinstance(made, ScoreFile):
            raise OptionError("scorer", "a file cannot score steps that are yet to be written")

        def score(solutions: Sequence[Solution]) -> list[Checked]:
            found = run_scorer(made, solutions, settings.get("cache"))
            unscored.update(own for own in found if isinstance(own, str))
            return found

        policy = Policy(client, options)
        found = {
            "guided": _solve(entries, policy, options.n, options.max_steps, score, progress),
            "unguided": _solve(entries, policy, 1, options.max_steps, score, None),
        }
    solved = [replace(e, candidates=own) for e, *own in zip(entries, *found.values(), strict=True)]
    if out is not None:
        write_pool(solved, Path(out))
    results = [
        {
            method: own.answer is not None and same_answer(entry.expected, own.answer)
            for method, own in zip(found, entry.candidates, strict=True)
        }
        for entry in solved
    ]
    return {
        "version": REPORT_VERSION,
        "scorer": made.name,
        "n": options.n,
        "problems": len(entries),
        "coverage": read.coverage(entries),
        "left_out": len(read.faults),
        "unanswered": {name: sum(own.answer is None for own in found[name]) for name in found},
        "unscored": dict(unscored),
        **accuracies(results, options.seed),
        "warnings": [*warnings, *policy.warnings, *made.warnings],
    }


def _solve(
    entries: Sequence[Entry],
    policy: Policy,
    width: int,
    max_steps: int,
    score: _Score,
    progress: Callable[[int, int], object] | None,
) -> list[Candidate]:
    """All problems advance together, so that each round is one large batch."""
    steps: list[tuple[str, ...]] = [() for _ in entries]
    live = list(range(len(entries)))
    for _ in range(max_steps):
        if not live:
            break
        proposed = policy.next_steps(
            [(entries[place].problem, steps[place]) for place in live], width
        )
        ways = {
            place: [
                Solution(entries[place].id, entries[place].problem, extended(steps[place], step))
                for step in _worth_scoring(own)
            ]
            for place, own in zip(live, proposed, strict=True)
        }
        rivals = [way for own in ways.values() if len(own) > 1 for way in own]
        scores = {
            way: -math.inf if isinstance(own, str) else own[-1]
            for way, own in zip(rivals, score(rivals), strict=True)
        }
        for place, own in ways.items():
            if own:
                steps[place] = max(own, key=lambda way: scores.get(way, 0)).steps
        live = [place for place in live if ways[place] and not stated_answer(steps[place][-1])]
        if progress:
            progress(len(entries) - len(live), len(entries))
    return [
        Candidate(entry.id, "\n\n".join(own), own, given_answer="")
        for entry, own in zip(entries, steps, strict=True)
    ]


def _worth_scoring(proposed: Sequence[str]) -> list[str]:
    """A heading alone says nothing to score, and is taken only for want of a step."""
    distinct = [*dict.fromkeys(filter(None, proposed))]
    return [step for step in distinct if not is_title(step)] or distinct[:1]
