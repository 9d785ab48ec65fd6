"""`train`: a step classifier on transformers' Trainer."""

import logging
import sys
from collections.abc import Mapping
from contextlib import ExitStack, redirect_stdout
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from synth.core.config import validated
from synth.core.errors import OptionError, SynthError
from synth.core.extras import require_extra
from synth.core.seeding import digest
from synth.scoring.training.data import REASONS, Collator, Tokens, tokenized
from synth.scoring.training.folder import check_same_batch, claimed, last_checkpoint, write_record
from synth.scoring.training.models import Base, arguments
from synth.scoring.training.options import TrainOptions
from synth.scoring.training.sources import Source, sources

_log = logging.getLogger("synth")


def train(
    folder: str | PathLike[str],
    out: str | PathLike[str],
    *,
    model: str,
    split: str | None = None,
    eval_split: str | None = None,
    after_error: str = "dependent",
    separator: str | None = None,
    max_length: int | None = None,
    epochs: float = 1,
    batch_size: int = 8,
    learning_rate: float | None = None,
    lora: int | None = None,
    seed: int = 0,
    save_every: int = 500,
    trainer: Mapping[str, Any] | None = None,
    architecture: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Train on a dataset or a labelled file, and leave a checkpoint in `out` for `evaluate`.

    The same call again resumes a run that was stopped. `trainer` has further `TrainingArguments`,
    and `architecture` has changes to the model's config. docs/training.md describes the rest.
    """
    trainer, architecture = trainer or {}, architecture or {}
    options = validated(TrainOptions, locals())
    require_extra(
        "train", "training", "torch", "transformers", "accelerate", *["peft"] * bool(lora)
    )
    splits, path = sources(fspath(folder), options), Path(out)
    from safetensors import SafetensorError

    settings, base = arguments(options, path), Base(options)
    request = {
        "data": digest([part for own in splits for part in own.hashes]),
        **options.model_dump(exclude={"save_every", "split"}),
        "processes": settings.world_size,
    }
    # The Trainer prints its log, and stdout is for the report.
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        with settings.main_process_first(local=False):
            if leads := settings.process_index == 0:
                stack.enter_context(claimed(path, request))
        tokens = [_tokens(own, base, options, warn=leads) for own in splits]
        try:
            report = {
                "out": str(path),
                "model": options.model,
                "split": splits[0].name,
                "pairs": len(tokens[0].table) if splits[0].unit == "pairs" else 0,
                "solutions": len(tokens[0].table) * (2 if splits[0].unit == "pairs" else 1),
                "left_out": tokens[0].left_out,
                "shortened": tokens[0].shortened,
                "max_length": base.max_length,
                "encoder": base.encoder.model_dump(),
                **_fit(base, settings, tokens, path),
            }
            if leads:
                write_record(path, request, report)
        except (OSError, SafetensorError, RuntimeError) as error:  # All three, for a full disk.
            raise SynthError(f"training into {path} failed: {error}") from error
    return report


def _tokens(split: Source, base: Base, options: TrainOptions, *, warn: bool) -> Tokens:
    tokens = tokenized(split, base.tokenizer, base.encoder, base.max_length)
    of_all = f"of {split.size:,} {split.unit} in {split.name}, at {base.max_length:,} tokens,"
    remarks = [
        f"{len(ids):,} {of_all} are left out: {REASONS[reason]}, as in {ids[0]}"
        for reason, ids in tokens.left_out.items()
    ]
    if not len(tokens.table):
        raise OptionError("max_length" if options.max_length else "model", "; ".join(remarks))
    if tokens.shortened:
        remarks.append(f"{tokens.shortened:,} {of_all} lose their last steps, but no first error")
    for remark in (*split.notes, *remarks) if warn else ():
        _log.warning("Warning: %s", remark)
    return tokens


def _fit(base: Base, settings: Any, tokens: list[Tokens], out: Path) -> dict[str, Any]:
    import torch
    from datasets import Dataset
    from transformers import set_seed

    from synth.scoring.training.trainer import StepTrainer

    checkpoint = last_checkpoint(out)
    if checkpoint and not settings.auto_find_batch_size:
        check_same_batch(checkpoint, settings.train_batch_size)
    set_seed(settings.seed)
    # Given no fingerprint, `datasets` would hash the whole table for one.
    rows, *held_out = (Dataset(own.table, fingerprint=f"split{n}") for n, own in enumerate(tokens))
    untrained = partial(base.model, settings)
    trainer = StepTrainer(
        untrained(),
        settings,
        Collator(base.tokenizer.pad_token_id or 0, base.max_length),
        train_dataset=rows,
        eval_dataset=next(iter(held_out), None),
        processing_class=base.tokenizer,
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
