"""Using a scorer to get right answers: choosing among whole solutions, and step by step."""

from synth.selection.reranking import rerank
from synth.selection.searching import search

__all__ = ["rerank", "search"]
