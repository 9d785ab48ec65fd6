"""Which model to ask, where, and how hard."""

from collections.abc import Mapping
from contextlib import suppress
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

from synth.core.config import ModelName, OneOrMany, Whole, merge_options, unknown_name, validated
from synth.core.errors import OptionError
from synth.core.publishing import public_name
from synth.core.seeding import digest

KEY_VARIABLE = "OPENAI_API_KEY"
# The engine settings that choose the weights. The rest may change without voiding the cache.
_WEIGHT_SETTINGS = ("revision", "quantization", "tokenizer")
# vLLM's largest default for `max_num_seqs`.
_ENGINE_SEQUENCES = 1024
_LEAST_TIMEOUT, _SLOW_TOKENS_A_SECOND = 120, 10
_WEIGHT_FILES = (".safetensors", ".bin", ".gguf", ".pt")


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
    timeout: Annotated[float, Field(gt=0, le=86_400)] | None = None
    retries: Annotated[Whole, Field(ge=0, le=100)] = 5
    cache: Path | None = None
    cache_by_name: bool = False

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
        """The name of the weights."""
        chosen = (name for name in _WEIGHT_SETTINGS if name in self.engine)
        return [self.model, *(f"{name}={self.engine[name]}" for name in chosen)]

    @property
    def weight_settings(self) -> str:
        """Those in `identity`, fit for a manifest."""
        chosen = (name for name in _WEIGHT_SETTINGS if name in self.engine)
        return ", ".join(f"{name}={public_name(str(self.engine[name]))}" for name in chosen)

    @property
    def sources(self) -> list[str]:
        """Who answers to that name: each server or this process, with a folder's weights."""
        weights = []
        # Most names are no folder's, and some cannot be.
        with suppress(OSError, ValueError):
            files = sorted(f for f in Path(self.model).iterdir() if f.suffix in _WEIGHT_FILES)
            weights = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files]
        return sorted({digest(place, weights) for place in self.endpoints or ["in process"]})

    def seconds_for(self, tokens: int) -> float:
        """How long to wait for a reply of up to so many tokens."""
        return self.timeout or max(_LEAST_TIMEOUT, tokens / _SLOW_TOKENS_A_SECOND)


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
