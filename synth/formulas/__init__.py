"""Mathematics as it is written: one tree, read from plain text or LaTeX.

What is ambiguous, undefined or too large is unknown, never guessed. A function that must give
something raises `Unknown`, and the others return None.
"""
