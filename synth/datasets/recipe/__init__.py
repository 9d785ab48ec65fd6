"""From a model's name to a trained PRM and its results."""

from synth.datasets.recipe.runner import recipe

__all__ = ["recipe"]
