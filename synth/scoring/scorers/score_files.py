"""Scores that were computed elsewhere: a file of `id` and `scores`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from synth.core.errors import InputError
from synth.io.tables.agent_formats import Blame
from synth.io.tables.cells import as_id, as_list
from synth.io.tables.labelled import SkippedRow
from synth.io.tables.records import read_records
from synth.scoring.scorers.base import Blaming, Scorer, Scores, Solution

# Unlike any other reason, this one takes a row out of the evaluation.
NOT_COVERED = "not_covered"
_LAST_NUMBER = re.compile(r"\d{1,18}$")


class ScoreFile(Scorer):
    """`tuning` has the scores of the set that a threshold is tuned on, if they lie apart."""

    def __init__(self, path: Path, tuning: Path | None = None) -> None:
        self.name, self._scores = str(path), dict[str, Scores]()
        self.tuning = ScoreFile(tuning) if tuning else self
        self._conflicts, lines = dict[str, str](), dict[str, int]()
        self.warnings = unread = list[str]()
        for record in read_records(path, ("id", "scores")):
            if record.fault or not (own := as_id(record.values["id"])):
                unread.append(f"{path}, line {record.line}: {record.fault or 'has no id'}")
                continue
            scores = _scores(record.values)
            if self._scores.setdefault(own, scores) != scores:
                cause = f"the id {own[:60]!r} has other scores at line {lines[own]}"
                self._conflicts.setdefault(own, f"{path}, line {record.line}: {cause}")
            lines.setdefault(own, record.line)
        if self._scores and all(isinstance(own, str) for own in self._scores.values()):
            cause = (
                f"{str(record.values.get('scores'))[:60]!r} is no list with a number for each step"
            )
            raise InputError(f"{path}, line {record.line}: {cause}, nor is any other row's")
        unread[3:] = [f"{path}: {len(unread) - 3} more lines cannot be read"] * (len(unread) > 3)

    def match(self, ids: set[str], left_out: Sequence[SkippedRow], others: Collection[str]) -> None:
        """Refuse scores that are numbered otherwise than the data. `others` may be here too."""
        # A row that is left out for repeating an id was scored too. The first scores count.
        for row in left_out:
            self._conflicts.pop(row.id or "", None)
        strays = [own for own in self._scores if own not in ids and own not in others]
        if not strays or ids.isdisjoint(self._scores) or not (bare := ids - self._scores.keys()):
            return
        # A file may cover another sample of named rows. Bare numbers say too little for that.
        is_shifted = all(_shifted(own, -1) in ids for own in self._scores if own not in others)
        if is_shifted or strays[0].isdigit():
            cause = f"the id {strays[0][:60]!r} matches no row, and {min(bare)!r} has no scores"
            raise InputError(f"{self.name}: {cause}; rows without an id are numbered from 0")
        self.warnings = [*self.warnings, f"{self.name}: {len(strays):,} ids match no row"]

    def require_some_of(self, solutions: Sequence[Solution]) -> None:
        for conflict in self._conflicts.values():
            raise InputError(conflict)
        ids = {solution.id for solution in solutions}
        if ids.isdisjoint(self._scores):
            examples = f"{next(iter(self._scores), '')[:60]!r}, and the data {solutions[0].id!r}"
            raise InputError(f"{self.name}: no id is one of the data's; it has {examples}")
        if len(ids) < len(solutions):
            raise InputError(f"{self.name}: cannot be matched with data whose ids repeat")

    def score_all(self, solutions: Sequence[Solution]) -> Iterator[Scores]:
        return (self._scores.get(solution.id, NOT_COVERED) for solution in solutions)


def _shifted(row_id: str, by: int) -> str:
    return _LAST_NUMBER.sub(lambda number: str(int(number[0]) + by), row_id)


def _scores(row: Mapping[str, object]) -> Scores:
    try:
        return Blaming(map(float, as_list(row["scores"])), Blame.of(*map(row.get, Blame._fields)))
    except (TypeError, ValueError, OverflowError):
        return "not_numbers"
