"""The faults of a solution in a drawn order: first the step, and then a fault of that step.

Every candidate waits a random time that is divided by its weight. Its weight is at most a bound
that is known before it is carried on, so it cannot be due before the bound says so.
"""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
# How much likelier a step's fault is for each stage that it reaches: a later step, and the answer.
_CARRIED_WEIGHT = 30
# Such a slip is made only where little else can be.
_FAR_FETCHED_WEIGHT = 0.01
# Many solutions can go wrong only in the last step that ships, so the others seldom do. Few
# stories are like that.
_LAST_STEP_WEIGHT, _LAST_IN_A_STORY_WEIGHT = 0.08, 0.5
_UNFINISHED_WEIGHT = 0.5
# An empty box is a blank to fill in.
_ANSWER = re.compile(r"\\boxed(?!\{\\phantom)|####")


class _Entry(NamedTuple):
    """A fault that waits to be carried to one of these lengths, or the run that came of that."""

    due: float
    place: int
    fault: Fault
    tiers: Sequence[Sequence[int]]
    run: Run | None = None


def drawn_runs(reading: Reading, config: Config, trusted: int, rng: Random) -> Iterator[Run]:
    """A step gains nothing by offering many faults, or the wrong one could be guessed."""
    positions = position_weights(config.error_step, whole := len(reading.steps))
    fewest, most = config.steps or (1, trusted)
    queue: list[tuple[float, int, Run | None, Iterator[Run]]] = []
    for step, faults in _by_step(reading, config).items():
        if step in positions:
            lengths = range(max(fewest, step + 1), min(most, trusted) + 1)
            tiers = (
                [own for own in lengths if own == whole],
                [own for own in lengths if step + 1 < own < whole],
                [own for own in lengths if step + 1 == own < whole],
            )
            runs = _runs(reading, faults, [*filter(None, tiers)], Random(rng.random()))
            heapq.heappush(queue, (rng.expovariate(positions[step]), step, None, runs))
    while queue:
        due, step, run, runs = heapq.heappop(queue)
        if run:
            yield run
        if run := next(runs, None):
            heapq.heappush(queue, (due / _weight(run, step), step, run, runs))


def _weight(run: Run, step: int) -> float:
    """Of a step, by how far its error is carried and how well that reads."""
    if run.length > step + 1:
        weight = 1 if run.is_complete else _UNFINISHED_WEIGHT
    elif run.is_complete:
        weight = _LAST_STEP_WEIGHT if run.reading.is_mathematics else _LAST_IN_A_STORY_WEIGHT
    else:
        # The longer a chain that ends in its error, the more its end gives away.
        weight = _LAST_STEP_WEIGHT / run.length**2
    return weight * _plausibility(run.fault) * math.exp(-later_oddness(run) / 2)


def _by_step(reading: Reading, config: Config) -> dict[int, list[Fault]]:
    by_step = defaultdict(list)
    for fault in possible_faults(reading):
        may_turn = _may_turn(reading, fault)
        is_wanted = fault.error_type in (config.error_types or _WEIGHTS)
        if is_wanted and all(is_tidy(*own, may_turn=may_turn) for own in fault.values.items()):
            by_step[reading.steps.step_at(fault.start)].append(fault)
    return by_step


def _runs(
    reading: Reading, faults: list[Fault], tiers: Sequence[Sequence[int]], rng: Random
) -> Iterator[Run]:
    """One step's faults. Each is carried on to the answer, or else as far as it can be."""
    counts, hopeless = Counter(fault.error_type for fault in faults), set[object]()
    queue: list[_Entry] = []
    for place, fault in enumerate(faults if tiers else ()):
        # A type gains little by offering many faults.
        weight = _WEIGHTS[fault.error_type] / math.sqrt(counts[fault.error_type])
        weight *= math.exp(-oddness(fault)) * _plausibility(fault)
        heapq.heappush(queue, _Entry(rng.expovariate(weight), place, fault, tiers))
    while queue:
        due, place, fault, tiers, run = heapq.heappop(queue)
        if run:
            yield run
            continue
        for length in tiers[0]:
            if not (longer := _run(reading, fault, length, hopeless)):
                break
            run = longer
        if run:
            heapq.heappush(queue, _Entry(due * math.exp(later_oddness(run)), place, fault, (), run))
        elif tiers[1:]:
            heapq.heappush(queue, _Entry(due * _CARRIED_WEIGHT, place, fault, tiers[1:]))


def _plausibility(fault: Fault | None) -> float:
    assert fault
    is_rare = any(is_far_fetched(fault.error_type, *own) for own in fault.values.items())
    return _FAR_FETCHED_WEIGHT if is_rare else 1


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
    if not (fits_the_words(run) and ends_well(run)):
        return None
    if run.reads_as_meant():
        return run
    # Reading afresh is slow, and other values seldom fare better.
    hopeless.add(change)
    return None


def _changes_the_answer(run: Run) -> bool:
    right, wrong = run.reading.answer, answer_of(GAP.join(run.texts))
    return None not in (right, wrong) and right != wrong


def _has_no_answer(run: Run) -> bool:
    shown = run.reading.text[: run.end]
    return not _ANSWER.search(shown)
