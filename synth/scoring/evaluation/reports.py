"""From outcomes to the report: figures with intervals, by group, and between two scorers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from synth.core.positions import THIRDS, third
from synth.core.statistics import Floats, Ints, interval, percent, resampled
from synth.io.tables.labelled import LabelledChain
from synth.scoring.evaluation.outcomes import METRICS, MISSES, Outcomes
from synth.scoring.scorers.running import Checked

RESAMPLES = 1000
_RESAMPLES_IN_A_GROUP = 200
_MOST_GROUPS = _MOST_MISSED = 200
_LENGTHS = {2: "1-2", 4: "3-4", 6: "5-6", 8: "7-8", 12: "9-12"}
_LONGEST = "13+"
_ORDER = (*THIRDS, *_LENGTHS.values(), _LONGEST)


class _Figures(NamedTuple):
    """`METRICS` as they are and in each resample, and how many problems each rests on."""

    rows: Ints
    values: Floats
    draws: Floats
    evidence: list[int]

    def named(self, lowest: int = 0) -> dict[str, Any]:
        figures = zip(METRICS, self.draws.T, self.evidence, strict=True)
        intervals = {name: interval(own, problems, lowest) for name, own, problems in figures}
        return {
            **_percentages(self.values),
            "intervals": {name: own for name, own in intervals.items() if own},
        }

    def less(self, other: "_Figures") -> dict[str, Any]:
        found = self._replace(values=self.values - other.values, draws=self.draws - other.draws)
        return found.named(lowest=-1)


class Measured:
    """One scorer's figures: the mean over its runs, such as checkpoints from several seeds.

    Under one `seed`, all scorers get the same resamples of the same chains. `number` tells them
    apart, since the luck of their training is their own.
    """

    def __init__(
        self, chains: Sequence[LabelledChain], runs: Sequence[Outcomes], seed: int, number: int
    ) -> None:
        self._chains, self.runs, self._seed = chains, runs, seed
        self._luck = np.random.default_rng([seed, number, 1])
        self._problems, rng = problem_numbers(chains), np.random.default_rng(seed)
        self.of_each_run = np.array([own.figures(np.ones(len(chains))) for own in runs])
        resamples = resampled(self._problems, RESAMPLES, rng)
        draws = np.array([[own.figures(weights) for own in runs] for weights in resamples])
        self._overall = self._mean(np.arange(len(chains)), self.of_each_run, draws.mean(axis=1))
        self._groups = {
            grouping: {name: self._in_group(rows, rng) for name, rows in groups.items()}
            for grouping, groups in _groups(chains).items()
        }

    def summary(self) -> dict[str, Any]:
        def in_group(own: _Figures) -> dict[str, Any]:
            return {"rows": len(own.rows), **own.named(), "misses": self._misses(own.rows)}

        groups = {
            grouping: {name: in_group(own) for name, own in found.items()}
            for grouping, found in self._groups.items()
        }
        splits = [own["f1"] for own in groups.get("split", {}).values()]
        has_mean = splits and None not in splits
        is_repeated = len(self.runs) > 1
        return {
            **self._overall.named(),
            "mean_f1_of_splits": np.mean(splits).item() if has_mean else None,
            "deviations": _percentages(self.of_each_run.std(0, ddof=1)) if is_repeated else None,
            "misses": self._misses(self._overall.rows),
            "by": groups,
            "found": self._found(),
        }

    def run_figures(self, run: int) -> dict[str, float | None]:
        return _percentages(self.of_each_run[run])

    def less(self, other: "Measured") -> dict[str, Any]:
        groups = {
            grouping: {
                name: {"rows": len(own.rows), **own.less(other._groups[grouping][name])}
                for name, own in found.items()
            }
            for grouping, found in self._groups.items()
        }
        return {**self._overall.less(other._overall), "by": groups}

    def missed(self, scores: Sequence[Checked]) -> list[dict[str, Any]]:
        """A sample of the first run's, whose `scores` these are."""
        misses = self.runs[0].misses
        rows = [row for row, miss in enumerate(misses) if miss]
        return [
            {
                "id": self._chains[row].id,
                "miss": misses[row],
                "scores": None if isinstance(scores[row], str) else scores[row],
            }
            for row in sorted(Random(self._seed).sample(rows, min(len(rows), _MOST_MISSED)))
        ]

    def _in_group(self, rows: Ints, rng: np.random.Generator) -> _Figures:
        weights = np.array([*resampled(self._problems[rows], _RESAMPLES_IN_A_GROUP, rng)])
        values = np.array([own.figures_of(rows, np.ones((1, len(rows))))[0] for own in self.runs])
        values[:, METRICS.index("step_auroc")] = [own.auroc_of(rows) for own in self.runs]
        draws = np.mean([own.figures_of(rows, weights) for own in self.runs], axis=0)
        return self._mean(rows, values, draws)

    def _mean(self, rows: Ints, of_each_run: Floats, draws: Floats) -> _Figures:
        if (runs := len(of_each_run)) > 1:
            # Resampling three runs would understate their spread, so it enters by Student's t.
            error = of_each_run.std(axis=0, ddof=1) / np.sqrt(runs)
            draws = np.clip(draws + error * self._luck.standard_t(runs - 1, (len(draws), 1)), 0, 1)
        evidence = self.runs[0].evidence(rows, self._problems)
        return _Figures(rows, of_each_run.mean(axis=0), draws, evidence)

    def _misses(self, rows: Ints) -> dict[str, int]:
        counts = Counter(own.misses[row] for own in self.runs for row in rows)
        return {name: round(counts[name] / len(self.runs)) for name in MISSES}

    def _found(self) -> dict[str, dict[str, list[int]]]:
        """First errors found, and how many there are, by type and position."""
        hits: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row, chain in enumerate(self._chains):
            if chain.error_type and chain.first_error >= 0:
                share = fmean(own.misses[row] is None for own in self.runs)
                hits[chain.error_type][third(chain.first_error, len(chain.steps))].append(share)
        return {
            name: {place: [round(sum(own)), len(own)] for place, own in cells.items()}
            for name, cells in hits.items()
        }


