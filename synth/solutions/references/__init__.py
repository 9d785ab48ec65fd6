"""Labels for a solution's steps, from other solutions of its problem that reach the gold answer."""

from synth.solutions.references.following import follow_references

__all__ = ["follow_references"]
