"""How much of a solution may ship as correct. A right answer is no right solution.

No proof sees a misread problem. But each of these signs is at least twice as common in models'
wrong solutions as in their right ones, and the less text ships, the less of it can be wrong.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from synth.core.errors import Redraw
from synth.solutions.answers.commas import first_decimal_comma
from synth.solutions.injection.reading import Reading
from synth.solutions.injection.steps import Steps
from synth.solutions.injection.strays import strays, unchecked_decimals
from synth.solutions.refuting.proofs import labels_as_written

# The characters that may ship, by the number of signs.
_TRUSTED_IN_MATHEMATICS = (2000, 1500, 1100, 600, 0)
_TRUSTED_IN_A_STORY = (1400, 350, 200, 0)
_LONG = 1500
_DRAWING = re.compile(r"\[asy\].*?\[/asy\]", re.DOTALL)
_PART_OF_A_FIGURE = re.compile(
    r"\b(?:triangle|hypotenuse|leg\b|legs\b|segment|parabol|trapezoid|parallel|perpendicular"
    r"|midpoint|diagonal|tangent|(?-i:[A-Z]{2})(?= ?= ?\d))",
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
    if False in (labels := labels_as_written(problem, steps.texts)):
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
    if is_story and (comma := first_decimal_comma(reading.text)) is not None:
        trusted = min(trusted, reading.steps.step_at(comma))
    doubtful = strays(reading, references) if is_story else unchecked_decimals(reading)
    return min([trusted, *map(reading.step_of, doubtful)])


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
    """The first shape or length that the problem draws but does not name. Models misread them."""
    words = _DRAWING.sub("", reading.problem)
    # A pentagon ABCDE says nothing of how long CD is.
    words = re.sub(r"[A-Z]{3,}", "", words).lower()
    named = _PART_OF_A_FIGURE.finditer(reading.text) if _DRAWING.search(reading.problem) else ()
    return next((own for own in named if own[0].lower() not in words), None)


def _length(text: str) -> int:
    return len(_DRAWING.sub("", text))
