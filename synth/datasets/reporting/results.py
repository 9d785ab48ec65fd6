"""The part of a `synth eval --json` file that a report shows."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from synth.core.config import validated
from synth.core.errors import InputError
from synth.core.files import read_text


class Missed(BaseModel):
    id: str
    miss: str
    scores: list[float] | None


class _Threshold(BaseModel):
    value: float


class _Figures(BaseModel):
    f1: float | None
    error_acc: float | None
    correct_acc: float | None
    step_auroc: float | None
    intervals: dict[str, tuple[float, float]] = {}


class _Grouped(_Figures):
    by: dict[str, dict[str, _Figures]] = {}


class _Scorer(_Grouped):
    scorer: str
    threshold: _Threshold
    found: dict[str, dict[str, tuple[int, int]]]


class _Comparison(BaseModel):
    other: _Scorer
    difference: _Grouped


class Results(_Scorer):
    version: Literal[1]
    misses: dict[str, int]
    missed: list[Missed]
    comparison: _Comparison | None = None
    comparisons: list[_Comparison] = []

    @property
    def scorers(self) -> list[_Scorer]:
        """An earlier release stored only `comparison`."""
        compared = self.comparisons or filter(None, [self.comparison])
        return [self, *(own.other for own in compared)]


def read_results(source: Mapping[str, Any] | str | PathLike[str]) -> Results:
    place = "evaluation" if isinstance(source, Mapping) else str(source)
    try:
        stored = source if isinstance(source, Mapping) else json.loads(read_text(Path(source)))
        if not isinstance(stored, Mapping):
            raise ValueError("it holds no JSON object")
        return validated(Results, {n: stored[n] for n in Results.model_fields if n in stored})
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}") from None
    except (ValueError, RecursionError, InputError) as error:
        raise InputError(f"{place}: is not the output of `synth eval --json`: {error}") from None
