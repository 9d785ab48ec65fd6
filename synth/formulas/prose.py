"""The formulas in a text, whether LaTeX's delimiters mark them or not."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from synth.formulas.grammar import MAX_FORMULA, parse
from synth.formulas.numerals import DECIMAL
from synth.formulas.shapes import read, read_chain
from synth.formulas.tokens import FUNCTIONS, tokens
from synth.formulas.tree import Formula, Relation, Span, Unknown, is_a, is_statement

# Every branch opens with a plain character, so that a search skips quickly through prose.
RELATION_SIGN = re.compile(r"=|<|>|≤|≥|≠|\\(?:[lg]eq?|[lg]t|neq?)\b")

_WITHIN = rf"{{1,{MAX_FORMULA}}}"
_DELIMITED = (
    rf"\\\((.{_WITHIN}?)\\\)|\\\[(.{_WITHIN}?)\\\]|\$\$(.{_WITHIN}?)\$\$"
    rf"|\\begin\{{(?:align|equation|eqnarray|gather)\*?\}}(.{_WITHIN}?)"
    r"\\end\{(?:align|equation|eqnarray|gather)\*?\}"
    # In "$5 for tea and $3 for milk", neither sign is a delimiter.
    rf"|(?<![\\0-9])\$(?![0-9.,]+ [a-z]{{2}})((?:\\.|[^$\\]){_WITHIN})\$(?!\.?[0-9])"
)
_ARTICLE = r"(?<![0-9)])[aAI] (?:[a-z]{2}|[$0-9])"
_LETTERS = r"[xyz]{2,3}|(?<=[0-9])[a-z]{2,3}|[a-z]{2}(?= [=+*] )|[A-Za-z]"
_LETTER = rf"(?<![A-Za-z'’])(?!{_ARTICLE})(?:{_LETTERS})(?![A-Za-z'’])"
_PIECE = (
    rf"{DECIMAL}|{_LETTER}|(?<![A-Za-z])(?:sqrt|{'|'.join(FUNCTIONS)})(?=\()|\\[a-z]+|\\[$%]"
    r"|(?<!\*)\*(?!\*)|(?<=[0-9)])\*\*(?=[0-9(])|[€£$](?= ?[.0-9])"
    r"|[-−–+×·÷/^_!%°|()\[\]{}=<>≤≥≠≈≡±√α-ω⁻⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞]"
)
_JOINT = r" (?:or|mod) |, (?=[a-z] = |[0-9]+\))|,(?=[0-9])|[ \u00a0]?"
# No formula starts among these. To match them whole spares the search its tries at each letter.
_WORDS = r"(?:[ ,:\n]|\.(?![0-9])|(?<![0-9])[A-Za-w][A-Za-z]++(?!\(| [=+*] ))++"
_STRETCH = re.compile(
    rf"{_WORDS}|{_DELIMITED}|((?:{_PIECE})(?:(?:{_JOINT})(?:{_PIECE}))*+)", re.DOTALL
)
# What parts one formula from the next between delimiters. A row may carry on the one above.
_BREAK = re.compile(
    r"\\(?:text[a-z]*|mbox|mathrm)\s*\{(?!\s*(?:or|lcm|gcd)\s*\})[^{}]*\}(?:\^\{?[23]\}?)?"
    r"|\\\\(?!(?:[\s&]|\\q?quad)*(?:[-+=<>]|\\(?:[lg]eq?|approx|equiv|times|cdot|div)\b))"
    r"|\\(?:q?quad(?!\s*[-+=])|Rightarrow|Longrightarrow|Leftrightarrow|implies|iff|therefore)\b"
    r"|\\(?:begin|end)\{(?:aligned|split)\}|(?<!\\);"
)
_CONTENT = re.compile(r"(?:[\s&,]|\\[ ,;])*+((?:.*[^\s&.,:;?\\])?)", re.DOTALL)
_NOISE = r"(?:[ \t]|\\[ ,;()\[\]]|\\text[a-z]*|\\mathrm|[{}$])*"
# In plain text, "sin 30° = 1/2" has a function that no formula takes in.
_FUNCTION = rf"(?<![A-Za-z])(?:sqrt|{'|'.join(FUNCTIONS)})"
# "half of 3 + 4 = 5.5" and "3 + 4 = 2 cups + 5 cups" have more to a side than its numbers.
_LEADS_IN = re.compile(
    r"(?:\b(?:than|times|plus|minus|[Tt]wice|[Hh]alf|root|(?:multiplied|divided) by)|\\times|\\cdot"
    r"|(?:[0-9%}$)]|[Hh]alf|thirds?|quarters?|ths?|percent|root|square|cube|out|inverse|reciprocal"
    r"|absolute value|average|mean|digit sum)"
    rf"{_NOISE}(?:of|from|over)"
    r"|[\w)] ?[-+/×÷^]|\w ?\*(?![*}]))"
    rf"{_NOISE}\Z|(?:[0-9]:|[A-Za-z'’\u2032\u2033#]|{_FUNCTION} )\Z"
)
_LEADS_ON = re.compile(
    rf"{_NOISE}\(?(?:dozen|hundred|thousand|[a-z]+illion|percent|squared|cubed|times|plus|minus"
    r"|divided|over|factorial|(?:with )?(?:a )?remainder|R|r|mod|modulo|and a)\b"
    rf"|{_NOISE}(?:[a-zA-Z][a-zA-Z/.]*+{_NOISE}){{0,3}}+"
    rf"(?:[-+*/×÷]|x |\\times|\\cdot|\\div){_NOISE}(?:[(0-9]|[b-zB-HJ-Z]\b)"
    rf"| {_FUNCTION} [0-9α-ω]|:[0-9]|\.\.\.|…|[A-Za-z]"
)
# In "day 2 = 7 + 8" the first number is a name. In "10% = 5" and "$2 = $12" it stands for more.
_LONE_NUMBER = re.compile(r"[$€£]?[0-9.,]+(?:(\\?% ?=| ?= ?[$€£]?[0-9.,]+\Z)| ?=)[^A-Za-z]*")
_LABELLED = re.compile(r"\b(?!(?i:so|then|thus|hence|and|but|since|that|gets?|have) )[A-Za-z]+ \Z")
_DEPTH = {"OPEN": 1, "LBRACE": 1, "INDEXED_ROOT": 1, "CLOSE": -1, "RBRACE": -1}
_SPACED_SIGN = re.compile(r"[-−–+] ")


class Stretch(NamedTuple):
    """`span` is of the mathematics itself, and `outer` takes in its delimiters."""

    span: Span
    outer: Span

    @property
    def latex(self) -> bool:
        return self.span != self.outer


# Several checks look at one step.
@lru_cache(maxsize=512)
def stretches(text: str) -> Sequence[Stretch]:
    """Each stretch that looks like mathematics, whether it can be read or not."""
    found = _STRETCH.finditer(text)
    return [Stretch(own.span(own.lastindex), own.span()) for own in found if own.lastindex]


def find_formulas(text: str, variables: Collection[str] = ()) -> Iterator[Formula]:
    """What can be read without doubt, in order. Each node has its span in the text.

    A side that cannot be read costs only itself: f(2) = 3 + 4 = 7 gives 3 + 4 = 7.
    """

    def tree(span: Span, latex: bool) -> Formula:
        return parse(text, span, variables=variables, latex=latex)

    for span, latex in _parts(text, stretches(text)):
        yield from _readable(text, span, latex, tree, _doubts(text, span, latex))


def find_relations(
    text: str, variables: frozenset[str] = frozenset(), *, wary: bool = True
) -> Iterator[Formula]:
    """The same, quickly and with no spans, for each link `a = b` and each `... or ...`.

    Unless `wary`, the words around a formula are taken to be no part of it.
    """

    def tree(span: Span, latex: bool) -> Formula:
        return read(text[slice(*span)], variables, latex)

    if not RELATION_SIGN.search(text):
        return
    relating = [own for own in stretches(text) if RELATION_SIGN.search(text, *own.span)]
    for span, latex in _parts(text, relating):
        doubts = _doubts(text, span, latex) if wary else (False, False)
        written = text[span[0] : span[1]]
        signs, sides = read_chain(written, variables, latex or "\\" in written or "{" in written)
        if not signs or "mod" in text[span[1] : span[1] + 20]:
            for formula in _readable(text, span, latex, tree, doubts):
                yield from _links(formula)
            continue
        for place in range(doubts[0], len(signs) - doubts[1]):
            if (left := sides[place]) and (right := sides[place + 1]):
                yield Relation((signs[place],), (left, right))


def _links(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Relation):
        for sign, sides in zip(formula.signs, pairwise(formula.operands), strict=True):
            yield Relation((sign,), sides)
    elif is_a(formula, ","):
        yield from (link for part in formula.operands for link in _links(part))
    elif is_a(formula, "or"):
        yield formula


def _parts(text: str, found: Sequence[Stretch]) -> Iterator[tuple[Span, bool]]:
    for stretch in found:
        (start, end), latex = stretch.span, stretch.latex
        spans = []
        for gap in _BREAK.finditer(text, start, end) if latex else ():
            spans.append((start, gap.start()))
            start = gap.end()
        for span in *spans, (start, end):
            if span[1] - span[0] <= MAX_FORMULA:
                yield _trimmed(text, span), latex


def _trimmed(text: str, span: Span) -> Span:
    """Without punctuation, a list's bullet, or the brackets of a remark."""
    start, end = _CONTENT.match(text, *span).span(1)  # type: ignore[union-attr]
    if text.startswith(("- ", "* "), start, end):
        line = text[max(start - 12, 0) : start].rpartition("\n")[2]
        start += 0 if line.strip() else 2
    if text.endswith(" (", start, end):
        end -= 1
    unclosed = text.count("(", start, end) - text.count(")", start, end)
    if unclosed > 0 and text.startswith("(", start):
        start += 1
    if unclosed < 0:
        _, end = _closed(text, max(start, text.rfind("=", start, end)), end)
    return start, end


