"""A family of problems, one run of it, and the link that carries a result into the next."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from synth.core.errors import Redraw
from synth.domains.competition.expressions import Expr, Quantity, apply, floor, quiet
from synth.domains.competition.sheet import CARRIED, RESULT, Fault, Sheet
from synth.formulas.reals import Surd


@dataclass(frozen=True, eq=False)
class Family:
    """`takes` is the range of its carried given. A family without one can only come first.

    In one that is `signed`, a result of either sign looks natural.
    """

    name: str
    description: str
    solve: Callable[[Sheet], Quantity]
    takes: range | None
    weight: float
    signed: bool


def family(
    *, takes: range | None = None, weight: float = 1, signed: bool = False
) -> Callable[[Callable[[Sheet], Quantity]], Family]:
    """For a function that draws, states and solves a problem, and returns its answer."""

    def made(solve: Callable[[Sheet], Quantity]) -> Family:
        summary = (solve.__doc__ or "").partition("\n")[0].removesuffix(".")
        description = summary[:1].lower() + summary[1:]
        return Family(solve.__name__, description, solve, takes, weight, signed)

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
    """`link` is what the problem says to define the carried number, if it needs one."""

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
    sheet, said = Sheet(place + 1, part.seed, level, own.takes, fault, stated), ""
    if part.link and before is not None:
        said = _carry(sheet, part.link, before)
    answer = own.solve(sheet)
    is_last = sheet.moves[-1].results and sheet.moves[-1].results[-1].quantity is answer
    assert is_last, f"{own.name} must return its last result"
    return Run(sheet, answer, said)


def draw_link(results: tuple[Quantity, Quantity], takes: range, rng: Random) -> Link:
    """The plainest that brings the result of each chain into range, and keeps them apart."""
    right, wrong = (int(_whole(own)[0]) for own in results)
    are_apart = results[0].value != results[1].value
    for link in _links(right, takes, rng):
        if link.way != "remainder" or min(right, wrong) > link.size:
            one, other = (_linked(link, Expr(own)).value for own in (right, wrong))
            if one in takes and other in takes and (one != other) == are_apart:
                return link
    raise Redraw("no_link")


def _links(result: int, takes: range, rng: Random) -> Iterator[Link]:
    yield Link("same")
    plain = [
        Link("multiple", rng.choice([2, 3, 4, 5, 10])),
        Link("same", offset=rng.choice([-1, 1]) * rng.randint(1, 12)),
        Link("digits"),
        Link("remainder", rng.choice([10, 100, 1000])),
        Link("remainder", rng.randint(min(7, takes.stop), min(takes.stop, 100))),
    ]
    yield from rng.sample(plain, len(plain))
    if abs(gap := rng.choice(takes) - result) < takes.stop:
        yield Link("same", offset=round(gap, -1) if abs(gap) > 30 else gap)
    for modulus in min(len(takes), 100), min(len(takes) - 1, 99):
        yield Link("remainder", modulus, takes.start)


def _whole(result: Quantity) -> tuple[Expr, str, str]:
    """A whole number made from the result: with any sentence that makes it, and its phrase."""
    size: Expr = result
    shown = f"${RESULT}$"
    if result.value < 0:
        size, shown = quiet(abs(result)), f"$|{RESULT}|$"
    if isinstance(result.value, Surd):
        return floor(size), "", rf"$\lfloor {shown[1:-1]} \rfloor$"
    if isinstance(result.value, Fraction):
        order = f"Write {shown} in lowest terms, and add its numerator and denominator. "
        return apply("numerator", size) + apply("denominator", size), order, "this sum"
    return size, "", shown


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
    """Gives the sheet its incoming number, and returns what the problem says to define it."""
    result = Quantity(before.name, before.constant, Expr(before.value))
    whole, order, phrase = _whole(result)
    if whole is result and link == Link("same"):
        result.letter, sheet.incoming = RESULT, result
        return ""
    carried = sheet.let("the number that is carried on", _linked(link, whole))
    work = f"${CARRIED} = {carried.work}$"
    if link.way == "digits":
        added = " = ".join(dict.fromkeys([" + ".join(str(whole.value)), f"{carried}"]))
        work = f"${whole.work}$ and " * (type(result.value) is not int) + f"${CARRIED} = {added}$"
    sheet.say(f"[With|Since|Using] ${RESULT} = {result}$, we [have|get] {work}.")
    carried.name, carried.letter, sheet.incoming = f"${CARRIED}$", CARRIED, carried
    phrase = _described(link, phrase)
    defined = f" = {phrase[1:]}" if _is_formula(phrase) else f"$ be {phrase}"
    return f"{order}Let ${CARRIED}{defined}."


def _described(link: Link, phrase: str) -> str:
    if link.way == "multiple":
        phrase = (
            f"${link.size}{phrase[1:]}" if _is_formula(phrase) else f"${link.size}$ times {phrase}"
        )
    elif link.way == "digits":
        phrase = f"the sum of the digits of {phrase}"
    elif link.way == "remainder":
        phrase = f"the remainder when {phrase} is divided by ${link.size}$"
    if not link.offset:
        return phrase
    sign, word = ("+", "more") if link.offset > 0 else ("-", "less")
    size = abs(link.offset)
    return (
        f"{phrase[:-1]} {sign} {size}$" if _is_formula(phrase) else f"${size}$ {word} than {phrase}"
    )


def _is_formula(phrase: str) -> bool:
    return phrase.startswith("$") and phrase.index("$", 1) == len(phrase) - 1
