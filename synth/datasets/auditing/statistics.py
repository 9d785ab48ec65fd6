"""AUC and means, with intervals from resampling whole groups of chains."""

from collections.abc import Callable

import numpy as np

from synth.core.statistics import Floats, Ints, Mask, bounds, resampled, weighted_auc
from synth.datasets.auditing.report import Estimate

_RESAMPLES = 400


def auc(scores: Floats, positive: Mask) -> float:
    """The chance that a positive outscores a negative; 0.5 if either kind is absent."""
    found = weighted_auc(scores, positive)(np.ones(len(scores)))
    return 0.5 if np.isnan(found) else found


def auc_estimate(scores: Floats, positive: Mask, group: Ints, rng: np.random.Generator) -> Estimate:
    return _bootstrap(weighted_auc(scores, positive), group, rng, (0, 1))


def mean_estimate(
    values: Floats, group: Ints, rng: np.random.Generator, lowest: float = 0
) -> Estimate:
    """Of points that run from `lowest` to 100 more."""
    ends = lowest, lowest + 100
    return _bootstrap(lambda weights: float(weights @ values / weights.sum()), group, rng, ends)


def _bootstrap(
    statistic: Callable[[Floats], float],
    group: Ints,
    rng: np.random.Generator,
    ends: tuple[float, float],
) -> Estimate:
    draws = np.array([statistic(weights) for weights in resampled(group, _RESAMPLES, rng)])
    low, high = bounds(draws, len(np.unique(group)), ends)
    return Estimate(statistic(np.ones(len(group))), low, high, float(np.nanstd(draws)))