def problem_numbers(chains: Sequence[LabelledChain]) -> Ints:
    """Rows of one problem rise and fall together, and so do a pair and its mirror."""
    names = [
        min(own.pair_id, own.mirror_of)
        if own.pair_id and own.mirror_of
        else own.problem_key or own.problem
        for own in chains
    ]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return np.array([numbers[name] for name in names])


def groups_of_rows(chains: Sequence[LabelledChain]) -> Iterator[dict[str, str | None]]:
    """A correct chain is the control in its twin's groups."""
    twins = {own.pair_id: own for own in chains if own.pair_id and own.first_error >= 0}
    for chain in chains:
        wrong = twins.get(chain.pair_id or "", chain) if chain.first_error < 0 else chain
        error, steps = wrong.first_error if wrong.first_error_is_known else -1, len(chain.steps)
        yield {
            "split": chain.split,
            "slice": chain.slice,
            "domain": chain.domain,
            "error_type": wrong.error_type,
            "position": third(error, len(wrong.steps)) if error >= 0 else None,
            "length": next((name for most, name in _LENGTHS.items() if steps <= most), _LONGEST),
        }


def _groups(chains: Sequence[LabelledChain]) -> dict[str, dict[str, Ints]]:
    found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, names in enumerate(groups_of_rows(chains)):
        for grouping, name in names.items():
            if name:
                found[grouping][name].append(row)
    return {
        grouping: {name: np.array(groups[name]) for name in sorted(groups, key=_rank)}
        for grouping, groups in found.items()
        if len(groups) <= _MOST_GROUPS and (len(groups) > 1 or grouping != "split")
    }


def _percentages(values: Floats) -> dict[str, float | None]:
    return {name: percent(value) for name, value in zip(METRICS, values, strict=True)}


def _rank(name: str) -> tuple[int, str]:
    return _ORDER.index(name) if name in _ORDER else len(_ORDER), name
