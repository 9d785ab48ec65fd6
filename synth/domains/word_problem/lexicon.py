"""The words of a story as marks.

A "good" is what is counted, a "unit" a container or measure, and a "facet" what is said of a good:
that it was made, sold, left over and so on.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from synth.domains.word_problem.story import Story
from synth.domains.wording.english import NUMBER_WORDS
from synth.domains.wording.patterns import Mark, Marks, find, find_all
from synth.domains.wording.reading import Lexicon, phrase, require, tokens
from synth.formulas.tokens import tokens as formula_tokens

NOUN = "[good them unit friend]"
PERSON = "[people pronoun]"
VALUE = "[number calculation]"

_DIGITS = r"\$?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?%?"
_OPERAND = rf"\(*{_DIGITS}\)*"
_CALCULATION = re.compile(
    rf"\\\((?:(?!\\\)).)*=.*?\\\)|{_OPERAND}(?: ?[-+*×÷/−x] ?{_OPERAND})+ ?= ?{_DIGITS}"
)
_SMALL = NUMBER_WORDS[2:13]
_PARTS = {"half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fifth": 5, "fifths": 5}
_UNITS = ("minute", "hour", "day", "week", "gram", "kilogram", "ounce", "pound", "dozen")
_PLAINLY = r"( (directly|outright|explicitly))?"
_FACETS = {
    "left with": r"(was|were) left with",
    "left": r"left( over)?(?! with)|remaining",
    "end": r"(in|at|by) the end|end(ed)? up with",
    "had": r"had|have(?! (to|yet|not))|held|contained",
    "earn": r"earn(ed)?",
    "spend": r"spend|spent",
    "charge": r"charged?",
    "pay": r"pay|paid",
    "normal": r"(would )?(normally|usually)( have)?|(normal|usual|regular)(?= price)",
    "off": r"off|discount",
    "profit": r"profit",
    "costs": r"costs|expenses",
    "extra": r"extra|additional|(on top of|in addition to)(?= (those|the ones|what) (?!from))",
    "equally": r"equally|evenly",
    "average": r"(per person|each) on average|average( per person)?|per person",
    "take": r"took|needed|required",
    "weigh": r"weighed",
    "difference": r"difference",
    "seven days": r"every (single )?day of the week|seven days a week"
    r"|(daily|every day|each day) (, )?(weekends included|including (on )?weekends)",
    "five days": r"(on )?(every|each) weekday (, )?(but|and) (never|not) on weekends"
    r"|(each|every) day from monday (to|through) friday (, )?(and rested|resting) on weekends",
}
_LEXICON = Lexicon(
    [
        *((f"facet:{name}", pattern) for name, pattern in _FACETS.items()),
        (
            "not_yet_known",
            rf"(does not|never){_PLAINLY} (says?|states?|give|tell( us)?)(?! enough)"
            rf"( (this|it|so))?{_PLAINLY}|is not{_PLAINLY} (stated|given){_PLAINLY}"
            r"|(still )?do not (yet )?know( yet)?|(still )?have (yet to|not (yet )?(?=found))"
            r"|(make|making|be) sure|the (right|correct) numbers",
        ),
        ("need_to", r"(i|we) must(?= find| work| calculate)"),
        (
            "glue",
            r"sure to|the next question|the problem (says|states|tells (us|me))(?= that)"
            r"|given this|given that(?= ,)|(we are|i am) told|as we know|at a rate"
            r"|all (of )?the(?! \$?\d)"
            r"|(i|we) (can )?(find|get|see|tell) that|can you tell|(i|we) use|use (this|that)"
            r"|(if|when)(?= (i|we) (add|subtract|multiply|divide) )|it must be that"
            r"|(i|we) have(?! (to|yet|not))",
        ),
        (
            "refused",
            r"(says|states|tells (us|me)|(i|we) (already |now )?know|already \w+)(?= how)"
            r"|been|at a time|result that|let (me|us) check|go(ing)? (back|over)",
        ),
        (
            "total",
            r"in all|altogether|total|combined|together|between them|the (two|three) of them",
        ),
        ("compared_with", r"compared (with|to)|in comparison (with|to)|relative to"),
        ("how_many", r"how (many|much)|number|amount|what|price|money|time"),
        (
            "find",
            r"find|finding|found|calculate|calculating|compute|determine|figure out|evaluating",
        ),
        ("find", r"(work|working) (it |this |that )?out(?! to)"),
        ("as_many", r"as (many|much)"),
        ("as", r"as(?! (a result|for|well))"),
        ("daily", r"a day|daily"),
        ("each", r"(each|every)( one of)?|per|apiece"),
        ("more", r"more|greater|higher|larger"),
        ("fewer", r"fewer|less|lower|smaller"),
        ("than", r"than"),
        ("times", r"times"),
        ("of", r"(out )?of"),
        ("received", r"(was|were) given|got|received"),
        ("gave", r"gave( away)?|let(?= a friend)|shared|divided|split|distributed"),
        ("from", r"from|by"),
        ("to", r"to(?= (a|her|his) friend)|among|between"),
        ("operation:+", r"add(ing|ition)?"),
        ("operation:-", r"subtract(ing|ion)?"),
        ("operation:*", r"multipl(y|ying|ication)"),
        ("operation:/", r"divid(e|ing)|division"),
        ("pronoun", r"she|her|hers|he|his|him|they|their"),
        ("them", r"them|those|(?<=each )one|one(?= [,.])"),
        ("digits", rf"{_DIGITS}( (dollars|percent))?|twice|double|triple|{'|'.join(_SMALL)}"),
        *((f"unit:{unit}", f"{unit}s?") for unit in _UNITS),
        (
            "glue",
            r"'s|did|exactly|only|just|precisely|enough|came|numbered|equals?"
            r"|rate|makes|numbers|calculation|stated",
        ),
    ],
    "people friend good one_good number calculation",
)


class Words:
    """Turns a text about one story into marks."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self._names = {
            tuple(tokens(person.name)): [Mark("people", (index,))]
            for index, person in enumerate(story.people)
        }
        self._own = {phrase(text): [mark] for text, mark in _own_words(story)}
        for text, sign in (("exceeded", "more"), ("fell short of", "fewer")):
            self._own[phrase(text)] = [Mark(sign), Mark("than")]
        self._lists = {
            "people": {quantity.people for quantity in story.quantities},
            "good": {quantity.goods for quantity in story.quantities},
        }

    def marks(self, text: str) -> list[Mark]:
        """At most one calculation is taken whole, and lists of people or goods become one mark."""
        found, own = calculations(text), self._own
        require(len(found) == text.count("=") <= 1, "calculation")
        if found:
            own = own | {("=",): [Mark("calculation", found[0])]}
            text = text.replace(found[0], " = ")
        marks = [*map(_valued, _LEXICON.marks(text, self._names, own))]
        marks = list(self._with_lists([*_without_singulars(marks)]))
        for link in find_all(marks, f"(?<= [stop semicolon comma]) {PERSON} so (?= facet)"):
            # "Ana therefore sold" is "therefore Ana sold".
            marks[link.start() : link.end()] = reversed(marks[link.start() : link.end()])
        return marks

    def _with_lists(self, marks: Marks) -> Iterator[Mark]:
        place = 0
        while place < len(marks):
            mark, size = marks[place], 1
            listed = f"^ {mark.kind} (comma {mark.kind})* comma? and {mark.kind}"
            if mark.kind in self._lists and (listing := find(marks[place:], listed)):
                items = marks[place : place + listing.end()]
                members = [item.value[0] for item in items if item.kind == mark.kind]  # type: ignore[index]
                plain_list = not any(item.gap for item in items[1:])
                if plain_list and sorted(members) in map(sorted, self._lists[mark.kind]):
                    mark, size = mark._replace(value=tuple(sorted(members))), len(items)
            yield mark
            place += size


