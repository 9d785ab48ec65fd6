"""Using a scorer to get right answers: choosing among whole solutions, and step by step."""

from synth.scoring.selection.reranking import rerank
from synth.scoring.selection.searching import search

__all__ = ["rerank", "search"]
