"""Letters for the points of a figure."""

from synth.domains.competition import Sheet

_ALPHABETS = ("ABCDEO", "PQRSTX", "FGHIJZ")


def points(s: Sheet) -> list[str]:
    """Six letters, the last for a center. Neighbouring parts of a problem share none."""
    return [*_ALPHABETS[(s.part - 1) % len(_ALPHABETS)]]
