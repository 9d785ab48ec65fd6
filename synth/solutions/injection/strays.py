"""Numbers that mark a lucky answer, though all the arithmetic that can be read holds."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from synth.formulas.comparing import approximate_value
from synth.formulas.numerals import Exact, magnitude, read_number
from synth.formulas.tree import (
    Number,
    Operation,
    Symbol,
    Unknown,
    is_a,
    letters,
    literal,
    nodes,
    span_of,
)
from synth.formulas.values import evaluate
from synth.solutions.injection.givens import is_count
from synth.solutions.injection.numerals import GLUE, Numeral, find_numerals
from synth.solutions.injection.reading import Reading
from synth.solutions.injection.repetitions import is_one_step_from
from synth.solutions.injection.steps import MAX_CHARACTERS

_MEASURE = re.compile(
    r"[ -](second|minute|hour|day|week|month|year|inch|feet|yard|mile|ounce|pound|gram)(?:e?s)?\b"
)
_PERIOD = re.compile(r"(?: \w+)?(?: (?:per|an?|each|every) |/)(minute|hour|day|week|month|year)\b")
_SENTENCE_END = re.compile(r"[.?!]\s|\n")
_CHANGE = re.compile(
    r"\b(?:now|then|left|remain\w*|after|another|also|add\w*|than)\b", re.IGNORECASE
)
_LEAST_NAMING_WORDS = 3
_LONG_DECIMAL = re.compile(r"\d*\.\d{3,}")
_GOES_ON = re.compile(r" ?(?:\.\.|…|\\[lc]?dots|\\overline)")
_NOISE = Fraction(1, 1000)
_ROUNDS = re.compile(
    r"approx|≈|\b(?:round|nearest|about|whole|full|at least|can(?:no|'|’)t)", re.IGNORECASE
)


def strays(reading: Reading, references: Sequence[str]) -> Iterator[Numeral]:
    for sign in (_from_nowhere, _leading_nowhere, _undoing, _named_alike, _in_another_unit):
        yield from sign(reading)
    yield from _rounded_in_silence(reading)
    yield from _unconfirmed(reading, references)


def unchecked_decimals(reading: Reading) -> Iterator[Numeral]:
    """Models guess the digits of a root or a logarithm, and seldom need them for the answer."""
    long = [own for own in reading.numerals if _LONG_DECIMAL.fullmatch(own.text)]
    sizes = {*_sizes(reading)} if long else ()
    for numeral in long:
        unit = Fraction(1, 10 ** len(numeral.text.partition(".")[2]))
        is_near = any(numeral.value - unit < size < numeral.value + unit for size in sizes)
        if not (is_near or numeral.value in reading.givens or _GOES_ON.match(numeral.after)):
            yield numeral


def _sizes(reading: Reading) -> Iterator[float]:
    """Of all that the solution could have worked out."""
    for node in (node for formula in reading.formulas for node in nodes(formula)):
        is_worked = isinstance(node, Operation) and (literal(node) is None or is_a(node, "/"))
        if (is_worked or isinstance(node, Symbol)) and {*letters(node)} <= {"π", "e"}:
            with suppress(Unknown, OverflowError):
                yield float(abs(approximate_value(node, precision=53)))


def _from_nowhere(reading: Reading) -> Iterator[Numeral]:
    """It is neither given nor calculated. It may be a misprint."""
    givens = reading.givens
    known = {*givens.stated, *givens.hundredths, *givens.implied}
    for numeral in reading.numerals:
        value = numeral.value
        is_plain = numeral.source or numeral.is_label or is_count(value)
        is_known = not known.isdisjoint((value, value * 100, value / 100))
        if not (is_plain or is_known or numeral in reading.link_of):
            # One that is worked out in silence is then used.
            is_used = any(own.is_operand and own.value == value for own in reading.numerals)
            is_needed = is_used or value == reading.numerals[-1].value
            if not (is_needed and any(is_one_step_from(own, known, value) for own in known)):
                yield numeral
        known.add(value)


def _leading_nowhere(reading: Reading) -> Iterator[Numeral]:
    """The right answer says nothing for a result that is never used, even if it equals it."""
    pairs = ((own.left, own.right) for own in reading.links if not isinstance(own.left, Symbol))
    sides = [side for pair in pairs if letters(*pair) for side in pair]
    sides += [own.left for own in reading.links if isinstance(own.left, Operation)]
    used = {own for side in sides for own in reading.numerals_in(side)}
    used |= {own for own in reading.numerals if own.has_an_operator or own.before.endswith("(")}
    answer = read_number(reading.answer or "")
    ends = [own.value for own in reading.numerals[-1:]] if answer is None else [abs(answer)]
    results = [own for own in reading.numerals if own.definition and own.value]
    last_steps = {own.value: reading.step_of(own) for own in results}
    may_round = bool(_ROUNDS.search(reading.problem + reading.text))
    for result in results:
        later = [own.value for own in used if own.span >= result.span]
        later += ends * (reading.step_of(result) == last_steps[result.value])
        if not any(_may_stand_for(own, result.value, may_round=may_round) for own in later):
            yield result


def _undoing(reading: Reading) -> Iterator[Numeral]:
    """After 30 + 12 = 42, 42 - 30 = 12 only leads back. Two slips that cancel look like this."""
    for result in (own for own in reading.numerals if own.definition):
        operands = reading.numerals_in(result.definition or Number("0"))
        for one, other in (operands, operands[::-1]) if len(operands) == 2 else ():
            earlier = reading.numerals_in(one.origin.definition) if one.origin.definition else []
            if sorted(own.value for own in earlier) == sorted((result.value, other.value)):
                yield one.origin


def _named_alike(reading: Reading) -> Iterator[Numeral]:
    """A result is called what another is, or what the problem gives another value for."""
    names = [(own, _name(own, own.span[0])) for own in reading.givens.numerals]
    for result, place in reading.link_of.items():
        link = reading.links[place]
        if result.definition and link.is_first and isinstance(link.right, Number):
            names.append((result, _name(result, span_of(link.left)[0])))
    for (one, name), (other, its_name) in combinations(names, 2):
        is_alike = name == its_name and len(name - {"total", "number"}) >= _LEAST_NAMING_WORDS
        if is_alike and other.definition and one.value != other.value:
            yield one if one.definition else other


def _name(numeral: Numeral, start: int) -> set[str]:
    """The words around it, without the calculation. None if they tell of a change."""
    # A solution's sentence may lean on the ones before it: "So she pays".
    opening = re.compile(r"\n\n") if numeral.definition else _SENTENCE_END
    before = opening.split(numeral.whole_text[max(start - 300, 0) : start])[-1]
    sentence = f"{before} {_SENTENCE_END.split(numeral.after)[0]}"
    words = () if _CHANGE.search(sentence) else re.findall(r"\w+", sentence)
    return {own.lower() for own in words if own.lower() not in GLUE}


def _in_another_unit(reading: Reading) -> Iterator[Numeral]:
    """It is found as 14 days and used as 14 hours, or as $40 a day and then as $40 a week."""
    for numeral in (own for own in reading.numerals if own.origin.definition):
        for kind in (_MEASURE, _PERIOD):
            found, used = kind.match(numeral.origin.after), kind.match(numeral.after)
            if found and used and found[1] != used[1]:
                yield numeral.origin


def _rounded_in_silence(reading: Reading) -> Iterator[Numeral]:
    """As 450 / 70 = 6, which fits the answer and not the sum."""
    for link in () if _ROUNDS.search(reading.problem + reading.text) else reading.links:
        left, right = evaluate(link.left), evaluate(link.right)
        is_rounded = link.truth == "open" and link.sign == "=" and isinstance(link.right, Number)
        if (
            is_rounded
            and left
            and right
            and right.denominator == 1
            and magnitude(left - right) > _NOISE
        ):
            yield from reading.numerals_in(link.right)


def _unconfirmed(reading: Reading, references: Sequence[str]) -> Iterator[Numeral]:
    """A result that no reference has. Most lucky answers come of one."""
    known = {own.value for text in references for own in find_numerals(text[:MAX_CHARACTERS])}
    results = (own for own in reading.numerals if own.definition and known)
    new = (own for own in results if own.value not in reading.givens)
    return (own for own in new if not any(_may_stand_for(v, own.value) for v in known))


def _may_stand_for(shown: Exact, value: Fraction, *, may_round: bool = True) -> bool:
    """Also as a percentage, in cents, or rounded."""
    room = 1 if may_round else Fraction(1, 20)
    is_rounded = value.denominator > 1 and abs(shown - value) < room
    return is_rounded or shown in (value, value * 100, value / 100)
