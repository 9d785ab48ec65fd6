"""Reading a model's English back: text to marks, over a closed vocabulary.

Every word must be one of the problem's own, one that carries meaning, or one listed as carrying
none. So a hedge or a correction needs no list of its own: its words are on no list.
Those are "glue". A "refused" phrase means something although each of its words is harmless.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from synth.domains.wording.patterns import Mark, Marks, declare, find

_TOKEN = re.compile(
    r"\$?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?%?|'s\b|[^\W\d_]+(?:(?:-|'(?!s\b))[^\W\d_]+)*|\S"
)
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in {
        r"\bcan't\b": "cannot",
        r"n't\b": " not",
        r"\b(let)'s\b": r"\1 us",
        r"\b(it|that|there|what|she|he)'s\b": r"\1 is",
        r"\b(i|we)'ll\b": r"\1 will",
        r"\b(i|we)'ve\b": r"\1 have",
        r"\b(we|they)'re\b": r"\1 are",
        r"\b(i)'m\b": r"\1 am",
    }.items()
]

# What any solution may say. The first pattern that fits wins, so idioms come before their words.
_COMMON = [
    (
        "refused",
        r"from what (i|we)|the looks? of|the problem with|(this|that) is (what|because of)"
        r"|take it(?! slowly)|for now|at first|(let (me|us) )?check(ing)? (that|this)(?! against)",
    ),
    (
        "because",
        r"(because of|as a result of|based on)(?! (rule|premise|clue|fact \d|step|this|that))",
    ),
    (
        "because",
        r"(this|that|which) follows from|know (this|that) from"
        r"|(considering|(bearing|keeping) in mind) that",
    ),
    (
        "glue",
        r"(if|when|once|after) (i|we) (put|combine|compare|check|apply|use|set)"
        r"|(doing|do) so|so far|so as to|in order to|because of|as well|as for|in addition"
        r"|the problem|right(?= ,)|based on"
        r"|all right|with (that|this) in mind|in light of|slow down( for a (moment|second))?"
        r"|(i|we) (can|will|am going to|are going to)|can (i|we)|let (me|us) (think|check)( about)?"
        r"|(need|have|has|want) to (use|apply|recall|remember|go on|work with|be careful)"
        r"|(go|going|look|looking|turn|turning|went) back( over)?|go over|(in|by) turn"
        r"|it (helps|is (useful|helpful)) to|(keep|keeping|bear|bearing) in mind"
        r"|(work|works|working|worked) (it |this |that )?out|(turns?|comes?) out",
    ),
    ("need_to", r"(have|has) to|needs?|needed|wants?|check|to (show|conclude|infer|deduce)"),
    (
        "because",
        r"since|because|given that|seeing that|now that|the reason is|as(?! a result)"
        r"|(follows?|comes?) from(?! (rule|premise|clue|fact|step|this|that|these))",
    ),
    ("so", r"so|therefore|thus|hence|consequently|accordingly|as a result"),
    (
        "means",
        r"means?|meaning|tells?|telling|shows?|showing|gives?|giving|yields?|yielding|impl(y|ies)"
        r"|implying|follows?|conclude|conclusion|infer|deduce|establish(es)?|leads?|forces"
        r"|says|states|indicates|proves",
    ),
    ("then", r"then"),
    ("and", r"and|while"),
    ("but", r"but|yet|however|although|though|even though"),
    *{"stop": r"\.", "semicolon": ";", "colon": ":", "comma": "[,—]", "question": r"\?"}.items(),
    *{"bracket": r"\(", "unbracket": r"\)"}.items(),
    (
        "glue",
        r"the|an?|that|this|these|it|its|we|us|our|i|me|my|is|are|am|was|were|be|been|have|has|do"
        r"|does|to|of|in|on|at|with|by|from|for|which|what|there|here|now|also|too|well|okay|ok"
        r"|alright|hmm|next|first|things?|lets?|see|get|got|getting|find|know|knowing|known"
        r"|recall|recalling|remember|remembering|note|notice|use|using|take|taking|taken|look"
        r"|looking|consider|considering|turn|turning|move|moving|go|clear|clearly|indeed|namely"
        r"|information|according|comes?|careful|carefully|slowly|already|result",
    ),
]


class Unfaithful(Exception):
    """A rewrite that cannot be shown to say what its original says. `reason` is its name."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason


