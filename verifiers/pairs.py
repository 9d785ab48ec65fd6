"""A pair's rules, on top of the verdicts: a shared prefix, one error, a sound continuation."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from synth.verifiers.answers import check_answer, objections
from synth.verifiers.chains import VALID, Reading, Verdict, judge_steps, passes_its_check
from synth.verifiers.episodes import check_same_past
from synth.verifiers.formal import Evidence, Formal, Rejected, check_form
from synth.verifiers.solver import Session, Terms, denial, open_session
from synth.verifiers.stages import Stages, finished
from synth.verifiers.text import check_answer_text

STRUCTURAL_TYPES = ("redundant_step", "missing_prerequisite", "circular_reference")
_ERROR_KINDS = {
    "contradicted": "contradicted",
    "gives_up": "contradicted",
    "unsupported": "unsupported",
    **dict.fromkeys(STRUCTURAL_TYPES, "structural"),
}


@dataclass(frozen=True)
class Labels:
    """Of one chain of a pair. `fault` is the verifier's own name for the error."""

    first_error: int
    step_status: list[str]
    fault: str | None = None

    @property
    def labels(self) -> list[bool | None]:
        return [status == "correct" for status in self.step_status]

    @property
    def error_kind(self) -> str | None:
        return self.fault and _ERROR_KINDS[self.fault]


def judge_pair(correct: Evidence, corrupted: Evidence) -> tuple[Labels, Labels]:
    """Prove that one chain is sound and that the other leaves it at exactly one faulty step."""
    return finished(judging(correct, corrupted))


def judging(correct: Evidence, corrupted: Evidence) -> Stages[tuple[Labels, Labels]]:
    """The same, in stages: reading the text, asking ahead, and judging."""
    for side, chain in enumerate((correct, corrupted)):
        with blaming(side):
            check_form(chain.formal)
    if _problem(correct) != _problem(corrupted):
        raise Rejected("different_problems", "the two chains are not about the same problem")
    # Only a guess, for asking ahead. A wrong one costs time.
    claims = enumerate(zip(correct.formal.claims, corrupted.formal.claims, strict=False))
    parting = next((step for step, (one, other) in claims if one != other), None)
    sound, of_sound = _read(correct, None)
    with blaming(1):
        faulty, of_faulty = _read(corrupted, parting)
    yield

    # Each episode has its own premises, since the world answers different calls differently.
    is_episode, session = correct.formal.text_check == "episode", open_session(correct.formal)
    other = open_session(corrupted.formal) if is_episode else session
    with suppress(Rejected):  # What matters is asked again, and then blames the right chain.
        if is_episode:
            session.prepare([*of_sound, tuple(correct.formal.premises)])
        questions = of_faulty if is_episode else of_sound + of_faulty
        _ask_ahead(corrupted.formal, parting, questions, other)
    yield

    right = _label_correct(sound, session)
    with blaming(1):
        wrong = _label_corrupted(faulty, other)
        _check_parting(correct, corrupted, wrong.first_error)
        if is_episode:
            check_same_past(correct, corrupted, wrong.first_error)
    return right, wrong


def check_error(labels: Labels, first_error: int, error_type: str | None) -> None:
    """The proved error must be where, and of the sort that, the row says."""
    if first_error != labels.first_error:
        raise Rejected("label", f"first_error is {first_error}, but Z3 proves {labels.first_error}")
    if (error_type is None) != (first_error < 0):
        raise Rejected("label", f"error_type is {error_type} where first_error is {first_error}")
    if labels.fault == error_type:
        return
    if labels.fault == "missing_prerequisite":
        raise Rejected("derivable", f"step {first_error} follows from the premises after all")
    if labels.fault in STRUCTURAL_TYPES or error_type in STRUCTURAL_TYPES:
        raise Rejected("label", f"error_type is {error_type}, but Z3 proves {labels.fault}")


@contextmanager
def blaming(side: int) -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        rejection.side = side
        raise


def _label_correct(reading: Reading, session: Session) -> Labels:
    chain, verdicts = reading.chain, judge_steps(reading, session)
    if found := _first_fault(chain.formal, verdicts):
        raise Rejected("unsound", f"step {found[0]} of the correct chain is not sound")
    if chain.formal.countermodel is not None:
        raise Rejected("no_error", "the chain has a countermodel, but every step is sound")
    _check_ending(chain, session)
    return Labels(-1, ["correct"] * len(verdicts))


def _label_corrupted(reading: Reading, session: Session) -> Labels:
    chain, formal, verdicts = reading.chain, reading.chain.formal, judge_steps(reading, session)
    if not (found := _first_fault(formal, verdicts)):
        raise Rejected("no_error", "every step of the corrupted chain is sound")
    error, fault = found
    _check_countermodel(formal, error, session)
    _check_continuation(formal, error, verdicts, session)
    _check_ending(chain, session)

    status, dependents = ["correct"] * error + ["error"], formal.dependents(error)
    for step in range(error + 1, len(verdicts)):
        # A chain that wrongly gives up does so because the error has led it astray.
        touched = step in dependents or verdicts[step].reason == "gives_up"
        status.append("propagated" if touched else "unaffected")
    return Labels(error, status, fault)


