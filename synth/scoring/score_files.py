"""Scores that were computed elsewhere: a file of `id` and `scores`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from synth.errors import InputError
from synth.scoring.base import Scorer, Scores, Solution
from synth.sources.cells import as_id, as_list
from synth.sources.tables import read_records

# Unlike any other reason, this one takes a row out of the evaluation.
NOT_COVERED = "not_covered"


class ScoreFile(Scorer):
    """`tuning` has the scores of the set that a threshold is tuned on, if they lie apart."""

    def __init__(self, path: Path, tuning: Path | None = None) -> None:
        self.name, self._scores = str(path), dict[str, Scores]()
        self.tuning = ScoreFile(tuning) if tuning else self
        lines: dict[str, int] = {}
        self.warnings = unread = list[str]()
        for record in read_records(path, ("id", "scores")):
            if record.fault or not (own := as_id(record.values["id"])):
                unread.append(f"{path}, line {record.line}: {record.fault or 'has no id'}")
                continue
            scores = _numbers(record.values["scores"])
            if self._scores.setdefault(own, scores) != scores:
                cause = f"the id {own[:60]!r} has other scores at line {lines[own]}"
                raise InputError(f"{path}, line {record.line}: {cause}")
            lines.setdefault(own, record.line)
        if self._scores and all(isinstance(own, str) for own in self._scores.values()):
            cause = (
                f"{str(record.values.get('scores'))[:60]!r} is no list with a number for each step"
            )
            raise InputError(f"{path}, line {record.line}: {cause}, nor is any other row's")
        unread[3:] = [f"{path}: {len(unread) - 3} more lines cannot be read"] * (len(unread) > 3)

    def require_some_of(self, solutions: Sequence[Solution]) -> None:
        ids = {solution.id for solution in solutions}
        if ids.isdisjoint(self._scores):
            examples = f"{next(iter(self._scores), '')[:60]!r}, and the data {solutions[0].id!r}"
            raise InputError(f"{self.name}: no id is one of the data's; it has {examples}")
        if len(ids) < len(solutions):
            raise InputError(f"{self.name}: cannot be matched with data whose ids repeat")

    def score_all(self, solutions: Sequence[Solution]) -> Iterator[Scores]:
        return (self._scores.get(solution.id, NOT_COVERED) for solution in solutions)


def _numbers(cell: object) -> Scores:
    try:
        return [float(score) for score in as_list(cell)]
    except (TypeError, ValueError, OverflowError):
        return "not_numbers"
