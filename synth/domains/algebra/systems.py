"""Moves that bring the equations of a system together. Lines are named; a value by its letter."""

import math
from dataclasses import replace
from fractions import Fraction

from synth.core.errors import Redraw
from synth.domains.algebra.board import Board, Fault
from synth.domains.algebra.terms import (
    Line,
    Sum,
    Term,
    coefficient_of,
    collected,
    scaled,
    solved,
    sum_expr,
    swapped,
    value_in,
)
from synth.domains.maths.steps import VALUE, Step
from synth.formulas.tree import Formula, Symbol, equation, number, operation

_TARGETS = {
    "xy": (
        {"x": 1, "y": 1}, {"x": 1, "y": -1}, {"xy": 1},
        {"x": 2, "y": 1}, {"x": 1, "y": -2}, {"x": 3, "y": -1},
    ),
    "xyz": ({"x": 1, "y": 1, "z": 1}, {"x": 1, "y": 1, "z": -1}, {"xyz": 1}),
}  # fmt: skip


def scale(board: Board, fault: Fault, name: str, other: str, letter: str) -> None:
    board.current = name
    line = board.line
    own, theirs = (abs(coefficient_of(letter, board.lines[n].left)) for n in (name, other))
    factor = math.lcm(own, theirs) // (own or 1)
    if factor < 2:
        raise Redraw("nothing_to_scale")
    misses = fault.kind == "term_not_multiplied"
    left = [t if misses and t.letters != letter else t.times(factor) for t in line.left]
    right = line.right if fault.kind == "one_side_only" else scaled(line.right, factor)
    operands = {"amount": number(factor), "equation": board.mention(name)}
    board.rewrite("scale", Line(tuple(left), "=", right), **operands)


def eliminate(board: Board, fault: Fault, name: str, other: str, letter: str, new: str) -> None:
    """Add to one equation the multiple of another that cancels the letter."""
    first, second = board.lines[name], board.lines[other]
    own, theirs = (coefficient_of(letter, line.left) for line in (first, second))
    if not own or not theirs or own % theirs:
        raise Redraw("nothing_cancels")
    factor = -own // theirs
    added = scaled((*second.left, *second.right), factor)
    if fault.kind:
        place = fault.choose([p for p, term in enumerate(added) if term.letters != letter])
        term = added[place]
        total = coefficient_of(term.letters, (*first.left, *first.right)) + term.coefficient
        shift = (
            -2 * term.coefficient if fault.kind == "sign_ignored" else fault.slipped(total) - total
        )
        added = swapped(added, place, term.having(term.coefficient + shift))
    left = collected([*first.left, *[term for term in added if term.letters]])
    right = collected([*first.right, *[term for term in added if not term.letters]])
    if len(left) != len(first.left) - 1 or not right:
        raise Redraw("term_vanishes")
    verb = "add" if factor > 0 else "subtract"
    action = f"{verb}_multiple" if abs(factor) > 1 else f"{verb}_equation"
    operands = {"one": board.mention(name), "other": board.mention(other)}
    operands |= {"letter": Symbol(letter), "amount": number(abs(factor))}
    board.derive(action, new, Line(left, "=", right), [name, other], **operands)


def substitute(board: Board, fault: Fault, name: str, into: str) -> None:
    """Put what one equation says a letter is into the other."""
    known, line = board.lines[name], board.lines[into]
    inside = known.right
    if fault.kind:
        place = fault.choose(range(len(inside)))
        inside = swapped(inside, place, inside[place].times(-1))
    letter = known.left[0].letters
    left = [Term(t.coefficient, "", (inside,)) if t.letters == letter else t for t in line.left]
    operands = {"known": known.expr, "equation": board.mention(into)}
    board.derive("substitute", into, line._replace(left=tuple(left)), [name, into], **operands)


def plug_in(board: Board, fault: Fault, letters: str, into: str, new: str) -> None:
    """Put the values found into an equation, and multiply them out."""
    line, values = board.lines[into], _values(board, letters, fault)
    left = [
        Term(t.coefficient * values[t.letters]) if t.letters in values else t for t in line.left
    ]
    if fault.kind == "calculation_slip":
        place = fault.choose([p for p, t in enumerate(line.left) if t.letters in values])
        left[place] = Term(fault.slipped(left[place].coefficient))
    operands = {"known": _known(board, letters), "equation": board.mention(into)}
    board.derive("substitute", new, line._replace(left=tuple(left)), [*letters, into], **operands)


def evaluate(board: Board, fault: Fault, letter: str, into: str) -> None:
    """The same, for an equation that already gives the other letter."""
    line = board.lines[into]
    working, value = _worked(line.right, _values(board, letter, fault), fault)
    other = line.left[0].letters
    operands = {"known": _known(board, letter), "equation": line.expr}
    board.derive(
        "substitute", other, solved(other, "=", Fraction(value)), [letter, into], **operands
    )
    step = board.steps[-1]
    chain = equation(Symbol(other), working, number(value))
    board.steps[-1] = replace(step, result=chain, concludes=step.result)


def targets(letters: str) -> list[Sum]:
    """The expressions that a problem may ask about."""
    return [
        tuple([Term(size, name) for name, size in asked.items()]) for asked in _TARGETS[letters]
    ]


def combination(board: Board, fault: Fault) -> None:
    """The expression that the problem asks about, from the values of its letters."""
    target = board.task.target
    letters = "".join(sorted({letter for term in target for letter in term.letters}))
    if fault.kind == "other_quantity":
        # One that differs in a single term, or else the sum in place of the product.
        near = [own for own in targets(letters) if len({*own} ^ {*target}) == 2]
        target = fault.choose(near or targets(letters)[:1])
    working, value = _worked(target, _values(board, letters, fault), fault)
    aside = equation(sum_expr(target), working, number(value))
    steps = sorted([board.sources[letter].place for letter in letters])
    premises = [len(board.task.lines)]
    board.steps.append(
        Step(board.rule, "evaluate", number(value), premises, steps, None, VALUE, aside=aside)
    )


def _values(board: Board, letters: str, fault: Fault) -> dict[str, int]:
    values = {letter: value_in(board.lines[letter]) for letter in letters}
    if not all(value and value.denominator == 1 for value in values.values()):
        raise Redraw("untidy_numbers")
    if fault.kind == "wrong_substitution":
        values[fault.choose(letters)] *= -1
    return {letter: int(value) for letter, value in values.items()}


def _known(board: Board, letters: str) -> Formula:
    return operation(",", *[board.lines[letter].expr for letter in letters])


def _worked(terms: Sum, values: dict[str, int], fault: Fault) -> tuple[Formula, int]:
    """The sum with numbers for its letters, and its value."""
    total = sum(
        [term.coefficient * math.prod([values[own] for own in term.letters]) for term in terms]
    )
    filled = [
        Term(term.coefficient * values[term.letters])
        if len(term.letters) == abs(term.coefficient) == 1 and values[term.letters] > 0
        else Term(term.coefficient, "", tuple([(Term(values[own]),) for own in term.letters]))
        for term in terms
    ]
    slipped = fault.kind == "calculation_slip"
    return sum_expr(tuple(filled)), fault.slipped(total) if slipped else total
