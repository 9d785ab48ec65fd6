"""Numbers as an author wrote them, in digits or in words, and how to write others the same way."""

import re
from fractions import Fraction
from functools import cached_property

from synth.errors import Redraw
from synth.formulas.numerals import DECIMALS, decimal, places
from synth.formulas.tree import Number
from synth.sources.endings import MONEY

MAX_DIGITS = 15

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_WORD_VALUES = {
    **{word: value for value, word in enumerate(_CARDINALS.split(), 1)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 3)},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **dict.fromkeys(("twice", "half", "halve", "halved", "double", "doubled", "doubling"), 2),
    **dict.fromkeys(("thrice", "triple", "tripled", "tripling"), 3),
    **dict.fromkeys(("quarter", "quadruple", "quadrupled"), 4),
    **_SCALES,
}
_LABEL_AFTER = re.compile(r"(?:st|nd|rd|th)s?\b|:\d| ?(?:[ap]\.?m\b|o['’]clock)", re.IGNORECASE)
_LABEL_BEFORE = re.compile(r"(?:\d:|#|\b(?:step|day|week|month|year|round|grade) )$", re.IGNORECASE)
_MONEY_BEFORE = re.compile(rf"{MONEY} ?$")
_WORD = re.compile(r"[a-z]+|[^a-z\s-]+")


class Numeral(Number):
    """One occurrence of an unsigned number, `line[start:end]`. It is equal only to itself."""

    line: str
    start: int
    end: int
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    @cached_property
    def value(self) -> Fraction:
        return Fraction(super().value)

    @property
    def before(self) -> str:
        return self.line[: self.start]

    @property
    def after(self) -> str:
        return self.line[self.end :]

    @property
    def is_money(self) -> bool:
        return bool(_MONEY_BEFORE.search(self.before[-8:]))

    @property
    def is_percentage(self) -> bool:
        return self.after.lstrip().startswith(("%", "percent"))

    @property
    def in_fraction(self) -> bool:
        """Whether it stands on either side of a slash between digits."""
        return bool(re.match(r"/\d", self.after) or re.fullmatch(r"\d/", self.before[-2:]))

    @property
    def is_label(self) -> bool:
        """Whether it names something instead of counting it: "5th", "3:30", "day 2"."""
        return bool(_LABEL_AFTER.match(self.after) or _LABEL_BEFORE.search(self.before[-8:]))

    def restyled(self, value: Fraction) -> str:
        """Another value with this numeral's commas, padding zeros and bare decimal point."""
        shown = len(self.digits.partition(".")[2])
        padded = shown > places(self.value) or (shown == 2 and self.is_money)
        text = decimal(value, shown if padded else 0, commas="," in self.digits)
        return text.removeprefix("0") if self.digits.startswith(".") else text


def find_numerals(line: str) -> list[Numeral]:
    found = []
    for match in DECIMALS.finditer(line):
        if sum(map(str.isdigit, match[0])) > MAX_DIGITS:
            raise Redraw("too_large", f"a number has more than {MAX_DIGITS} digits")
        numeral = Numeral(match[0], match.span())
        numeral.line, (numeral.start, numeral.end) = line, match.span()
        found.append(numeral)
    return found


def spelled_numbers(text: str) -> list[int]:
    """The numbers that words stand for: "twenty-five", "twice", "thirds", "two dozen"."""
    values: list[int] = []
    previous = 0
    for word in _WORD.findall(text.lower()):
        value = _WORD_VALUES.get(word) or _WORD_VALUES.get(word.removesuffix("s"), 0)
        if previous in range(20, 100, 10) and 0 < value < 10:
            values[-1] += value
        elif previous and word in _SCALES:
            values += [value, previous * value]
        elif value:
            values.append(value)
        previous = value and values[-1]
    return values
