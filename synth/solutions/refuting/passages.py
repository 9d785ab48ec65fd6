"""A problem and its steps as one text, with the formulas in it."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from synth.formulas.tree import Formula, Span, rewritten
from synth.formulas.units import calculations_in
from synth.verifiers.text import MAX_STEP_CHARACTERS

PROBLEM = -1
_GAP = "\n\n"


class Passage:
    """Each step is read on its own, as the verifier reads it. Spans are those of `text`."""

    def __init__(self, problem: str, steps: Sequence[str]) -> None:
        self.problem, self.steps = problem, steps
        texts = problem, *steps
        self.text = _GAP.join(texts)
        self._starts = [0, *accumulate(len(own) + len(_GAP) for own in texts)]
        self.formulas = [
            _moved(formula, start)
            for text, start in zip(texts, self._starts, strict=False)
            if len(text) <= MAX_STEP_CHARACTERS
            for formula in calculations_in(text)
        ]

    def step_at(self, place: int) -> int:
        return bisect(self._starts, place) - 2

    def bounds(self, step: int) -> Span:
        return self._starts[step + 1], self._starts[step + 2] - len(_GAP)


def _moved(formula: Formula, offset: int) -> Formula:
    def moved(node: Formula) -> Formula:
        start, end = node.span or (0, 0)
        return node._replace(span=(start + offset, end + offset))

    return rewritten(formula, moved)
