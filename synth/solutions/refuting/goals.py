"""What each formula of a solution must do, where the problem is an expression or an equation."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import mul

from synth.formulas.comparing import same
from synth.formulas.links import Link, rewrites
from synth.formulas.numerals import Exact
from synth.formulas.tree import (
    Formula,
    Operation,
    Relation,
    Symbol,
    is_a,
    letters,
    literal,
    nodes,
    operation,
)
from synth.formulas.values import evaluate, holds
from synth.solutions.refuting.arithmetic import false_link
from synth.solutions.refuting.claims import Claim, at_point
from synth.solutions.refuting.forms import decimals, is_collected, is_numeral, is_reduced
from synth.solutions.refuting.passages import Chain, Passage, words
from synth.solutions.refuting.polynomials import (
    degree,
    have_same_roots,
    polynomial,
    rational_roots,
    share_a_factor,
)
from synth.solutions.refuting.wording import named_moves


class Unproved(Exception):
    """A formula that is not shown to be both true and a part of the work."""


class Refuted(Exception):
    def __init__(self, claim: Claim) -> None:
        self.claim = claim


class Goal:
    """`check` gives the claims of a chain in `step`, or raises `Unproved` or `Refuted`."""

    def __init__(self, passage: Passage, problem: Formula) -> None:
        self.passage, self.problem, self.step = passage, problem, 0
        self.definitions: dict[str, Relation] = {}
        # The values at which expressions are compared.
        self.point: dict[str, Exact] = {
            name: Fraction(17 + 6 * at, 7) for at, name in enumerate(letters(problem))
        }
        self._parts: set[object] = set()
        # From the first trial on, a formula need not follow from the problem.
        self.is_supposing = False

    def define(self, chain: Chain) -> None:
        """A new letter may name any number. Whether it helps shows where it is used."""
        name = chain.sides[0]
        if not (isinstance(name, Symbol) and chain.signs[:1] == ("=",)) or name.name in self.point:
            return
        if (
            not {*letters(chain.sides[1])} - {*self.definitions}
            and (value := self._value(chain.sides[1])) is not None
        ):
            self.definitions[name.name], self.point[name.name] = chain.links[0], value

    def check(self, chain: Chain, before: str, *, is_whole: bool) -> list[Claim]:
        raise NotImplementedError

    def is_finished(self, answer: Chain) -> bool:
        """Whether it has the form of an answer, as 6/9 and 2x = 8 have not."""
        raise NotImplementedError

    def _rewriting(self, chain: Chain) -> list[Claim]:
        """The claims of a chain that works out a part of the problem, or of what came of it."""
        links = [link for link in chain.links if self.passage.step_of(link) == self.step]
        claims = [self._equality(link) for link in links]
        first = chain.sides[0]
        defined = self.definitions.get(first.name) if isinstance(first, Symbol) else None
        if chain.head or not self._belongs(defined.operands[1] if defined else first):
            raise Unproved
        self._learn(*chain.sides)
        return claims

    def _equality(self, link: Relation) -> Claim:
        names = {*letters(link)}
        while (
            more := {
                n for own in names & {*self.definitions} for n in letters(self.definitions[own])
            }
            - names
        ):
            names |= more
        given = tuple(own for name, own in self.definitions.items() if name in names)
        claim, is_true = Claim(self.step, link, given), holds(link, self.point)
        if link.signs != ("=",) or is_true is None:
            raise Unproved
        if is_true:
            return claim
        if self._may_set_a_letter(link):
            raise Unproved
        # Rounding, running totals and the like are told from errors as in any other solution.
        sides = tuple(at_point(side, self.point)._replace(span=side.span) for side in link.operands)
        if not false_link(self.passage, Chain(sides, ("=",), "="), Relation(("=",), sides)):
            raise Unproved
        raise Refuted(
            claim._replace(counterexample={name: self.point[name] for name in sorted(names)})
        )

    def _may_set_a_letter(self, link: Relation) -> bool:
        """As "x - 2 = 0" and "a = 2a" do. A letter that names a calculation keeps its value."""
        left, right = link.operands
        named = {name for name, own in self.definitions.items() if literal(own.operands[1]) is None}
        return bool({*letters(left)} - named) and (isinstance(left, Symbol) or not letters(right))

    def _value(self, formula: Formula) -> Exact | None:
        return evaluate(formula, self.point)

    def _learn(self, *formulas: Formula) -> None:
        self._parts.update(
            mark for own in formulas for node in nodes(own) for mark in self._marks(node)
        )

    def _belongs(self, formula: Formula) -> bool:
        return next(self._marks(formula), None) in self._parts

    def _marks(self, part: Formula) -> Iterator[object]:
        """A part is known by its operator and its operands' values, and later by its own value."""
        while is_a(part, "()"):
            part = part.operands[0]
        if (value := self._value(part)) is None:
            return
        if isinstance(part, Operation) and literal(part) is None:
            yield (
                part.operator.replace("run", "*").replace("÷", "/"),
                *map(self._value, part.operands),
            )
        yield from (value, -value)


