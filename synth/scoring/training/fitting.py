"""One run of transformers' Trainer, from its folder's last checkpoint to a plain model."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from synth.core.errors import SynthError
from synth.scoring.training.data import Collator
from synth.scoring.training.folder import check_same_batch, claimed, last_checkpoint
from synth.scoring.training.models import Base


@contextmanager
def leading(settings: Any, out: Path, request: dict[str, Any]) -> Iterator[bool]:
    """Whether this is the first process, which holds the folder for all."""
    from safetensors import SafetensorError

    # The Trainer prints its log, and stdout is for the report.
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        with settings.main_process_first(local=False):
            if leads := settings.process_index == 0:
                stack.enter_context(claimed(out, request))
        try:
            yield leads
        except (OSError, SafetensorError, RuntimeError) as error:  # All three, for a full disk.
            raise SynthError(f"training into {out} failed: {error}") from error


def fit(base: Base, settings: Any, tables: Sequence[pa.Table], out: Path) -> dict[str, Any]:
    """The second table, if there is one, is held out."""
    import torch
    from datasets import Dataset
    from transformers import set_seed

    from synth.scoring.training.trainer import StepTrainer

    checkpoint = last_checkpoint(out)
    if checkpoint and not settings.auto_find_batch_size:
        check_same_batch(checkpoint, settings.train_batch_size)
    set_seed(settings.seed)
    # Given no fingerprint, `datasets` would hash the whole table for one.
    rows, *held_out = (Dataset(own, fingerprint=f"split{n}") for n, own in enumerate(tables))
    untrained = partial(base.model, settings)
    trainer = StepTrainer(
        untrained(),
        settings,
        Collator(base.tokenizer.pad_token_id or 0, base.max_length),
        train_dataset=rows,
        eval_dataset=next(iter(held_out), None),
        processing_class=base.tokenizer,
        auto_class=base.auto_class,
    )
    try:
        trainer.train(checkpoint and str(checkpoint))
        eval_loss = trainer.evaluate()["eval_loss"] if held_out else None
    except torch.OutOfMemoryError:
        advice = "try a smaller batch size, LoRA, or the setting gradient_checkpointing=true"
        raise SynthError(f"the device ran out of memory; {advice}") from None
    log = [own for own in trainer.state.log_history if own.keys() & {"loss", "eval_loss"}]
    trainer.save_plain(untrained)
    trainer.accelerator.wait_for_everyone()
    return {
        "steps": trainer.state.global_step,
        "resumed_from": checkpoint and checkpoint.name,
        "loss": next((own["loss"] for own in reversed(log) if "loss" in own), None),
        "eval_loss": eval_loss,
        "log": log,
    }
