"""From two drafts to a labelled pair. Labels come from the verifier, never from the injector."""

from synth.core.chains import Chain, Draft, Pair
from synth.core.errors import Redraw
from synth.verifiers.formal import Rejected
from synth.verifiers.pairs import check_error, judging
from synth.verifiers.stages import Stages


def labelling(
    correct: Draft,
    corrupted: Draft,
    *,
    pair_id: str,
    domain: str,
    theme: str,
    problem_key: str,
    verbalizer: str,
    error_type: str,
    error_step: int,
    origin: str = "built",
    evidence: str = "proof",
    source_id: str | None = None,
    gold_answer: str | None = None,
) -> Stages[Pair]:
    """Prove both drafts. Raises `Redraw` unless the first error is the one that was meant.

    `evidence` is what the correct steps rest on. Z3 cannot know that a real solution has read its
    problem rightly.
    """
    try:
        proved = yield from judging(correct, corrupted)
        check_error(proved[1], error_step, error_type)
    except Rejected as rejection:
        raise Redraw(f"verifier_{rejection.reason}", rejection.detail) from None
    return Pair(
        *[
            Chain(
                **vars(draft),
                id=f"{pair_id}-{side}",
                pair_id=pair_id,
                domain=domain,
                labels=own.labels,
                first_error=own.first_error,
                step_status=own.step_status,
                error_type=error_type if own.error_kind else None,
                error_kind=own.error_kind,
                gold_answer=correct.answer or gold_answer,
                complete=draft.answer is not None,
                verbalizer=verbalizer,
                theme=theme,
                problem_key=problem_key,
                origin=origin,
                step_evidence=[
                    evidence if label or check == "unread" else "proof"
                    for label, check in zip(own.labels, draft.formal.checks, strict=True)
                ],
                source_id=source_id,
            )
            for side, draft, own in zip("ab", (correct, corrupted), proved, strict=True)
        ]
    )
