"""Scorers that run a checkpoint with transformers. No checkpoint's own code is ever run."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from synth.core.errors import InputError, SynthError
from synth.core.extras import require_extra
from synth.core.seeding import digest
from synth.scoring.scorers import encoding
from synth.scoring.scorers.base import Scorer, Scores, Solution
from synth.scoring.scorers.encoding import Encoded, StepEncoder

_QWEN_CONTEXT = 4096


class CheckpointOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    revision: str | None = None
    max_length: Annotated[int, Field(ge=1)] | None = None
    device: str | None = None
    dtype: Literal["float32", "bfloat16", "float16"] | None = None
    batch_tokens: Annotated[int, Field(ge=1)] = 4096


class TokenOptions(CheckpointOptions):
    separator: Annotated[str, Field(min_length=1)] | None = None


class ShepherdOptions(CheckpointOptions):
    marker: Annotated[str, Field(min_length=1)] = encoding.SHEPHERD_MARKER


def context_length(config: Any, tokenizer: Any) -> int:
    limits = getattr(config, "max_position_embeddings", None), tokenizer.model_max_length
    return int(min(filter(None, limits)))


def has_bfloat16() -> bool:
    """In the GPU itself. A T4 or V100 only emulates it, slowly."""
    import torch

    return bool(torch.cuda.is_bf16_supported(including_emulation=False))


@contextmanager
def loading(model: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError) as error:
        cause = str(error) if isinstance(error, InputError) else " ".join(str(error).split())[:400]
        raise InputError(f"{model}: cannot be loaded: {cause}") from None


class Checkpoint:
    """A model's files, each loaded when it is first needed."""

    def __init__(self, model: str, options: CheckpointOptions) -> None:
        require_extra("train", "this scorer", "torch", "transformers")
        self._name, self._options = model, options
        self.weights = _version(model, options.revision)

    def _load(self, load: Callable[..., Any], **more: Any) -> Any:
        with loading(self._name):
            revision = self._options.revision
            return load(self._name, revision=revision, trust_remote_code=False, **more)

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return self._load(AutoTokenizer.from_pretrained)

    @cached_property
    def _config(self) -> Any:
        from transformers import AutoConfig

        return self._load(AutoConfig.from_pretrained)

    @cached_property
    def max_length(self) -> int:
        return self._options.max_length or context_length(self._config, self._tokenizer)

    def _loaded(self, model_class: Any) -> Any:
        import torch

        device = self._options.device or ("cuda" if torch.cuda.is_available() else "cpu")
        half = "float16" if device.startswith("cuda") and not has_bfloat16() else "bfloat16"
        dtype = getattr(torch, self._options.dtype or ("float32" if device == "cpu" else half))
        model, found = self._load(
            model_class.from_pretrained, dtype=dtype, output_loading_info=True
        )
        # transformers would fill them in at random, and every score would be noise.
        if missing := sorted(found["missing_keys"]):
            raise InputError(f"{self._name}: is no checkpoint of this kind: it lacks {missing[0]}")
        try:
            return model.to(device).eval()
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"{self._name}: cannot be put on {device}: {error}") from None

    def close(self) -> None:
        vars(self).pop("_model", None)


