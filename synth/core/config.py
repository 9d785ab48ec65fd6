"""Everything that decides the rows of a dataset, and how options are merged and checked."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from synth.core.errors import InputError, OptionError
from synth.core.positions import ErrorStep, NamedStep
from synth.core.publishing import LOCAL, Terms

CONFIG_VERSION = 1
MIN_STEPS, MAX_STEPS = 2, 30
MAX_DISTRACTORS = 10
DEFAULT_STEPS = (3, 8)
DEFAULT_DISTRACTORS = (1, 3)
DIFFICULTIES = (1, 5)

Voice = Literal["plain", "terse", "conversational", "numbered", "latex", "chat"]
VOICES: tuple[Voice, ...] = tuple(sorted(get_args(Voice)))
# In these a step is a sentence or two, and in `chat` it is a paragraph.
SENTENCE_VOICES = tuple(voice for voice in VOICES if voice != "chat")

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "domains": ["logic"],
        "error_types": [
            "drop_condition",
            "implication_misuse",
            "vacuous_truth_error",
            "converse_error",
            "or_and_confusion",
            "partial_evaluation",
            "xor_as_or",
            "xor_as_equiv",
            "redundant_step",
            "missing_prerequisite",
            "circular_reference",
        ],
    }
}

# The flags' own names work as keys too.
_ALIASES = {
    "domain": "domains",
    "error_type": "error_types",
    "exclude_domain": "exclude_domains",
    "exclude_error_type": "exclude_error_types",
    "voice": "voices",
    "split": "splits",
    "from": "source",
    "endpoint": "endpoints",
    "judge_endpoint": "judge_endpoints",
}
_NOT_FOR_SOURCES = (
    "domains",
    "exclude_domains",
    "curriculum",
    "emphasis",
    "distractors",
    "difficulty",
    "right_answer_rate",
    "voices",
    "templates",
)
REWORDING_OPTIONS = ("model", "attempts", "temperature", "on_reject")
ONLY_WITH_LLM = "only applies with --verbalizer llm"
ONLY_WITH_MODEL = "only applies with --model"

Model = TypeVar("Model", bound=BaseModel)


def _names(value: object) -> object:
    """One name, names joined by commas, or a list of either; without repeats."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ValueError("expected a name or a list of names")
    names = [name.strip() for item in items for name in item.split(",") if name.strip()]
    if not names:
        raise ValueError("needs at least one name")
    return tuple(dict.fromkeys(names))


def _sorted_names(value: object) -> object:
    return tuple(sorted(_names(value)))  # type: ignore[call-overload]


def _weights(value: object) -> object:
    """A mapping from names to weights, or names written as NAME or NAME=WEIGHT."""
    if isinstance(value, Mapping):
        if not value:
            raise ValueError("needs at least one name")
        return dict(sorted(value.items(), key=str))
    weights: dict[str, object] = {}
    for item in _sorted_names(value):  # type: ignore[attr-defined]
        name, has_weight, weight = (part.strip() for part in item.partition("="))
        if name in weights:
            raise ValueError(f"{name} is given twice")
        weights[name] = weight if has_weight else 1
    return weights


def _span(lowest: int, highest: int) -> BeforeValidator:
    def read(value: object) -> tuple[int, int]:
        ends = value if isinstance(value, list | tuple) else str(value).split(":")
        if not 1 <= len(ends) <= 2 or not all(
            re.fullmatch(r"\s*-?\d{1,9}\s*", str(e)) for e in ends
        ):
            raise ValueError(f"expected N or MIN:MAX in whole numbers, not {value!r}")
        low, high = int(ends[0]), int(ends[-1])
        if low > high:
            raise ValueError(f"the minimum {low} is above the maximum {high}")
        if low < lowest or high > highest:
            raise ValueError(f"must lie between {lowest} and {highest}, not {value!r}")
        return low, high

    return BeforeValidator(read)


def _split_names(splits: dict[str, Any]) -> dict[str, Any]:
    for name in splits:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name == "all":
            raise ValueError(
                f"{name!r} cannot name a split: use lower-case letters, digits and "
                "underscores, and not 'all', which `datasets` reserves"
            )
    return splits


