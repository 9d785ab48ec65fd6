"""Runs a scorer over solutions: each text once, from the cache where it can, and checked."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from synth.core.errors import InputError, SynthError, what_and_where
from synth.core.seeding import digest
from synth.io.cache import Store, cache_folder
from synth.scoring.scorers.base import Blaming, Scorer, Solution
from synth.scoring.scorers.score_files import ScoreFile

CACHE_FILE = "scores-v1.sqlite"
# Enough to fill a back end, and little to lose if a run is stopped.
_SOLUTIONS_AT_ONCE = 256

Checked = list[float] | str


def run_scorer(
    scorer: Scorer,
    solutions: Sequence[Solution],
    cache: str | Path | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Checked]:
    """For each solution, one finite score a step, or the reason why there are none."""
    if isinstance(scorer, ScoreFile):
        scorer.require_some_of(solutions)
        return [*map(_checked, scorer.score_all(solutions), solutions)]
    keys = [digest(scorer.identity, solution.problem, solution.steps) for solution in solutions]
    waiting, found = dict(zip(keys, solutions, strict=True)), dict[str, Checked]()
    with ExitStack() as stack:
        store = None
        if scorer.identity is not None:
            path = cache_folder(cache) / CACHE_FILE
            store = stack.enter_context(closing(Store(path, "scores", "scores")))
            found = {key: json.loads(text) for key in waiting if (text := store.get(key))}
        new = [key for key in waiting if key not in found]
        for start in range(0, len(new), _SOLUTIONS_AT_ONCE):
            batch = new[start : start + _SOLUTIONS_AT_ONCE]
            scored = dict(zip(batch, _scored(scorer, [waiting[key] for key in batch]), strict=True))
            found |= scored
            if store:
                store.put(
                    {k: json.dumps(own) for k, own in scored.items() if isinstance(own, list)}
                )
            if progress:
                progress(len(found), len(waiting))
    return [found[key] for key in keys]


def are_probabilities(scores: Iterable[Checked]) -> bool:
    return all(0 <= score <= 1 for own in scores if isinstance(own, list) for score in own)


def _scored(scorer: Scorer, solutions: Sequence[Solution]) -> list[Checked]:
    try:
        results = list(scorer.score_all(solutions))
    except SynthError:
        raise
    except Exception as error:  # A user's scorer can raise anything.
        raise SynthError(f"the scorer {scorer.name} raised {what_and_where(error)}") from error
    if len(results) != len(solutions):
        cause = f"gave {len(results)} results for {len(solutions)} solutions"
        raise InputError(f"the scorer {scorer.name} {cause}")
    return [*map(_checked, results, solutions)]


def _checked(scores: Any, solution: Solution) -> Checked:
    if isinstance(scores, str):
        return scores[:40] or "not_numbers"
    try:
        numbers = [float(score) for score in scores]
    except (TypeError, ValueError, OverflowError):
        return "not_numbers"
    if len(numbers) != len(solution.steps):
        return "wrong_length"
    if not all(map(math.isfinite, numbers)):
        return "not_numbers"
    return Blaming(numbers, scores.blame) if isinstance(scores, Blaming) else numbers
