"""What a sentence says of one subject, such as "owns a van", and how to say it of another."""

import re
import unicodedata
from typing import NamedTuple

from synth.domains.wording.english import joined, third_person, with_article

# Stands in a phrase for the other party to a relation: "is older than §".
OTHER = "§"
ARTICLES = {"a", "an", "the"}
POSSESSIVES = {"his", "her", "its", "their"}
PREPOSITIONS = {"in", "of", "to", "by", "from", "with", "on", "at", "for", "about", "among", "than"}
# Each with its form for one subject.
AUXILIARIES = {"are": "is", "were": "was"} | {
    own: own for own in ("is", "was", "can", "will", "did")
}
SURE_VERBS = {*AUXILIARIES, "has", "have", "does", "do"}

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ADVERB = re.compile(r"(?!.*(?:ply|^rely|^fly|^rally)$)\w+ly|often|always|still")
_PAST = re.compile(r"\w+[^e]ed|left|won|lost|wrote|made|met|took|gave|built|sold|bought|had|went")
_PLURAL = re.compile(r"[\w-]*[^\W\dsui]s|skis")
_IRREGULAR = {"people": "person", "men": "man", "women": "woman", "children": "child"}
_IRREGULAR |= {"gentlemen": "gentleman", "heroes": "hero", "wolves": "wolf"}
_IRREGULAR |= {"movies": "movie", "cookies": "cookie"}
# A phrase is taken whole, so it must hide no logic and point to nothing outside itself.
_LOGICAL = re.compile(
    r"(?<![\w-])(and|n?or|but|if|then|unless|n?either|both|not?|never|none|nothing|nobody|only|all"
    r"|every|each|any|some|(every|any|some)(one|body|thing)|who|which|that|when|whenever|while"
    r"|because|so|except|although|however|otherwise|whether|it|them|him|he|she|they|this|these"
    r"|same|may|might|must|should|could|would|is|are|necessarily|possibly|probably|perhaps"
    r"|maybe|usually|sometimes|typically|generally|likely|rarely|seldom|hardly)(?![\w-])"
    r"|[,;:()<>]|[.?!] (?![A-Z§])"
)


class Unclear(ValueError):
    """The words cannot be read with certainty. The message says why."""


class Phrase(NamedTuple):
    """As said of one subject. `denied` is None where we do not know the verb's base form."""

    affirmed: str
    denied: str | None

    @property
    def key(self) -> tuple[str, ...]:
        """The same for "is a baker" and "are bakers", but not for "bakes" and "can bake"."""
        words = re.findall(rf"\w+|{OTHER}", self.affirmed.lower())
        words = [re.sub(r"\w+sel(f|ves)$", "self", word) for word in words]
        ignored = {"a", "an", "person", *POSSESSIVES}
        return tuple(singular(word) for word in words if word not in ignored)

    def without(self, modal: str) -> "Phrase | None":
        """Gives "swims" for "can swim". None if it lacks the modal, or relates two parties."""
        first, _, rest = self.affirmed.partition(" ")
        if first != modal or OTHER in rest:
            return None
        if rest.startswith("be "):
            return Phrase(f"is{rest[2:]}", f"is not{rest[2:]}")
        adverb, verb, rest = split_verb(rest)
        affirmed = joined(adverb, third_person(verb, True), rest)
        return Phrase(affirmed, joined("does not", adverb, verb, rest))


def words_of(name: str) -> list[str]:
    """Of a name in camel case, or with underscores."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return [word.lower() for word in _WORD.findall(plain)]


def ends_in_s(word: str) -> bool:
    """As a plural noun or a verb does, and "famous" does not."""
    return bool(_PLURAL.fullmatch(word))


def singular(word: str) -> str:
    """Also gives the base form of a verb."""
    if not ends_in_s(word) or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    if re.search(r"\w\wies$", word):
        return word[:-3] + "y"
    return word[:-2] if re.search(r"(ss|ch|sh|x|zz|cus|^go|^do)es$", word) else word[:-1]


def split_verb(text: str) -> tuple[str, str, str]:
    """Any adverb before the verb, the verb, and the rest."""
    first, _, rest = text.partition(" ")
    if not (rest and _ADVERB.fullmatch(first)):
        return "", first, rest
    verb, _, rest = rest.partition(" ")
    return first, verb, rest


def is_past(verb: str) -> bool:
    return bool(_PAST.fullmatch(verb))


def being(noun: str, *, plural: bool) -> Phrase:
    """For a noun such as "early risers" or "lazy person"."""
    one = _one_of(noun)
    if bool(one) != plural:
        raise Unclear(f"is about {noun!r}, which is no plain noun")
    return read_phrase(f"is {one or with_article(noun)}", plural=False)[0]


def read_phrase(text: str, *, plural: bool) -> tuple[Phrase, bool]:
    """Also says whether the text affirms the phrase or denies it."""
    first, _, rest = text.partition(" ")
    if first in ("are", "were", "do") and not plural:
        raise Unclear("has a plural where one individual is meant")
    true = False
    if text.startswith("no longer "):
        text = text.removeprefix("no longer ")
    elif first in ("do", "does") and rest.startswith("not "):
        text, plural = rest.removeprefix("not "), True  # The base form is also the plural.
    elif first in AUXILIARIES and rest.startswith("not "):
        text = f"{first} {rest.removeprefix('not ')}"
    else:
        true = True
    adverb, verb, rest = split_verb(text)
    if found := _LOGICAL.search(joined(adverb, "" if verb in AUXILIARIES else verb, rest)):
        raise Unclear(f"has {found[0].strip()!r} where its meaning is not plain")
    if verb in AUXILIARIES and rest and not adverb:
        rest = (verb in ("are", "were") and _one_of(rest)) or rest
        verb = AUXILIARIES[verb]
        denial = "cannot" if verb == "can" else f"{verb} not"
        return Phrase(f"{verb} {rest}", f"{denial} {rest}"), true
    if is_past(verb) and true:
        return Phrase(text, None), true
    if not verb.islower() or verb in AUXILIARIES or ends_in_s(verb) == plural:
        raise Unclear(f"has no verb that we can find in {text!r}")
    base = "have" if verb == "has" else singular(verb)
    perfect = base == "have" and re.match(r"\w+(ed|en)\b|won\b|made\b|lost\b", rest)
    affirmed = joined(adverb, third_person(base, True) if plural else verb, rest)
    return Phrase(affirmed, None if perfect else joined("does not", adverb, base, rest)), true


def _one_of(nouns: str) -> str | None:
    """Turns "products of Acme" into "a product of Acme". None if the words are not a plural."""
    words = nouns.split()
    # The noun ends where "of Acme" or "working in the lab" begins.
    ends = [
        place
        for place, word in enumerate(words)
        if word in PREPOSITIONS
        or (place and ends_in_s(words[place - 1]) and word.endswith(("ing", "ed")))
    ]
    end = min(ends, default=len(words))
    if not end or words[0] in ARTICLES or singular(words[end - 1]) == words[end - 1]:
        return None
    words[end - 1] = singular(words[end - 1])
    return with_article(" ".join(words))
