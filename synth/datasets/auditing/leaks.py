"""Names the features that go with the label, by a test that allows for how many were tried."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats import norm

from synth.core.statistics import Floats, Ints, Mask
from synth.datasets.auditing.features import Features, membership
from synth.datasets.auditing.report import Leak, Task
from synth.datasets.auditing.sample import Sample

_FALSE_ALARM_RATE = 0.001  # for a whole list, however many features there are
_MIN_ROWS = 10
_LISTED = 6
_CANDIDATES = 60
_SAME_FEATURE_CORRELATION = 0.8


def chain_leaks(features: Features, sample: Sample, chains: Mask) -> list[Leak]:
    """Compare corrupted chains with their twins, and those that have none with each other."""
    stratum = sample.twin.copy()
    twins = sample.twin[sample.twin >= 0]
    stratum[twins] = twins
    return _leaks("chain", features, chains, sample.corrupted, stratum, sample.group)


def step_leaks(features: Features, sample: Sample, chains: Mask) -> list[Leak]:
    """Compare each first error with the steps of its own chain."""
    chain = sample.chain_of_step
    steps = (chains & sample.corrupted)[chain]
    return _leaks("step", features, steps, sample.is_first_error, chain, sample.group[chain])


def _leaks(
    task: Task, features: Features, rows: Mask, label: Mask, stratum: Ints, group: Ints
) -> list[Leak]:
    label, group = label[rows], group[rows]
    if label.all() or not label.any():
        return []
    matrix = features.matrix[rows].astype(np.float64)
    stratum = np.unique(stratum[rows], return_inverse=True)[1]
    size = np.bincount(stratum)
    share = np.bincount(stratum, label) / size
    z = _z_scores(matrix, label - share[stratum], stratum, group)
    tested = np.bincount(matrix.indices, minlength=len(z)) >= _MIN_ROWS
    needed = norm.isf(_FALSE_ALARM_RATE / (2 * max(1, tested.sum())))
    # Rounded, so that of equal features the first and plainest is named.
    order = np.argsort(-np.abs(z * tested).round(6), kind="stable")[:_CANDIDATES]
    significant = [column for column in order if tested[column] and abs(z[column]) > needed]

    # A correct chain counts once for each corrupted chain that it is compared with.
    odds = share / np.maximum(1 - share, 1e-9)
    baseline = share[stratum] if task == "step" else ~label * odds[stratum]
    leaks: list[Leak] = []
    directions: list[Floats] = []
    for column in significant:
        values = matrix[:, column].toarray().ravel()
        direction = values - (np.bincount(stratum, values) / size)[stratum]
        direction /= np.linalg.norm(direction)
        if any(abs(direction @ listed) > _SAME_FEATURE_CORRELATION for listed in directions):
            continue
        directions.append(direction)
        means = float(values[label].mean()), float(np.average(values, weights=baseline))
        leaks.append(Leak(features.names[column], task, *means, float(z[column])))
        if len(leaks) == _LISTED:
            break
    return leaks


def _z_scores(matrix: Any, residual: Floats, stratum: Ints, group: Ints) -> Floats:
    """A stratified score test, against the larger of two variances.

    Shuffling labels within strata gives one, which is too small when problems repeat. The spread
    between groups gives the other, which is too small for a rare word that misses every error.
    """
    size = np.bincount(stratum)
    weight = np.bincount(stratum, residual**2) / np.maximum(size - 1, 1)
    sums = membership(stratum) @ matrix
    shuffled = weight[stratum] @ matrix.power(2) - (weight / size) @ sums.power(2)

    by_group = membership(group) @ sparse.diags(residual) @ matrix
    # The square of (by_group - imbalance * mean), expanded so that the matrix stays sparse.
    imbalance, mean = np.bincount(group, residual), np.asarray(matrix.mean(axis=0)).ravel()
    between = (
        np.asarray(by_group.power(2).sum(axis=0)).ravel()
        - 2 * mean * (imbalance @ by_group)
        + mean**2 * (imbalance @ imbalance)
    )
    return np.asarray((residual @ matrix) / np.sqrt(np.maximum(shuffled, between).clip(1e-6)))
