"""Statements are read without regard to word order. These refuse where it would have mattered."""

import re
from collections.abc import Hashable, Sequence, Set
from itertools import pairwise

from synth.domains.word_problem.lexicon import FACET, FROM, HOW_MANY, PARTY, PEOPLE, PRONOUN
from synth.wording.reading import GLUE, Mark, kinds, require

_BEFORE_A_VERB = {"also", "did", "only", "just"}
_PREPOSITIONS = {"to", "for", "with", "at", "on", "in"}
# The words without meaning that may stand inside a statement, and not only lead up to it.
_INSIDE = re.compile(
    r"(?:(?:the|an?|that|which|there|in|on|for|with|to|at|is|are|was|were|be|did|do|'s|also|all|of"
    r"|exactly|only|just|precisely|came|comes?|numbered|equals?|rate|get|(?:works|turns) out) )*"
)
_MONEY = {"earn", "charge", "pay", "profit", "costs", "off"}
_TIME = {"minute", "hour", "day", "week"}


def check_roles(marks: Sequence[Mark]) -> None:
    """People do things: "Ana charged", and not "Ana was charged" or "sold to Ana"."""
    code = kinds(marks)
    for place, (before, mark) in enumerate(pairwise([Mark(GLUE), *marks])):
        if mark.kind == FACET and before.kind and before.kind in PEOPLE + PRONOUN:
            require(_BEFORE_A_VERB.issuperset(mark.gap) or mark.value == "average", "direction")
        if mark.kind in PEOPLE + PRONOUN and not re.match(".[gu]", code[place:]):
            given_by = before.kind == FROM and before.value == "from" and PARTY not in code
            require(not given_by and _PREPOSITIONS.isdisjoint(mark.gap[-1:]), "direction")
    require(not re.search("[Pp].*!", code), "commentary", "a plan, not a fact")
    # What leads up to a calculation is freer: "to find how many she sold, we get 3 + 4 = 7".
    first = re.search("=" if "=" in code else "[PpFgu]|$", code)
    for mark in marks[first.end() if first else 0 :]:
        inside = _INSIDE.fullmatch("".join(f"{word} " for word in mark.gap))
        require(inside, "content", "words inside a statement")


def check_ending(marks: Sequence[Mark]) -> None:
    """Nothing trails a clause: not "at first", "too" or "I know"."""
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
