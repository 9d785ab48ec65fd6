"""Several sources as one stream. A first pass decides what is kept, and holds no text."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import fspath
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, field_validator

from synth.core.config import Weights, Whole, unknown_name
from synth.core.errors import InputError, OptionError
from synth.core.seeding import digest, seeded
from synth.io.overlap import Paths, Problems, paths, signatures, training_chains, wordings
from synth.io.step_labels import Example, Row, examples
from synth.io.tables.labelled import place_and_split
from synth.scoring.evaluation.data import load
from synth.scoring.training.sources import TRAIN, Inputs, Source
from synth.verifiers.rows import ORIGINS

REASONS = {
    "benchmark": "their problem is in an excluded benchmark",
    "other_split": "their problem is also in a split that is held out",
    "no_label": "no step that could be written has a label",
    "no_first_error": "the format needs a first error, and theirs is not known",
    "no_ending": "the format has no ending for a correct chain without an answer",
    "no_twin": "the format needs both chains of a pair",
    "no_critique": "none of their labels can be explained in this format",
    "too_long": "the step to be judged lies past the last token",
    "balance": "right and wrong solutions are to be equally many",
    "weights": "the mix has enough of their origin",
}
_PROBLEM = ("prompt", "problem_key", "origin")
_PAIR, _RIGHT, _WRONG = "pair", "right", "wrong"

# Why a single chain cannot be used, if it cannot: one of `REASONS`.
Objection = Callable[[Example], str | None]

_log = logging.getLogger("synth")


class MixOptions(BaseModel):
    mix: Weights | None = None
    balance: bool | None = None
    seed: Annotated[Whole, Field(ge=0, lt=2**32)] = 0

    @field_validator("mix")
    @classmethod
    def _check_origins(cls, weights: dict[str, float] | None) -> dict[str, float] | None:
        for name in weights or ():
            if name not in ORIGINS:
                raise ValueError(unknown_name("origin", name, ORIGINS))
        return weights

    def balances(self, inputs: Inputs) -> bool:
        return bool(self.mix or inputs.paths[1:]) if self.balance is None else self.balance


class _Entry(NamedTuple):
    source: int
    place: int
    steps: int = 0


_Groups = dict[tuple[str, str], list[_Entry]]


def excluded(names: Paths) -> Problems:
    """The problems of these benchmarks. A file needs no labels."""
    found = list[tuple[str, str | None]]()
    for path in paths(names):
        if Path(place_and_split(fspath(path))[0]).exists():
            chains = training_chains(path, _log.warning, "benchmark")
            found += [(text, own.problem_key) for own in chains for text in wordings(own)[:1]]
        else:
            found += load(fspath(path), option="exclude").problems
    return Problems(found)


class Mix:
    """No row is repeated, so the scarcest origin sets the size. `dropped` counts rows by reason."""

    def __init__(
        self,
        inputs: Inputs,
        sources: Sequence[Source],
        options: MixOptions,
        *,
        exclude: Problems,
        after_error: str,
        columns: Sequence[str],
        objection: Objection,
    ) -> None:
        self.sources, self.dropped = sources, Counter[str]()
        self._after_error, self._columns, self._seed = after_error, columns, options.seed
        self._rng, self._origins = seeded("mix", options.seed), options.mix or ORIGINS
        groups = self._usable(_held_out(inputs, sources), exclude, objection)
        if options.balances(inputs):
            self._balance(groups)
        if options.mix:
            self._weigh(groups, options.mix)
        self._ends: list[dict[int, int | None]] = [{} for _ in sources]
        for entry in (own for group in groups.values() for own in group):
            self._ends[entry.source][entry.place] = None
        if after_error == "cut":
            self._match_lengths(groups)
        self.size = sum(map(len, self._ends))
        self.has_singles = any(kind != _PAIR and own for (_, kind), own in groups.items())
        if not self.size:
            raise InputError(f"no row is left: {'; '.join(remarks(self.dropped))}")

    @property
    def selection(self) -> str | None:
        """What tells this choice of rows from another. None if it is all of them."""
        return digest([sorted(own.items()) for own in self._ends]) if self.dropped else None

    def __iter__(self) -> Iterator[tuple[int, tuple[Example, ...]]]:
        """Each with the number of its source. They are dealt together, each in its own order."""
        streams = [self._stream(number) for number in range(len(self.sources))]
        turns = [number for number, own in enumerate(self._ends) for _ in own]
        seeded("order", self._seed).shuffle(turns)
        return ((number, next(streams[number])) for number in turns)

    def _stream(self, number: int) -> Iterator[tuple[Example, ...]]:
        ends = self._ends[number]
        for place, item in enumerate(self.sources[number].items(self._columns)):
            if place in ends:
                yield examples(item, self._after_error, ends[place])

    def _usable(
        self, held_out: Mapping[str, set[int]], exclude: Problems, objection: Objection
    ) -> _Groups:
        groups: _Groups = defaultdict(list)
        for number, source in enumerate(self.sources):
            barred = held_out[source.split]
            for place, item in enumerate(
                source.items(_PROBLEM if source.has_pairs else self._columns)
            ):
                row, kind, steps, reason = item[0], _PAIR, 0, None
                if row["origin"] not in self._origins:
                    reason = "weights"
                elif exclude.matching([row["prompt"]], row["problem_key"]):
                    reason = "benchmark"
                elif barred and not barred.isdisjoint(_signatures(row)):
                    reason = "other_split"
                elif len(item) == 1:
                    (own,) = examples(item, self._after_error)
                    kind, steps = _WRONG if False in own.labels else _RIGHT, len(own.steps)
                    reason = objection(own) if {*own.labels} - {None} else "no_label"
                if reason:
                    self.dropped[reason] += len(item)
                else:
                    groups[row["origin"], kind].append(_Entry(number, place, steps))
        return groups

    def _balance(self, groups: _Groups) -> None:
        """Pairs are balanced already."""
        for origin in sorted(
            {origin for (origin, kind), own in groups.items() if own and kind != _PAIR}
        ):
            right, wrong = (len(groups[origin, kind]) for kind in (_RIGHT, _WRONG))
            if not (right and wrong):
                cause = f"{right:,} usable {origin} rows are right and {wrong:,} wrong"
                advice = "keep them all with --no-balance, or in Python balance=False"
                raise OptionError("balance", f"{cause}, so none would be left; {advice}")
            for kind in (_RIGHT, _WRONG):
                self._keep(groups, (origin, kind), min(right, wrong), "balance")

    def _weigh(self, groups: _Groups, weights: Mapping[str, float]) -> None:
        rows = Counter[str]()
        for (origin, kind), own in groups.items():
            rows[origin] += len(own) * _rows_in(kind)
        if missing := [origin for origin in weights if not rows[origin]]:
            raise OptionError("mix", f"no usable row has the origin {missing[0]}")
        unit = min(rows[origin] / weight for origin, weight in weights.items())
        for (origin, kind), own in sorted(groups.items()):
            if own:
                share = min(1, unit * weights[origin] / rows[origin])
                self._keep(groups, (origin, kind), max(1, round(share * len(own))), "weights")

    def _keep(self, groups: _Groups, key: tuple[str, str], count: int, reason: str) -> None:
        if surplus := len(groups[key]) - count:
            self.dropped[reason] += surplus * _rows_in(key[1])
            groups[key] = self._rng.sample(groups[key], count)

    def _match_lengths(self, groups: _Groups) -> None:
        """A cut chain ends in its error, so right ones are cut to the same lengths."""
        right, wrong = (
            [own for key, group in groups.items() if key[1] == kind for own in group]
            for kind in (_RIGHT, _WRONG)
        )
        lengths = sorted(own.steps for own in wrong)
        self._rng.shuffle(right)
        for rank, own in enumerate(sorted(right, key=lambda own: own.steps) if lengths else ()):
            length = lengths[(2 * rank + 1) * len(lengths) // (2 * len(right))]
            self._ends[own.source][own.place] = min(own.steps, length)


def count_origins(counts: dict[str, dict[str, int]], chains: Iterable[Example]) -> None:
    for own in chains:
        verdicts = counts.setdefault(own.row["origin"], {_RIGHT: 0, _WRONG: 0})
        verdicts[_WRONG if False in own.labels else _RIGHT] += 1


def remarks(dropped: Mapping[str, int]) -> list[str]:
    return [f"{count:,} rows are left out: {REASONS[reason]}" for reason, count in dropped.items()]


def _held_out(inputs: Inputs, used: Sequence[Source]) -> dict[str, set[int]]:
    """For each split in use, the problems that belong to another.

    Train yields to every other split, and those to the ones before them in the alphabet.
    """
    barred = {own.split: set[int]() for own in used}
    for other in inputs.others(used):
        if yielding := [split for split in barred if split == TRAIN or other.split < split]:
            found = {own for item in other.items(_PROBLEM) for own in _signatures(item[0])}
            for split in yielding:
                barred[split] |= found
    return barred


def _signatures(row: Row) -> list[int]:
    return signatures(row["prompt"], row["problem_key"])


def _rows_in(kind: str) -> int:
    return 2 if kind == _PAIR else 1
