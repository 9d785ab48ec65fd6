"""Numbers as people write them: 1,200.50, .5, 1{,}200, 0.\\overline{3}, 1e-05 and 101_2."""

import re
from fractions import Fraction
from functools import lru_cache

# Whole numbers stay `int`, which is many times faster than `Fraction`.
Exact = int | Fraction

_SEPARATOR = r"(?:,\\! ?|\{,\}|\\,|,)"
DECIMAL = (
    rf"(?:[1-9][0-9]{{0,2}}(?:{_SEPARATOR}[0-9]{{3}}){{1,99}}(?![0-9])|[0-9]{{1,300}})"
    r"(?:\.[0-9]{1,300})?|(?<![A-Za-z.])\.[0-9]{1,300}"
)
_REPEATING = r"([0-9]{0,99})\.([0-9]{0,99})\\(?:overline|bar)\{([0-9]{1,99})\}"
_IN_A_BASE = r"([0-9]{1,99})_([0-9]{1,2}|\{[0-9]{1,2}\})"
# 2e-1 is left out, since it may be 2e minus 1.
_SCIENTIFIC = r"(?:[0-9]\.[0-9]{1,99}e[-+]?|1e[-+]?|[0-9]e(?:[-+]0)?)[0-9]{1,3}"
NUMERAL = "|".join((_REPEATING, _IN_A_BASE, _SCIENTIFIC, DECIMAL))

# The look-ahead only spares the search its alternatives at each letter.
DECIMALS = re.compile(rf"(?=[0-9.])(?:{DECIMAL})")
_LONE_NUMBER = re.compile(rf"(-?)({DECIMAL})(?:/([1-9][0-9]{{0,300}}))?")


def exact(value: Exact) -> Exact:
    return value.numerator if value.denominator == 1 else value


def magnitude(value: Exact) -> Exact:
    return -value if value < 0 else value


@lru_cache(maxsize=4096)
def numeral_value(numeral: str) -> Exact:
    """Raises ValueError for a digit that its base lacks."""
    if numeral.isdigit():
        return int(numeral)
    if found := re.fullmatch(_REPEATING, numeral):
        whole, fixed, period = found.groups()
        top = int(whole + fixed + period) - int(whole + fixed or 0)
        return exact(Fraction(top, 10 ** len(fixed) * (10 ** len(period) - 1)))
    if found := re.fullmatch(_IN_A_BASE, numeral):
        return int(found[1], int(found[2].strip("{}")) or 1)
    return exact(Fraction(re.sub(_SEPARATOR, "", numeral)))


def numerals(text: str) -> list[Exact]:
    """The unsigned whole numbers and decimals of any text, in order."""
    return [*map(numeral_value, DECIMALS.findall(text))]


def read_number(text: str) -> Fraction | None:
    """The value of a lone integer, decimal or fraction."""
    found = _LONE_NUMBER.fullmatch(text)
    if not found:
        return None
    value = Fraction(numeral_value(found[2]), int(found[3] or 1))
    return -value if found[1] else value


def places(value: Exact, most: int = 15) -> int:
    """The digits that a value needs after the point; one above `most` if they do not end soon."""
    return next((n for n in range(most + 1) if 10**n % value.denominator == 0), most + 1)


def decimal(size: Exact, least_places: int = 0, *, commas: bool = False) -> str:
    """A value that is not negative as a decimal, or as a fraction if its digits do not end."""
    shown = max(least_places, places(size))
    whole, rest = divmod(size.numerator * 10**shown, size.denominator)
    if rest:
        return str(size)
    whole, rest = divmod(whole, 10**shown)
    digits = f"{whole:,}" if commas else str(whole)
    return f"{digits}.{rest:0{shown}}" if shown else digits
