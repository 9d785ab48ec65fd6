"""A passage's marks cut into clauses, each about one quantity."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from synth.domains.word_problem import lexicon as words
from synth.wording.reading import Mark, kinds, require

# Marks that say something about a quantity, and those that end a clause.
_CONTENT = re.compile(r"[PpFghuNvTeD+\-xGR=]")
_BREAKS = ".?;:,()sbacn"
_SCHEDULES = {"seven days", "five days"}


@dataclass
class Clause:
    """`link` has the marks since the clause before, and `base` a loose "compared with Ben"."""

    marks: list[Mark]
    link: str
    ending: str = ""
    base: list[Mark] = field(default_factory=list)

    @property
    def code(self) -> str:
        return kinds(self.marks)

    @property
    def bare(self) -> bool:
        """Whether it is a calculation that names nothing."""
        return _CONTENT.findall(self.code) == [words.CALCULATION]

    @property
    def valued(self) -> bool:
        return any(mark.kind in "N=" or mark.value in _SCHEDULES for mark in self.marks)


def clauses(marks: Sequence[Mark]) -> list[Clause]:
    """Those that say something. A loose phrase joins its sentence's next clause, or else last."""
    found: list[Clause] = []
    loose: Clause | None = None
    sentence_start = 0
    for clause in _pieces(marks):
        afterthought = clause.marks and clause.marks[0].value == "extra" and not clause.valued
        if afterthought and len(found) > sentence_start and not loose:
            # "..., on top of those she bought"
            found[-1].marks += clause.marks
        elif _CONTENT.search(clause.code):
            if re.match("C|O.*v", clause.code) and not clause.valued:
                clause.marks, clause.base = [], clause.marks
            if loose:
                require(not re.search("[sb]", clause.link) or "H" in loose.code, "unreadable")
                clause.marks[:0], clause.base[:0] = loose.marks, loose.base
                clause.link, loose = loose.link + clause.link.strip(","), None
            if clause.valued or re.search("H.*[vRF]|[vR].*H", clause.code):
                found.append(clause)
            else:
                require(not re.search("[+-]", clause.code), "direction", "more by how much?")
                loose = clause
        if clause.ending in ".?":
            if loose:
                require(len(found) > sentence_start, "content", "a sentence with no number")
                found[-1].marks += loose.marks
                found[-1].base += loose.base
            if len(found) > sentence_start:
                found[-1].ending = clause.ending
            loose, sentence_start = None, len(found)
    return found


def _pieces(marks: Sequence[Mark]) -> Iterator[Clause]:
    link, current = "", list[Mark]()
    for mark in marks:
        if mark.kind == words.AS and words.AS_MANY not in kinds(current).rpartition(words.AS)[2]:
            # In "gives 12 as the number of", "as" joins; elsewhere it gives a reason.
            if kinds(current).endswith("="):
                continue
            mark = mark._replace(kind="b")
        if mark.kind not in _BREAKS:
            current.append(mark)
            continue
        yield Clause(current, link, mark.kind)
        said = _CONTENT.search(kinds(current))
        link, current = ("" if said else link) + mark.kind, []
