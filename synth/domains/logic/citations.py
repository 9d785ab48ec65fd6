"""A reference, or a note such as "shown above", must be true of what it stands beside."""

import re

from synth.domains.logic.puzzle import Fact, Puzzle, Step
from synth.domains.logic.wording import reference
from synth.domains.wording.patterns import Marks, find, places
from synth.domains.wording.reading import references, require


def check_kept(original: str, rewrite: str) -> None:
    """Unnumbered notes may go, except one that points ahead, which is what shows the error."""
    before, after = (
        ({*references(text)}, bool(re.search(r"\b(below|later)\b", text)))
        for text in (original, rewrite)
    )
    require(before == after, "citation")


def check_true(puzzle: Puzzle, step: Step, index: int, marks: Marks, conclusion: int) -> None:
    by_literal: dict[object, Fact] = {fact.literal: fact for fact in step.facts}
    facts = {p: by_literal[marks[p].value] for p in places(marks, "clause") if p != conclusion}
    for place in places(marks, "reference", "given", "earlier", "later"):
        kind, target, onward = marks[place].kind, _target(marks, place), marks[place:]
        if kind == "reference":
            cited = " ".join(str(marks[place].value).split()[:2])
            if cited == reference(puzzle, step.premise):
                beside = target < place or find(onward, "^ . [means says comma]* we_know? clause")
                require(not (target in facts and beside), "citation", "a fact credited to the rule")
            else:
                require(target in facts and cited == _source(puzzle, facts[target]), "citation")
        elif target in facts:
            for own in _covered(marks, place, target):
                require(own in facts and kind == _note(facts[own], index), "citation")
        else:
            # The rule is given, but the conclusion is not.
            apart = find(onward, "^ [^clause]* [stop semicolon so means] .* clause")
            require(kind == "given" and (target != conclusion or apart), "citation")


def _target(marks: Marks, place: int) -> int:
    """The clause just before a closing note, or else the next in the sentence; -1 for none."""
    before = find(marks[:place], "clause [comma bracket reference given earlier later]* $")
    attached = find(marks[:place], "clause $") and "with" not in marks[place].gap
    closing = find(marks[place:], "^ . (unbracket | comma? [stop semicolon and so but reference])")
    if before and (attached or closing):
        return before.start()
    after = find(marks[place:], "^ . [^stop semicolon question clause rule]* clause")
    return place + after.end() - 1 if after else -1


def _covered(marks: Marks, place: int, target: int) -> list[int]:
    """ "We are told that she swims and rows" speaks of two facts, and so does "(both given)"."""
    if "both" in marks[place].gap:
        return [target, max(places(marks[:target], "clause"), default=-1)]
    if target > place and find(marks[target:], "^ clause and clause [^bracket]"):
        return [target, target + 2]
    return [target]


def _source(puzzle: Puzzle, fact: Fact) -> str:
    if fact.premise is not None:
        return reference(puzzle, fact.premise)
    return "" if fact.step is None else f"step {fact.step + 1}"


def _note(fact: Fact, index: int) -> str:
    return "given" if fact.step is None else "earlier" if fact.step < index else "later"
