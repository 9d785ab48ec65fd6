"""Logic has two families of problems. Each error type belongs to one, and so chooses it."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from synth.domains.logic import formal, puzzle, rules, sampler, wording
from synth.domains.logic.errors import QUANTIFIED_TYPES, quantified_share
from synth.domains.logic.quantified import argument, moves
from synth.domains.logic.quantified import formal as quantified_formal
from synth.domains.logic.quantified import sampler as quantified_sampler
from synth.domains.logic.quantified import wording as quantified_wording
from synth.domains.parts import Account, Given, Problem, Spec, Step
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker

RULES = rules.RULES | moves.RULES
SLOTS = wording.SLOTS | quantified_wording.SLOTS


class Family(NamedTuple):
    sample: Callable[[Spec, Vocabulary, Random], Problem]
    solve: Callable[[Any, Any], list[Any]]
    claimed: Callable[[Any, Any], Step]
    countermodel: Callable[[Problem, Any], str]
    word_problem: Callable[[Any, Speaker], str]
    word_step: Callable[[Any, Any, Speaker], str]
    given: Callable[[Any, int, Speaker], Given]
    account: Callable[[Any, Any, Speaker], Account]


_PUZZLES = Family(
    sampler.sample,
    puzzle.solve,
    formal.claimed,
    formal.countermodel,
    wording.word_problem,
    wording.word_step,
    wording.given,
    wording.account,
)
_ARGUMENTS = Family(
    quantified_sampler.sample,
    argument.solve,
    quantified_formal.claimed,
    quantified_formal.countermodel,
    quantified_wording.word_problem,
    quantified_wording.word_step,
    quantified_wording.given,
    quantified_wording.account,
)


def family_for(spec: Spec) -> Family:
    if spec.error_type != "missed_inference":
        return _ARGUMENTS if spec.error_type in QUANTIFIED_TYPES else _PUZZLES
    # Each family gives up too early as often as it errs, or "uncertain" would tell them apart.
    others = {name: chance for name, chance in spec.mix[-1].items() if name != spec.error_type}
    quantified = sum(others.get(name, 0) for name in QUANTIFIED_TYPES)
    share = quantified / sum(others.values()) if others else quantified_share(spec.steps)
    return _ARGUMENTS if spec.variant < share else _PUZZLES


def family_of(data: object) -> Family:
    return _ARGUMENTS if isinstance(data, argument.Argument) else _PUZZLES
