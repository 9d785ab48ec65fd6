"""The proof of a whole pair. Generation and `synth verify` both go through `judge_pair`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from synth.verifiers.formal import Formal, Rejected, check_form
from synth.verifiers.proof import (
    STRUCTURAL_TYPES,
    Verdict,
    ask_ahead,
    check_answer,
    check_asides,
    judge,
)
from synth.verifiers.shown import FORMULA_DOMAINS, check_shown
from synth.verifiers.solver import open_session
from synth.verifiers.text import check_text


class Evidence(Protocol):
    """All that the checker may know of a chain. No label is part of it."""

    @property
    def prompt(self) -> str: ...
    @property
    def completions(self) -> Sequence[str]: ...
    @property
    def answer(self) -> str: ...
    @property
    def formal(self) -> Formal: ...


@dataclass(frozen=True)
class Stored:
    prompt: str
    completions: Sequence[str]
    answer: str
    formal: Formal


def stored(row: Mapping[str, Any]) -> Stored:
    return Stored(row["prompt"], row["completions"], row["answer"], Formal(**row["formal"]))


def judge_pair(
    correct: Evidence, corrupted: Evidence, domain: str, verbalizer: str
) -> tuple[Verdict, Verdict]:
    """Prove that one chain is sound and that the other leaves it at exactly one faulty step."""
    for side, chain in enumerate((correct, corrupted)):
        with _blaming(side):
            check_form(chain.formal)
    if _problem(correct) != _problem(corrupted):
        raise Rejected("different_problems", "the two chains are not about the same problem")

    verdicts = []
    with open_session(correct.formal) as session:
        for side, chain in enumerate((correct, corrupted)):
            with _blaming(side):
                ask_ahead(chain.formal, correct.formal, session)
        for side, chain in enumerate((correct, corrupted)):
            with _blaming(side):
                verdict = judge(chain.formal, session)
                error = verdict.first_error
                if side == 0 and error >= 0:
                    raise Rejected("unsound", f"step {error} of the correct chain is not sound")
                if side == 1 and error < 0:
                    raise Rejected("no_error", "every step of the corrupted chain is sound")
                check_answer(chain.formal, chain.answer, session)
                asides = check_wording(chain, error, domain, verbalizer)
                check_asides(chain.formal, asides, error, session)
            verdicts.append(verdict)

    if _steps(correct)[:error] != _steps(corrupted)[:error]:
        raise Rejected("prefix", f"the chains differ before the error at step {error}", side=1)
    if correct.completions[error : error + 1] == corrupted.completions[error : error + 1]:
        raise Rejected("same_text", f"step {error} reads the same in both chains", side=1)
    return verdicts[0], verdicts[1]


def check_wording(
    chain: Evidence, first_error: int, domain: str, verbalizer: str
) -> list[list[str]]:
    """All that can be asked of the text without Z3. Returns what each step shows in passing."""
    if domain in FORMULA_DOMAINS:
        return check_shown(chain.prompt, chain.completions, chain.answer, chain.formal)
    strict = domain == "word_problem" and verbalizer != "source"
    check_text(chain.completions, chain.answer, chain.formal, first_error, strict=strict)
    return []


def check_rows(correct: Mapping[str, Any], corrupted: Mapping[str, Any]) -> None:
    """Prove a stored pair again, and compare every stored label with the verdict."""
    rows = (correct, corrupted)
    for side, row in enumerate(rows):
        for column, value in (*row.items(), *(row["formal"] or {}).items()):
            if column in _REQUIRED and _has_null(value):
                raise Rejected("malformed", f"{column} holds a null", side=side)
    for column in ("pair_id", "domain", "problem_key", "verbalizer"):
        if correct[column] != corrupted[column]:
            raise Rejected("different_problems", f"adjacent rows differ in {column}", side=1)

    verdicts = judge_pair(
        stored(correct), stored(corrupted), correct["domain"], correct["verbalizer"]
    )
    for side, verdict in enumerate(verdicts):
        row = rows[side]
        with _blaming(side):
            check_labels(verdict, row["first_error"], row["error_type"])
            proved = {
                "labels": verdict.labels,
                "step_status": verdict.step_status,
                "error_kind": verdict.error_kind,
                "gold_answer": correct["answer"],
            }
            for column, value in proved.items():
                if row[column] != value:
                    raise Rejected("label", f"{column} is {row[column]}, but Z3 proves {value}")
            if len(row["step_rule"]) != len(row["completions"]):
                raise Rejected("label", "step_rule does not name one rule for each step")


def check_labels(verdict: Verdict, first_error: int, error_type: str | None) -> None:
    """The verdict must put the error where, and of the sort that, the row says."""
    if first_error != verdict.first_error:
        raise Rejected(
            "label", f"first_error is {first_error}, but Z3 proves {verdict.first_error}"
        )
    if (error_type is None) != (first_error < 0):
        raise Rejected("label", f"error_type is {error_type} where first_error is {first_error}")
    if verdict.structural_type == "missing_prerequisite" != error_type:
        raise Rejected("derivable", f"step {first_error} follows from the premises after all")
    if verdict.structural_type != (error_type if error_type in STRUCTURAL_TYPES else None):
        proved = verdict.structural_type or f"an error that is {verdict.error_kind}"
        raise Rejected("label", f"error_type is {error_type}, but Z3 proves {proved}")


_REQUIRED = frozenset(
    {"prompt", "completions", "answer", "step_rule", "first_error", "formal"}
    | set(Formal.__dataclass_fields__) - {"countermodel"}
)


def _has_null(value: object) -> bool:
    if not isinstance(value, list):
        return value is None
    nested = value and isinstance(value[0], list)
    return None in value or bool(nested and any(map(_has_null, value)))


def _problem(chain: Evidence) -> tuple[object, ...]:
    formal = chain.formal
    return chain.prompt, formal.declarations, formal.background, formal.premises, formal.goal


def _steps(chain: Evidence) -> list[tuple[object, ...]]:
    formal = chain.formal
    columns = formal.claims, formal.checks, formal.uses_premises, formal.uses_steps
    return list(zip(chain.completions, *columns, strict=True))


@contextmanager
def _blaming(side: int) -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        rejection.side = side
        raise
