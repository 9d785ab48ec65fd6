"""`train`: a step classifier on transformers' Trainer, or a head on a frozen model."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any

from synth.core.config import validated
from synth.core.errors import OptionError
from synth.core.extras import require_extra
from synth.core.seeding import digest
from synth.io.overlap import Paths, Problems
from synth.io.step_labels import COLUMNS, Example
from synth.io.tables.in_memory import InMemory, takes_rows
from synth.scoring.scorers.features import FeatureOptions, Features
from synth.scoring.training.data import REASONS, Tokens, is_too_long, tokenized
from synth.scoring.training.fitting import fit, leading
from synth.scoring.training.folder import claimed, write_record
from synth.scoring.training.heads import Progress, train_head
from synth.scoring.training.mixing import Mix, excluded, remarks
from synth.scoring.training.models import Base, arguments
from synth.scoring.training.options import TrainOptions
from synth.scoring.training.sources import Inputs, Source

_MOST_NAMED = 10

_log = logging.getLogger("synth")


@takes_rows("folder", "exclude")
def train(
    folder: Paths | InMemory,
    out: str | PathLike[str],
    *,
    model: str,
    split: str | None = None,
    eval_split: str | None = None,
    mix: Mapping[str, float] | Sequence[str] | None = None,
    balance: bool | None = None,
    exclude: Paths | InMemory = (),
    after_error: str | None = None,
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
    frozen: bool = False,
    int8: bool = False,
    cache: str | Path | None = None,
    progress: Progress = None,
) -> dict[str, Any]:
    """Train on datasets or labelled files, and leave a checkpoint in `out` for `evaluate`.

    The same call again resumes a run that was stopped. `trainer` has further `TrainingArguments`,
    and `architecture` has changes to the model's config. With `frozen`, only a head is trained, on
    features that are kept in `cache`. docs/training.md describes the rest.
    """
    trainer, architecture = trainer or {}, architecture or {}
    after_error = after_error or ("mask" if frozen else "dependent")
    options = validated(TrainOptions, locals())
    require_extra(
        "train", "training", "torch", "transformers", "accelerate", *["peft"] * bool(lora)
    )
    if (int8 or cache) and not frozen:
        raise OptionError("int8" if int8 else "cache", "only applies with --frozen")
    inputs, path = Inputs(folder, options.after_error), Path(out)
    splits, benchmarks = _splits(inputs, options), excluded(exclude)
    settings, base = (None, None) if frozen else (arguments(options, path), Base(options))
    # What is held out is all scored, whatever the mix to train on.
    asked = options, options.model_copy(update={"mix": None, "balance": False})
    mixes = [_mix(inputs, *own, benchmarks, base) for own in zip(splits, asked, strict=False)]
    request = {
        "data": digest([part for split in splits for own in split for part in own.hashes]),
        "selection": mixes[0].selection,
        **options.request,
    }
    report: dict[str, Any] = {"out": str(path), "model": options.model, "split": splits[0][0].name}
    report |= {"dropped": dict(mixes[0].dropped)}
    if base and settings:
        request["processes"] = settings.world_size
        return _train_in_full(base, settings, mixes, options, request, report)
    reading = {"max_length": options.max_length, "int8": int8, "cache": cache}
    features = Features(options.model, validated(FeatureOptions, reading))
    with claimed(path, request), closing(features):
        skipped = [row for own in splits[0] for row in own.skipped]
        unread = [f"{own.file}, line {own.line} is left out: {own.reason}" for own in skipped]
        _warn([*_notes(mixes[0]), *unread[:_MOST_NAMED]])
        report |= train_head(options.model, features, mixes, path, progress)
        write_record(path, request, report)
    return report


def _train_in_full(
    base: Base,
    settings: Any,
    mixes: Sequence[Mix],
    options: TrainOptions,
    request: dict[str, Any],
    report: dict[str, Any],
) -> dict[str, Any]:
    path = Path(report["out"])
    with leading(settings, path, request) as leads:
        tokens = [_tokens(own, base, options, warn=leads) for own in mixes]
        report |= {
            "pairs": tokens[0].pairs,
            "solutions": len(tokens[0].table) + tokens[0].pairs,
            "origins": tokens[0].origins,
            "left_out": tokens[0].left_out,
            "shortened": tokens[0].shortened,
            "max_length": base.max_length,
            "encoder": base.encoder.model_dump(),
            **fit(base, settings, [own.table for own in tokens], path),
        }
        if leads:
            write_record(path, request, report)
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
    inputs: Inputs,
    sources: list[Source],
    options: TrainOptions,
    exclude: Problems,
    base: Base | None,
) -> Mix:
    def objection(chain: Example) -> str | None:
        # Wrong solutions are lost to the length more often, which would undo the balance.
        if not (base and options.balances(inputs)):
            return None
        sizes = base.tokenizer, base.encoder, base.max_length
        return "too_long" if is_too_long(chain, *sizes) else None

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
    _warn([*_notes(mix), *losses] if warn else ())
    return tokens


def _notes(mix: Mix) -> list[str]:
    return [*(note for own in mix.sources for note in own.notes), *remarks(mix.dropped)]


def _warn(remarks: Iterable[str]) -> None:
    for remark in remarks:
        _log.warning("Warning: %s", remark)
