"""Notes that are written like equations and mean something else, as "pages 10-20 = 11" does."""

import re
from contextlib import suppress

from synth.formulas.grammar import parse
from synth.formulas.numerals import Exact, magnitude
from synth.formulas.tree import Formula, Relation, Unknown, is_a, literal, operation, span_of
from synth.formulas.units import calculations_in
from synth.formulas.values import evaluate
from synth.solutions.refuting.forms import is_numeral, terms
from synth.solutions.refuting.passages import Passage, bare, words

_RANGE = re.compile(r"\$?([0-9]{1,9})[-–]\$?([0-9]{1,9})(?![.,]?[0-9])")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sept?(?:ember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DATE = re.compile(rf"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}|[0-9] {_MONTH}|/[0-9]+ \+ [0-9]+ days")
_ITEM_NUMBER = re.compile(r"[0-9]{1,2} [-–] |\([0-9]{1,2}\) ")
_SAYS_NEGATIVE = re.compile(
    r"(?i)[^\n.,=]{0,20}\b(?:loss|lost|decrease|decline|drop|reduction|fewer|less|lower|below|down"
    r"|under|short|deficit|debt|owed|unfavou?rable|adverse|absolute|west|south|backwards?)"
)
_RATIO_GOES_ON = re.compile(r" ?(?::|to ) ?[0-9(]|'[0-9]")
_SIGN_WORDS = {"plus", "minus", "equals", "is", "equal", "to"}


def is_shorthand(passage: Passage, link: Relation, one: Exact, other: Exact, room: Exact) -> bool:
    """`one` and `other` are the values of its sides, and `room` is what rounding may explain."""
    left, right = link.operands
    start, (opens, end), text = span_of(left)[0], span_of(right), passage.text
    written = text[slice(*span_of(left))]
    # Accountants put a loss in brackets.
    is_bracketed = is_a(right, "()") and is_numeral(right)
    is_negative = other > 0 and (is_bracketed or _SAYS_NEGATIVE.match(text, end))
    is_score = is_a(right, "/") and literal(right.operands[0]) == one
    return bool(
        (is_negative and magnitude(one + other) <= room)
        or is_score
        or _RATIO_GOES_ON.match(text, end)
        or _DATE.search(text, start, end + 10)
        or _opens_with_a_range(passage, start, opens, other)
        or _opens_with_an_item_number(written, other)
        or _holds_with_a_fraction_bar(written, other, room)
        or _weighs_its_terms(text, left, opens)
    )


def _opens_with_a_range(passage: Passage, start: int, right_start: int, other: Exact) -> bool:
    if not (found := _RANGE.match(passage.text, start)):
        return False
    if bare(passage.before(start)).lower().endswith("from"):
        return True
    is_no_difference = other > 0 or _RANGE.match(passage.text, right_start)
    return int(found[1]) < int(found[2]) and bool(is_no_difference)


def _opens_with_an_item_number(written: str, other: Exact) -> bool:
    """As in "case 1 - 3 * 4 = 12"."""
    number = _ITEM_NUMBER.match(written)
    rest = calculations_in(written[number.end() :]) if number else ()
    return any(literal(own) is None and evaluate(own) == other for own in rest)


def _holds_with_a_fraction_bar(written: str, other: Exact, room: Exact) -> bool:
    """As in 10*9*8 / 3*2*1 = 120."""
    parts = written.split("/")
    with suppress(Unknown):
        value = evaluate(operation("/", *map(parse, parts))) if len(parts) == 2 else None
        return value is not None and magnitude(value - other) <= room
    return False


def _weighs_its_terms(text: str, left: Formula, right_start: int) -> bool:
    """In "3 wins + 2 draws = 11 points", each noun stands for a number."""
    summands = terms(left)
    spans = [*map(span_of, summands)]
    if all("$" in text[max(start - 1, 0) : end] for start, end in spans):
        return False
    next_starts = [*[start for start, _ in spans[1:]], right_start]
    nouns = {
        _noun(text[end:next_start])
        for own, (_, end), next_start in zip(summands, spans, next_starts, strict=True)
        if is_numeral(own)
    }
    return len(nouns - {""}) > 1


def _noun(phrase: str) -> str:
    """Its last word, so that "red pens" and "blue pens" count one thing."""
    named = [word for word in words(phrase) if word not in _SIGN_WORDS]
    return named[-1].removesuffix("s") if named else ""
