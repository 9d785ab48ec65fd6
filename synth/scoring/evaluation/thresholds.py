"""The threshold that gives the best F1."""

from collections.abc import Sequence

import numpy as np

from synth.core.errors import OptionError
from synth.io.tables.labelled import LabelledChain
from synth.scoring.scorers.running import Checked


def tuned(chains: Sequence[LabelledChain], scores: Sequence[Checked]) -> float:
    """It lies midway between two scores. Of those that are as good, it is the middle one."""
    # A row is judged rightly by the thresholds above its first bound, up to its second.
    erroneous, clean = [], []
    for chain, own in zip(chains, scores, strict=True):
        if not chain.first_error_is_known:
            continue
        if isinstance(own, list) and (error := chain.first_error) >= 0:
            erroneous.append((own[error], min(own[:error], default=np.inf)))
        elif isinstance(own, list) and not chain.errors_past_end:
            clean.append((-np.inf, min(own)))
    if not erroneous or not clean:
        raise OptionError("tune_on", "needs scored solutions both with an error and without")
    values = np.unique([bound for row in (*erroneous, *clean) for bound in row])
    values = values[np.isfinite(values)]
    candidates = np.concatenate(
        [[values[0] - 1e-6], (values[1:] + values[:-1]) / 2, [values[-1] + 1e-6]]
    )

    def accuracy(rows: list[tuple[float, float]]) -> np.ndarray:
        low, high = np.sort(np.array([row for row in rows if row[0] < row[1]]).reshape(-1, 2).T)
        return (np.searchsorted(low, candidates) - np.searchsorted(high, candidates)) / len(rows)

    on_errors, on_clean = accuracy(erroneous), accuracy(clean)
    f1 = 2 * on_errors * on_clean / np.maximum(on_errors + on_clean, 1e-12)
    best = candidates[f1 >= f1.max() - 1e-12]
    return float(best[len(best) // 2])
