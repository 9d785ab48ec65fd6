"""From two drafts to a labelled pair. Labels come from the verifier, never from the injector."""

from synth.errors import Redraw
from synth.model import Chain, Draft, Pair
from synth.verifiers.formal import Rejected
from synth.verifiers.pairs import check_labels, judge_pair


def label_pair(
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
) -> Pair:
    """Prove both drafts. Raises `Redraw` unless the first error is the one that was meant."""
    try:
        verdicts = judge_pair(correct, corrupted, domain, verbalizer)
        check_labels(verdicts[1], error_step, error_type)
    except Rejected as rejection:
        raise Redraw(f"verifier_{rejection.reason}", rejection.detail) from None
    return Pair(
        *[
            Chain(
                **vars(draft),
                id=f"{pair_id}-{side}",
                pair_id=pair_id,
                domain=domain,
                labels=verdict.labels,
                first_error=verdict.first_error,
                step_status=verdict.step_status,
                error_type=error_type if verdict.error_kind else None,
                error_kind=verdict.error_kind,
                gold_answer=correct.answer,
                verbalizer=verbalizer,
                theme=theme,
                problem_key=problem_key,
            )
            for side, draft, verdict in zip("ab", (correct, corrupted), verdicts, strict=True)
        ]
    )
