"""Every sort of task with the moves that solve it. A plan is fixed before any number is drawn."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Task, Topic
from synth.domains.algebra.moves import make_move
from synth.domains.algebra.polynomials import is_multiple, is_only_negated, is_product, is_square
from synth.domains.algebra.shapes import Drawer
from synth.domains.algebra.terms import Line

TOPIC_WEIGHTS: dict[Topic, float] = {
    "linear": 3,
    "inequality": 2,
    "system": 2,
    "quadratic": 3,
    "polynomial": 3,
    "powers": 2,
}
# Only one method meets a condition on the roots, and problems often have one.
_CONDITION_WEIGHT = 3


class Plan(NamedTuple):
    """`shape` is that of its line. A system's names its method, and `asks` its question."""

    topic: Topic
    shape: str
    moves: tuple[str, ...]
    asks: str = ""

    @property
    def has_condition(self) -> bool:
        return self.moves[-1] == "wanted_roots"


_LINEAR = """xc=c cx=c xc=xc xcx=c xcc=xc B=c Bc=c Bx=c B=xc Bc=xc B=B BB=c Bx=B Bc=Bc BB=xc BB=Bc
    fc=c F=c ff=c fc=fc Fc=xc FF=c Fc=F FF=xc Fc=Fx FB=c FF=Bc"""
_POLYNOMIAL = """Bx Bxc BB BBx BBB PB PP PPB D DP Dx DB DD D-D SB SP SS S-S S-D s sB sD s-D
    DDB S-DB SD-S s-D-S Tx TB TBB TP Rx RB RD RBB"""
_POWERS = "mmm pm mp pp pmm ppm mm/m p/m pm/m mmm/m mm/mm pm/mm pp/m pm/p pp/mm"
# What a quadratic may look like before it is brought into its standard form.
_QUADRATIC = {
    "qx=c": ["to_one_side"],
    "qc=x": ["to_one_side"],
    "q=xc": ["to_one_side"],
    "qxc=xc": ["to_one_side"],
    "P=xc": ["distribute_positive", "to_one_side"],
    "qc=B": ["distribute", "to_one_side"],
    "D=c": ["multiply_out", "combine", "to_one_side"],
    "D=xc": ["multiply_out", "combine", "to_one_side"],
    "S=xc": ["square", "to_one_side"],
    "D=B": ["multiply_out", "distribute", "combine", "to_one_side"],
}
_BY_FACTORS = (["factor", "roots"], ["factor", "zero_product", "roots"], ["factor", "wanted_roots"])
_BY_WHOLE_FORMULA = ["formula", "square_discriminant", "take_root", "both_signs"]
_BY_FORMULA = (["formula", "discriminant"], ["formula", "discriminant", "simplify_root", "reduce"])


def _tidying(line: Line, pace: str) -> str | None:
    """The move that the line calls for before any term is taken across."""
    terms = (*line.left, *line.right)
    for term in terms:
        if term.under:
            return "cancel" if len(term.brackets) > 1 else "factor_top"
        if term.below > 1:
            return "split_fraction" if line.sign == "+" else "clear_fractions"
        if is_product(term) or is_square(term):
            return "multiply_out" if is_product(term) else "square"
    if multiples := [term for term in terms if is_multiple(term)]:
        if is_only_negated(multiples[0]) and line.sign == "+":
            return "drop_brackets"
        return "distribute_all" if pace == "brisk" and len(multiples) > 1 else "distribute"
    kinds = [{term.letters for term in side} for side in line.sides]
    mixed = [
        len(own) > 1 for own, side in zip(kinds, line.sides, strict=True) if len(own) < len(side)
    ]
    return None if not mixed else "combine" if any(mixed) else "total"


def _next_move(line: Line, pace: str) -> str | None:
    if line.sign == "*":
        if any(term.brackets for term in (*line.left, *line.right)):
            return "raise"
        several = max(map(len, line.sides)) > 1
        return "multiply_powers" if several else "divide_powers" if line.right else None
    if (move := _tidying(line, pace)) or line.sign == "+":
        return move
    letter_right = any(term.letters for term in line.right)
    number_left = not all(term.letters for term in line.left)
    if letter_right and number_left and pace == "brisk":
        return "gather"
    verb = "show" if pace == "slow" else "move"
    return f"{verb}_variable" if letter_right else f"{verb}_constant" if number_left else None


