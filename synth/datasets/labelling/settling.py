"""The evidence that needs no model: proofs and references. It is gathered in worker processes."""

from synth.core.errors import Redraw
from synth.datasets.labelling.cases import PROOF, REFERENCE, Case
from synth.solutions.answers import split_steps
from synth.solutions.endings import is_right
from synth.solutions.episodes import prove_episode
from synth.solutions.injection.reading import answer_of
from synth.solutions.injection.steps import GAP
from synth.solutions.references import follow_references
from synth.solutions.refuting import Proofs, prove_steps
from synth.verifiers.formal import MAX_STEPS

MAX_CHARACTERS = 100_000
# Most of an episode is what the tools return.
MAX_EPISODE_CHARACTERS = 200_000


def settle_all(cases: list[Case], *, loose_references: bool) -> list[Case]:
    for case in cases:
        try:
            if not case.is_skipped:
                _settle(case, loose_references)
        except Redraw as refusal:
            case.skip(refusal.reason, f"solution {case.source_id}: {refusal.detail}")
    return cases


def _settle(case: Case, loose_references: bool) -> None:
    text = case.solution if isinstance(case.solution, str) else GAP.join(case.solution)
    most = MAX_EPISODE_CHARACTERS if case.trace else MAX_CHARACTERS
    if len(case.problem) + len(text) > most:
        raise Redraw("too_large", f"has over {most:,} characters with its problem")
    steps = [*(split_steps(text) if isinstance(case.solution, str) else case.solution)]
    if not "".join(steps).strip():
        raise Redraw("empty", "has no text")
    if len(steps) > MAX_STEPS:
        raise Redraw("too_large", f"has {len(steps):,} steps, and the limit is {MAX_STEPS}")
    case.steps = steps
    if not case.trace:
        case.answer = answer_of(text)
        case.is_right = is_right(text, case.gold) if case.gold else None
    proofs = _proofs(case, steps)
    case.formal, case.opinions[PROOF] = proofs.formal, proofs.labels
    if case.references:
        case.opinions[REFERENCE] = follow_references(
            case.problem, steps, [*case.references], case.is_right, sure_only=not loose_references
        )


def _proofs(case: Case, steps: list[str]) -> Proofs:
    if case.trace:
        return prove_episode(case.trace.messages, case.trace.tools)
    if case.ours and case.ours["origin"] == "built":
        # It loads every domain, which each worker would otherwise wait for.
        from synth.generation.own_problems import prove_against_model

        return prove_against_model(case.ours, steps)
    return prove_steps(case.problem, steps)
