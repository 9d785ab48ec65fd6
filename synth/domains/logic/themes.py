"""What a logic theme must hold."""

import re
from random import Random
from typing import Annotated

from pydantic import AfterValidator, Field

from synth.core.errors import Redraw
from synth.domains.wording.library import Theme, Vocabulary, WordList, Words

LOGICAL_WORD = re.compile(
    r"(?<![\w-])(and|or|nor|not|no|never|if|only|both|either|neither|unless|without|cannot)(?![\w-])",
    re.IGNORECASE,
)
_CONJUGATED = re.compile(r"(is|are|has|does|\w*[^\Wsu]s)( |$)")


def _check_attributes(attributes: list[str]) -> list[str]:
    seen = set()
    for phrase in attributes:
        if word := LOGICAL_WORD.search(phrase):
            raise ValueError(
                f"{phrase!r} holds {word.group()!r}, which would change a rule's logic"
            )
        if _CONJUGATED.match(phrase):
            raise ValueError(
                f"{phrase!r} must start with a verb in its base form, as in 'own a cat'"
            )
        if phrase.casefold() in seen:
            raise ValueError(f"{phrase!r} is listed twice")
        seen.add(phrase.casefold())
    return attributes


Attributes = Annotated[list[Words], Field(min_length=1), AfterValidator(_check_attributes)]


class LogicTheme(Theme):
    member: Words
    attributes: Attributes


class Everyday(WordList):
    attributes: Attributes


def draw_attributes(count: int, vocabulary: Vocabulary, rng: Random) -> list[str]:
    """The theme's own attributes, topped up with everyday ones in long puzzles."""
    pool = vocabulary.theme.attributes
    if count > len(pool):
        spare = [phrase for phrase in vocabulary.everyday.attributes if phrase not in pool]
        if count > len(pool) + len(spare):
            raise Redraw("too_few_attributes")
        pool = pool + rng.sample(spare, count - len(pool))
    return rng.sample(pool, count)
