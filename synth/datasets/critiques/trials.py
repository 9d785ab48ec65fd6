"""A step of logic put on trial: suppose that its claim fails, and follow its sources from there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from synth.domains.first_order.grounding import witnesses
from synth.domains.first_order.syntax import Formula
from synth.domains.logic.quantified.worlds import clauses, satisfying
from synth.domains.wording.english import third_person

SUPPOSITION = "the supposition"
UNNAMED = "XYZW"


class Literal(NamedTuple):
    """A verb phrase said of its subject, and in a relation of its object too."""

    phrase: str
    people: tuple[str, ...]
    true: bool

    @property
    def denied(self) -> "Literal":
        return self._replace(true=not self.true)


class Proposition(NamedTuple):
    """`meanings` has each predicate's phrase, and whether it affirms that phrase."""

    formula: Formula
    meanings: Mapping[str, tuple[str, bool]]

    def clauses(self, everyone: Sequence[str], witness: str = "") -> list[list[Literal]]:
        """Each is a list of which at least one must hold."""
        found = []
        for clause in clauses(self.formula, True, everyone, witness):
            own = [
                Literal(self.meanings[name][0], tuple(people), true == self.meanings[name][1])
                for (_, name, people), true in clause
            ]
            if not any(literal.denied in own for literal in own):
                found.append([*dict.fromkeys(own)])
        return found

    @property
    def denied(self) -> "Proposition":
        return self._replace(formula=("not", self.formula))

    @property
    def people(self) -> list[str]:
        """Those whom it names."""
        literals = (literal for clause in self.clauses(["?"], "?") for literal in clause)
        return [*dict.fromkeys(own for one in literals for own in one.people if own != "?")]


@dataclass
class Trial:
    """`forced` has what each source adds in turn. `clash` is what the `broken` one rules out."""

    known: list[Literal] = field(default_factory=list)
    forced: list[tuple[str, list[Literal]]] = field(default_factory=list)
    broken: str = ""
    clash: list[Literal] = field(default_factory=list)


def tried(supposed: Proposition, sources: Mapping[str, Proposition]) -> Trial | None:
    """None if the supposition fails for a reason that takes more than a chain of consequences."""
    taken = {SUPPOSITION: supposed, **sources}
    vouching = [name for name, own in taken.items() if witnesses(own.formula)]
    unnamed = dict(zip(vouching, UNNAMED, strict=False))
    everyone = [*dict.fromkeys(p for own in taken.values() for p in own.people), *unnamed.values()]
    wanted = {name: own.clauses(everyone, unnamed.get(name, "")) for name, own in taken.items()}
    # Plain facts come first, so that it is a rule that breaks, and examples before what uses them.
    order = sorted(
        taken, key=lambda n: (any(c[1:] for c in wanted[n]), n != SUPPOSITION, n not in unnamed)
    )
    trial = Trial()
    while any(_advance(trial, name, wanted[name]) for name in order):
        if trial.broken:
            return trial
    every = [tuple((str(own[:2]), own.true) for own in c) for name in order for c in wanted[name]]
    return None if satisfying(every) is None else trial


def _advance(trial: Trial, source: str, wanted: Iterable[list[Literal]]) -> bool:
    """Whether the source is broken, or forces something new."""
    new = list[Literal]()
    for clause in wanted:
        left = [own for own in clause if own.denied not in trial.known]
        if not left:
            trial.broken, trial.clash = source, [own.denied for own in clause]
            return True
        if len(left) == 1 and left[0] not in (*trial.known, *new) and left[0].denied not in new:
            new += left
    trial.known += new
    trial.forced += [(source, new)] * bool(new)
    return bool(new)


def in_words(literals: Iterable[Literal]) -> str:
    """Subject by subject, as in "Ana swims and does not row, and Bo rows"."""
    ordered = [*literals]
    subjects = [own.people[0] for own in ordered]
    ordered.sort(key=lambda own: subjects.index(own.people[0]))
    by_subject = groupby(ordered, lambda own: own.people[0])
    return ", and ".join(f"{subject} {predicates(own)}" for subject, own in by_subject)


def predicates(literals: Iterable[Literal]) -> str:
    # In "does not swim and rows", the "not" may seem to cover both; so it goes last.
    ordered = sorted(literals, key=lambda own: not own.true)
    *first, last = [
        " ".join([third_person(own.phrase, own.true), *own.people[1:]]) for own in ordered
    ]
    return f"{', '.join(first)} and {last}" if first else last
