"""Calculations with words among their terms: "6 boxes times $4 per box = $24"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from synth.formulas.phrases import find_phrases
from synth.formulas.prose import find_formulas
from synth.formulas.tree import Formula, rewritten, span_of

CURRENCY = "$€£¥₹₩₽₺₪₫₱₦₴₡₲₵₸₭₮₨৳฿¤\uff04￥￡￦"
# What may stand before an amount of money.
MONEY = (
    rf"(?:(?:US|HK|NZ|[ACRS])?[{CURRENCY}]"
    r"|\b(?:Rs\.?|Rp\.?|RM|USD|EUR|GBP|INR|JPY|CNY|RMB|CHF|CAD|AUD|PHP))"
)

_OPERATOR_WORDS = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "multiplied by": "*",
    "divided by": "/",
    "equals": "=",
    "is equal to": "=",
}
_IN_WORDS = "|".join(_OPERATOR_WORDS)
_ANSWER_MARK = r"(?<== )(?:#### ?|\*\*)"
_AMOUNT_FOLLOWS = (
    rf"(?= ?(?:{_ANSWER_MARK})?[(\[]*-?\\?(?:{MONEY} ?)?(?:\.?[0-9]|\\[dt]?frac|\\boxed))"
)
_LATEX_FOLLOWS = r"\$[^$\n\\^]{0,200}[\\^][^$\n]{0,200}\$"
# These change a number, or end its clause, so they are no part of a unit.
_NO_UNIT = (
    rf"(?:{_IN_WORDS}|and|or|is|are|was|were|so|then|to|than|by|if|but|because|since|mod|pi|squared"
    r"|gives|yields|produces|becomes|get|obtain|have"
    r"|cubed|percent|dozen|hundred|thousand|[a-z]+illion|sqrt|sin|cos|tan|log|ln|[xyz]+)\b"
)
# Other words of two letters may be products, as in 4 ab = 12.
_SHORT_WORD = "a[mnst]|c[cm]|ft|h[er]|i[nt]|k[gm]|lb|m[egilmy]|o[fnz]|pm|sq|u[ps]|we|yd"
_TWO_LETTERS = rf"(?!{_SHORT_WORD}|[AP]M|[GM]B|TV|CD)(?:[a-z]{{2}}|[A-Z]{{2}})\b"
_WORD = rf"(?!{_NO_UNIT}|{_TWO_LETTERS})[A-Za-z][A-Za-z'’]+(?:-[A-Za-z]+)*"
_SHORT_UNIT = "kg|km|cm|mm|ml|mg|lbs?|oz|ft|mph|hrs?|mins?"
_LATEX_UNIT = (
    rf"(?:\s|\\[ ,;])*\\(?:text|mbox|mathrm)\{{ ?(?!{_NO_UNIT}|mod)[A-Za-z][A-Za-z /.]*\}}"
)
_UNIT = (
    rf"(?:{_SHORT_UNIT})?(?:(?: |/| / |-){_WORD}(?: an?\b)?){{1,5}}(?: \([A-Za-z' ]{{3,40}}\))?"
    r"| \([A-Za-z' ]{3,40}\)"
    rf"|{_LATEX_UNIT}"
)
_OPERATOR_FOLLOWS = (
    rf"(?=\)* ?&?(?:[-+*/×÷=−–]|[xX](?![A-Za-z])|\\times|\\cdot|\\div|{_IN_WORDS})"
    rf"{_AMOUNT_FOLLOWS})"
)
_TRIGONOMETRY = re.compile(r"\\(?:sin|cos|tan|cot|sec|csc)|\\pi|\b(?:sin|cos|tan)\b")
# 1 km / 2 hours = 1000 m / 2 hours is true only with its units.
_CONVERTS = re.compile(r"[^=\n]{0,80}=[^=\n]{0,80}\\(?:text|mbox|mathrm)\{[^{}]*\}[)}]")
_TAKES_A_PART = re.compile(
    r"(?:half|thirds?|quarters?|ths?|percent(?:age)?|root|square|cube|out|power|value|more|less"
    r"|average|mean|digit sum) \Z"
)
_WORDS = re.compile(
    rf"(?<=[0-9)%}}])(?P<unit>{_UNIT}){_OPERATOR_FOLLOWS}"
    rf"|(?<=[0-9])(?P<unit_in_brackets>{_LATEX_UNIT})(?=[)}}])"
    rf"|(?<= )(?P<operator>{_IN_WORDS})(?= )(?! {_LATEX_FOLLOWS}){_AMOUNT_FOLLOWS}"
    rf"|(?:(?<=% )|(?<=[0-9]/[0-9] )|(?<=[0-9]/[0-9]\) ))(?P<share>of)"
    rf"(?= {MONEY}?[0-9][0-9.,]*(?: [a-z]+)? = {MONEY}?[0-9][0-9.,]*(?! ?[-+*/x×0-9%.,]))"
    # The reader doubts what follows "of", as in "half of 3 + 4", but a total of it is just that.
    rf"|(?<=[a-z] )(?P<filler>of ){_AMOUNT_FOLLOWS}"
    rf"|(?P<answer_mark>{_ANSWER_MARK}){_AMOUNT_FOLLOWS}"
    rf"|(?P<attached>(?<=[0-9])(?:{_SHORT_UNIT}|/{_WORD})\b(?![(^]))"
    r"|(?P<degrees>(?<=[0-9])(?:°|\^\\circ|\^\{\\circ\}))"
    r"|(?P<code>\[asy\](?s:.{0,8000}?)\[/asy\]|```(?s:.{0,8000}?)```)"
    rf"|(?P<money>(?![$€£]){MONEY} ?)(?=[0-9])"
)


# A step is read to find its claims, and again to check them.
@lru_cache(maxsize=256)
def calculations_in(text: str) -> tuple[Formula, ...]:
    return tuple(find_calculations(text))


def find_calculations(text: str) -> Iterator[Formula]:
    """As `find_formulas`, but reading past units and words. Spans are still those of `text`."""
    phrases = list(find_phrases(text))
    spans = [*map(span_of, phrases)]
    others = (
        own
        for own in _without_units(text)
        if not any(start < span_of(own)[1] and span_of(own)[0] < end for start, end in spans)
    )
    return iter(sorted((*phrases, *others), key=span_of))


def _without_units(text: str) -> Iterator[Formula]:
    pieces, places, done = list[str](), list[int](), 0
    for found in _WORDS.finditer(text):
        if found["degrees"] and _TRIGONOMETRY.search(text):
            continue
        if found["unit_in_brackets"] and _CONVERTS.match(text, found.end()):
            continue
        if found["filler"] and _TAKES_A_PART.search(
            text, max(found.start() - 20, 0), found.start()
        ):
            continue
        sign = "*" if found["share"] else _OPERATOR_WORDS.get(found["operator"], "")
        pieces += text[done : found.start()], sign
        places += range(done, found.start() + len(sign))
        done = found.end()
    if not pieces:
        yield from find_formulas(text)
        return
    places += range(done, len(text))

    def moved(node: Formula) -> Formula:
        start, end = node.span or (0, 1)
        return node._replace(span=(places[start], places[end - 1] + 1))

    for formula in find_formulas("".join(pieces) + text[done:]):
        yield rewritten(formula, moved)
