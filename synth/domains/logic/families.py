"""Logic has two families of problems. Each error type belongs to one, and so chooses it."""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

from synth.domains.base import Spec
from synth.domains.logic import sampler
from synth.domains.logic.errors import QUANTIFIED_TYPES, quantified_share
from synth.domains.logic.quantified import sampler as quantified
from synth.domains.logic.quantified.argument import Argument
from synth.wording.library import Vocabulary

Result = TypeVar("Result")


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> tuple[Any, Any]:
    # Either family may give up too early, or "uncertain" would tell them apart.
    shared = spec.error_type == "missed_inference" and spec.variant < quantified_share(spec.steps)
    family = quantified if shared or spec.error_type in QUANTIFIED_TYPES else sampler
    return family.sample(spec, vocabulary, rng)  # type: ignore[no-any-return]


def by_family(
    for_puzzles: Callable[..., Result], for_arguments: Callable[..., Result]
) -> Callable[..., Result]:
    """One function of a problem, made of each family's own."""

    def either(problem: object, *rest: object) -> Result:
        return (for_arguments if isinstance(problem, Argument) else for_puzzles)(problem, *rest)

    return either
