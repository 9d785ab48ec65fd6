"""A solution on its way to a row: what is known of it, and what each kind of evidence says."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from synth.io.storage.receipts import Skip
from synth.solutions.episodes import Trace
from synth.verifiers.formal import Formal

Labels = list[bool | None]

KINDS = ("proof", "reference", "rollouts", "judge", "consensus")
PROOF, REFERENCE, ROLLOUTS, JUDGE, CONSENSUS = KINDS


@dataclass
class Case:
    """`row` says where it stands in the source, and has a `reason` once it is given up."""

    row: Skip
    source_id: str = ""
    problem: str = ""
    # A text that is yet to be split, or the steps.
    solution: str | Sequence[str] = ""
    author: str = "source"
    gold: str | None = None
    references: Sequence[str] = ()
    # The correct row, if the problem is from a dataset of ours.
    ours: Mapping[str, Any] | None = None
    # Of an agent's episode.
    trace: Trace | None = None

    steps: Sequence[str] = ()
    answer: str | None = None
    # None without a gold answer, or if the solution announces none.
    is_right: bool | None = None
    formal: Formal | None = None
    opinions: dict[str, Labels] = field(default_factory=dict)
    # What the models said, for the trace.
    notes: dict[str, Any] = field(default_factory=dict)
    calls: Counter[str] = field(default_factory=Counter)

    @property
    def is_skipped(self) -> bool:
        return bool(self.row.reason)

    def skip(self, reason: str, detail: str) -> "Case":
        self.row = self.row.model_copy(update={"reason": reason, "detail": detail})
        return self


def up_to(first_error: int, steps: int) -> Labels:
    """The labels of one who names the first error, or -1, and says nothing of what follows it."""
    if first_error == -1:
        return [True] * steps
    return [*[True] * first_error, False, *[None] * (steps - first_error - 1)]


def open_steps(labels: Labels) -> range:
    """From the first step without a label to the first wrong one: where the first error may be."""
    end = labels.index(False) if False in labels else len(labels)
    unknown = [step for step in range(end) if labels[step] is None]
    return range(unknown[0], unknown[-1] + 1) if unknown else range(0)
