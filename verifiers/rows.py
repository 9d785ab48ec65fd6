"""Stored rows: proves them again, and compares every stored label with what was proved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from synth.verifiers.chains import judge_chain
from synth.verifiers.formal import Formal, Rejected, check_form
from synth.verifiers.pairs import blaming, check_error, judge_pair
from synth.verifiers.text import check_answer_text

Row = Mapping[str, Any]

ORIGINS = ("built", "injected", "natural")
EVIDENCE = ("proof", "reference", "source", "rollouts", "judge", "consensus", "none")
_NEVER_NULL = ("prompt", "completions", "step_rule", "step_evidence", "complete", "formal")
_SHARED_BY_A_PAIR = ("pair_id", "domain", "problem_key", "verbalizer", "origin", "complete")

UNLABELLED = "unlabelled"
# What a row, and its formal column, hold for each step that a model has added to a pair.
CONTINUED_STEP = {
    "labels": None,
    "step_status": UNLABELLED,
    "step_rule": "unknown",
    "step_evidence": "none",
}
CONTINUED_FORMAL = {
    "claims": "true",
    "checks": "unread",
    "uses_premises": [],
    "uses_steps": [],
    "spans": [],
}


@dataclass(frozen=True)
class Stored:
    prompt: str
    completions: Sequence[str]
    answer: str | None
    formal: Formal


def stored(row: Row) -> Stored:
    return Stored(row["prompt"], row["completions"], row.get("answer"), Formal(**row["formal"]))


def labelled_part(row: Row) -> Row:
    """A row of a pair as it was before a model continued it. `trace` never has a model's steps."""
    if UNLABELLED not in (status := row["step_status"] or ()):
        return row
    end = status.index(UNLABELLED)
    steps = {column: (row[column] or [])[:end] for column in ("completions", *CONTINUED_STEP)}
    formal = {name: (row["formal"][name] or [])[:end] for name in CONTINUED_FORMAL}
    first_error = -1 if row["first_error"] is None else row["first_error"]
    ending = {"first_error": first_error, "answer": None, "complete": False}
    return {**row, **steps, **ending, "formal": row["formal"] | formal}


def check_rows(*rows: Row) -> None:
    """One chain, or the two of a pair with the correct one first. Raises `Rejected`."""
    for side, row in enumerate(rows):
        with blaming(side):
            _check_shape(row)
    if len(rows) == 1:
        _check_single(*rows)
    else:
        _check_pair(*rows)


def _check_shape(row: Row) -> None:
    required = {column: row[column] for column in _NEVER_NULL} | (row["formal"] or {})
    for column, value in required.items():
        is_left_out = column in ("countermodel", "spans") and value is None
        if _has_null(value) and not is_left_out:
            raise Rejected("malformed", f"{column} holds a null")
    for column in ("step_rule", "step_evidence"):
        if len(row[column]) != len(row["completions"]):
            raise Rejected("label", f"{column} does not have one entry for each step")
    if row["origin"] not in ORIGINS or not {*row["step_evidence"]} <= {*EVIDENCE}:
        raise Rejected("malformed", "origin or step_evidence holds a value that it cannot have")
    for evidence, check in zip(row["step_evidence"], row["formal"]["checks"], strict=False):
        if (evidence, check) == ("proof", "unread"):
            raise Rejected("label", "a step that was not read has the evidence proof")
    if row["complete"] == (row["answer"] is None):
        raise Rejected("answer", "a chain has an answer if it is complete, and only then")


def _check_pair(correct: Row, corrupted: Row) -> None:
    for column in _SHARED_BY_A_PAIR:
        if correct[column] != corrupted[column]:
            raise Rejected("different_problems", f"adjacent rows differ in {column}", side=1)
    if any(UNLABELLED in (row["step_status"] or ()) for row in (correct, corrupted)):
        correct, corrupted = _before_the_model(correct, corrupted)
    proved = judge_pair(stored(correct), stored(corrupted))
    for side, (row, labels) in enumerate(zip((correct, corrupted), proved, strict=True)):
        with blaming(side):
            check_error(labels, row["first_error"], row["error_type"])
            for column in ("labels", "step_status", "error_kind"):
                if row[column] != (value := getattr(labels, column)):
                    raise Rejected("label", f"{column} is {row[column]}, but Z3 proves {value}")
            if row["complete"] and row["gold_answer"] != correct["answer"]:
                raise Rejected("label", f"gold_answer is not {correct['answer']}, which Z3 proves")
            if "none" in row["step_evidence"]:
                raise Rejected("label", "a step has a label, but no evidence")


def _before_the_model(correct: Row, corrupted: Row) -> tuple[Row, Row]:
    """Nothing may be claimed of a model's steps, which follow the wrong step in both chains."""
    parts = labelled_part(correct), labelled_part(corrupted)
    for side, (row, part) in enumerate(zip((correct, corrupted), parts, strict=True)):
        with blaming(side):
            check_form(stored(row).formal)
            end, steps = len(part["completions"]), len(row["completions"])
            other = len(parts[1 - side]["completions"])
            is_in_step = corrupted["first_error"] in range(end) and end == other
            if row["origin"] != "injected" or end == steps or not is_in_step:
                raise Rejected("label", "unlabelled steps must follow the error, in both chains")
            for held, values in ((row, CONTINUED_STEP), (row["formal"], CONTINUED_FORMAL)):
                for column, value in values.items():
                    if (held[column] or [])[end:] != [value] * (steps - end):
                        raise Rejected("label", f"{column} makes a claim of an unlabelled step")
            if row["first_error"] == -1:
                raise Rejected("label", "first_error is -1, but some steps have no label")
            if row["gold_answer"] != correct["gold_answer"]:
                raise Rejected("different_problems", "adjacent rows differ in gold_answer")
            check_answer_text(stored(row))
    return parts


def _check_single(row: Row) -> None:
    evidence, first_error = row["step_evidence"], row["first_error"]
    labels = row["labels"] or [None] * len(evidence)
    if [label is None for label in labels] != [own == "none" for own in evidence]:
        raise Rejected("label", "a label must be null where its evidence is none, and only there")
    if first_error != (shown := first_error_of(labels, row["formal"]["checks"])):
        raise Rejected("label", f"first_error is {first_error}, but the labels give {shown}")

    for step, verdict in enumerate(judge_chain(stored(row))):
        expected = ["valid" if labels[step] else "invalid"]
        # As in a pair, the steps after the first error are false even where they follow.
        if first_error not in (None, -1) and step > first_error:
            expected.append("valid")
        if evidence[step] == "proof" and verdict.status not in expected:
            cause = f"step {step} is labelled {labels[step]} by proof, but it is {verdict.status}"
            raise Rejected("label", cause)


def first_error_of(labels: Sequence[bool | None], checks: Sequence[str] = ()) -> int | None:
    """Known only if every step before it is known to be right.

    A refuted call alone never gives it, since people often pass over one that did no harm.
    """
    if [*checks[:1]] == ["call"]:
        return None
    for step, label in enumerate(labels):
        if not label:
            return None if label is None else step
    return -1


def _has_null(value: object) -> bool:
    if not isinstance(value, list):
        return value is None
    holds_lists = bool(value) and isinstance(value[0], list)
    return None in value or (holds_lists and any(map(_has_null, value)))
