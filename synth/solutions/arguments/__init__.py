"""Pairs from users' logic problems: premises and a conclusion in first-order notation."""

from synth.solutions.arguments.faults import ERROR_TYPES
from synth.solutions.arguments.pairs import make_pair
from synth.solutions.arguments.proofs import RULES
from synth.solutions.arguments.rows import columns_for

__all__ = ["ERROR_TYPES", "RULES", "columns_for", "make_pair"]
