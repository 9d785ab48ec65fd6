"""Chooses one constant of an equation so that both chains come out even.

Up to the move that needs even numbers, the constant term is linear in that constant. So two short
runs of each chain tell what every value would lead to.
"""

import math
from dataclasses import replace
from random import Random

from synth.domains.algebra.board import Fault, Task
from synth.domains.algebra.moves import work
from synth.domains.algebra.terms import Line, Sum, coefficient_of, swapped
from synth.errors import Redraw

LARGEST_SOLUTION = 15
_GATES = {"divide", "divide_inequality", "factor", "square_discriminant", "square_root"}


def fitted(task: Task, fault: Fault, rng: Random) -> Task:
    gate = next((i for i, move in enumerate(task.plan) if move in _GATES), 0)
    gate -= task.plan[gate] == "square_discriminant"
    if not gate or task.topic == "system":
        return task
    line = task.lines[0]
    places = [(s, p) for s in (0, 1) for p, t in enumerate(line.sides[s]) if not t.letters]
    if not places:
        return task
    side, place = max(places, key=lambda at: (not line.sides[at[0]][at[1]].brackets, at))
    term = line.sides[side][place]
    start = term.brackets[0][-1].coefficient if term.brackets else term.coefficient

    def having(constant: int) -> Task:
        new = term.having(constant)
        if term.brackets:
            first, last = term.brackets[0]
            new = term._replace(brackets=((first, last.having(constant)),))
        return replace(task, lines=(line.with_side(side, swapped(line.sides[side], place, new)),))

    largest, step = (
        12 if term.brackets or task.plan[0] == "clear_fractions" else 40,
        1 if start > 0 else -1,
    )
    fitting = [*range(-largest, 0), *range(1, largest + 1)]
    for own in (None, fault) if fault.step < gate else (None,):
        here, further = (
            work(replace(having(constant), plan=task.plan[:gate]), own).line
            for constant in (start, start + step)
        )
        slope = (_constant(further) - _constant(here)) * step
        reached = {c: _constant(here) + slope * (c - start) for c in fitting}
        fitting = [c for c in fitting if _is_even(here.left, reached[c], task.plan[-1])]
        if not fitting:
            raise Redraw("untidy_numbers")
    return having(rng.choice(fitting))


def _constant(line: Line) -> int:
    """The constant term, as it would stand on the right."""
    left = [term for term in line.left if not term.brackets]
    return coefficient_of("", line.right) - coefficient_of("", left)


def _is_even(left: Sum, constant: int, last_move: str) -> bool:
    lead = left[0]
    if len(lead.letters) == 1:
        return constant % lead[0] == 0 and abs(constant // lead[0]) <= LARGEST_SOLUTION
    square = constant
    if not lead.brackets:
        square = coefficient_of(lead.letters[:1], left) ** 2 + 4 * lead.coefficient * constant
    if last_move == "double_root":
        return square == 0
    return square > 0 and math.isqrt(square) ** 2 == square
