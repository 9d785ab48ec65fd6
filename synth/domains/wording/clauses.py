"""A guard for steps that are made of whole clauses, each of which must come back as it was.

A model may reorder the clauses and change all that links them. The problem is not reworded.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, NamedTuple

from synth.domains.wording import inference
from synth.domains.wording.connectives import PATTERNS, leaves_predicate_alone
from synth.domains.wording.patterns import Mark, Marks, find, find_all, places, renamed, without
from synth.domains.wording.reading import BaseGuard, Lexicon, phrase, references, refuse, require

_LEXICON = Lexicon(
    [
        ("so", r"(by|through) (a process of |process of )?elimination"),
        ("glue", r"in (that|this) case|reading it through|elimination(?= shows| gives| means)"),
        ("glue", r"learn(?= from)|these two facts"),
        ("either_way", r"in either case|in both cases|either way"),
        ("refused", r"(rule|premise|clue) \d+ follows"),
        ("and", r"and(?= at least one)"),
        *PATTERNS,
    ],
    "clause rule supposed fact claim",
)
_THAT = ("", "that")
_TAKE = ("take", "consider", "stay with", "keep to", "continue with", "in", "still in")
_SUPPOSING = [
    " ".join(words)
    for choices in (
        (("", "still", "again", "let us", "let me", "now", "we"), ("suppose", "assume"), _THAT),
        (("keep assuming", "we are still assuming", "continue to assume"), _THAT),
        (_TAKE, ("the case",), ("where", "in which", "that")),
    )
    for words in product(*choices)
]
_SYNONYMS = {" must be ": " has to be ", ", then ": ", ", "(or both)": "or both"}
_OUTSIDE_A_CLAUSE = f"{inference.CONNECTIVE} | [pronoun every any that_person later either_way]"


@dataclass(frozen=True)
class Clause:
    """`subject` opens each wording, and `pronoun` may stand for it if it is `alone` in them."""

    wordings: Sequence[str]
    subject: str = ""
    pronoun: str = ""
    alone: bool = True
    given: bool = False


@dataclass(frozen=True)
class Parts:
    """What a step says. Unless it is `settled`, it says that its claim is left open."""

    facts: Sequence[Clause]
    claim: Clause
    quoted: Clause | None = None
    supposed: Clause | None = None
    closes_cases: bool = False
    settled: bool = True


class ClauseGuard(BaseGuard):
    def __init__(self, parts_of: Callable[[Any], Parts]) -> None:
        self._parts_of = parts_of

    def check_step(self, step: Any, index: int, original: str, rewrite: str) -> None:
        checked_marks(self._parts_of(step), original, rewrite)


def checked_marks(parts: Parts, original: str, rewrite: str) -> Marks:
    marks = read = _LEXICON.marks(rewrite, {}, dict(_phrases(parts)))
    if parts.closes_cases:
        marks = _without_either_way(marks, parts)
    refuse(marks, _OUTSIDE_A_CLAUSE, "connective", "If A, C.")
    cited = references(rewrite)
    # Premises that are used together are named together each time.
    require(cited.keys() == references(original).keys() and len({*cited.values()}) <= 1, "citation")
    marks = _with_clauses_checked(marks, parts)
    _check_sources(_by_role(marks, parts), parts)
    marks = _with_lists_joined(marks, parts)
    inference.refuse_asides(marks)
    if not parts.settled:
        conclusion = inference.left_open(marks)
    elif parts.facts or parts.quoted:
        conclusion = inference.concluded(marks if parts.facts else renamed(marks, "rule", "clause"))
    else:
        refuse(marks, inference.DENIAL, "polarity", "Rule 2 does not show that C.")
        refuse(marks, "but | although | clause .* [so means then]", "direction", "C, so rule 2.")
        refuse(marks, "[because this_is_because] [^reference]* clause", "direction", "Since C.")
        conclusion = places(marks, "clause")[0]
    require(_clause(marks[conclusion]) is parts.claim, "direction")
    inference.check_quotation(marks, conclusion)
    return read


class _Said(NamedTuple):
    clause: Clause
    by_pronoun: bool


def _clause(mark: Mark) -> Clause | None:
    return mark.value.clause if isinstance(mark.value, _Said) else None


def _by_role(marks: Marks, parts: Parts) -> list[Mark]:
    """The marks, with each clause named a "fact" or the "claim"."""
    roles = ("claim" if _clause(mark) is parts.claim else "fact" for mark in marks)
    pairs = zip(marks, roles, strict=True)
    return [mark._replace(kind=role) if mark.kind == "clause" else mark for mark, role in pairs]


def _phrases(parts: Parts) -> Iterator[tuple[tuple[str, ...], list[Mark]]]:
    for kind, clause, openings in (
        *[("clause", fact, ("",)) for fact in parts.facts],
        ("clause", parts.claim, ("",)),
        ("rule", parts.quoted, ("",)),
        ("supposed", parts.supposed, _SUPPOSING),
    ):
        for text in clause.wordings if clause else ():
            assert clause
            texts = {text, *[text.replace(old, new) for old, new in _SYNONYMS.items()]}
            forms = [(own, False) for own in texts]
            if clause.subject and text.startswith(f"{clause.subject} "):
                forms += [(own.replace(clause.subject, clause.pronoun, 1), True) for own in texts]
            for own, by_pronoun in forms:
                words, marks = phrase(own), [Mark(kind, _Said(clause, by_pronoun))]
                yield from ((phrase(opening) + words, marks) for opening in openings)


def _without_either_way(marks: list[Mark], parts: Parts) -> list[Mark]:
    """Drops "either way", where it is said of the claim."""
    of_claim = "either_way (?= [^stop semicolon fact]* claim) | (?<= claim) either_way"
    closing = find(_by_role(marks, parts), of_claim)
    return marks[: closing.start()] + marks[closing.end() :] if closing else marks


def _with_clauses_checked(marks: list[Mark], parts: Parts) -> list[Mark]:
    """Each clause must stand once, and any supposition first. That is then left out."""
    found: list[Clause] = []
    for mark, following in pairwise(marks):
        if isinstance(said := mark.value, _Said):
            clear = found and found[-1].alone and found[-1].subject == said.clause.subject
            require(clear or not said.by_pronoun, "entity", "an unclear pronoun")
            require(leaves_predicate_alone(following), "content", "words after a clause")
            require(mark.gap[-1:] != ("for",), "direction")
            found.append(said.clause)
    wanted = filter(None, [parts.supposed, *parts.facts, parts.quoted, parts.claim])
    require(sorted(map(id, found)) == sorted(map(id, wanted)), "content")
    first = "^ [stop comma colon question reference so]* supposed [stop comma semicolon colon]"
    require(not parts.supposed or find(marks, first), "direction", "the supposition comes late")
    return without(marks, first)


def _check_sources(marks: Marks, parts: Parts) -> None:
    """No fact is credited to the premise at hand, and a note such as "given" is true."""
    credited = "reference [means says comma]* we_know? fact | says [comma colon]* fact"
    refuse(marks, credited, "citation", "Clue 2 says that A, so C.")
    credited = "fact (bracket reference unbracket | comma reference comma? [stop semicolon and so])"
    refuse(marks, credited, "citation", "A (clue 2), so C.")
    if parts.quoted:
        refuse(marks, "reference colon fact", "citation", "Clue 2: A.")
    for attached in find_all(marks, "fact reference"):
        require("with" in marks[attached.end() - 1].gap, "citation")
    for place in places(marks, "given", "earlier"):
        for mark in _noted(marks, place):
            if clause := _clause(mark):
                true_note = "given" if clause.given or clause is parts.quoted else "earlier"
                require(clause is not parts.claim and marks[place].kind == true_note, "citation")


def _noted(marks: Marks, place: int) -> Marks:
    """What a note speaks of: the clause that it closes, or else the next in its sentence."""
    closes = find(marks[:place], "[fact claim rule] [comma bracket]? $")
    if closes and marks[place + 1].kind in ("unbracket", "stop"):
        return marks[place - 2 : place]
    words = "[^stop semicolon question fact claim rule]*"
    noted = find(marks[place:], f"^ {words} (claim | rule | fact (comma? and? fact)*)")
    return marks[place:][slice(*noted.span(1))] if noted else []


def _with_lists_joined(marks: Marks, parts: Parts) -> list[Mark]:
    """ "A, B, and C" becomes one fact, and two premises that are cited together become one."""
    roles, words = _by_role(marks, parts), "[^stop semicolon claim]*"
    drawn = f"because {words} fact comma fact {words} [stop semicolon] .* claim"
    refuse(roles, drawn, "direction", "Since A, B and D. So C.")
    lists = find_all(roles, "fact (comma fact)+ comma? and fact | reference and? reference")
    dropped = {place for found in lists for place in range(found.start() + 1, found.end())}
    return [mark for place, mark in enumerate(marks) if place not in dropped]
