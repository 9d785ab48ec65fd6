"""A linear head on frozen features, as `synth train --frozen` stores it, and its scorer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ValidationError
from scipy.special import expit

from synth.core.errors import InputError
from synth.core.statistics import Floats
from synth.scoring.scorers.base import Scorer, Scores, Solution
from synth.scoring.scorers.features import FeatureOptions, Features, Vectors

HEAD_FILE = "head.json"
# Room for rounding on another device.
_MOST_DRIFT = 0.05


class Head(BaseModel):
    """`sample` is what the model made of a fixed step, by which it is known again."""

    version: Literal[2] = 2
    model: str
    int8: bool
    sample: list[float]
    bias: float
    weights: list[float]

    def chances(self, vectors: Vectors) -> Floats:
        """That each step is sound."""
        return np.asarray(expit(vectors @ np.array(self.weights) + self.bias))


class FrozenOptions(FeatureOptions):
    # Where the model now lies, if it has moved since training.
    model: str | None = None


class Frozen(Scorer):
    """It has no identity: the features are cached, and the head costs nothing."""

    def __init__(self, folder: str, options: FrozenOptions) -> None:
        path = Path(folder) / HEAD_FILE
        try:
            self._head = Head.model_validate_json(path.read_bytes())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except ValidationError:
            raise InputError(f"{path}: is not a head that this release reads") from None
        model = options.model or self._head.model
        as_trained = {} if "int8" in options.model_fields_set else {"int8": self._head.int8}
        self._features = Features(model, options.model_copy(update=as_trained))
        now, then = np.array(self._features.sample()), np.array(self._head.sample)
        norm = np.linalg.norm
        if now.shape != then.shape or not norm(now - then) <= _MOST_DRIFT * norm(then):
            advice = "name those that it was trained on, with model=NAME or revision=COMMIT"
            raise InputError(f"{path}: {model} has other weights; {advice}")

    def score_all(self, solutions: Sequence[Solution]) -> list[Scores]:
        return [
            self._head.chances(vectors).tolist() if len(vectors) == len(own.steps) else "too_long"
            for own, vectors in zip(solutions, self._features.of(solutions), strict=True)
        ]

    def close(self) -> None:
        self._features.close()
