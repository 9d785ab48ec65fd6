"""What passes between a domain and the framework. docs/own-domains.md is the guide."""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from synth.core.config import DIFFICULTIES
from synth.core.episodes import Message
from synth.domains.recipe import Recipe
from synth.domains.wording.library import Theme, WordList
from synth.domains.wording.phrasebook import Slot, Speaker

# A prompt or a step: text, or in an episode the chat messages up to and with the agent's turn.
Words = str | list[Message]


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
    # The step misunderstands the problem or a rule, and its arithmetic is right.
    understanding: bool = False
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


class Odds(NamedTuple):
    """Error types, with the running totals of their weights."""

    names: Sequence[str]
    totals: Sequence[float]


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
    odds_by_step: Sequence[Odds] = field(repr=False)
    # The lowest and highest level that the user asked for, from 1 to 5.
    difficulty: tuple[int, int] = DIFFICULTIES
    # For each step, the chance that a pair of this length has each type there and a wrong answer.
    # It follows the user's choice of types. It is empty where steps are paragraphs.
    mix: Sequence[Mapping[str, float]] = field(default=(), repr=False)
    # The types that the user allows, each with a factor on its usual weight.
    emphasis: Mapping[str, float] = field(default_factory=dict, repr=False)

    def trap(self, step: int, rng: Random) -> str:
        """The error that this step should invite, whether or not it is then made.

        If only the wrong step looked as if it could go wrong, its look would give it away.
        """
        names, totals = self.odds_by_step[step]
        if step == self.error_step or not names:
            return self.error_type
        return names[bisect(totals, rng.random() * totals[-1])]


@dataclass(frozen=True)
class Problem:
    """`text` is the prompt, and the next four fields are its meaning in SMT-LIB."""

    text: str = ""
    _: KW_ONLY
    declarations: str
    premises: Sequence[str]
    goal: str
    background: Sequence[str] = ()
    # Stored in the trace, so it must not name the error.
    data: Any = None
    # JSON values that are equal for problems that differ only in their names.
    key: Any = None
    # The scenario or topic, for a domain without theme files.
    theme: str | None = None
    # How to make the error. Only the corrupted run sees it, and wording never does.
    plan: Any = None
    # The error that the plan makes, if the problem invited another of `Spec.emphasis`.
    error_type: str | None = None
    # The schemas of an agent's tools. With them, the domain words chat messages and not text.
    tools: Sequence[Any] | None = None


# Not frozen, which would make each of a pair's dozens several times dearer.
@dataclass(unsafe_hash=True)
class Step:
    """`claim` is an SMT-LIB term, and `data` goes to the trace. The last step needs an `answer`."""

    rule: str
    claim: str
    _: KW_ONLY
    uses_premises: Sequence[int] = ()
    uses_steps: Sequence[int] = ()
    check: str = "follows"
    answer: str | None = None
    data: Any = None
    # In an episode, the premises that come with this step. They are numbered on from the last.
    premises: Sequence[str] = ()


@dataclass(frozen=True)
class Templates:
    """A domain's own phrasings and themes, laid out as docs/domains.md describes."""

    slots: Mapping[str, Slot]
    _: KW_ONLY
    # Where they lie, if they are not built in.
    root: Path | None = None
    # A folder of phrasings that it reads beside its own.
    shared: str | None = None
    theme: type[Theme] | None = None
    everyday: type[WordList] | None = None
    # How a language model writes a theme; by default in one request, held only to `theme`.
    recipe: Recipe | None = None


class Source(NamedTuple):
    """Where something that a step cites stands: among the premises, or among the steps."""

    given: bool
    place: int


class Given(NamedTuple):
    """A premise as a clause, which is empty if it goes without saying. `ref` is its number."""

    clause: str
    ref: str = ""
    in_problem: bool = True


class Account(NamedTuple):
    """A step's claim as a clause, with the equation or the move ("dividing by 3") behind it.

    Where neither would say why the claim holds, `reasoning` says so in whole sentences.
    """

    claim: str
    working: str = ""
    move: str = ""
    reasoning: str = ""


# What a countermodel gives each constant.
Values = Mapping[str, bool | Fraction]
Names = Sequence[str]


class Glossary(NamedTuple):
    """The parts of a chain in words, for critiques. Each function takes the problem's `data`."""

    premise: Callable[[Any, int, Speaker], Given]
    step: Callable[[Any, Any, Speaker], Account]
    # Clauses for some of the values. It is given the constants that a step claims and cites.
    case: Callable[[Any, Values, Names, Names, Speaker], list[str]] | None = None
