"""Chooses one constant of an equation so that both chains come out even.

Up to the move that needs even numbers, the constant term is linear in that constant. So two short
runs of each chain tell what every value would lead to.
"""

import math
from collections.abc import Callable
from random import Random

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Fault, Task
from synth.domains.algebra.moves import work_on
from synth.domains.algebra.terms import Line, Sum, coefficient_of, swapped
from synth.formulas.tree import Formula

LARGEST_SOLUTION = 15
_GATES = {"divide", "divide_inequality", "factor", "square_discriminant", "square_root"}


class _Scratch(Board):
    """Before the gate every move rewrites the one line, and only its last form is wanted."""

    def rewrite(self, action: str, line: Line, **operands: Formula | str) -> None:
        self.lines[self.current] = line


def fitted(task: Task, fault: Fault, rng: Random) -> Task:
    gate = next((i for i, move in enumerate(task.plan) if move in _GATES), 0)
    gate -= task.plan[gate] == "square_discriminant"
    if not gate or task.topic == "system":
        return task
    line = task.lines[0]
    places = line.places(lambda term: not term.letters)
    if not places:
        return task
    # The last bare number, or else the number in the last bracket.
    side, place = (line.places(lambda term: not term.letters and not term.brackets) or places)[-1]
    term = line.sides[side][place]
    start = term.brackets[0][-1].coefficient if term.brackets else term.coefficient

    def having(constant: int, plan: tuple[str, ...]) -> Task:
        new = term.having(constant)
        if term.brackets:
            first, last = term.brackets[0]
            new = term._replace(brackets=((first, last.having(constant)),))
        changed = line.with_side(side, swapped(line.sides[side], place, new))
        return Task(task.topic, plan, (changed,), task.asks, condition=task.condition)

    largest = 12 if term.brackets or task.plan[0] == "clear_fractions" else 40
    step = 1 if start > 0 else -1
    trials = [having(constant, task.plan[:gate]) for constant in (start, start + step)]
    fitting = [*range(-largest, 0), *range(1, largest + 1)]
    # The wrong chain comes first, since it is the likelier to fail.
    for own in (fault, None) if fault.step < gate else (None,):
        here, further = (work_on(_Scratch(trial), own).line for trial in trials)
        reached, is_even = _constant(here), _evenness(here.left, task.plan[-1])
        slope = (_constant(further) - reached) * step
        fitting = [c for c in fitting if is_even(reached + slope * (c - start))]
        if not fitting:
            raise Redraw("untidy_numbers")
    return having(rng.choice(fitting), task.plan)


def _constant(line: Line) -> int:
    """The constant term, as it would stand on the right."""
    left = [term for term in line.left if not term.brackets]
    return coefficient_of("", line.right) - coefficient_of("", left)


def _evenness(left: Sum, last_move: str) -> Callable[[int], bool]:
    """Whether the rest comes out even, given the constant on the right."""
    lead = left[0].coefficient
    if len(left[0].letters) == 1:
        return lambda constant: constant % lead == 0 and abs(constant // lead) <= LARGEST_SOLUTION
    middle = coefficient_of(left[0].letters[:1], left)

    def is_even(constant: int) -> bool:
        square = constant if left[0].brackets else middle**2 + 4 * lead * constant
        if last_move == "double_root":
            return square == 0
        return square > 0 and math.isqrt(square) ** 2 == square

    return is_even
