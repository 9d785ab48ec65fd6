"""Numbers as an author wrote them, in digits or in words, and how to write others the same way."""

import re
from dataclasses import dataclass
from fractions import Fraction

from synth.errors import Redraw
from synth.sources.endings import MONEY

MAX_DIGITS = 15

_NUMERAL = re.compile(
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![A-Za-z.])\.\d+", flags=re.ASCII
)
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


@dataclass(frozen=True, eq=False)
class Numeral:
    """One occurrence of an unsigned number: `line[start:end]`."""

    line: str
    start: int
    end: int
    value: Fraction

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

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
        shown = len(self.text.partition(".")[2])
        padded = shown > decimals(self.value) or (shown == 2 and self.is_money)
        text = written(value, shown if padded else 0, commas="," in self.text)
        return text.removeprefix("0") if self.text.startswith(".") else text


def find_numerals(line: str) -> list[Numeral]:
    found = []
    for match in _NUMERAL.finditer(line):
        whole, _, fraction = match.group().replace(",", "").partition(".")
        if len(whole + fraction) > MAX_DIGITS:
            raise Redraw("too_large", f"a number has more than {MAX_DIGITS} digits")
        value = Fraction(int(whole + fraction), 10 ** len(fraction))
        found.append(Numeral(line, match.start(), match.end(), value))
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


def decimals(value: Fraction) -> int:
    """The decimal places that a value needs; more than MAX_DIGITS if it has no end."""
    places = 0
    while places <= MAX_DIGITS and 10**places % value.denominator:
        places += 1
    return places


def written(value: Fraction, places: int = 0, *, commas: bool = False) -> str:
    """A value that is not negative as a decimal with at least `places` places, or a fraction."""
    places = max(places, decimals(value))
    if places > MAX_DIGITS:
        return str(value)
    whole, rest = divmod(value.numerator * 10**places // value.denominator, 10**places)
    digits = f"{whole:,}" if commas else str(whole)
    return f"{digits}.{rest:0{places}}" if places else digits
