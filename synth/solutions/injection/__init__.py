"""Errors in a real solution: read it, inject one that fits a step, and carry on from it."""
