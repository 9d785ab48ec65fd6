"""The words of one puzzle as marks, in the letters of `synth.wording.connectives`."""

import re
from collections.abc import Iterator

from synth.domains.logic.puzzle import Puzzle
from synth.wording.connectives import (
    ANY,
    EVERY,
    LITERAL,
    NAME,
    PATTERNS,
    PRONOUN,
    SHARED,
    SUBJECTS,
    THAT_PERSON,
    leaves_predicate_alone,
)
from synth.wording.english import third_person, with_article
from synth.wording.reading import (
    MEANS,
    SO,
    Lexicon,
    Mark,
    kinds,
    phrase,
    require,
    tokens,
)

# The second half of "is tall and kind".
_BARE = "_"

_LEXICON = Lexicon(PATTERNS)
# What may stand between a subject and what is said of it.
_ADVERBS = {"also", "both", "indeed"}
_PREDICATE = re.compile(r"[PpQqt][sn]?m?e?[l_]|[Qq],?[wiexyt]|[Qq][:,]|P:")


class Words:
    """Turns a text about one puzzle into marks."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._names = {tuple(tokens(person.name)): [Mark(NAME, person)] for person in puzzle.people}
        member, noun = puzzle.member, puzzle.member.split()[-1]
        subjects = {
            EVERY: [f"every {member}", f"each {member}", f"whichever {member} you pick"],
            ANY: [f"any {member}", f"any given {member}", with_article(member)],
            THAT_PERSON: [f"that {member}", f"that {noun}"],
        }
        self._own = {phrase(text): [Mark(kind)] for kind in subjects for text in subjects[kind]}
        self._own |= {phrase(text): [Mark(ANY, "any")] for text in subjects[ANY][:2]}
        self._copular = set()
        for number, attribute in enumerate(puzzle.attributes, start=1):
            self._own |= _forms(number, attribute)
            if attribute.startswith("be "):
                self._copular.add(number)

    def marks(self, text: str) -> list[Mark]:
        """Every literal is checked to be said of its subject, and of nothing else."""
        marks = _LEXICON.marks(text, self._names, self._own)
        code = kinds(marks)
        for place, mark in enumerate(marks):
            if mark.kind in SUBJECTS:
                require(_PREDICATE.match(code, place), "unreadable", "a subject without a verb")
                because = mark.gap[-1:] == ("for",) and mark.kind in NAME + PRONOUN
                require(not because, "direction")
                require("there" not in mark.gap, "entity", "some, not all")
            if mark.kind == _BARE:
                joined = code[:place].endswith(("la", "lr")) and not mark.gap
                require(joined and marks[place - 2].value in self._copular, "unreadable", "no verb")
            if mark.kind in SHARED + _BARE:
                sentence = re.split(r"[.?;]", code[:place])[-1]
                require(_ADVERBS.issuperset(mark.gap), "unreadable", "words before a predicate")
                require(re.search("[PpQqt]", sentence), "entity", "a predicate without a subject")
                has_subject = re.search(r"[PpQqt][sn]?m?e?$", sentence)
                require(leaves_predicate_alone(marks[place + 1]), "content", "words after it")
                marks[place] = mark._replace(kind=LITERAL if has_subject else SHARED)
        return marks


def _forms(number: int, attribute: str) -> Iterator[tuple[tuple[str, ...], list[Mark]]]:
    """Each way to say or deny an attribute. Any other "not" is left over, and is refused."""
    verb, *rest = phrase(attribute)
    yes, no = [Mark(SHARED, number)], [Mark(SHARED, -number)]
    must = [Mark(MEANS), *yes]
    if verb == "be":
        starts = dict.fromkeys(("is", "are", "is also", "is indeed", "is both", "is either"), yes)
        starts |= dict.fromkeys(("is not", "are not", "is also not", "cannot be"), no)
        starts |= {"must be": must, "": [Mark(_BARE, number)]}
        for so in ("therefore", "thus"):
            starts |= {f"is {so}": [Mark(SO), *yes], f"is {so} not": [Mark(SO), *no]}
    elif verb == "can":
        starts = dict.fromkeys(("can", "can also", "is able to"), yes)
        starts |= dict.fromkeys(("cannot", "is unable to", "is not able to"), no)
    else:
        starts = {third_person(verb, True): yes, f"they {verb}": [Mark(THAT_PERSON), *yes]}
        starts |= {f"{aux} {verb}": yes for aux in ("does", "does indeed")}
        starts[f"must {verb}"] = must
        starts |= {f"{aux} not {verb}": no for aux in ("does", "do")}
    for start, marks in starts.items():
        yield (*start.split(), *rest), marks
