"""The English that a model sees and may write: linking phrases, each with the part that it plays.

All else in a sentence is hidden behind a letter. So a hedge, a denial or a new claim needs no list
of its own: its words are on no list.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

# A `loose` clause has a condition or commas of its own, so it could take in what follows it.
LETTERS = {
    "statement": "PQR",
    "loose": "ST",
    "equation": "XYZ",
    "value": "VW",
    "thing": "NH",
    "action": "MG",
}
LETTER = r"\b[B-HJ-Z]\b"
_NUMBERED = r"(?:rule|premise|clue|fact) \d+(?: combined with (?:rule|premise|clue) \d+)?"
_THEOREM = (
    r"the (?:(?!(?:the|an?|of|by|and|is|gives) )[a-z-]+ ){1,3}"
    r"(?:theorem|identity|formula|principle|rule)|the law of (?:co)?sines"
)
RULE = f"(?:{_NUMBERED}|{_THEOREM})"
# A formula that ends its clause.
SHOWN = r"(?=:?\s(?-i:[V-Z]+)(?:[.,;]|$))"

_WE = r"(?:we|I)(?: (?:can|will)|'ll)?(?: (?:now|then|also|just|simply))?(?: can)?"
_THIS = r"(?:this|that)(?: then| in turn)?"
_MEANS = r"(?:means|implies|shows(?: us)?|tells (?:us|me)|indicates)"
_GIVES = r"(?:gives|yields|produces|results in|leads to|leaves)(?: us| me)?(?: with)?"
_GET = r"(?:get|obtain|arrive at|end up with)"
_CONCLUDE = r"(?:conclude|infer|deduce)"
_SEE = r"(?:see|note|notice|observe|find|determine|say)"
_LET = rf"(?:we must|{_WE}(?: (?:need|have|want) to)?|let(?:'s| us| me)(?: now)?)"

# Each entry is the kinds of mark that a phrase gives, and its pattern. The first that fits wins.
Table = Sequence[tuple[str, str]]

# Each of these says something of its own. A rewrite may keep or drop it, but never bring it in.
KEPT_OR_DROPPED: Table = [
    ("so", r"in other words|in simpler terms|in essence|put differently"),
    ("cite", rf"{RULE} (?:says|states|asserts) that"),
    ("yields", rf"this (?:simplifies|reduces|comes) to{SHOWN}"),
    ("yields", rf"(?:the|this|our) expression (?:becomes|simplifies to|is now){SHOWN}"),
    ("yields", rf"substituting(?: this| it)? back(?: {_GIVES}|, {_WE} {_GET}){SHOWN}"),
    ("yields", rf"using the numbers we have, {_WE} {_GET}{SHOWN}"),
    ("told", r"(?:our starting point is|the problem gives us)(?=:)"),
]

USUAL: Table = [
    ("first begin", rf"{_LET} (?:start|begin) (?:by|with(?= applying))"),
    ("first do", r"(?:(?:the|our) first step is to|(?:we|let's) first(?: need to)?)"),
    ("last do", r"(?:the|our) (?:last|final) step is to"),
    ("do", r"(?:the|our) next (?:step|move)(?: at this point)? is to"),
    ("first", r"first of all|first(?:ly)?|to (?:begin|start)(?: with)?(?=,)"),
    ("last", r"finally|lastly|to finish(?=,)"),
    ("gives", rf"(?:then )?{_GIVES}{SHOWN}"),
    ("then", r"then"),
    ("next", r"next|now(?! that)|from here|here|moving on|at this point|subsequently|afterwards?"),
    ("next", r"(?:after|following) (?:that|this)(?=,)"),
    ("filler", r"(?:okay|ok|well|right|alright|hmm|let's see)(?=,)"),
    ("applying", rf"applying {RULE} to the fact that"),
    ("cite", rf"{RULE} (?:{_MEANS}|establishes) that|(?:it follows|we know) from {RULE} that"),
    ("cite", rf"{RULE} (?:gives|yields)(?: us)?(?=:?\s(?-i:[X-Z]+)(?:[.,;]|$))"),
    ("by", rf"(?:by|from|according to|per|based on|(?:together )?with) {RULE}"),
    ("by", rf"(?:using|applying|following) {RULE}"),
    ("told", r"(?:(?:we are|I'm)(?: also)? told|we are given|it is given) that"),
    ("told", r"the problem (?:says|states|tells us) that"),
    ("told", rf"we are given{SHOWN}|according to the problem,"),
    ("know", r"(?:(?:we|I)(?: also| already| now)? know|recall|remember|keep in mind) that"),
    ("note", rf"(?:{_WE} {_SEE}|note|notice|observe|(?:we|I) have) that"),
    ("conclude", rf"(?:{_WE} (?:{_CONCLUDE}|get)|it (?:then )?follows) that"),
    ("yields", rf"{_THIS} means(?: that)? we (?:have|{_GET}){SHOWN}"),
    ("means", rf"{_THIS} {_MEANS} that|(?:this|that) means"),
    ("which_means", rf"which (?:in turn )?{_MEANS} that|which means|(?:meaning|implying) that"),
    ("get", rf"{_WE} (?:{_GET}|are left with){SHOWN}|we(?: now have|'re left with){SHOWN}"),
    ("have", rf"{_WE} (?:have|(?:can )?write){SHOWN}"),
    ("yields", rf"{_THIS} {_GIVES}{SHOWN}"),
    ("which_gives", rf"(?:which {_GIVES}|and {_WE} {_GET}){SHOWN}"),
    ("which_gives", rf"(?:giving(?: us)?|yielding|leaving(?: us with)?|resulting in){SHOWN}"),
    ("to_get", rf"to {_GET}{SHOWN}"),
    ("so", r"(?:and )?(?:so|therefore|thus|hence|consequently|accordingly)|as a result(?=,)"),
    ("so", r"(?:from|based on|because of|given) this(?=,)"),
    ("since", r"since|because(?! of)|given (?:the fact )?that|(?:seeing|knowing) that"),
    ("after", r"after|upon|by"),
    ("to", r"(?:in order )?to"),
    ("do", _LET),
    ("comma", ","),
    ("colon", ":"),
    ("stop", r"[.;]"),
]

# Clear before a letter, but not before words: "As x grows, ...", "We know the radius, so ...".
BEFORE_A_LETTER: Table = [
    ("since", r"as(?! a result)|now that|considering that"),
    ("since", r"(?:given|knowing|considering|from|based on|due to|because of)(?= (?-i:[P-RX-Z]),)"),
    ("to find", r"(?:in order )?to (?:get|obtain)(?= (?-i:[NH])\b)"),
    ("if_we", r"(?:if|when|once|after) (?:we|I)"),
    ("first do find", rf"{_LET} (?:start|begin) with"),
    ("do find", r"we need(?: to know)?(?= (?-i:[NH])\b)"),
    ("begin", rf"{_LET} (?:(?:continue|proceed) by|focus on)"),
    ("do", rf"{_LET} (?:proceed|go on|move on) to|we (?:aim|are going) to"),
    ("know", r"(?:(?:we|I)(?: also| already| now)? know|recall|remember)(?= (?-i:[P-Z])\b)"),
    ("conclude", rf"{_WE} {_CONCLUDE}(?=:? (?-i:[P-Z])\b)"),
    ("conclude", rf"{_WE} (?:get|obtain)(?= (?-i:[P-T])\b)"),
    ("note", rf"{_WE} (?:have|see)(?= (?-i:[P-T])\b)"),
    ("get", rf"{_WE} find{SHOWN}"),
    ("means", rf"{_THIS} {_MEANS}(?=:? (?-i:[P-Z])\b)"),
    ("which_means", rf"(?:which {_MEANS}|meaning|implying)(?=:? (?-i:[P-Z])\b)"),
    ("cite", rf"{RULE} {_MEANS}(?= (?-i:[P-Z])\b)"),
    ("is", r"is (?:equal to|given by)|is|equals|(?:comes(?: out)?|works out|turns out) to(?: be)?"),
    ("find", r"find out|find|determine|establish|calculate|compute|(?:work|figure) out"),
    ("finding", r"finding|determining|calculating|computing|(?:working|figuring) out"),
    ("apply", r"(?:apply|use|perform|do|carry out)(?= (?-i:[MG])\b)"),
    ("doing", r"(?:applying|using|performing|doing|carrying out)(?= (?-i:[MG])\b)"),
    *[(kind, rf"(?-i:[{letters}])") for kind, letters in LETTERS.items()],
]


class Phrase(NamedTuple):
    kinds: list[str]
    text: str
    end: int
    pattern: str


class Lexicon:
    def __init__(self, *tables: Table) -> None:
        self._entries = [entry for table in tables for entry in table]
        groups = (f"({pattern})" for _, pattern in self._entries)
        self._pattern = re.compile(
            rf"\s*(?:{'|'.join(groups)})(?:(?<=\W)|(?![\w'-]))", re.IGNORECASE
        )

    def phrase_at(self, text: str, place: int) -> Phrase | None:
        found = self._pattern.match(text, place)
        if not found or not found.lastindex:
            return None
        kinds, pattern = self._entries[found.lastindex - 1]
        return Phrase(kinds.split(), found[found.lastindex], found.end(), pattern)
