"""AUC and means, with intervals from resampling whole groups of chains."""

from collections.abc import Callable

import numpy as np

from synth.auditing.report import Estimate
from synth.auditing.sample import Floats, Ints, Mask

_RESAMPLES = 400


def auc(scores: Floats, positive: Mask) -> float:
    """The chance that a positive outscores a negative; 0.5 if either kind is absent."""
    found = _weighted_auc(scores, positive)(np.ones(len(scores)))
    return 0.5 if np.isnan(found) else found


def auc_estimate(scores: Floats, positive: Mask, group: Ints, rng: np.random.Generator) -> Estimate:
    return _bootstrap(_weighted_auc(scores, positive), group, rng)


def mean_estimate(values: Floats, group: Ints, rng: np.random.Generator) -> Estimate:
    return _bootstrap(lambda weights: float(weights @ values / weights.sum()), group, rng)


def _weighted_auc(scores: Floats, positive: Mask) -> Callable[[Floats], float]:
    rank = np.unique(scores, return_inverse=True)[1]

    def statistic(weights: Floats) -> float:
        positives = np.bincount(rank, weights * positive)
        negatives = np.bincount(rank, weights * ~positive)
        comparisons = positives.sum() * negatives.sum()
        wins = positives @ (np.cumsum(negatives) - negatives / 2)
        return float(wins / comparisons) if comparisons else np.nan

    return statistic


def _bootstrap(
    statistic: Callable[[Floats], float], group: Ints, rng: np.random.Generator
) -> Estimate:
    distinct, member = np.unique(group, return_inverse=True)
    size = len(distinct)
    draws = [
        statistic(np.bincount(rng.integers(size, size=size), minlength=size)[member].astype(float))
        for _ in range(_RESAMPLES)
    ]
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    value = statistic(np.ones(len(group)))
    return Estimate(value, float(low), float(high), float(np.nanstd(draws)))
