"""Scorers that need no model, and never look at the problem."""

import re
from collections.abc import Sequence
from fractions import Fraction

from synth.scoring.base import Scorer
from synth.verifiers.arithmetic import Equation, equations, evaluate, plain

_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
# What stands next to a power, a root or another command is not the whole of its side.
_BEYOND_ARITHMETIC = re.compile(r"\^\s*(\{[^{}]*\}|-?\w+)|[⁰¹²³⁴-⁹!]|\\[a-zA-Z]+")
_ARITHMETIC_COMMANDS = (r"\times", r"\cdot", r"\div", r"\left", r"\right", r"\boxed")
_UNKNOWN = "?"
_MOST_CHARACTERS = 20_000


class AlwaysClean(Scorer):
    def score(self, problem: str, steps: Sequence[str]) -> list[float]:
        return [1.0] * len(steps)


class Position(Scorer):
    """Scores fall with the index, and are below 0.5 from `step` on."""

    def __init__(self, step: int) -> None:
        self._step = step

    def score(self, problem: str, steps: Sequence[str]) -> list[float]:
        return [(self._step + 0.5) / (self._step + index + 1.5) for index in range(len(steps))]


class Longest(Scorer):
    """Doubts only the longest step, and scores it below 0.5 if it has more than `characters`."""

    def __init__(self, characters: int) -> None:
        self._characters = characters

    def score(self, problem: str, steps: Sequence[str]) -> list[float]:
        longest = max(range(len(steps)), key=lambda index: len(steps[index]))
        doubt = self._characters / (self._characters + len(steps[longest]))
        return [doubt if index == longest else 1.0 for index in range(len(steps))]


class Calculator(Scorer):
    """0 for a step that shows a false equation among plain numbers, and else 1."""

    def score(self, problem: str, steps: Sequence[str]) -> list[float] | str:
        if any(len(step) > _MOST_CHARACTERS for step in steps):
            return "too_long"
        return [float(all(map(_holds_as_rounded, _equations(step)))) for step in steps]


def _equations(step: str) -> list[Equation]:
    text = _LATEX_FRACTION.sub(r"((\1)/(\2))", step)
    text = _BEYOND_ARITHMETIC.sub(
        lambda found: found[0] if found[0] in _ARITHMETIC_COMMANDS else _UNKNOWN, text
    )
    text = plain(text.replace("·", "*"))
    return [own for own in equations(text) if _stands_alone(own, text)]


def _stands_alone(equation: Equation, text: str) -> bool:
    """In "x + 2 * 3 = 12" or "2 * 3 = 6x", the numbers are only a part of a side."""
    left, right = (re.escape(side.strip()) for side in (equation.left, equation.right))
    before = rf"(?:[A-Za-z?\]] ?[-+*/]|[?\]])[ (]*{left}[ )]*="
    after = rf"{left}[ )]*=[ (]*{right}\)*(?: *[-+*/(?\[]|[A-Za-z]| [b-z]\b)"
    return not re.search(f"{before}|{after}", text)


def _holds_as_rounded(equation: Equation) -> bool:
    """10 / 3 = 3.33 holds, and so does a whole quotient such as 17 / 5 = 3."""
    left, right = evaluate(equation.left), evaluate(equation.right)
    if equation.holds() or left is None or right is None:
        return True
    shown = re.fullmatch(r"\s*-?[\d,]+(?:\.(\d+))?\s*(%?)\s*", equation.right)
    if not shown or left.denominator == 1:
        return False
    unit = Fraction(1, 10 ** len(shown[1] or "") * (100 if shown[2] else 1))
    return bool(-unit < left - right < unit)
