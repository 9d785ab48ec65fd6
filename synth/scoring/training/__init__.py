"""From a dataset to a step classifier."""

from synth.scoring.training.launcher import train

__all__ = ["train"]
