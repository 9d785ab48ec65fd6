"""A verdict on each step of any chain. It may have any number of errors, and may mend them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from synth.verifiers.calls import bad_call
from synth.verifiers.formal import Evidence, Formal, Rejected, check_form
from synth.verifiers.solver import UNDECIDED, Session, Terms, denial, open_session
from synth.verifiers.text import check_problem_text, check_step_text


class Verdict(NamedTuple):
    """On one step. `reason` names what is wrong, or why nothing could be proved."""

    status: Literal["valid", "invalid", "unknown"]
    reason: str = ""
    detail: str = ""


VALID = Verdict("valid")
_VERDICTS: dict[str, tuple[Literal["invalid", "unknown"], str]] = {
    "contradicted": ("invalid", "is refuted by the premises"),
    "unsupported": ("invalid", "does not follow"),
    "circular_reference": ("invalid", "cites itself, or a step that rests on it"),
    "gives_up": ("invalid", "calls a question open that the premises decide"),
    "missing_prerequisite": ("unknown", "follows from the premises, but not from what it cites"),
    "forward_citation": ("unknown", "cites an unrelated later step"),
    "contradictory_citations": ("unknown", "cites a contradiction"),
    "contradictory_premises": ("unknown", "rests on premises that contradict each other"),
    "unread": ("unknown", "has no claim that could be checked"),
    "cites_unread": ("unknown", "may follow from a step that could not be read"),
    UNDECIDED: ("unknown", "could not be decided within Z3's resource limit"),
}


class Reading:
    """A chain that has passed `check_form`, and whose steps are each read once."""

    def __init__(self, chain: Evidence) -> None:
        check_problem_text(chain)
        self.chain, self._asides = chain, dict[tuple[int, bool], str]()

    def aside(self, step: int, is_sound: bool) -> str:
        """A term for what the step shows beside its claim, if anything. Raises `Rejected`."""
        if (step, is_sound) not in self._asides:
            shown = check_step_text(self.chain, step, is_sound=is_sound)
            self._asides[step, is_sound] = f"(and true {' '.join(shown)})" if shown else ""
        return self._asides[step, is_sound]

    def questions(self, error: int | None = None) -> list[Terms]:
        """What is asked if all steps but `error` are valid, so that one script can ask it all."""
        formal, found = self.chain.formal, []
        for step, (claim, check) in enumerate(zip(formal.claims, formal.checks, strict=True)):
            cited = formal.cited(step)
            found.append(denial(cited, claim))
            if check == "undetermined":
                whole = _open_under(formal, step, cites_only_truths=error is None)
                found += (*cited, claim), denial(whole, claim), (*whole, claim)
            if check == "equivalent":
                found.append(_converse(cited, claim))
            if step != error and check not in ("call", "unread"):
                with suppress(Rejected):
                    if aside := self.aside(step, is_sound=True):
                        found.append(denial(cited, aside))
        return found


def judge_chain(chain: Evidence) -> list[Verdict]:
    """Raises `Rejected` only for a row that is malformed."""
    check_form(chain.formal)
    reading, session = Reading(chain), open_session(chain.formal)
    with suppress(Rejected):  # Each step asks again, and gets a verdict of its own.
        session.prepare(reading.questions())
    return judge_steps(reading, session)


def judge_steps(reading: Reading, session: Session) -> list[Verdict]:
    """The same, in a session on the chain's problem."""
    chain, formal = reading.chain, reading.chain.formal
    verdicts: list[Verdict] = []
    # The steps that follow from the premises alone, through no error.
    grounded: list[int] = []
    for step in range(len(formal.claims)):
        if formal.checks[step] == "call":
            verdicts.append(_on_calls(chain, step))
            continue
        try:
            fault = _fault(formal, step, grounded, session)
        except Rejected as rejection:
            if rejection.reason != UNDECIDED:
                raise
            fault = UNDECIDED
        if fault:
            status, cause = _VERDICTS[fault]
            verdicts.append(Verdict(status, fault, f"step {step} {cause}"))
        else:
            verdicts.append(VALID)
            grounded += [step] * set(formal.uses_steps[step]).issubset(grounded)
    for step, cause in _disagreements_with_text(reading, verdicts, session):
        verdicts[step] = Verdict("unknown", "text", cause)
    return verdicts


