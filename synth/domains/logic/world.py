"""Premises under construction, with a world that keeps them all true."""

from collections.abc import Sequence
from random import Random

from synth.core.errors import Redraw
from synth.core.seeding import shuffled
from synth.domains.logic.puzzle import Premise
from synth.domains.logic.rules import SHAPES, Move

MAX_OTHERS = 2
_SEARCH_LIMIT = 200


class World:
    """Every wrong claim is false here, so this is also the error's countermodel.

    The `open_attribute` is one that the premises must allow to be true and to be false.
    """

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.premises: list[Premise] = []
        self._places: dict[Premise, int] = {}
        self.values: dict[int, bool] = {}
        self.open_attribute: int | None = None
        self.others = 0

    def fresh(self, true: bool) -> int:
        """A literal of a new attribute, with a polarity that says nothing."""
        attribute, positive = len(self.values) + 1, self.rng.random() < 0.5
        self.values[attribute] = positive == true
        return attribute if positive else -attribute

    def is_true(self, literal: int) -> bool:
        return self.values[abs(literal)] == (literal > 0)

    def add(self, premise: Premise) -> int:
        place = self._places.setdefault(premise, len(self.premises))
        self.premises[place : place + 1] = [premise]
        return place

    def add_fact(self, literal: int, person: int = 0) -> int:
        return self.add(Premise("fact", (literal,), person))

    def someone_else(self) -> int:
        if not self.others or (self.others < MAX_OTHERS and self.rng.random() < 0.25):
            self.others += 1
            return self.others
        return self.rng.randint(1, self.others)

    def rule(self, move: Move, facts: Sequence[int], claim: int, person: int | None) -> Premise:
        """The rule by which `move` leads from `facts` to `claim`. A spare operand is new."""
        placed = {move.target: claim if move.value is not False else -claim}
        for (place, value), fact in zip(move.known, shuffled(facts, self.rng), strict=True):
            placed[place] = fact if value else -fact
        literals = [
            placed.get(place) or self.fresh(self.rng.random() < 0.5)
            for place in range(SHAPES[move.shape].size)
        ]
        return Premise(move.shape, tuple(literals), person)

    def admits(self, rule: Premise, spare: int | None) -> bool:
        """Whether the rule is true here, if need be by changing its spare operand."""
        if self._holds(rule):
            return True
        if spare is not None:
            self.values[abs(spare)] ^= True
        return self._holds(rule)

    def plant(
        self, moves: Sequence[Move], facts: Sequence[int], claim: int, person: int | None
    ) -> int | None:
        """Add a true rule that leads from `facts` to `claim` by one of `moves`, if there is one."""
        attributes = len(self.values)
        for move in shuffled(moves, self.rng):
            rule = self.rule(move, facts, claim, person)
            if self.admits(rule, spare_operand(rule, [*facts, claim])):
                return self.add(rule)
            self.values.pop(attributes + 1, None)
        return None

    def must_plant(
        self, moves: Sequence[Move], facts: Sequence[int], claim: int, person: int | None
    ) -> int:
        index = self.plant(moves, facts, claim, person)
        if index is None:
            raise Redraw("no_true_rule")
        return index

    def world_of(self, person: int) -> dict[int, bool]:
        """Values that satisfy all that is said of another person, by a short search from ours."""
        premises = [premise for premise in self.premises if premise.person in (None, person)]
        values = dict(self.values)
        for premise in premises:
            if premise.shape == "fact":
                values[abs(premise.literals[0])] = premise.literals[0] > 0
        fixed = {abs(premise.literals[0]) for premise in premises if premise.shape == "fact"}
        stack = [(values, fixed)]
        for _ in range(_SEARCH_LIMIT):
            if not stack:
                break
            values, fixed = stack.pop()
            broken = next((premise for premise in premises if not premise.holds(values)), None)
            if broken is None:
                return values
            for attribute in map(abs, broken.literals):
                if attribute not in fixed:
                    stack.append(
                        ({**values, attribute: not values[attribute]}, {*fixed, attribute})
                    )
        raise Redraw("no_world_for_others")

    def _holds(self, rule: Premise) -> bool:
        either = self.open_attribute
        return rule.holds(self.values) and (
            either is None or rule.holds({**self.values, either: not self.values[either]})
        )


def spare_operand(rule: Premise, used: Sequence[int]) -> int | None:
    return next((own for own in rule.literals if own not in used and -own not in used), None)
