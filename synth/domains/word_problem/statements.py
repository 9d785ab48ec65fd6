"""What a passage asserts: one statement for each number, whatever the order of its words."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from synth.domains.word_problem import grammar
from synth.domains.word_problem import lexicon as words
from synth.domains.word_problem.clauses import Clause
from synth.domains.word_problem.story import Story
from synth.wording.reading import Mark, kinds, require

_DISCOUNTS = {
    "earn": {"normal", "sold", "part", "take", "gave"},
    "spend": {"normal", "pay", "get", "received"},
}


@dataclass(frozen=True)
class Subject:
    """A quantity as it is named: whose, of what, and what was done with it."""

    people: Hashable = None
    goods: Hashable = None
    nouns: frozenset[Hashable] = frozenset()
    facets: frozenset[Hashable] = frozenset()


@dataclass(frozen=True)
class Statement:
    """`amount` is the number, or the numbers and direction of a comparison with `base`."""

    subject: Subject
    amount: tuple[Hashable, ...]
    base: Subject | None = None
    # The noun that the number counts, and the one that "each" goes with.
    counted: Hashable = None
    each: Hashable = None


class Reader:
    """Reads the clauses of one passage in order, since pronouns and gaps point backwards."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self._last = Subject()
        self._mentioned: list[Any] = []

    def statement(self, clause: Clause) -> Statement:
        own, base = _sides(clause)
        amount = _amount(clause.marks)
        grammar.check_roles([*clause.base, *clause.marks])
        subject = self._subject(own, self._mentioned, carried="a" in clause.link)
        other = None
        if base is not None:
            self._last = subject
            other = self._subject(base, [subject.people], carried=False)
            subject, other = _completed(subject, other)
            if subject.people != other.people and len(amount) == 1 and "t" not in clause.code:
                require(re.search("[HM]", clause.code), "content", "a part of someone else's")
        each = _each(clause.marks)
        if "average" in subject.facets and not re.search("e[ghu]|D", clause.code):
            each = None
        if "off" in subject.facets:
            # However a discount is put, it is on the normal price of each one.
            implied = _DISCOUNTS[self._story.words["money"]]
            subject, each = replace(subject, facets=subject.facets - implied), None
        grammar.check_measure(own, subject.facets, subject.nouns)
        self._last = subject
        self._mentioned = [side.people for side in (subject, other) if side and side.people]
        return Statement(subject, amount, other, _counted(own, each, amount), each)

    def _subject(self, marks: Sequence[Mark], antecedents: Sequence[Any], carried: bool) -> Subject:
        def values(kind: str) -> set[Any]:
            return {mark.value for mark in marks if mark.kind == kind}

        people, goods = values(words.PEOPLE), values(words.GOOD)
        for pronoun in values(words.PRONOUN):
            people.add(self._referent(pronoun, [*people] or antecedents))
        if not people and carried and kinds(marks).startswith(words.FACET):
            people = {self._last.people}
        if not goods and words.SAME_GOOD in kinds(marks):
            goods = {self._last.goods}
        require(len(people) <= 1 and len(goods) <= 1, "entity", "two in one clause")
        nouns = values(words.NOUN) | values(words.PARTY)
        nouns |= {"day"} if words.DAILY in kinds(marks) else set()
        facets = _facets(marks, values(words.FACET))
        return Subject(next(iter(people), None), next(iter(goods), None), frozenset(nouns), facets)

    def _referent(self, pronoun: str, candidates: Sequence[Any]) -> Hashable:
        """The one candidate that fits. With none at all, it points to an earlier sentence."""
        sort = "they" if pronoun.startswith("the") else "she" if "her" in pronoun else pronoun
        sort = "he" if sort in ("his", "him") else sort
        fitting = {people for people in candidates if self._pronoun(people) == sort}
        require(len(fitting) == 1 or not candidates, "entity", f"{pronoun} is unclear")
        return fitting.pop() if fitting else sort

    def _pronoun(self, people: Any) -> object:
        if not isinstance(people, tuple):
            return people
        return "they" if len(people) > 1 else self._story.people[people[0]].pronoun


def _sides(clause: Clause) -> tuple[list[Mark], list[Mark] | None]:
    """What is measured, and what it is compared with or is a part of."""
    marks, code = clause.marks, clause.code
    if clause.base:
        require(not re.search("A|t(?!N)", code), "unreadable", "two comparisons")
        compares = re.search(r"[+\-xM]", code) or _share_of(marks) is not None
        require(compares, "unreadable", "nothing is compared")
        return marks, clause.base
    pivot = re.search(r"A|t(?!N)|C", code)
    place = pivot.start() if pivot else _share_of(marks)
    if place is None:
        require(not re.search(r"[+\-xMt]", code), "unreadable", "half a comparison")
        return marks, None
    return marks[: place + 1], marks[place + 1 :]


