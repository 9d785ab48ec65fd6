"""The step-labelled formats, told apart by their columns. A bad row raises ValueError."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from synth.io.tables import agent_formats as agents
from synth.io.tables.cells import (
    as_id,
    as_integer,
    as_list,
    as_mapping,
    as_text,
    as_truth,
    converted,
)
from synth.io.tables.columns import CHAT, PROBLEM, as_messages, as_problem, as_reply, find

MAX_STEPS = 1000
PRMBENCH = "PRMBench"
# The class that PRMBench's harness gives to a solution before it was changed.
UNCHANGED = "correct"
# Why a row of `synth label` is skipped, though nothing is wrong with it.
UNDECIDED = "no step is labelled, for lack of evidence"
SOFT_THRESHOLD = 0.5
SOFT = f"its labels are soft, and a step below {SOFT_THRESHOLD} is taken as wrong"
_NEUTRAL = "its labels include -1, which is wrong, so 0 is taken as neutral and counts as sound"
_CONTINUED = "the steps that a model added have no label, and are left out"
_STEP_NUMBER = re.compile(r"(?:^|\n)\s*Step \d+:\s*")

Row = Mapping[str, Any]
Fields = dict[str, Any]


def fields_of(row: Row, is_signed: Callable[[], bool]) -> Fields:
    """Those of a `LabelledChain`. `is_signed` tells whether any row has a label of -1."""
    for format_name, (columns, read) in _FORMATS.items():
        if all(any(name in row for name in either.split("|")) for either in columns):
            fields = read(row) | {"format": format_name}
            if "labels" not in fields:
                fields |= _listed_labels(row, len(fields["steps"]), is_signed)
            if all(label is None for label in fields["labels"]):
                is_undecided = row.get("origin") == "natural"
                raise ValueError(UNDECIDED if is_undecided else "no step is labelled")
            return _before_the_model(fields) if row.get("origin") == "injected" else fields
    known = "; ".join(f"{', '.join(columns)} ({name})" for name, (columns, _) in _FORMATS.items())
    raise ValueError(f"found the columns {', '.join(list(row)[:30])}, but need one of: {known}")


def problem_of(row: Row) -> str:
    """Under any of its usual names, as text or in a chat. It is empty if the row has none."""
    if not (found := find(row, ("prompt", *PROBLEM, *CHAT))):
        return ""
    with suppress(ValueError):  # PRM800K has it in an object.
        found = find(as_mapping(found.value), PROBLEM) or found
    if isinstance(found.value, list | Mapping) and not as_messages(found.value):
        raise ValueError(f"{found.column}: is neither text nor a chat")
    if as_text(row.get("tools")) not in (None, "", "[]") and as_messages(found.value):
        with suppress(ValueError):
            return agents.opening(row, found.column)
    if not (problem := as_problem(found.value)):
        raise ValueError(f"{found.column}: the user says nothing in this chat")
    return problem


def label_numbers(row: Row) -> list[float]:
    """The labels that are written as numbers, but for the trainers' mask."""
    with suppress(ValueError):
        return [n for label in as_list(row.get("labels")) if (n := _number(label)) is not None]
    return []


def _before_the_model(fields: Fields) -> Fields:
    """A correct chain that a model has continued may go wrong anywhere, so both chains are cut."""
    if None not in (labels := fields["labels"]):
        return fields
    cut = {name: fields[name][: labels.index(None)] for name in ("steps", "labels")}
    return fields | cut | {"answer": None, "answer_is_right": None, "note": _CONTINUED}


def _number(label: object) -> float | None:
    if isinstance(label, bool):
        return None
    with suppress(ValueError):
        if -1 <= (number := float(str(label).replace("\N{MINUS SIGN}", "-"))) <= 1:
            return number
    return None


def _listed_labels(row: Row, steps: int, is_signed: Callable[[], bool]) -> Fields:
    numbers = set(label_numbers(row)) - {1}
    signed = bool(numbers) and is_signed()

    def label(cell: object) -> bool | None:
        if (number := _number(cell)) is None:
            return None if cell in (-100, "-100.", "-100.0") else as_truth(cell)
        return number >= (0 if signed else SOFT_THRESHOLD)

    labels = converted(row, "labels", lambda cell: tuple(map(label, as_list(cell))))
    if len(labels) != steps:
        raise ValueError(f"{len(labels)} labels for {steps} steps")
    stated = converted(row, "first_error", as_integer)
    if stated not in (None, labels.index(False) if False in labels else -1):
        raise ValueError(f"first_error is {stated}, which the labels contradict")
    note = SOFT if numbers - {-1, 0} else _NEUTRAL if signed and 0 in numbers else None
    is_known = stated is not None or row.get("origin") != "natural"
    return {"labels": labels, "note": note, "first_error_is_known": is_known}


