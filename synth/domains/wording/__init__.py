"""Phrasings, themes and the English that joins them. Nothing here ever sees a label."""
