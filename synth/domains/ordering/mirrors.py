"""The line-up in which a misread clue would have been read rightly."""

from dataclasses import replace
from itertools import permutations

from synth.core.errors import Redraw
from synth.domains.ordering.errors import off_by_one, turned
from synth.domains.ordering.puzzle import Lineup, Move, Step, narrow

MIRRORED = ("reversed_relation", "wrong_end", "miscounted_places")
_MOST_PLACES_IN_WORDS = 4


def mirror(lineup: Lineup, right: Step, step: Step) -> Lineup:
    size = len(lineup.things)
    if step.clue is None or step.clue != right.clue or step.restates_clue:
        raise Redraw("no_mirror")
    clue = lineup.clues[step.clue]
    readings = [*turned(clue)] if clue.kind != "apart" else []
    readings += off_by_one(clue) if clue.kind != "before" else []
    for reading in readings:
        clues = [reading if own is clue else own for own in lineup.clues]
        # Made afresh, the step must come out the same, and need all that it cites.
        again = narrow(Move(step.subject, step.clue), clues, {f.thing: f for f in step.facts}, size)
        fits = again and (again.places, again.facts) == (step.places, step.facts)
        if not fits or abs(reading.number) > _MOST_PLACES_IN_WORDS:
            continue
        for places in permutations(range(1, size + 1)):
            if places[right.subject] not in right.places and all(
                own.holds(places[own.thing], places[own.other or 0], size) for own in clues
            ):
                return replace(lineup, clues=clues, places=list(places))
    raise Redraw("no_mirror")
