"""A solution as its links and numerals, and where each numeral comes from."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, permutations
from typing import NamedTuple

from synth.core.errors import Redraw
from synth.formulas.links import Link, combined, find_links, links_of, rewrites
from synth.formulas.numerals import Exact, decimal, magnitude, read_number
from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    is_a,
    letters,
    literal,
    nodes,
    number,
    operation,
    rewritten,
    span_of,
)
from synth.formulas.units import find_calculations
from synth.formulas.values import evaluate
from synth.solutions.endings import ending_of
from synth.solutions.evidence import domain_of
from synth.solutions.injection.algebra import solved_for
from synth.solutions.injection.givens import read_givens
from synth.solutions.injection.numerals import MAX_DIGITS, Numeral, counters_in, find_numerals
from synth.solutions.injection.repetitions import link_repetitions
from synth.solutions.injection.slips import unbracketed
from synth.solutions.injection.steps import Steps

MAX_NUMERALS = 600
_EQUATIONS_TO_LOOK_BACK, _MOST_TO_COMBINE = 4, 6
# With more numerals than this, some two of them give almost any number by chance.
_MOST_NUMERALS_TO_COMBINE = 8


class Part(NamedTuple):
    """An operation of a formula, with the size of its value."""

    node: Formula
    value: Exact
    numerals: list[Numeral]


class Reading:
    """Raises `Redraw` if a step is refuted, since such a solution is no correct chain."""

    def __init__(self, problem: str, steps: Steps) -> None:
        self.problem, self.steps, self.text = problem, steps, steps.text
        self.domain = domain_of(problem + steps.text)
        self.is_mathematics = self.domain == "mathematics"
        self.givens = read_givens(problem, steps.text)
        self._by_span = {numeral.span: numeral for numeral in find_numerals(self.text)}
        if len(self._by_span) > MAX_NUMERALS:
            raise Redraw("too_large", f"the solution has more than {MAX_NUMERALS} numbers")
        self.formulas = list(find_calculations(self.text))
        self.links = links_of(self.text, self.formulas)
        for link in (link for link in self.links if link.truth == "false"):
            start, end = span_of(link.left)[0], span_of(link.right)[1]
            raise Redraw(
                "refuted", f"step {steps.step_at(start)}: {self.text[start:end][:80]} is false"
            )
        self._take_numerals_of_formulas()

        # For an equation that is an earlier one rewritten, that one.
        self.rewritten_from = rewritings(self.problem_links, self.links)
        # For each result, and each numeral that a link carries over, the place of that link.
        self.link_of: dict[Numeral, int] = {}
        # The results that only algebra gives, with no calculation to show for them.
        self.solved: set[Numeral] = set()
        for place, link in enumerate(self.links):
            if link.truth == "true" and link.sign == "=":
                self._explain(place, [link.left], [link.right])
                self._solve(place, link.left, link.right)
            elif earlier := self.rewritten_from.get(place):
                self._explain(place, [earlier.left, earlier.right], [link.left, link.right])
                differences = (operation("-", own.left, own.right) for own in (earlier, link))
                self._solve(place, *differences)
        self._take_repeated_fractions()
        self.numerals = sorted(self._by_span.values(), key=lambda numeral: numeral.span)
        link_repetitions(self.numerals, self.link_of.keys(), self.givens)
        for result in (own for own in self.numerals if own.definition):
            # A modulus stands after the remainder that it gives.
            for operand in self.numerals_in(result.definition or number(0)):
                operand.doubts = [own for own in operand.doubts if own is not result]

    @cached_property
    def problem_links(self) -> list[Link]:
        return (
            find_links(self.problem) if any(own.truth == "equation" for own in self.links) else []
        )

    @cached_property
    def answer(self) -> str | None:
        return answer_of(self.text)

    @cached_property
    def has_negatives(self) -> bool:
        """Where nothing is ever negative, a minus sign would show an error at a glance."""
        return any(is_a(node, "neg") for formula in self.formulas for node in nodes(formula))

    @cached_property
    def valued_parts(self) -> list[Part]:
        parts = (node for formula in self.formulas for node in nodes(formula))
        sizes = ((node, _size(node)) for node in parts if isinstance(node, Operation))
        return [Part(node, size, self.numerals_in(node)) for node, size in sizes if size]

    def numeral(self, node: Formula) -> Numeral | None:
        is_whole = isinstance(node, Number) or is_a(node, "/")
        return self._by_span.get(span_of(node)) if is_whole and node.span else None

    def numerals_in(self, formula: Formula) -> list[Numeral]:
        return [numeral for node in nodes(formula) if (numeral := self.numeral(node))]

    def step_of(self, numeral: Numeral) -> int:
        return self.steps.step_at(numeral.span[0])

    def _take_numerals_of_formulas(self) -> None:
        """The grammar knows better where a numeral ends: \\frac12 has two."""
        counters = counters_in(self.text)
        for node in (node for formula in self.formulas for node in nodes(formula)):
            if isinstance(node, Number) and node.span and node.span[1] not in counters:
                self._put(Numeral(self.text, node.span, Fraction(node.value), in_formula=True))

    def _take_repeated_fractions(self) -> None:
        results = [own for own in self._by_span.values() if own.parts]
        for node in (node for formula in self.formulas for node in nodes(formula) if results):
            if _is_lowest_fraction(node) and not self.numeral(node):
                is_explained = any(own in self.link_of for own in self.numerals_in(node))
                earlier = [own for own in results if own.span < span_of(node)]
                if not is_explained and any(own.value == literal(node) for own in earlier):
                    self._fraction(node)

    def _put(self, numeral: Numeral) -> Numeral:
        start, end = numeral.span
        if numeral.span not in self._by_span:
            for span in [own for own in self._by_span if own[0] < end and start < own[1]]:
                del self._by_span[span]
        self._by_span[numeral.span] = numeral
        return numeral

    def _fraction(self, node: Formula) -> Numeral:
        assert isinstance(node, Operation)
        top, bottom = map(span_of, node.operands)
        value = Fraction(literal(node) or 0)
        return self._put(Numeral(self.text, span_of(node), value, (top, bottom), in_formula=True))

    def _explain(self, place: int, old: list[Formula], new: list[Formula]) -> None:
        """Finds for each numeral of the new formulas the part of the old ones that gives it."""
        for before, after in zip(old, new, strict=True):
            self._align(place, before, after)
        parts = [node for formula in old for node in _valued_parts(formula)]
        leaves = [node for node in parts if isinstance(node, Number)]
        is_algebra = any(evaluate(formula) is None for formula in new)
        for formula in new:
            for numeral in self.numerals_in(formula):
                if numeral in self.link_of or numeral.parts:
                    continue
                equal = [node for node in parts if _size(node) == numeral.value]
                if len(equal) == 1:
                    self._define(place, numeral, equal[0])
                elif equal:
                    self.link_of[numeral] = place
                    numeral.doubts = [own for node in equal for own in self.numerals_in(node)]
                elif is_algebra and len(leaves) <= _MOST_NUMERALS_TO_COMBINE:
                    # A step of algebra does a sum or a product without showing it.
                    silent = (n for n in _combinations(leaves) if evaluate(n) == numeral.value)
                    if combination := next(silent, None):
                        self._define(place, numeral, combination)

    def _solve(self, place: int, old: Formula, new: Formula) -> None:
        """Defines the coefficients that are left, by what keeps `new` a multiple of `old`."""
        if not letters(new):
            return
        for node in nodes(new):
            is_left = _is_lowest_fraction(node) and self._is_unexplained(node)
            if is_left and (definition := solved_for(node, old, new)):
                self._define(place, fraction := self._fraction(node), definition)
                self.solved.add(fraction)
        for node in nodes(new):
            numeral = self.numeral(node)
            if numeral and numeral not in self.link_of and (found := solved_for(node, old, new)):
                self._define(place, numeral, found)
                self.solved.add(numeral)

    def _is_unexplained(self, node: Formula) -> bool:
        return any(own not in self.link_of for own in self.numerals_in(node))

    def _align(self, place: int, old: Formula, new: Formula) -> None:
        """Where the two have one shape, each part of the new one comes from its counterpart."""
        old, new = unbracketed(old), unbracketed(new)
        value, size = evaluate(old), unbracketed(new.operands[0]) if is_a(new, "neg") else new
        if isinstance(old, Operation) and isinstance(new, Operation):
            pairs = list(zip(old.operands, new.operands, strict=False))
            is_alike = (old.operator, len(old.operands)) == (new.operator, len(new.operands))
            if is_alike and all(evaluate(one) == evaluate(other) for one, other in pairs):
                for one, other in pairs:
                    self._align(place, one, other)
                return
        if value is None or value != evaluate(new):
            return
        if is_a(new, "%"):
            size, old = new.operands[0], operation("*", old, Number("100"))
        if _is_lowest_fraction(size):
            self._define(place, self._fraction(size), old)
        elif isinstance(size, Number) and (numeral := self.numeral(size)):
            self._define(place, numeral, old)

    def _define(self, place: int, numeral: Numeral, part: Formula) -> None:
        if numeral in self.link_of or max(numeral.value, 1 / (numeral.value or 1)) > 10**MAX_DIGITS:
            return
        self.link_of[numeral] = place
        size = unbracketed(part.operands[0]) if is_a(part, "neg") else part
        if (copied := self.numeral(size)) and copied.value == numeral.value:
            # In a = b = c, the second equation may rewrite the first, and b is in both.
            numeral.source = copied if copied.span < numeral.span else None
        elif size.span or not isinstance(size, Number):  # Else it is copied from the problem.
            is_negative = (evaluate(part) or 0) < 0
            numeral.definition = operation("neg", part) if is_negative else part


def rewritings(posed: list[Link], links: list[Link]) -> dict[int, Link]:
    """By its place, each equation that one or two earlier ones give, with what it rewrites."""
    found, recent = {}, list[Link]()
    given = [_as_given(link) for link in posed if link.truth == "equation"]
    for place, link in enumerate(links):
        if link.truth == "equation":
            nearby = [*reversed(recent[-_EQUATIONS_TO_LOOK_BACK:]), *given]
            alone = (own for own in nearby if rewrites(own, link))
            sums = (combined(*two, link) for two in combinations(nearby[:_MOST_TO_COMBINE], 2))
            if earlier := next(filter(None, chain(alone, sums)), None):
                found[place] = earlier
            recent.append(link)
    return found


def _as_given(link: Link) -> Link:
    """An equation of the problem, whose spans are not the solution's."""
    left, right = (rewritten(side, lambda n: n._replace(span=None)) for side in (link[0], link[2]))
    return link._replace(left=left, right=right)


def answer_of(text: str) -> str | None:
    """As the text gives it, and as a plain numeral if it is one."""
    answer = ending_of(text).answer
    if answer is None or "/" in answer or (value := read_number(answer)) is None:
        return answer
    return "-" * (value < 0) + decimal(magnitude(value))


def _is_lowest_fraction(node: Formula) -> bool:
    if not is_a(node, "/") or (value := literal(node)) is None:
        return False
    assert isinstance(node, Operation)
    return value.denominator > 1 and literal(node.operands[1]) == value.denominator


def _size(node: Formula) -> Exact | None:
    value = evaluate(node)
    return None if value is None else magnitude(value)


def _valued_parts(formula: Formula) -> Iterator[Formula]:
    """The parts that have a value, without those that only wrap another."""
    for node in nodes(formula):
        if not is_a(node, "()", "neg") and evaluate(node) is not None:
            yield node


def _combinations(leaves: list[Number]) -> Iterator[Formula]:
    for operator in ("-", "+", "*", "÷"):
        for one, other in permutations(leaves, 2):
            yield operation(operator, one, other)
