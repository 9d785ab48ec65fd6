"""Balanced first-error test sets."""

from synth.diagnostics.run import diagnostic

__all__ = ["diagnostic"]
