"""Each format's records and their schema. docs/export.md shows them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import pyarrow as pa

from synth.core.errors import OptionError
from synth.io.step_labels import Example
from synth.io.tables.label_formats import UNCHANGED
from synth.scoring.scorers.encoding import QWEN_MARKER, numbered, qwen_chat
from synth.solutions.answers.comparing import same_answer

_WORD_JOINER = "\u2060"
_PRMBENCH_CLASSES = {
    "redundant_step": "redundency",
    "circular_reference": "circular",
    "missing_prerequisite": "missing_condition",
}

Record = dict[str, Any]
_TEXT, _TEXTS, _WHOLE = pa.string(), pa.list_(pa.string()), pa.int64()


@dataclass(frozen=True)
class Settings:
    """With `masks`, labels are integers, and -100 stands for none."""

    masks: bool
    marker: str


@dataclass(frozen=True)
class Format:
    """`after_error` has the choices that it can express, the default first.

    One that `needs_an_ending` has no record for a correct chain without labels up to its answer.
    One that `needs_first_error` would call the steps before a wrong one sound.
    """

    records: Callable[[Sequence[Example], Settings], Iterator[Record]]
    columns: Mapping[str, pa.DataType]
    after_error: tuple[str, ...] = ("dependent", "cut", "mask", "wrong", "alone")
    needs_an_ending: bool = False
    needs_first_error: bool = False
    needs_twins: bool = False
    is_benchmark: bool = False

    def objection(self, single: Example) -> str | None:
        if self.needs_first_error and single.row["first_error"] is None:
            return "no_first_error"
        lacks_ending = single.first_error < 0 and not single.is_whole
        return "no_ending" if self.needs_an_ending and lacks_ending else None

    def schema(self, settings: Settings) -> pa.Schema:
        columns = dict(self.columns)
        if "labels" in columns and settings.masks:
            # In a column of booleans, -100 would become true.
            columns["labels"] = pa.list_(_WHOLE)
        return pa.schema(columns)


def _each(record: Callable[[Example, Settings], Record]) -> Any:
    return lambda chains, settings: (record(own, settings) for own in chains)


def _labels(example: Example, settings: Settings) -> list[Any]:
    return example.whole_labels if settings.masks else example.labels


def _without_marker(text: str, marker: str, example: Example) -> str:
    """An invisible character goes into it, so that it is no longer the marker's token."""
    if len(marker) == 1 and marker in text:
        raise OptionError("marker", f"the row {example.row['id']} holds {marker!r}; choose another")
    return text.replace(marker, _WORD_JOINER.join(marker))


def _trl(example: Example, settings: Settings) -> Record:
    labels = _labels(example, settings)
    return {"prompt": example.problem, "completions": example.steps, "labels": labels}


def _math_shepherd(example: Example, settings: Settings) -> Record:
    problem, *steps = (
        _without_marker(text, settings.marker, example)
        for text in (example.problem, *example.steps)
    )

    def text(sound: str, wrong: str) -> str:
        marks = [{True: f" {sound}", False: f" {wrong}", None: ""}[own] for own in example.labels]
        return f"{problem} " + "\n".join(map(str.__add__, numbered(steps), marks))

    marker = settings.marker
    return {"input": text(marker, marker), "label": text("+", "-"), "task": example.row["domain"]}


def _qwen(example: Example, settings: Settings) -> Record:
    problem, *steps = (
        _without_marker(text, QWEN_MARKER, example) for text in (example.problem, *example.steps)
    )
    return {"messages": qwen_chat(problem, steps), "labels": _labels(example, settings)}


def _prm800k(example: Example, settings: Settings) -> Record:
    """As in its second phase: the whole solution is given, and only rated steps are listed."""
    # A step is known by its place in the list, so none can follow one without a rating.
    rated = takewhile(lambda label: label is not None, example.labels)
    steps = [
        {
            "completions": [{"text": text, "rating": 1 if label else -1, "flagged": False}],
            "human_completion": None,
            "chosen_completion": 0,
        }
        for text, label in zip(example.steps, rated, strict=False)
    ]
    question = {
        "problem": example.problem,
        "ground_truth_answer": example.row["gold_answer"],
        "pre_generated_steps": example.steps,
        "pre_generated_answer": example.row["answer"],
    }
    ending = "found_error" if example.first_error >= 0 else "solution"
    return {"question": question, "label": {"steps": steps, "finish_reason": ending}}


