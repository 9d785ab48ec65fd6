"""AUC, and the resampling of whole groups from which intervals come."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def weighted_auc(scores: Floats, positive: Mask) -> Callable[[Floats], float]:
    """The AUC as a function of each item's weight; NaN where either kind is absent."""
    rank = np.unique(scores, return_inverse=True)[1]

    def statistic(weights: Floats) -> float:
        positives = np.bincount(rank, weights * positive)
        negatives = np.bincount(rank, weights * ~positive)
        comparisons = positives.sum() * negatives.sum()
        wins = positives @ (np.cumsum(negatives) - negatives / 2)
        return float(wins / comparisons) if comparisons else np.nan

    return statistic


def resampled(group: Ints, draws: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Each item's weight in a bootstrap sample of whole groups, `draws` times."""
    distinct, member = np.unique(group, return_inverse=True)
    size = len(distinct)
    for _ in range(draws):
        yield np.bincount(rng.integers(size, size=size), minlength=size)[member].astype(float)


def percent(value: float) -> float | None:
    return None if np.isnan(value) else round(100 * float(value), 4)


def interval(draws: Floats) -> list[float | None] | None:
    """The middle 95% of the draws that are defined, from 0 to 100."""
    defined = draws[~np.isnan(draws)]
    return [*map(percent, np.percentile(defined, [2.5, 97.5]))] if len(defined) else None
