"""How much of a solution may ship as correct. A right answer is no right solution.

No proof sees a misread problem. But each of these signs is at least twice as common in models'
wrong solutions as in their right ones, and the less text ships, the less of it can be wrong.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from synth.core.errors import Redraw
from synth.formulas.numerals import Exact, read_number
from synth.formulas.tree import Operation, Symbol, letters
from synth.solutions.injection.givens import is_count
from synth.solutions.injection.numerals import Numeral, find_numerals
from synth.solutions.injection.reading import Reading
from synth.solutions.injection.repetitions import is_one_step_from
from synth.solutions.injection.steps import MAX_CHARACTERS, Steps
from synth.solutions.refuting import prove_steps

# The characters that may ship, by the number of signs.
_TRUSTED_IN_MATHEMATICS = (2000, 1500, 1100, 600, 0)
_TRUSTED_IN_A_STORY = (1400, 350, 200, 0)
_LONG = 1500
_DRAWING = re.compile(r"\[asy\].*?\[/asy\]", re.DOTALL)
_PART_OF_A_FIGURE = re.compile(
    r"\b(?:triangle|hypotenuse|leg\b|legs\b|segment|parabol|trapezoid|parallel|perpendicular"
    r"|midpoint|diagonal|tangent)",
    re.IGNORECASE,
)
_PEOPLE_OR_MONEY = re.compile(r"\b(?:he|she|they|his|her|their|him)\b|\$\d", re.IGNORECASE)
_LATEX = re.compile(r"\\[a-z(\[]|\$[^$ ]+\$|\$[a-zA-Z]|\^")
_WHOLE = re.compile(r"\b(?:integers?|whole number)\b")
_IRRATIONAL = re.compile(r"\\pi|π|\\sqrt|√")
_HEDGE = re.compile(r"\bhowever\b", re.IGNORECASE)
_ROUNDING = re.compile(r"\\?approx|≈|\b(?:round(?:ed|ing)?|nearest)\b", re.IGNORECASE)


def check_unrefuted(problem: str, steps: Steps) -> None:
    """Raises `Redraw`, since a solution with a refuted step is no correct chain."""
    if False in (labels := prove_steps(problem, steps.texts).labels):
        step = labels.index(False)
        raise Redraw(
            "refuted", f"step {step} makes a claim that is false: {steps.texts[step][:80]}"
        )


def trusted_steps(reading: Reading, references: Sequence[str] = ()) -> int:
    """`references` are the solutions that the file gives for the problem."""
    is_story = not reading.is_mathematics or _tells_a_story(reading.problem)
    limits = _TRUSTED_IN_A_STORY if is_story else _TRUSTED_IN_MATHEMATICS
    limit = limits[min(len(signs_of_trouble(reading)), len(limits) - 1)]
    trusted = bisect([*accumulate(map(_length, reading.steps.texts))], limit)
    if seen := _seen_only_in_the_drawing(reading):
        trusted = min(trusted, reading.steps.step_at(seen.start()))
    if not is_story:
        return trusted
    strays = _from_nowhere(reading), _leading_nowhere(reading), _unconfirmed(reading, references)
    return min([trusted, *[reading.step_of(own) for own in strays if own]])


def signs_of_trouble(reading: Reading) -> list[str]:
    text, numerals = reading.text, reading.numerals
    used = {own.value for own in numerals if own.is_operand or own in reading.link_of}
    given = (own.value for own in reading.givens.numerals if not own.is_label)
    results = {own.value for own in numerals if own.definition}
    signs = {
        "it is long": _length(text) > _LONG,
        "it turns with 'however'": _HEDGE.search(text),
        "it rounds unasked": _ROUNDING.search(text) and not _must_round(reading),
        "it leaves a given unused": any(used.isdisjoint((v, v / 100)) for v in given if v > 1),
        "no calculation gives its answer": results.isdisjoint(own.value for own in numerals[-2:]),
    }
    return [sign for sign, is_there in signs.items() if is_there]


def _must_round(reading: Reading) -> bool:
    """The problem asks for it, or for a whole number that an irrational one bounds."""
    is_bounded = _WHOLE.search(reading.problem) and _IRRATIONAL.search(reading.text)
    return bool(_ROUNDING.search(reading.problem) or is_bounded)


def _tells_a_story(problem: str) -> bool:
    """A word problem is still one when a model writes its sums in LaTeX."""
    return bool(_PEOPLE_OR_MONEY.search(problem)) and not _LATEX.search(problem)


def _seen_only_in_the_drawing(reading: Reading) -> re.Match[str] | None:
    """The first shape that the problem draws but does not name. Models misread drawings."""
    words = _DRAWING.sub("", reading.problem).lower()
    named = _PART_OF_A_FIGURE.finditer(reading.text) if _DRAWING.search(reading.problem) else ()
    return next((own for own in named if own[0].lower() not in words), None)


def _from_nowhere(reading: Reading) -> Numeral | None:
    """The first number of a story that is not given or calculated. It may be a misprint."""
    givens = reading.givens
    known = {*givens.stated, *givens.hundredths, *givens.implied}
    for numeral in reading.numerals:
        value = numeral.value
        is_plain = numeral.definition or numeral.source or numeral.is_label or is_count(value)
        is_known = not known.isdisjoint((value, value * 100, value / 100))
        if not (is_plain or is_known or numeral in reading.link_of):
            # One that is worked out in silence is then used.
            is_used = any(own.is_operand and own.value == value for own in reading.numerals)
            is_last = value == reading.numerals[-1].value
            if not (
                (is_used or is_last) and any(is_one_step_from(own, known, value) for own in known)
            ):
                return numeral
        known.add(value)
    return None


def _leading_nowhere(reading: Reading) -> Numeral | None:
    """The first result of a story that is never used. The right answer says nothing for it."""
    pairs = ((own.left, own.right) for own in reading.links if not isinstance(own.left, Symbol))
    sides = [side for pair in pairs if letters(*pair) for side in pair]
    sides += [own.left for own in reading.links if isinstance(own.left, Operation)]
    used = {own for side in sides for own in reading.numerals_in(side)}
    used |= {own for own in reading.numerals if own.has_an_operator or own.before.endswith("(")}
    answer = read_number(reading.answer or "")
    ends = [own.value for own in reading.numerals[-1:]] if answer is None else [abs(answer)]
    for result in (own for own in reading.numerals if own.definition and own.value):
        later = [*ends, *[own.value for own in used if own.span >= result.span]]
        if not any(_may_stand_for(value, result.value) for value in later):
            return result
    return None


def _unconfirmed(reading: Reading, references: Sequence[str]) -> Numeral | None:
    """The first result of a story that no reference has. Most lucky answers come of one."""
    known = {own.value for text in references for own in find_numerals(text[:MAX_CHARACTERS])}
    results = (own for own in reading.numerals if own.definition and known)
    new = (own for own in results if own.value not in reading.givens)
    return next((own for own in new if not any(_may_stand_for(v, own.value) for v in known)), None)


def _may_stand_for(shown: Exact, value: Fraction) -> bool:
    """Also as a percentage, in cents, or rounded."""
    is_rounded = value.denominator > 1 and abs(shown - value) < 1
    return is_rounded or shown in (value, value * 100, value / 100)


def _length(text: str) -> int:
    return len(_DRAWING.sub("", text))