def _closed(text: str, start: int, end: int) -> Span:
    """Without spaces, and without the last brackets if nothing opens them."""
    side = text[start:end].rstrip()
    while side.endswith(")") and side.count(")") > side.count("("):
        side = side[:-1]
    return start + len(side) - len(side.lstrip()), start + len(side)


def _doubts(text: str, span: Span, latex: bool) -> tuple[bool, bool]:
    """Whether the first side may begin in the words before it, and the last end in those after."""
    start, end = span
    before = text[max(start - 30, 0) : start]
    hangs = _SPACED_SIGN.match(text, start) and (not latex or before.rstrip().endswith("}"))
    lone = _LONE_NUMBER.fullmatch(text, start, end)
    is_label = lone and (lone[1] or _LABELLED.search(before))
    exclaims = not latex and text.endswith("!", start, end)
    return (
        bool(hangs or is_label or _LEADS_IN.search(before.rstrip("("))),
        bool(exclaims or _LEADS_ON.match(text, end, end + 60)),
    )


def _readable(
    text: str,
    span: Span,
    latex: bool,
    tree: Callable[[Span, bool], Formula],
    doubts: tuple[bool, bool],
) -> Iterator[Formula]:
    start, end = span

    def sure(part: Span, is_first: bool, is_last: bool) -> Formula | None:
        if (doubts[0] and is_first) or (doubts[1] and is_last):
            return None
        try:
            return tree(part, latex)
        except Unknown:
            return None

    if whole := sure(span, True, True):
        yield whole
        return
    if "mod" in text[start : end + 20]:
        return
    signs, depth = [], 0
    for own in tokens(text, span, latex=latex):
        depth = max(depth + _DEPTH.get(own.type, 0), 0)
        signs += [own] if own.type == "RELATION" and not depth else []
    edges = [start, *[edge for sign in signs for edge in sign.span], end]
    first, *later = zip(edges[::2], edges[1::2], strict=True)
    # In P(sum = 7) = 1/6 the bracket is no stray one, and the 7 is no side of 1/6.
    lead = text[max(start - 60, 0) : start].rpartition("\n")[2]
    kept = later[:-1] if lead.count("(") > lead.count(")") else []
    spans = [first, *[side if side in kept else _closed(text, *side) for side in later]]
    sides = [(i, sure(own, i == 0, i == len(signs))) for i, own in enumerate(spans) if signs]
    for is_read, group in groupby(sides, lambda side: bool(side[1] and not is_statement(side[1]))):
        if is_read:
            places, operands = zip(*group, strict=True)
            between: Any = tuple(map(str, signs[places[0] : places[-1]]))
            whole_span = spans[places[0]][0], spans[places[-1]][1]
            yield Relation(between, operands, whole_span) if between else operands[0]