def _first_fault(formal: Formal, verdicts: Sequence[Verdict]) -> tuple[int, str] | None:
    """The first step that a pair counts as wrong, and why. Raises if a step is in doubt."""
    for step, (verdict, claim) in enumerate(zip(verdicts, formal.claims, strict=True)):
        is_undetermined = formal.checks[step] == "undetermined"
        if verdict.reason == "unread":
            continue
        if verdict is not VALID and verdict.reason not in _ERROR_KINDS:
            raise Rejected(verdict.reason, verdict.detail)
        if is_undetermined and len({*formal.uses_premises[step]}) < len(formal.premises):
            raise Rejected("incomplete", f"step {step} gives up without citing every premise")
        if verdict is not VALID:
            return step, verdict.reason
        if not is_undetermined and claim != "true" and claim in formal.claims[:step]:
            return step, "redundant_step"
    return None


def _check_countermodel(formal: Formal, error: int, session: Session) -> None:
    model, claim = formal.countermodel, formal.claims[error]
    if model is None:
        return
    fits = (model, *formal.premises, *formal.claims[:error])
    if session.satisfiable((model, claim)) or not session.satisfiable(fits):
        raise Rejected("countermodel", f"the countermodel does not refute step {error}")


def _check_continuation(
    formal: Formal, error: int, verdicts: Sequence[Verdict], session: Session
) -> None:
    """After the error, the chain must carry on soundly from its mistake."""
    if not session.satisfiable(_asserted_from(formal, error)):
        raise Rejected("self_contradiction", f"the claims from step {error} on are contradictory")
    for step in range(error + 1, len(verdicts)):
        verdict = verdicts[step]
        if verdict is VALID or verdict.reason == "unread":
            continue
        if verdict.reason == "gives_up" and passes_its_check(formal, step, session):
            continue
        if verdict.reason not in _ERROR_KINDS:
            raise Rejected(verdict.reason, verdict.detail)
        cause = f"step {step} does not follow from what it cites, after the error at step {error}"
        raise Rejected("not_recomputed", cause)


def _settles_a_goal(chain: Evidence) -> bool:
    # A real solution may end in an answer, such as 12π, that is no term. So does an episode.
    return chain.formal.goal != "true" or chain.formal.text_check not in ("spans", "episode")


def _check_ending(chain: Evidence, session: Session) -> None:
    if chain.answer is not None and _settles_a_goal(chain):
        check_answer(chain.formal, chain.answer, session)
    check_answer_text(chain)


def _check_parting(correct: Evidence, corrupted: Evidence, error: int) -> None:
    if _steps(correct)[:error] != _steps(corrupted)[:error]:
        raise Rejected("prefix", f"the chains differ before the error at step {error}")
    if correct.completions[error : error + 1] == corrupted.completions[error : error + 1]:
        raise Rejected("same_text", f"step {error} reads the same in both chains")


def _read(chain: Evidence, error: int | None) -> tuple[Reading, list[Terms]]:
    """With what to ask ahead, if the error is there."""
    reading = Reading(chain)
    found = reading.questions(error)
    if chain.answer and chain.answer != "Uncertain" and _settles_a_goal(chain):
        with suppress(Rejected):
            found += objections(chain.formal, chain.answer)
    return reading, found


def _ask_ahead(formal: Formal, error: int | None, questions: list[Terms], session: Session) -> None:
    """Most of what will be asked of the corrupted chain. Two large questions settle many others."""
    if error is None or not (model := formal.countermodel):
        return session.prepare(questions)
    claim, established = formal.claims[error], (*formal.premises, *formal.claims[:error])
    refuted = denial((model, *established), claim)
    cited = [term for step in range(error + 1, len(formal.claims)) for term in formal.cited(step)]
    onward = tuple(dict.fromkeys((*_asserted_from(formal, error), *cited)))
    session.prepare([*questions, (*established, claim), (model, claim)], likely=(refuted, onward))


def _asserted_from(formal: Formal, error: int) -> Terms:
    steps = zip(formal.claims[error:], formal.checks[error:], strict=True)
    return tuple([claim for claim, check in steps if check != "undetermined"])


def _problem(chain: Evidence) -> tuple[object, ...]:
    formal = chain.formal
    theory = formal.declarations, formal.background, formal.premises, formal.goal
    # The premises of an episode grow as it goes on. `check_same_past` compares them.
    return chain.prompt, formal.text_check, *(() if formal.text_check == "episode" else theory)


def _steps(chain: Evidence) -> list[tuple[object, ...]]:
    formal = chain.formal
    columns = formal.claims, formal.checks, formal.uses_premises, formal.uses_steps
    return list(zip(chain.completions, *columns, strict=True))
