"""AUC and means, with intervals from resampling whole groups of chains."""

from collections.abc import Callable

import numpy as np

from synth.auditing.report import Estimate
from synth.statistics import Floats, Ints, Mask, resampled, weighted_auc

_RESAMPLES = 400


def auc(scores: Floats, positive: Mask) -> float:
    """The chance that a positive outscores a negative; 0.5 if either kind is absent."""
    found = weighted_auc(scores, positive)(np.ones(len(scores)))
    return 0.5 if np.isnan(found) else found


def auc_estimate(scores: Floats, positive: Mask, group: Ints, rng: np.random.Generator) -> Estimate:
    return _bootstrap(weighted_auc(scores, positive), group, rng)


def mean_estimate(values: Floats, group: Ints, rng: np.random.Generator) -> Estimate:
    return _bootstrap(lambda weights: float(weights @ values / weights.sum()), group, rng)


def _bootstrap(
    statistic: Callable[[Floats], float], group: Ints, rng: np.random.Generator
) -> Estimate:
    draws = [statistic(weights) for weights in resampled(group, _RESAMPLES, rng)]
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    value = statistic(np.ones(len(group)))
    return Estimate(value, float(low), float(high), float(np.nanstd(draws)))
