"""Errors in real solutions: read one, inject an error that fits a step, and carry on from it."""
