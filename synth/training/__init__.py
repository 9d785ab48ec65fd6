"""From a dataset to a step classifier."""

from synth.training.run import train

__all__ = ["train"]
