"""Accuracies over problems, with intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from synth.core.statistics import interval, percent, resampled

_RESAMPLES = 1000


def accuracies(results: Sequence[Mapping[str, float]], seed: int) -> dict[str, Any]:
    """`results` has, for each problem, how far each method got it right."""
    methods = list(results[0])
    table = np.array([[own[method] for method in methods] for own in results])
    samples = resampled(np.arange(len(table)), _RESAMPLES, np.random.default_rng(seed))
    draws = np.array([weights @ table / len(table) for weights in samples])
    return {
        "accuracy": dict(zip(methods, map(percent, table.mean(axis=0)), strict=True)),
        "intervals": {name: interval(draws[:, n], len(table)) for n, name in enumerate(methods)},
    }
