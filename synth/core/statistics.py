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


def stratified_auc(scores: Floats, positive: Mask, stratum: Ints) -> Callable[[Floats], float]:
    """As `weighted_auc`, but an item is compared only with those of its own stratum."""
    cells, rank = np.unique(np.stack([stratum, scores], axis=1), axis=0, return_inverse=True)
    _, starts, member = np.unique(cells[:, 0], return_index=True, return_inverse=True)

    def statistic(weights: Floats) -> float:
        positives = np.bincount(rank.ravel(), weights * positive)
        negatives = np.bincount(rank.ravel(), weights * ~positive)
        comparisons = np.bincount(member, positives) @ np.bincount(member, negatives)
        below = np.cumsum(negatives) - negatives
        wins = positives @ (below - below[starts][member] + negatives / 2)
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


def interval(draws: Floats, problems: float, lowest: float = 0) -> list[float | None] | None:
    """`bounds` in percent, of a share or a difference of shares. None if no draw is defined."""
    if np.isnan(draws).all():
        return None
    return [*map(percent, bounds(draws, problems, (lowest, 1)))]


def bounds(draws: Floats, problems: float, ends: tuple[float, float]) -> tuple[float, float]:
    """The middle 95% of the draws of a figure that lies between `ends`, widened if need be.

    Resamples cannot show a kind of problem that the sample lacks. The bounds leave room for as
    large a share of such problems as one sample in 40 would miss, as Clopper and Pearson's do.
    """
    low, middle, high = np.nanpercentile(draws, [2.5, 50, 97.5])
    unseen = 1 - 0.025 ** (1 / max(problems, 1))
    least, most = (middle + unseen * (end - middle) for end in ends)
    return float(min(low, least)), float(max(high, most))
