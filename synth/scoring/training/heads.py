"""Training with the model frozen: logistic regression on the features of each labelled step."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from synth.core.errors import InputError
from synth.core.files import write_atomically
from synth.core.statistics import Floats, Ints, Mask
from synth.io.step_labels import Example
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.features import Features, Vectors
from synth.scoring.scorers.frozen import HEAD_FILE, Head
from synth.scoring.training.mixing import Mix, count_origins

Progress = Callable[[int, int], object] | None

# With a weaker penalty, the states teach more of the data's own style than of errors.
_C_OF_STATES, _C_OF_LENGTH = 2e-3, 1.0

_log = logging.getLogger("synth")


@dataclass(frozen=True)
class Steps:
    """`sources` numbers the input of each step. `too_long` has the ids of items left out."""

    vectors: Vectors
    sound: Mask
    sources: Ints
    items: list[tuple[Example, ...]]
    too_long: list[str]


def labelled_steps(
    items: Iterable[tuple[int, tuple[Example, ...]]], features: Features, progress: Progress = None
) -> Steps:
    """What two chains share counts once. An item is left out unless all its labels fit."""
    given = [*items]
    solutions = [_up_to_last_label(own) for _, item in given for own in item]
    found = iter(features.of(solutions, progress))
    steps, kept, too_long = dict[tuple[bytes, bool], int](), [], []
    for source, item in given:
        chains = [(own, next(found)) for own in item]
        if any(len(vectors) < len(_up_to_last_label(own).steps) for own, vectors in chains):
            too_long.append(item[0].row["pair_id"] or item[0].row["id"])
            continue
        kept.append(item)
        for own, vectors in chains:
            judged = zip(vectors, own.labels, strict=False)
            steps |= {(v.tobytes(), label): source for v, label in judged if label is not None}
    table = np.array([np.frombuffer(vector, np.float16) for vector, _ in steps])
    sound = np.array([label for _, label in steps], dtype=bool)
    return Steps(table, sound, np.array([*steps.values()], dtype=int), kept, too_long)


def fitted(steps: Steps) -> tuple[Floats, float]:
    """The weights and the bias: the sum of a regression on the states and one on the length.

    In a single regression, the many states that hint at the length would take its weight.
    """
    vectors, sound = steps.vectors, steps.sound
    if sound.all() or not sound.any():
        counts = f"{sound.sum():,} usable steps are sound and {(~sound).sum():,} wrong"
        raise InputError(f"{counts}; a head needs both")
    shares = _balancing(sound, steps.sources)
    of_states, bias = _regression(vectors[:, :-1], sound, shares, _C_OF_STATES)
    of_length, more_bias = _regression(vectors[:, -1:], sound, shares, _C_OF_LENGTH)
    return np.append(of_states, of_length), bias + more_bias


def _balancing(sound: Mask, sources: Ints) -> Floats:
    """Wrong steps weigh as much as sound ones in each input, so that its style tells nothing."""
    shares = np.ones(len(sound))
    # The whole comes last, for the sake of an input that has only one kind.
    for group in (*(sources == own for own in np.unique(sources)), np.full(len(sound), True)):
        for kind in (group & sound, group & ~sound):
            if kind.any():
                shares[kind] *= group.sum() / 2 / shares[kind].sum()
    return shares


def _regression(columns: Vectors, sound: Mask, shares: Floats, c: float) -> tuple[Floats, float]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaler, fit = StandardScaler(copy=False), LogisticRegression(C=c, max_iter=1000)
    fit.fit(scaler.fit_transform(columns.astype(np.float32)), sound, sample_weight=shares)
    weights = fit.coef_[0] / scaler.scale_
    return weights, float(fit.intercept_[0] - weights @ scaler.mean_)


def train_head(
    model: str, features: Features, mixes: Sequence[Mix], out: Path, progress: Progress
) -> dict[str, Any]:
    """The second mix, if there is one, is held out."""
    steps, *held_out = (labelled_steps(own, features, progress) for own in mixes)
    if steps.too_long:
        cause = f"a labelled step lies past {features.max_length:,} tokens"
        count, first = f"{len(steps.too_long):,}", steps.too_long[0]
        _log.warning("Warning: %s items are left out: %s, as in %s", count, cause, first)
    weights, bias = fitted(steps)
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
