"""What the domains whose steps are formulas do alike."""

from collections.abc import Hashable
from fractions import Fraction

from synth.domains.base import Domain
from synth.domains.maths import steps
from synth.domains.parts import Problem, Step
from synth.domains.wording.phrasebook import Speaker


class Mathematics(Domain):
    text_check = "formulas"

    def word(self, problem: Problem, step: Step, rng: Speaker) -> str:
        return steps.word_step(step.data, rng)

    def tidiness(self, value: Fraction | int) -> Hashable:
        """Nothing: negative numbers and fractions are as common in right chains as in wrong."""
        return None
