"""Whether the words before a formula only announce work, or make it from the one before."""

import re
from typing import Literal

from synth.formulas.prose import RELATION_SIGN
from synth.formulas.tree import Operator, span_of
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

_MOVES: dict[str, Operator] = {"add": "+", "subtract": "-", "multipl": "*", "divid": "÷"}
_MOVE = re.compile(rf"(?i)\b({'|'.join(_MOVES)})\w*")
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
_BULLET = re.compile(r"\n\s*(?:[-*•]|\(?[0-9a-z][.)])\s")
_LONGEST_GAP = 250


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


def named_moves(text: str) -> list[tuple[Operator, str]]:
    """Each operation that it names, as "subtracting" does, with the words after that verb."""
    return [(_MOVES[verb[1].lower()], text[verb.end() :]) for verb in _MOVE.finditer(text)]


def says_it_rewrites(passage: Passage, chain: Chain) -> bool:
    before = passage.before(chain.start)
    return bool(re.search(r"(?i)expan[ds]|simplif|distribut|factor|combin|like terms", before))
