"""The model to train, its encoder, and the Trainer's arguments."""

import dataclasses
from pathlib import Path
from typing import Any

from synth.config import unknown_name
from synth.errors import OptionError
from synth.scoring.checkpoints import context_length, loading
from synth.scoring.encoding import ENCODER_KEY, StepEncoder
from synth.training.options import TrainOptions

_LABELS = {0: "wrong", 1: "sound"}
# They are new, and are trained in full.
_HEADS = ["score", "classifier"]
_ATTENTION = "attn_implementation"
_FULL_RATE, _LORA_RATE = 2e-5, 2e-4
# The folder's layout, the collator and resuming depend on these.
_FIXED = ("output_dir", "remove_unused_columns", "resume_from_checkpoint", "label_names")


class Base:
    """What is known of the model before its weights are loaded."""

    def __init__(self, options: TrainOptions) -> None:
        from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoConfig, AutoTokenizer

        self._options = options
        with loading(options.model):
            self.config = AutoConfig.from_pretrained(options.model, trust_remote_code=False)
            self.tokenizer = AutoTokenizer.from_pretrained(options.model, trust_remote_code=False)
            self.encoder = self._encoder()
        known = {*self.config.to_dict(), _ATTENTION}
        for name in sorted(options.architecture.keys() - known):
            raise OptionError("architecture", unknown_name("setting", name, known))
        if options.after_error == "cut" and type(self.config) in MODEL_FOR_MASKED_LM_MAPPING:
            cause = "reads both ways, so 'cut' would teach it that only last steps are wrong"
            raise OptionError("after_error", f"{options.model} {cause}")
        context = context_length(self.config, self.tokenizer)
        if (options.max_length or 0) > context:
            raise OptionError("max_length", f"{options.model} takes at most {context:,} tokens")
        self.max_length = options.max_length or context

    def _encoder(self) -> StepEncoder:
        tokenizer, separator = self.tokenizer, self._options.separator
        if hasattr(self.config, ENCODER_KEY) and separator is None:
            return StepEncoder.of(self.config, tokenizer, None)
        keeps_newlines = tokenizer.encode("\n", add_special_tokens=False)
        default = "\n" if keeps_newlines else tokenizer.sep_token or tokenizer.eos_token
        opening = tokenizer.bos_token or tokenizer.cls_token or ""
        return StepEncoder(opening=opening, separator=separator or default or "\n")

    def model(self, bf16: bool) -> Any:
        import torch
        from transformers import AutoModelForTokenClassification

        options, config = self._options, self.config
        config.id2label, config.label2id = _LABELS, {name: n for n, name in _LABELS.items()}
        setattr(config, ENCODER_KEY, self.encoder.model_dump())
        changes = dict(options.architecture)
        attention = changes.pop(_ATTENTION, None)
        with loading(options.model):
            config.update(changes)
            model = AutoModelForTokenClassification.from_pretrained(
                options.model,
                config=config,
                # Small updates to a weight would be rounded away in 16 bits.
                dtype=torch.bfloat16 if options.lora and bf16 else torch.float32,
                attn_implementation=attention,
                ignore_mismatched_sizes=True,
                trust_remote_code=False,
            )
        if not options.lora:
            return model
        from peft import LoraConfig, get_peft_model

        rank = options.lora
        lora = LoraConfig(
            task_type="TOKEN_CLS",
            r=rank,
            lora_alpha=2 * rank,
            target_modules="all-linear",
            exclude_modules=_HEADS,
        )
        return get_peft_model(model, lora)


def arguments(options: TrainOptions, out: Path) -> Any:
    import torch
    from transformers import TrainingArguments

    known = {field.name for field in dataclasses.fields(TrainingArguments) if field.init}
    for name in options.trainer:
        if name not in known:
            raise OptionError("trainer", unknown_name("setting", name, known))
        if name in _FIXED:
            raise OptionError("trainer", f"{name} cannot be set")
    on_gpu = torch.cuda.is_available() and not options.trainer.get("use_cpu")
    ours = {
        "num_train_epochs": options.epochs,
        "per_device_train_batch_size": options.batch_size,
        "per_device_eval_batch_size": options.batch_size,
        "learning_rate": options.learning_rate or (_LORA_RATE if options.lora else _FULL_RATE),
        "warmup_steps": 0.05,
        "seed": options.seed,
        "bf16": on_gpu and torch.cuda.is_bf16_supported() and not options.trainer.get("fp16"),
        "use_cpu": not (on_gpu or torch.accelerator.is_available()),
        "train_sampling_strategy": "group_by_length",
        "save_steps": options.save_every,
        "save_total_limit": 2,
        "eval_strategy": "steps" if options.eval_split else "no",
        "eval_steps": options.save_every,
        "prediction_loss_only": True,
        "logging_steps": min(50, options.save_every),
        "report_to": "none",
    }
    try:
        return TrainingArguments(
            str(out), **ours | options.trainer, remove_unused_columns=False, label_names=["labels"]
        )
    except (TypeError, ValueError, ImportError) as error:
        raise OptionError("trainer", " ".join(str(error).split())[:400]) from None


def trainer_class() -> Any:
    from transformers import Trainer
    from transformers.trainer_pt_utils import DistributedLengthGroupedSampler

    class Resumable(Trainer):  # type: ignore[misc]
        def _get_train_sampler(self, train_dataset: Any = None) -> Any:
            """The Trainer's own grouping by length would take another order on resuming."""
            settings = self.args
            if settings.train_sampling_strategy != "group_by_length":
                return super()._get_train_sampler(train_dataset)
            size = settings.train_batch_size * settings.gradient_accumulation_steps
            lengths = list(self.train_dataset["length"])
            return DistributedLengthGroupedSampler(
                size, num_replicas=1, rank=0, seed=settings.seed, lengths=lengths
            )

    return Resumable
