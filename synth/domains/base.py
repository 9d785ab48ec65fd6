"""What a domain provides. The pipeline knows nothing else about it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from random import Random
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from synth.config import MAX_STEPS
from synth.domains.recipe import Recipe
from synth.wording.library import Theme, Vocabulary, WordList
from synth.wording.phrasebook import Slot, Speaker

Problem = TypeVar("Problem")
Fault = TypeVar("Fault")
Step = TypeVar("Step")


@dataclass(frozen=True)
class ErrorType:
    """A way to go wrong, and the places where it is possible in principle."""

    name: str
    description: str
    _: KW_ONLY
    at_first: bool = True
    at_middle: bool = True
    at_last: bool = True
    why_not_elsewhere: str = ""
    structural: bool = False
    needs_distractor: bool = False
    default_weight: float = 1.0
    # Given the step and the length, a factor on the default weight; 0 where it is impossible.
    where: Callable[[int, int], float] | None = None

    def possible(self, step: int, steps: int) -> bool:
        return self.weight(step, steps) > 0

    def weight(self, step: int, steps: int) -> float:
        at_end = self.at_last if step == steps - 1 else self.at_middle
        if not (self.at_first if step == 0 else at_end):
            return 0
        return self.default_weight * (self.where(step, steps) if self.where else 1)


@dataclass(frozen=True)
class Spec:
    """What one pair must be. It stays fixed while problems are drawn until one fits."""

    steps: int
    error_step: int
    error_type: str
    distractors: int
    # Whether the corrupted chain must still reach the right answer.
    right_answer: bool
    # Uniform in [0, 1), for a choice of the domain's own that retries must not bias.
    variant: float


@dataclass(frozen=True)
class Theory:
    """A problem in SMT-LIB."""

    declarations: str
    premises: list[str]
    goal: str
    background: Sequence[str] = ()


@dataclass(slots=True)
class Claim:
    """A step in SMT-LIB."""

    rule: str
    term: str
    uses_premises: list[int]
    uses_steps: list[int]
    check: str = "follows"


class Given(NamedTuple):
    """A premise as a clause, which is empty if it goes without saying. `ref` is its number."""

    clause: str
    ref: str = ""
    in_problem: bool = True


class Account(NamedTuple):
    """A step's claim as a clause, with the equation or the move ("dividing by 3") behind it."""

    claim: str
    working: str = ""
    move: str = ""


# What a countermodel gives each constant.
Values = Mapping[str, bool | Fraction]
Names = Sequence[str]


@dataclass(frozen=True)
class Glossary(Generic[Problem, Step]):
    """The parts of a chain in words, for critiques."""

    premise: Callable[[Problem, int, Speaker], Given]
    step: Callable[[Problem, Step, Speaker], Account]
    # Clauses for some of the values. It is given the constants that a step claims and cites.
    case: Callable[[Problem, Values, Names, Names, Speaker], list[str]] | None = None


class Guard(Protocol):
    """Judges rewrites of one problem's text. Each check raises `Unfaithful` or returns."""

    def check_statement(self, original: str, rewrite: str) -> None:
        """A sentence of the problem. One that fails against itself is never sent to a model."""

    def check_step(self, step: Any, index: int, original: str, rewrite: str) -> None:
        """A step, without its number and its closing answer."""

    def locks(self, step: str) -> Mapping[str, str]:
        """Spans of a step that a model is not to see, each with what it is shown instead."""


@dataclass(frozen=True, kw_only=True)
class Domain(Generic[Problem, Fault, Step]):
    """A problem sampler, a solver, error types and wording.

    `Problem` and `Step` hold no label. They are stored as the row's trace,
    and are all that wording may see.
    """

    name: str
    rules: Mapping[str, str]
    error_types: Sequence[ErrorType]
    # The default share of corrupted chains with the right answer; None if there can be none.
    right_answer_rate: float | None = None
    max_steps: int = MAX_STEPS
    text_check: str = "prose"
    # Dataclasses, or unions of them.
    problem_type: Any
    step_type: Any

    # Draws a problem and a faulty move that fit the spec, or raises `Redraw`.
    sample: Callable[[Spec, Vocabulary, Random], tuple[Problem, Fault]]
    # Works the problem out. Given a fault, makes that one move and carries on from its result.
    solve: Callable[[Problem, Fault | None], list[Step]]
    theory: Callable[[Problem], Theory]
    claim: Callable[[Problem, Step], Claim]
    # A term that fixes every value, satisfies the premises and refutes this wrong step, if any can.
    countermodel: Callable[[Problem, Step], str | None]
    # The problem without its names, as JSON values; its hash is the `problem_key`.
    structure: Callable[[Problem], object]
    answer: Callable[[Problem, Step], str]
    # For the `mirrored` error types, the problem with one premise changed so that the wrong chain
    # is right. Takes the right step, the wrong chain and the error's index; may raise `Redraw`.
    mirror: Callable[[Problem, Step, Sequence[Step], int], Problem] | None = None
    mirrored: Sequence[str] = ()

    slots: Mapping[str, Slot]
    # Folders of templates that it reads beside its own.
    shared_phrasings: Sequence[str] = ()
    # A domain without themes names the sort of each problem instead.
    theme_model: type[Theme] | None = None
    topic: Callable[[Problem], str] | None = None
    everyday_model: type[WordList] | None = None
    # How a language model writes a theme; by default in one request, held only to `theme_model`.
    theme_recipe: Recipe | None = None
    word_problem: Callable[[Problem, Speaker], str]
    # Takes the step and its index. The last step also gives the answer.
    word_step: Callable[[Problem, Step, int, Speaker], str]
    # Without one, critiques quote the steps.
    glossary: Glossary[Problem, Step] | None = None
    # With `templates/NAME/reword.jinja`, it lets a language model reword the text.
    guard: Callable[[Problem], Guard] | None


AnyDomain = Domain[Any, Any, Any]