class Tokenized(Checkpoint, Scorer):
    """A scorer of token ids. A solution that is too long is reported, and never cut."""

    def __init__(self, model: str, options: CheckpointOptions) -> None:
        super().__init__(model, options)
        settled = options.model_dump(exclude={"device", "batch_tokens"})
        self.identity = digest(type(self).__name__, self.weights, settled)

    @abstractmethod
    def _encode(self, problem: str, steps: Sequence[str]) -> Encoded: ...

    @abstractmethod
    def _run(self, batch: Sequence[Encoded]) -> Sequence[Scores]: ...

    def score_all(self, solutions: Sequence[Solution]) -> list[Scores]:
        encoded = [self._encode(solution.problem, solution.steps) for solution in solutions]
        scores: list[Scores] = ["too_long"] * len(solutions)
        fitting = [i for i, own in enumerate(encoded) if len(own.ids) <= self.max_length]
        fitting.sort(key=lambda index: len(encoded[index].ids), reverse=True)
        while fitting:
            size = max(self._options.batch_tokens // len(encoded[fitting[0]].ids), 1)
            batch, fitting = fitting[:size], fitting[size:]
            for index, own in zip(batch, self._run([encoded[i] for i in batch]), strict=True):
                scores[index] = own
        return scores


class AtSeparators(Tokenized):
    _options: TokenOptions

    @cached_property
    def _encoder(self) -> StepEncoder:
        config, tokenizer = self._config, self._tokenizer
        with loading(self._name):
            return StepEncoder.of(config, tokenizer, self._options.separator)

    def _encode(self, problem: str, steps: Sequence[str]) -> Encoded:
        return self._encoder.encode(self._tokenizer, problem, steps)


class _InProcess(Tokenized):
    @abstractmethod
    def _model_class(self) -> Any: ...

    @abstractmethod
    def _logits(self, inputs: dict[str, Any], places: Any) -> Any:
        """For each of the places, the logit of "wrong" and then that of "sound"."""

    @cached_property
    def _model(self) -> Any:
        return self._loaded(self._model_class())

    def _run(self, batch: Sequence[Encoded]) -> list[Scores]:
        import torch

        model = self._model
        width = encoding.padded(max(len(own.ids) for own in batch), self.max_length)
        pad = self._tokenizer.pad_token_id or 0
        ids = [own.ids + [pad] * (width - len(own.ids)) for own in batch]
        mask = [[int(place < len(own.ids)) for place in range(width)] for own in batch]
        tensor = partial(torch.tensor, device=model.device)
        rows = [row for row, own in enumerate(batch) for _ in own.places]
        places = tensor(rows), tensor([place for own in batch for place in own.places])
        try:
            with torch.inference_mode():
                inputs = {"input_ids": tensor(ids), "attention_mask": tensor(mask)}
                sound = self._logits(inputs, places).float().softmax(-1)[:, 1]
        except (torch.OutOfMemoryError, IndexError, RuntimeError) as error:
            raise SynthError(f"{self._name} failed on {width} tokens: {error}") from None
        return [own.tolist() for own in sound.split([len(own.places) for own in batch])]


class TokenClassifier(AtSeparators, _InProcess):
    def _model_class(self) -> Any:
        from transformers import AutoModelForTokenClassification

        return AutoModelForTokenClassification

    def _logits(self, inputs: dict[str, Any], places: Any) -> Any:
        if (labels := self._model.config.num_labels) != 2:
            raise InputError(f"{self._name}: has {labels} labels; a step classifier has two")
        return self._model(**inputs).logits[places]


class QwenPrm(_InProcess):
    def __init__(self, model: str, options: CheckpointOptions) -> None:
        limit = {"max_length": options.max_length or _QWEN_CONTEXT}
        super().__init__(model, options.model_copy(update=limit))

    def _encode(self, problem: str, steps: Sequence[str]) -> Encoded:
        return encoding.qwen(self._tokenizer, problem, steps)

    def _model_class(self) -> Any:
        from torch import nn
        from transformers import Qwen2Model, Qwen2PreTrainedModel

        class WithHead(Qwen2PreTrainedModel):  # type: ignore[misc]
            def __init__(self, config: Any) -> None:
                super().__init__(config)
                size, self.model = config.hidden_size, Qwen2Model(config)
                self.score = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, 2))
                self.post_init()

        return WithHead

    def _logits(self, inputs: dict[str, Any], places: Any) -> Any:
        hidden = self._model.model(**inputs, use_cache=False).last_hidden_state
        return self._model.score(hidden[places])


class Shepherd(_InProcess):
    _options: ShepherdOptions

    def _encode(self, problem: str, steps: Sequence[str]) -> Encoded:
        return encoding.shepherd(self._tokenizer, problem, steps, marker=self._options.marker)

    def _model_class(self) -> Any:
        from transformers import AutoModelForCausalLM

        return AutoModelForCausalLM

    def _logits(self, inputs: dict[str, Any], places: Any) -> Any:
        signs = [self._tokenizer.encode(f"a {sign}", add_special_tokens=False)[-1] for sign in "-+"]
        # Only at the markers, since logits for every token would take gigabytes.
        hidden = self._model.base_model(**inputs, use_cache=False).last_hidden_state
        return self._model.get_output_embeddings()(hidden[places])[:, signs]


def _version(model: str, revision: str | None) -> object:
    """What changes when the weights do: a folder's files, or the hub's commit."""
    if (folder := Path(model)).is_dir():
        files = sorted(path for path in folder.iterdir() if path.is_file())
        return [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in files]
    from huggingface_hub import hf_hub_download

    with loading(model):
        return model, Path(hf_hub_download(model, "config.json", revision=revision)).parent.name
