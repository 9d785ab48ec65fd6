"""The words of one puzzle as marks.

A "predicate" says or denies an attribute, and is a "clause" where it has a subject of its own.
An "adjective" is the second half of "is tall and kind".
"""

from collections.abc import Iterator

from synth.domains.logic.puzzle import Puzzle
from synth.domains.wording.connectives import PATTERNS, leaves_predicate_alone
from synth.domains.wording.english import third_person, with_article
from synth.domains.wording.patterns import Mark, find, find_all, renamed
from synth.domains.wording.reading import Lexicon, phrase, require, tokens

SUBJECT = "[name pronoun every any that_person]"
_LEXICON = Lexicon(PATTERNS, "name clause predicate adjective rule")
# What may stand between a subject and what is said of it.
_ADVERBS = {"also", "both", "indeed"}
# "She therefore either", before "rows or swims".
_BEFORE_PREDICATE = f"{SUBJECT} [so then]? means? either?"
_SUBJECT_IN_USE = f"""
    {_BEFORE_PREDICATE} [predicate adjective]
  | [every any] comma? [who if either exactly_one at_least_one that_person]
  | [every any] [colon comma] | name colon
"""


class Words:
    """Turns a text about one puzzle into marks."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._names = {
            tuple(tokens(person.name)): [Mark("name", person)] for person in puzzle.people
        }
        member, noun = puzzle.member, puzzle.member.split()[-1]
        subjects = {
            "every": [f"every {member}", f"each {member}", f"whichever {member} you pick"],
            "any": [f"any {member}", f"any given {member}", with_article(member)],
            "that_person": [f"that {member}", f"that {noun}"],
        }
        self._own = {phrase(text): [Mark(kind)] for kind in subjects for text in subjects[kind]}
        self._own |= {phrase(text): [Mark("any", "any")] for text in subjects["any"][:2]}
        self._copular = set()
        for number, attribute in enumerate(puzzle.attributes, start=1):
            self._own |= _forms(number, attribute)
            if attribute.startswith("be "):
                self._copular.add(number)

    def marks(self, text: str) -> list[Mark]:
        """Every literal is checked to be said of its subject, and of nothing else."""
        marks = _LEXICON.marks(text, self._names, self._own)
        for place, mark in enumerate(marks):
            if find([mark], SUBJECT):
                in_use = find(marks[place:], f"^ ({_SUBJECT_IN_USE})")
                require(in_use, "unreadable", "a subject without a verb")
                because = mark.gap[-1:] == ("for",) and mark.kind in ("name", "pronoun")
                require(not because, "direction")
                require("there" not in mark.gap, "entity", "some, not all")
            if mark.kind == "adjective":
                joined = find(marks[:place], "predicate [and or] $") and not mark.gap
                require(joined and marks[place - 2].value in self._copular, "unreadable", "no verb")
            if mark.kind in ("predicate", "adjective"):
                has_subject = find(marks[:place], f"{SUBJECT} [^stop question semicolon]* $")
                require(_ADVERBS.issuperset(mark.gap), "unreadable", "words before a predicate")
                require(has_subject, "entity", "a predicate without a subject")
                require(leaves_predicate_alone(marks[place + 1]), "content", "words after it")
        marks = renamed(marks, "adjective", "predicate")
        for found in find_all(marks, f"{_BEFORE_PREDICATE} predicate"):
            marks[found.end() - 1] = marks[found.end() - 1]._replace(kind="clause")
        return marks


def _forms(number: int, attribute: str) -> Iterator[tuple[tuple[str, ...], list[Mark]]]:
    """Each way to say or deny an attribute. Any other "not" is left over, and is refused."""
    verb, *rest = phrase(attribute)
    yes, no = [Mark("predicate", number)], [Mark("predicate", -number)]
    must = [Mark("means"), *yes]
    if verb == "be":
        starts = dict.fromkeys(("is", "are", "is also", "is indeed", "is both", "is either"), yes)
        starts |= dict.fromkeys(("is not", "are not", "is also not", "cannot be"), no)
        starts |= {"must be": must, "": [Mark("adjective", number)]}
        for so in ("therefore", "thus"):
            starts |= {f"is {so}": [Mark("so"), *yes], f"is {so} not": [Mark("so"), *no]}
    elif verb == "can":
        starts = dict.fromkeys(("can", "can also", "is able to"), yes)
        starts |= dict.fromkeys(("cannot", "is unable to", "is not able to"), no)
    else:
        starts = {third_person(verb, True): yes, f"they {verb}": [Mark("that_person"), *yes]}
        starts |= {f"{aux} {verb}": yes for aux in ("does", "does indeed")}
        starts[f"must {verb}"] = must
        starts |= {f"{aux} not {verb}": no for aux in ("does", "do")}
    for start, marks in starts.items():
        yield (*start.split(), *rest), marks
