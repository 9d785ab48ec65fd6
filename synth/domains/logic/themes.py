"""What a logic theme must hold."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from synth.wording.library import Theme, WordList, Words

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
