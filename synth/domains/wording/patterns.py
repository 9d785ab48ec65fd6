"""Patterns over marks: regular expressions whose symbols are the names of kinds of mark.

"clause comma? so clause" finds "Ana rows, so Ben swims". As ever, `[^stop comma]` is any mark but
those two, `.` is any mark and `$` is the end. A match's positions count marks.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

PRIVATE_USE = 0xE000
# One character stands for each kind, so that `re` does the matching.
_CHARACTERS: dict[str, str] = {}


class Mark(NamedTuple):
    """A word or phrase that matters. `gap` has the words without meaning just before it."""

    kind: str
    value: Hashable = None
    gap: tuple[str, ...] = ()


Marks = Sequence[Mark]


def declare(kinds: Iterable[str]) -> None:
    """A pattern that names any other kind raises `KeyError`, so none is silently misspelt."""
    for kind in kinds:
        _CHARACTERS.setdefault(kind, chr(PRIVATE_USE + len(_CHARACTERS)))


def find(marks: Marks, pattern: str) -> re.Match[str] | None:
    return _compiled(pattern).search(_spelt(marks))


def find_all(marks: Marks, pattern: str) -> Iterator[re.Match[str]]:
    return _compiled(pattern).finditer(_spelt(marks))


def fits(marks: Marks, pattern: str) -> re.Match[str] | None:
    return _compiled(pattern).fullmatch(_spelt(marks))


def places(marks: Marks, *kinds: str) -> list[int]:
    return [place for place, mark in enumerate(marks) if mark.kind in kinds]


def without(marks: Marks, pattern: str) -> list[Mark]:
    dropped = {place for found in find_all(marks, pattern) for place in range(*found.span())}
    return [mark for place, mark in enumerate(marks) if place not in dropped]


def renamed(marks: Marks, pattern: str, kind: str) -> list[Mark]:
    """The marks, with that kind for the first of each match."""
    starts = {found.start() for found in find_all(marks, pattern)}
    return [m._replace(kind=kind) if place in starts else m for place, m in enumerate(marks)]


def split(marks: Marks, *kinds: str) -> list[Marks]:
    cuts = places(marks, *kinds)
    return [marks[cut + 1 : end] for cut, end in zip([-1, *cuts], [*cuts, None], strict=True)]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # A word after "<" names a group.
    spelt = re.sub(r"(?<!<)\b[a-z_]+", lambda kind: _CHARACTERS[kind[0]], pattern)
    return re.compile("".join(spelt.split()))


def _spelt(marks: Marks) -> str:
    return "".join([_CHARACTERS[mark.kind] for mark in marks])