class Expression(Goal):
    def __init__(self, passage: Passage, problem: Formula) -> None:
        super().__init__(passage, problem)
        self._learn(problem)

    def check(self, chain: Chain, before: str, *, is_whole: bool) -> list[Claim]:
        first, claims = chain.sides[0], []
        is_alike = self._value(first) == self._value(self.problem) and not isinstance(first, Symbol)
        is_here = self.passage.step_of(first) == self.step
        if is_here and (is_whole or (is_alike and literal(first) is None)):
            claims.append(self._equality(Relation(("=",), (self.problem, first))))
            self._learn(first)
        return claims + self._rewriting(chain)

    def is_finished(self, answer: Chain) -> bool:
        shown, asked = answer.sides[-1], words(self.passage.problem)
        if letters(shown):
            return is_collected(shown)
        if decimals(shown):
            return is_numeral(shown) and "fraction" not in asked
        return is_numeral(shown) or (is_reduced(shown) and "decimal" not in asked)


class Equation(Goal):
    """Or an inequality, in one letter."""

    def __init__(self, passage: Passage, problem: Relation) -> None:
        super().__init__(passage, problem)
        (self._letter,), self._given = letters(problem), problem
        self._learn(*problem.operands)

    def check(self, chain: Chain, before: str, *, is_whole: bool) -> list[Claim]:
        first = chain.sides[0]
        if not chain.signs:
            if is_whole and not letters(first):
                unknown = next(node for node in nodes(self.problem) if isinstance(node, Symbol))
                return [self._rewritten(Relation(("=",), (unknown, first)))]
            self._check_move(chain, before)
            return self._rewriting(chain)
        if not letters(*chain.sides) or all(same(*link.operands) for link in chain.links):
            return self._rewriting(chain)
        if chain.head or chain.modulus or letters(*chain.sides) != [self._letter]:
            raise Unproved
        self._learn(*chain.sides)
        if chain.cases:
            return [self._rewritten(chain.cases)]
        # In "a + a/3 = 4a/3 = 8/3", the first link is an identity and the second an equation.
        equations = [link for link in chain.links if letters(link) and not same(*link.operands)]
        claims = [self._equality(link) for link in chain.links if link not in equations]
        return [*claims, *map(self._rewritten, equations)]

    def is_finished(self, answer: Chain) -> bool:
        shown = answer.sides[-1]
        is_solved = not answer.signs or isinstance(answer.sides[0], Symbol)
        return is_solved and (is_numeral(shown) or is_reduced(shown))

    def _rewritten(self, statement: Formula) -> Claim:
        """It must have the problem's solutions, and no others."""
        cases = statement.operands if is_a(statement, "or") else (statement,)
        relations = [own for own in cases if isinstance(own, Relation) and len(own.signs) == 1]
        old, *new = (
            polynomial(operation("-", *own.operands), [self._letter])
            for own in (self._given, *relations)
        )
        if len(relations) < len(cases) or not old or not all(new):
            raise Unproved
        claim, product = Claim(self.step, statement, (self._given,)), reduce(mul, new)
        if {own.signs for own in (self._given, *relations)} != {("=",)}:
            if cases[1:] or not _is_same_inequality(self._given, relations[0]):
                raise Unproved
        elif not share_a_factor(old, product) and not decimals(statement):
            points = ({self._letter: root} for root in rational_roots(old))
            raise Refuted(claim._replace(counterexample=next(points, {})))
        elif not have_same_roots(old, product) or degree(product) > degree(old):
            raise Unproved
        return claim

    def _check_move(self, chain: Chain, before: str) -> None:
        """After "subtract 5", the next equation must be what comes of that."""
        operators = [operator for operator, _ in named_moves(before)]
        if not operators or before.endswith(("for", "isolate")):
            return
        equations = [own for own in self.passage.chains if own.signs]
        earlier = [own.sides[0] for own in equations if own.start < chain.start]
        later = next((own.sides for own in equations if own.start > chain.start), ())
        moved = operation(operators[-1], earlier[-1], chain.sides[0])
        if not any(same(moved, side) for side in later):
            raise Unproved


def _is_same_inequality(old: Relation, new: Relation) -> bool:
    one, other = (
        Link(own.operands[0], own.signs[0], own.operands[1], "equation", True) for own in (old, new)
    )
    return rewrites(one, other)