def _no_bool(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {value}")
    return value


def _not_published(model: str) -> str:
    if model.endswith(LOCAL):
        raise ValueError(f"{model} stands for a path that was not published; give it with --model")
    return model


ModelName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(_not_published)
]
Names = Annotated[tuple[str, ...], BeforeValidator(_sorted_names)]
Lengths = Annotated[tuple[int, int], _span(MIN_STEPS, MAX_STEPS)]
OneOrMany = BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
Whole = Annotated[int, BeforeValidator(_no_bool)]
Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Weights = Annotated[dict[str, Weight], BeforeValidator(_weights)]
Splits = Annotated[Weights, AfterValidator(_split_names)]


# What a split or a level sets, under the fields' names. What it leaves out, it inherits.
Own = dict[str, Any]


class PairOptions(BaseModel):
    """What the pairs are like. A split, or a level of a curriculum, may set these for itself."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    domains: Weights | None = None
    exclude_domains: Names | None = None
    error_types: Names | None = None
    exclude_error_types: Names | None = None
    emphasis: Weights | None = None
    steps: Lengths | None = None
    error_step: ErrorStep = "uniform"
    distractors: Annotated[tuple[int, int], _span(0, MAX_DISTRACTORS)] | None = None
    difficulty: Annotated[tuple[int, int], _span(*DIFFICULTIES)] | None = None
    right_answer_rate: Annotated[float, Field(ge=0, le=1)] | None = None
    voices: Annotated[tuple[Voice, ...], BeforeValidator(_sorted_names)] | None = None
    reserved: bool = False

    @field_validator("error_step", mode="plain")
    @classmethod
    def _read_error_step(cls, value: object) -> object:
        if re.fullmatch(r"\d{1,9}", str(value)):
            return int(str(value))
        if value not in get_args(NamedStep):
            names = ", ".join(get_args(NamedStep))
            raise ValueError(f"expected a 0-based step or one of {names}, not {value!r}")
        return value


class _Level(PairOptions):
    pairs: Annotated[Whole, Field(ge=1)] | None = None


def _curriculum(value: object) -> int | list[Own]:
    """The pairs in each built-in level, or a list of levels."""
    if re.fullmatch(r"[1-9]\d{0,14}", str(value)):
        return int(str(value))
    if not isinstance(value, list | tuple) or not value:
        raise ValueError(f"expected the pairs in each level, or a list of levels, not {value!r}")
    levels = [_own(_Level, own, f"curriculum.{number}") for number, own in enumerate(value, 1)]
    for number, level in enumerate(levels[:-1], 1):
        if "pairs" not in level:
            raise OptionError(f"curriculum.{number}.pairs", "only the last level needs no size")
    return levels


Curriculum = Annotated[int | list[Own], BeforeValidator(_curriculum)]


class _Split(PairOptions):
    weight: Weight
    curriculum: Curriculum | None = None


def _own(model: type[BaseModel], given: object, place: str) -> Own:
    if not isinstance(given, Mapping):
        raise OptionError(place, f"expected option names with their values, not {given!r:.60}")
    with inside(place):
        return validated(model, merge_options(given)).model_dump(exclude_unset=True)


def _splits(value: object) -> object:
    """Each has a weight, or options among which is its weight."""
    splits = {}
    for name, given in _weights(value).items():  # type: ignore[attr-defined]
        table = given if isinstance(given, Mapping) else {"weight": given}
        own = _own(_Split, table, f"splits.{name}")
        splits[name] = own if len(own) > 1 else own["weight"]
    return splits


class Config(Terms, PairOptions):
    """What decides the rows; docs/configuration.md describes each field. None means the default."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: Whole = 0
    curriculum: Curriculum | None = None
    templates: Path | None = None
    verbalizer: Literal["template", "llm"] = "template"
    model: ModelName | None = None
    attempts: Annotated[Whole, Field(ge=1, le=50)] = 8
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.7
    on_reject: Literal["keep", "drop"] = "keep"
    splits: Annotated[
        dict[str, float | Own], BeforeValidator(_splits), AfterValidator(_split_names)
    ] = {"train": 1.0}
    source: Path | None = None
    question_column: str | None = None
    answer_column: str | None = None
    gold_column: str | None = None

    @field_validator("question_column", "answer_column")
    @classmethod
    def _drop_idle_column(cls, name: str | None, info: ValidationInfo) -> str | None:
        """A config may spell out GSM8K's columns and have no source."""
        is_idle = not info.data.get("source") and info.field_name == f"{name}_column"
        return None if is_idle else name

    @model_validator(mode="after")
    def _check_source_options(self) -> Self:
        if self.source is None:
            unused = {"question_column", "answer_column", "gold_column", "credit", "source_license"}
            cause = "only applies to solutions read with --from"
        else:
            unused = {*_NOT_FOR_SOURCES, "reserved", "verbalizer"}
            cause = "does not apply with --from, where the file gives the problems and the words"
        self._refuse(sorted(unused), cause)
        for name, own in self.splits.items():
            if self.source and isinstance(own, dict):
                raise OptionError(f"splits.{name}", "can only have a weight with --from")
        return self

    @model_validator(mode="after")
    def _check_rewording_options(self) -> Self:
        if self.source:
            self._refuse(("attempts", "on_reject"), "only applies to rewording, not with --from")
            self._refuse(() if self.model else ("temperature",), ONLY_WITH_MODEL)
        elif self.verbalizer == "template":
            self._refuse(REWORDING_OPTIONS, ONLY_WITH_LLM)
        elif self.model is None:
            raise OptionError("model", "name the model that is to reword the text")
        elif self.model in ("template", "source"):
            raise OptionError("model", f"in a row, {self.model!r} means that no model wrote it")
        return self

    def _refuse(self, names: Iterable[str], cause: str) -> None:
        for name in names:
            if getattr(self, name) != Config.model_fields[name].default:
                raise OptionError(name, cause)


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Names an option at fault by the split or the level that it is at fault in."""
    try:
        yield
    except OptionError as error:
        raise OptionError(f"{place}.{error.option}".lstrip("."), error.cause) from None


def merge_options(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Options under their field names: later layers win, and a preset lies under them all."""
    merged: dict[str, Any] = {}
    for layer in layers:
        keys: dict[str, str] = {}
        for key, value in layer.items():
            name = str(key).replace("-", "_")
            name = _ALIASES.get(name, name)
            if value is None:
                continue
            if name in keys:
                raise InputError(f"{keys[name]} and {key} are the same option; give only one")
            keys[name], merged[name] = key, value
    preset = merged.pop("preset", None)
    if preset is not None and str(preset) not in PRESETS:
        raise OptionError("preset", unknown_name("preset", str(preset), PRESETS))
    return {**PRESETS.get(preset, {}), **merged}


