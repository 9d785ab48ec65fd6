"""A step of ordering, worked out by trying its thing in every place."""

from collections.abc import Sequence
from itertools import groupby, product

from synth.datasets.critiques.sentences import Line
from synth.domains.ordering.clues import Clue
from synth.domains.ordering.puzzle import Lineup, Step
from synth.domains.wording.english import NUMBER_WORDS


def argued(
    lineup: Lineup, steps: Sequence[Step], index: int, *, as_sound: bool
) -> tuple[list[Line], bool]:
    """Lines that end in the verdict `as_sound`, and whether that took no false statement."""
    step, board = steps[index], _Board(lineup, steps, index)
    left = [place for place in board.places if board.partners_places(place)]
    is_true = {*left}.issubset(step.places) == as_sound
    if not is_true:
        spare = [place for place in board.places if place not in step.places]
        left = [*step.places] if as_sound else sorted([*step.places[1:], spare[index % len(spare)]])
    who = lineup.things[step.subject]

    def about(slot: str, places: Sequence[int], **values: str) -> Line:
        return f"places.{slot}", {"who": who, "where": board.where(places), **values}

    lines = [about("all", board.places, count=NUMBER_WORDS[len(board.places)])]
    if step.subject in board.known:
        lines = [about("earlier", board.choices(step.subject))]
    excluded = [place for place in board.choices(step.subject) if place not in left]
    for (slot, values), places in groupby(excluded, board.obstacle):
        lines.append(about(slot, [*places], **values))
    if (partner := board.partner) is None:
        lines.append(about("fit", left))
    else:
        for place in left:
            beside = board.partners_places(place) or board.choices(partner)
            lines.append(about("fit_with", [place], clause=board.said(partner, beside[:1])))
    lines.append(("follows", {"claim": board.said(step.subject, left)}))
    if as_sound:
        return [*lines, about("kept", step.places)], is_true
    for fact in step.facts:
        if fact.places != steps[fact.step].places:
            lines.append(("places.recalled", {"clause": board.said(fact.thing, fact.places)}))
    if impossible := [place for place in step.places if place not in left]:
        return [*lines, about("impossible", impossible)], is_true
    return [*lines, about("left_out", [own for own in left if own not in step.places])], is_true


class _Board:
    """What the step's clue and the steps that it cites really say."""

    def __init__(self, lineup: Lineup, steps: Sequence[Step], index: int) -> None:
        self._lineup, self._step = lineup, steps[index]
        self._clue: Clue | None = None
        if self._step.clue is not None:
            self._clue = lineup.clues[self._step.clue]
        self.places = range(1, len(lineup.things) + 1)
        self.partner = self._clue.partner(self._step.subject) if self._clue else None
        self.known = {steps[own.step].subject: steps[own.step].places for own in self._step.facts}

    def choices(self, thing: int) -> Sequence[int]:
        return self.known.get(thing, self.places)

    def partners_places(self, place: int) -> list[int]:
        """Where the partner can be while the subject is here. Without a partner, this place."""
        subject, partner = self._step.subject, self.partner
        if place not in self.choices(subject):
            return []
        others = [own for thing, own in self.known.items() if thing not in (subject, partner)]
        return [
            beside
            for beside in ([place] if partner is None else self.choices(partner))
            if self._allows(place, beside)
            and any(
                len({place, beside, *rest}) == len({place, beside}) + len(rest)
                for rest in product(*others)
            )
        ]

    def obstacle(self, place: int) -> tuple[str, dict[str, str]]:
        """Why the subject cannot be here."""
        for thing, places in self.known.items():
            if places == (place,) and thing != self._step.subject:
                return "taken", {"other": self._lineup.things[thing]}
        if self._step.clue is None:
            return "crowded", {}
        ref, partner = f"clue {self._step.clue + 1}", self.partner
        if partner is None:
            return ("crowded", {}) if self._allows(place, place) else ("break", {"ref": ref})
        if needed := [own for own in self.places if self._allows(place, own)]:
            return "break_with", {"ref": ref, "clause": self.said(partner, needed)}
        return "break", {"ref": ref}

    def said(self, thing: int, places: Sequence[int]) -> str:
        return f"{self._lineup.things[thing]} is {self.where(places)}"

    def where(self, places: Sequence[int]) -> str:
        *first, last = map(str, places)
        numbers = f"{', '.join(first)} or {last}" if first else last
        return f"{self._lineup.axis.preposition} {self._lineup.axis.unit} {numbers}"

    def _allows(self, place: int, beside: int) -> bool:
        clue, size = self._clue, len(self.places)
        if not clue or self.partner is None:
            return not clue or clue.holds(place, 0, size)
        own, other = (place, beside) if clue.thing == self._step.subject else (beside, place)
        return place != beside and clue.holds(own, other, size)
