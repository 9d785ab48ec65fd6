"""Scorers, and what is done with them: evaluation, selection and training."""
