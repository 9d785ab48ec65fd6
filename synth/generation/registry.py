"""The domains that this installation has: built in, installed by other packages, and registered."""

import pickle
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import cloudpickle

from synth.core.config import Config, unknown_name
from synth.core.errors import InputError, OptionError
from synth.domains.algebra import Algebra
from synth.domains.arithmetic import Arithmetic
from synth.domains.base import Domain
from synth.domains.checking import checked
from synth.domains.counting import Counting
from synth.domains.functions import Functions
from synth.domains.geometry import Geometry
from synth.domains.logic import Logic
from synth.domains.number_theory import NumberTheory
from synth.domains.ordering import Ordering
from synth.domains.parts import ErrorType
from synth.domains.precalculus import Precalculus
from synth.domains.tool_use import ToolUse
from synth.domains.word_problem import WordProblem

ENTRY_POINTS = "prm_synth.domains"
DOMAINS: dict[str, Domain] = {
    domain.name: domain
    for domain in (
        Logic(),
        WordProblem(),
        Algebra(),
        Arithmetic(),
        Ordering(),
        NumberTheory(),
        Counting(),
        Geometry(),
        Functions(),
        Precalculus(),
    )
}
# Built in, but outside the default mix. They join it as users' domains do.
_ON_REQUEST: dict[str, Domain] = {domain.name: domain for domain in (ToolUse(),)}
_registered: dict[str, Domain] = {}


def register_domain(domain: Domain | type[Domain]) -> None:
    """Make a domain of your own available by its name. It replaces an earlier one of that name."""
    own = _checked_as_own(domain)
    _registered[own.name] = own


def domain_named(name: str) -> Domain:
    if found := DOMAINS.get(name) or _ON_REQUEST.get(name) or _registered.get(name):
        return found
    installed = entry_points(group=ENTRY_POINTS)
    if name not in installed.names:
        known = {*DOMAINS, *_ON_REQUEST, *_registered, *installed.names}
        raise OptionError("domains", unknown_name("domain", name, known))
    return _loaded(installed[name])


def own_domains_for(config: Config, among: Sequence[Domain] | None = None) -> list[Domain]:
    """Users' domains join a mix only when they, or error types of theirs alone, are asked for.

    A worker cannot look them up, and chooses `among` those that it was sent.
    """
    if config.domains and among is not None:
        return [own for own in among if own.name in config.domains]
    if config.domains:
        return [domain_named(name) for name in config.domains if name not in DOMAINS]
    wanted = {*(config.error_types or ())} - error_type_names(*DOMAINS.values())
    if among is None:
        among = _own_domains() if wanted else []
    return [own for own in among if wanted & error_type_names(own)]


def packed(domains: Sequence[Domain]) -> bytes:
    """For a worker, which cannot import a class that a notebook defines."""
    try:
        return bytes(cloudpickle.dumps(domains))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(f"a domain of your own cannot be sent to a worker: {error}") from None


def catalog() -> dict[str, Any]:
    """The rules and error types of each domain, and of what is read from a file."""
    from synth.solutions import arguments
    from synth.solutions.injection import error_types as real

    domains = [*DOMAINS.values(), *_own_domains()]
    return {
        "domains": {own.name: _entry(own.listed_error_types(), own.rules) for own in domains},
        "sources": {
            "worked_solutions": _entry(real.ERROR_TYPES, real.RULES),
            "logic_problems": _entry(arguments.ERROR_TYPES, arguments.RULES),
        },
    }


def _entry(types: Sequence[ErrorType], rules: Mapping[str, str]) -> dict[str, Any]:
    return {
        "rules": list(rules),
        "error_types": [error_type.name for error_type in types],
        "opt_in": [error_type.name for error_type in types if error_type.structural],
        "understanding": [error_type.name for error_type in types if error_type.understanding],
        "descriptions": {**rules, **{t.name: t.description for t in types}},
    }


def error_type_names(*domains: Domain) -> set[str]:
    return {own.name for domain in domains for own in domain.listed_error_types()}


def _checked_as_own(domain: object) -> Domain:
    own = checked(domain)
    if own.name in DOMAINS | _ON_REQUEST:
        raise InputError(f"{own.name} is the name of a built-in domain; choose another")
    return own


def _own_domains() -> list[Domain]:
    """One broken package must not hide the others."""
    found = _ON_REQUEST | _registered
    for entry_point in entry_points(group=ENTRY_POINTS):
        try:
            if entry_point.name not in found:
                found[entry_point.name] = _loaded(entry_point)
        except InputError as error:
            warnings.warn(str(error), stacklevel=1)
    return [found[name] for name in sorted(found)]


@cache
def _loaded(entry_point: EntryPoint) -> Domain:
    place = f"the entry point {entry_point.name} = {entry_point.value}"
    try:
        domain = _checked_as_own(entry_point.load())
    except Exception as error:  # Importing another package can raise anything.
        raise InputError(f"{place} cannot be loaded: {error}") from error
    if domain.name != entry_point.name:
        raise InputError(f"{place} gives a domain named {domain.name}; the names must agree")
    return domain
