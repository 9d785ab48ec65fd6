"""Whether the author stands behind a formula, or only asks, quotes, supposes or tries it."""

import re

from synth.formulas.tree import Symbol, letters
from synth.solutions.refuting.passages import Chain, Passage, bare

_ASKS = re.compile(r"[^.!\n]*?(?<![=\s])\s*\?")
# These stand right before it.
_GOVERNS = re.compile(
    r"(?i)\b(?:if|whether|unless|suppos\w+|assum\w+|imagine|not (?:have|get|true|the case)"
    r"|(?:claim|think|believe|say)s?|claimed|thought|said|wrote|(?:option|choice) \(?\w\)?"
    r"|(?:statement|claim) \(?(?:\w|[IV]+)\)?|(?:false|wrong|untrue)(?= that)"
    r"|(?:earlier|previously),? (?:I|we) \w+|(?:earlier|previously|mistakenly|wrongly) \w+ed)"
    r"(?: that)?[\s:\"“]*\Z"
)
# This stands right after it.
_REJECTS = re.compile(r"[\"”]? ?(?:is|was) (?:false|wrong|incorrect|not (?:true|right|correct))\b")
_WARNS = re.compile(
    r"(?i)\b(?:(?:mistake|error|wrong|incorrect|false|tempting)(?: is| would be)? to|avoid"
    r"|(?:do not|don['’]t|never) (?:write|say))\b"
)
_INDIRECT = re.compile(r"(?i)\b(?:contradiction|contrary|sake of argument)\b")
_SUPPOSES = re.compile(
    r"\b(?:if|whether|suppos\w+|assum\w+|tr(?:y|ying|ied)|test\w*|check\w*|verif\w+|would|want"
    r"|need|should|must|cannot|can't|not|claim\w*|thinks?|says?|said|otherwise|requir\w+)\b|\?",
    re.IGNORECASE,
)
# These hold for the next sentences too.
_OPENS_A_TRIAL = re.compile(
    r"(?i)\b(?:suppos\w+|assum\w+|tr(?:y|ying|ial)|testing|guess\w*|case \w+\W*[:.]|what if)"
    r"|\b(?:for|if|when|with|test) \W*[a-z] ?= ?-?\d"
)
_CHOOSES = re.compile(
    r"(?i)(?:\b(?:let|tak\w+|sett?(?:ing)?|put\w*|choos\w+|pick\w*|consider\w*|substitut\w+|plug\w*"
    r"|us(?:e|ing)|with|for|at|when|where|here|test|check\w*)(?: in| the value| that)?[\s:,]*\Z"
    r"|\b(?:tr(?:y|ying|ial)|testing|guess\w*)\b)"
)
_HAS_AN_OUTCOME = re.compile(r":|,? ?(?:gives|yields|makes|leads|results|would|is too|does)\b")
_DENIES = re.compile(
    r"n['’]t\b|≠|\\neq?\b|\\not\b|[✗✘❌?]|\b(?:not|no|nope|never|neither|cannot|false|untrue|wrong"
    r"|contradict\w*|impossib\w+|absurd\w*|incorrect\w*|invalid|inconsisten\w+|extraneous|fail\w*"
    r"|reject\w*|discard\w*|mistake\w*|error|discrepanc\w+|oops|wait|however|but|too|seems?"
    r"|nonsens\w+|re-?(?:evaluat|check|examin|calculat|visit)\w+)\b",
    re.IGNORECASE,
)
# How many characters away a remark may still be about a formula.
_REACH = 220


def is_mentioned(passage: Passage, chain: Chain) -> bool:
    """Whether it is no claim at all, so that even its arithmetic may be false."""
    before = bare(passage.before(chain.start))
    return bool(
        _ASKS.match(passage.text[chain.end : chain.end + _REACH])
        or _GOVERNS.search(before)
        or _REJECTS.match(bare(passage.text[chain.end : chain.end + 30]))
        or _WARNS.search(before)
        or _INDIRECT.search(_lead_up(passage, chain))
    )


def is_tried(passage: Passage, chain: Chain) -> bool:
    """Whether a letter is given this value, and not found to have it."""
    if not isinstance(chain.sides[0], Symbol) or letters(*chain.sides[1:]):
        return False
    after = bare(passage.text[chain.end : chain.end + 30])
    return bool(_CHOOSES.search(bare(passage.before(chain.start))) or _HAS_AN_OUTCOME.match(after))


def is_in_a_trial(passage: Passage, chain: Chain) -> bool:
    return bool(_OPENS_A_TRIAL.search(_lead_up(passage, chain)))


def is_supposed(passage: Passage, chain: Chain) -> bool:
    is_said = _SUPPOSES.search(passage.before(chain.start))
    return bool(is_said) or is_in_a_trial(passage, chain) or is_mentioned(passage, chain)


def is_denied(passage: Passage, chain: Chain) -> bool:
    """Whether what comes next may say that it is false."""
    return bool(_DENIES.search(bare(passage.text[chain.end : chain.end + 2 * _REACH])[:_REACH]))


def is_asserted(passage: Passage, chain: Chain) -> bool:
    return not is_supposed(passage, chain) and not is_denied(passage, chain)


def _lead_up(passage: Passage, chain: Chain) -> str:
    return passage.text[max(chain.start - _REACH, len(passage.problem)) : chain.start]