def require(condition: object, reason: str, detail: str = "") -> None:
    if not condition:
        raise Unfaithful(reason, detail)


def refuse(marks: Marks, pattern: str, reason: str, example: str) -> None:
    """`example` is English that the pattern finds."""
    require(not find(marks, pattern), reason, f"as in: {example}")


class BaseGuard:
    """Unless a guard says otherwise, a model rewords the steps alone, and sees all of them."""

    def check_statement(self, original: str, rewrite: str) -> None:
        raise Unfaithful("unreadable", "the problem keeps its words")

    def locks(self, step: str) -> dict[str, str]:
        return {}


def hidden(spans: Iterable[str]) -> dict[str, str]:
    """Locks for the first three spans, the longest first, as one may hold another."""
    return dict(sorted(zip(spans, ("[A]", "[B]", "[C]"), strict=False), key=lambda s: -len(s[0])))


Phrases = Mapping[tuple[str, ...], Marks]


def uncontracted(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    if "'" in text:
        for contraction, full in _CONTRACTIONS:
            text = contraction.sub(full, text)
    return text


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(uncontracted(text))


def phrase(text: str) -> tuple[str, ...]:
    return tuple(token.lower() for token in tokens(text))


def references(text: str) -> Counter[str]:
    return Counter(re.findall(r"\b(?:rule|premise|fact|step|clue) \d+", text.lower()))


class Lexicon:
    """A domain's patterns over lower-case tokens joined by spaces, each with its kind of mark.

    A kind such as "unit:hour" gives the mark's value too. `more_kinds` names those found otherwise.
    """

    def __init__(self, patterns: Sequence[tuple[str, str]], more_kinds: str) -> None:
        table = [*patterns, *_COMMON]
        self._kinds = {f"p{number}": kind.partition(":") for number, (kind, _) in enumerate(table)}
        declare([*(kind for kind, _, _ in self._kinds.values()), *more_kinds.split()])
        groups = (f"(?P<p{number}>{pattern})(?= )" for number, (_, pattern) in enumerate(table))
        self._pattern = re.compile("|".join(groups))

    def marks(self, text: str, names: Phrases, own: Phrases) -> list[Mark]:
        """`names` count only as they are spelt; `own` holds the problem's other phrases."""
        spelt = tuple(tokens(text))
        lower = tuple(token.lower() for token in spelt)
        longest = max(map(len, (*names, *own)))
        marks: list[Mark] = []
        start, gap = 0, list[str]()
        while start < len(lower):
            size, found = 0, list[Mark]()
            if match := self._pattern.match(" ".join(lower[start:]) + " "):
                size = match[0].count(" ") + 1
                kind, _, value = self._kinds[str(match.lastgroup)]
                found = [] if kind == "glue" else [Mark(kind, value or match[0])]
            for end in range(min(start + longest, len(lower)), start + max(size, 1) - 1, -1):
                if entry := names.get(spelt[start:end]) or own.get(lower[start:end]):
                    size, found = end - start, list(entry)
                    break
            require(size, "unknown_word", spelt[start])
            require(not found or found[0].kind != "refused", "commentary")
            if found:
                marks += found[0]._replace(gap=tuple(gap)), *found[1:]
                gap = []
            else:
                gap += lower[start : start + size]
            start += size
        require(not gap and find(marks, "[stop question] $"), "unfinished")
        refuse(marks, "bracket unbracket", "commentary", "A (note this), so C.")
        return marks
