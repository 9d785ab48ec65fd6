"""Which model to ask, where, and how hard."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    model_validator,
)

from synth.config import ModelName, OneOrMany, Whole, merge_options, unknown_name, validated
from synth.errors import OptionError

KEY_VARIABLE = "OPENAI_API_KEY"
# The engine settings that choose the weights. The rest may change without voiding the cache.
_WEIGHT_SETTINGS = ("revision", "quantization", "tokenizer")
# vLLM's largest default for `max_num_seqs`.
_ENGINE_SEQUENCES = 1024


def _checked_url(url: str) -> str:
    # A refused URL may hold a secret, so no message repeats it.
    if any(mark in url for mark in "@?#"):
        raise ValueError(f"must hold no user, password or query; put a key in {KEY_VARIABLE}")
    try:
        usable = HttpUrl(url) and urlsplit(url).hostname and url.isprintable()
    except ValueError:
        usable = False
    if not usable:
        raise ValueError("expected a URL such as http://127.0.0.1:8000/v1")
    return url.strip().rstrip("/")


class ModelOptions(BaseModel):
    """With endpoints, servers are asked; without, vLLM runs in this process."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    model: ModelName
    endpoints: Annotated[tuple[Annotated[str, AfterValidator(_checked_url)], ...], OneOrMany] = ()
    engine: dict[str, Any] = {}
    concurrency: Annotated[Whole, Field(ge=1, le=1000)] = 16
    timeout: Annotated[float, Field(gt=0, le=86_400)] = 120
    retries: Annotated[Whole, Field(ge=0, le=100)] = 5
    cache: Path | None = None

    @model_validator(mode="after")
    def _check_back_end(self) -> Self:
        if self.endpoints and self.engine:
            raise OptionError("engine", "does not apply to a server, which has its own settings")
        if "model" in self.engine:
            raise OptionError("engine", "the model is an option of its own")
        return self

    @property
    def capacity(self) -> int:
        """How many requests the back end works on at once."""
        if self.endpoints:
            return self.concurrency * len(self.endpoints)
        sequences = self.engine.get("max_num_seqs")
        return max(sequences, 1) if isinstance(sequences, int) else _ENGINE_SEQUENCES

    @property
    def identity(self) -> list[str]:
        """What, beside the request, decides a reply."""
        chosen = (name for name in _WEIGHT_SETTINGS if name in self.engine)
        return [self.model, *(f"{name}={self.engine[name]}" for name in chosen)]


# They say where and how a model runs, so they are stored in no manifest.
BACK_END_OPTIONS = tuple(name for name in ModelOptions.model_fields if name != "model")


def back_end(options: Mapping[str, Any]) -> ModelOptions:
    """Picks the model's options out of a run's."""
    own = {name: options[name] for name in ModelOptions.model_fields if name in options}
    return validated(ModelOptions, own)


def back_end_settings(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords that may only say where a model runs, checked before any model is named."""
    settings = merge_options(keywords)
    for name in sorted(settings.keys() - {*BACK_END_OPTIONS}):
        raise OptionError(name, unknown_name("option", name, BACK_END_OPTIONS))
    back_end({**settings, "model": "any"})
    return settings
