"""A pair or a single chain, with the steps after the error labelled as the user chose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from synth.verifiers.rows import UNLABELLED

# What trainers take for no label.
MASK = -100
# The label of a later step that rests on the error, and of one that does not. None masks it.
AFTER_ERROR: Mapping[str, tuple[bool | None, bool | None]] = {
    "cut": (None, None),
    "mask": (None, None),
    "wrong": (False, False),
    "alone": (True, True),
    "dependent": (False, True),
}
_OPEN = "Uncertain"
COLUMNS = ["id", "pair_id", "domain", "prompt", "completions", "step_status", "first_error"]
COLUMNS += ["error_type", "answer", "gold_answer", "verbalizer", "labels", "origin", "problem_key"]

Row = Mapping[str, Any]
# The rows of a pair, the correct one first, or the one of a single chain.
Item = tuple[Row, ...]


@dataclass(frozen=True)
class Example:
    """`row` has the stored `COLUMNS`."""

    row: Row
    problem: str
    steps: list[str]
    labels: list[bool | None]

    @property
    def first_error(self) -> int:
        """Among the steps that have a label."""
        return self.labels.index(False) if False in self.labels else -1

    @property
    def is_single(self) -> bool:
        return self.row["pair_id"] is None

    @property
    def judged(self) -> int:
        """How many of the stored steps have a label. Those that a model added have none."""
        return sum(status != UNLABELLED for status in self.row["step_status"])

    @property
    def is_whole(self) -> bool:
        """Whether the stored chain has labels all the way to an answer."""
        return self.row["answer"] is not None and UNLABELLED not in self.row["step_status"]

    @property
    def whole_labels(self) -> list[int]:
        return [MASK if label is None else int(label) for label in self.labels]


def examples(item: Item, after_error: str, end: int | None = None) -> tuple[Example, ...]:
    """Nothing is known of a single chain's unlabelled steps, so they are masked or cut."""
    if len(item) == 2:
        return _of_pair(item[0], item[1], after_error)
    (row,), labels = item, item[0]["labels"]
    if row["pair_id"] and row["first_error"] not in (None, -1):  # A filter has taken its twin.
        return _of_pair(row, row, after_error)[1:]
    if after_error == "cut" and end is None:
        stop = next((step for step, label in enumerate(labels) if not label), None)
        end = None if stop is None else stop + (labels[stop] is False)
    return (Example(row, row["prompt"], [*row["completions"][:end]], labels[:end]),)


def _of_pair(correct: Row, corrupted: Row, after_error: str) -> tuple[Example, Example]:
    # Only a mask can stand for no label, so a model's steps are otherwise left out.
    is_cut = after_error != "mask" if UNLABELLED in correct["step_status"] else after_error == "cut"
    # Were only the corrupted chain cut, every short chain would end in an error.
    end = corrupted["first_error"] + 1 if is_cut else None
    propagated, unaffected = AFTER_ERROR[after_error]
    label = {"correct": True, "error": False, "propagated": propagated, "unaffected": unaffected}
    label[UNLABELLED] = None
    right, wrong = ([label[s] for s in row["step_status"]] for row in (correct, corrupted))
    # "The problem leaves it open" speaks of the problem, so no earlier error makes it sound.
    if wrong[-1] and corrupted["answer"] == _OPEN != corrupted["gold_answer"]:
        wrong[-1] = False
    first, second = (
        Example(row, row["prompt"], row["completions"][:end], labels[:end])
        for row, labels in ((correct, right), (corrupted, wrong))
    )
    return first, second
