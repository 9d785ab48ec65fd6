"""Finds proofs: each step draws one literal from a few premises and the literals known so far."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, islice, product
from operator import and_
from typing import NamedTuple

from synth.domains.first_order.grounding import grounded
from synth.domains.first_order.sorts import Sorts
from synth.domains.first_order.syntax import QUANTIFIERS, Formula, atoms, substituted
from synth.domains.first_order.truth_tables import MOST_ATOMS, columns_of, models
from synth.solutions.arguments.rows import Row
from synth.solutions.arguments.theory import Theory

RULES = {
    "one_premise": "draws a fact from one premise and the facts known so far",
    "several_premises": "draws a fact from two or three premises that only decide it together",
    "conclusion": "decides a compound conclusion from its parts",
    "undetermined": "the premises leave the statement open",
}
# Stands for a conclusion that is more than a literal.
CONCLUSION: Formula = ("atom", "the conclusion", ())
MOST_PREMISES = 3
_MOST_COMBINATIONS = 1500


class Literal(NamedTuple):
    atom: Formula
    true: bool

    @property
    def formula(self) -> Formula:
        return self.atom if self.true else ("not", self.atom)


@dataclass(frozen=True, eq=False)
class Rule:
    """What some premises say of particular individuals. It has no quantifier."""

    premises: tuple[int, ...]
    formula: Formula

    @cached_property
    def atoms(self) -> list[Formula]:
        return atoms(self.formula)

    @cached_property
    def _columns(self) -> dict[Formula, int]:
        return columns_of(self.atoms)

    @cached_property
    def _models(self) -> int:
        return models(self.formula, self._columns)

    def facts(self, known: Mapping[Formula, bool]) -> list[Literal]:
        return [Literal(atom, known[atom]) for atom in self.atoms if atom in known]

    def steps(self, known: Mapping[Formula, bool]) -> Iterator["Step"]:
        """Each new literal that it gives, from only the facts that are needed."""
        facts = self.facts(known)
        left = self._left(facts)
        for atom in self.atoms if left else ():
            true_in = left & self._columns[atom]
            if atom in known or true_in not in (0, left):
                continue
            claim, needed = Literal(atom, true_in == left), facts
            for fact in facts:
                fewer = [own for own in needed if own != fact]
                if not self._left([*fewer, Literal(atom, not claim.true)]):
                    needed = fewer
            yield Step(self, tuple(needed), claim)

    def _left(self, facts: Iterable[Literal]) -> int:
        columns = (self._columns[atom] if true else ~self._columns[atom] for atom, true in facts)
        return reduce(and_, columns, self._models)


class Step(NamedTuple):
    """Without a `claim` it leaves the question open. `misread` are premises taken for facts."""

    rule: Rule | None
    facts: tuple[Literal, ...]
    claim: Literal | None
    misread: tuple[int, ...] = ()


class Prover:
    """`goal` is true just when the conclusion is. `given` has each fact with its premise."""

    def __init__(self, row: Row, theory: Theory) -> None:
        self.sorts = Sorts([said.formula for said in row.statements])
        self.given: dict[Literal, int] = {}
        self.rules: list[Rule] = []
        for place, premise in enumerate(row.premises):
            for part in _conjuncts(premise.formula):
                if literal := as_literal(part):
                    self.given.setdefault(literal, place)
                else:
                    self.rules += [Rule((place,), own) for own in _instances(part, "all", theory)]
        conclusion = row.conclusion.formula
        self.goal = as_literal(conclusion) or Literal(CONCLUSION, True)
        if self.goal.atom == CONCLUSION:
            self.rules += [Rule((), own) for own in _definition(conclusion, theory)]
        self.rules = [
            rule
            for rule in self.rules
            if len(rule.atoms) <= MOST_ATOMS and any(map(self.sorts.fits, rule.atoms))
        ]

    def known_after(self, steps: Iterable[Step]) -> dict[Formula, bool]:
        return dict([*self.given, *[step.claim for step in steps if step.claim]])

    def carry_on(self, steps: Sequence[Step], most_premises: int) -> list[Step]:
        """All that can be drawn after these steps, until the goal is settled.

        What is known is never drawn again, so a chain that has gone wrong stays wrong.
        """
        known, found = self.known_after(steps), list[Step]()
        size = 1
        while self.goal.atom not in known and size <= most_premises:
            # A whole round draws on the same facts, which keeps proofs shallow.
            drawn = [step for rule in self._combined(size, known) for step in rule.steps(known)]
            # No step speaks of an unnamed individual, or of one who is out of place.
            drawn = [step for step in drawn if step.claim and self.sorts.fits(step.claim.atom)]
            for step in sorted(drawn, key=lambda step: len(step.facts)):
                if step.claim and step.claim.atom not in known:
                    known[step.claim.atom] = step.claim.true
                    found.append(step)
            size = 1 if drawn else size + 1
        return found

    def _combined(self, size: int, known: Mapping[Formula, bool]) -> Iterator[Rule]:
        if size == 1:
            yield from self.rules
            return
        unknown = {rule: {*rule.atoms} - known.keys() for rule in self.rules}
        live = [rule for rule in self.rules if len(unknown[rule]) > 1]
        linked = (
            group
            for group in islice(combinations(live, size), 20 * _MOST_COMBINATIONS)
            if sum(bool(unknown[a] & unknown[b]) for a, b in combinations(group, 2)) >= size - 1
        )
        for group in islice(linked, _MOST_COMBINATIONS):
            premises = tuple(sorted({place for rule in group for place in rule.premises}))
            if len({atom for rule in group for atom in rule.atoms}) <= MOST_ATOMS:
                yield Rule(premises, ("and", *[rule.formula for rule in group]))


def needed_for(wanted: Iterable[Formula], steps: Sequence[Step]) -> list[Step]:
    """Those of the steps that the wanted atoms rest on, each just before it is first used."""
    by_atom = {step.claim.atom: step for step in steps if step.claim}
    ordered: list[Step] = []
    stack = [(atom, False) for atom in wanted][::-1]
    started = set()
    while stack:
        atom, ready = stack.pop()
        if ready:
            ordered.append(by_atom[atom])
        elif atom in by_atom and atom not in started:
            started.add(atom)
            stack += [(atom, True), *[(fact.atom, False) for fact in by_atom[atom].facts[::-1]]]
    return ordered


def as_literal(formula: Formula) -> Literal | None:
    true = True
    while formula[0] == "not":
        formula, true = formula[1], not true
    return Literal(formula, true) if formula[0] == "atom" else None


def _conjuncts(formula: Formula) -> Formula:
    return formula[1:] if formula[0] == "and" else (formula,)


def _instances(formula: Formula, quantifier: str, theory: Theory) -> Iterator[Formula]:
    """The formula with named individuals for the leading variables of that quantifier."""
    variables = []
    while formula[0] == quantifier:
        variables.append(formula[1])
        formula = formula[2]
    for chosen in product(theory.named, repeat=len(variables)):
        names = dict(zip(variables, chosen, strict=True))
        yield grounded(substituted(formula, names), theory.everyone)


def _definition(conclusion: Formula, theory: Theory) -> Iterator[Formula]:
    """An example proves a "some", and a counterexample refutes an "all"."""
    stands_for: Formula = CONCLUSION
    if conclusion[0] == "not":
        conclusion, stands_for = conclusion[1], ("not", CONCLUSION)
    if conclusion[0] not in QUANTIFIERS:
        yield "iff", grounded(conclusion, theory.everyone), stands_for
        return
    for case in _instances(conclusion, conclusion[0], theory):
        sides = (case, stands_for) if conclusion[0] == "some" else (stands_for, case)
        yield "implies", *sides
