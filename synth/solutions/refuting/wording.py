"""What the words around a formula say: that it is asserted, or made from the one before."""

import re
from typing import Literal

from synth.formulas.prose import RELATION_SIGN
from synth.formulas.tree import span_of
from synth.solutions.refuting.passages import NEW_ROW, Chain, Passage, bare, words

# Between two statements stand words that name a move, words that only conclude, or none.
Sequel = Literal["said", "concluded", "silent"]

# These only announce work. No sentence made of them alone asserts anything but its formulas.
_PROCEDURE = """
    according add added adding addition after again all also an and answer apply applying are
    arithmetic as at back be become becomes begin both bracket brackets break by calculate
    calculated calculating calculation can cancel canceling cancelling clear coefficient collect
    collecting combine combining common compute computing constant constants continue cross
    denominator denominators determine distribute distributing distributive divide divided dividing
    division do down each eliminate equal equals equation evaluate evaluates evaluating expand
    expanded expanding exponent exponents expression expressions factor factored factoring final
    finally find first follow following follows for form fraction fractions from further gather get
    gets getting give given gives giving group grouping hand handle have hence here in inequality
    inner innermost inside into is isolate isolating it its leads leaves left let let's let’s like
    means move moving multiplication multiply multiplying need next now numerator obtain of on one
    operation operations order original our out parentheses part perform problem proceed property
    put rearrange rearranging reduce reduces reducing result resulting results rewrite rewriting
    rewritten right side sides simplification simplified simplifies simplify simplifying so solution
    solve solved solving start step steps substitute substituting subtract subtracted subtracting
    subtraction take taking term terms that the then therefore these this through thus to together
    us use using value values variable we we'll where which will with within work write writing
    written yielding yields
"""
PROCEDURE = frozenset(_PROCEDURE.split())

_MANIPULATES = re.compile(
    r"\b(?:(?:both|each) sides?|simplif|expand|distribut|combin\w+ (?:the )?(?:like|terms|const)"
    r"|rearrang|cross[- ]multipl|isolat|solv(?:e|ing) (?:this|it|for|the equation)|solving[,:])",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(?:so|thus|hence|therefore|gives?|giving|get|yield\w*|becomes|obtain|factor\w*|divid\w+"
    r"|multiply\w*|subtract\w*|add(?:ing)?|calculat\w+|solv\w+)\b|⇒|\\(?:implies|\w*[Rr]ightarrow)",
    re.IGNORECASE,
)
# After these, a formula has another source than the one before it.
_TURNS = re.compile(
    r"\b(?:if|cases?|or|similarly|likewise|when|suppose|assum\w+|since|because|but|however|also"
    r"|other(?! side)|another|first \w*equa\w+|second|third|equations|inequalities|original|given"
    r"|substitut\w+|plug\w*|replac\w+|let(?!['’]| us)|check\w*|verif\w+|round\w*|convert\w*|must"
    r"|only|not|instead|correct\w*|new|and\W*\Z|equation \(?\d|deriv\w+|differentiat\w+|mod\w*"
    r"|using|use|recall|know|from (?!both|each))\b",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(
    r"\b(?:if|whether|suppos\w+|assum\w+|tr(?:y|ying|ied)|test\w*|check\w*|verif\w+|would|want"
    r"|need|should|must|cannot|can't|not|claim\w*|thinks?|says?|said|otherwise|requir\w+)\b|\?",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"n['’]t\b|≠|\\neq?\b|\\not\b|[✗✘❌?]|\b(?:not|no|nope|never|neither|cannot|false|untrue|wrong"
    r"|contradict\w*|impossib\w+|absurd\w*|incorrect\w*|invalid|inconsisten\w+|extraneous|fail\w*"
    r"|reject\w*|discard\w*|mistake\w*|error|discrepanc\w+|oops|wait|however|but|too|seems?"
    r"|nonsens\w+|re-?(?:evaluat|check|examin|calculat|visit)\w+)\b",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\n\s*(?:[-*•]|\(?[0-9a-z][.)])\s")
_LONGEST_GAP, _REMARK = 250, 220


def is_supposed(passage: Passage, chain: Chain) -> bool:
    return bool(_SUPPOSES.search(passage.before(chain.start)))


def is_denied(passage: Passage, chain: Chain) -> bool:
    """Whether what comes next may say that it is false."""
    return bool(_DENIES.search(bare(passage.text[chain.end : chain.end + 2 * _REMARK])[:_REMARK]))


def is_asserted(passage: Passage, chain: Chain) -> bool:
    return not is_supposed(passage, chain) and not is_denied(passage, chain)


def sequel(passage: Passage, earlier: Chain, later: Chain) -> Sequel | None:
    """None unless the later one is made from the earlier alone."""
    gap = passage.text[earlier.end : span_of(later.cases)[0] if later.cases else later.start]
    gap = gap[: gap.rfind("=")] if later.head else gap
    plain = bare(gap).removesuffix(later.head)
    if len(gap) > _LONGEST_GAP or RELATION_SIGN.search(gap) or _TURNS.search(plain):
        return None
    if _MANIPULATES.search(plain):
        return "said"
    if _CONCLUDES.search(plain):
        return "concluded" if PROCEDURE.issuperset(words(plain)) else None
    is_listed = _BULLET.search(gap) or re.search(r"[\w,]", plain) or "quad" in gap
    return "silent" if NEW_ROW.search(gap) and not is_listed else None


def says_it_rewrites(passage: Passage, chain: Chain) -> bool:
    before = passage.before(chain.start)
    return bool(re.search(r"(?i)expan[ds]|simplif|distribut|factor|combin|like terms", before))
