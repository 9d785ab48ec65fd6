"""From a problem and a real solution to a labelled pair."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from synth.core.chains import Pair
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.core.labelling import labelling
from synth.core.seeding import digest, seeded
from synth.formulas.numerals import read_number
from synth.solutions.evidence import problem_key
from synth.solutions.injection.carrying import Run
from synth.solutions.injection.drafts import Theory
from synth.solutions.injection.drawing import drawn_runs
from synth.solutions.injection.grouping import groupings
from synth.solutions.injection.numerals import Numeral
from synth.solutions.injection.reading import Reading, answer_of
from synth.solutions.injection.steps import GAP, check_size, read_steps
from synth.solutions.injection.trust import check_unrefuted, signs_of_trouble, trusted_steps
from synth.verifiers.stages import finished

_MOST_TRIES = 12
_AT_THE_CHOICE = ("no_plausible_error", "doubted")


def make_pair(
    problem: str,
    solution: str | Sequence[str],
    config: Config,
    evidence: str = "source",
    source_id: str | None = None,
    references: Sequence[str] = (),
) -> Pair:
    """The author's chain and a corrupted copy. Raises `Redraw` if the solution must be skipped."""
    check_size("problem", problem)
    problem, steps = problem.strip(), read_steps(solution)
    check_unrefuted(problem, steps)
    options = config.seed, config.error_types, config.error_step, config.steps
    pair_id = digest(*[" ".join(text.split()) for text in (problem, steps.text)], *options)
    injected = partial(_injected, config, pair_id, evidence, source_id, references)
    # Steps that the file has split stay as they are.
    for own in groupings(problem, solution, steps) if isinstance(solution, str) else [steps]:
        try:
            return injected(Reading(problem, own))
        except Redraw as refusal:
            if (skip := refusal).reason not in _AT_THE_CHOICE:
                break
    raise skip


def _injected(
    config: Config,
    pair_id: str,
    evidence: str,
    source_id: str | None,
    references: Sequence[str],
    reading: Reading,
) -> Pair:
    if not reading.link_of:
        raise Redraw("no_calculation", "no step shows a calculation that can be read")
    trusted = trusted_steps(reading, references)
    if all(reading.step_of(own) >= trusted for own in reading.link_of):
        unnamed = "it is long, reads a drawing, or has a number that comes from or leads nowhere, "
        unnamed += "is misnamed, has a decimal comma or is rounded in silence"
        unnamed += ", or that its reference lacks" * bool(references)
        cause = " and ".join(signs_of_trouble(reading)) or unnamed
        raise Redraw("doubted", f"its calculations lie past the steps that are trusted: {cause}")
    skip = Redraw("no_plausible_error", "no error fits its calculations and the options")
    for wrong in islice(drawn_runs(reading, config, trusted, seeded(pair_id)), _MOST_TRIES):
        assert wrong.fault
        right = Run(reading, None, wrong.length)
        answers = [
            answer_of(GAP.join(run.texts)) if run.is_complete else None for run in (right, wrong)
        ]
        theory = Theory(wrong, _answer_numeral(wrong, answers[0]))
        try:
            proof = labelling(
                theory.draft(right, answers[0]),
                theory.draft(wrong, answers[1]),
                pair_id=pair_id,
                domain=reading.domain,
                theme="source",
                problem_key=problem_key(reading.problem),
                verbalizer="source",
                error_type=wrong.fault.error_type,
                error_step=reading.steps.step_at(wrong.fault.start),
                origin="injected",
                evidence=evidence,
                source_id=source_id,
                gold_answer=reading.answer,
            )
            return finished(proof)
        except Redraw as rejection:
            skip = rejection
    raise skip


def _answer_numeral(run: Run, answer: str | None) -> Numeral | None:
    """The changed numeral of the last step that is the answer, if the answer is a number."""
    value = read_number(answer or "")
    last = [own for own in run.changed if run.reading.step_of(own) == run.length - 1]
    found = [own for own in last if value is not None and own.value == abs(value)]
    return max(found, key=lambda numeral: numeral.span, default=None)
