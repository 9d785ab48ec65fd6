"""Pairs from worked solutions in GSM8K's format; docs/worked-solutions.md is the manual."""

from synth.sources.worked.drafts import RULES
from synth.sources.worked.error_types import ERROR_TYPES
from synth.sources.worked.pairs import make_pair

__all__ = ["ERROR_TYPES", "RULES", "make_pair"]
