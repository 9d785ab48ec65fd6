"""Datasets in the formats that other tools read."""

from synth.datasets.exporting.exporter import export

__all__ = ["export"]
