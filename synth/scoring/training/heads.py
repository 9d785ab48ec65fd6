"""Training with the model frozen: logistic regression on the features of each labelled step."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from synth.core.errors import InputError
from synth.core.files import write_atomically
from synth.core.statistics import Floats, Mask
from synth.io.step_labels import Example
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.features import Features, Vectors
from synth.scoring.scorers.frozen import HEAD_FILE, Head
from synth.scoring.training.mixing import Mix, count_origins

Progress = Callable[[int, int], object] | None

# There are more features than wrong steps, and a weaker penalty learns only the data's own style.
_C = 2e-3

_log = logging.getLogger("synth")


@dataclass(frozen=True)
class Steps:
    """`too_long` has the ids of items that are left out."""

    vectors: Vectors
    sound: Mask
    items: list[tuple[Example, ...]]
    too_long: list[str]


def labelled_steps(
    items: Iterable[tuple[Example, ...]], features: Features, progress: Progress = None
) -> Steps:
    """What two chains share counts once. An item is left out unless all its labels fit."""
    given = [*items]
    found = iter(features.of([_up_to_last_label(own) for item in given for own in item], progress))
    steps, kept, too_long = dict[tuple[bytes, bool], None](), [], []
    for item in given:
        chains = [(own, next(found)) for own in item]
        if any(len(vectors) < len(_up_to_last_label(own).steps) for own, vectors in chains):
            too_long.append(item[0].row["pair_id"] or item[0].row["id"])
            continue
        kept.append(item)
        for own, vectors in chains:
            judged = zip(vectors, own.labels, strict=False)
            steps |= {(v.tobytes(), label): None for v, label in judged if label is not None}
    table = np.array([np.frombuffer(vector, np.float16) for vector, _ in steps])
    return Steps(table, np.array([label for _, label in steps], dtype=bool), kept, too_long)


def fitted(vectors: Vectors, sound: Mask) -> tuple[Floats, float]:
    """The weights and the bias. Both kinds of step weigh the same in all."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    if sound.all() or not sound.any():
        counts = f"{sound.sum():,} usable steps are sound and {(~sound).sum():,} wrong"
        raise InputError(f"{counts}; a head needs both")
    scaler = StandardScaler(copy=False)
    fit = LogisticRegression(C=_C, class_weight="balanced", max_iter=1000)
    fit.fit(scaler.fit_transform(vectors.astype(np.float32)), sound)
    weights = fit.coef_[0] / scaler.scale_
    return weights, float(fit.intercept_[0] - weights @ scaler.mean_)


def train_head(
    model: str, features: Features, mixes: Sequence[Mix], out: Path, progress: Progress
) -> dict[str, Any]:
    """The second mix, if there is one, is held out."""
    steps, *held_out = (labelled_steps((own for _, own in m), features, progress) for m in mixes)
    if steps.too_long:
        cause = f"a labelled step lies past {features.max_length:,} tokens"
        count, first = f"{len(steps.too_long):,}", steps.too_long[0]
        _log.warning("Warning: %s items are left out: %s, as in %s", count, cause, first)
    weights, bias = fitted(steps.vectors, steps.sound)
    place = str(Path(model).resolve()) if Path(model).is_dir() else model
    head = Head(
        model=place,
        int8=features.int8,
        sample=features.sample(),
        bias=bias,
        weights=weights.tolist(),
    )
    write_atomically(out / HEAD_FILE, head.model_dump_json())
    origins = dict[str, dict[str, int]]()
    count_origins(origins, (own for item in steps.items for own in item))
    return {
        "pairs": sum(len(item) == 2 for item in steps.items),
        "solutions": sum(map(len, steps.items)),
        "origins": origins,
        "left_out": {"too_long": steps.too_long} if steps.too_long else {},
        "max_length": features.max_length,
        "tokens_read": features.tokens_read,
        "loss": _loss(head, steps),
        "eval_loss": next((_loss(head, own) for own in held_out), None),
    }


def _up_to_last_label(chain: Example) -> Solution:
    end = max(step for step, label in enumerate(chain.labels) if label is not None) + 1
    return Solution(chain.row["id"], chain.problem, tuple(chain.steps[:end]))


def _loss(head: Head, steps: Steps) -> float | None:
    from sklearn.metrics import log_loss

    if not steps.items:
        return None
    return float(log_loss(steps.sound, head.chances(steps.vectors), labels=[False, True]))
