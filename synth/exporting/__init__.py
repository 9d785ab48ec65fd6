"""Datasets in the formats that other tools read."""

from synth.exporting.run import export

__all__ = ["export"]
