"""Chains and pairs: what a dataset is made of."""

from dataclasses import dataclass, replace
from typing import Any

from synth.core.display import Displayed
from synth.verifiers.formal import Formal
from synth.verifiers.rows import labelled_part


@dataclass(frozen=True)
class Draft:
    """A worded chain that has no labels yet."""

    prompt: str
    completions: list[str]
    step_rule: list[str]
    answer: str | None
    trace: str
    formal: Formal
    messages: str | None = None
    tools: str | None = None


@dataclass(frozen=True)
class Chain:
    """One row of a dataset; docs/rows.md describes each field."""

    id: str
    # None only in a natural chain, which has no twin.
    pair_id: str | Any
    domain: str
    prompt: str
    completions: list[str]
    labels: list[bool | None]
    # None only where some steps have no label, so callers need not always ask.
    first_error: int | Any
    step_status: list[str]
    step_rule: list[str]
    error_type: str | None
    error_kind: str | None
    answer: str | None
    gold_answer: str | None
    verbalizer: str
    theme: str
    problem_key: str
    trace: str
    formal: Formal
    origin: str
    step_evidence: list[str]
    complete: bool = True
    source_id: str | None = None
    messages: str | None = None
    tools: str | None = None

    def to_row(self) -> dict[str, Any]:
        """The chain as plain data, in the shape of a Parquet row."""
        return {**vars(self), "formal": dict(vars(self.formal))}

    def labelled(self) -> "Chain":
        """The chain as it was before a model continued it."""
        if None not in self.labels:
            return self
        row = labelled_part(self.to_row())
        return replace(self, **{**row, "formal": Formal(**row["formal"])})


@dataclass(frozen=True)
class Pair(Displayed):
    """Two chains for one problem, the same up to the corrupted chain's first error."""

    correct: Chain
    corrupted: Chain

    def labelled(self) -> "Pair":
        return Pair(self.correct.labelled(), self.corrupted.labelled())
