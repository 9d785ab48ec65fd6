"""Whether a rewrite says what its sentence says.

Both are boiled down to their claims, word for word and in order, and to what follows from what.
"Since P, we add X: Q." and "P, so adding X gives us Q." both come to "P → add X → Q".
"""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from synth.generation.rewording.phrases import FINDING, phrases_in
from synth.generation.rewording.sentences import EQUATIONS, LETTER, VALUES

_PLAIN_WORDS = r"(?:(?!(?:if|not?|never|cannot|n?or|false|whether|but) )[^\s→,:;] ?)+"
# In turn, these bring sentences that say the same to one form. Each word ends in a space.
_NORMAL_FORMS = [
    (re.compile(pattern), new)
    for pattern, new in [
        (r"^(?:~ )*have ", ""),
        (rf"(?<=[,→~] )have (?=[{EQUATIONS}{VALUES}] )", "→ "),
        # "After adding X, we get P" says no more than "adding X gives P".
        (r"(^|→ )after (?=[^,→]+, →)", r"\1"),
        # A reason ends where a link shows that it does, or else at its only comma.
        (r"^since ([^→]+?), (?=[→~§])", r"\1→ "),
        (r"^since ([^,→]+), (?=[^,→]+(?:→|$))", r"\1→ "),
        (r"~ ", ""),
        (r"^([^,→]+ )thus ", r"→ \1"),
        (r"(§\S+) , ", r"\1 → "),
        (r"(?:[,;.] )?→ (?:[→,:] )*", "→ "),
        (rf"^((?:§\S+ → )?{_PLAIN_WORDS})(?:, )?since ([^,→]+)$", r"\2→ \1"),
        (r"^(to [^,→]+), ([^,→]+)(?=→ \w $|$)", r"\2\1"),
        # To find the area, which gives P, is to say that the area is P.
        (rf"(^|→ )find ([^,→]+)→ (?=[{EQUATIONS}] $)", r"\1\2is "),
        (r"^→ (?=answer is )", ""),
    ]
]
_KINDS = dict.fromkeys(EQUATIONS, "equation") | dict.fromkeys(VALUES, "value")
# Over the parts of a sentence: what would be misread once the formulas are back.
_MISREAD = re.compile(
    r"(?:^|that |since |joins |aside |tells )value (?:mark|joins|result) "
    # "Since x = 1, y = 2" reads as a list.
    r"|since equation mark equation "
    r"|^equation mark get |(?:^|mark |joins )rule mark "
    # Two statements need more than a comma between them.
    r"|^(?:aside |that )*(?:(?:word|the|synonym|is|value) )+mark (?:aside )?(?:that|get) "
    r"|the rule |that verb |that gerund (?:(?!mark)\w+ )*mark get "
)
# Over its words: what has the right meaning and is no English.
_CLUMSY = re.compile(
    r"\bthat (?:to |(?:the )?(?:final )?answer:)|\bwe (?:can |will )?(?!bring)\w+ing\b|\band then,"
    r"|\bplug(?:ging)? (?![^,]*\bin(?:to)?\b)|\bexpress the expression|(?<!to )find [^,]+, so let",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|neither|nor|nothing)\b")


class _Reading(NamedTuple):
    said: str
    # What it says by the way, as "finally" does, each with the word before it.
    remarks: Counter[tuple[str, str]]
    misreadings: int


def difference(original: str, rewrite: str) -> str | None:
    """The name of what the rewrite changes, or None if it says the same."""
    before, after = _read(original), _read(rewrite)
    if after.misreadings > before.misreadings or not rewrite.endswith("."):
        return "unreadable"
    # "We find that" may open a conclusion, though it does not make one of a plain statement.
    concludes = re.match(FINDING, rewrite, re.IGNORECASE) and before.said == f"→ {after.said}"
    if before.said == after.said or concludes:
        return None if after.remarks <= before.remarks else "content"
    for name, pattern in [
        ("calculation", LETTER),
        ("polarity", _DENIAL),
        ("citation", re.compile(r"§\S+")),
        ("content", re.compile(r"\b(?!since\b)\w+")),
    ]:
        if sorted(pattern.findall(before.said)) != sorted(pattern.findall(after.said)):
            return name
    return "direction"


@lru_cache(maxsize=4096)
def _read(sentence: str) -> _Reading:
    phrases = phrases_in(sentence)
    words, remarks = list[str](), Counter[tuple[str, str]]()
    for word in (word for phrase in phrases for word in phrase.meaning.split()):
        if word.startswith("?"):
            claims = [own for own in words if own[0].isalnum() or own[0] == "§"]
            remarks[word, claims[-1] if claims else ""] += 1
        else:
            words.append(word)
    said = "".join(f"{word} " for word in words).removesuffix(". ")
    for pattern, new in _NORMAL_FORMS:
        said = pattern.sub(new, said)
    # Dividing 7 by 2 leaves 1, and gives 3.
    if "divide" in words and "sides" not in words and re.search(r"\bleav|\bleft with", sentence):
        said += "remainder "
    parts = "".join(f"{_KINDS.get(phrase.meaning, phrase.part)} " for phrase in phrases)
    return _Reading(said, remarks, len(_MISREAD.findall(parts) + _CLUMSY.findall(sentence)))
