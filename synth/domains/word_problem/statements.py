"""What a passage asserts: one statement for each number, whatever the order of its words."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from synth.domains.word_problem import grammar
from synth.domains.word_problem.clauses import Clause
from synth.domains.word_problem.lexicon import NOUN, VALUE, result
from synth.domains.word_problem.story import Story
from synth.domains.wording.patterns import Mark, Marks, find, fits, renamed, without
from synth.domains.wording.reading import refuse, require

_COMPARES = "[more fewer times as_many]"
# "Ana gave 3 to a friend", "a friend got 3 from Ana", "to a friend Ana gave 3".
_GIVES = """
    people* gave (people* to people? friend | people* friend | from people to friend) people*
  | people* friend received? from people | from people friend received
  | to friend people gave people*
"""
# "Ana got 3 from a friend", "from a friend Ana got 3", "a friend gave Ana 3".
_GETS = """
    people received from friend people* | from friend people received people*
  | friend gave people+ | people* friend gave people
"""
_SUBJECT_FORMS = {"her": "she", "hers": "she", "his": "he", "him": "he", "their": "they"}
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
        subject = self._subject(own, self._mentioned, carried=bool(find(clause.link, "and")))
        other = None
        if base is not None:
            self._last = subject
            other = self._subject(base, [subject.people], carried=False)
            subject, other = _completed(subject, other)
            if subject.people != other.people and len(amount) == 1:
                compared = find(clause.marks, "than | how_many | as_many")
                require(compared, "content", "a part of someone else's")
        each = _each(clause.marks)
        if "average" in subject.facets and not find(clause.marks, "each [good them unit] | daily"):
            each = None
        if "off" in subject.facets:
            # However a discount is put, it is on the normal price of each one.
            implied = _DISCOUNTS[self._story.words["money"]]
            subject, each = replace(subject, facets=subject.facets - implied), None
        grammar.check_measure(own, subject.facets, subject.nouns)
        self._last = subject
        self._mentioned = [side.people for side in (subject, other) if side and side.people]
        return Statement(subject, amount, other, _counted(own, each, amount), each)

    def _subject(self, marks: Marks, antecedents: Sequence[Any], carried: bool) -> Subject:
        def values(kind: str) -> set[Any]:
            return {mark.value for mark in marks if mark.kind == kind}

        people, goods = values("people"), values("good")
        for pronoun in values("pronoun"):
            people.add(self._referent(pronoun, [*people] or antecedents))
        if not people and carried and find(marks, "^ facet"):
            people = {self._last.people}
        if not goods and values("them"):
            goods = {self._last.goods}
        require(len(people) <= 1 and len(goods) <= 1, "entity", "two in one clause")
        nouns = values("unit") | values("friend")
        nouns |= {"day"} if values("daily") else set()
        facets = _facets(marks, values("facet"))
        return Subject(next(iter(people), None), next(iter(goods), None), frozenset(nouns), facets)

    def _referent(self, pronoun: str, candidates: Sequence[Any]) -> Hashable:
        """The one candidate that fits. With none at all, it points to an earlier sentence."""
        sort = _SUBJECT_FORMS.get(pronoun, pronoun)
        fitting = {people for people in candidates if self._pronoun(people) == sort}
        require(len(fitting) == 1 or not candidates, "entity", f"{pronoun} is unclear")
        return fitting.pop() if fitting else sort

    def _pronoun(self, people: Any) -> object:
        if not isinstance(people, tuple):
            return people
        return "they" if len(people) > 1 else self._story.people[people[0]].pronoun


def _sides(clause: Clause) -> tuple[list[Mark], list[Mark] | None]:
    """What is measured, and what it is compared with or is a part of."""
    marks = clause.marks
    pivot = find(marks, "as | than (?! number) | compared_with")
    if clause.base:
        refuse(marks, "as | than (?! number)", "unreadable", "Compared with Ben, 3 more than Cy")
        compares = find(marks, _COMPARES) or _share_of(marks) is not None
        require(compares, "unreadable", "nothing is compared")
        return marks, clause.base
    place = pivot.start() if pivot else _share_of(marks)
    if place is None:
        refuse(marks, f"{_COMPARES} | than", "unreadable", "Ana sold 3 more.")
        return marks, None
    return marks[: place + 1], marks[place + 1 :]


def _share_of(marks: Marks) -> int | None:
    """The place of a multiple, fraction or percentage that is taken of something."""
    if any(mark.value == "off" for mark in marks):
        return None
    for place, mark in enumerate(marks):
        sort = mark.value[0] if mark.kind == "number" else None  # type: ignore[index]
        if mark.kind == "times" or sort in ("times", "part", "percent"):
            return place
    return None


def _amount(marks: Marks) -> tuple[Hashable, ...]:
    amount: list[Any] = []
    for mark in marks:
        if mark.kind == "times":
            require(amount and amount[-1][0] == "count", "number", "times what?")
            amount[-1] = ("times", amount[-1][1])
        elif mark.kind in ("number", "calculation"):
            amount.append((mark if mark.kind == "number" else result(str(mark.value))).value)
        elif mark.kind in ("more", "fewer"):
            amount.append(mark.kind)
    if amount[:1] in (["more"], ["fewer"]) and find(marks, "from number $"):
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


def _facets(marks: Marks, facets: set[Any]) -> frozenset[Hashable]:
    if find(marks, "total"):
        facets.add("total")
    if find(marks, "friend"):
        facets.add(_giver(marks))
    elif giving := find(marks, "gave | received"):
        require("off" in facets, "content", "a gift from nobody")
        facets.add(marks[giving.start()].kind)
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
    if facets & {"left", "end", "costs"} or find(marks, "each"):
        facets -= {"had"}
    return frozenset(facets)


def _giver(marks: Marks) -> str:
    """Who gave to whom, by the verb and by the preposition. They must agree."""
    order = without(renamed(marks, "pronoun", "people"), "[^people friend gave received from to]")
    require(fits(order, f"{_GIVES} | {_GETS}"), "direction", "it is unclear who gives")
    return "gave" if fits(order, _GIVES) else "received"


def _each(marks: Marks) -> Hashable:
    """The noun after "each", or the first of the clause where "each" comes last."""
    if find(marks, "daily"):
        return "day"
    if not find(marks, "each"):
        return None
    noun = find(marks, f"each [of people pronoun]* {NOUN}") or find(marks, NOUN)
    return _noun(marks[noun.end() - 1]) if noun else "each"


def _counted(marks: Marks, each: Hashable, amount: tuple[Any, ...]) -> Hashable:
    """The noun that the number counts: the next after it, or else the first."""
    if amount and amount[0][0] == "money":
        return None
    between = "[number more fewer than times as_many of pronoun facet]*"
    if adjacent := find(marks, f"^ [^number calculation]* {VALUE} {between} {NOUN}"):
        return _noun(marks[adjacent.end() - 1])
    nouns = map(_noun, without(marks, "[^good them unit]"))
    return next((noun for noun in nouns if noun != each), "good")


def _noun(mark: Mark) -> Hashable:
    return "good" if mark.kind in ("good", "them") else mark.value
