"""Draws the parts of a problem one after another, each for both chains."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from synth.core.errors import Redraw
from synth.domains.competition.families import Family, Part, Run, draw_link, run
from synth.domains.competition.layouts import Layout, Place, calculations
from synth.domains.competition.sheet import Fault, Sheet
from synth.domains.competition.slips import can_slip
from synth.formulas.reals import Real

_TRIES = 60
# Some errors make a fraction or change a sign by their nature, so the later tries allow that.
_TIDY_TRIES = 20
# How many times larger a denominator may be in one chain than in the other.
_MOST_UGLIER = 6


class Twins(NamedTuple):
    part: Part
    right: Run
    wrong: Run


def draw_parts(layout: Layout, site: Place, error: str, level: int, rng: Random) -> list[Twins]:
    drawn: list[Twins] = []
    for place, (family, outline) in enumerate(layout.parts):
        fault = Fault(site.move, error) if place == site.part else None
        reasons = Counter[str]()
        for attempt in range(_TRIES):
            try:
                twins = _drawn(family, len(outline), drawn, fault, level, rng)
                if attempt < _TIDY_TRIES and not _is_tidy(twins, family.signed):
                    raise Redraw("untidy")
                if place < len(layout.parts) - 1 and not _can_be_carried(twins):
                    raise Redraw("no_link")
                if twins.right is not twins.wrong and not _is_one_method(twins, fault):
                    raise Redraw("other_method")
                drawn.append(twins)
                break
            except Redraw as redraw:
                reasons[redraw.reason] += 1
        else:
            raise Redraw(f"{family.name}_{reasons.most_common(1)[0][0]}")
    return drawn


def _drawn(
    family: Family,
    moves: int,
    earlier: Sequence[Twins],
    fault: Fault | None,
    level: int,
    rng: Random,
) -> Twins:
    before = (earlier[-1].right.answer, earlier[-1].wrong.answer) if earlier else None
    link = draw_link(before, family.takes, rng) if before and family.takes else None
    part, place = Part(family.name, rng.getrandbits(48), link), len(earlier)
    right = run(family, part, place, level, before and before[0])
    assert len(right.sheet.moves) == moves, f"{family.name} must always take {moves} moves"
    if fault and fault.error not in (move := right.sheet.moves[fault.move]).errors:
        slipping = [name for name, own in calculations(move).items() if can_slip(own, fault.error)]
        if not slipping:
            raise Redraw("error_does_not_apply")
        fault = fault._replace(quantity=rng.choice(slipping))
    if not fault and (not earlier or earlier[-1].right is earlier[-1].wrong):
        return Twins(part, right, right)
    wrong = run(family, part, place, level, before and before[1], fault)
    if right.answer.value == wrong.answer.value:
        raise Redraw("same_answer")
    if fault:
        meant, made = (_values(own.sheet, fault.move) for own in (right, wrong))
        if not made.keys() <= meant.keys() or made.items() <= meant.items():
            raise Redraw("no_wrong_value")
    return Twins(part, right, wrong)


def _is_one_method(twins: Twins, fault: Fault | None) -> bool:
    """Apart from the faulty move, the chains must differ only in their values."""
    _, right, wrong = twins
    later = fault.move + 1 if fault else 0
    return _problem(right) == _problem(wrong) and _method(right, later) == _method(wrong, later)


def _problem(own: Run) -> object:
    sheet = own.sheet
    return own.link, sheet.statement, sheet.question, [given.value for given in sheet.givens]


def _method(own: Run, first: int) -> object:
    return [[result.premise for result in move.results] for move in own.sheet.moves[first:]]


def _values(sheet: Sheet, move: int) -> dict[str, object]:
    return {own.quantity.constant: own.quantity.value for own in sheet.moves[move].results}


def _can_be_carried(twins: Twins) -> bool:
    """The next part words its link by the result's kind and sign, so the chains must share them."""
    right, wrong = twins.right.answer.value, twins.wrong.answer.value
    return type(right) is type(wrong) and (right < 0) == (wrong < 0)


def _is_tidy(twins: Twins, signed: bool) -> bool:
    _, right, wrong = twins
    meant, made = _results(right), _results(wrong)
    return all(own in meant and _look_alike(meant[own], made[own], signed) for own in made)


def _results(own: Run) -> dict[str, Real]:
    results = [result.quantity for move in own.sheet.moves for result in move.results]
    return {own.constant: own.value for own in results}


def _look_alike(one: Real, other: Real, signed: bool) -> bool:
    if one == other:
        return True
    if type(one) is not type(other) or not (signed or (one > 0) == (other > 0)):
        return False
    low, high = sorted(getattr(own, "denominator", 1) for own in (one, other))
    return high <= _MOST_UGLIER * low