def _as_steps(cell: object) -> tuple[str, ...]:
    turns = as_messages(cell)
    steps = [turn.text for turn in turns if turn.role == "assistant"] if turns else as_list(cell)
    if not 0 < len(steps) <= MAX_STEPS:
        raise ValueError(f"has {len(steps)} steps; 1 to {MAX_STEPS} can be read")
    if not all(isinstance(step, str) for step in steps):
        raise ValueError("a step is not text")
    return tuple(steps)


def _labels_up_to(first_error: int, steps: int, column: str) -> tuple[bool | None, ...]:
    if first_error == -1:
        return (True,) * steps
    if not 0 <= first_error < steps:
        raise ValueError(f"{column}: {first_error} is not a 0-based step of the {steps} given")
    return (True,) * first_error + (False,) + (None,) * (steps - first_error - 1)


def _answer_fields(row: Row, gold_column: str) -> Fields:
    # A column with one empty cell comes back from pandas with 17.0 for 17.
    answer, gold = as_id(row.get("answer")), as_id(row.get(gold_column))
    is_right = answer == gold if answer and gold else None
    return {"answer": as_text(row.get("answer")), "answer_is_right": is_right}


def _stepwise(row: Row) -> Fields:
    steps = converted(row, "completions" if "completions" in row else "steps", _as_steps)
    return {"problem": problem_of(row), "steps": steps, **_answer_fields(row, "gold_answer")}


def _qwen(row: Row) -> Fields:
    *steps, rest = (as_reply(row["messages"]) or "").split("<extra_0>")
    if rest or not steps:
        raise ValueError("messages: the last is not a reply with <extra_0> after each step")
    return {"problem": problem_of(row), "steps": _as_steps(steps)}


def _math_shepherd(row: Row) -> Fields:
    """The marker is whatever `input` has where `label` has + or -."""
    marked, signed = (re.split(r"(\s+)", as_text(row[name]) or "") for name in ("input", "label"))
    texts, signs = [""], list[bool | None]()
    for theirs, word in zip_longest(marked, signed, fillvalue=""):
        if word == theirs or (word.isspace() and theirs.isspace()):
            texts[-1] += word
        elif theirs and word.endswith(("+", "-")) and theirs.startswith(word[:-1]):
            texts[-1:] = texts[-1] + word[:-1], ""
            signs.append(word.endswith("+"))
        else:
            raise ValueError("label: is not the input with + or - in the place of each marker")
    problem, found, texts[0] = texts[0].rpartition("Step 1:")
    if not found:
        raise ValueError("input: no 'Step 1:' parts the problem from the solution")
    steps, labels = list[str](), list[bool | None]()
    for text, sign in zip(texts, [*signs, None], strict=True):
        # A masked step has its number but no marker.
        if own := [step.strip() for step in _STEP_NUMBER.split(text) if step.strip()]:
            steps += own
            labels += [None] * (len(own) - 1) + [sign]
        elif sign is not None:
            raise ValueError("input: a marker follows no step")
    return {"problem": problem.strip(), "steps": _as_steps(steps), "labels": tuple(labels)}


def _prm800k(row: Row) -> Fields:
    """The one solution that the labeller followed, without the alternatives to its steps."""
    question, label = (converted(row, name, as_mapping) for name in ("question", "label"))
    try:
        if (ending := label.get("finish_reason")) in ("give_up", "bad_problem"):
            raise ValueError(f"finish_reason: is {ending}, so the solution was not judged")
        written = question.get("pre_generated_steps") or []
        rated = [_followed(step, written[n : n + 1]) for n, step in enumerate(label["steps"])]
        steps, labels = [text for text, _ in rated], [sound for _, sound in rated]
    except (AttributeError, LookupError, TypeError):
        raise ValueError("question, label: are not laid out as in PRM800K") from None
    if ending == "found_error" and False not in labels:
        raise ValueError("finish_reason: is found_error, but no step that was taken is rated -1")
    if None in labels[: labels.index(False) if False in labels else None]:
        raise ValueError("label: a step has no rating, so the first error is not known")
    # Labelling stops at the first error, but the solution goes on.
    if False in labels and written[: len(steps)] == steps:
        steps, labels = written, labels + [None] * (len(written) - len(steps))
    return {"problem": problem_of(question), "steps": _as_steps(steps), "labels": tuple(labels)}


