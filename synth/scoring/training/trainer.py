"""transformers' Trainer, mended for step labels, resuming and saving. It imports torch."""

from collections.abc import Callable
from typing import Any

from transformers import PreTrainedModel, Trainer
from transformers.integrations.deepspeed import unset_hf_deepspeed_config
from transformers.trainer_pt_utils import DistributedLengthGroupedSampler

from synth.core.errors import SynthError


class StepTrainer(Trainer):  # type: ignore[misc]
    def __init__(self, *arguments: Any, auto_class: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._auto_class = auto_class
        # Token classifiers take the count of labels and ignore it, so the Trainer must scale.
        self.model_accepts_loss_kwargs = False

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        return _ByLength(self)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        if self._saves_under_hub_names:
            self.model.load_state_dict(self._weights_in(resume_from_checkpoint))
        else:
            super()._load_from_checkpoint(resume_from_checkpoint, model)

    def _load_best_model(self) -> None:
        if self._saves_under_hub_names:
            self._load_from_checkpoint(self.state.best_model_checkpoint)
        else:
            super()._load_best_model()

    @property
    def _is_wrapped(self) -> bool:
        return bool(self.is_fsdp_enabled or self.is_deepspeed_enabled)

    @property
    def _saves_under_hub_names(self) -> bool:
        """The Trainer does not rename such weights on loading, and skips them: a MoE's experts."""
        return isinstance(self.model, PreTrainedModel) and not self._is_wrapped

    def save_plain(self, untrained: Callable[[], Any]) -> None:
        """One whole model with no adapter, read back to be sure. Every process must call it."""
        gathered = self._gathered() if self._is_wrapped else None
        if not self.args.should_save:
            return
        model = self.model
        if self._is_wrapped:
            # The Trainer would save shards, or the keys of before the merge, or nothing.
            self.is_fsdp_enabled = self.is_deepspeed_enabled = False
            unset_hf_deepspeed_config()
            model = untrained()
            model.load_state_dict(gathered)
        if not all(weight.isfinite().all() for weight in model.parameters()):
            raise SynthError("training diverged; try a lower learning rate, in another folder")
        self.model: Any = model if isinstance(model, PreTrainedModel) else model.merge_and_unload()
        self.save_model()
        saved = self._weights_in(self.args.output_dir)
        for name, weight in self.model.state_dict().items():
            if not saved[name].equal(weight.to(saved[name])):
                raise SynthError(f"{self.args.output_dir}: {name} does not load as it was trained")

    def _gathered(self) -> Any:
        if self.is_deepspeed_enabled and self.deepspeed.zero_optimization_stage() == 3:
            # Accelerate would refuse, unless the config asks to gather at every checkpoint.
            return self.deepspeed._zero3_consolidated_16bit_state_dict()
        return self.accelerator.get_state_dict(self.model_wrapped)

    def _weights_in(self, folder: str) -> dict[str, Any]:
        try:
            model, found = self._auto_class.from_pretrained(
                folder, dtype=self.model.dtype, output_loading_info=True, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise SynthError(f"{folder}: the saved model cannot be loaded: {error}") from None
        if missing := sorted(found["missing_keys"]):
            raise SynthError(f"{folder}: the saved model lacks {missing[0]}")
        return dict(model.state_dict())


class _ByLength(DistributedLengthGroupedSampler):  # type: ignore[misc]
    """Its order depends on the seed and the epoch alone. The Trainer's own changes on resuming."""

    def __init__(self, trainer: Any) -> None:
        settings, lengths = trainer.args, list(trainer.train_dataset["length"])
        size = settings.train_batch_size * settings.gradient_accumulation_steps
        super().__init__(size, num_replicas=1, rank=0, seed=settings.seed, lengths=lengths)
        self._trainer = trainer

    def __iter__(self) -> Any:
        # With several processes, nothing tells a resumed sampler its epoch.
        self.set_epoch(int(self._trainer.state.epoch or 0))
        return super().__iter__()
