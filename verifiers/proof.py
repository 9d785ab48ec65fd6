"""What Z3 proves about one chain: where it first goes wrong, and how."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from synth.verifiers.arithmetic import read_number
from synth.verifiers.formal import Formal, Rejected, number_term
from synth.verifiers.notation import Unreadable, read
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


def ask_ahead(formal: Formal, correct: Formal, session: Session) -> None:
    """Put most of what `judge` will ask into one script. Where the chains part is only a hint."""
    questions = [terms for step in range(len(formal.claims)) for terms in _questions(formal, step)]
    claims = enumerate(zip(formal.claims, correct.claims, strict=False))
    parting = next((step for step, (own, right) in claims if own != right), None)
    if parting is None or not (model := formal.countermodel):
        return session.prepare(questions)
    claim, established = formal.claims[parting], _established(formal, parting)
    refuted = denial((model, *established), claim)
    onward = _carried_on(formal, parting)[1]
    session.prepare([*questions, refuted, onward, (*established, claim), (model, claim)])
    session.try_together(refuted)


def check_answer(formal: Formal, answer: str, session: Session) -> None:
    """The last claim must settle the goal as `answer` says."""
    claim, goal = formal.claims[-1], formal.goal
    if (answer == "Uncertain") != (formal.checks[-1] == "undetermined"):
        settled = False
    elif answer == "Uncertain":
        settled = claim == goal
    else:
        meaning, exactly = _meaning(formal, answer)
        settled = claim == meaning or (
            session.entails((claim,), meaning)
            and (not exactly or session.entails((meaning,), claim))
        )
    if not settled:
        raise Rejected("answer", f"the last claim does not give the answer {answer[:40]!r}")


def check_asides(
    formal: Formal, asides: Sequence[Sequence[str]], error: int, session: Session
) -> None:
    """What a sound step shows beside its claim must follow from what it cites as well."""
    questions = {
        step: denial(formal.cited(step), f"(and true {' '.join(terms)})")
        for step, terms in enumerate(asides)
        if terms and step != error
    }
    session.prepare(questions.values())
    for step, question in questions.items():
        if session.satisfiable(question):
            raise Rejected("text", f"step {step} shows an equation that does not follow")


def constant_for(name: str) -> str:
    """The constant that an answer such as "the red van" must be declared as: `red_van`."""
    letters = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", letters.removeprefix("the ")))


def _meaning(formal: Formal, answer: str) -> tuple[str, bool]:
    """What an answer says, and whether it is a solution set, which must be given exactly."""
    goal = formal.goal
    if answer in ("True", "False"):
        return goal if answer == "True" else f"(not {goal})", False
    if (value := read_number(answer)) is not None:
        return f"(= {goal} {number_term(value)})", False
    if len(name := constant_for(answer)) > 1 and f"(declare-const {name} " in formal.declarations:
        return f"(= {goal} {name})", False
    try:
        reading = read(answer)
    except Unreadable:
        reading = None
    if not reading or any(
        f"(declare-const {letter} " not in formal.declarations
        for letter in re.findall(r"\b[A-Za-z]\b", reading.term)
    ):
        cause = "is no truth value, number, declared name or formula"
        raise Rejected("answer", f"the answer {answer[:40]!r} {cause}")
    if reading.bare:
        return f"(= {goal} {reading.term})", False
    if goal not in re.findall(r"\w+", reading.term):
        raise Rejected("answer", f"the answer {answer[:40]!r} says nothing of {goal[:40]}")
    return reading.term, True


def _questions(formal: Formal, step: int) -> Iterator[Terms]:
    cited, claim = formal.cited(step), formal.claims[step]
    yield denial(cited, claim)
    if formal.checks[step] == "undetermined":
        yield (*cited, claim)
    if formal.checks[step] == "equivalent":
        yield _converse(cited, claim)


def _converse(cited: Terms, claim: str) -> Terms:
    return denial((claim,), f"(and true {' '.join(cited)})")


def _is_sound(formal: Formal, step: int, session: Session) -> bool:
    cited, claim = formal.cited(step), formal.claims[step]
    follows = session.entails(cited, claim)
    match formal.checks[step]:
        case "equivalent":
            return follows and not session.satisfiable(_converse(cited, claim))
        case "undetermined":
            return not follows and session.satisfiable((*cited, claim))
    return follows


def _established(formal: Formal, step: int) -> Terms:
    return (*formal.premises, *formal.claims[:step])


def _fault(formal: Formal, step: int, session: Session) -> str | None:
    """The kind or structural type of the fault in a step that has only sound steps before it."""
    claim, check = formal.claims[step], formal.checks[step]
    if later := [cited for cited in formal.uses_steps[step] if cited >= step]:
        if not formal.dependents(step).issuperset(later):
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
    if session.satisfiable((model, claim)) or not session.satisfiable(fits):
        raise Rejected("countermodel", f"the countermodel does not refute step {error}")


def _check_continuation(formal: Formal, error: int, session: Session) -> None:
    """After the error, the chain must carry on soundly from its mistake."""
    asserted, with_citations = _carried_on(formal, error)
    session.try_together(with_citations)
    for step in range(error + 1, len(formal.claims)):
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


def _carried_on(formal: Formal, error: int) -> tuple[Terms, Terms]:
    """What the chain asserts from the error on; and that, with all that the later steps cite."""
    later = range(error + 1, len(formal.claims))
    asserted = [formal.claims[i] for i in (error, *later) if formal.checks[i] != "undetermined"]
    cited = [term for step in later for term in formal.cited(step)]
    return tuple(asserted), tuple(dict.fromkeys((*asserted, *cited)))


def _status(formal: Formal, error: int) -> list[str]:
    touched = formal.dependents(error)
    later = range(error + 1, len(formal.claims))
    return [
        *["correct"] * error,
        "error",
        *["propagated" if step in touched else "unaffected" for step in later],
    ]
