"""Proves every label of a dataset folder again, from its files alone."""

from synth.datasets.verification.checker import judge, verify
from synth.datasets.verification.report import Failure, VerifyReport

__all__ = ["Failure", "VerifyReport", "judge", "verify"]
