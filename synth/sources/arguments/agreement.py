"""Plain signs that a sentence does not say what its formula says.

The prompt shows the sentences and the labels are proved of the formulas, so such a row is skipped.
"""

import re
import unicodedata

from synth.first_order.syntax import Formula, atoms, walk
from synth.sources.arguments.rows import Said

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SLIGHT = re.compile("is|are|has|have|an?|the|of|in|on|to|for|with|at|be|by|from|can|not?")
_EXCLUSIVE = re.compile(
    r"(not|never|cannot|can't)( \w+){0,2}(?<!necessarily) both|(exactly|only) one"
    r"|(?<!not )(?<!not necessarily )mutually exclusive"
)
_INCLUSIVE = re.compile(
    r"(or|possibly|maybe|necessarily|(can|may|could|might)( \w+)?) both|one or both"
    r"|not (necessarily )?mutually exclusive|at least one of"
)
_ALTERNATIVE = re.compile(r"\b(or|either|nor|one of|unless)\b")
_DENIAL = re.compile(
    r"\b(no[tnr]|no(?!\.)|none|nobody|nothing|never|neither|cannot|without)\b|n['’]t\b"
)
_HEDGE = re.compile(r"may or may not|not necessarily(?!( \w+)? both| mutually)|\bnot all\b")
_CONDITIONAL = re.compile(r"(?:if|when|whenever) (.*?),? then (.*)|(?:if|when) ([^,]*), ([^,]*)$")


def words_of(name: str) -> list[str]:
    """Of a name in camel case, or with underscores."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return [word.lower() for word in _WORD.findall(plain)]


def clarification(said: Said) -> str:
    """A note for a sentence whose bare "or" might be read the other way; else nothing."""
    sentence, operators = (said.sentence or "").lower(), {part[0] for part in walk(said.formula)}
    if _EXCLUSIVE.search(sentence) or _INCLUSIVE.search(sentence):
        return ""
    if operators & {"or", "xor"} == {"xor"} and "or" in sentence.split():
        return ' (This "or" rules out both.)'
    inclusive = operators & {"or", "xor", "not"} == {"or"} and "either" in sentence.split()
    return ' (This "or" allows both.)' if inclusive else ""


def disagreement(said: Said) -> str | None:
    if said.sentence is None:
        return None
    sentence, formula = said.sentence.lower(), said.formula
    operators = {part[0] for part in walk(formula)}
    predicates = [atom[1] for atom in atoms(formula)]
    if absent := [name for name in predicates if not _mentions(sentence, name)]:
        return f"has no word of {absent[0]}"
    if "xor" in operators and "or" not in operators and _INCLUSIVE.search(sentence):
        return "allows both, and the formula does not"
    if "or" in operators and not operators & {"xor", "not"} and _EXCLUSIVE.search(sentence):
        return "rules out both, and the formula does not"
    if operators & {"or", "xor"} and not _ALTERNATIVE.search(sentence) and "and" not in sentence:
        return "has no 'or', and the formula has"
    if "either" in sentence.split() and not operators & {"or", "xor", "not"}:
        return "has an 'or', and the formula has none"
    if _HEDGE.search(sentence) and "not" not in operators:
        return "is hedged, and the formula is not"
    rest = _INCLUSIVE.sub("", _EXCLUSIVE.sub("", sentence))
    named_denial = any(_DENIAL.search(" ".join(words_of(name))) for name in predicates)
    if formula[0] in ("atom", "not") and not named_denial:
        denies = bool(_DENIAL.search(rest))
        if denies != (formula[0] == "not"):
            return f"{'denies' if denies else 'affirms'} what the formula does not"
    return _misplaced_condition(sentence, formula)


def _misplaced_condition(sentence: str, formula: Formula) -> str | None:
    while formula[0] == "all":
        formula = formula[2]
    if formula[0] != "implies" or not (found := _CONDITIONAL.match(sentence)):
        return None
    halves = [half for half in found.groups() if half is not None]
    for side, own, other in zip(formula[1:], halves, halves[::-1], strict=True):
        for name in [atom[1] for atom in atoms(side)]:
            if _mentions(other, name) > _mentions(own, name):
                return f"has {name} on the other side of its 'if'"
    return None


def _mentions(text: str, name: str) -> int:
    """How many of the name's words the text holds, going by their first letters."""
    words = words_of(name)
    stems = [
        word.removesuffix("s").rstrip("ey")[:4] for word in words if not _SLIGHT.fullmatch(word)
    ]
    said = words_of(text.replace(".", ""))
    spelt = " ".join([*said, "".join([word[0] for word in said])])  # the last for acronyms
    # A name of slight words, or in another script, gives nothing to go by.
    return sum(stem in spelt for stem in stems) if stems else 1
