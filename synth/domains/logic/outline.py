"""The outline of a proof: which step feeds which, and what each step looks like.

A faulty step must not stand out by its form. So sound steps draw an error type too, and copy the
look of one of its moves: the connective, and how many operands and facts it has. For example, a
step that draws `xor_as_or` soundly applies a rule with an "either ... but not both" to two facts.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from random import Random

from synth.core.errors import Redraw
from synth.domains.logic.errors import COMMON_TYPES, FAULTY_MOVES, UNCERTAIN_RATE
from synth.domains.logic.puzzle import Manner
from synth.domains.logic.rules import DEAD_ENDS, OUTCOME, SHAPES, SOUND, Look, Move
from synth.domains.parts import Spec

DETOUR_RATE = 0.06
# Errors in a detour all reach the right answer; this share of those keeps detours unremarkable.
DETOUR_RATE_WHEN_RIGHT = 1 / 3
REUSE_RATE = 0.2
RESTATE_RATE = 0.35
EVERYONE_RATE = 0.4
SOURCES_RATE = 0.35


@dataclass(frozen=True)
class Ending:
    """Which of the two chains end in "uncertain"."""

    correct_open: bool
    corrupted_open: bool


@dataclass
class Sketch:
    """One step before it has any content.

    `alters_fact` keeps its first input a given fact; `person` is whom its rule is about.
    """

    error_type: str
    move: Move
    look: Look
    alters_fact: bool
    person: int | None
    manner: Manner
    feeders: list[int] = field(default_factory=list)


def by_look(moves: Sequence[Move]) -> dict[Look, list[Move]]:
    grouped: dict[Look, list[Move]] = {}
    for move in moves:
        grouped.setdefault(move.look, []).append(move)
    return grouped


SOUND_BY_LOOK, DEAD_ENDS_BY_LOOK = by_look(SOUND), by_look(DEAD_ENDS)


def choose_ending(spec: Spec, least_open: float = 0) -> Ending:
    """Both chains end in "uncertain" equally often, so that the answer says nothing."""
    draw, rate = spec.variant, UNCERTAIN_RATE
    *earlier, last = spec.mix
    # Only `missed_inference` ends in it by an error at the last step. The others there offset it.
    missed = last.get("missed_inference", 0)
    others = sum(last.values()) - missed
    if spec.error_step == spec.steps - 1:
        if spec.error_type == "missed_inference" or spec.right_answer:
            return Ending(False, spec.error_type == "missed_inference")
        return Ending(draw < max(missed / others, least_open), False)
    if spec.right_answer:
        return Ending(draw < rate, draw < rate)
    # Where they are too few, the earlier errors do.
    unmatched = max(missed - others, 0) / sum(sum(own.values()) for own in earlier)
    correct_rate = rate + unmatched / 2
    return Ending(draw < correct_rate, correct_rate <= draw < 2 * rate)


def outline(spec: Spec, ending: Ending, numbered: bool, rng: Random) -> list[Sketch]:
    """Outline the steps from the last to the first; each fills an open input of a later one."""
    sketches: dict[int, Sketch] = {}
    waiting: list[int] = []
    for index in reversed(range(spec.steps)):
        final, faulty = index == spec.steps - 1, index == spec.error_step
        detour = not final and rng.random() < _detour_rate(spec, faulty)
        if not final and not detour:
            fed = waiting.pop(rng.randrange(len(waiting)))
            sketches[fed].feeders.append(index)
            others = [step for step in waiting if step != fed]
            if others and rng.random() < REUSE_RATE:
                waiting.remove(also := rng.choice(others))
                sketches[also].feeders.append(index)
        sketch = sketches[index] = _sketch(
            spec.error_type if faulty else None,
            numbered=numbered,
            final=final,
            open_ended=final and (ending.correct_open or ending.corrupted_open),
            needs_feeder=index > 0 and not waiting,
            rng=rng,
        )
        if not detour:
            waiting += [index] * (sketch.look.facts - sketch.alters_fact)
    return [sketches[index] for index in range(spec.steps)]


def _detour_rate(spec: Spec, faulty: bool) -> float:
    if not faulty:
        return DETOUR_RATE
    if spec.error_type == "redundant_step":
        return 1
    return DETOUR_RATE_WHEN_RIGHT if spec.right_answer else 0


def _sketch(
    error_type: str | None,
    *,
    numbered: bool,
    final: bool,
    open_ended: bool,
    needs_feeder: bool,
    rng: Random,
) -> Sketch:
    error_type = error_type or rng.choice(COMMON_TYPES)
    alters_fact = error_type in ("misquoted_fact", "missing_prerequisite") or (
        error_type == "wrong_entity" and rng.random() < 0.6
    )
    # Without numbers there is no way to cite a rule but to restate it.
    restates = not numbered or error_type == "misquoted_rule" or rng.random() < RESTATE_RATE
    moves, totals = _candidates(error_type, restates, open_ended, needs_feeder and alters_fact)
    if not moves:
        raise Redraw("no_move")
    (move,) = rng.choices(moves, cum_weights=totals)
    look = move.look if move.look in SOUND_BY_LOOK else move.look._replace(connective="or")
    about_someone_else = error_type == "wrong_entity" and not alters_fact
    person = None if not about_someone_else and rng.random() < EVERYONE_RATE else 0
    names_sources = error_type == "circular_reference" or (
        error_type != "missing_prerequisite" and rng.random() < SOURCES_RATE
    )
    manner = Manner(restates, names_sources, final)
    return Sketch(error_type, move, look, alters_fact, person, manner)


@cache
def _candidates(
    error_type: str, restates: bool, open_ended: bool, needs_two_facts: bool
) -> tuple[list[Move], list[float]]:
    def fits(move: Move) -> bool:
        # A move with no sound look-alike is only ever cited by number.
        if restates and move.look not in SOUND_BY_LOOK:
            return False
        if needs_two_facts and len(move.known) < 2:
            return False
        if open_ended and error_type in FAULTY_MOVES:
            return OUTCOME[move.shape, move.known, move.target] is None
        return not open_ended or move.look in DEAD_ENDS_BY_LOOK

    moves = [move for move in FAULTY_MOVES.get(error_type, SOUND) if fits(move)]
    counts = Counter(move.shape for move in moves)
    # Short rules are the commoner ones in real reasoning.
    weights = [(4 if SHAPES[move.shape].size == 2 else 1) / counts[move.shape] for move in moves]
    return moves, list(accumulate(weights))
