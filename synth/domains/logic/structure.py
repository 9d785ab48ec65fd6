"""A problem's key: the same however its attributes are named and its sentences ordered."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

_REFINEMENTS = 2


def structure(sentences: Sequence[tuple[Any, Sequence[int]]], attributes: int) -> object:
    """Of sentences as their kinds and literals. Attributes are told apart by where they stand."""
    painted = [(kind, [1 if own > 0 else -1 for own in literals]) for kind, literals in sentences]
    for _ in range(_REFINEMENTS):
        seen: list[list[tuple[int, int]]] = [[] for _ in range(attributes)]
        for rank, (_, literals) in zip(_ranks(painted), sentences, strict=True):
            for place, own in enumerate(literals):
                seen[abs(own) - 1].append((rank, place))
        colours = [0, *[rank + 1 for rank in _ranks([*map(sorted, seen)])]]
        painted = [
            (kind, [colours[own] if own > 0 else -colours[-own] for own in literals])
            for kind, literals in sentences
        ]
    return sorted(painted)


def _ranks(items: Sequence[Any]) -> list[int]:
    ordered = sorted(items)
    return [bisect_left(ordered, item) for item in items]
