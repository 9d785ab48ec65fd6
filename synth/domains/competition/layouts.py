"""Which families make up a problem, and which of their moves share a step.

Layouts are drawn with no error in mind, and the odds of each error at each step are read off them.
So a chain's shape says nothing of where it goes wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import count, islice, pairwise
from random import Random
from typing import NamedTuple

from synth.core.errors import Redraw
from synth.domains.competition.expressions import Expr
from synth.domains.competition.families import Family, Part, run
from synth.domains.competition.sheet import LEVELS, Move
from synth.domains.competition.slips import SLIPS, slips_in
from synth.domains.parts import ErrorType

_TRIAL_RUNS, _MOST_DRAWS = 20, 2000
_LAYOUTS = 300
_MOST_MOVES_A_STEP = 3
# A long chain may have a step for its plan and one for its close. These cannot be wrong, which
# makes the rest easier to suspect, so they are not the rule.
_LEAST_FRAMED, _ODDS_OF_A_FRAME = 7, 0.08
# Only the longer families can fill the longer chains, so the others get most of the short ones.
_ODDS_OF_A_SPARE_MOVE = 0.5
_UNDERSTANDING = 0.5
_LEAST_ODDS_OF_A_SLIP = 0.3

# The errors that a move or a step could make.
Offer = tuple[str, ...]
# One for each move of a run of a family.
Outline = tuple[Offer, ...]


class Place(NamedTuple):
    part: int
    move: int


class Layout(NamedTuple):
    """A step with no moves is the plan, or the closing sentence."""

    parts: Sequence[tuple[Family, Outline]]
    steps: Sequence[Sequence[Place]]

    def errors(self, place: Place) -> Offer:
        return self.parts[place.part][1][place.move]


def calculations(move: Move) -> dict[str, Expr]:
    """Those that it shows, which can therefore slip, by the constant that each gives."""
    return {own.quantity.constant: own.calculation for own in move.results if own.quantity.is_shown}


def possible_errors(move: Move) -> Offer:
    slips = {slip for own in calculations(move).values() for slip in slips_in(own)}
    return *dict.fromkeys(move.errors), *sorted(slips)


def _common(offers: Sequence[Offer]) -> list[Offer]:
    """One move's offers without its rare slips, whose few numbers would take many draws to find."""
    runs = Counter(error for offer in offers for error in offer)
    rare = {own.name for own in SLIPS if runs[own.name] < _LEAST_ODDS_OF_A_SLIP * len(offers)}
    return [tuple([error for error in offer if error not in rare]) for offer in offers]


