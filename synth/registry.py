"""The domains that this installation has."""

from collections.abc import Mapping, Sequence
from typing import Any

from synth.domains.algebra import ALGEBRA
from synth.domains.arithmetic import ARITHMETIC
from synth.domains.base import AnyDomain, ErrorType
from synth.domains.logic import LOGIC
from synth.domains.ordering import ORDERING
from synth.domains.word_problem import WORD_PROBLEM
from synth.sources import worked

DOMAINS: dict[str, AnyDomain] = {
    domain.name: domain for domain in (LOGIC, WORD_PROBLEM, ALGEBRA, ARITHMETIC, ORDERING)
}


def catalog() -> dict[str, Any]:
    """The rules and error types of each domain, and of solutions read from a file."""

    def entry(types: Sequence[ErrorType], rules: Mapping[str, str]) -> dict[str, Any]:
        return {
            "rules": list(rules),
            "error_types": [error_type.name for error_type in types],
            "opt_in": [error_type.name for error_type in types if error_type.structural],
            "descriptions": {**rules, **{t.name: t.description for t in types}},
        }

    return {
        "domains": {name: entry(d.error_types, d.rules) for name, d in DOMAINS.items()},
        "sources": {"worked_solutions": entry(worked.ERROR_TYPES, worked.RULES)},
    }
