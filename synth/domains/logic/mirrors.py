"""The puzzle in which a misquotation would have been right."""

from dataclasses import replace

from synth.core.errors import Redraw
from synth.domains.countermodels import find_model
from synth.domains.logic import formal
from synth.domains.logic.puzzle import Premise, Puzzle, Step

MIRRORED = ("misquoted_fact", "misquoted_rule")


def mirror(puzzle: Puzzle, right: Step, step: Step) -> Puzzle:
    premises = list(puzzle.premises)
    if step.premise != right.premise:
        raise Redraw("no_mirror")
    premises[step.premise] = step.rule
    for fact in step.facts:
        if fact.premise is not None:
            premises[fact.premise] = Premise("fact", (fact.literal,), 0)
    changed = replace(puzzle, premises=premises)
    theory = formal.posed(changed)
    denial = [f"(not {formal.claimed(changed, right).claim})"] if right.settled else []
    if not (model := find_model(theory.declarations, [*theory.premises, *denial])):
        raise Redraw("no_mirror")
    worlds = [
        [-abs(own) if f"(not p{person}_a{abs(own)})" in model else abs(own) for own in world]
        for person, world in enumerate(puzzle.worlds)
    ]
    return replace(changed, worlds=worlds)