class Layouts:
    def __init__(self, families: Sequence[Family], error_types: Sequence[ErrorType]) -> None:
        self._families, self._types = families, {own.name: own for own in error_types}
        for method in self._sample, self._offers, self._odds, self._chances, self._weight:
            setattr(self, method.__name__, cache(method))

    def odds(self, error: str, step: int, steps: int) -> float:
        return sum(self._odds(step, steps).get(error, {}).values())

    def site(self, error: str, step: int, steps: int, rng: Random) -> tuple[Layout, Place]:
        """One of those where the error can be made."""
        odds = self._odds(step, steps)[error]
        (offer,) = rng.choices([*odds], [*odds.values()])
        layout = rng.choice(self._offers(step, steps)[offer])
        places = [own for own in layout.steps[step] if error in layout.errors(own)]
        return layout, rng.choice(places)

    def _odds(self, step: int, steps: int) -> Mapping[str, Mapping[Offer, float]]:
        """For each error, the chance that this step has each offer and takes that error from it."""
        odds = defaultdict[str, dict[Offer, float]](dict)
        for offer, layouts in self._offers(step, steps).items():
            for error, chance in self._chances(offer, self._slip_weight).items():
                odds[error][offer] = chance * len(layouts) / _LAYOUTS
        return odds

    def _offers(self, step: int, steps: int) -> Mapping[Offer, list[Layout]]:
        """The layouts that can go wrong at this step, by the errors that it can make."""
        offers = defaultdict(list)
        for layout in self._sample(steps):
            if errors := {own for place in layout.steps[step] for own in layout.errors(place)}:
                offers[tuple(sorted(errors))].append(layout)
        return offers

    def _sample(self, steps: int) -> list[Layout]:
        rng = Random(steps)
        tries = (self._layout(steps, rng) for _ in range(100 * _LAYOUTS))
        return [*islice(filter(None, tries), _LAYOUTS)]

    def _layout(self, steps: int, rng: Random) -> Layout | None:
        is_framed = steps >= _LEAST_FRAMED and rng.random() < _ODDS_OF_A_FRAME
        frame: list[list[Place]] = [[]] if is_framed else []
        wanted = steps - 2 * len(frame)
        parts: list[tuple[Family, Outline]] = []
        places: list[Place] = []
        for family in self._chosen(wanted, rng):
            outline = rng.choice(self._outlines[family])
            places += [Place(len(parts), move) for move in range(len(outline))]
            parts.append((family, outline))
        if parts[1:] and rng.random() > _ODDS_OF_A_SPARE_MOVE ** (len(places) - wanted - 1):
            return None
        # A part starts a step. A move that can hardly go wrong is the first to join another.
        weights = [self._weight(parts[part][1][move]) for part, move in places]
        joints = [index for index, place in enumerate(places) if place.move]
        rng.shuffle(joints)
        joints.sort(key=lambda index: min(weights[index - 1 : index + 1]))
        starts = sorted({*range(len(places) + 1)} - {*joints[: len(places) - wanted]})
        groups = [places[start:end] for start, end in pairwise(starts)]
        if len(groups) != wanted or max(map(len, groups)) > _MOST_MOVES_A_STEP:
            return None
        return Layout(parts, frame + groups + frame)

    def _chosen(self, wanted: int, rng: Random) -> list[Family]:
        """One family with moves enough for so many steps, or else several in a row."""
        moves = {own: len(outlines[0]) for own, outlines in self._outlines.items()}
        if enough := [own for own in moves if moves[own] >= wanted]:
            odds = [own.weight * _ODDS_OF_A_SPARE_MOVE ** moves[own] for own in enough]
            return rng.choices(enough, odds)
        chosen, unused = list[Family](), [*moves]
        while sum(moves[own] for own in chosen) < wanted:
            chosen += rng.choices(unused, [own.weight for own in unused])
            followers = [own for own in moves if own.takes]
            unused = [own for own in followers if own not in chosen] or followers
        return chosen

    @cached_property
    def _outlines(self) -> dict[Family, list[Outline]]:
        return {own: self._surveyed(own) for own in self._families}

    def _surveyed(self, own: Family) -> list[Outline]:
        outlines: list[Outline] = []
        for seed in islice(count(0, 10_000), _MOST_DRAWS):
            with suppress(Redraw):
                level = LEVELS[len(outlines) % len(LEVELS)]
                moves = run(own, Part(own.name, seed), 0, level, None).sheet.moves
                outlines.append(tuple(map(possible_errors, moves)))
            if len(outlines) == _TRIAL_RUNS:
                return [*zip(*map(_common, zip(*outlines, strict=True)), strict=True)]
        raise ValueError(f"the family {own.name} gives up nearly every problem that it draws")

    @cached_property
    def _slip_weight(self) -> float:
        """The weight of a step's slips at which half of all errors are ones of understanding."""
        offered = Counter[Offer]()
        for steps in 4, 5, 6:
            for step in range(steps):
                offers = self._offers(step, steps)
                offered.update({errors: len(own) for errors, own in offers.items()})
        low, high = 0.1, 10.0
        for _ in range(10):
            weight = (low * high) ** 0.5
            excess = sum(
                times * chance * (self._types[error].understanding - _UNDERSTANDING)
                for offer, times in offered.items()
                for error, chance in self._chances(offer, weight).items()
            )
            low, high = (weight, high) if excess > 0 else (low, weight)
        return low

    def _weight(self, offer: Offer) -> float:
        """Under 1 if it holds only errors that are kept rare, since their look betrays them."""
        return min(1, sum(self._types[own].default_weight for own in offer))

    def _chances(self, errors: Offer, slip_weight: float) -> Mapping[str, float]:
        weights = {own: self._types[own].default_weight for own in errors}
        slips = sum(weights[own] for own in errors if not self._types[own].understanding)
        for own in errors:
            if not self._types[own].understanding:
                # Slips share one weight, so that a long calculation does not crowd out the ideas.
                weights[own] *= slip_weight / max(1, slips)
            elif weights[own] < 1:
                # What is kept rare stays rarer than a slip.
                weights[own] *= min(1, slip_weight)
        scale = self._weight(errors) / sum(weights.values())
        return {own: scale * weight for own, weight in weights.items()}
