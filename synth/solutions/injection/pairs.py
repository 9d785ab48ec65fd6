"""From a problem and a real solution to a labelled pair."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from synth.core.chains import Pair
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.core.labelling import label_pair
from synth.core.positions import position_weights
from synth.core.seeding import digest, in_drawn_order, seeded
from synth.formulas.numerals import read_number
from synth.solutions.evidence import problem_key
from synth.solutions.injection.carrying import Fault, Run, Stuck, carried
from synth.solutions.injection.drafts import Theory
from synth.solutions.injection.error_types import ERROR_TYPES
from synth.solutions.injection.faults import possible_faults
from synth.solutions.injection.numerals import Numeral
from synth.solutions.injection.reading import Reading, answer_of
from synth.solutions.injection.steps import GAP, MAX_STEPS, check_size, read_steps
from synth.solutions.injection.tidiness import is_tidy, oddness
from synth.solutions.injection.trust import signs_of_trouble, trusted_steps
from synth.solutions.injection.wording import fits_the_words

_WEIGHTS = {own.name: own.default_weight for own in ERROR_TYPES}
# How much likelier an error is if it can be carried through later steps to the answer.
_CARRIED_WEIGHT = 200
# A late error is the easier to carry on, so each step is this much less likely than the one before.
_LATER_STEP_WEIGHT = 0.8
_MOST_TRIES = 12
_AT_THE_CHOICE = ("no_plausible_error", "doubted")


def make_pair(
    problem: str,
    solution: str | Sequence[str],
    config: Config,
    evidence: str = "source",
    source_id: str | None = None,
) -> Pair:
    """The author's chain and a corrupted copy. Raises `Redraw` if the solution must be skipped."""
    check_size("problem", problem)
    problem, steps = problem.strip(), read_steps(solution)
    options = config.seed, config.error_types, config.error_step, config.steps
    pair_id = digest(*[" ".join(text.split()) for text in (problem, steps.text)], *options)
    try:
        return _injected(Reading(problem, steps), config, pair_id, evidence, source_id)
    except Redraw as skip:
        # All of a wrong step must be recomputed, which a long paragraph may not allow.
        finer = steps.in_sentences() if isinstance(solution, str) else steps
        if skip.reason not in _AT_THE_CHOICE or not len(steps) < len(finer) <= MAX_STEPS:
            raise
    return _injected(Reading(problem, finer), config, pair_id, evidence, source_id)


def _injected(
    reading: Reading, config: Config, pair_id: str, evidence: str, source_id: str | None
) -> Pair:
    skip = Redraw("no_plausible_error", "no error fits its calculations and the options")
    if not reading.link_of:
        skip = Redraw("no_calculation", "no step shows a calculation that can be read")
    trusted = trusted_steps(reading)
    if reading.link_of and all(reading.step_of(own) >= trusted for own in reading.link_of):
        unnamed = "it is long, reads a drawing or has a number from nowhere"
        cause = " and ".join(signs_of_trouble(reading)) or unnamed
        skip = Redraw("doubted", f"its calculations lie past the steps that are trusted: {cause}")
    for wrong in islice(_runs(reading, config, trusted, seeded(pair_id)), _MOST_TRIES):
        assert wrong.fault
        if not wrong.reads_as_meant():
            continue
        right = Run(reading, None, wrong.length)
        answers = [
            answer_of(GAP.join(run.texts)) if run.is_complete else None for run in (right, wrong)
        ]
        theory = Theory(wrong, _answer_numeral(wrong, answers[0]))
        try:
            return label_pair(
                theory.draft(right, answers[0]),
                theory.draft(wrong, answers[1]),
                pair_id=pair_id,
                domain="mathematics" if reading.is_mathematics else "word_problem",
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
        except Redraw as rejection:
            skip = rejection
    raise skip


def _runs(reading: Reading, config: Config, trusted: int, rng: Random) -> Iterator[Run]:
    """The faults that can be made, in a drawn order."""
    steps = reading.steps
    positions = position_weights(config.error_step, len(steps))
    fewest, most = config.steps or (1, trusted)
    lengths = range(fewest, min(most, trusted) + 1)
    by_step: dict[int, list[Run]] = defaultdict(list)
    for fault in possible_faults(reading):
        step = steps.step_at(fault.start)
        is_wanted = step in positions and fault.error_type in (config.error_types or _WEIGHTS)
        if is_wanted and (run := _furthest(reading, fault, lengths)):
            by_step[step].append(run)
    weighted: list[tuple[Run, float]] = []
    for rank, (step, runs) in enumerate(sorted(by_step.items())):
        weights = _weights(runs, is_last=step == len(steps) - 1)
        # A step with only odd faults is less likely, but not in proportion, or few steps would be.
        share = positions[step] * _LATER_STEP_WEIGHT**rank / math.sqrt(sum(weights))
        weighted += [(run, share * weight) for run, weight in zip(runs, weights, strict=True)]
    return iter(in_drawn_order(weighted, rng))


def _weights(runs: Sequence[Run], *, is_last: bool) -> list[float]:
    """Of the faults at one step. A type gains little by offering many of them."""
    types = [run.fault.error_type for run in runs if run.fault]
    return [
        _WEIGHTS[error_type]
        / math.sqrt(types.count(error_type))
        * math.exp(-oddness(run))
        * (_CARRIED_WEIGHT if run.is_complete and not is_last else 1)
        for run, error_type in zip(runs, types, strict=True)
    ]


def _furthest(reading: Reading, fault: Fault, lengths: range) -> Run | None:
    """The fault carried on to the answer, or else to the end of its own step."""
    may_turn = reading.is_mathematics and (
        fault.error_type == "sign_error" or reading.has_negatives
    )
    if not all(is_tidy(*change, may_turn=may_turn) for change in fault.values.items()):
        return None
    ends = len(reading.steps), reading.steps.step_at(fault.start) + 1
    for length in (own for own in dict.fromkeys(ends) if own in lengths):
        with suppress(Stuck):
            run = carried(reading, fault, length)
            is_all_tidy = all(is_tidy(*own, may_turn=may_turn) for own in run.changed.items())
            ends_well = _changes_the_answer if run.is_complete else _has_no_answer
            if is_all_tidy and fits_the_words(run) and ends_well(run):
                return run
    return None


def _changes_the_answer(run: Run) -> bool:
    right, wrong = run.reading.answer, answer_of(GAP.join(run.texts))
    return None not in (right, wrong) and right != wrong


def _has_no_answer(run: Run) -> bool:
    shown = run.reading.text[: run.end]
    return "\\boxed" not in shown and "####" not in shown


def _answer_numeral(run: Run, answer: str | None) -> Numeral | None:
    """The changed numeral of the last step that is the answer, if the answer is a number."""
    value = read_number(answer or "")
    last = [own for own in run.changed if run.reading.step_of(own) == run.length - 1]
    found = [own for own in last if value is not None and own.value == abs(value)]
    return max(found, key=lambda numeral: numeral.span, default=None)
