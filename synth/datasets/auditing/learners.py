"""The two kinds of model. Each scores rows at several strengths, weakest first."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from synth.core.statistics import Floats, Mask

# (training rows, their labels, rows to score) -> log-odds at each strength
Learner = Callable[[Any, Mask, Any], list[Floats]]

_PENALTIES = (0.1, 1.0, 10.0)


def linear(rows: Any, labels: Mask, unseen: Any) -> list[Floats]:
    """Logistic regression on log counts weighted by rarity.

    Rows are not scaled one by one: that would spread a twin's one changed word over all the words
    that the two share, and would hide their lengths.
    """
    rows, unseen = rows.log1p(), unseen.log1p()
    frequency = np.bincount(rows.indices, minlength=rows.shape[1])
    rarity = np.where(frequency > 1, 1 + np.log(rows.shape[0] / np.maximum(frequency, 1)), 0)
    typical_norm = np.sqrt((rows.power(2) @ rarity**2).mean())
    if not typical_norm:
        return [np.zeros(unseen.shape[0])]
    weights = sparse.diags(rarity / typical_norm)
    rows, unseen = rows @ weights, unseen @ weights
    scores = []
    for inverse_penalty in _PENALTIES:
        model = LogisticRegression(
            C=inverse_penalty, solver="liblinear", dual=True, tol=0.1, max_iter=30, random_state=0
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            scores.append(model.fit(rows, labels).decision_function(unseen))
    return scores


def trees(rows: Any, labels: Mask, unseen: Any) -> list[Floats]:
    """Gradient-boosted trees, read off early, midway and at the end."""
    positives = int(labels.sum())
    rounds = 60 if positives > 500 else 24
    model = HistGradientBoostingClassifier(
        learning_rate=0.15,
        max_iter=rounds,
        max_leaf_nodes=20 if positives > 500 else 6,
        min_samples_leaf=min(20, max(2, positives // 4)),
        l2_regularization=5.0,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(rows, labels)
    stages = enumerate(model.staged_decision_function(unseen), start=1)
    return [
        np.array(s).ravel() for stage, s in stages if stage in (rounds // 6, rounds // 2, rounds)
    ]
