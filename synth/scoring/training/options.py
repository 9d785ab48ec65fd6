"""What decides a training run. docs/training.md describes each field."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from synth.core.config import ModelName, Whole, unknown_name
from synth.io.step_labels import AFTER_ERROR
from synth.scoring.training.mixing import MixOptions

_Positive = Annotated[Whole, Field(ge=1)]
_Real = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class TrainOptions(MixOptions):
    model: ModelName
    split: str | None
    eval_split: str | None
    after_error: str
    separator: Annotated[str, Field(min_length=1)] | None
    max_length: _Positive | None
    epochs: _Real
    batch_size: _Positive
    learning_rate: _Real | None
    lora: _Positive | None
    save_every: _Positive
    trainer: dict[str, Any]
    architecture: dict[str, Any]

    @field_validator("after_error")
    @classmethod
    def _check_after_error(cls, name: str) -> str:
        if name not in AFTER_ERROR:
            raise ValueError(unknown_name("choice", name, AFTER_ERROR))
        return name
