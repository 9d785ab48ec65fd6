"""From outcomes to the report: figures with intervals, by group, and between two scorers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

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


def summary(chains: Sequence[LabelledChain], outcomes: Outcomes, seed: int) -> dict[str, Any]:
    problems, rng = problem_numbers(chains), np.random.default_rng(seed)
    draws = np.array([*map(outcomes.figures, resampled(problems, RESAMPLES, rng))])

    def in_group(rows: Ints) -> dict[str, Any]:
        figures = _group_figures(outcomes, rows, _group_weights(rows, problems, rng))
        misses = _misses([outcomes.misses[row] for row in rows])
        named = _named(*figures, outcomes.evidence(rows, problems))
        return {"rows": len(rows), **named, "misses": misses}

    groups = _by_group(chains, in_group)
    splits = [own["f1"] for own in groups.get("split", {}).values()]
    evidence = outcomes.evidence(np.arange(len(chains)), problems)
    return {
        **_named(outcomes.figures(np.ones(len(chains))), draws, evidence),
        "mean_f1_of_splits": np.mean(splits).item() if splits and None not in splits else None,
        "misses": _misses(outcomes.misses),
        "by": groups,
    }


def cases(
    chains: Sequence[LabelledChain], scores: Sequence[Checked], outcomes: Outcomes, seed: int
) -> dict[str, Any]:
    """First errors found by type and position, and a sample of the missed rows."""
    found: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for chain, miss in zip(chains, outcomes.misses, strict=True):
        if chain.error_type and chain.first_error >= 0:
            position = third(chain.first_error, len(chain.steps))
            cell = found[chain.error_type].setdefault(position, [0, 0])
            cell[:] = cell[0] + (miss is None), cell[1] + 1
    rows = [row for row, miss in enumerate(outcomes.misses) if miss]
    missed = [
        {
            "id": chains[row].id,
            "miss": outcomes.misses[row],
            "scores": None if isinstance(scores[row], str) else scores[row],
        }
        for row in sorted(Random(seed).sample(rows, min(len(rows), _MOST_MISSED)))
    ]
    return {"found": dict(found), "missed": missed}


def differences(
    chains: Sequence[LabelledChain], first: Outcomes, second: Outcomes, seed: int
) -> dict[str, Any]:
    """The first scorer's figures less the second's, each resample being the same for both."""

    def difference(weights: Floats) -> Floats:
        return first.figures(weights) - second.figures(weights)

    def in_group(rows: Ints) -> dict[str, Any]:
        weights = _group_weights(rows, problems, rng)
        (ours, our_draws), (theirs, their_draws) = (
            _group_figures(own, rows, weights) for own in (first, second)
        )
        named = _named(ours - theirs, our_draws - their_draws, first.evidence(rows, problems), -1)
        return {"rows": len(rows), **named}

    problems, rng = problem_numbers(chains), np.random.default_rng(seed)
    draws = np.array([*map(difference, resampled(problems, RESAMPLES, rng))])
    evidence = first.evidence(np.arange(len(chains)), problems)
    named = _named(difference(np.ones(len(chains))), draws, evidence, -1)
    return {**named, "by": _by_group(chains, in_group)}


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


def _named(values: Floats, draws: Floats, evidence: list[int], lowest: int = 0) -> dict[str, Any]:
    figures = zip(METRICS, draws.T, evidence, strict=True)
    intervals = {name: interval(own, problems, lowest) for name, own, problems in figures}
    return {
        **{name: percent(value) for name, value in zip(METRICS, values, strict=True)},
        "intervals": {name: own for name, own in intervals.items() if own},
    }


def _misses(misses: Sequence[str | None]) -> dict[str, int]:
    counts = Counter(misses)
    return {name: counts[name] for name in MISSES}


def _group_weights(rows: Ints, problems: Ints, rng: np.random.Generator) -> Floats:
    return np.array([*resampled(problems[rows], _RESAMPLES_IN_A_GROUP, rng)])


def _group_figures(outcomes: Outcomes, rows: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """As they are, and in each resample."""
    values = outcomes.figures_of(rows, np.ones((1, len(rows))))[0]
    values[METRICS.index("step_auroc")] = outcomes.auroc_of(rows)
    return values, outcomes.figures_of(rows, weights)


def _by_group(
    chains: Sequence[LabelledChain], figures: Callable[[Ints], dict[str, Any]]
) -> dict[str, dict[str, dict[str, Any]]]:
    """A correct chain is the control in its twin's groups."""
    twins = {own.pair_id: own for own in chains if own.pair_id and own.first_error >= 0}
    found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, chain in enumerate(chains):
        wrong = twins.get(chain.pair_id or "", chain) if chain.first_error < 0 else chain
        error, steps = wrong.first_error if wrong.first_error_is_known else -1, len(chain.steps)
        names = {
            "split": chain.split,
            "slice": chain.slice,
            "domain": chain.domain,
            "error_type": wrong.error_type,
            "position": third(error, len(wrong.steps)) if error >= 0 else None,
            "length": next((name for most, name in _LENGTHS.items() if steps <= most), _LONGEST),
        }
        for grouping, name in names.items():
            if name:
                found[grouping][name].append(row)
    return {
        grouping: {name: figures(np.array(groups[name])) for name in sorted(groups, key=_rank)}
        for grouping, groups in found.items()
        if len(groups) <= _MOST_GROUPS and (len(groups) > 1 or grouping != "split")
    }


def _rank(name: str) -> tuple[int, str]:
    return _ORDER.index(name) if name in _ORDER else len(_ORDER), name
