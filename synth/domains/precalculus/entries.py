"""Small numbers of either sign, for components and coefficients."""

from synth.domains.competition import Sheet


def entry(s: Sheet, largest: int) -> int:
    """Never zero, and positive more often than not."""
    return s.number(1, largest) * s.pick(1, 1, -1)
