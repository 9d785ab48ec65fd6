"""The one interface of all domains, built in or a user's. docs/own-domains.md is the guide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any, TypeVar

from synth.core.config import MAX_STEPS, SENTENCE_VOICES
from synth.core.errors import InputError, Redraw, SynthError, what_and_where
from synth.domains.assertions import ClauseReader
from synth.domains.countermodels import find_model
from synth.domains.paragraphs import Chat
from synth.domains.parts import ErrorType, Glossary, Problem, Spec, Step, Templates, Words
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import COMMON_SLOTS, Speaker

Result = TypeVar("Result")


class Domain(ABC):
    """How to draw a problem, take a step and word it. Pass the class to `synth.register_domain`.

    Write `sample` or `sample_for`, `step` or `work_through`, and `word`; the rest has defaults.
    Take all chance from the `rng` that you are given, and raise `version` when the rows change.
    """

    name: str
    rules: Mapping[str, str]
    error_types: Mapping[str, str] | Sequence[ErrorType]
    version: int = 1
    max_steps: int = MAX_STEPS
    text_check: str = "prose"
    # The voices that are drawn from when none is asked for.
    voices: Sequence[str] = SENTENCE_VOICES
    # With one, the voice `chat` groups the domain's steps into paragraphs.
    chat: Chat | None = None
    # The default share of corrupted chains with the right answer; None if there can be none.
    right_answer_rate: float | None = None
    # The error types that `mirror_problem` can make right.
    mirrored: Sequence[str] = ()
    # The types of a problem's and a step's `data`, if they are dataclasses and not JSON values.
    data_types: tuple[Any, Any] = (Any, Any)
    template_files: Templates = Templates(COMMON_SLOTS, shared="common")
    # Without one, critiques quote the steps.
    critique_glossary: Glossary | None = None

    def sample(self, steps: int, rng: Random) -> Problem | None:
        """A problem that takes exactly this many steps, or None to be asked again."""
        raise NotImplementedError

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem | None:
        """The same, knowing which error is wanted, and where."""
        return called(self.sample, Problem, spec.steps, rng)

    def step(
        self, problem: Problem, earlier: Sequence[Step], mistake: str | None, rng: Random
    ) -> Step | None:
        """The next step, built on `earlier` even where those are wrong. None gives the problem up.

        With a `mistake`, it must make the error of that name.
        """
        raise NotImplementedError

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        """A whole chain. It is run twice with one seed, the second time with the `mistake`."""
        steps: list[Step] = []
        for index in range(spec.steps):
            here = mistake if index == spec.error_step else None
            steps.append(called(self.step, Step, problem, tuple(steps), here, Random(seed + index)))
        return steps

    @abstractmethod
    def word(self, problem: Problem, step: Step, rng: Speaker) -> Words:
        """The step's text. The last step's must give its answer."""

    def word_prompt(self, problem: Problem, rng: Speaker) -> Words:
        return problem.text

    def possible(self, error_type: str, step: int, steps: int) -> bool:
        """Whether a chain of this length can have that error at that 0-based step."""
        return True

    def tidiness(self, value: Fraction | int) -> Hashable:
        """What a wrong value should share with the right one, so that it does not stand out."""
        return value.denominator == 1, value < 0

    def countermodel(self, problem: Problem, wrong: Step) -> str | None:
        """A term that fixes every value, fits the premises and refutes the step, if any can."""
        terms = [*problem.background, *problem.premises, f"(not {wrong.claim})"]
        return find_model(problem.declarations, terms)

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem | None:
        """The problem changed in one sentence, so that the `wrong` chain is right."""
        return None

    def clause_reader(self, data: Any) -> ClauseReader | None:
        """What reads the sentences of a model's own solution, for `synth label`."""
        return None

    def listed_error_types(self) -> list[ErrorType]:
        if not isinstance(self.error_types, Mapping):
            return list(self.error_types)
        cause = "its domain's `possible` says so"
        return [
            ErrorType(name, str(text), why_not_elsewhere=cause, where=partial(self._weight, name))
            for name, text in self.error_types.items()
        ]

    def _weight(self, error_type: str, step: int, steps: int) -> float:
        return bool(called(self.possible, object, error_type, step, steps))


def called(method: Callable[..., Any], returns: type[Result], *arguments: object) -> Result:
    """Calls a domain's method. A fault in it is named with its line, and gets no traceback."""
    try:
        result = method(*arguments)
    except (Redraw, SynthError):
        raise
    except Exception as error:  # A user's code can raise anything.
        raise InputError(f"{method.__qualname__} raised {what_and_where(error)}") from error
    if result is None and returns in (Problem, Step):
        raise Redraw("given_up")
    if not isinstance(result, returns):
        cause = f"must return a {returns.__name__}, not {result!r:.60}"
        raise InputError(f"{method.__qualname__} {cause}")
    return result
