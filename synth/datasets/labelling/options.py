"""What decides the rows of a labelled dataset; docs/natural-errors.md describes each option."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, model_validator

from synth.core.config import ModelName, Splits, Whole, validated
from synth.core.errors import OptionError
from synth.core.publishing import Terms
from synth.io.llm.options import BACK_END_OPTIONS, ModelOptions

POLICY, JUDGE = "model", "judge"
# vLLM reserves nine tenths of a GPU unless it is told otherwise.
_HALF_A_GPU = {"gpu_memory_utilization": 0.45}


class Options(Terms):
    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: Whole = 0
    model: ModelName | None = None
    judge: ModelName | None = None
    samples: Annotated[Whole, Field(ge=1, le=1024)] = 8
    rollouts: Annotated[Whole, Field(ge=0, le=1024)] | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.7
    max_tokens: Annotated[Whole, Field(ge=1)] = 4096
    loose_references: bool = False
    splits: Splits | None = None
    question_column: str | None = None
    answer_column: str | None = None
    gold_column: str | None = None

    @model_validator(mode="after")
    def _check_model_options(self) -> Self:
        given = self.model_fields_set
        for name in sorted(given & {"samples", "rollouts", "temperature"}):
            if not self.model:
                raise OptionError(name, "only applies with --model")
        if "max_tokens" in given and not (self.model or self.judge):
            raise OptionError("max_tokens", "only applies with --model or --judge")
        return self

    @property
    def tries(self) -> int:
        """The rollouts from each prefix."""
        return 0 if not self.model else self.samples if self.rollouts is None else self.rollouts


def back_ends(options: Options, settings: Mapping[str, Any]) -> dict[str, ModelOptions]:
    """Where the policy and the judge run. The judge is served as the policy is, unless told."""
    shared = {name: settings[name] for name in BACK_END_OPTIONS if name in settings}
    found = {}
    if options.model:
        found[POLICY] = {**shared, "model": options.model}
    elif shared and not options.judge:
        raise OptionError(min(shared), "only applies with --model or --judge")
    if options.judge:
        found[JUDGE] = {**shared, "model": options.judge}
    if "judge_endpoints" in settings:
        if not options.judge:
            raise OptionError("judge_endpoints", "only applies with --judge")
        found[JUDGE] |= {"endpoints": settings["judge_endpoints"], "engine": {}}
    if len({own["model"] for own in found.values() if not own.get("endpoints")}) > 1:
        for own in found.values():
            own["engine"] = _HALF_A_GPU | own.get("engine", {})
    return {role: validated(ModelOptions, own) for role, own in found.items()}
