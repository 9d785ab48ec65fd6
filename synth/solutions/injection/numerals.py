"""Numbers as an author wrote them, in digits or in words, and how to write others the same way."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from synth.domains.wording.english import NUMBER_WORDS, TENS
from synth.formulas.numerals import DECIMALS, Exact, decimal, numeral_value, places
from synth.formulas.tree import Formula, Span
from synth.formulas.units import MONEY

MAX_DIGITS = 15
# Words that do not say which quantity is meant.
GLUE = frozenset(
    re.findall(
        r"\w+",
        "a all also an and are as at be by for from get gives had has have he her his if in into "
        "is it its means of on or she since so that the their then there therefore they this thus "
        "to was we were which will with would",
    )
)

_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_WORD_VALUES = {
    **{word: value for value, word in enumerate(NUMBER_WORDS[1:], 1)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 3)},
    **{word: 10 * value for value, word in enumerate(TENS, 2)},
    **dict.fromkeys(("twice", "half", "halve", "halved", "double", "doubled", "doubling"), 2),
    **dict.fromkeys(("thrice", "triple", "tripled", "tripling"), 3),
    **dict.fromkeys(("quarter", "quadruple", "quadrupled"), 4),
    **_SCALES,
}
_WORD = re.compile(r"[a-z]+|[^a-z\s-]+")
_LABEL_AFTER = re.compile(
    r"(?:st|nd|rd|th)s?\b|\$?\^\{?\\text|:\d| ?(?:[ap]\.?m\b|o['’]clock)", re.IGNORECASE
)
_LABEL_BEFORE = re.compile(r"(?:\d:|\b(?:day|week|month|year|round|grade) )\Z", re.IGNORECASE)
_COUNTER = re.compile(
    r"^[ *#]*\(?\d{1,2}(?=[.)]\** )|\b(?:step|case|part) \(?\d+(?![\d/])",
    re.MULTILINE | re.IGNORECASE,
)
_INDEX_BEFORE = re.compile(r"(?:\bequation \(?|(?<!#)#|_\{?)\Z", re.IGNORECASE)
_OPERATOR = r"[-+*/×÷^]|\bx\b|\\times|\\cdot|\\div|\}\{"
_OPERATOR_BEFORE = re.compile(rf"(?:{_OPERATOR}|frac\{{)[ \\$({{]*\Z")
_OPERATOR_AFTER = re.compile(rf"%?(?:[ /][A-Za-z]{{2,}}){{0,3}}[ )]*(?:{_OPERATOR})")
_IS_MONEY = re.compile(rf"{MONEY} ?\Z")
_WORD_BEFORE = re.compile(r"(?<![\\\w])([A-Za-z]{3,}) (?:of )?(?:\$|\\\( ?)?\Z")
_WORD_AFTER = re.compile(r"\A(?:\$| ?\\\))?[ -]([A-Za-z]{2,})")
_SEPARATOR = re.compile(r",\\! ?|\{,\}|\\,|,")


@dataclass(eq=False)
class Numeral:
    """One unsigned number in a text. A fraction is one numeral where it is one result."""

    whole_text: str = field(repr=False)
    span: Span
    value: Fraction
    # The places of a fraction's numerator and denominator.
    parts: tuple[Span, Span] | None = None

    # What the reading finds out. A result has a `definition`, and a repetition a `source`.
    definition: Formula | None = None
    source: "Numeral | None" = None
    # Earlier numerals on which it may depend in a way that is not known.
    doubts: "list[Numeral]" = field(default_factory=list, repr=False)
    in_formula: bool = False

    @property
    def text(self) -> str:
        return self.whole_text[slice(*self.span)]

    @property
    def before(self) -> str:
        return self.whole_text[max(self.span[0] - 80, 0) : self.span[0]]

    @property
    def after(self) -> str:
        return self.whole_text[self.span[1] : self.span[1] + 80]

    @property
    def is_money(self) -> bool:
        return bool(_IS_MONEY.search(self.before[-5:]))

    @property
    def is_percentage(self) -> bool:
        return self.after.lstrip(" \\").startswith(("%", "percent"))

    @property
    def in_fraction(self) -> bool:
        """Whether it stands on either side of a slash between digits."""
        return bool(re.match(r"/\d", self.after) or re.fullmatch(r"\d/", self.before[-2:]))

    @property
    def is_label(self) -> bool:
        """Whether it names something instead of counting it: "5th", "3:30", "day 2"."""
        return bool(_LABEL_AFTER.match(self.after) or _LABEL_BEFORE.search(self.before[-8:]))

    @property
    def has_an_operator(self) -> bool:
        return bool(_OPERATOR_BEFORE.search(self.before[-16:]) or _OPERATOR_AFTER.match(self.after))

    @property
    def is_operand(self) -> bool:
        return self.in_formula and self.has_an_operator

    @property
    def origin(self) -> "Numeral":
        """The first numeral of those that it repeats."""
        numeral = self
        while numeral.source:
            numeral = numeral.source
        return numeral

    @property
    def neighbours(self) -> set[str]:
        """What says which quantity it is: a currency, and the words on either side."""
        words = [*_WORD_BEFORE.findall(self.before[-24:]), *_WORD_AFTER.findall(self.after)]
        named = {own.lower().removesuffix("s") for own in words if own.lower() not in GLUE}
        return named | ({"$"} if self.is_money and not self.after.startswith("$") else set())

    def restyled(self, size: Exact) -> str:
        """Another size, with this numeral's separators, padding zeros and bare decimal point."""
        if self.parts:
            (top_start, top_end), (bottom_start, bottom_end) = self.parts
            text, (start, end) = self.whole_text, self.span
            between, closing = text[top_end:bottom_start], text[bottom_end:end]
            top = _spaced_like(text[top_start:top_end], size.numerator)
            bottom = _spaced_like(text[bottom_start:bottom_end], size.denominator)
            return f"{text[start:top_start]}{top}{between}{bottom}{closing}"
        shown = len(self.text.partition(".")[2])
        is_padded = shown > places(self.value) or (shown == 2 and self.is_money)
        text = _spaced_like(self.text, size, shown if is_padded else 0)
        return text.removeprefix("0") if self.text.startswith(".") else text


def _spaced_like(model: str, size: Exact, least_places: int = 0) -> str:
    separator = _SEPARATOR.search(model)
    text = decimal(size, least_places, commas=bool(separator))
    return text.replace(",", separator[0]) if separator else text


def find_numerals(text: str) -> list[Numeral]:
    """All but those that only count steps, cases and items, or stand in a subscript."""
    counters = counters_in(text)
    return [
        Numeral(text, found.span(), Fraction(numeral_value(found[0])))
        for found in DECIMALS.finditer(text)
        if found.end() not in counters
        and not _INDEX_BEFORE.search(text, max(found.start() - 12, 0), found.start())
    ]


def counters_in(text: str) -> set[int]:
    """Where the numbers of steps, cases and items end."""
    return {found.end() for found in _COUNTER.finditer(text)}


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


def has_many_zeros(value: Exact) -> bool:
    """More than are seen at a glance."""
    return value % 10**5 == 0


def significant(value: Exact) -> tuple[int, Fraction]:
    """The digits of a decimal without the zeros at either end, and the worth of the last one."""
    unit = Fraction(1, 10 ** places(value))
    digits = int(value / unit)
    while digits and digits % 10 == 0:
        digits, unit = digits // 10, unit * 10
    return digits, unit
