"""Proves every label of a dataset folder again, from its files alone."""

from synth.verification.report import Failure, VerifyReport
from synth.verification.run import judge, verify

__all__ = ["Failure", "VerifyReport", "judge", "verify"]
