"""Line-ups in SMT-LIB. Each thing is an Int, its place, under the name that an answer gives it."""

from synth.domains import parts
from synth.domains.ordering.clues import Clue
from synth.domains.ordering.puzzle import Lineup, Step
from synth.verifiers.answers import constant_for

_ASKED = "asked_place"


def posed(lineup: Lineup) -> parts.Problem:
    names, size = [*map(constant_for, lineup.things)], len(lineup.things)
    background = [*[f"(<= 1 {name} {size})" for name in names], f"(distinct {' '.join(names)})"]
    asked = [] if lineup.asked_place is None else [_ASKED]
    return parts.Problem(
        declarations="".join([f"(declare-const {name} Int)" for name in (*names, *asked)]),
        premises=[_premise(clue, names) for clue in lineup.clues],
        goal=_ASKED if lineup.asked_thing is None else names[lineup.asked_thing],
        background=background + [f"(= {name} {lineup.asked_place})" for name in asked],
        data=lineup,
        key=_structure(lineup),
    )


def claimed(lineup: Lineup, step: Step) -> parts.Step:
    name = constant_for(lineup.things[step.subject])
    options = [f"(= {name} {place})" for place in step.places]
    return parts.Step(
        rule="elimination" if step.clue is None else lineup.clues[step.clue].kind,
        claim=options[0] if len(options) == 1 else f"(or {' '.join(options)})",
        uses_premises=[] if step.clue is None else [step.clue],
        uses_steps=sorted([fact.step for fact in step.facts]),
        answer=lineup.answer(step) if step.final else None,
        data=step,
    )


def true_order(lineup: Lineup) -> str:
    places = zip(map(constant_for, lineup.things), lineup.places, strict=True)
    return f"(and {' '.join([f'(= {name} {place})' for name, place in places])})"


def _structure(lineup: Lineup) -> object:
    """The clues, with each thing known only by its place."""
    place: dict[int | None, int] = dict(enumerate(lineup.places))
    clues = [(c.kind, place[c.thing], place.get(c.other, 0), c.number) for c in lineup.clues]
    return len(place), sorted(clues), place.get(lineup.asked_thing), lineup.asked_place


def _premise(clue: Clue, names: list[str]) -> str:
    a, b, size, number = names[clue.thing], names[clue.other or 0], len(names), abs(clue.number)
    low, high = (b, a) if clue.number < 0 else (a, b)
    at_end = f"(or (= {a} 1) (= {a} {size}))"
    return {
        "from_end": f"(= {a} {number})" if clue.number > 0 else f"(= (- {size + 1} {a}) {number})",
        "offset": f"(= (+ {low} {number}) {high})",
        "before": f"(< {low} {high})",
        "apart": f"(or (= (+ {a} {number}) {b}) (= (+ {b} {number}) {a}))",
        "not_beside": f"(not (or (= (+ {a} 1) {b}) (= (+ {b} 1) {a})))",
        "at_end": at_end,
        "inside": f"(not {at_end})",
        "not_at": f"(not (= {a} {number}))",
    }[clue.kind]
