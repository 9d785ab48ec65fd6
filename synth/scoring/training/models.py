"""The model to train, its encoder, and the Trainer's arguments."""

import dataclasses
from pathlib import Path
from typing import Any

from synth.core.config import unknown_name
from synth.core.errors import InputError, OptionError
from synth.scoring.scorers.checkpoints import context_length, has_bfloat16, loading
from synth.scoring.scorers.encoding import ENCODER_KEY, StepEncoder
from synth.scoring.training.options import TrainOptions

_LABELS = {0: "wrong", 1: "sound"}
# They are new, and are trained in full.
_HEADS = ["score", "classifier"]
_ATTENTION = "attn_implementation"
_FULL_RATE, _LORA_RATE = 2e-5, 2e-4
# The folder's layout, the collator and resuming depend on these.
_FIXED = ("output_dir", "remove_unused_columns", "resume_from_checkpoint", "label_names")


class Base:
    """What is known of the model before its weights are loaded. A critic `writes`."""

    def __init__(self, options: TrainOptions, *, writes: bool = False) -> None:
        from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoConfig, AutoTokenizer

        self._options, self._writes = options, writes
        with loading(options.model):
            self.config = AutoConfig.from_pretrained(options.model, trust_remote_code=False)
            self.tokenizer = AutoTokenizer.from_pretrained(options.model, trust_remote_code=False)
            self.encoder = self._encoder()
        self._change_config()
        if writes and not self.tokenizer.chat_template:
            raise OptionError(
                "model", f"{options.model} has no chat template to write critiques in"
            )
        if options.after_error == "cut" and type(self.config) in MODEL_FOR_MASKED_LM_MAPPING:
            cause = "reads both ways, so 'cut' would teach it that only last steps are wrong"
            raise OptionError("after_error", f"{options.model} {cause}")
        context = context_length(self.config, self.tokenizer)
        if (options.max_length or 0) > context:
            raise OptionError("max_length", f"{options.model} takes at most {context:,} tokens")
        self.max_length = options.max_length or context

    def _change_config(self) -> None:
        known = {*self.config.to_dict(), _ATTENTION}
        for name, value in self._options.architecture.items():
            if name not in known:
                raise OptionError("architecture", unknown_name("setting", name, known))
            try:
                self.config.update({} if name == _ATTENTION else {name: value})
            except Exception as error:  # Its type errors share no base class.
                raise OptionError("architecture", " ".join(str(error).split())[:300]) from None

    def _encoder(self) -> StepEncoder:
        tokenizer, separator = self.tokenizer, self._options.separator
        if hasattr(self.config, ENCODER_KEY) and separator is None:
            return StepEncoder.of(self.config, tokenizer, None)
        keeps_newlines = tokenizer.encode("\n", add_special_tokens=False)
        default = "\n" if keeps_newlines else tokenizer.sep_token or tokenizer.eos_token
        opening = tokenizer.bos_token or tokenizer.cls_token or ""
        return StepEncoder(opening=opening, separator=separator or default or "\n")

    @property
    def auto_class(self) -> Any:
        from transformers import AutoModelForCausalLM, AutoModelForTokenClassification

        return AutoModelForCausalLM if self._writes else AutoModelForTokenClassification

    def model(self, settings: Any) -> Any:
        import torch

        options, config = self._options, self.config
        if not self._writes:
            config.id2label, config.label2id = _LABELS, {name: n for n, name in _LABELS.items()}
            setattr(config, ENCODER_KEY, self.encoder.model_dump())
        frozen = torch.bfloat16 if settings.bf16 else torch.float16 if settings.fp16 else None
        with loading(options.model):
            model, found = self.auto_class.from_pretrained(
                options.model,
                config=config,
                # Small updates to a weight would be rounded away in 16 bits.
                dtype=frozen if options.lora and frozen else torch.float32,
                attn_implementation=options.architecture.get(_ATTENTION),
                # It may come with a head for other labels.
                ignore_mismatched_sizes=True,
                output_loading_info=True,
                trust_remote_code=False,
            )
        at_random = {*found["missing_keys"], *(own[0] for own in found["mismatched_keys"])}
        if lost := sorted(name for name in at_random if name.split(".")[0] not in _HEADS):
            raise InputError(f"{options.model}: has no weights that fit {lost[0]}")
        task = "CAUSAL_LM" if self._writes else "TOKEN_CLS"
        return _with_adapters(model, options.lora, task) if options.lora else model


def _with_adapters(model: Any, rank: int, task: str) -> Any:
    from peft import LoraConfig, get_peft_model

    layers = {"target_modules": "all-linear", "exclude_modules": _HEADS}
    model = get_peft_model(model, LoraConfig(task_type=task, r=rank, lora_alpha=2 * rank, **layers))
    for weight in (weight for weight in model.parameters() if weight.requires_grad):
        weight.data = weight.data.float()
    return model


def arguments(options: TrainOptions, out: Path) -> Any:
    import torch
    from transformers import TrainingArguments

    known = {field.name for field in dataclasses.fields(TrainingArguments) if field.init}
    for name in options.trainer:
        if name not in known:
            raise OptionError("trainer", unknown_name("setting", name, known))
        if name in _FIXED:
            raise OptionError("trainer", f"{name} cannot be set")
    if options.trainer.get("eval_strategy", "no") != "no" and not options.eval_split:
        raise OptionError("eval_split", "the setting eval_strategy needs one")
    on_gpu = torch.cuda.is_available() and not options.trainer.get("use_cpu")
    ours = {
        "num_train_epochs": options.epochs,
        "per_device_train_batch_size": options.batch_size,
        "per_device_eval_batch_size": options.batch_size,
        "learning_rate": options.learning_rate or (_LORA_RATE if options.lora else _FULL_RATE),
        "warmup_steps": 0.05,
        "seed": options.seed,
        "bf16": on_gpu and has_bfloat16() and not options.trainer.get("fp16"),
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
