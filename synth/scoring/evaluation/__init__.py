"""How well a scorer finds the first error."""

from synth.scoring.evaluation.evaluator import evaluate

__all__ = ["evaluate"]
