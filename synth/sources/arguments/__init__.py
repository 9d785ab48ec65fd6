"""Pairs from users' logic problems: premises and a conclusion in first-order notation."""

from synth.sources.arguments.faults import ERROR_TYPES
from synth.sources.arguments.pairs import make_pair
from synth.sources.arguments.proofs import RULES
from synth.sources.arguments.rows import columns_for

__all__ = ["ERROR_TYPES", "RULES", "columns_for", "make_pair"]
