"""`train`: a step classifier on transformers' Trainer."""

import logging
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from synth.core.config import validated
from synth.core.errors import OptionError, SynthError
from synth.core.extras import require_extra
from synth.core.seeding import digest
from synth.io.overlap import Paths, Problems
from synth.io.step_labels import COLUMNS, Example
from synth.scoring.training.data import REASONS, Collator, Tokens, is_too_long, tokenized
from synth.scoring.training.folder import check_same_batch, claimed, last_checkpoint, write_record
from synth.scoring.training.mixing import Mix, excluded, remarks
from synth.scoring.training.models import Base, arguments
from synth.scoring.training.options import TrainOptions
from synth.scoring.training.sources import Inputs, Source

_log = logging.getLogger("synth")


def train(
    folder: Paths,
    out: str | PathLike[str],
    *,
    model: str,
    split: str | None = None,
    eval_split: str | None = None,
    mix: Mapping[str, float] | Sequence[str] | None = None,
    balance: bool | None = None,
    exclude: Paths = (),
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
    """Train on datasets or labelled files, and leave a checkpoint in `out` for `evaluate`.

    The same call again resumes a run that was stopped. `trainer` has further `TrainingArguments`,
    and `architecture` has changes to the model's config. docs/training.md describes the rest.
    """
    trainer, architecture = trainer or {}, architecture or {}
    options = validated(TrainOptions, locals())
    require_extra(
        "train", "training", "torch", "transformers", "accelerate", *["peft"] * bool(lora)
    )
    inputs, path = Inputs(folder, options.after_error), Path(out)
    splits, benchmarks = _splits(inputs, options), excluded(exclude)
    from safetensors import SafetensorError

    settings, base = arguments(options, path), Base(options)
    # What is held out is all scored, whatever the mix to train on.
    asked = options, options.model_copy(update={"mix": None, "balance": False})
    mixes = [_mix(inputs, *own, benchmarks, base) for own in zip(splits, asked, strict=False)]
    request = {
        "data": digest([part for split in splits for own in split for part in own.hashes]),
        "selection": mixes[0].selection,
        **options.model_dump(exclude={"save_every", "split"}),
        "processes": settings.world_size,
    }
    # The Trainer prints its log, and stdout is for the report.
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        with settings.main_process_first(local=False):
            if leads := settings.process_index == 0:
                stack.enter_context(claimed(path, request))
        tokens = [_tokens(own, base, options, warn=leads) for own in mixes]
        try:
            report = {
                "out": str(path),
                "model": options.model,
                "split": splits[0][0].name,
                "pairs": tokens[0].pairs,
                "solutions": len(tokens[0].table) + tokens[0].pairs,
                "origins": tokens[0].origins,
                "dropped": dict(mixes[0].dropped),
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


def _splits(inputs: Inputs, options: TrainOptions) -> list[list[Source]]:
    """What is trained on, and then any that is held out."""
    trained = inputs.chosen(options.split, or_train=True)
    if options.eval_split in [own.split for own in trained]:
        raise OptionError("eval_split", "must be another split than the one that is trained on")
    if not options.eval_split:
        return [trained]
    return [trained, inputs.having(options.eval_split, "eval_split")]


def _mix(
    inputs: Inputs, sources: list[Source], options: TrainOptions, exclude: Problems, base: Base
) -> Mix:
    def objection(chain: Example) -> str | None:
        # Wrong solutions are lost to the length more often, which would undo the balance.
        sizes = base.tokenizer, base.encoder, base.max_length
        return "too_long" if options.balances(inputs) and is_too_long(chain, *sizes) else None

    return Mix(
        inputs,
        sources,
        options,
        exclude=exclude,
        after_error=options.after_error,
        columns=COLUMNS,
        objection=objection,
    )


def _tokens(mix: Mix, base: Base, options: TrainOptions, *, warn: bool) -> Tokens:
    tokens = tokenized(mix, base.tokenizer, base.encoder, base.max_length)
    units = sorted({"pairs" if own.has_pairs else "solutions" for own in mix.sources})
    size = mix.size + sum(len(own.skipped) for own in mix.sources)
    of_all = f"of {size:,} {' and '.join(units)} in {mix.sources[0].name},"
    of_all += f" at {base.max_length:,} tokens,"
    losses = [
        f"{len(ids):,} {of_all} are left out: {REASONS[reason]}, as in {ids[0]}"
        for reason, ids in tokens.left_out.items()
    ]
    if not len(tokens.table):
        raise OptionError("max_length" if options.max_length else "model", "; ".join(losses))
    if tokens.shortened:
        losses.append(f"{tokens.shortened:,} {of_all} lose their last steps, but no first error")
    notes = [note for own in mix.sources for note in own.notes]
    for remark in (*notes, *remarks(mix.dropped), *losses) if warn else ():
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
