"""What a domain provides. The pipeline knows nothing else about it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

if TYPE_CHECKING:
    from synth.wording import Slot, Speaker, Theme, Vocabulary

Problem = TypeVar("Problem")
Fault = TypeVar("Fault")
Step = TypeVar("Step")


@dataclass(frozen=True)
class ErrorType:
    """A way to go wrong, and the places where it is possible in principle."""

    name: str
    description: str
    at_first: bool = True
    at_middle: bool = True
    at_last: bool = True
    why_not_elsewhere: str = ""
    structural: bool = False
    needs_distractor: bool = False
    default_weight: float = 1.0

    def possible(self, step: int, steps: int) -> bool:
        if step == 0:
            return self.at_first
        return self.at_last if step == steps - 1 else self.at_middle


@dataclass(frozen=True)
class Spec:
    """What one pair must be. It stays fixed while problems are drawn until one fits."""

    steps: int
    error_step: int
    error_type: str
    distractors: int
    right_answer: bool
    # Uniform in [0, 1), for a choice of the domain's own that retries must not bias.
    variant: float


@dataclass(frozen=True)
class Theory:
    """A problem in SMT-LIB. `model` fixes every value, and refutes the planned wrong claim."""

    declarations: str
    premises: list[str]
    goal: str
    model: str
    background: Sequence[str] = ()


@dataclass(frozen=True)
class Claim:
    """A step in SMT-LIB."""

    rule: str
    term: str
    uses_premises: list[int]
    uses_steps: list[int]
    check: str = "follows"


class Domain(ABC, Generic[Problem, Fault, Step]):
    """A problem sampler, a solver, error types and wording.

    `Problem` and `Step` are dataclasses that hold no label. They are stored as the row's trace,
    and are all that wording may see.
    """

    name: ClassVar[str]
    rules: ClassVar[Mapping[str, str]]
    error_types: ClassVar[Sequence[ErrorType]]
    slots: ClassVar[Mapping[str, "Slot"]]
    theme_model: ClassVar[type["Theme"]]
    problem_type: type[Problem]
    step_type: type[Step]
    # The default share of corrupted chains with the right answer; None if there can be none.
    right_answer_rate: ClassVar[float | None] = None

    @abstractmethod
    def sample(self, spec: Spec, vocabulary: "Vocabulary", rng: Random) -> tuple[Problem, Fault]:
        """Draw a problem and a faulty move that fit the spec, or raise `Redraw`."""

    @abstractmethod
    def solve(self, problem: Problem, fault: Fault | None) -> list[Step]:
        """Work the problem out. With a fault, make that one move and carry on from its result."""

    @abstractmethod
    def theory(self, problem: Problem) -> Theory: ...

    @abstractmethod
    def claim(self, problem: Problem, step: Step) -> Claim: ...

    @abstractmethod
    def answer(self, problem: Problem, last: Step) -> str: ...

    @abstractmethod
    def structure(self, problem: Problem) -> object:
        """The problem without its names, as JSON values; its hash is the `problem_key`."""

    @abstractmethod
    def word_problem(self, problem: Problem, speaker: "Speaker") -> str: ...

    @abstractmethod
    def word_step(self, problem: Problem, step: Step, index: int, speaker: "Speaker") -> str:
        """The text of a step. The last one also gives the answer."""
