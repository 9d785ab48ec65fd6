"""What decides a training run. docs/training.md describes each field."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from synth.core.config import ModelName, Whole, unknown_name
from synth.core.errors import OptionError
from synth.io.step_labels import AFTER_ERROR
from synth.scoring.training.mixing import MixOptions

_Positive = Annotated[Whole, Field(ge=1)]
_Real = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_NOT_FOR_FROZEN = ["separator", "epochs", "batch_size", "learning_rate", "lora", "save_every"]
_NOT_FOR_FROZEN += ["trainer", "architecture"]


class TrainOptions(MixOptions):
    model: ModelName
    split: str | None = None
    eval_split: str | None = None
    after_error: str = "dependent"
    separator: Annotated[str, Field(min_length=1)] | None = None
    max_length: _Positive | None = None
    epochs: _Real = 1
    batch_size: _Positive = 8
    learning_rate: _Real | None = None
    lora: _Positive | None = None
    save_every: _Positive = 500
    trainer: dict[str, Any] = Field(default={})
    architecture: dict[str, Any] = Field(default={})
    frozen: bool = False

    @field_validator("after_error")
    @classmethod
    def _check_after_error(cls, name: str) -> str:
        if name not in AFTER_ERROR:
            raise ValueError(unknown_name("choice", name, AFTER_ERROR))
        return name

    @model_validator(mode="after")
    def _check_frozen(self) -> Self:
        for name in _NOT_FOR_FROZEN if self.frozen else ():
            if getattr(self, name) != TrainOptions.model_fields[name].default:
                raise OptionError(name, "does not apply with --frozen, which changes no weight")
        return self

    @property
    def request(self) -> dict[str, Any]:
        """What a resumed run must keep."""
        return self.model_dump(exclude={"save_every", "split", *["frozen"] * (not self.frozen)})