def _share_of(marks: Sequence[Mark]) -> int | None:
    """The place of a multiple, fraction or percentage that is taken of something."""
    if any(mark.value == "off" for mark in marks):
        return None
    for place, mark in enumerate(marks):
        sort = mark.value[0] if mark.kind == words.NUMBER else None  # type: ignore[index]
        if mark.kind == words.TIMES or sort in ("times", "part", "percent"):
            return place
    return None


def _amount(marks: Sequence[Mark]) -> tuple[Hashable, ...]:
    amount: list[Any] = []
    for mark in marks:
        if mark.kind == words.TIMES:
            require(amount and amount[-1][0] == "count", "number", "times what?")
            amount[-1] = ("times", amount[-1][1])
        elif mark.kind in "N=":
            amount.append((words.result(str(mark.value)) if mark.kind == "=" else mark).value)
        elif mark.kind in "+-":
            amount.append(mark.kind)
    if amount[:1] in (["+"], ["-"]) and kinds(marks).endswith("fN"):
        # "More than Ben by 3."
        amount.reverse()
    return tuple(amount)


def _completed(subject: Subject, base: Subject) -> tuple[Subject, Subject]:
    """Fills in what a comparison leaves unsaid: "Ana sold 3 more figs than Ben did"."""
    shared, own = subject.facets - {"total"}, base.facets - {"total"}
    # "Than Ben had" may stand for "had left", and "at the end" may stand once for both sides.
    shortened = own == {"left"} or (own == {"had"} and not base.goods)
    if not own or (shortened and "left" in shared):
        base = replace(base, facets=base.facets - {"had"} | shared)
    if not base.goods and not base.nouns:
        base = replace(base, nouns=subject.nouns)
    goods = subject.goods or base.goods
    base = replace(base, people=base.people or subject.people, goods=base.goods or goods)
    return replace(subject, goods=goods), base


def _facets(marks: Sequence[Mark], facets: set[Any]) -> frozenset[Hashable]:
    code = kinds(marks)
    if words.TOTAL in code:
        facets.add("total")
    if words.PARTY in code:
        facets.add(_giver(code))
    elif giving := re.search("[GR]", code):
        require("off" in facets, "content", "a gift from nobody")
        facets.add("gave" if giving[0] == words.GAVE else "received")
    if any(mark.value in ("shared", "divided", "split", "distributed") for mark in marks):
        facets.add("shared")
    if "left with" in facets:
        facets = facets - {"left with"} | {"left", "had"}
    require("left" not in facets or facets & {"had", "end"}, "content", "left what?")
    if "profit" in facets:
        # The theme's own verb may be "make".
        facets -= {"make", "get"}
    if "costs" in facets:
        facets -= {"pay"}
    if facets & {"left", "end", "costs"} or words.EACH in code:
        facets -= {"had"}
    return frozenset(facets)


def _giver(code: str) -> str:
    """Who gave to whom, by the verb and by the preposition. They must agree."""
    order = re.sub("[^PFGRf2]", "", code.replace(words.PRONOUN, words.PEOPLE))
    out = re.fullmatch(r"P*G(P*2P?F|P*F|fP2F)P*|P*FR?fP|2FPGP*|fPFR", order)
    back = re.fullmatch(r"PRfFP*|fFPRP*|FGP+|P*FGP", order)
    require(out or back, "direction", "it is unclear who gives")
    return "gave" if out else "received"


def _each(marks: Sequence[Mark]) -> Hashable:
    """The noun after "each", or the first of the clause where "each" comes last."""
    code = kinds(marks)
    if words.DAILY in code:
        return "day"
    if words.EACH not in code:
        return None
    noun = re.search(r"e[OPp]*([ghuF])", code) or re.search(r"([ghuF])", code)
    if noun is None:
        return "each"
    return "good" if noun[1] in "gh" else marks[noun.start(1)].value


def _counted(marks: Sequence[Mark], each: Hashable, amount: tuple[Any, ...]) -> Hashable:
    """The noun that the number counts: the next after it, or else the first."""
    if amount and amount[0][0] == "money":
        return None
    nouns = {
        p: "good" if m.kind in "gh" else m.value for p, m in enumerate(marks) if m.kind in "ghuF"
    }
    if adjacent := re.match(r"[^N=]*[N=][N+\-txMOpv]*[ghuF]", kinds(marks)):
        return nouns[adjacent.end() - 1]
    others = (noun for p, noun in nouns.items() if marks[p].kind != words.PARTY and noun != each)
    return next(others, "good")
