"""The steps and the answer in a model's text, and whether two answers are the same."""

from synth.answers.comparing import same_answer
from synth.answers.finding import final_answer
from synth.answers.steps import split_steps

__all__ = ["final_answer", "same_answer", "split_steps"]
