"""The correct chain, drawn from its last claim back to its givens, before any premise is chosen."""

from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, count
from random import Random

from synth.domains.logic.quantified.moves import LOOKS, Binding, Look, Move, Pattern, match
from synth.domains.logic.quantified.statements import PEOPLE, Statement
from synth.domains.parts import Spec

_MOST_PEOPLE = 3
# Keeps a proof from being one long run of the same rule.
_REPEAT_WEIGHT = 0.35
_GIVEN_FORMS = ("fact", "related", "all", "some", "either")
_CASES = {look: sum(fact.form not in _GIVEN_FORMS for fact in look.facts) for look in LOOKS}
_CONCLUDING = {
    form: [look for look in LOOKS if look.claims[0].form == form]
    for form in {look.claims[0].form for look in LOOKS}
}


@dataclass
class Sketch:
    """`feeders` has, for each fact, the step that claims it, or None where it is given."""

    look: Look
    facts: list[Statement]
    claim: Statement
    feeders: list[int | None] = field(default_factory=list)


class Symbols:
    """Hands out attributes, relations and people."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._numbers = count(1)

    def fresh(self) -> int:
        return next(self._numbers) * (-1 if self._rng.random() < 0.5 else 1)

    def complete(self, patterns: tuple[Pattern, ...], binding: Binding) -> list[Statement]:
        """Fills the patterns, first adding to `binding` whatever it lacks."""
        for pattern in patterns:
            for variable, _ in pattern.variables:
                if variable in binding:
                    continue
                if variable in PEOPLE:
                    other = binding.get(PEOPLE.replace(variable, ""))
                    binding[variable] = self._rng.choice(
                        [person for person in range(_MOST_PEOPLE) if person != other]
                    )
                else:
                    # A spare operand is affirmed, so that "neither" and "not both" can take it.
                    binding[variable] = abs(self.fresh()) if variable == "X" else self.fresh()
        return [pattern.filled(binding) for pattern in patterns]

    def premises(
        self, look: Look, move: Move, facts: list[Statement], claim: Statement
    ) -> list[Statement] | None:
        """What the move must cite to lead from the facts to the claim, if it can."""
        binding = match((*look.facts, move.claim), (*facts, claim))
        if binding is None:
            return None
        premises = self.complete(move.premises, binding)
        return premises if all(premise.reads_well for premise in premises) else None


def outline(spec: Spec, general: bool, symbols: Symbols, rng: Random) -> list[Sketch] | None:
    """None at a dead end.

    With `general`, the last claim may be an "all" or a "some".
    """
    forms = ["fact"] * 4 + ["related"] + ["all", "some"] * 2 * general
    sketches: dict[int, Sketch] = {}
    # The facts that no step claims yet, as a stack, so that each case is finished before the next.
    waiting: list[tuple[Sketch, int]] = []
    for index in reversed(range(spec.steps)):
        if sketches:
            while len(waiting) > 1 and _may_be_given(*waiting[-1]) and rng.random() < 0.4:
                waiting.pop()
            if not waiting:
                return None
            user, place = waiting.pop()
            user.feeders[place], claim = index, user.facts[place]
        else:
            claim = None
        looks, totals = _looks(
            claim.form if claim else rng.choice(forms),
            index - sum([not _may_be_given(*fact) for fact in waiting]),
            sketches[index + 1].look.rule if sketches else None,
            bool(index and not waiting),
        )
        if not looks:
            return None
        (look,) = rng.choices(looks, cum_weights=totals)
        pattern = rng.choice(look.claims)
        binding = (claim and match([pattern], [claim])) or {}
        claim, *facts = symbols.complete((pattern, *look.facts), binding)
        sketches[index] = Sketch(look, facts, claim, [None] * len(facts))
        waiting += [(sketches[index], place) for place in range(len(facts))]
    if not all(_may_be_given(*fact) for fact in waiting):
        return None
    return [sketches[index] for index in range(spec.steps)]


@cache
def _looks(
    form: str, room: int, after: str | None, needs_facts: bool
) -> tuple[list[Look], list[float]]:
    """With running total weights. `after` is the next step's rule; `room`, the spare steps."""
    looks = [look for look in _CONCLUDING[form] if (after or look.fresh) and _CASES[look] <= room]
    looks = [look for look in looks if look.facts or not needs_facts]
    weights = (look.weight * (_REPEAT_WEIGHT if look.rule == after else 1) for look in looks)
    return looks, list(accumulate(weights))


def _may_be_given(sketch: Sketch, place: int) -> bool:
    return sketch.facts[place].form in _GIVEN_FORMS
