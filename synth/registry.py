"""The domains that this installation has: built in, installed by other packages, and registered."""

import warnings
from collections.abc import Mapping, Sequence
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from synth.config import Config, unknown_name
from synth.domains import custom
from synth.domains.algebra import ALGEBRA
from synth.domains.arithmetic import ARITHMETIC
from synth.domains.base import AnyDomain, ErrorType
from synth.domains.logic import LOGIC
from synth.domains.ordering import ORDERING
from synth.domains.word_problem import WORD_PROBLEM
from synth.errors import InputError, OptionError
from synth.sources import arguments, worked

ENTRY_POINTS = "prm_synth.domains"
DOMAINS: dict[str, AnyDomain] = {
    domain.name: domain for domain in (LOGIC, WORD_PROBLEM, ALGEBRA, ARITHMETIC, ORDERING)
}
_registered: dict[str, custom.Domain] = {}


def register_domain(domain: custom.Domain | type[custom.Domain]) -> None:
    """Make a domain of your own available by its name. It replaces an earlier one of that name."""
    own = checked(domain)
    _registered[own.name] = own


def checked(domain: object) -> custom.Domain:
    own = custom.checked(domain)
    if own.name in DOMAINS:
        raise InputError(f"{own.name} is the name of a built-in domain; choose another")
    return own


def own_domains_for(config: Config) -> list[custom.Domain]:
    """Users' domains join a mix only when they, or error types of theirs alone, are asked for."""
    if config.domains:
        found = [_own_domain(name) for name in config.domains if name not in DOMAINS]
    else:
        built_in = {own.name for domain in DOMAINS.values() for own in domain.error_types}
        wanted = {*(config.error_types or ())} - built_in
        found = [own for own in _own_domains() if wanted & {*own.error_types}] if wanted else []
    if found and config.model:
        raise OptionError("verbalizer", not_reworded(found[0].name))
    return found


def not_reworded(domain: str) -> str:
    return f"{domain} has no guard to check a model's words, so it is not reworded"


def catalog() -> dict[str, Any]:
    """The rules and error types of each domain, and of what is read from a file."""
    domains = [*DOMAINS.values(), *map(custom.adapted, _own_domains())]
    return {
        "domains": {domain.name: _entry(domain.error_types, domain.rules) for domain in domains},
        "sources": {
            "worked_solutions": _entry(worked.ERROR_TYPES, worked.RULES),
            "logic_problems": _entry(arguments.ERROR_TYPES, arguments.RULES),
        },
    }


def _entry(types: Sequence[ErrorType], rules: Mapping[str, str]) -> dict[str, Any]:
    return {
        "rules": list(rules),
        "error_types": [error_type.name for error_type in types],
        "opt_in": [error_type.name for error_type in types if error_type.structural],
        "descriptions": {**rules, **{t.name: t.description for t in types}},
    }


def _own_domain(name: str) -> custom.Domain:
    if name in _registered:
        return _registered[name]
    installed = entry_points(group=ENTRY_POINTS)
    if name not in installed.names:
        known = {*DOMAINS, *_registered, *installed.names}
        raise OptionError("domains", unknown_name("domain", name, known))
    return _loaded(installed[name])


def _own_domains() -> list[custom.Domain]:
    """One broken package must not hide the others."""
    found = dict(_registered)
    for entry_point in entry_points(group=ENTRY_POINTS):
        try:
            if entry_point.name not in found:
                found[entry_point.name] = _loaded(entry_point)
        except InputError as error:
            warnings.warn(str(error), stacklevel=1)
    return [found[name] for name in sorted(found)]


def _loaded(entry_point: EntryPoint) -> custom.Domain:
    place = f"the entry point {entry_point.name} = {entry_point.value}"
    try:
        domain = checked(entry_point.load())
    except Exception as error:  # Importing another package can raise anything.
        raise InputError(f"{place} cannot be loaded: {error}") from error
    if domain.name != entry_point.name:
        raise InputError(f"{place} gives a domain named {domain.name}; the names must agree")
    return domain