def passes_its_check(formal: Formal, step: int, session: Session) -> bool:
    """Against what the step cites, whether or not that is true."""
    cited, claim = formal.cited(step), formal.claims[step]
    match formal.checks[step]:
        case "undetermined":
            return _is_open(claim, cited, session)
        case "equivalent":
            implied = session.entails(cited, claim)
            return implied and not session.satisfiable(_converse(cited, claim))
    return session.entails(cited, claim)


def _on_calls(chain: Evidence, step: int) -> Verdict:
    if bad := bad_call(chain.prompt, chain.completions, step):
        return Verdict("invalid", bad.reason, f"step {step} {bad.cause}")
    return Verdict("unknown", "unread", f"step {step} makes no call that could be refuted")


def _fault(formal: Formal, step: int, grounded: Sequence[int], session: Session) -> str | None:
    claim, check, uses = formal.claims[step], formal.checks[step], formal.uses_steps[step]
    if check == "unread":
        return "unread"
    if not session.satisfiable(tuple(formal.premises)):
        return "contradictory_premises"
    if later := [cited for cited in uses if cited >= step]:
        is_circle = formal.dependents(step).issuperset(later)
        return "circular_reference" if is_circle else "forward_citation"
    cites_only_truths = set(uses).issubset(grounded)
    if not cites_only_truths and not session.satisfiable(formal.cited(step)):
        return "contradictory_citations"

    if check == "undetermined":
        if not _is_open(claim, _open_under(formal, step, cites_only_truths), session):
            return "gives_up"
        return None if passes_its_check(formal, step, session) else "unsupported"
    if passes_its_check(formal, step, session):
        return None

    if any(formal.checks[cited] in ("unread", "call") for cited in uses):
        return "cites_unread"
    established = (*formal.premises, *[formal.claims[own] for own in grounded])
    if check in ("follows", "exact") and session.entails(established, claim):
        return "missing_prerequisite"
    return "unsupported" if session.satisfiable((*established, claim)) else "contradicted"


def _disagreements_with_text(
    reading: Reading, verdicts: Sequence[Verdict], session: Session
) -> list[tuple[int, str]]:
    """A verdict on a claim is one on the step only if the text says that claim, and no more."""
    formal, found = reading.chain.formal, []
    for step, verdict in enumerate(verdicts):
        is_unread = formal.checks[step] == "unread"
        if formal.checks[step] == "call" or (is_unread and formal.text_check != "spans"):
            continue
        try:
            aside = reading.aside(step, is_sound=is_unread or verdict is VALID)
        except Rejected as rejection:
            found.append((step, rejection.detail))
            continue
        if aside and verdict is VALID and not _aside_follows(formal, step, aside, session):
            found.append((step, f"step {step} shows an equation that does not follow"))
    return found


def _aside_follows(formal: Formal, step: int, aside: str, session: Session) -> bool:
    with suppress(Rejected):
        # Prose may also recall a part of the problem that the step does not need.
        return session.entails(formal.cited(step), aside) or (
            formal.text_check == "prose" and session.entails(tuple(formal.premises), aside)
        )
    return False


def _open_under(formal: Formal, step: int, cites_only_truths: bool) -> Terms:
    """To say that the problem leaves it open is to speak of all premises, whatever is cited."""
    cites_all = cites_only_truths and len({*formal.uses_premises[step]}) == len(formal.premises)
    return formal.cited(step) if cites_all else tuple(formal.premises)


def _is_open(claim: str, terms: Sequence[str], session: Session) -> bool:
    return not session.entails(tuple(terms), claim) and session.satisfiable((*terms, claim))


def _converse(cited: Terms, claim: str) -> Terms:
    return denial((claim,), f"(and true {' '.join(cited)})")