def validated(model: type[Model], options: Mapping[str, Any]) -> Model:
    """Build `model`, or name the first option at fault in one line."""
    try:
        return model.model_validate(options)
    except ValidationError as error:
        first = error.errors()[0]
        if isinstance(raised := first.get("ctx", {}).get("error"), InputError):
            raise raised from None
        if first["type"] == "extra_forbidden":
            cause = unknown_name("option", str(first["loc"][-1]), model.model_fields)
        elif first["type"] == "value_error":
            cause = str(raised)
        elif first["type"] == "missing":
            cause = "is missing"
        else:
            cause = f"{first['msg']}, not {str(first['input'])[:60]!r}"
        place = ".".join(map(str, first["loc"]))
        raise (OptionError(place, cause) if place else InputError(cause)) from None


def typed_setting(value: Any) -> Any:
    """Engine settings have no schema here, so text that reads as JSON is taken as JSON."""
    if isinstance(value, dict):
        return {key: typed_setting(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(typed_setting, value)]
    try:
        return json.loads(value.lower() if value in ("True", "False") else value)
    except (TypeError, ValueError, RecursionError):
        return value


def unescaped(text: str) -> str:
    """A newline or a tab is hard to type in a flag."""
    return text.replace(r"\n", "\n").replace(r"\t", "\t")


def unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    choices = sorted(known)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(choices)}"
    return f"unknown {what} {name!r}; {hint}"
