"""Answers that differ as we read them, and that a marker might still accept."""

import re
from fractions import Fraction

from synth.formulas.numerals import places
from synth.solutions.answers.comparing import may_be_same
from synth.solutions.answers.notation import tidied
from synth.solutions.answers.quantities import read_single, without_thousands
from synth.solutions.answers.structures import MAX_ANSWER, meaning_of
from synth.solutions.answers.units import UNIT_WORD, sizes_beside
from synth.solutions.answers.values import Value, is_constant

_ALTERNATIVES = re.compile(r" or | \((?:or |exactly |about )?|\)\Z|, ")
_DECIMAL = re.compile(r"-?\d*\.\d+")
_UNITS = re.compile(rf"(?i)(?<![a-z\\]){UNIT_WORD}|[%¢]|(?<=\\)\$|\$(?=\d)")
_COMMAND_OR_TEXT = re.compile(r"\\(?:text|mbox|mathrm)\{[^{}]*\}|\\[a-zA-Z]+|[A-Za-z]{3,}")
_CHOICE = re.compile(r"\(?[A-J]\)?")


def may_be_accepted(answer: str, gold: str, context: str) -> bool:
    """`context` is the line that gives the answer, with its unit."""
    if max(len(answer), len(gold)) > MAX_ANSWER:
        return True
    one, other = (without_thousands(tidied(own)) for own in (answer, gold))
    forms = {answer, answer.replace("log", "ln"), *_ALTERNATIVES.split(one)} - {""}
    return (
        any(may_be_same(form, own) for form in forms for own in (gold, gold.replace("log", "ln")))
        or _is_rounded(one, other)
        or _is_rounded(other, one)
        or _is_in_another_unit(one, other, context)
        or _is_unread(answer)
        or _is_unread(gold)
        or (_kind(answer) not in ("words", "choice") and _has_other_letters(one, other))
        or bool(_CHOICE.fullmatch(one)) != bool(_CHOICE.fullmatch(other))
    )


def _size(text: str) -> complex | None:
    values = (own for own in read_single(text).readings if isinstance(own, Value))
    return next((own.size for own in values if own.is_constant), None)


def _is_rounded(decimal: str, exact: str) -> bool:
    """As 1.67 is of 5/3."""
    if not _DECIMAL.fullmatch(decimal) or (size := _size(exact)) is None:
        return False
    shown = places(Fraction(decimal))
    return shown > 0 and abs(float(decimal) - size) < 0.99 * 10**-shown


def _is_in_another_unit(answer: str, gold: str, context: str) -> bool:
    """The gold answer 150 does not say that it counts minutes, where the text has 2.5 hours."""
    one, other = _size(answer), _size(gold)
    ratios = (size for unit in _UNITS.findall(context) for size in sizes_beside(unit))
    return bool(one and other and any(abs(other / one / own - 1) < 1e-9 for own in ratios))


def _kind(answer: str) -> object:
    reading = meaning_of(answer).full[0]
    return reading[0] if isinstance(reading, tuple) else None


def _is_unread(answer: str) -> bool:
    """Whether it holds mathematics, and could be compared only as text."""
    return _kind(answer) == "words" and bool(re.search(r"[\\\[/]", answer))


def _has_other_letters(one: str, other: str) -> bool:
    """A formula may name its constant c for C, or write 3 + 4j for 3 + 4i."""
    ours, theirs = (
        {*re.findall("[A-Za-z]", _COMMAND_OR_TEXT.sub("", own))} for own in (one, other)
    )
    return bool(ours) and ours != theirs and not is_constant(one.rpartition("=")[2])
