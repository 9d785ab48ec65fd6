"""Hard cases: the pairs on which a scorer goes wrong."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from synth.core.errors import OptionError
from synth.io.step_labels import Example, Row
from synth.scoring.scorers.base import Scorer, Solution
from synth.scoring.scorers.critics import UNREADABLE
from synth.scoring.scorers.running import Checked, run_scorer
from synth.scoring.scorers.score_files import NOT_COVERED, ScoreFile
from synth.verifiers.rows import UNLABELLED


def _labelled_steps(row: Row) -> Solution:
    if row["pair_id"] is None:  # Its unlabelled steps may come before a labelled one.
        return Solution(row["id"], row["prompt"], tuple(row["completions"]))
    steps = zip(row["completions"], row["step_status"], strict=True)
    return Solution(row["id"], row["prompt"], tuple(s for s, own in steps if own != UNLABELLED))


class Miner:
    """Keeps a pair whole if either chain is misjudged, so that the verdicts stay balanced.

    With `one_step`, only the step at which the chains part is judged, and else the first error.
    """

    def __init__(
        self, scorer: Scorer, threshold: float, cache: str | Path | None, *, one_step: bool
    ) -> None:
        self._scorer, self._threshold, self._cache = scorer, threshold, cache
        self._one_step = one_step
        self._missed = {"correct": 0, "corrupted": 0}
        self._unscored: Counter[str] = Counter()
        self._rows = 0

    def are_hard(self, items: Sequence[Sequence[Example]]) -> list[bool]:
        scores = iter(self._scores([_labelled_steps(own.row) for item in items for own in item]))
        found = []
        for item in items:
            missed = [self._misses(next(scores), own, item[-1].first_error) for own in item]
            for own, is_missed in zip(item, missed, strict=True):
                self._missed["correct" if own.first_error < 0 else "corrupted"] += is_missed
            self._rows += len(item)
            found.append(any(missed))
        return found

    def report(self) -> dict[str, Any]:
        if self._unscored.total() == self._rows:
            raise OptionError("hard_for", f"it scores no row: {dict(self._unscored)}")
        return {"scorer": self._scorer.name, "missed": self._missed, "unscored": {**self._unscored}}

    def _scores(self, solutions: list[Solution]) -> list[Checked]:
        # A file may cover only other batches.
        is_file = isinstance(self._scorer, ScoreFile)
        if is_file and all(own == NOT_COVERED for own in self._scorer.score_all(solutions)):
            return [NOT_COVERED] * len(solutions)
        return run_scorer(self._scorer, solutions, self._cache)

    def _misses(self, scores: Checked, chain: Example, error: int) -> bool:
        if isinstance(scores, str):
            self._unscored.update([scores] * (scores != UNREADABLE))
            return scores == UNREADABLE
        flagged = [step for step, score in enumerate(scores) if score < self._threshold]
        corrupted = chain.first_error >= 0
        if chain.is_single:
            flagged = [step for step in flagged if chain.row["labels"][step] is not None]
        if self._one_step and error >= 0:
            return (error in flagged) != corrupted
        return flagged[:1] != [error] * corrupted
