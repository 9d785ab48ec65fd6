"""A world in which some statements are true, by a plain search over clauses.

Z3's models depend on what its context was asked before, and a new context costs more than all the
rest of a pair. The verifier checks what is found here.
"""

from collections.abc import Sequence
from itertools import product

from synth.domains.first_order.syntax import QUANTIFIERS, Formula, substituted

MOST_CHOICES = 600

# An atom, and the value that satisfies the clause.
Clause = tuple[tuple[str, bool], ...]


def clauses(
    formula: Formula, true: bool, everyone: Sequence[str], witness: str
) -> list[list[tuple[Formula, bool]]]:
    """The formula, or else its denial, in clauses. Its one "some" is taken to be `witness`."""
    operator, *operands = formula
    if operator == "atom":
        return [[(formula, true)]]
    if operator in QUANTIFIERS:
        cases = everyone if (operator == "all") == true else [witness]
        bodies = (substituted(formula[2], {formula[1]: case}) for case in cases)
        return [clause for body in bodies for clause in clauses(body, true, everyone, witness)]
    flipped = [operator in ("not", "implies") and not place for place in range(len(operands))]
    sides = [
        clauses(f, true != flip, everyone, witness)
        for f, flip in zip(operands, flipped, strict=True)
    ]
    if operator == "not" or (operator == "and") == true:
        return [clause for side in sides for clause in side]
    return [[literal for clause in picked for literal in clause] for picked in product(*sides)]


def satisfying(wanted: Sequence[Clause]) -> dict[str, bool] | None:
    """Values for enough atoms to satisfy every clause, or None if none are found soon."""
    threatened: dict[tuple[str, bool], list[Clause]] = {}
    for clause in wanted:
        for atom, value in clause:
            threatened.setdefault((atom, not value), []).append(clause)

    def assumed(world: dict[str, bool], literal: tuple[str, bool]) -> dict[str, bool] | None:
        """The world with this literal and all that it forces."""
        world, forced = dict(world), [literal]
        while forced:
            atom, value = literal = forced.pop()
            if atom in world:
                if world[atom] != value:
                    return None
                continue
            world[atom] = value
            for clause in threatened.get(literal, ()):
                left = [own for own in clause if world.get(own[0], own[1]) == own[1]]
                if len(left) < 2:
                    if not left:
                        return None
                    forced += left
        return world

    # Short clauses come first, so that the choices left for last seldom have to be taken back.
    ordered = sorted(wanted, key=len)
    stack: list[tuple[dict[str, bool], int, tuple[str, bool] | None]] = [({}, 0, None)]
    for _ in range(MOST_CHOICES):
        if not stack:
            break
        before, start, choice = stack.pop()
        if (world := assumed(before, choice) if choice else before) is None:
            continue
        for place in range(start, len(ordered)):
            if not any(world.get(atom) == value for atom, value in ordered[place]):
                stack += [(world, place, own) for own in ordered[place] if own[0] not in world]
                break
        else:
            return world
    return None