def _moves_for(shape: str, sign: str, pace: str) -> tuple[str, ...]:
    """The moves that one line of this shape takes, barring coincidences among its numbers."""
    rng = Random(0)
    for _ in range(100):
        line, moves = Drawer("x", rng).line(shape, sign), list[str]()
        board = Board(Task("linear", (), (line,), "x"))
        try:
            while move := _next_move(board.line, pace):
                make_move(board, move)
                moves.append(move)
        except Redraw:
            continue
        return tuple(moves)
    raise ValueError(f"no line of the shape {shape} can be worked through")


def _single_lines() -> Iterator[Plan]:
    for shape, pace in product(_LINEAR.split(), ("brisk", "steady", "slow")):
        moves = _moves_for(shape, "=", pace)
        yield Plan("linear", shape, (*moves, "divide"))
        if pace == "steady":
            yield Plan("linear", shape, (*moves, "divide_to_fraction"))
        yield Plan("inequality", shape, (*moves, "divide_inequality"))
    for shape, pace in product(_POLYNOMIAL.split(), ("brisk", "steady")):
        yield Plan("polynomial", shape, _moves_for(shape, "+", pace))
    for shape in _POWERS.split():
        yield Plan("powers", shape, _moves_for(shape, "*", ""))


def _quadratics() -> Iterator[Plan]:
    methods = {
        "Q=": [*_BY_FACTORS, _BY_WHOLE_FORMULA],
        "W=": [["factor", "double_root"]],
        "qxc=": _BY_FORMULA,
        "q=x": [["to_one_side", *method] for method in _BY_FACTORS],
        "S=c": [["square_root", "roots"]],
        "Sc=c": [["move_constant", "square_root", "roots"]],
    }
    for shape, opening in _QUADRATIC.items():
        ways = (*_BY_FACTORS, _BY_WHOLE_FORMULA, *_BY_FORMULA)
        methods[shape] = [[*opening, *method] for method in ways]
    for shape in ("qc=x", "q=xc"):
        methods[shape] = [*methods[shape], ["to_one_side", "factor", "double_root"]]
    for shape, listed in methods.items():
        yield from (Plan("quadratic", shape, tuple(moves)) for moves in listed)


def _eliminations(one: str, other: str) -> dict[str, list[str]]:
    """Ways to get x from two equations in x and y, by how many of them must be multiplied."""
    last = [f"eliminate {one} {other} y x", "divide"]
    first, second = f"scale {one} {other} y", f"scale {other} {one} y"
    return {"matched": last, "one_scaled": [second, *last], "both_scaled": [first, second, *last]}


def _systems() -> Iterator[Plan]:
    def asking(shape: str, moves: list[str], letters: str) -> Iterator[Plan]:
        yield Plan("system", shape, tuple(moves), letters)
        yield Plan("system", shape, tuple(moves), letters[-1])
        yield Plan("system", shape, (*moves, "combination"))

    substituting = ["substitute 1 2", "distribute", "combine", "move_constant", "divide"]
    for shape, opening in (("solved", []), ("unit", ["isolate y"])):
        yield Plan("system", shape, (*opening, *substituting), "x")
        yield from asking(shape, [*opening, *substituting, "evaluate x 1"], "xy")
    for shape, moves in _eliminations("1", "2").items():
        yield Plan("system", shape, tuple(moves), "x")
        yield from asking(shape, [*moves, "plug_in x 1 y", "move_constant", "divide"], "xy")
    for shape, moves in _eliminations("a", "b").items():
        for_x = ["eliminate 2 1 z a", "eliminate 3 1 z b", *moves]
        for_y = [*for_x, "plug_in x a y", "move_constant", "divide"]
        yield Plan("system", f"three {shape}", tuple(for_x), "x")
        yield Plan("system", f"three {shape}", tuple(for_y), "y")
        yield from asking(
            f"three {shape}", [*for_y, "plug_in xy 1 z", "total", "move_constant"], "xyz"
        )


def _by_length() -> dict[int, dict[Plan, float]]:
    """At each length, every topic that has plans gets its weight, shared among them."""
    plans = [
        p for p in dict.fromkeys([*_single_lines(), *_quadratics(), *_systems()]) if p.moves[1:]
    ]
    table: dict[int, dict[Plan, float]] = {}
    for length, topic in product(sorted({len(plan.moves) for plan in plans}), TOPIC_WEIGHTS):
        own = [plan for plan in plans if (len(plan.moves), plan.topic) == (length, topic)]
        shares = {plan: _CONDITION_WEIGHT if plan.has_condition else 1 for plan in own}
        table.setdefault(length, {}).update(
            {plan: TOPIC_WEIGHTS[topic] * shares[plan] / sum(shares.values()) for plan in own}
        )
    return table


BY_LENGTH = _by_length()