def calculations(text: str) -> list[str]:
    # A bracket that opens a remark is no part of the calculation.
    found = (match.group() for match in _CALCULATION.finditer(text))
    return [written[max(0, written.count("(") - written.count(")")) :] for written in found]


def spelling(calculation: str) -> str:
    """The same for two calculations that differ only in spaces or in the sign for times or over."""
    text = calculation.replace("$", "¤").replace("{,}", ",")
    return "".join(formula_tokens(text, (0, len(text)), latex=True)).replace("÷", "/")


def result(calculation: str) -> Mark:
    written = calculation.rpartition("=")[2]
    return _number(written.replace("}{", "/"))


def _own_words(story: Story) -> Iterator[tuple[str, Mark]]:
    """Where two share a spelling, the later wins."""
    for name, parts in _PARTS.items():
        for word, count in {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4}.items():
            for joint in " -":
                yield f"{word}{joint}{name}", Mark("number", ("part", Fraction(count, parts)))
    yield "half", Mark("number", ("part", Fraction(1, 2)))
    yield "friend", Mark("friend", "friend")
    words, goods = story.words, story.goods
    spellings = [
        (Mark("facet", "sold"), ("sold",)),
        (Mark("facet", "make"), ("make", "made")),
        (Mark("facet", "get"), (words["get"], words["got"], words["getting"])),
        (Mark("facet", "part"), (words["part"], words["parted"])),
        (Mark("friend", words["recipient"]), (words["recipient"], words["recipients"])),
        *((Mark("unit", g["container"]), (g["container"], g["containers"])) for g in goods),
        *((Mark("one_good", (index,)), (good["one"],)) for index, good in enumerate(goods)),
        *((Mark("good", (index,)), (good["many"],)) for index, good in enumerate(goods)),
    ]
    yield from ((text, mark) for mark, texts in spellings for text in texts)


def _without_singulars(marks: Marks) -> Iterator[Mark]:
    """Refuses "$5 a bowl", which would pass for "$5 from bowls"."""
    for before, mark in pairwise([Mark("glue"), *marks]):
        if mark.kind == "one_good":
            require(before.kind == "each" or before.value == ("count", 1), "number", "one or all?")
            mark = mark._replace(kind="good")
        require(mark.kind != "unit" or mark.gap[-1:] not in (("a",), ("an",)), "number", "a rate?")
        yield mark


def _valued(mark: Mark) -> Mark:
    if mark.kind == "digits":
        return _number(str(mark.value))._replace(gap=mark.gap)
    return mark._replace(kind="so") if mark.kind == "means" else mark


def _number(text: str) -> Mark:
    """Its value is the sort of number and its size, so that $5, 5% and 5 all differ."""
    if text in ("twice", "double", "triple"):
        return Mark("number", ("times", 3 if text == "triple" else 2))
    if text in _SMALL:
        return Mark("number", ("count", NUMBER_WORDS.index(text)))
    sorts = {"$": "money", "dollars": "money", "%": "percent", "percent": "percent", "/": "part"}
    sort = next((sort for sign, sort in sorts.items() if sign in text), "count")
    digits = re.sub(r"[^\d./]", "", text)
    require(re.fullmatch(r"\d{1,30}(\.\d{1,30}|/[1-9]\d{0,30})?", digits, re.ASCII), "number", text)
    return Mark("number", (sort, Fraction(digits)))
