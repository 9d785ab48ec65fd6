"""A guard for steps that are made of whole clauses, each of which must come back as it was.

A model may reorder the clauses and change all that links them. The problem is not reworded.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from synth.wording import inference
from synth.wording.connectives import (
    EARLIER,
    GIVEN,
    LITERAL,
    PATTERNS,
    REFERENCE,
    leaves_predicate_alone,
)
from synth.wording.reading import (
    AND,
    GLUE,
    REFUSED,
    SO,
    Lexicon,
    Mark,
    Unfaithful,
    kinds,
    phrase,
    require,
)

_QUOTED, _SUPPOSED, _CASES_CLOSED = "U", "H", "I"
_LEXICON = Lexicon(
    [
        (SO, r"(by|through) (a process of |process of )?elimination"),
        (GLUE, r"in (that|this) case|reading it through|elimination(?= shows| gives| means)"),
        (GLUE, r"learn(?= from)|these two facts"),
        (_CASES_CLOSED, r"in either case|in both cases|either way"),
        (REFUSED, r"(rule|premise|clue) \d+ follows"),
        (AND, r"and(?= at least one)"),
        *PATTERNS,
    ]
)
_SUPPOSING = [
    f"{again}{verb}{that} "
    for again in ("", "still ", "again ", "let us ", "let me ", "now ", "we ")
    for verb in ("suppose", "assume")
    for that in ("", " that")
] + [
    f"{verb} the case {where} "
    for verb in ("take", "consider", "stay with", "keep to", "continue with", "in", "still in")
    for where in ("where", "in which", "that")
]
_SUPPOSING += [
    f"{again} {verb}{that} "
    for again, verb in (
        ("keep", "assuming"),
        ("we are still", "assuming"),
        ("continue to", "assume"),
    )
    for that in ("", " that")
]
_SYNONYMS = {" must be ": " has to be ", ", then ": ", ", "(or both)": "or both"}
_ALLOWED = re.compile(r"[LURHGEKFSCBWdukjJ0zAYsmbacn!.,;:()?]*")


@dataclass(frozen=True)
class Clause:
    """`subject` opens each wording, and `pronoun` may stand for it if it is `alone` in them."""

    wordings: Sequence[str]
    subject: str = ""
    pronoun: str = ""
    alone: bool = True
    given: bool = False


@dataclass(frozen=True)
class Parts:
    """What a step says. Unless it is `settled`, it says that its claim is left open."""

    facts: Sequence[Clause]
    claim: Clause
    quoted: Clause | None = None
    supposed: Clause | None = None
    closes_cases: bool = False
    settled: bool = True


class ClauseGuard:
    def __init__(self, parts_of: Callable[[Any], Parts]) -> None:
        self._parts_of = parts_of

    def check_statement(self, original: str, rewrite: str) -> None:
        raise Unfaithful("unreadable", "the problem keeps its words")

    def locks(self, step: str) -> dict[str, str]:
        return {}

    def check_step(self, step: Any, index: int, original: str, rewrite: str) -> None:
        checked_marks(self._parts_of(step), original, rewrite)


def checked_marks(parts: Parts, original: str, rewrite: str) -> list[Mark]:
    phrases = dict(_phrases(parts))
    marks = read = _LEXICON.marks(rewrite, {}, phrases)
    if parts.closes_cases:
        marks = _without_closing(marks, parts.claim)
    require(_ALLOWED.fullmatch(kinds(marks)), "connective")
    cited = references(rewrite)
    # Premises that are used together are named together each time.
    require(cited.keys() == references(original).keys(), "citation")
    require(len({*cited.values()}) <= 1, "citation")
    marks = _with_clauses_checked(marks, parts)
    _check_sources(marks, parts)
    marks = _with_lists_joined(marks, parts.claim)
    code = kinds(marks)
    inference.refuse_asides(marks, code)
    if not parts.settled:
        conclusion = inference.left_open(code)
    elif parts.facts or parts.quoted:
        conclusion = inference.concluded(code if parts.facts else code.replace("U", "L"))
    else:
        require(not re.search(r"[kjJ0duzAYW]", code), "polarity")
        require(not re.search(r"[cC]|[bB][^R]*L|L.*[smn]", code), "direction")
        conclusion = code.index(LITERAL)
    require(marks[conclusion].value is parts.claim, "direction")
    inference.check_quotation(code, conclusion)
    return read


class _Said:
    def __init__(self, clause: Clause, by_pronoun: bool) -> None:
        self.clause, self.by_pronoun = clause, by_pronoun


def _phrases(parts: Parts) -> Iterator[tuple[tuple[str, ...], list[Mark]]]:
    for kind, clause, openings in (
        *[(LITERAL, fact, ("",)) for fact in parts.facts],
        (LITERAL, parts.claim, ("",)),
        (_QUOTED, parts.quoted, ("",)),
        (_SUPPOSED, parts.supposed, _SUPPOSING),
    ):
        for text in clause.wordings if clause else ():
            assert clause
            texts = {text, *[text.replace(old, new) for old, new in _SYNONYMS.items()]}
            forms = [(own, False) for own in texts]
            if clause.subject and text.startswith(f"{clause.subject} "):
                forms += [
                    (clause.pronoun + own.removeprefix(clause.subject), True) for own in texts
                ]
            for own, by_pronoun in forms:
                words, marks = phrase(own), [Mark(kind, _Said(clause, by_pronoun))]
                yield from ((phrase(opening) + words, marks) for opening in openings)


def _without_closing(marks: list[Mark], claim: Clause) -> list[Mark]:
    """Drops "either way", where it is said of the claim."""
    code = "".join(["c" if getattr(m.value, "clause", None) is claim else m.kind for m in marks])
    closing = re.search(rf"{_CASES_CLOSED}(?=[^.;L]*c)|(?<=c){_CASES_CLOSED}", code)
    return marks[: closing.start()] + marks[closing.end() :] if closing else marks


def references(text: str) -> Counter[str]:
    return Counter(re.findall(r"\b(?:rule|premise|fact|step|clue) \d+", text.lower()))


def _with_clauses_checked(marks: Sequence[Mark], parts: Parts) -> list[Mark]:
    """Each clause must stand once, and any supposition first. That is then left out."""
    found: list[Clause] = []
    kept = list(marks)
    for place, mark in enumerate(marks):
        if isinstance(said := mark.value, _Said):
            clear = found and found[-1].alone and found[-1].subject == said.clause.subject
            require(clear or not said.by_pronoun, "entity", "an unclear pronoun")
            require(leaves_predicate_alone(marks[place + 1]), "content", "words after a clause")
            require(mark.gap[-1:] != ("for",), "direction")
            found.append(said.clause)
            kept[place] = mark._replace(value=said.clause)
    wanted = filter(None, [parts.supposed, *parts.facts, parts.quoted, parts.claim])
    require(sorted(map(id, found)) == sorted(map(id, wanted)), "content")
    if not parts.supposed:
        return kept
    opening = re.match(r"[.,:?Rs]*H[.,;:]", kinds(kept))
    require(opening, "direction", "the supposition does not come first")
    return kept[opening.end() if opening else 0 :]


def _check_sources(marks: Sequence[Mark], parts: Parts) -> None:
    """No fact is credited to the premise at hand, and a note such as "given" is true."""
    code = "".join(["f" if any(m.value is f for f in parts.facts) else m.kind for m in marks])
    require(not re.search(r"R[mS,]*K?f|S[,:]*f|f\(R\)|f,R,?[.;as]", code), "citation")
    require(not (parts.quoted and "R:f" in code), "citation")
    for attached in re.finditer("fR", code):
        require("with" in marks[attached.end() - 1].gap, "citation")
    for note in re.finditer(f"[{GIVEN}{EARLIER}]", code):
        place = note.start()
        closing = re.search(r"[fLU][,(]?$", code[:place]) and re.match(r".[).]", code[place:])
        noted = re.match(r"[^.;?fLU]*([LU]|f(,?a?f)*)", code[place:])
        start, end = (place + n for n in noted.span(1)) if noted else (0, 0)
        for own in marks[place - 2 : place] if closing else marks[start:end]:
            if isinstance(clause := own.value, Clause):
                is_given = clause.given or clause is parts.quoted
                require(clause is not parts.claim and is_given == (note[0] == GIVEN), "citation")


def _with_lists_joined(marks: Sequence[Mark], claim: Clause) -> list[Mark]:
    """ "A, B, and C" becomes one fact, and two premises that are cited together become one."""
    code = "".join(["c" if m.value is claim else "-" if m.kind == "c" else m.kind for m in marks])
    # "Since A, B and C." would draw B and C from A.
    require(not re.search(r"b[^.;c]*L,L[^.;c]*[.;].*c", code), "direction", "a fact is inferred")
    lists = re.finditer(f"L(?:,L)+,?aL|{REFERENCE}a?{REFERENCE}", code)
    dropped = {place for found in lists for place in range(found.start() + 1, found.end())}
    return [mark for place, mark in enumerate(marks) if place not in dropped]
