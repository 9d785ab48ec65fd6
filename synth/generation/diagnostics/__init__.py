"""Balanced first-error test sets."""

from synth.generation.diagnostics.builder import diagnostic

__all__ = ["diagnostic"]
