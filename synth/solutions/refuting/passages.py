"""A problem and its steps as one text, with the chains of formulas in it."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from synth.formulas.prose import RELATION_SIGN
from synth.formulas.tree import (
    Formula,
    Operation,
    Relation,
    Sign,
    Span,
    is_a,
    is_statement,
    letters,
    rewritten,
    span_of,
)
from synth.formulas.units import calculations_in
from synth.verifiers.text import MAX_STEP_CHARACTERS

PROBLEM = -1
_GAP = "\n\n"
_SENTENCE_END = re.compile(r"[.?!](?:\s|\\\]|\$)|\n\n")
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:align|equation|eqnarray|gather|split)\w*\*?\}|\\[()\[\]\\,;! ]"
    r"|\\(?:q?quad|boxed|displaystyle|text[a-z]*|mbox|mathrm|left|right)(?![a-z])|\*\*|[$&{}~]"
)
_EQUALS = re.compile(
    r"(?P<sign>[=≈]|\\approx)"
    r"|,? ?(?:(?:which|[Tt]his) )?(?:further )?(?:(?:simplifies|evaluates) to|equals):?"
    r"|, which is equal to"
)
NEW_ROW = re.compile(r"\n|\\\\|\\\]|\$\$")
_HEAD = re.compile(r"(?:.*:)?[-\s]*([^=]*[A-Za-z][^=]*?) ?=")


class Chain(NamedTuple):
    """Sides with their signs between them, or one formula alone. It may run over several lines.

    `head` is a first side that is no formula, such as "Total cost" or "f(2)".
    """

    sides: tuple[Formula, ...]
    signs: tuple[Sign, ...]
    head: str = ""
    modulus: Formula | None = None
    # The statement "... or ..." that it is a part of.
    cases: Operation | None = None

    @property
    def start(self) -> int:
        return span_of(self.sides[0])[0]

    @property
    def end(self) -> int:
        return span_of(self.modulus or self.sides[-1])[1]

    @property
    def links(self) -> list[Relation]:
        pairs = zip(self.signs, pairwise(self.sides), strict=True)
        return [Relation((sign,), sides) for sign, sides in pairs]


class Passage:
    """Each step is read on its own, as the verifier reads it. Spans are those of `text`."""

    def __init__(self, problem: str, steps: Sequence[str]) -> None:
        self.problem, self.steps = problem, steps
        texts = problem, *steps
        self.text = _GAP.join(texts)
        self._starts = [0, *accumulate(len(own) + len(_GAP) for own in texts)]
        self.chains: list[Chain] = []
        for text, start in zip(texts, self._starts, strict=False):
            for formula in calculations_in(text) if len(text) <= MAX_STEP_CHARACTERS else ():
                for chain in _chains(_moved(formula, start)):
                    self._add(chain)

    @cached_property
    def statements(self) -> list[Chain]:
        """The chains that say something, without the formulas that are only mentioned."""
        return [chain for chain in self.chains if chain.signs or chain.head]

    @cached_property
    def links_with_letters(self) -> list[tuple[Relation, set[str]]]:
        links = (link for chain in self.statements for link in chain.links)
        return [(link, names) for link in links if (names := {*letters(link)})]

    def step_at(self, place: int) -> int:
        return bisect(self._starts, place) - 2

    def step_of(self, formula: Formula) -> int:
        """For a link, the step that completes it."""
        last = formula.operands[-1] if isinstance(formula, Relation) else formula
        return self.step_at(span_of(last)[0])

    def bounds(self, step: int) -> Span:
        return self._starts[step + 1], self._starts[step + 2] - len(_GAP)

    def before(self, place: int) -> str:
        """The sentence up to a place. A formula that is set apart belongs to the words above it."""
        first = self._starts[1] if place >= self._starts[1] else 0
        text = self.text[max(place - 300, first) : place]
        endings = (text[own.end() :] for own in reversed([*_SENTENCE_END.finditer(text)]))
        return next(filter(words, endings), text) if words(text) else text

    def is_whole(self, chain: Chain) -> bool:
        """Whether no side that could not be read stands before it or after it."""
        before, after = self.text[max(chain.start - 20, 0) : chain.start], self.text[chain.end :]
        is_led = re.search(rf"(?:{RELATION_SIGN.pattern}|≈|approx|equiv)\Z", bare(before))
        return not is_led and not re.match(r"[-+*/=<>≤≥≈]|\\(?![RLiT]|there)", bare(after[:30]))

    def _add(self, chain: Chain) -> None:
        last = self.chains[-1] if self.chains else None
        if last and (sign := self._sign_between(last, chain)):
            signs = (*last.signs, sign, *chain.signs)
            self.chains[-1] = last._replace(sides=last.sides + chain.sides, signs=signs)
            return
        if last and (cases := self._cases(last, chain)):
            self.chains[-1], chain = last._replace(cases=cases), chain._replace(cases=cases)
        row = NEW_ROW.split(self.text[max(chain.start - 200, 0) : chain.start])[-1]
        head = _HEAD.fullmatch(bare(row))
        self.chains.append(chain._replace(head=head[1]) if head else chain)

    def _cases(self, last: Chain, chain: Chain) -> Operation | None:
        """For "$x = 2$ or $x = 3$", which is two formulas."""
        is_pair = len(last.signs) == len(chain.signs) == 1 and not (last.cases or chain.cases)
        if not is_pair or bare(self.text[last.end : chain.start]) != "or":
            return None
        return Operation("or", (*last.links, *chain.links), (last.start, chain.end))

    def _sign_between(self, last: Chain, chain: Chain) -> Sign | None:
        """A new line that opens with "=" carries a chain on, and so do words that mean as much."""
        gap = self.text[last.end : chain.start]
        if len(gap) > 80 or last.modulus or chain.modulus or last.cases or chain.cases:
            return None
        if self.step_at(last.start) == PROBLEM or not (found := _EQUALS.fullmatch(bare(gap))):
            return None
        if found["sign"]:
            return None if not NEW_ROW.search(gap) else "=" if found["sign"] == "=" else "≈"
        # An equation too "simplifies to" something, and "half of 8 equals 4" has more to its side.
        is_alone = re.search(
            r"(?i)(?:[,:]|\b(?:is|gets?|have|to|so)|\A)\Z", bare(self.before(last.start))
        )
        return "=" if is_alone and not (last.signs or last.head or chain.signs) else None


def bare(text: str) -> str:
    """Without the marks that only lay it out."""
    return " ".join(_LAYOUT.sub(" ", text).split())


def words(text: str) -> list[str]:
    return re.findall(r"(?<![\\A-Za-z])[A-Za-z]{2,}(?:['’][a-z]+)?", _LAYOUT.sub(" ", text).lower())


def _chains(formula: Formula) -> Iterator[Chain]:
    match formula:
        case Operation("modulo", (Relation(signs, sides), modulus)):
            yield Chain(sides, signs, modulus=modulus)
        case Operation("," | "or", parts):
            cases = formula if is_a(formula, "or") else None
            # In "1/4, 2/6 = 1/4, 1/3" the sign stands between two lists.
            is_listed = not is_statement(parts[0])
            parts = tuple(own for own in parts if not (is_listed and is_statement(own)))
            yield from (own._replace(cases=cases) for part in parts for own in _chains(part))
        case Relation(signs, sides):
            yield Chain(sides, signs)
        case _ if not is_a(formula, "modulo"):
            yield Chain((formula,), ())


def _moved(formula: Formula, offset: int) -> Formula:
    def moved(node: Formula) -> Formula:
        start, end = span_of(node)
        return node._replace(span=(start + offset, end + offset))

    return rewritten(formula, moved)
