"""Proofs about a model's free solution of a problem that we built, against its formal model."""

from synth.generation.own_problems.proving import prove_against_model

__all__ = ["prove_against_model"]
