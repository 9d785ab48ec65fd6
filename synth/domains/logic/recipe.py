"""What a logic theme must also meet when a language model writes it."""

import re
from collections.abc import Sequence
from functools import cache

from pydantic import field_validator

from synth.core.errors import Redraw
from synth.domains.logic.themes import LOGICAL_WORD
from synth.domains.recipe import NUMBER, PRONOUN, QUANTIFIER, Listing, Noun, Recipe, refuse
from synth.domains.wording.english import any_word
from synth.domains.wording.library import Theme, Vocabulary, Words, built_in_words

_MAX_WORDS = 6
# Attributes are said of one named person, so nothing in them may point elsewhere.
_REFERENCE = any_word(r"it its they them their \w+sel(f|ves) this these those each others?")
_CLAUSE = any_word("that which who when while because but than is are")
# Only one person can be "the captain", yet a puzzle may say it of several.
_UNIQUE = re.compile(r"^be the |\b(best|worst|first|last)\b")
_LITTLE = any_word("a an the of in on at to for with by from about as into be can have very")
_UNFINISHED = re.compile(rf"({_LITTLE.pattern}|\W)$")


class _Frame(Theme):
    member: Noun

    @field_validator("member")
    @classmethod
    def _check_singular(cls, member: str) -> str:
        refuse(member, wrong_plural=re.compile(r"([^su]s|\b(people|staff|crew|team)|men)$"))
        return member


def _stems(text: str) -> list[str]:
    """Rough roots of the words that carry meaning, the same for a word and its negation."""
    words = re.findall(r"\w+", _LITTLE.sub("", text.casefold()))
    return [re.sub(r"^(un|non|dis)(?=\w{4})|(?<=\w{3})(ing|ers?|ed|es|s|e)$", "", w) for w in words]


@cache
def _parts(attribute: str) -> tuple[str, frozenset[str], str]:
    """The verb, the stems of what follows it, and the last of those."""
    verb, _, rest = attribute.partition(" ")
    stems = _stems(rest) or _stems(verb)
    return verb, frozenset(stems), "".join(stems[-1:])


def _related(first: str, second: str) -> bool:
    """ "own a dog" and "walk a large dog"; "have blue eyes" and "have brown eyes"."""
    (verb, stems, head), (other_verb, other_stems, other_head) = _parts(first), _parts(second)
    return stems <= other_stems or other_stems <= stems or (verb, head) == (other_verb, other_head)


def _check_attribute(attribute: str, kept: Sequence[str], vocabulary: Vocabulary) -> None:
    refuse(attribute, connective=LOGICAL_WORD, quantifier=QUANTIFIER, number=NUMBER)
    refuse(attribute, pronoun=PRONOUN, reference=_REFERENCE, clause=_CLAUSE, unique=_UNIQUE)
    verb, *rest = attribute.split(" ")
    # Any other first word would be conjugated all the same: "Ana friendlies".
    if verb not in built_in_words("logic/verbs.txt"):
        raise Redraw("unknown_verb", attribute)
    if not 0 < len(rest) < _MAX_WORDS or not all(rest) or _UNFINISHED.search(attribute):
        raise Redraw("not_a_short_phrase", attribute)
    # Everyone is a member, and the setting reads as true of them all.
    frame = vocabulary.theme
    if _parts(attribute)[1] <= set(_stems(" ".join([frame.member, *frame.settings]))):
        raise Redraw("given_by_setting", attribute)
    if any(_related(attribute, other) for other in (*kept, *vocabulary.everyday.attributes)):
        raise Redraw("near_duplicate", attribute)


RECIPE = Recipe(
    _Frame,
    Listing(
        field="attributes",
        item=Words,
        wanted=26,
        least=12,
        per_request=8,
        check=_check_attribute,
        name=str,
    ),
)
