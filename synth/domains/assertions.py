"""How a domain reads the clauses of a model's free solution, so that they can be proved."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from synth.domains.wording.library import Person

Refutation = Literal["nothing", "contradiction", "lack_of_support", "inequivalence"]


class Assertion(NamedTuple):
    """Something that a text says, as an SMT-LIB term over the problem's constants.

    `refuted_by` is the least that shows it wrong. One root of two lacks support and is no error,
    and words with two readings are refuted by nothing. `rounded` is what it says if it is rounded.
    """

    term: str
    refuted_by: Refutation = "contradiction"
    rounded: str | None = None


Meaning = Callable[[re.Match[str]], Assertion | None]


@dataclass(frozen=True)
class ClauseReader:
    """`clauses` has a pattern for each kind of clause, with what a match of it says.

    The patterns ignore case. They see plain text, in which a calculation is replaced by its result
    and a pronoun by the name of one of `people`. Whether a match is a whole clause, and is asserted
    at all, is not their concern. `citations` has the premise that the like of "clue 2" names.
    """

    clauses: Sequence[tuple[str, Meaning]]
    people: Sequence[Person] = ()
    citations: Mapping[str, int] = field(default_factory=dict)


def one_of(texts: Iterable[str]) -> str:
    """A pattern for any of the texts, which prefers the longest. Without any, it never matches."""
    longest_first = sorted(texts, key=lambda own: (-len(own), own))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
