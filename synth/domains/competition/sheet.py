"""What a family writes on: its givens, its problem, and its solution move by move.

A family is run once for each chain, with the same chances. The second time it has one fault.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from synth.core.config import DIFFICULTIES
from synth.core.errors import Redraw
from synth.core.seeding import hash_of
from synth.domains.competition.expressions import WORK, Expr, Operand, Quantity, expr, worked_out
from synth.domains.competition.slips import with_slip

Option = TypeVar("Option")

LEVELS = range(DIFFICULTIES[0], DIFFICULTIES[1] + 1)
# They stand for the letters of the result before this part, and of the number made from it.
RESULT, CARRIED = "\ue000", "\ue001"

_MATHS = re.compile(r"\$\$.*?\$\$|\$.*?\$")
_CHOICE = re.compile(r"\[([^][]*)\]")
_HIDDEN = str.maketrans("[]|", "\ue003\ue004\ue005")
_RESTORED = str.maketrans("\ue003\ue004\ue005", "[]|")
_CONSTANT = re.compile(r"\w+_[0-9]+\b")


class Fault(NamedTuple):
    """`quantity` is the constant whose calculation slips; it is empty for any other error."""

    move: int
    error: str
    quantity: str = ""


@dataclass
class Condition(Generic[Option]):
    """One of several things that the problem might have said. `chosen` is a place in `options`."""

    options: Sequence[Option]
    chosen: int
    index: int
    is_consulted: bool = False
    # The place of the sentence that states it, which is the first after it is consulted.
    sentence: int | None = None

    @property
    def stated(self) -> Option:
        self.is_consulted = True
        return self.options[self.chosen]


@dataclass
class Result:
    """`calculation` has no slip in it. The result is proved from it, or from a `condition`."""

    quantity: Quantity
    calculation: Expr
    condition: Expr | None

    @cached_property
    def premise(self) -> str:
        if self.condition is not None:
            return self.condition.term()
        return f"(= {self.quantity.constant} {self.calculation.term()})"

    @property
    def uses(self) -> set[str]:
        """The constants that it needs."""
        terms = self.premise + ("" if self.condition is None else self.calculation.term())
        uses = {*_CONSTANT.findall(terms)} - {self.quantity.constant}
        assert uses, f"{self.quantity.name} must be worked out from givens or earlier results"
        return uses


class Phrase(NamedTuple):
    """Words that are chosen only when `str` asks, since most runs of a family are thrown away."""

    ways: tuple[str, ...]
    seed: int

    def __str__(self) -> str:
        return chosen(self.seed, *self.ways)


Words = Phrase | str


@dataclass
class Move:
    """A few sentences with one purpose. A step is made of one move, or of several."""

    title: Words = ""
    sentences: list[Words] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # Each condition that it reads, with the option that it takes it for.
    readings: list[tuple[int, int]] = field(default_factory=list)


class Sheet:
    def __init__(
        self,
        part: int,
        seed: int,
        level: int,
        takes: range | None,
        fault: Fault | None = None,
        stated: Mapping[int, int] | None = None,
    ) -> None:
        self.part, self.rng, self.level = part, Random(seed), level
        self.givens: list[Quantity] = []
        self.conditions: list[Condition[Any]] = []
        self.requirements: list[Expr] = []
        self.statement: list[Words] = []
        self.asked: Words = ""
        self.question: Words = ""
        self.outline: Words = ""
        self.moves = [Move()]
        # The result of the part before, if there is one.
        self.incoming: Quantity | None = None
        self._has_erred = False
        self._seed, self._takes, self._fault = seed, takes, fault
        self._stated, self._quantities = stated or {}, dict[str, Quantity]()

    # Drawing the problem

    def number(self, low: int, high: int) -> int:
        """A whole number in these bounds. Only the highest level reaches `high`."""
        return self.rng.randint(low, low + ((high - low) * (self.level + 2) + 6) // 7)

    def pick(self, *options: Option) -> Option:
        return self.rng.choice(options)

    def given(self, name: str, value: Operand) -> Quantity:
        """A number that the problem states. `name` is a noun phrase, such as "the radius"."""
        self.givens.append(self._named(Quantity(name, self._constant(name), expr(value))))
        return self.givens[-1]

    def carried(self, name: str) -> Quantity:
        """The given that an earlier part may supply: any whole number that the family `takes`."""
        assert self._takes, "a family that carries a number must say which it takes"
        drawn = self._takes[self.number(0, len(self._takes) - 1)]
        if self.incoming is None:
            return self.given(name, drawn)
        self.need(self.incoming.value in self._takes)
        return self.incoming

    def condition(self, *options: Option) -> Condition[Option]:
        index, drawn = len(self.conditions), self.rng.randrange(len(options))
        self.conditions.append(Condition(options, self._stated.get(index, drawn), index))
        return self.conditions[-1]

    def need(self, *demands: object) -> None:
        """Draws again unless all are true. They bind the wrong chain too, which keeps it tidy."""
        if not all(demands):
            raise Redraw("unfit")

    def require(self, statement: Expr) -> None:
        """A condition of the problem that no step cites. The verifier proves that it holds."""
        self.requirements.append(statement)
        is_right = self._fault is None and self.incoming is None
        assert statement or not is_right, f"the solution does not fit {statement.term()}"

    # Wording. Each method picks one of its `ways`, and one choice of each [this|that] in it.

    def state(self, *ways: str) -> None:
        """A sentence of the problem."""
        self._place_conditions()
        self.statement.append(self._worded(ways, 100 + len(self.statement)))

    def ask(self, phrase: str, *questions: str) -> None:
        """What is wanted, as a noun phrase. Any `questions` may be used in place of "Find ..."."""
        self._place_conditions()
        self.asked = self._worded((phrase,), 200)
        ways = (*questions * 2, f"[Find|Compute|Determine] {phrase}.", f"What is {phrase}?")
        self.question = self._worded(ways, 201)

    def plan(self, *ways: str) -> None:
        """The method, as a clause to follow "To find the area, "."""
        self.outline = self._worded(ways, 202)

    def say(self, *ways: str) -> None:
        """Sentences of the solution. One that ends in `$$...$$` has no full stop."""
        sentences = self.moves[-1].sentences
        sentences.append(self._worded(ways, 1000 * len(self.moves) + len(sentences)))

    # Solving

    def step(self, title: str) -> None:
        """Starts a move. Its title is an order, such as "Count the outcomes"."""
        if self.moves[-1].title:
            self.moves.append(Move())
        if self.incoming is not None:
            self.incoming.letter = ""
        self.moves[-1].title = self._worded((title,), 1000 * len(self.moves) - 1)

    def let(
        self, name: str, calculation: Expr, because: Callable[[Quantity], Expr] | None = None
    ) -> Quantity:
        """Claims a value, which the move must show. It is proved from the calculation among the
        names, or from the condition that `because` puts on the result.
        """
        constant, shown = self._constant(name), calculation
        if self._fault and self._fault.quantity == constant:
            shown = with_slip(calculation, self._fault.error, Random(self._seed + 1))
        quantity = self._named(Quantity(name, constant, shown, is_result=True))
        self.moves[-1].results.append(Result(quantity, calculation, because and because(quantity)))
        return quantity

    def errs(self, error: str) -> bool:
        """Whether to make this error here. Call it only where the error is possible."""
        self.moves[-1].errors.append(error)
        is_due = self._fault == (len(self.moves) - 1, error, "") and not self._has_erred
        self._has_erred |= is_due
        return is_due

    def read(self, condition: Condition[Option], *errors: str) -> Option:
        """The condition as this move takes it. Name one error, or one for each option."""
        place = condition.chosen
        if self.errs(errors[place if errors[1:] else 0]):
            others = [own for own in range(len(condition.options)) if own != place]
            place = others[self._seed % len(others)]
        self.moves[-1].readings.append((condition.index, place))
        return condition.options[place]

    def text(self, words: Words) -> str:
        """With its choices made and its calculations worked out."""
        pieces = str(words).split(WORK)
        pieces[1::2] = [worked_out(self._quantities[own].source) for own in pieces[1::2]]
        return "".join(pieces)

    def _place_conditions(self) -> None:
        for condition in self.conditions:
            if condition.is_consulted and condition.sentence is None:
                condition.sentence = len(self.statement)

    def _constant(self, name: str) -> str:
        return f"{_slug(name)}_{self.part}"

    def _named(self, quantity: Quantity) -> Quantity:
        assert quantity.constant not in self._quantities, f"two are named {quantity.name!r}"
        self._quantities[quantity.constant] = quantity
        return quantity

    def _worded(self, ways: tuple[str, ...], place: int) -> Words:
        """Each sentence has chances of its own, so a fault changes no other sentence's words."""
        if not ways[1:] and "[" not in ways[0]:
            return ways[0]
        return Phrase(ways, self._seed + 10 + place)


# The two chains of a pair share most of their sentences.
@lru_cache(maxsize=1024)
def chosen(seed: int, *ways: str) -> str:
    """One of the ways, with one choice for each [this|that] outside its mathematics, which nest."""
    chance = hash_of(str(seed))

    def one_of(options: Sequence[str]) -> str:
        nonlocal chance
        chance, place = divmod(chance, len(options))
        return options[place]

    text = one_of(ways)
    has_bars = "[" in text and not {*"[]|"}.isdisjoint("".join(_MATHS.findall(text)))
    if has_bars:
        text = _MATHS.sub(lambda maths: maths[0].translate(_HIDDEN), text)
    while "[" in text and _CHOICE.search(text):
        text = _CHOICE.sub(lambda choice: one_of(choice[1].split("|")), text)
    return text.translate(_RESTORED) if has_bars else text


@lru_cache(maxsize=4096)
def _slug(name: str) -> str:
    slug = "_".join(re.findall(r"[A-Za-z0-9]+", name.removeprefix("the ")))
    return slug if slug[0].isalpha() else f"the_{slug}"
