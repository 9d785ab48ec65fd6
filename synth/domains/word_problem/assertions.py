"""What a model's own sentences say about the quantities of a story."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from synth.domains.assertions import Assertion, ClauseReader, Meaning, one_of
from synth.domains.word_problem.formal import posed
from synth.domains.word_problem.quantities import MONEY, Quantity
from synth.domains.word_problem.story import Story
from synth.domains.wording.english import third_person
from synth.verifiers.formal import number_term

_NUMBER = r"(?P<number>\d{1,12}(?:,\d{3})*(?:\.\d{1,12})?)"
_TOTAL = "(?:in total|in all|altogether|combined|together)"
_FACTORS = {"half": Fraction(1, 2), "twice": 2, "three times": 3, "four times": 4, "five times": 5}
_IS = "(?: is| was| equals| =|:)"


class _Words(NamedTuple):
    """Patterns for "Ana | bought | 3 | boxes of figs" and "Ana | had | 3 | figs | left"."""

    verb: str
    noun: str = ""
    tail: str = ""


def clause_reader(story: Story) -> ClauseReader:
    names = re.findall(r"declare-const (\w+)", posed(story).declarations)
    reader = _Reader(story, dict(zip(story.quantities, names, strict=False)))
    sorts = dict.fromkeys((own.facet, own.aggregate) for own in story.quantities)
    return ClauseReader([own for sort in sorts for own in reader.clauses(*sort)], story.people)


class _Reader:
    def __init__(self, story: Story, constants: dict[Quantity, str]) -> None:
        self._story = story
        self._constants = {
            (own.facet, frozenset(own.people), frozenset(own.goods), own.aggregate): name
            for own, name in constants.items()
        }
        self._people = {person.name.lower(): index for index, person in enumerate(story.people)}
        self._goods = {
            good[form].lower(): index
            for index, good in enumerate(story.goods)
            for form in ("one", "many")
        }

    def clauses(self, facet: str, aggregate: str | None) -> Iterator[tuple[str, Meaning]]:
        person, is_money = one_of(self._people), facet in MONEY
        amount = rf"\$?{_NUMBER}(?: dollars)?" if is_money else _NUMBER
        value = partial(self._value, facet, aggregate)
        if facet == "share":
            each = f"each {re.escape(self._story.words['recipient'])} (?:got|gets|receive[ds])"
            yield f"{each} {amount} {self._goods_pattern()} from (?P<who>{person})", value
        if not (words := self._words(facet)) or aggregate not in (None, "total", "difference"):
            return
        verb, noun, tail = words
        if aggregate != "total":
            factor = rf"(?:exactly |only )?(?P<factor>{one_of(_FACTORS)}|\d times) as (?:many|much)"
            compared = rf"(?:{amount} (?:(?P<more>more)|fewer|less)|{factor})"
            yield (
                f"(?P<who>{person}) {verb} {compared}{noun}{tail} (?:than|as) (?P<other>{person})"
                "(?: did)?",
                partial(self._comparison, facet),
            )
        if aggregate != "difference":
            who = f"(?P<who>{_listed(person)})(?: together)?"
            total = "" if facet.endswith("price") else f"(?: {_TOTAL})?"
            yield f"{who} {verb} (?:a total of )?{amount}{noun}{total}{tail}{total}", value
            what = "(?:amount|money)(?: of money)?" if is_money else f"(?:number of )?{noun[1:]}"
            unit = "" if is_money else f"(?: {one_of(self._goods)})?"
            for whose in (f"(?:that )?{who} {verb}{tail}", f"{verb}{tail} by {who}"):
                yield f"(?:the )?(?:total )?{what} {whose}{total}{_IS} {amount}{unit}", value

    def _words(self, facet: str) -> _Words | None:
        words, goods = self._story.words, self._goods_pattern()
        got, parted = _tenses(words["get"], words["got"]), _tenses(words["part"], words["parted"])
        earns = words["money"] == "earn"
        # Where something is given away, what is "left" may be counted before that or after.
        has_gift = any("gift" in premise.numbers for premise in self._story.premises)
        left = f" left(?: over)?(?: (?:at|in) the end){'' if has_gift else '?'}"
        containers = one_of(good["containers"] for good in self._story.goods)
        each = f" (?:for each|per) {goods}"
        return {
            "made": _Words(got, f" {goods}"),
            "gone": _Words(parted, f" {goods}"),
            "left": _Words("ha(?:d|s|ve)", f" {goods}", left),
            "now": _Words("end(?:ed|s) up with", f" {goods}"),
            "boxes": _Words(got, f" {containers} of {goods}"),
            "dozens": _Words(got, f" dozen {goods}"),
            "money": _Words("earn(?:ed|s)", tail=f" from (?:selling )?(?:the )?{goods}")
            if earns
            else _Words("spen(?:t|ds)", tail=f" on (?:the )?{goods}"),
            "profit": _Words("ma(?:de|kes)", tail=f" (?:in )?profit (?:on|from) (?:the )?{goods}"),
            "price": _Words("charge[ds]" if earns else "pa(?:id|ys)", tail=each),
            "usual_price": _Words("would normally have (?:charged|paid)", tail=each),
            **{
                unit: _Words("spen(?:t|ds)", f" {unit}", f" {re.escape(words['getting'])} {goods}")
                for unit in ("minutes", "hours", "days", "weeks")
            },
            **{
                unit: _Words(got, f" {unit} of {goods}")
                for unit in ("grams", "kilograms", "ounces", "pounds")
            },
        }.get(facet)

    def _goods_pattern(self) -> str:
        return f"(?P<goods>{_listed(one_of(self._goods))})"

    def _constant(self, facet: str, aggregate: str | None, who: str, what: str) -> str | None:
        people, goods = (
            frozenset(named[own] for own in re.findall(rf"\b{one_of(named)}\b", text.lower()))
            for named, text in ((self._people, who), (self._goods, what))
        )
        return self._constants.get((facet, people, goods, aggregate))  # type: ignore[arg-type]

    def _value(self, facet: str, aggregate: str | None, said: re.Match[str]) -> Assertion | None:
        name = self._constant(facet, aggregate, said["who"], said["goods"])
        return Assertion(f"(= {name} {_number(said)})") if name else None

    def _comparison(self, facet: str, said: re.Match[str]) -> Assertion | None:
        one, other = (self._constant(facet, None, said[s], said["goods"]) for s in ("who", "other"))
        if not (one and other):
            return None
        if factor := said["factor"]:
            size = _FACTORS.get(factor.lower()) or int(factor[0])
            return Assertion(f"(= {one} (* {number_term(size)} {other}))")  # type: ignore[arg-type]
        return Assertion(f"(= {one} ({'+' if said['more'] else '-'} {other} {_number(said)}))")


def _number(said: re.Match[str]) -> str:
    return number_term(Fraction(said["number"].replace(",", "")))


def _tenses(base: str, past: str) -> str:
    return one_of((past, third_person(base, True)))


def _listed(item: str) -> str:
    return f"{item}(?:(?:, {item})*,? and {item})?"
