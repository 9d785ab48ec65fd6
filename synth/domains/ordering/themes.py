"""What an ordering theme must hold."""

from typing import Literal

from pydantic import Field, field_validator

from synth.domains.wording.library import Sentence, Theme, WordList, Words
from synth.verifiers.answers import constant_for

MOST_THINGS = 7


class Axis(WordList):
    """The words for one way of lining up. Each pair has the low side or end first."""

    numbering: Sentence
    preposition: Words
    unit: Words
    sides: tuple[Words, Words]
    ends: tuple[Words, Words]


class Axes(WordList):
    axes: dict[str, Axis]


class OrderingTheme(Theme):
    """Without `things`, it lines up people."""

    axis: Literal["row", "stack", "queue", "ranking", "schedule", "floors"]
    things: list[Words] = Field(default_factory=list)

    @field_validator("things")
    @classmethod
    def _check_things(cls, things: list[str]) -> list[str]:
        if len({*map(constant_for, things)}) != len(things) or 0 < len(things) < MOST_THINGS:
            raise ValueError(f"needs at least {MOST_THINGS} things, all different")
        for thing in things:
            if not thing.startswith("the ") or len(constant_for(thing)) < 2:
                raise ValueError(f"{thing!r} must be a noun in Latin letters after 'the'")
        return things
