"""The faults of a solution in a drawn order. Each is carried on only if it may come next.

Every candidate waits a random time that is divided by its weight. Its weight is at most a bound
that is known before it is carried on, so it cannot be due before the bound says so.
"""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from synth.core.config import Config
from synth.core.positions import position_weights
from synth.solutions.injection.carrying import Fault, Run, Stuck, carried
from synth.solutions.injection.error_types import ERROR_TYPES
from synth.solutions.injection.faults import possible_faults
from synth.solutions.injection.reading import Reading, answer_of
from synth.solutions.injection.slips import is_far_fetched
from synth.solutions.injection.steps import GAP
from synth.solutions.injection.tidiness import is_tidy, later_oddness, oddness
from synth.solutions.injection.wording import fits_the_words, may_be_changed

_WEIGHTS = {own.name: own.default_weight for own in ERROR_TYPES}
# How much likelier an error is if it can be carried through later steps to the answer.
_CARRIED_WEIGHT = 100
# A late error is the easier to carry on, so each step is this much less likely than the one before.
_LATER_STEP_WEIGHT = 0.8
# Such a slip is made only where little else can be.
_FAR_FETCHED_WEIGHT = 0.01
# An empty box is a blank to fill in.
_ANSWER = re.compile(r"\\boxed(?!\{\\phantom)|####")


class _Entry(NamedTuple):
    """A fault that waits to be carried through `length` steps, or the run that came of that."""

    due: float
    place: int
    fault: Fault
    length: int
    run: Run | None = None


def drawn_runs(reading: Reading, config: Config, trusted: int, rng: Random) -> Iterator[Run]:
    """Each fault is carried on to the answer, or else to the end of its own step."""
    fewest, most = config.steps or (1, trusted)
    lengths, whole = range(fewest, min(most, trusted) + 1), len(reading.steps)
    queue = []
    for place, (fault, weight) in enumerate(_weighted_faults(reading, config)):
        is_carried = _shortest(reading, fault) < whole
        due = rng.expovariate(weight * (_CARRIED_WEIGHT if is_carried else 1))
        queue.append(_Entry(due, place, fault, whole))
    heapq.heapify(queue)
    hopeless = set[object]()
    while queue:
        due, place, fault, length, run = heapq.heappop(queue)
        if run:
            yield run
        elif length in lengths and (run := _run(reading, fault, length, hopeless)):
            heapq.heappush(
                queue, _Entry(due * math.exp(later_oddness(run)), place, fault, length, run)
            )
        elif (shortest := _shortest(reading, fault)) < length:
            heapq.heappush(queue, _Entry(due * _CARRIED_WEIGHT, place, fault, shortest))


def _weighted_faults(reading: Reading, config: Config) -> Iterator[tuple[Fault, float]]:
    positions = position_weights(config.error_step, len(reading.steps))
    by_step: dict[int, list[Fault]] = defaultdict(list)
    for fault in possible_faults(reading):
        step = reading.steps.step_at(fault.start)
        is_wanted = step in positions and fault.error_type in (config.error_types or _WEIGHTS)
        may_turn = _may_turn(reading, fault)
        if is_wanted and all(is_tidy(*own, may_turn=may_turn) for own in fault.values.items()):
            by_step[step].append(fault)
    for rank, (step, faults) in enumerate(sorted(by_step.items())):
        # A type gains little by offering many faults.
        counts = Counter(fault.error_type for fault in faults)
        weights = [
            _WEIGHTS[own.error_type] / math.sqrt(counts[own.error_type]) * math.exp(-oddness(own))
            for own in faults
        ]
        # A step with only odd faults is less likely, but not in proportion, or few steps would be.
        share = positions[step] * _LATER_STEP_WEIGHT**rank / math.sqrt(sum(weights))
        for fault, weight in zip(faults, weights, strict=True):
            is_rare = any(is_far_fetched(fault.error_type, *own) for own in fault.values.items())
            yield fault, share * weight * (_FAR_FETCHED_WEIGHT if is_rare else 1)


def _shortest(reading: Reading, fault: Fault) -> int:
    return reading.steps.step_at(fault.start) + 1


def _may_turn(reading: Reading, fault: Fault) -> bool:
    return reading.is_mathematics and (fault.error_type == "sign_error" or reading.has_negatives)


def _run(reading: Reading, fault: Fault, length: int, hopeless: set[object]) -> Run | None:
    """`hopeless` keeps the changes that fail whatever the new values are."""
    change = frozenset(fault.values), fault.start, length
    if change in hopeless:
        return None
    try:
        run = carried(reading, fault, length)
    except Stuck:
        return None
    may_turn = _may_turn(reading, fault)
    if not all(is_tidy(*own, may_turn=may_turn) for own in run.changed.items()):
        return None
    if not may_be_changed(run):
        hopeless.add(change)
        return None
    ends_well = _changes_the_answer if run.is_complete else _has_no_answer
    return run if fits_the_words(run) and ends_well(run) else None


def _changes_the_answer(run: Run) -> bool:
    right, wrong = run.reading.answer, answer_of(GAP.join(run.texts))
    return None not in (right, wrong) and right != wrong


def _has_no_answer(run: Run) -> bool:
    shown = run.reading.text[: run.end]
    return not _ANSWER.search(shown)
