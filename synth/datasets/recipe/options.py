"""What decides a recipe's results; docs/recipe.md describes each option."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from synth.core.config import ModelName, Whole
from synth.io.overlap import paths
from synth.scoring.training.options import TrainOptions

DEFAULT_MIXES = {
    # The best of those in docs/teaching.md.
    "head": {"natural": 1.0},
    # Few natural errors can be explained, so they would give a critic too little.
    "critic": {"built": 1.0, "injected": 1.0},
}
TRAINING = {"model", "lora", "epochs", "batch_size", "learning_rate", "max_length", "save_every"}
TRAINING |= {"trainer", "seed"}

_Positive = Annotated[Whole, Field(ge=1)]
_Paths = Annotated[list[Path], BeforeValidator(paths), Field(min_length=1)]


class Options(TrainOptions):
    model_config = ConfigDict(extra="forbid")

    problems: _Paths
    benchmarks: _Paths = Field(default=[Path("Qwen/ProcessBench")])
    policy: ModelName
    judge: ModelName | None = None
    kind: Literal["head", "critic"] = "head"
    n: _Positive | None = None
    samples: Annotated[Whole, Field(ge=1, le=1024)] = 4
    rollouts: Annotated[Whole, Field(ge=0, le=1024)] = 8
    max_tokens: _Positive = 2048
    workers: _Positive = 1

    @property
    def shares(self) -> dict[str, float]:
        return self.mix or DEFAULT_MIXES[self.kind]

    def some(self, *names: str) -> dict[str, Any]:
        return self.model_dump(mode="json", include={*names})
