"""How a language model writes a domain's themes, and the checks that domains share.

A person answers for a theme of their own. Nobody does for a model's, so these are stricter.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

import inflex
from pydantic import AfterValidator, StringConstraints

from synth.core.errors import Redraw
from synth.domains.wording.english import NUMBER_WORDS, TENS, any_word
from synth.domains.wording.library import Theme, Vocabulary, Words

Item = TypeVar("Item")


@dataclass(frozen=True, kw_only=True)
class Listing(Generic[Item]):
    """A theme's long list. It is asked for a few items at a time, and each is judged alone."""

    field: str
    item: Any
    wanted: int
    least: int
    per_request: int
    # Raises `Redraw` unless the item fits those kept, and the frame: the vocabulary's theme.
    check: Callable[[Item, Sequence[Item], Vocabulary], None]
    name: Callable[[Item], str]


@dataclass(frozen=True)
class Recipe:
    """`frame` is the theme without its listing. Its validators may raise `Redraw` as well."""

    frame: type[Theme]
    listing: Listing[Any] | None = None


NUMBER = any_word(
    rf"{' '.join(NUMBER_WORDS + TENS)} \w*\d\w* \w+teen (hundred|thousand|million|dozen)s?"
    " half twice double triple pair couple percent"
)
QUANTIFIER = any_word(
    r"all every(one|body|thing)? any(one|body|thing)? some(one|body|thing|times)? none nobody"
    " nothing most many much few several more less fewer least always never often usually rarely"
    r" seldom only no not cannot \w+n['’]t if unless either neither nor must except"
)
PRONOUN = any_word("i me my we us our you your he him his she her")
_FUNCTION_WORD = any_word("a an the and or is are each per this that it its they their")


def refuse(text: str, **patterns: re.Pattern[str]) -> None:
    """Rejects the text under the name of the first pattern found in it."""
    for reason, pattern in patterns.items():
        if pattern.search(text):
            raise Redraw(reason, text)


def check_plural(one: str, many: str) -> None:
    """The two must differ, which keeps out what cannot be counted, such as rice."""
    plural = inflex.Noun(one).plural()
    if many == one or many not in (plural, re.sub("os$", "oes", plural)):
        raise Redraw("wrong_plural", many)


def _check_noun(noun: str) -> str:
    refuse(noun, number=NUMBER, quantifier=QUANTIFIER, pronoun=PRONOUN, not_a_noun=_FUNCTION_WORD)
    if not re.fullmatch(r"[\w-]{2,}( [\w-]+){0,2}", noun):
        raise Redraw("not_a_noun", noun)
    return noun


Noun = Annotated[Words, StringConstraints(to_lower=True), AfterValidator(_check_noun)]
