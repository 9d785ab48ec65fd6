"""The English that the guard knows: the links between claims, each with its part and its meaning.

Any other word means only itself. So a hedge, a denial or a new claim needs no list of its own.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from synth.generation.rewording.sentences import EQUATIONS, LETTER, VALUES
from synth.generation.rewording.synonyms import known_words

# What a link means: that one thing follows from another, or only that a clause begins here.
# A meaning that starts with "?" may be kept or dropped, but never brought in.
FOLLOWS, LEADS, NOTHING = "→", "~", ""


def _any_of(words: Iterable[str]) -> str:
    return rf"(?:{'|'.join(sorted(words, key=len, reverse=True))})\b"


def _with_words(pattern: str) -> str:
    """Writes out <verb> as every known verb, and <verb find> as those that mean "find"."""

    def words(mark: re.Match[str]) -> str:
        known = known_words().items()
        return _any_of(word for word, own in known if own == (mark[1], mark[2] or own[1]))

    return re.sub(r"<(verb|gerund) ?(\w*)>", words, pattern)


_THEOREM = (
    r"the (?:(?!(?:the|an?|of|by|and|is|gives) )[a-z'-]+ ){1,3}"
    r"(?:theorem|identity|formula|principle|rule|inequality)|the law of (?:co)?sines"
)
_RULE = rf"(?:(?:rule|premise|clue|fact) \d+|{_THEOREM})"
_WE = r"(?:we|I)(?: can| will|'ll)?(?: (?:now|then|also|just|simply|therefore|thus))?(?: can)?"
_LET_US = rf"(?:{_WE}(?: want to)?|let(?:'s| us| me)(?: now)?)"
_WE_MUST = rf"(?:we must|we should|{_WE} (?:need|have) to)"
FINDING = rf"{_WE} (?:find|determine|learn) that"
_THIS = r"(?:this|that|doing so|doing this)(?: then| in turn)?"
_MEANS = r"(?:means|implies|shows(?: us)?|tells us|tells me|indicates)"
_GIVES = (
    r"(?:gives|yields|produces|results in|leads(?: us)? to|brings us to|leaves)"
    r"(?: us| me)?(?: with)?"
)
_GET = r"(?:get|obtain|arrive at|end up with|reach|are left with)"
_IS = r"(?:is equal to|is given (?:by|as)|is|equals|comes to|comes out to|works out to)"
_THUS = r"(?:so(?! that| far| long)|therefore|thus|hence|consequently|accordingly|as a result(?=,))"

# What must come next.
_VERB = r"(?= (?:first |then )?<verb>)"
_GERUND = r"(?= <gerund>)"
_EQUATIONS = rf"(?-i:[{EQUATIONS}](?: and [{EQUATIONS}])?)"
_FORMULA = rf":?(?= (?:{_EQUATIONS}|(?-i:[{VALUES}]))[.,;])"
_EQUATION = rf":?(?= {_EQUATIONS}[.,;])"
# "We know Ana sold 3" needs no "that", but "we know the radius" is another thing.
_NAME = r"(?= (?-i:[A-Z][a-z]+ ))"
# "Now Ana has 3" speaks of a time in the story, and "now we add" only of the work.
_WORK = rf",?(?:(?= (?:we|let|I|to|by|after|since|with|if we|the expression)\b)|{_VERB}|{_GERUND})"

# Each entry is the part that a phrase plays in its sentence, its meaning, and its pattern.
# The first that fits wins.
_Table = Sequence[tuple[str, str, str]]

_AT_A_CLAUSE: _Table = [
    ("begin", "?first", rf"{_LET_US} (?:start|begin)(?: off| out)? by{_GERUND}"),
    ("begin", LEADS, rf"{_LET_US} (?:continue|proceed) by{_GERUND}"),
    ("we", "?first", rf"(?:(?:the|our) first step is to|we first|let's first){_VERB}"),
    ("we", "?last", rf"(?:the|our) (?:last|final) step is to{_VERB}"),
    ("we", LEADS, rf"(?:the|our) (?:next step|next task|goal|aim|task) is to{_VERB}"),
    (
        "we",
        LEADS,
        rf"(?:{_LET_US} (?:proceed|go on|move on)|it's time|we are going|I'm going) to{_VERB}",
    ),
    ("word", "first", r"(?<=but) first"),
    ("aside", "?first", rf"(?:first of all|first(?:ly)?|initially){_WORK}"),
    ("aside", "?first", r"to (?:begin|start)(?: with)?,"),
    ("aside", "?last", rf"(?:finally|lastly|to finish|as a last step|as a final step){_WORK}"),
    ("aside", NOTHING, rf"(?:next|now|then|here|from here|afterwards?|after th(?:at|is)){_WORK}"),
    ("aside", NOTHING, rf"(?:at this point|subsequently|moving on|along the way){_WORK}"),
    ("aside", NOTHING, r"(?:okay|ok|well|right|alright|hmm|let's see|as we go|as we progress),"),
    ("aside", NOTHING, r"from (?:what we (?:know|have)|the information),(?= we )"),
    ("aside", "after", rf"(?:after|upon|by){_GERUND}"),
    ("aside", f"?restates {FOLLOWS}", r"(?:in other words|in simpler terms|put differently),"),
    (
        "aside",
        FOLLOWS,
        rf"(?:and )?{_THUS},?|(?:from|based on|because of|given) this,|in conclusion,",
    ),
    ("by", NOTHING, rf"(?:by|from|according to|per|based on|using|applying)(?= {_RULE},)"),
    ("by", NOTHING, rf"(?:applying|using)(?= {_RULE} (?:{_MEANS}|{_GIVES}))"),
    ("by", "with", rf"(?:together |along |combined |combining this )?with(?= {_RULE},)"),
    ("by", "with", rf"it follows from(?= {_RULE} that)"),
    ("get", FOLLOWS, rf"(?:{_WE} {_GET}|we're left with|{_THIS} {_GIVES}){_FORMULA}"),
    ("get", f"?simpler {FOLLOWS}", rf"(?:this|it) (?:simplifies|reduces|comes) to{_FORMULA}"),
    ("get", f"?new {FOLLOWS}", rf"(?:the|this|our) expression (?:becomes|is now){_FORMULA}"),
    ("get", FOLLOWS, rf"{_WE} (?:find|determine|conclude|deduce){_EQUATION}"),
    ("get", "have", rf"{_WE} (?:have|(?<=can )write){_FORMULA}"),
    ("that", FOLLOWS, rf"(?:{_WE} (?:conclude|infer|deduce|get)|it (?:then )?follows) that"),
    (
        "that",
        FOLLOWS,
        rf"{_THIS} {_MEANS} that|{_THIS} (?:means|implies)|(?<!\d,) it means(?: that)?",
    ),
    ("that", FOLLOWS, rf"{_THIS} (?:shows|tells us){_NAME}"),
    ("that", "?told", r"(?:we(?: are|'re)(?: also)? (?:told|given)|it is given) that"),
    ("that", "?told", rf"we are given{_EQUATION}|according to the problem,"),
    ("that", "?told", r"the problem (?:says|states|tells us) that"),
    ("that", "?known", r"we (?:already know|(?:have )?(?:found|established|showed|shown)) that"),
    ("that", LEADS, r"(?:(?:we )?(?:recall|remember)|keep in mind|note|notice|observe) that"),
    ("that", LEADS, rf"{_WE} (?:know|see|note|notice|observe|recognize|say|have) that"),
    ("that", LEADS, rf"{FINDING}|it is (?:clear|evident) that"),
    ("that", LEADS, rf"{_WE} (?:know|see){_NAME}"),
    ("since", "since", r"since|because(?! of)|given the fact that|seeing that"),
    ("since", "since", r"(?:given|knowing) that(?!.*(?:probabilit|chance|expect))"),
    # "As x grows, y falls" gives no reason.
    ("since", "since", r"as(?= (?:the [^,]+ (?:is|are)|these|both) [^,]+, we )"),
    ("since", "since", rf"(?:as|given|with|from|using)(?= (?-i:[{EQUATIONS}]),)"),
    ("if_we", "after", rf"(?:if|when|once|after) we{_VERB}"),
    ("we", LEADS, r"we(?= need(?: to know)? (?:how m|the number |the amount ))"),
    ("we", LEADS, rf"{_WE_MUST}(?= <verb find>)"),
    ("we", f"?must {LEADS}", rf"{_WE_MUST}{_VERB}"),
    ("we", LEADS, rf"{_LET_US}{_VERB}"),
    ("to", "to", r"(?:in order )?to(?= (?:get|obtain|<verb>)[^,]+, )"),
]

_ANYWHERE: _Table = [
    ("is", "is", rf"(?<=answer):{_FORMULA}"),
    ("result", FOLLOWS, rf",? (?:which {_GIVES}|and {_WE} {_GET}){_FORMULA}"),
    ("result", FOLLOWS, rf",? (?:giving(?: us)?|yielding|leaving us with|resulting in){_FORMULA}"),
    ("result", FOLLOWS, rf"to {_GET}{_FORMULA}(?= .\.)|:{_FORMULA}"),
    ("joins", FOLLOWS, rf"[,;.] (?:and )?{_THUS},?|and {_THUS},?"),
    ("joins", FOLLOWS, rf",? which (?:in turn )?(?:{_MEANS} that|means|implies)"),
    ("joins", FOLLOWS, r", (?:meaning|implying)(?: that)?"),
    ("gives", FOLLOWS, rf"(?:then )?{_GIVES}{_FORMULA}"),
    ("tells", FOLLOWS, rf"(?<=\d) (?:then )?(?:{_MEANS}|lets us conclude) that"),
    ("after_a_rule", FOLLOWS, r"(?<=\d) that"),
    ("tells", f"?quotes {FOLLOWS}", r"(?<=\d) (?:says|states|asserts|claims) that"),
    ("is", "is", rf"{_IS}{_FORMULA}"),
    ("thus", "thus", r"(?<=is) (?:therefore|thus)|(?:therefore|thus)(?= [a-z])"),
    ("since", "since", r"because(?! of)"),
    ("to", "to", r"in order to|so as to"),
    ("verb", "find", r"(?:(?<=^ to)|(?<=, to)|(?<=order to)) (?:get|obtain)(?=[^,]+, )"),
    ("verb", "find", r"(?<=we) need(?: to know)?(?= how m| the (?:number|amount) )"),
    # Those of an equation, and not of a figure.
    ("synonym", "sides", r"(?<!on) (?:both sides|each side)(?! (?:of|has|have|is|are)\b)"),
    ("synonym", "every", r"(?:each|every)(?= (?!of |other|one )[a-z])"),
    ("synonym", "exactly", r"(?<!an) (?:exactly|precisely)"),
    # "Factors" are some, and "the factors" all.
    ("word", "the", r"(?:(?<=\bis)|(?<=\bare)) the(?! same)|the(?= most| least)"),
    ("the", NOTHING, rf"the value of(?= (?-i:[{VALUES}])\b)|the(?! same as)|our"),
    ("the", "?did", r"did(?=[,.])"),
]

# The parts that hold a claim. All others only link.
CONTENT = {"word", "rule", "letter", "verb", "gerund", "synonym", "how_many", "is", "to"}
_INSIDE_A_CLAUSE = {"the", "thus", *CONTENT}


class Phrase(NamedTuple):
    """`text` has the space before it."""

    part: str
    meaning: str
    text: str


class _Lexicon:
    def __init__(self, table: _Table) -> None:
        self._table = table
        groups = _with_words("|".join(f"({pattern})" for _, _, pattern in table))
        self._pattern = re.compile(rf" ??(?:{groups})(?:(?<=\W)|(?![\w'-]))", re.IGNORECASE)

    def phrase_at(self, text: str, place: int) -> Phrase | None:
        found = self._pattern.match(text, place)
        if not found or not found.lastindex:
            return None
        part, meaning, _ = self._table[found.lastindex - 1]
        return Phrase(part, meaning, found[0])


@cache
def _lexicons() -> tuple[_Lexicon, _Lexicon, re.Pattern[str]]:
    """Compiled on first use, since most runs reword nothing."""
    word = rf"(?P<rule>{_RULE}\b)|(?P<word>{_any_of(known_words())}(?!['-])|[\w'-]+)|\S"
    return _Lexicon(_AT_A_CLAUSE), _Lexicon(_ANYWHERE), re.compile(rf"\s*(?:{word})", re.IGNORECASE)


@lru_cache(maxsize=4096)
def phrases_in(sentence: str) -> tuple[Phrase, ...]:
    return tuple(_phrases(f" {sentence}"))


def _phrases(sentence: str) -> Iterator[Phrase]:
    openings, links, words = _lexicons()
    place, at_a_clause, acts = 0, True, False
    while word := words.match(sentence, place):
        link = openings.phrase_at(sentence, place) if at_a_clause else None
        if not link and not word["rule"]:
            link = links.phrase_at(sentence, place)
        # In "we add 3: P" the colon gives a result, and in "it has slope: P" it does not.
        if link and link.text == ":" and link.part == "result" and not (acts or at_a_clause):
            link = None
        phrase = link or _word(word)
        yield phrase
        place += len(phrase.text)
        is_a_link = phrase.part not in _INSIDE_A_CLAUSE and phrase.meaning not in ("(", ")")
        at_a_clause = is_a_link or phrase.meaning in ("and", "but")
        acts = phrase.part in ("verb", "gerund") or (acts and phrase.part != "joins")


def _word(found: re.Match[str]) -> Phrase:
    text = found[0]
    word = text.strip().lower()
    if found["rule"]:
        return Phrase("rule", "§" + word.replace(" ", "_"), text)
    if LETTER.fullmatch(text.strip()):
        return Phrase("letter", text.strip(), text)
    if found["word"]:
        return Phrase(*known_words().get(word, ("word", word)), text)
    # The guard's own signs cannot come from a model.
    return Phrase("mark", word if word in ",;:.()" else "unknown", text)
