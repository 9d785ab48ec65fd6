"""Scorers that need no model. Only the solver looks at the problem."""

from collections.abc import Sequence
from fractions import Fraction

from synth.formulas.tree import Number, Relation, is_a, nodes, without_units
from synth.formulas.values import evaluate
from synth.scoring.scorers.base import Scorer
from synth.solutions.refuting import prove_steps
from synth.verifiers.text import calculations, is_false

_MOST_CHARACTERS = 20_000
# A step that is not refuted passes, but among such steps a proved one wins.
_SCORE_OF = {False: 0.0, None: 0.99, True: 1.0}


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


class Length(Scorer):
    """Doubts every step by its length, and scores it below 0.5 if it has more than `characters`."""

    def __init__(self, characters: int) -> None:
        self._characters = characters

    def score(self, problem: str, steps: Sequence[str]) -> list[float]:
        return [self._characters / (self._characters + len(step)) for step in steps]


class Solver(Scorer):
    def score(self, problem: str, steps: Sequence[str]) -> list[float]:
        return [_SCORE_OF[label] for label in prove_steps(problem, steps).labels]


class Calculator(Scorer):
    """0 for a step that shows a false equation among plain numbers, and else 1."""

    def score(self, problem: str, steps: Sequence[str]) -> list[float] | str:
        if any(len(step) > _MOST_CHARACTERS for step in steps):
            return "too_long"
        return [float(all(map(_holds_as_rounded, calculations(step)))) for step in steps]


def _holds_as_rounded(equation: Relation) -> bool:
    """10 / 3 = 3.33 holds, and so does a whole quotient such as 17 / 5 = 3."""
    if not is_false(equation):
        return True
    left, right = (evaluate(side) or 0 for side in equation.operands)
    *signs, shown = nodes(without_units(equation.operands[1]))
    if left.denominator == 1 or not isinstance(shown, Number) or signs[1:]:
        return False
    scale = 100 if is_a(equation.operands[1], "%") else 1
    unit = Fraction(1, 10 ** len(shown.digits.partition(".")[2]) * scale)
    return -unit < left - right < unit
