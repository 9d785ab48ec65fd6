"""A passage's marks cut into clauses, each about one quantity."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from synth.domains.wording.patterns import Mark, Marks, find, fits, without
from synth.domains.wording.reading import refuse, require

# Marks that say something about a quantity, and those that end a clause.
_CONTENT = """[
    people pronoun friend good them unit number calculation facet
    total each daily more fewer times gave received
]"""
_BREAK = "[stop question semicolon colon comma bracket unbracket so because and but then]"
_QUESTION = "how_many .* [facet received friend] | [facet received] .* how_many"
_SCHEDULES = {"seven days", "five days"}


@dataclass
class Clause:
    """`link` has the marks since the clause before, and `base` a loose "compared with Ben"."""

    marks: list[Mark]
    link: list[Mark]
    ending: str = ""
    base: list[Mark] = field(default_factory=list)

    @property
    def bare(self) -> bool:
        """Whether it is a calculation that names nothing."""
        return bool(fits(without(self.marks, f"(?! {_CONTENT}) ."), "calculation"))

    @property
    def valued(self) -> bool:
        return any(m.kind in ("number", "calculation") or m.value in _SCHEDULES for m in self.marks)


def clauses(marks: Marks) -> list[Clause]:
    """Those that say something. A loose phrase joins its sentence's next clause, or else last."""
    found: list[Clause] = []
    loose: Clause | None = None
    sentence_start = 0
    for clause in _pieces(marks):
        afterthought = clause.marks and clause.marks[0].value == "extra" and not clause.valued
        if afterthought and len(found) > sentence_start and not loose:
            # "..., on top of those she bought"
            found[-1].marks += clause.marks
        elif find(clause.marks, _CONTENT):
            if find(clause.marks, "^ (compared_with | of .* facet)") and not clause.valued:
                clause.marks, clause.base = [], clause.marks
            if loose:
                if not find(loose.marks, "how_many"):
                    refuse(clause.link, "so | because", "unreadable", "Ana, so 3 figs were sold.")
                clause.marks[:0], clause.base[:0] = loose.marks, loose.base
                clause.link, loose = loose.link + without(clause.link, "^ comma+ | comma+ $"), None
            if clause.valued or find(clause.marks, _QUESTION):
                found.append(clause)
            else:
                refuse(clause.marks, "more | fewer", "direction", "Ana sold more, 12 figs.")
                loose = clause
        if clause.ending in ("stop", "question"):
            if loose:
                require(len(found) > sentence_start, "content", "a sentence with no number")
                found[-1].marks += loose.marks
                found[-1].base += loose.base
            if len(found) > sentence_start:
                found[-1].ending = clause.ending
            loose, sentence_start = None, len(found)
    return found


def _pieces(marks: Marks) -> Iterator[Clause]:
    link, current = list[Mark](), list[Mark]()
    for mark in marks:
        if mark.kind == "as" and not find(current, "as_many [^as]* $"):
            # In "gives 12 as the number of", "as" joins; elsewhere it gives a reason.
            if find(current, "calculation $"):
                continue
            mark = mark._replace(kind="because")
        if fits([mark], _BREAK):
            yield Clause(current, link, mark.kind)
            link, current = [mark] if find(current, _CONTENT) else [*link, mark], []
        else:
            current.append(mark)