def _followed(step: Row, written: list[str]) -> tuple[str, bool | None]:
    offered = step.get("completions") or []
    if (chosen := as_integer(step.get("chosen_completion"))) is not None:
        taken = offered[chosen]
    elif human := step.get("human_completion"):
        return human if isinstance(human, str) else human["text"], True
    else:
        # Nothing is chosen at the error. It is the model's own step, or else one rated wrong.
        same = [own for own in offered if own["text"] in written]
        taken = (same or [own for own in offered if as_integer(own["rating"]) == -1] or offered)[0]
    return taken["text"], {1: True, 0: True, -1: False, None: None}[as_integer(taken["rating"])]


def _processbench(row: Row) -> Fields:
    steps = converted(row, "steps", _as_steps)
    first_error = converted(row, "label", as_integer)
    if first_error is None:
        raise ValueError("label: is empty; a solution without an error has -1")
    return {
        "problem": as_problem(row["problem"]) or "",
        "steps": steps,
        "labels": _labels_up_to(first_error, len(steps), "label"),
        "answer_is_right": converted(row, "final_answer_correct", as_truth),
    }


def _prmbench(row: Row) -> Fields:
    steps = converted(row, "modified_process", _as_steps)
    listed = converted(row, "error_steps", lambda cell: set(map(as_integer, as_list(cell))))
    if 0 in listed:
        raise ValueError("error_steps: holds 0, but PRMBench counts steps from 1")
    # Some rows also list a step past the end. Steps that are not listed count as sound.
    labels = tuple(number not in listed for number in range(1, len(steps) + 1))
    classification = as_text(row.get("classification"))
    fields = {
        "problem": as_text(row["modified_question"]) or "",
        "steps": steps,
        "labels": labels,
        "errors_past_end": len(listed) > labels.count(False),
        "error_type": classification,
        "problem_key": as_text(row.get("original_question")),
    }
    if row.get("original_process") not in (None, "", [], "[]"):
        fields["original_steps"] = converted(row, "original_process", _as_steps)
    if idx := as_text(row.get("idx")):  # idx alone repeats across classifications
        fields["id"] = f"{classification}_{idx}" if classification else idx
    return fields


def _bigbench_mistake(row: Row) -> Fields:
    steps = converted(row, "steps", _as_steps)
    index = converted(row, "mistake_index", as_integer)
    return {
        "problem": as_problem(row["input"]) or "",
        "steps": steps,
        "labels": _labels_up_to(-1 if index is None else index, len(steps), "mistake_index"),
        **_answer_fields(row, "target"),
    }


def _stepverify(row: Row) -> Fields:
    steps = converted(row, "student_incorrect_solution", _as_steps)
    if (index := converted(row, "incorrect_index", as_integer)) is None:
        raise ValueError("incorrect_index: is empty")
    labels = _labels_up_to(index, len(steps), "incorrect_index")
    return {"problem": problem_of(row), "steps": steps, "labels": labels}


# A reader that gives no labels leaves them to the column `labels`.
_FORMATS: dict[str, tuple[tuple[str, ...], Callable[[Row], Fields]]] = {
    "prm-synth, TRL": (("completions|steps", "labels"), _stepwise),
    "ProcessBench": (("problem", "steps", "label"), _processbench),
    PRMBENCH: (("modified_question", "modified_process", "error_steps"), _prmbench),
    "BIG-Bench Mistake": (("input", "steps", "mistake_index"), _bigbench_mistake),
    "StepVerify": (("student_incorrect_solution", "incorrect_index"), _stepverify),
    "PRM800K": (("question", "label"), _prm800k),
    "Math-Shepherd": (("input", "label"), _math_shepherd),
    agents.ERROR_BENCH: (("messages", "critical_failure_step"), agents.agent_error_bench),
    agents.WHO_AND_WHEN: (("history", "mistake_step"), agents.who_and_when),
    agents.PROCESS_BENCH: (("messages", "step_labels"), agents.agent_process_bench),
    "TRL chat": (("messages", "tools", "labels"), agents.chat_export),
    "Qwen": (("messages", "labels"), _qwen),
}
