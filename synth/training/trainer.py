"""transformers' Trainer, mended for step labels and for resuming. Importing this loads torch."""

from typing import Any

from transformers import Trainer
from transformers.trainer_pt_utils import DistributedLengthGroupedSampler


class StepTrainer(Trainer):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        # Token classifiers take the count of labels and ignore it, so the Trainer must scale.
        self.model_accepts_loss_kwargs = False

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        return _ByLength(self)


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
