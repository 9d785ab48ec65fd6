"""What a job gives: rows, and what became of each place in the supply."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from synth.io.storage.receipts import Skip

PAIRS_PER_JOB = 250


class Outcome(NamedTuple):
    """`place` is the index of a pair, or of an entry of a source file, which `row` locates."""

    place: int
    has_pair: bool = True
    redraws: Mapping[str, int] = {}
    rewording: Mapping[str, int] = {}
    row: Skip | None = None


@dataclass(frozen=True)
class Batch:
    """`table` has two rows for each outcome that has a pair."""

    table: pa.Table
    outcomes: list[Outcome]

    def cut(self, pairs: int) -> tuple["Batch", "Batch | None"]:
        """All up to this many pairs, and any rest."""
        ends = [end for end, own in enumerate(self.outcomes, start=1) if own.has_pair]
        if len(ends) < pairs or (end := ends[pairs - 1]) == len(self.outcomes):
            return self, None
        head = Batch(self.table.slice(0, 2 * pairs), self.outcomes[:end])
        return head, Batch(self.table.slice(2 * pairs), self.outcomes[end:])


def without_repeats(batches: Iterable[Batch], earlier: Iterable[str]) -> Iterator[Batch]:
    """Skips the rows of a source file whose pair it has given before. `earlier` are pair ids."""
    first_lines: dict[str, int | None] = dict.fromkeys(earlier)
    for batch in batches:
        ids, outcomes, keep = iter(batch.table["pair_id"].to_pylist()[::2]), [], []
        for outcome in batch.outcomes:
            if outcome.has_pair and (row := outcome.row):
                if (pair_id := next(ids)) in first_lines:
                    line = first_lines[pair_id]
                    detail = f"repeats line {line}" if line else "repeats an earlier line"
                    row = row.model_copy(update={"reason": "duplicate", "detail": detail})
                    outcome = outcome._replace(has_pair=False, row=row)
                else:
                    first_lines[pair_id] = row.line
                keep += [outcome.has_pair] * 2
            outcomes.append(outcome)
        yield Batch(batch.table.filter(pa.array(keep, pa.bool_())), outcomes)
