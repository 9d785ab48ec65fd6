"""What an answer says, in a form that can be compared by hashing."""

from collections.abc import Hashable
from typing import NamedTuple


class Meaning(NamedTuple):
    """Two answers are the same if a full reading of one is any reading of the other.

    A short reading leaves out what an answer need not say, such as its unit. So "2" is both
    "2 hours" and "2 minutes", yet these two differ.
    """

    full: tuple[Hashable, ...]
    short: tuple[Hashable, ...] = ()
    # The unknown that it gives, or the things that it counts. Where both have some, they must meet.
    about: frozenset[str] = frozenset()

    @property
    def readings(self) -> tuple[Hashable, ...]:
        return self.full + self.short

    def agrees_with(self, other: "Meaning") -> bool:
        if self.about and other.about and self.about.isdisjoint(other.about):
            return False
        is_reading_of_other = any(own in other.readings for own in self.full)
        return is_reading_of_other or any(own in self.short for own in other.full)

    def says_more_than(self, other: "Meaning") -> bool:
        return self.about > other.about or any(own in self.short for own in other.full)
