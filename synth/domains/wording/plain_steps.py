"""A step in words that we do not know, cut into its reasons and its conclusion.

Only linking phrases are understood. What lies between them is a clause, and is kept whole. Where
a cut could be wrong, none is made.
"""

import re
from itertools import combinations
from typing import NamedTuple

from synth.domains.wording.reading import require

_WE = r"(?:we|I) (?:can |also |already |now )?"
_KNOWN = rf"(?:{_WE}know|recall|remember|note|notice) that "
_FOLLOWS = (
    rf"(?:{_WE}(?:conclude|infer|deduce|find|see|get)|it follows"
    r"|(?:this|that|which) (?:means|implies|shows|tells us)) that "
    r"|(?:this|that|which) (?:means|implies) "
    # "We have 3 figs" says what we have, but "we have x = 3" says only the equation.
    rf"|{_WE}(?:get|have|obtain) (?=\\\(|(?:(?![a-z]{{2}})[^,])*=)"
)
_SO = r"(?:so|therefore|thus|hence|consequently|as a result),? "
_BY_RULE = r"(?:by|using) (?:rule|premise|clue) \d+, "
_DRAWS = re.compile(rf"{_SO}|{_FOLLOWS}", re.IGNORECASE)
_OPENERS = re.compile(rf"(?:(?:okay|next), |{_KNOWN}|{_SO}|{_FOLLOWS}|{_BY_RULE})*", re.IGNORECASE)
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?:since|because|given that) (?P<reasons>[^,]+|.+, and [^,]+), (?P<claim>[^,]+)",
        rf"(?P<reasons>.+?)(?:[,;] (?:and )?| and )(?={_SO}|which (?:means|implies) )(?P<claim>.+)",
        r"(?P<claim>.+?)(?:, because|, since| because) (?!of )(?P<reasons>.+)",
        r"(?P<claim>.+)",
    )
]
_BRACKETED = re.compile(r"\\\(.*?\\\)|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|\d(?:,\d+)+")
_SENTENCE = re.compile(r".+?(?<!\b[A-Z])(?<!\b[A-Z][rst])(?<!\bMrs)(?<!\.[a-z])\.(?= )|.+")
_BEFORE_A_LINK = re.compile(rf"(?<=\.) (?=Since |Because |(?i:{_SO}|{_KNOWN}|{_FOLLOWS}))")


def _any_of(words: str) -> str:
    return rf"\b(?:{'|'.join(words.split())})\b"


_LINKS = _any_of("so since because therefore thus hence consequently but however although though")
_SUPPOSES = _any_of("suppose supposing assume assuming let imagine otherwise")
# These go on with what came before: "so that", "so is Ben", "since then".
_GOES_ON = _any_of("and or that then far long many much is are was were do does did has have can")
_NO_CLAUSE = re.compile(rf"{_LINKS}|{_SUPPOSES}|^{_GOES_ON}|[?]|^[^ =<>]*$", re.IGNORECASE)
_REACHES = _any_of(
    "if unless when whenever while until provided or either neither nor that who which where "
    "whether between both for says said thinks believes claims false maybe perhaps probably"
)
_POINTS_BACK = _any_of(
    "it its he his him she her they their them this that these those there then now also too "
    "again still another others? same such rest remaining result former latter instead"
)
_STATES = _any_of("is are was were has have had can cannot must does do equals") + "|[=<>≤≥≠]"
_DENIES = _any_of("not no never cannot none nobody nothing neither")
_PERFECT = r"\b(?:has|have|had) (?:\w+(?:ed|en|ne|ng)|not)\b"


class Inference(NamedTuple):
    reasons: list[str]
    claim: str


def sentences(text: str) -> list[str]:
    """The stop of "Mr." or "p.m." ends no sentence, unless a linking word follows it."""
    return [
        part[found.start() : found.end()].strip()
        for part in _BEFORE_A_LINK.split(text)
        for found in _SENTENCE.finditer(_masked(part))
    ]


def read(text: str) -> Inference:
    """ "Since A, C.", "A, so C.", "C, because A." or "C.", perhaps after sentences of facts."""
    *earlier, last = said = sentences(text) or [""]
    require(all(sentence.endswith(".") for sentence in said), "unreadable", "no full stop")
    reasons, claim = _read_sentence(last[:-1])
    require(not earlier or reasons or draws_on_earlier(last), "unreadable", "nothing is inferred")
    require(not any(map(draws_on_earlier, earlier[1:])), "unreadable", "two inferences")
    facts = [_clause(sentence[:-1]) for sentence in earlier] + reasons
    return Inference([part for fact in facts for part in _listed(fact)], claim)


def draws_on_earlier(sentence: str) -> bool:
    return bool(_DRAWS.search(sentence.removesuffix(_without_openers(sentence))))


def reaches_out(clause: str) -> bool:
    """Whether it could take in its neighbour, as "if A, B" does in "if A, B and C"."""
    return _has(rf"{_REACHES}|[,;:] |\b[a-z]\. ", _masked(clause))


def points_back(clause: str) -> bool:
    return _has(_POINTS_BACK, clause)


def independent(facts: list[str]) -> bool:
    """Whether each is plainly a statement of its own, and not one of a series of events."""
    stated = all(_has(_STATES, fact) for fact in facts)
    alike = len({re.sub(r"^\w+|\d+|\b[A-Z]\w*", "", fact) for fact in facts}) == 1
    alike = alike and all(len(fact.split()) > 2 for fact in facts)
    subjects = [fact.lower().split()[:2] for fact in facts]
    apart = all(one != other for one, other in combinations(subjects, 2))
    whole = not any(_NO_CLAUSE.search(fact) or reaches_out(fact) for fact in facts)
    return (stated or alike) and apart and whole


def _read_sentence(sentence: str) -> Inference:
    text = _without_openers(sentence)
    found = next(filter(None, (form.fullmatch(_masked(text)) for form in _FORMS)), None)
    require(found, "unreadable")
    assert found
    claim = _clause(text[slice(*found.span("claim"))])
    if "reasons" not in found.groupdict():
        return Inference([], claim)
    reasons = _clause(text[slice(*found.span("reasons"))])
    if _has(r"\bsince\b", text):
        # "Since noon, 3 hours have passed" gives a time.
        has_verb = _has(rf"{_STATES}|\w \w+(?:s|ed) \S", reasons)
        require(has_verb and not _has(_PERFECT, claim), "unreadable", "since when?")
    if _has(r"[^,] because ", text):
        # "She did not win because she cheated" may mean that she won.
        require(not _has(_DENIES, claim), "unreadable", "what is denied?")
    return Inference([reasons], claim)


def _clause(text: str) -> str:
    clause = _without_openers(text)
    require(not _NO_CLAUSE.search(clause), "unreadable", clause)
    return clause


def _listed(fact: str) -> list[str]:
    """ "A and B" is two facts, but "Ann and Ben are twins" is one."""
    joints = [found.span() for found in re.finditer(r",? and |, ", _masked(fact))]
    starts, ends = [0, *(end for _, end in joints)], [*(start for start, _ in joints), len(fact)]
    parts = [fact[start:end] for start, end in zip(starts, ends, strict=True)]
    is_list = joints and "and" in fact[slice(*joints[-1])]
    return (
        parts if is_list and independent(parts) and not re.match(f"(?i){_DENIES}", fact) else [fact]
    )


def _without_openers(text: str) -> str:
    return _OPENERS.sub("", text, count=1)


def _masked(text: str) -> str:
    """The text at its own length, with no punctuation or words inside formulas and brackets."""
    return _BRACKETED.sub(lambda found: "#" * len(found[0]), text)


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))
