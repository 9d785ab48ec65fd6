"""A family of problems, one run of it, and the link that carries a result into the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from synth.core.errors import Redraw
from synth.domains.competition.expressions import Expr, Quantity, apply, floor
from synth.domains.competition.sheet import CARRIED, RESULT, Fault, Sheet
from synth.formulas.reals import Surd


@dataclass(frozen=True)
class Family:
    """`takes` is the range of its carried given. A family without one can only come first."""

    name: str
    description: str
    solve: Callable[[Sheet], Quantity]
    takes: range | None
    weight: float


def family(
    *, takes: range | None = None, weight: float = 1
) -> Callable[[Callable[[Sheet], Quantity]], Family]:
    """For a function that draws, states and solves a problem, and returns its answer."""

    def made(solve: Callable[[Sheet], Quantity]) -> Family:
        summary = (solve.__doc__ or "").partition("\n")[0].removesuffix(".")
        return Family(solve.__name__, summary[:1].lower() + summary[1:], solve, takes, weight)

    return made


@dataclass(frozen=True)
class Link:
    """How a result is made a whole number in a family's range: by `way`, and then plus `offset`."""

    way: Literal["same", "multiple", "digits", "remainder"]
    size: int = 0
    offset: int = 0


@dataclass(frozen=True)
class Part:
    """All that is needed to run one family of a problem again."""

    family: str
    seed: int
    link: Link | None = None


class Run(NamedTuple):
    """`link` is the clause of the problem that defines the carried number, if it needs one."""

    sheet: Sheet
    answer: Quantity
    link: str


def run(
    own: Family,
    part: Part,
    place: int,
    level: int,
    before: Quantity | None,
    fault: Fault | None = None,
    stated: Mapping[int, int] | None = None,
) -> Run:
    sheet, clause = Sheet(place + 1, part.seed, level, own.takes, fault, stated), ""
    if part.link and before is not None:
        clause = _carry(sheet, part.link, before)
    answer = own.solve(sheet)
    is_last = sheet.moves[-1].results and sheet.moves[-1].results[-1].quantity is answer
    assert is_last, f"{own.name} must return its last result"
    return Run(sheet, answer, clause)


def draw_link(results: tuple[Quantity, Quantity], takes: range, rng: Random) -> Link:
    """The plainest that brings the result of each chain into range, and keeps them apart."""
    right, wrong = (int(_whole(own)[0]) for own in results)
    modulus = rng.randint(min(7, len(takes)), min(len(takes), 100))
    sized = [
        Link("multiple", rng.choice([2, 3, 4, 5, 10])),
        Link("same", offset=rng.choice([-1, 1]) * rng.randint(1, 12)),
        Link("digits"),
        Link("remainder", rng.choice([10, 100, 1000])),
        Link("remainder", rng.randint(min(7, takes.stop), min(takes.stop, 100))),
    ]
    rng.shuffle(sized)
    shifted = Link("same", offset=round(rng.choice(takes) - right, -1))
    last_resort = Link("remainder", modulus, takes.start)
    for link in Link("same"), *sized, *[shifted] * (shifted.offset > 0), last_resort:
        if link.way == "same" or min(right, wrong) >= max(link.size * (link.way == "remainder"), 0):
            one, other = (_linked(link, Expr(own)).value for own in (right, wrong))
            if one in takes and other in takes and (one == other) == _agree(*results):
                return link
    raise Redraw("no_link")


def _agree(one: Quantity, other: Quantity) -> bool:
    return bool(one.value == other.value)


def _whole(result: Quantity) -> tuple[Expr, str]:
    """A whole number that is made from the result and is not negative, and its noun phrase."""
    is_negative = result.value < 0
    size, shown = (abs(result), f"|{RESULT}|") if is_negative else (result, RESULT)
    if isinstance(result.value, Surd):
        return floor(size), f"the greatest integer that is at most ${shown}$"
    if isinstance(result.value, Fraction):
        phrase = f"the sum of the numerator and denominator of ${shown}$ in lowest terms"
        return apply("numerator", size) + apply("denominator", size), phrase
    return size, f"${shown}$"


def _linked(link: Link, whole: Expr) -> Expr:
    if link.way == "multiple":
        whole = link.size * whole
    elif link.way == "digits":
        whole = apply("digit_sum", whole, 10)
    elif link.way == "remainder":
        whole = whole % link.size
    if link.offset:
        whole = whole + link.offset if link.offset > 0 else whole - -link.offset
    return whole


def _carry(sheet: Sheet, link: Link, before: Quantity) -> str:
    """Gives the sheet its incoming number, and returns the noun phrase that defines it."""
    result = Quantity(before.name, before.constant, before.value)
    whole, phrase = _whole(result)
    if whole is result and link == Link("same"):
        result.letter, sheet.incoming = RESULT, result
        return ""
    is_nested = not phrase.startswith("$")
    if link.way == "multiple":
        phrase = f"{link.size} times {phrase}" if is_nested else f"${link.size}{phrase[1:]}"
    elif link.way == "digits":
        phrase = f"the sum of the digits of {phrase}"
    elif link.way == "remainder":
        phrase = f"the remainder when {phrase} is divided by ${link.size}$"
    if link.offset and phrase.startswith("$"):
        phrase = f"{phrase[:-1]} {'+' if link.offset > 0 else '-'} {abs(link.offset)}$"
    elif link.offset:
        phrase = f"${abs(link.offset)}$ {'more' if link.offset > 0 else 'less'} than {phrase}"
    carried = sheet.let("the number that is carried on", _linked(link, whole))
    sheet.say(
        f"[With|Since|Using] ${RESULT} = {result}$, we [have|get] ${CARRIED} = {carried.work}$."
    )
    carried.letter, sheet.incoming = CARRIED, carried
    return phrase
