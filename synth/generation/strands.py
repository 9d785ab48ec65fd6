"""A config as strands: one for each split that has options of its own, and one for the others.

A strand has one level, or those of its curriculum. docs/studies.md says what each inherits.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from synth.core.config import (
    DEFAULT_DISTRACTORS,
    DEFAULT_STEPS,
    DIFFICULTIES,
    Config,
    Own,
    PairOptions,
    inside,
    unknown_name,
)
from synth.core.errors import OptionError
from synth.domains.base import Domain
from synth.domains.wording.library import Library
from synth.generation.blends import Blend
from synth.generation.pipeline import Territory
from synth.generation.registry import DOMAINS, domain_named, error_type_names, own_domains_for
from synth.io.storage.shards import problem_shares, splits_apart, training_split, weight_of

_LEVELS = 5
_RISING = {"steps": DEFAULT_STEPS, "distractors": DEFAULT_DISTRACTORS, "difficulty": DIFFICULTIES}


class _Level(NamedTuple):
    """`place` is where the config has it, such as `splits.train.curriculum.2`."""

    place: str
    config: Config
    pairs: int = 0
    narrows: bool = False


class Strand(NamedTuple):
    splits: list[str]
    weight: float
    levels: list[Blend]
    # The pairs that come before each level but the first.
    starts: list[int]
    notes: list[str]

    def level_at(self, progress: int) -> Blend:
        return self.levels[bisect(self.starts, progress)]


def own_domains_of(config: Config) -> list[Domain]:
    """Those outside the default mix that any split or level asks for. Unknown names fail here."""
    found: dict[str, Domain] = {}
    for level in (own for _, levels in _outline(config) for own in levels):
        with inside(level.place):
            found |= {own.name: own for own in own_domains_for(level.config)}
            _check_exclusions(level.config)
    return [*found.values()]


def strands_of(config: Config, own: Sequence[Domain]) -> list[Strand]:
    library = Library(config.templates, [*DOMAINS, *(domain.name for domain in own)])
    shares, strands = problem_shares(dict(config)), []
    for splits, levels in _outline(config):
        territory = Territory(splits, shares) if len(splits) < len(shares) else None
        blends, notes = [], []
        for level in levels:
            with inside(level.place):
                asked = own_domains_for(level.config, own)
                blends.append(Blend(level.config, asked, library, territory, narrows=level.narrows))
            notes += [f"{level.place}: {note}".removeprefix(": ") for note in blends[-1].notes]
        weight = sum(weight_of(config.splits[name]) for name in splits)
        starts = [*accumulate(level.pairs for level in levels[:-1])]
        strands.append(Strand(splits, weight, blends, starts, notes))
    _check_emphasis([blend for strand in strands for blend in strand.levels], own)
    return strands


def _outline(config: Config) -> Iterator[tuple[list[str], list[_Level]]]:
    apart, rising = splits_apart(dict(config)), training_split(config.splits)
    if config.curriculum and not rising:
        raise OptionError("curriculum", "is for the split train; give it to a split of your own")
    if together := [name for name in config.splits if name not in apart]:
        yield together, [_Level("", config)]
    for name in apart:
        own = given if isinstance(given := config.splits[name], dict) else {}
        split = _below(_Level("", config), own, f"splits.{name}" if own else "")
        curriculum = own.get("curriculum") or (config.curriculum if name == rising else None)
        if isinstance(curriculum, int):
            curriculum = _ladder(split.config, curriculum)
        place = f"{split.place}.curriculum".lstrip(".")
        levels = [_below(split, own, f"{place}.{n}") for n, own in enumerate(curriculum or (), 1)]
        yield [name], levels or [split]


def _below(outer: _Level, own: Own, place: str) -> _Level:
    """What is excluded stays so, unless it is asked for by name."""
    options = {name: value for name, value in own.items() if name in PairOptions.model_fields}
    for kind in ("domains", "error_types"):
        inherited = {*(getattr(outer.config, f"exclude_{kind}") or ())} - {*own.get(kind, ())}
        excluded = inherited | {*own.get(f"exclude_{kind}", ())}
        options[f"exclude_{kind}"] = tuple(sorted(excluded)) or None
    narrows = "domains" not in own and (outer.narrows or "error_types" in own)
    return _Level(place, outer.config.model_copy(update=options), own.get("pairs", 0), narrows)


def _ladder(config: Config, pairs: int) -> list[Own]:
    """Each level has the next fifth of the lengths, the distractors and the difficulties."""
    levels: list[Own] = [{"pairs": pairs} for _ in range(_LEVELS)]
    for name, default in _RISING.items():
        low, high = getattr(config, name) or default
        bounds = [low + (high - low + 1) * number // _LEVELS for number in range(_LEVELS + 1)]
        for level, start, stop in zip(levels, bounds, bounds[1:], strict=False):
            level[name] = start, max(start, stop - 1)
    return levels


def _check_exclusions(config: Config) -> None:
    """A misspelt name would hold nothing out."""
    try:
        excluded = [*map(domain_named, config.exclude_domains or ())]
    except OptionError as error:
        raise OptionError("exclude_domains", error.cause) from None
    if names := config.exclude_error_types:
        owners = own_domains_for(Config(error_types=names))
        known = error_type_names(*DOMAINS.values(), *excluded, *owners)
        for name in sorted({*names} - known):
            raise OptionError("exclude_error_types", unknown_name("error type", name, known))


def _check_emphasis(blends: Sequence[Blend], own: Sequence[Domain]) -> None:
    """One split may inherit an emphasis that only another has a use for."""
    asked = {name for blend in blends for name in blend.config.emphasis or ()}
    used = {name for b in blends for name in b.config.emphasis or () if name in b.error_types}
    mixed = {name for blend in blends for name in blend.config.domains or ()}
    offered = error_type_names(*(d for d in (*DOMAINS.values(), *own) if d.name in mixed))
    for name in sorted(asked - used):
        if name in offered:
            raise OptionError("emphasis", f"{name} is never drawn under the other options")
        raise OptionError("emphasis", unknown_name("error type of this mix", name, offered))
