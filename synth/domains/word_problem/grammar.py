"""Statements are read without regard to word order. These refuse where it would have mattered."""

import re
from collections.abc import Hashable, Sequence, Set
from itertools import pairwise

from synth.domains.word_problem.lexicon import (
    CALCULATION,
    FACET,
    FEWER,
    FROM,
    HOW_MANY,
    MORE,
    NUMBER,
    PARTY,
    PEOPLE,
    PRONOUN,
)
from synth.wording.reading import GLUE, Mark, kinds, require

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


def check_roles(marks: Sequence[Mark]) -> None:
    code = kinds(marks)
    for place, (before, mark) in enumerate(pairwise([Mark(GLUE), *marks])):
        after_person, word = before.kind in (PEOPLE, PRONOUN), "".join(mark.gap[-1:])
        if mark.kind == FACET and mark.value != "average":
            # Not "Ana was charged", "Ana left 5" or "we sold".
            active = _BEFORE_A_VERB.issuperset(mark.gap) and mark.value != "left"
            require(active if after_person else word not in ("i", "we"), "direction")
        elif mark.kind in (PEOPLE, PRONOUN) and not re.match(".[gu]", code[place:]):
            # Not "sold to Ana", "bought from Ana" or "only Ana".
            given_by = before.value == "from" and PARTY not in code
            require(not given_by and word not in {*_PREPOSITIONS, "only", "just"}, "direction")
        elif mark.kind in (NUMBER, CALCULATION) and re.search("v", code[:place]):
            # Not "sold for 12" or "picked from 12 boxes".
            margin = before.value == "by" and re.search("[+-]t", code)
            governed = word in _PREPOSITIONS - {"to"} or (before.kind == FROM and not margin)
            require(not governed or any(m.value == "off" for m in marks), "direction")
        elif mark.kind in (MORE, FEWER):
            # Not "90 minutes making more hats" or "50% larger hats".
            beside = re.search("[N=H]u?$", code[:place]) or re.match(".t.*fN$", code[place:])
            sized = mark.value in _SIZES and re.match(".[gu]", code[place:])
            split = re.match(".[gu]t[Nx]", code[place:])
            require(beside and not (sized or split), "direction")
    require(not re.search("[Pp].*!", code), "commentary", "a plan, not a fact")
    # What leads up to a calculation is freer: "to find how many she sold, we get 3 + 4 = 7".
    first = re.search("=" if "=" in code else "[PpFgu]|$", code)
    for mark in marks[first.end() if first else 0 :]:
        inside = _INSIDE.fullmatch("".join(f"{word} " for word in mark.gap))
        require(inside, "content", "words inside a statement")


def check_ending(marks: Sequence[Mark]) -> None:
    """Nothing trails a clause: not "at first", "too" or "I know"."""
    code = kinds(marks)
    require(re.search(r"[PpFghuNvTeD=+-]H?(,?fo)?\)?[.?]$", code), "commentary", "a closing remark")
    require(not re.search("[Pp]n|n,?[Pp]", code), "direction", "a later event, not a conclusion")
    for before, mark in pairwise(marks):
        if before.kind in "PpFghuNvTe=" and mark.kind in ".,;?":
            trailing = " ".join(mark.gap)
            asked = trailing.endswith(("next", "next question"))
            require(asked or trailing in ("", "did", "was"), "content", "words after a statement")


def check_measure(marks: Sequence[Mark], facets: Set[Hashable], nouns: Set[Hashable]) -> None:
    """ "How many" goes with things, "how much" with money, and "time" with days or minutes."""
    used = {mark.value for mark in marks if mark.kind == HOW_MANY}
    if facets & _MONEY or ("spend" in facets and not nouns & _TIME):
        prices = {"price"} if facets & {"charge", "pay", "off"} else set()
        fitting = {"how much", "amount", "what", "money"} | prices
    else:
        fitting = {"how many", "number", "what" if "number" in used else ""}
        fitting |= {"time"} if nouns & _TIME else set()
    require(used <= fitting, "content", "the wrong sort of quantity")
