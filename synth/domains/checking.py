"""Faults in a domain that no redraw would mend, so that they are named at once."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from synth.core.config import MAX_STEPS, MIN_STEPS
from synth.core.errors import InputError
from synth.domains.base import Domain
from synth.domains.parts import ErrorType, Problem, Step
from synth.domains.traces import formal_of, with_all_premises
from synth.verifiers.formal import Rejected, check_form
from synth.verifiers.pairs import STRUCTURAL_TYPES

_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
_EITHER_METHOD = (("sample", "sample_for"), ("step", "work_through"))


def checked(domain: object) -> Domain:
    """An instance, from a class or an instance."""
    if isinstance(domain, type) and issubclass(domain, Domain):
        try:
            domain = domain()
        except TypeError as error:
            raise InputError(f"the domain cannot be made: {error}") from None
    if not isinstance(domain, Domain):
        raise InputError(f"a domain must be a subclass of synth.Domain, not {domain!r:.60}")
    try:
        _check_members(domain)
    except ValueError as error:
        raise InputError(f"{type(domain).__name__}: {error}") from None
    return domain


def check_chain(domain: Domain, problem: Problem, steps: Sequence[Step]) -> None:
    try:
        if domain.data_types == (Any, Any):
            json.dumps([problem.data, *[step.data for step in steps]])
        if stray := {step.rule for step in steps} - domain.rules.keys():
            raise ValueError(f"a step has the rule {min(stray)!r}, which is not among its rules")
        if steps[-1].answer is None:
            raise ValueError(f"the last of {len(steps)} steps has no answer")
        for text in (problem.text, steps[-1].answer):
            if not isinstance(text, str):
                raise ValueError(f"a problem's text and an answer must each be a str, not {text!r}")
        check_form(formal_of(with_all_premises(problem, steps), steps, domain.text_check))
    except (AttributeError, IndexError, TypeError, ValueError, Rejected) as error:
        raise InputError(f"the domain {domain.name}: {error}") from None


def _check_members(domain: Domain) -> None:
    for names in _EITHER_METHOD:
        if all(getattr(type(domain), name) is getattr(Domain, name) for name in names):
            raise ValueError(f"it needs the method {' or '.join(names)}")
    for part in ("rules", "error_types"):
        found = getattr(domain, part, None)
        is_listed = isinstance(found, Sequence) and all(isinstance(t, ErrorType) for t in found)
        if not found or not (isinstance(found, Mapping) or (is_listed and part != "rules")):
            raise ValueError(f"{part} must map at least one name to its description")
    error_types = domain.listed_error_types()
    names_of_types = [own.name for own in error_types]
    for name in (getattr(domain, "name", None), *domain.rules, *names_of_types):
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise ValueError(f"{name!r} must be a name of lower-case letters, digits and _")
    for own in error_types:
        if own.structural != (own.name in STRUCTURAL_TYPES):
            names_allowed = ", ".join(STRUCTURAL_TYPES)
            raise ValueError(
                f"{own.name}: structural error types have reserved names: {names_allowed}"
            )
    if stray := {*domain.mirrored} - {*names_of_types}:
        raise ValueError(f"mirrored names {min(stray)!r}, which is not among its error types")
    if domain.max_steps not in range(MIN_STEPS, MAX_STEPS + 1):
        raise ValueError(f"max_steps must be from {MIN_STEPS} to {MAX_STEPS}")
