"""The steps and the answer in a model's text, and whether two answers are the same."""

from synth.solutions.answers.comparing import same_answer
from synth.solutions.answers.finding import final_answer
from synth.solutions.answers.steps import split_steps

__all__ = ["final_answer", "same_answer", "split_steps"]
