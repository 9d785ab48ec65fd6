"""The units that answers come in, each as a multiple of the base unit of its kind."""

import re
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

# For each kind, the spellings of each unit and its size. A plural in "s" need not be listed.
_TABLE = {
    "time": {
        "ms millisecond": "1/1000",
        "s sec second": "1",
        "min minute": "60",
        "h hr hour": "3600",
        "day": "86400",
        "wk week": "604800",
    },
    "months": {"month": "1", "yr year": "12", "decade": "120", "century centuries": "1200"},
    "length": {
        "mm millimeter millimetre": "1/1000",
        "cm centimeter centimetre": "1/100",
        "m meter metre": "1",
        "km kilometer kilometre": "1000",
        "in inch inches": "0.0254",
        "ft foot feet": "0.3048",
        "yd yard": "0.9144",
        "mi mile": "1609.344",
    },
    "mass": {
        "mg milligram": "1/1000",
        "g gram": "1",
        "kg kilo kilogram": "1000",
        "tonne": "1000000",
        "oz ounce": "28.349523125",
        "lb pound £ gbp": "453.59237",
    },
    "litres": {"ml milliliter millilitre": "1/1000", "l liter litre": "1"},
    "gallons": {"pint": "1/8", "qt quart": "1/4", "gal gallon": "1"},
    "dollars": {"¢ cent": "1/100", "$ usd dollar": "1"},
    "euros": {"€ eur euro": "1"},
    "yen": {"¥ yen yuan": "1"},
    "rupees": {"₹ rupee": "1"},
    "percent": {"% percent": "1"},
    "degrees": {"° deg degree": "1"},
    "radians": {"rad radian": "1"},
    "celsius": {"celsius": "1"},
    "fahrenheit": {"fahrenheit": "1"},
    "kelvin": {"kelvin": "1"},
    "force": {"n newton": "1", "kn kilonewton": "1000"},
    "energy": {"j joule": "1", "kj kilojoule": "1000"},
    "power": {"w watt": "1", "kw kilowatt": "1000"},
    "voltage": {"v volt": "1"},
    "frequency": {"hz hertz": "1", "khz kilohertz": "1000"},
    "amount": {"mol mole": "1"},
}
_UNITS = {
    spelling: (kind, Fraction(size))
    for kind, units in _TABLE.items()
    for spellings, size in units.items()
    for spelling in spellings.split()
}
_RESPELLED = {
    r"(?:°|\bdeg(?:rees?)?) ?(?:c|celsius|centigrade)\b": "celsius",
    r"(?:°|\bdeg(?:rees?)?) ?(?:f|fahrenheit)\b": "fahrenheit",
    r"\bmph\b": "mi/h",
    r"\b(?:kph|kmh|kmph)\b": "km/h",
    r"\bper cent\b": "%",
    r"\bper\b": "/",
    r"\b(?:square|sq)\b\.? ?([a-z]+)|([a-z]+) squared": r"\1\2^2",
    r"\b(?:cubic|cu)\b\.? ?([a-z]+)|([a-z]+) cubed": r"\1\2^3",
}
_FACTOR = re.compile(r"(/)?\s*([a-z]+|[^\w\s/.*^{}-])(?:\^\{?(-?\d)\}?)?")
_SAYS_NOTHING = {"unit", "total", "more", "left", "each", "in", "all", "altogether", "old", "time"}

# A unit that is spelled out far enough to be known in running text.
UNIT_WORD = rf"(?:{'|'.join(own for own in _UNITS if len(own) > 1 and own != 'in')})s?\b"


class Unit(NamedTuple):
    """`kinds` has each kind's power. Where no unit is known, `things` has what is counted."""

    kinds: frozenset[tuple[str, int]]
    size: Fraction
    things: frozenset[str]


def is_unit(word: str) -> bool:
    """Of single letters, only the symbols in their own case."""
    return word in "smghlLJNVW" if len(word) == 1 else bool(read_unit(word).kinds)


def sizes_beside(unit: str) -> set[Fraction]:
    """How many of each other unit of its kind make one of it."""
    found = read_unit(unit)
    kinds = dict(found.kinds)
    sizes = {found.size / size for kind, size in _UNITS.values() if kind in kinds}
    return sizes | {Fraction(1, 100)} if "percent" in kinds else sizes


def read_unit(text: str) -> Unit:
    text = text.casefold()
    for pattern, spelling in _RESPELLED.items():
        text = re.sub(pattern, spelling, text)
    kinds, size, things = Counter[str](), Fraction(1), set[str]()
    for per, word, exponent in _FACTOR.findall(re.sub(r"\bin (?=[a-z])", "", text)):
        singular = word if word in _UNITS else word.removesuffix("s")
        if singular not in _UNITS:
            if singular not in _SAYS_NOTHING and (stem := re.sub("(?:ie|e|y)$", "", singular)):
                things.add(stem)
            continue
        kind, own = _UNITS[singular]
        # "$5 dollars" names its unit twice, and in "5 eggs per day" only the eggs are counted.
        if (per and kinds) or not (per or kind in kinds or things):
            power = int(exponent or 1) * (-1 if per else 1)
            kinds[kind] += power
            size *= own**power
    return Unit(frozenset(kinds.items()), size, frozenset(() if kinds else things))
