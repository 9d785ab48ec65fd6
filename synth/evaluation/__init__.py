"""How well a scorer finds the first error."""

from synth.evaluation.run import evaluate

__all__ = ["evaluate"]
