"""Statements are read without regard to word order. These refuse where it would have mattered."""

import re
from collections.abc import Hashable, Set
from itertools import pairwise

from synth.domains.word_problem.lexicon import NOUN, PERSON, VALUE
from synth.domains.wording.patterns import Mark, Marks, find, find_all, fits
from synth.domains.wording.reading import refuse, require

# What a statement may end with.
_LAST = f"({PERSON} | {NOUN} | {VALUE} | [facet total each])"
_BEFORE_A_VERB = {"also", "did", "only", "just"}
_PREPOSITIONS = {"to", "for", "with", "at", "on", "in"}
# The words without meaning that may stand inside a statement, and not only lead up to it.
_INSIDE = re.compile(
    r"(?:(?:the|an?|that|which|there|in|on|for|with|to|at|is|are|was|were|be|did|do|'s|also|all|of"
    r"|exactly|only|just|precisely|came|comes?|numbered|equals?|rate|get|(?:works|turns) out) )*"
)
_SIZES = {"greater", "higher", "larger", "lower", "smaller"}
_MONEY = {"earn", "charge", "pay", "profit", "costs", "off"}
_TIME = {"minute", "hour", "day", "week"}


def check_roles(marks: Marks) -> None:
    for place, (before, mark) in enumerate(pairwise([Mark("glue"), *marks])):
        word, earlier, later = "".join(mark.gap[-1:]), marks[:place], marks[place + 1 :]
        if mark.kind == "facet" and mark.value != "average":
            # Not "Ana was charged", "Ana left 5" or "we sold".
            active = _BEFORE_A_VERB.issuperset(mark.gap) and mark.value != "left"
            require(active if fits([before], PERSON) else word not in ("i", "we"), "direction")
        elif fits([mark], PERSON) and not find(later, "^ [good unit]"):
            # Not "sold to Ana", "bought from Ana" or "only Ana".
            given_by = before.value == "from" and not find(marks, "friend")
            require(not given_by and word not in {*_PREPOSITIONS, "only", "just"}, "direction")
        elif fits([mark], VALUE) and find(earlier, "facet"):
            # Not "sold for 12" or "picked from 12 boxes".
            margin = before.value == "by" and find(marks, "[more fewer] than")
            governed = word in _PREPOSITIONS - {"to"} or (before.kind == "from" and not margin)
            require(not governed or any(m.value == "off" for m in marks), "direction")
        elif mark.kind in ("more", "fewer"):
            # Not "90 minutes making more hats" or "50% larger hats".
            beside = find(earlier, f"({VALUE} | how_many) unit? $")
            sized = mark.value in _SIZES and find(later, "^ [good unit]")
            require((beside or find(later, "^ than .* from number $")) and not sized, "direction")
            refuse(later, "^ [good unit] than [number times]", "direction", "3 more hats than 5")
    refuse(marks, f"{PERSON} .* need_to", "commentary", "Ana needs to sell 5 hats.")
    # What leads up to a calculation is freer: "to find how many she sold, we get 3 + 4 = 7".
    first = find(marks, "calculation") or find(marks, f"{PERSON} | [friend good unit]")
    for mark in marks[first.end() :] if first else ():
        inside = _INSIDE.fullmatch("".join(f"{word} " for word in mark.gap))
        require(inside, "content", "words inside a statement")


def check_ending(marks: Marks) -> None:
    """Nothing trails a clause: not "at first", "too" or "I know"."""
    by_adding = "(comma? from operation)?"
    ending = f"({_LAST} | [daily more fewer]) how_many? {by_adding} unbracket? [stop question] $"
    require(find(marks, ending), "commentary", "a closing remark")
    refuse(marks, f"{PERSON} then | then comma? {PERSON}", "direction", "Then Ana sold 5 hats.")
    for found in find_all(marks, f"{_LAST} [stop comma semicolon question]"):
        trailing = " ".join(marks[found.end() - 1].gap)
        asked = trailing.endswith(("next", "next question"))
        require(asked or trailing in ("", "did", "was"), "content", "words after a statement")


def check_measure(marks: Marks, facets: Set[Hashable], nouns: Set[Hashable]) -> None:
    """ "How many" goes with things, "how much" with money, and "time" with days or minutes."""
    used = {mark.value for mark in marks if mark.kind == "how_many"}
    if facets & _MONEY or ("spend" in facets and not nouns & _TIME):
        prices = {"price"} if facets & {"charge", "pay", "off"} else set()
        fitting = {"how much", "amount", "what", "money"} | prices
    else:
        fitting = {"how many", "number", "what" if "number" in used else ""}
        fitting |= {"time"} if nouns & _TIME else set()
    require(used <= fitting, "content", "the wrong sort of quantity")
