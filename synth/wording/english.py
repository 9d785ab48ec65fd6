"""The little grammar that templates cannot do for themselves."""

import re
from collections.abc import Sequence
from functools import cache

_SENTENCE_START = re.compile(r"[.?!] [a-z]")
_VOWEL_SOUND = re.compile(r"(?!uni|use|usu|uti|uku|eu|one\b)[aeiou]|hour|hon[eo]|heir", re.I)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence_case(text: str) -> str:
    return _SENTENCE_START.sub(lambda start: start.group().upper(), capitalised(text))


def listed(items: Sequence[str]) -> str:
    """ "a", "a and b", "a, b, and c"."""
    return " and ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])}, and {items[-1]}"


def with_article(noun: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"


def gerund(phrase: str) -> str:
    """ "divide by 3" as "dividing by 3"."""
    verb, space, rest = phrase.partition(" ")
    doubled = verb[-1] if verb in ("get", "put", "set", "plug", "split", "swap") else ""
    return f"{verb.removesuffix('e')}{doubled}ing{space}{rest}"


@cache
def third_person(phrase: str, positive: bool) -> str:
    """A base-form verb phrase said of one person: "owns a boat", "does not own a boat"."""
    verb, space, rest = phrase.partition(" ")
    if verb == "be":
        verb = "is" if positive else "is not"
    elif verb == "can":
        verb = "can" if positive else "cannot"
    elif not positive:
        verb = f"does not {verb}"
    elif verb == "have":
        verb = "has"
    elif re.search(r"(s|x|z|ch|sh|[^aeiou]o)$", verb):
        verb += "es"
    else:
        verb = re.sub(r"(?<=[^aeiou])y$", "ie", verb) + "s"
    return verb + space + rest
