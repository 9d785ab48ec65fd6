"""Datasets and results as HTML: one page, or the output of a notebook's cell."""
