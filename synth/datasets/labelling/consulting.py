"""What the models are asked about a solution, once the evidence that costs nothing is in."""

from collections.abc import Generator

from synth.core.seeding import small_seed
from synth.datasets.labelling.asking import Exchange, Question
from synth.datasets.labelling.cases import JUDGE, PROOF, ROLLOUTS, Case, Labels, open_steps, up_to
from synth.datasets.labelling.options import Options
from synth.datasets.labelling.rollouts import roll_out
from synth.datasets.labelling.weighing import weighed
from synth.io.llm.base import Request
from synth.io.llm.replies import Reply
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.prompts import asking
from synth.scoring.scorers.questions import as_critique, follow_up
from synth.scoring.scorers.verdicts import verdict_in


def consulted(case: Case, options: Options) -> Exchange:
    if case.is_skipped:
        return case
    known, _ = weighed(case.opinions)
    after_proofs, unsettled = len(open_steps(case.opinions[PROOF])), len(open_steps(known))
    if options.tries and case.gold:
        case.calls["rollouts_saved_by_proofs"] += (len(known) - after_proofs) * options.tries
        case.calls["rollouts_saved_by_references"] += (after_proofs - unsettled) * options.tries
        if unsettled:
            yield from roll_out(case, known, options)
    if options.judge and unsettled:
        yield from _judge(case, known, options)
    elif options.judge:
        case.calls[f"judgements_saved_by_{'references' if after_proofs else 'proofs'}"] += 1
    return case


def _judge(case: Case, known: Labels, options: Options) -> Generator[Question, list[Reply], None]:
    """The judge sees no step from a known error on, which it could only confirm or get wrong."""
    steps = len(known)
    shown = known.index(False) if False in known else steps
    prompt = asking("critic", case.problem, case.steps[:shown])
    seed = small_seed(options.seed, prompt.content)
    request = Request(messages=(prompt,), seed=seed, max_tokens=options.max_tokens, temperature=0)
    (reply,) = yield Question(JUDGE, [request])
    case.calls["judgements"] += 1
    case.notes[JUDGE] = reply.text
    said = verdict_in("critic", reply.text)
    # A verdict that must be pressed for is often a guess, so it never stands alone.
    if reply.text and not said and ROLLOUTS in case.opinions:
        said = yield from _verdict_alone(case, request, reply.text, shown)
    error = {str(step): step for step in range(-1, shown)}.get(said)
    if error is None:
        case.calls[f"judgements_{reply.failure or 'unreadable'}"] += 1
    elif error == -1 and shown == steps and case.gold and not case.is_right:
        # It does not reach the gold answer, so the judge has most likely missed an error.
        case.opinions[JUDGE] = [None] * steps
    else:
        case.opinions[JUDGE] = [*up_to(error, shown), *[None] * (steps - shown)]


def _verdict_alone(
    case: Case, asked: Request, critique: str, shown: int
) -> Generator[Question, list[Reply], str]:
    """For a judge that finished its critique and left out the box."""
    solution = Solution(case.source_id, case.problem, (*case.steps[:shown],))
    (reply,) = yield Question(JUDGE, [follow_up(solution, asked, critique)])
    case.calls["verdicts_asked_for_again"] += 1
    return verdict_in("critic", as_critique(reply.text))
