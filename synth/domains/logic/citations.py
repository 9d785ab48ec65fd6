"""A reference, or a note such as "shown above", must be true of what it stands beside."""

import re
from collections.abc import Sequence

from synth.domains.logic.puzzle import Fact, Puzzle, Step
from synth.domains.logic.wording import reference
from synth.wording.connectives import EARLIER, GIVEN, LATER, REFERENCE
from synth.wording.reading import Mark, kinds, require

_REFERENCE = re.compile(r"\b(?:rule|premise|fact|step) \d+")


def check_kept(original: str, rewrite: str) -> None:
    """Unnumbered notes may go, except one that points ahead, which is what shows the error."""
    before, after = (
        ({*_REFERENCE.findall(text.lower())}, bool(re.search(r"\b(below|later)\b", text)))
        for text in (original, rewrite)
    )
    require(before == after, "citation")


def check_true(
    puzzle: Puzzle, step: Step, index: int, marks: Sequence[Mark], conclusion: int
) -> None:
    code = kinds(marks).replace("l", "L")
    by_literal: dict[object, Fact] = {fact.literal: fact for fact in step.facts}
    facts = {
        place: by_literal[marks[place].value]
        for place, kind in enumerate(code)
        if kind == "L" and place != conclusion
    }
    for place, kind in enumerate(code):
        target = _target(marks, code, place)
        if kind == REFERENCE:
            cited = " ".join(str(marks[place].value).split()[:2])
            if cited == reference(puzzle, step.premise):
                beside = target < place or re.match(r"R[mS,]*K?L", code[place:])
                require(not (target in facts and beside), "citation", "a fact credited to the rule")
            else:
                require(target in facts and cited == _source(puzzle, facts[target]), "citation")
        elif kind in GIVEN + EARLIER + LATER and target in facts:
            for own in _covered(marks, code, place, target):
                require(own in facts and kind == _note(facts[own], index), "citation")
        elif kind in GIVEN + EARLIER + LATER:
            apart = target != conclusion or re.match("G[^L]*[.;sm].*L", code[place:])
            require(kind == GIVEN and apart, "citation")


def _target(marks: Sequence[Mark], code: str, place: int) -> int:
    """The literal just before a closing note, or else the next in the sentence; -1 for none."""
    before = re.search(r"L[,(RGEZ]*$", code[:place])
    attached = code[:place].endswith("L") and "with" not in marks[place].gap
    if before and (attached or re.match(r".(\)|,?[.;ascR])", code[place:])):
        return before.start()
    after = re.match(r".[^.;?LU]*L", code[place:])
    return place + after.end() - 1 if after else -1


def _covered(marks: Sequence[Mark], code: str, place: int, target: int) -> list[int]:
    """ "We are told that she swims and rows" speaks of two facts, and so does "(both given)"."""
    if "both" in marks[place].gap:
        return [target, code.rfind("L", 0, target)]
    if target > place and re.match(r"LaL[^(]", code[target:]):
        return [target, target + 2]
    return [target]


def _source(puzzle: Puzzle, fact: Fact) -> str:
    if fact.premise is not None:
        return reference(puzzle, fact.premise)
    return "" if fact.step is None else f"step {fact.step + 1}"


def _note(fact: Fact, index: int) -> str:
    return GIVEN if fact.step is None else EARLIER if fact.step < index else LATER
