"""The little grammar that templates cannot do for themselves."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from inflex import Noun, Verb

NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SENTENCE_START = re.compile(r"[.?!] [a-z]")
_VERB = re.compile(
    r"^(?:find|calculate|compute|determine|evaluate|work out|(?P<other>\w+)(?= the )) ",
    re.IGNORECASE,
)
_TWO_CONSONANTS = re.compile(r"[cdlnpr][dlty]\Z")
_NEGATED = {"be": "is not", "can": "cannot"}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence_case(text: str) -> str:
    return _SENTENCE_START.sub(lambda start: start.group().upper(), capitalised(text))


def joined(*words: str) -> str:
    """With spaces between them. Any may be empty."""
    return " ".join(filter(None, words))


def any_word(words: str) -> re.Pattern[str]:
    """Finds any of the words, or patterns for words, that the text lists."""
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b", re.IGNORECASE)


def listed(items: Sequence[str]) -> str:
    """ "a", "a and b", "a, b, and c"."""
    return " and ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])}, and {items[-1]}"


def orders(titles: Sequence[str]) -> str:
    """Several as one. "Find a" and "Calculate b" make "Find a and b"."""
    merged = []
    for verb, group in groupby(dict.fromkeys(titles), key=_shared_verb):
        first, *rest = group
        objects = [listed([first, *[_VERB.sub("", own) for own in rest]])]
        merged += objects if verb else [first, *rest]
    lowered = [merged[0], *[own[0].lower() + own[1:] for own in merged[1:]]]
    return ", then ".join(lowered) if any(" and " in own for own in merged) else listed(lowered)


def _shared_verb(title: str) -> str | None:
    """One that can serve for several orders. The words for finding all count as one."""
    found = _VERB.match(title)
    return found and (found["other"] or "find")


@lru_cache(maxsize=4096)
def with_article(noun: str) -> str:
    return f"{Noun(noun).indef_article()} {noun}"


def gerund(phrase: str) -> str:
    """ "divide by 3" as "dividing by 3"."""
    verb, space, rest = phrase.partition(" ")
    return _participle(verb) + space + rest


@lru_cache(maxsize=4096)
def third_person(phrase: str, positive: bool) -> str:
    """A base-form verb phrase said of one person: "owns a boat", "does not own a boat"."""
    verb, space, rest = phrase.partition(" ")
    said: str = Verb(verb).singular() if positive else _NEGATED.get(verb, f"does not {verb}")
    return said + space + rest


@lru_cache(maxsize=4096)
def _participle(verb: str) -> str:
    # Such a verb never changes, and inflex would load a large dictionary to find that out.
    if _TWO_CONSONANTS.search(verb):
        return f"{verb}ing"
    return str(Verb(verb).pres_part()) if verb else ""