def _processbench(example: Example, settings: Settings) -> Record:
    row, answers = example.row, (example.row["answer"], example.row["gold_answer"])
    is_right = answers[0] == answers[1] if example.is_whole else None
    if example.is_single:
        is_right = None if None in answers else same_answer(*answers)
    return {
        "id": row["id"],
        "generator": f"prm-synth/{row['verbalizer']}",
        "problem": example.problem,
        # A label of -1 speaks of every step, and the twin must be as long.
        "steps": example.steps if example.is_single else example.steps[: example.judged],
        "final_answer_correct": is_right,
        "label": example.first_error,
    }


def _prmbench(pair: Sequence[Example], settings: Settings) -> Iterator[Record]:
    """The harness takes a correct chain from a row of `redundency`, or from a row of its own."""
    correct, corrupted = pair
    error_type = corrupted.row["error_type"]
    classes = UNCHANGED, _PRMBENCH_CLASSES.get(error_type, error_type)
    for own, classification in zip((correct, corrupted), classes, strict=True):
        numbers = range(1, len(own.steps) + 1)
        yield {
            "idx": own.row["pair_id"],
            "classification": classification,
            "original_question": correct.problem,
            "modified_question": own.problem,
            "original_process": correct.steps,
            "modified_process": own.steps,
            "modified_steps": [
                n for n in numbers if own.steps[n - 1 : n] != correct.steps[n - 1 : n]
            ],
            "error_steps": [n for n in numbers if not own.labels[n - 1]],
        }


def _preference(pair: Sequence[Example], settings: Settings) -> Iterator[Record]:
    correct, corrupted = pair
    error = corrupted.first_error
    yield {
        "prompt": "".join(f"{text}\n\n" for text in (correct.problem, *correct.steps[:error])),
        "chosen": correct.steps[error],
        "rejected": corrupted.steps[error],
    }


_COMPLETION = pa.struct({"text": _TEXT, "rating": _WHOLE, "flagged": pa.bool_()})
_PRM800K_STEP = pa.struct(
    {
        "completions": pa.list_(_COMPLETION),
        "human_completion": _COMPLETION,
        "chosen_completion": _WHOLE,
    }
)
_PRM800K_QUESTION = pa.struct(
    {
        "problem": _TEXT,
        "ground_truth_answer": _TEXT,
        "pre_generated_steps": _TEXTS,
        "pre_generated_answer": _TEXT,
    }
)
FORMATS = {
    "trl": Format(
        _each(_trl), {"prompt": _TEXT, "completions": _TEXTS, "labels": pa.list_(pa.bool_())}
    ),
    "math-shepherd": Format(
        _each(_math_shepherd), dict.fromkeys(("input", "label", "task"), _TEXT)
    ),
    "prm800k": Format(
        _each(_prm800k),
        {
            "question": _PRM800K_QUESTION,
            "label": pa.struct({"steps": pa.list_(_PRM800K_STEP), "finish_reason": _TEXT}),
        },
        # It has no ending for a correct chain that is cut short, but one that its readers skip.
        after_error=("mask", "dependent", "wrong", "alone"),
        needs_an_ending=True,
        needs_first_error=True,
    ),
    "qwen": Format(
        _each(_qwen),
        {
            "messages": pa.list_(pa.struct({"role": _TEXT, "content": _TEXT})),
            "labels": pa.list_(pa.bool_()),
        },
    ),
    "processbench": Format(
        _each(_processbench),
        dict.fromkeys(("id", "generator", "problem"), _TEXT)
        | {"steps": _TEXTS, "final_answer_correct": pa.bool_(), "label": _WHOLE},
        after_error=("mask",),
        needs_first_error=True,
        is_benchmark=True,
    ),
    "prmbench": Format(
        _prmbench,
        dict.fromkeys(("idx", "classification", "original_question", "modified_question"), _TEXT)
        | dict.fromkeys(("original_process", "modified_process"), _TEXTS)
        | dict.fromkeys(("modified_steps", "error_steps"), pa.list_(_WHOLE)),
        after_error=("alone", "dependent", "wrong"),
        needs_twins=True,
    ),
    "preference": Format(
        _preference,
        dict.fromkeys(("prompt", "chosen", "rejected"), _TEXT),
        after_error=("cut",),
        needs_twins=True,
    ),
}
