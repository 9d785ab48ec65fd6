"""What Z3 proves about one chain: where it first goes wrong, and how."""

from collections.abc import Iterator
from dataclasses import dataclass

from synth.verifiers.arithmetic import read_number
from synth.verifiers.formal import Formal, Rejected, number_term
from synth.verifiers.solver import Session, Terms, denial

STRUCTURAL_TYPES = ("redundant_step", "missing_prerequisite", "circular_reference")


@dataclass(frozen=True)
class Verdict:
    first_error: int
    step_status: list[str]
    error_kind: str | None = None
    structural_type: str | None = None

    @property
    def labels(self) -> list[bool]:
        return [status == "correct" for status in self.step_status]


def judge(formal: Formal, session: Session) -> Verdict:
    """Label a chain from its formal column alone. Raises `Rejected` where no label is proved."""
    steps = range(len(formal.claims))
    premises = tuple(formal.premises)
    session.prepare([premises, *[terms for i in steps for terms in _questions(formal, i)]])
    if not session.satisfiable(premises):
        raise Rejected("contradictory_premises", "the premises contradict each other")
    if "undetermined" in formal.checks[:-1]:
        raise Rejected("malformed", "only the last step may be held to the undetermined check")

    for step in steps:
        if fault := _fault(formal, step, session):
            _check_countermodel(formal, step, session)
            _check_continuation(formal, step, session)
            status = _status(formal, step)
            if fault in STRUCTURAL_TYPES:
                return Verdict(step, status, "structural", fault)
            return Verdict(step, status, fault)
    if formal.countermodel is not None:
        raise Rejected("no_error", "the chain has a countermodel, but every step is sound")
    return Verdict(-1, ["correct"] * len(steps))


def check_answer(formal: Formal, answer: str, session: Session) -> None:
    """The last claim must settle the goal as `answer` says."""
    claim, goal = formal.claims[-1], formal.goal
    if (answer == "Uncertain") != (formal.checks[-1] == "undetermined"):
        settled = False
    elif answer == "Uncertain":
        settled = claim == goal
    else:
        if answer in ("True", "False"):
            meaning = goal if answer == "True" else f"(not {goal})"
        elif (value := read_number(answer)) is not None:
            meaning = f"(= {goal} {number_term(value)})"
        else:
            raise Rejected("answer", f"the answer {answer[:40]!r} is no truth value or number")
        settled = claim == meaning or session.entails((claim,), meaning)
    if not settled:
        raise Rejected("answer", f"the last claim does not give the answer {answer[:40]!r}")


def _questions(formal: Formal, step: int) -> Iterator[Terms]:
    cited, claim = formal.cited(step), formal.claims[step]
    yield denial(cited, claim)
    if formal.checks[step] == "undetermined":
        yield (*cited, claim)


def _is_sound(formal: Formal, step: int, session: Session) -> bool:
    cited, claim = formal.cited(step), formal.claims[step]
    follows = session.entails(cited, claim)
    match formal.checks[step]:
        case "equivalent":
            return follows and session.entails((claim,), f"(and true {' '.join(cited)})")
        case "undetermined":
            return not follows and session.satisfiable((*cited, claim))
    return follows


def _established(formal: Formal, step: int) -> Terms:
    return (*formal.premises, *formal.claims[:step])


def _fault(formal: Formal, step: int, session: Session) -> str | None:
    """The kind or structural type of the fault in a step that has only sound steps before it."""
    claim, check = formal.claims[step], formal.checks[step]
    if later := [cited for cited in formal.uses_steps[step] if cited >= step]:
        if not _dependents(formal, step).issuperset(later):
            raise Rejected("forward_citation", f"step {step} cites an unrelated later step")
        return "circular_reference"
    if check == "undetermined":
        if len(set(formal.uses_premises[step])) < len(formal.premises):
            raise Rejected("incomplete", f"step {step} gives up without citing every premise")
        return None if _is_sound(formal, step, session) else "contradicted"
    if _is_sound(formal, step, session):
        return "redundant_step" if claim != "true" and claim in formal.claims[:step] else None
    established = _established(formal, step)
    if formal.countermodel:
        session.try_together(denial((formal.countermodel, *established), claim))
    if check == "follows" and session.entails(established, claim):
        return "missing_prerequisite"
    return "unsupported" if session.satisfiable((*established, claim)) else "contradicted"


def _check_countermodel(formal: Formal, error: int, session: Session) -> None:
    model, claim = formal.countermodel, formal.claims[error]
    if model is None:
        return
    fits = (model, *_established(formal, error))
    refutes = formal.checks[error] == "equivalent" or not session.satisfiable((model, claim))
    if not (refutes and session.satisfiable(fits)):
        raise Rejected("countermodel", f"the countermodel does not refute step {error}")


def _check_continuation(formal: Formal, error: int, session: Session) -> None:
    """After the error, the chain must carry on soundly from its mistake."""
    later = range(error + 1, len(formal.claims))
    asserted = tuple(
        claim
        for claim, check in zip(formal.claims[error:], formal.checks[error:], strict=True)
        if check != "undetermined"
    )
    cited_later = [term for step in later for term in formal.cited(step)]
    session.try_together(tuple(dict.fromkeys((*asserted, *cited_later))))
    for step in later:
        if any(cited >= step for cited in formal.uses_steps[step]):
            raise Rejected("forward_citation", f"step {step} cites itself or a later step")
        if not session.satisfiable(formal.cited(step)):
            raise Rejected("contradictory_citations", f"step {step} cites a contradiction")
        if not _is_sound(formal, step, session):
            raise Rejected(
                "not_recomputed",
                f"step {step} does not follow from what it cites, after the error at step {error}",
            )
    if not session.satisfiable(asserted):
        raise Rejected("self_contradiction", f"the claims from step {error} on are contradictory")


def _dependents(formal: Formal, step: int) -> set[int]:
    """The step, and every later one that cites it directly or not."""
    found = {step}
    for later in range(step + 1, len(formal.claims)):
        if not found.isdisjoint(formal.uses_steps[later]):
            found.add(later)
    return found


def _status(formal: Formal, error: int) -> list[str]:
    touched = _dependents(formal, error)
    later = range(error + 1, len(formal.claims))
    return [
        *["correct"] * error,
        "error",
        *["propagated" if step in touched else "unaffected" for step in later],
    ]
