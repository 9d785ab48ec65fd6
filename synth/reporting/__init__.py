"""Datasets and results as HTML: one page, or the output of a notebook's cell."""

from synth.reporting.cells import show
from synth.reporting.run import report

__all__ = ["report", "show"]
