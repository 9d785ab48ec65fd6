"""Domains that users write. docs/own-domains.md is the guide.

The public classes are adapted to `base.Domain`, which is free to change between releases.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from random import Random
from typing import Any, TypeVar

from synth.config import MAX_STEPS, MIN_STEPS
from synth.countermodels import find_model
from synth.domains import base
from synth.errors import InputError, Redraw, what_and_where
from synth.verifiers.formal import Formal, Rejected, check_form
from synth.verifiers.pairs import STRUCTURAL_TYPES
from synth.wording.phrasebook import Speaker

_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")

Result = TypeVar("Result")


@dataclass(frozen=True)
class Problem:
    """`text` is the prompt, and the rest is its meaning in SMT-LIB. `data` is any JSON value."""

    text: str
    _: KW_ONLY
    declarations: str
    premises: Sequence[str]
    goal: str
    background: Sequence[str] = ()
    data: Any = None


@dataclass(frozen=True)
class Step:
    """`claim` is an SMT-LIB term, and `data` any JSON value. The last step needs an `answer`."""

    rule: str
    claim: str
    _: KW_ONLY
    uses_premises: Sequence[int] = ()
    uses_steps: Sequence[int] = ()
    check: str = "follows"
    answer: str | None = None
    data: Any = None


class Domain(ABC):
    """Subclass it, and pass the class to `synth.register_domain`.

    `rules` and `error_types` map names to descriptions. Raise `version` when the rows change.
    Take all chance from the `rng` that you are given.
    """

    name: str
    rules: Mapping[str, str]
    error_types: Mapping[str, str]
    version: int = 1
    max_steps: int = MAX_STEPS

    @abstractmethod
    def sample(self, steps: int, rng: Random) -> Problem | None:
        """A problem that takes exactly this many steps, or None to be asked again."""

    @abstractmethod
    def step(
        self, problem: Problem, earlier: Sequence[Step], mistake: str | None, rng: Random
    ) -> Step | None:
        """The next step, built on `earlier` even where those are wrong. None gives the problem up.

        With a `mistake`, it must make the error of that name.
        """

    @abstractmethod
    def word(self, problem: Problem, step: Step, rng: Random) -> str:
        """The step's text. The last step's must give its answer."""

    def possible(self, error_type: str, step: int, steps: int) -> bool:
        """Whether a chain of this length can have that error at that 0-based step."""
        return True


def checked(domain: object) -> Domain:
    """An instance, from a class or an instance."""
    if isinstance(domain, type) and issubclass(domain, Domain):
        try:
            domain = domain()
        except TypeError as error:
            raise InputError(f"the domain cannot be made: {error}") from None
    if not isinstance(domain, Domain):
        raise InputError(f"a domain must be a subclass of synth.Domain, not {domain!r:.60}")
    place = type(domain).__name__
    for part in ("rules", "error_types"):
        if not (found := getattr(domain, part, None)) or not isinstance(found, Mapping):
            raise InputError(f"{place}.{part} must map at least one name to its description")
    for name in (getattr(domain, "name", None), *domain.rules, *domain.error_types):
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise InputError(
                f"{place}: {name!r} must be a name of lower-case letters, digits and _"
            )
    if taken := {*STRUCTURAL_TYPES}.intersection(domain.error_types):
        raise InputError(f"{place}: the error type {min(taken)} is reserved for built-in domains")
    if domain.max_steps not in range(MIN_STEPS, MAX_STEPS + 1):
        raise InputError(f"{place}.max_steps must be from {MIN_STEPS} to {MAX_STEPS}")
    return domain


@dataclass(frozen=True)
class _Posed:
    """`seed` gives each step the same chances in both chains."""

    problem: Problem
    steps: int
    seed: int


def adapted(domain: Domain) -> base.AnyDomain:
    def weight(error_type: str, step: int, steps: int) -> float:
        return bool(_call(domain.possible, object, error_type, step, steps))

    def word(posed: _Posed, step: Step, index: int, speaker: Speaker) -> str:
        return _call(domain.word, str, posed.problem, step, Random(speaker.pick(range(2**32))))

    return base.Domain(
        name=domain.name,
        rules=dict(domain.rules),
        error_types=[
            base.ErrorType(
                name,
                str(description),
                why_not_elsewhere="its domain's `possible` says so",
                where=partial(weight, name),
            )
            for name, description in domain.error_types.items()
        ],
        max_steps=domain.max_steps,
        problem_type=_Posed,
        step_type=Step,
        sample=lambda spec, vocabulary, rng: _sample(domain, spec, rng),
        solve=partial(_solve, domain),
        theory=lambda posed: _theory(posed.problem),
        claim=lambda posed, step: _claim(step),
        countermodel=_countermodel,
        structure=lambda posed: [*vars(_theory(posed.problem)).values()],
        answer=lambda posed, last: str(last.answer),
        slots={},
        topic=lambda posed: domain.name,
        word_problem=lambda posed, speaker: posed.problem.text,
        word_step=word,
        guard=None,
    )


def _sample(domain: Domain, spec: base.Spec, rng: Random) -> tuple[_Posed, base.Spec]:
    posed = _Posed(_call(domain.sample, Problem, spec.steps, rng), spec.steps, rng.getrandbits(48))
    right, wrong = _solve(domain, posed, None), _solve(domain, posed, spec)
    for steps in (right, wrong):
        _check_chain(domain, posed.problem, steps)
    if right[-1].answer == wrong[-1].answer:
        raise Redraw("same_answer")
    return posed, spec


def _solve(domain: Domain, posed: _Posed, fault: base.Spec | None) -> list[Step]:
    steps: list[Step] = []
    for index in range(posed.steps):
        mistake = fault.error_type if fault and index == fault.error_step else None
        rng = Random(posed.seed + index)
        steps.append(_call(domain.step, Step, posed.problem, tuple(steps), mistake, rng))
    return steps


def _check_chain(domain: Domain, problem: Problem, steps: Sequence[Step]) -> None:
    """Faults that no redraw would mend are named at once."""
    try:
        json.dumps([problem.data, *[step.data for step in steps]])
        if stray := {step.rule for step in steps} - domain.rules.keys():
            raise ValueError(f"a step has the rule {min(stray)!r}, which is not among its rules")
        if steps[-1].answer is None:
            raise ValueError(f"the last of {len(steps)} steps has no answer")
        texts = [problem.text, *[step.answer for step in steps if step.answer is not None]]
        for text in (own for own in texts if not isinstance(own, str)):
            raise ValueError(f"a problem's text and an answer must each be a str, not {text!r}")
        check_form(
            Formal(
                **vars(_theory(problem)),
                claims=[step.claim for step in steps],
                checks=[step.check for step in steps],
                uses_premises=[step.uses_premises for step in steps],
                uses_steps=[step.uses_steps for step in steps],
            )
        )
    except (TypeError, ValueError, Rejected) as error:
        raise InputError(f"the domain {domain.name}: {error}") from None


def _theory(problem: Problem) -> base.Theory:
    premises, background = list(problem.premises), list(problem.background)
    return base.Theory(problem.declarations, premises, problem.goal, background)


def _claim(step: Step) -> base.Claim:
    return base.Claim(step.rule, step.claim, [*step.uses_premises], [*step.uses_steps], step.check)


def _countermodel(posed: _Posed, wrong: Step) -> str | None:
    own = posed.problem
    return find_model(own.declarations, [*own.background, *own.premises, f"(not {wrong.claim})"])


def _call(method: Callable[..., Any], returns: type[Result], *arguments: object) -> Result:
    try:
        result = method(*arguments)
    except Exception as error:  # A user's code can raise anything.
        raise InputError(f"{method.__qualname__} raised {what_and_where(error)}") from error
    if result is None and returns in (Problem, Step):
        raise Redraw("given_up")
    if not isinstance(result, returns):
        raise InputError(
            f"{method.__qualname__} must return a {returns.__name__}, not {result!r:.60}"
        )
    return result
