"""The clauses of a step, for the guard that keeps them."""

from collections.abc import Sequence
from functools import cache, partial

from synth.domains.ordering.puzzle import Lineup, Step
from synth.domains.ordering.wording import SLOTS, clue_clause, place_clause
from synth.domains.wording.clauses import Clause, ClauseGuard, Parts
from synth.domains.wording.phrasebook import Phrasebook, every_way
from synth.templates import BUILT_IN


def guard(lineup: Lineup) -> ClauseGuard:
    return ClauseGuard(partial(_parts, lineup))


def _parts(lineup: Lineup, step: Step) -> Parts:
    def placed(thing: int, places: Sequence[int]) -> Clause:
        who = lineup.things[thing]
        wordings = every_way(_phrasebook(), partial(place_clause, lineup, places, who))
        return Clause(wordings, who, lineup.pronouns[thing])

    quoted = None
    if step.clue is not None and step.restates_clue:
        clue = lineup.clues[step.clue]
        who = lineup.things[clue.thing]
        wordings = every_way(_phrasebook(), partial(clue_clause, lineup, clue, who))
        quoted = Clause(wordings, who, lineup.pronouns[clue.thing], alone=clue.other is None)
    facts = [placed(fact.thing, fact.places) for fact in step.facts]
    return Parts(facts, placed(step.subject, step.places), quoted)


@cache
def _phrasebook() -> Phrasebook:
    return Phrasebook([BUILT_IN / "ordering/problem.j2"], SLOTS, reserved=False)
