"""`label`: the errors that real solutions make, each with the evidence for it."""

from synth.datasets.labelling.labeller import label

__all__ = ["label"]
