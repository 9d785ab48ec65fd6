"""Plain signs that a sentence does not say what its formula says.

The prompt shows the sentences and the labels are proved of the formulas, so such a row is skipped.
"""

import re
import unicodedata
from itertools import permutations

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
_AROUND_OR = re.compile(r"((?:\S+ ){1,3})or(?= ((?:\S+ ?){1,4}))")
_CONDITIONALS = [
    re.compile(pattern)
    for pattern in (
        r"(?:if|when|whenever) (?P<condition>.*?),? then (?P<consequence>.*)",
        r"(?:if|when) (?P<condition>[^,]*), (?P<consequence>[^,]*)$",
        r"(?!.*\bif,? and only)(?P<condition>.*) only if (?P<consequence>.*)",
        r"(?!if |.*only if|.*, if )(?P<consequence>.*) if (?P<condition>.*)",
    )
]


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
    predicates = [atom[1] for atom in atoms(formula)]
    if absent := [name for name in predicates if not _mentions(sentence, name)]:
        return f"has no word of {absent[0]}"
    # A word that is part of a predicate's name is no connective.
    named = " ".join([word for name in predicates for word in words_of(name)])
    return (
        _other_alternative(sentence, formula, named)
        or _other_polarity(sentence, formula, named)
        or _other_quantifier(sentence, formula)
        or _misplaced_condition(sentence, formula)
    )


def _other_alternative(sentence: str, formula: Formula, named: str) -> str | None:
    operators = {part[0] for part in walk(formula)}
    if any(p[0] == "xor" and "xor" in (p[1][0], p[2][0]) for p in walk(formula)):
        return "chains exclusive ors, which asks for an odd number and not for exactly one"
    if "xor" in operators and "or" not in operators and _INCLUSIVE.search(sentence):
        return "allows both, and the formula does not"
    if "or" in operators and not operators & {"xor", "not"} and _EXCLUSIVE.search(sentence):
        return "rules out both, and the formula does not"
    if operators & {"or", "xor"} and not _ALTERNATIVE.search(sentence):
        return "has no 'or', and the formula has"
    # A predicate may stand for a whole phrase, such as "young child or teenager".
    between = any(
        _mentions(before, one[1]) and _mentions(after, other[1]) > _mentions(before, other[1])
        for before, after in _AROUND_OR.findall(sentence)
        for one, other in permutations(atoms(formula), 2)
    )
    says_or = "either" in sentence.split() or (between and "or" not in named.split())
    if says_or and not operators & {"or", "xor", "not"}:
        return "has an 'or', and the formula has none"
    return None


def _other_polarity(sentence: str, formula: Formula, named: str) -> str | None:
    operators = {part[0] for part in walk(formula)}
    if _HEDGE.search(sentence) and "not" not in operators:
        return "is hedged, and the formula is not"
    if "xor" in operators or _DENIAL.search(named):
        return None
    denies = bool(_DENIAL.search(_INCLUSIVE.sub("", _EXCLUSIVE.sub("", sentence))))
    if denies != ("not" in operators) and "unless" not in sentence:
        return f"{'denies' if denies else 'affirms'} what the formula does not"
    return None


def _other_quantifier(sentence: str, formula: Formula) -> str | None:
    opening = {"all": "some|there (is|are) (a|some)", "some": "all|every|each|any|no"}.get(
        formula[0]
    )
    if opening and re.match(rf"({opening})\b", sentence):
        return "has another quantifier than the formula"
    return None


def _misplaced_condition(sentence: str, formula: Formula) -> str | None:
    while formula[0] == "all":
        formula = formula[2]
    found = next(filter(None, (pattern.match(sentence) for pattern in _CONDITIONALS)), None)
    if formula[0] != "implies" or not found:
        return None
    halves = found["condition"], found["consequence"]
    for side, own, other in zip(formula[1:], halves, halves[::-1], strict=True):
        for name in [atom[1] for atom in atoms(side)]:
            if _mentions(other, name) > _mentions(own, name):
                return f"has {name} on the other side of its 'if'"
        if _DENIAL.search(other) and not _DENIAL.search(own) and _denies_alone(side, formula):
            return "has its 'not' on the other side of its 'if'"
    return None


def _denies_alone(side: Formula, formula: Formula) -> bool:
    """Whether every negation of the formula is on this side."""
    inside, overall = (sum(p[0] in ("not", "xor") for p in walk(own)) for own in (side, formula))
    return 0 < inside == overall and not any(part[0] == "xor" for part in walk(formula))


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
