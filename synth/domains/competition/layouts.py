"""Which families make up a problem, and which of their moves share a step.

Layouts are drawn with no error in mind, and the odds of each error at each step are read off them.
So a chain's shape says nothing of where it goes wrong.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import accumulate, count, islice, pairwise
from random import Random
from typing import NamedTuple

from synth.core.errors import Redraw
from synth.domains.competition.expressions import Expr
from synth.domains.competition.families import Family, Part, run
from synth.domains.competition.sheet import LEVELS, Move
from synth.domains.competition.slips import slips_in
from synth.domains.parts import ErrorType

_TRIAL_RUNS, _MOST_DRAWS = 20, 2000
_LAYOUTS = 400
_MOST_MOVES_A_STEP = 3
# A step that cannot be wrong makes the others easier to suspect, so these are not the rule.
_OWN_PLAN, _OWN_CLOSING = 0.1, 0.05
_UNDERSTANDING = 0.5
# A problem seldom has another part only to be told in fuller steps.
_ODDS_OF_A_SPARE_MOVE = 0.65

# For each move of one run of a family, the errors that it could make.
Outline = tuple[tuple[str, ...], ...]


class Place(NamedTuple):
    part: int
    move: int


class Layout(NamedTuple):
    """A step with no moves is the plan, or the closing sentence."""

    parts: Sequence[tuple[Family, Outline]]
    steps: Sequence[Sequence[Place]]


class _Site(NamedTuple):
    """A move that can go wrong. `share` is its part of the step, among the moves that can."""

    layout: Layout
    place: Place
    errors: tuple[str, ...]
    share: float


def calculations(move: Move) -> dict[str, Expr]:
    """Those that it shows, which can therefore slip, by the constant that each gives."""
    return {own.quantity.constant: own.calculation for own in move.results if own.quantity.is_shown}


def possible_errors(move: Move) -> tuple[str, ...]:
    slips = {slip for own in calculations(move).values() for slip in slips_in(own)}
    return *dict.fromkeys(move.errors), *sorted(slips)


class Layouts:
    def __init__(self, families: Sequence[Family], error_types: Sequence[ErrorType]) -> None:
        self._families, self._types = families, {own.name: own for own in error_types}
        for method in self._sites, self._odds, self._running_odds, self._chances:
            setattr(self, method.__name__, cache(method))

    def odds(self, error: str, step: int, steps: int) -> float:
        return self._odds(step, steps).get(error, 0)

    def site(self, error: str, step: int, steps: int, chance: float) -> tuple[Layout, Place]:
        """The one that a `chance` from 0 to 1 picks, among those where the error can be made."""
        totals = self._running_odds(error, step, steps)
        site = self._sites(steps)[step][bisect(totals, chance * totals[-1])]
        return site.layout, site.place

    def _odds(self, step: int, steps: int) -> Mapping[str, float]:
        shares, odds = defaultdict[tuple[str, ...], float](float), defaultdict[str, float](float)
        for site in self._sites(steps)[step]:
            shares[site.errors] += site.share / _LAYOUTS
        for errors, share in shares.items():
            for error, chance in self._chances(errors, self._slip_weight).items():
                odds[error] += share * chance
        return odds

    def _running_odds(self, error: str, step: int, steps: int) -> list[float]:
        sites, weight = self._sites(steps)[step], self._slip_weight
        odds = (own.share * self._chances(own.errors, weight).get(error, 0) for own in sites)
        return list(accumulate(odds))

    def _sites(self, steps: int) -> list[list[_Site]]:
        """For each step, those of a fixed sample of layouts."""
        rng, found = Random(steps), [list[_Site]() for _ in range(steps)]
        tries = (self._layout(steps, rng) for _ in range(100 * _LAYOUTS))
        for layout in islice(filter(None, tries), _LAYOUTS):
            for sites, places in zip(found, layout.steps, strict=True):
                offers = [(own, layout.parts[own.part][1][own.move]) for own in places]
                offers = [(place, errors) for place, errors in offers if errors]
                sites += [_Site(layout, *offer, 1 / len(offers)) for offer in offers]
        return found

    def _layout(self, steps: int, rng: Random) -> Layout | None:
        has_plan = steps > 3 and rng.random() < _OWN_PLAN
        has_closing = steps > 4 and rng.random() < _OWN_CLOSING
        wanted = steps - has_plan - has_closing
        parts: list[tuple[Family, Outline]] = []
        places: list[Place] = []
        unused = [*self._families]
        while len(places) < wanted:
            (chosen,) = rng.choices(unused, [own.weight for own in unused])
            followers = [own for own in unused if own.takes and own is not chosen]
            unused = followers or [own for own in self._families if own.takes]
            outline = rng.choice(self._outlines[chosen.name])
            places += [Place(len(parts), move) for move in range(len(outline))]
            parts.append((chosen, outline))
        if parts[1:] and rng.random() > _ODDS_OF_A_SPARE_MOVE ** (len(places) - wanted):
            return None
        # A part starts a step. A move that only explains is joined to the next before any other is.
        joints = [index for index, place in enumerate(places) if place.move]
        rng.shuffle(joints)
        joints.sort(key=lambda i: bool(parts[places[i].part][1][places[i].move - 1]))
        starts = sorted({*range(len(places) + 1)} - {*joints[: len(places) - wanted]})
        groups = [places[start:end] for start, end in pairwise(starts)]
        if len(groups) != wanted or max(map(len, groups)) > _MOST_MOVES_A_STEP:
            return None
        return Layout(parts, [[]] * has_plan + groups + [[]] * has_closing)

    @cached_property
    def _outlines(self) -> dict[str, list[Outline]]:
        return {own.name: self._surveyed(own) for own in self._families}

    def _surveyed(self, own: Family) -> list[Outline]:
        outlines: list[Outline] = []
        for seed in islice(count(0, 10_000), _MOST_DRAWS):
            with suppress(Redraw):
                level = LEVELS[len(outlines) % len(LEVELS)]
                moves = run(own, Part(own.name, seed), 0, level, None).sheet.moves
                outlines.append(tuple(map(possible_errors, moves)))
            if len(outlines) == _TRIAL_RUNS:
                return outlines
        raise ValueError(f"the family {own.name} gives up nearly every problem that it draws")

    @cached_property
    def _slip_weight(self) -> float:
        """The weight of a move's slips at which half of all errors are ones of understanding."""
        moves = Counter(
            errors
            for own in self._outlines.values()
            for outline in own
            for errors in outline
            if errors
        )
        low, high = 0.05, 20.0
        for _ in range(10):
            weight = (low * high) ** 0.5
            share = sum(
                times * chance
                for errors, times in moves.items()
                for error, chance in self._chances(errors, weight).items()
                if self._types[error].understanding
            )
            low, high = (weight, high) if share > _UNDERSTANDING * moves.total() else (low, weight)
        return low

    def _chances(self, errors: tuple[str, ...], slip_weight: float) -> Mapping[str, float]:
        weights = {own: self._types[own].default_weight for own in errors}
        slips = {own: weights[own] for own in errors if not self._types[own].understanding}
        # Slips share one weight, so that a long calculation does not crowd out the ideas.
        weights |= {own: slip_weight * slips[own] / max(1, sum(slips.values())) for own in slips}
        return {own: weight / sum(weights.values()) for own, weight in weights.items()}
