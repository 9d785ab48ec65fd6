"""The pairs of one set of options: which domains give them, and in what turn."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Generic, TypeVar

from synth.core.chains import Pair
from synth.core.config import (
    DEFAULT_DISTRACTORS,
    DEFAULT_STEPS,
    Config,
    PairOptions,
    unknown_name,
)
from synth.core.errors import OptionError, Unsuited
from synth.core.seeding import digest
from synth.domains.base import Domain
from synth.domains.wording.library import Library
from synth.generation.pipeline import Pipeline, Territory
from synth.generation.registry import DOMAINS
from synth.verifiers.stages import Stages

Name = TypeVar("Name", str, int)
_LONGEST_CYCLE = 100_000
_FILLED = {"steps": DEFAULT_STEPS, "distractors": DEFAULT_DISTRACTORS}
# A model rewords the very pairs that the templates would give, so it is not among these.
_HASHED = {"seed", *PairOptions.model_fields} - {"exclude_domains"}


class Turns(Generic[Name]):
    """Names in exactly these proportions, spread so that any prefix is close."""

    def __init__(self, weights: Mapping[Name, float], option: str) -> None:
        exact = {name: Fraction(own).limit_denominator(10**9) for name, own in weights.items()}
        shares = {name: weight / (sum(exact.values()) or 1) for name, weight in exact.items()}
        cycle = lcm(*(share.denominator for share in shares.values()))
        if cycle > _LONGEST_CYCLE or not all(shares.values()):
            cause = f"weights must be whole shares of at most {_LONGEST_CYCLE:,} pairs"
            raise OptionError(option, cause)
        counts = {name: int(share * cycle) for name, share in shares.items()}
        self._cycle: list[tuple[float, Name, int, int]] = sorted(
            ((i + 0.5) / count, name, i, count)
            for name, count in counts.items()
            for i in range(count)
        )

    def at(self, index: int) -> tuple[Name, int]:
        """Whose turn this is, and how many it has had before."""
        cycles, place = divmod(index, len(self._cycle))
        _, name, earlier, count = self._cycle[place]
        return name, cycles * count + earlier


class Blend:
    """`own` are the domains that it may use beside the default ones.

    `notes` say what was asked for and cannot be had. If it `narrows`, the config's domains are
    inherited, and those that lack its error types are passed over.
    """

    def __init__(
        self,
        config: Config,
        own: Sequence[Domain],
        library: Library,
        territory: Territory | None,
        *,
        narrows: bool,
    ) -> None:
        domains = DOMAINS | {domain.name: domain for domain in own}
        weights = _domain_weights(config, domains, narrows)
        used = [domains[name] for name in weights]
        self._pipeline = cache(lambda name: Pipeline(domains[name], config, library, territory))
        # Ten pipelines take seconds to set up, so they wait if none can have anything to object.
        is_plain = not own and _asks_only_for_defaults(config)
        names, self.notes = (weights, []) if is_plain else _suited(used, config, self._pipeline)
        self._weights = {name: weights[name] for name in names}
        self._turns = Turns(self._weights, "domains")
        self.config = self.filled(config)
        self.inputs = {"templates": library.fingerprint} if config.templates else {}
        self.inputs |= {f"domain {d.name}": str(d.version) for d in own if d.name in self._weights}
        # Options left at their default stay out, so that a new option changes no one's rows.
        options = self.config.model_dump(include=_HASHED, exclude_defaults=True)
        self._identity = digest(options, self.inputs, *territory or ())

    @property
    def error_types(self) -> set[str]:
        return {name for own in self._weights for name in self._pipeline(own).error_types}

    def filled(self, config: Config) -> Config:
        filled = {name: getattr(config, name) or value for name, value in _FILLED.items()}
        return config.model_copy(update={**filled, "domains": self._weights})

    def pair_id(self, index: int) -> str:
        return digest(self._identity, index)

    def domain_at(self, index: int) -> str:
        return self._turns.at(index)[0]

    def making(self, index: int, redraws: Counter[str]) -> Stages[Pair]:
        return self._pipeline(self.domain_at(index)).making(self.pair_id(index), redraws)


def _domain_weights(
    config: Config, domains: Mapping[str, Domain], narrows: bool
) -> dict[str, float]:
    """The requested mix; by default, each of the domains that has a requested error type."""
    asked, excluded = config.domains or dict.fromkeys(domains, 1.0), config.exclude_domains or ()
    if not (weights := {name: own for name, own in asked.items() if name not in excluded}):
        raise OptionError("exclude_domains", "no domain is left")
    if config.error_types is None:
        return weights
    offered = {name: {t.name for t in own.listed_error_types()} for name, own in domains.items()}
    for error_type in config.error_types:
        owners = [name for name in domains if error_type in offered[name]]
        if not owners:
            known = set().union(*offered.values())
            raise OptionError("error_types", unknown_name("error type", error_type, known))
        if not any(owner in weights for owner in owners):
            raise OptionError(
                "error_types", f"{error_type} belongs to {owners[0]}, which is not in the mix"
            )
    idle = [name for name in weights if offered[name].isdisjoint(config.error_types)]
    if idle and config.domains and not narrows:
        raise OptionError("domains", f"{idle[0]} has none of the requested error types")
    return {name: weight for name, weight in weights.items() if name not in idle}


def _asks_only_for_defaults(config: Config) -> bool:
    asked = config.model_dump(include={*PairOptions.model_fields}, exclude_defaults=True)
    changed = {name for name, value in asked.items() if value != _FILLED.get(name)}
    return changed <= {"domains", "exclude_domains"} and not config.templates


def _suited(
    domains: list[Domain], config: Config, pipeline: Callable[[str], Pipeline]
) -> tuple[Collection[str], list[str]]:
    """A domain that cannot do what is asked drops out of the mix, unless it is needed."""
    made, refusals = {}, {}
    for domain in domains:
        try:
            made[domain.name] = pipeline(domain.name)
        except Unsuited as refusal:
            refusals[domain.name] = refusal
    offered = {t.name for own in domains if own.name in made for t in own.listed_error_types()}
    needed = {*(config.error_types or ())} - {*(config.exclude_error_types or ())}
    if refusals and (config.domains or not made or not offered >= needed):
        raise next(iter(refusals.values()))
    notes = [f"{name} is left out: {refusal.cause}" for name, refusal in refusals.items()]
    return made, notes + [note for own in made.values() for note in own.notes]
