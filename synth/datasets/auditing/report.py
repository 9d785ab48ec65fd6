"""What an audit returns. An AUC runs from 0 to 1; accuracies and shares are percentages."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from synth.core.display import Displayed
from synth.io.tables.labelled import SkippedRow

Verdict = Literal["pass", "inconclusive", "fail"]
Task = Literal["chain", "step"]


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% bootstrap interval and its standard error."""

    value: float
    low: float
    high: float
    error: float


@dataclass(frozen=True)
class ProbeResult:
    """How well one probe did. A task that it does not attempt, or the data lacks, is None."""

    deciding: bool
    auc: Estimate | None = None  # corrupted chains against correct ones
    twin_accuracy: Estimate | None = None  # a corrupted chain against its own correct twin
    top1: Estimate | None = None  # the most suspect step is the first error
    lift: Estimate | None = None  # top1 less chance, in points


@dataclass(frozen=True)
class Leak:
    """A feature that goes with the label by more than noise explains."""

    feature: str
    task: Task
    with_error: float  # its mean in corrupted chains, or in first errors
    baseline: float  # its mean in correct chains, or in a random step of the same chains
    z: float


@dataclass(frozen=True)
class Findings:
    """What the probes found in a domain, or in the chains of one error type."""

    corrupted: int
    correct: int
    chance: float | None  # the top-1 accuracy of a guess
    probes: dict[str, ProbeResult]
    leaks: list[Leak]

    def best(self, figure: str) -> Estimate | None:
        """The highest such figure among the probes that decide the verdict."""
        found = (getattr(probe, figure) for probe in self.probes.values() if probe.deciding)
        return max(filter(None, found), key=lambda own: own.value, default=None)


@dataclass(frozen=True)
class Balance:
    """Counts over every row of a domain."""

    correct: int
    corrupted: int
    correct_answers: dict[str, int]  # the commonest answers, in correct chains
    corrupted_answers: dict[str, int]  # the same answers, in corrupted chains
    corrupted_with_right_answer: float | None
    error_types: dict[str, int]
    error_steps: dict[int, int]
    error_places: dict[str, float]  # first, early, middle, late and last
    uniform_places: dict[str, float]  # what a uniform error step would give
    themes: int


@dataclass(frozen=True)
class Variety:
    """How varied the wording of the sampled solutions is, one solution to a problem."""

    steps: int
    vocabulary: int
    distinct_trigrams: float
    distinct_patterns: float  # a pattern is a step with its numbers and rare words masked
    commonest_pattern: str
    commonest_pattern_share: float


@dataclass(frozen=True)
class DomainReport:
    """The audit of one domain."""

    verdict: Verdict
    reasons: list[str]
    max_auc: float
    max_lift: float
    overall: Findings
    error_types: dict[str, Findings]
    balance: Balance
    variety: Variety


@dataclass(frozen=True)
class Duplicates:
    """Repeats beyond the first, over every row. An item is a pair, or a row that has no pair."""

    items: int
    by_problem_key: int
    by_problem_text: int
    chains: int
    by_chain_text: int


@dataclass(frozen=True)
class Overlap:
    """The problems that two splits share."""

    splits: tuple[str, str]
    by_problem_key: int
    by_problem_text: int


@dataclass(frozen=True)
class AuditReport(Displayed):
    """The verdict on a dataset, why it is not a pass, and every figure behind it."""

    verdict: Verdict
    reasons: list[str]
    domains: dict[str, DomainReport]
    duplicates: Duplicates
    splits: dict[str, int]
    overlaps: list[Overlap]
    skipped: int
    first_skipped: list[SkippedRow]
    notes: list[str] = field(default_factory=list)  # how labels were read, where that took a choice

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data, ready for `json.dumps`."""
        return asdict(self, dict_factory=lambda fields: {k: _rounded(v) for k, v in fields})


def _rounded(value: object) -> object:
    return round(value, 4) if isinstance(value, float) else value
