"""Misread problems, and the task in which a misreading would have been right."""

from dataclasses import replace

from synth.domains.algebra.board import Task
from synth.domains.algebra.quadratics import turned
from synth.domains.algebra.terms import Line, Term, swapped
from synth.domains.maths.steps import Step
from synth.domains.slips import miscopies

MIRRORED = ("miscopied_problem", "misread_condition")


def mirror(task: Task, wrong: Step) -> Task | None:
    if task.condition and wrong.operands.get("condition") == turned(task.condition).expr:
        return replace(task, condition=turned(task.condition))
    copies = [line for line in miscopied(task.lines[0]) if line.expr == wrong.before]
    return replace(task, lines=(copies[0],)) if copies else None


def miscopied(line: Line) -> list[Line]:
    """The line with one sign or one digit changed."""
    return [
        line.with_side(side, swapped(line.sides[side], place, other))
        for side, place in line.places(lambda term: not term.under)
        for other in _miscopied_terms(line.sides[side][place], may_turn=line.sign != "*")
    ]


def _miscopied_terms(term: Term, may_turn: bool) -> list[Term]:
    if term.brackets and term.below == 1:
        # Both brackets of a square change together.
        last = term.brackets[-1]
        changed = [(*last[:-1], other) for other in _miscopied_terms(last[-1], may_turn)]
        return [
            term._replace(brackets=tuple([new if own == last else own for own in term.brackets]))
            for new in changed
        ]
    number = term.coefficient
    # A coefficient of 1 is not written, and another numerator might cancel.
    sizes = miscopies(abs(number)) if abs(number) > 1 == term.below else []
    others = [size * number // abs(number) for size in sizes]
    return [term.having(other) for other in [-number] * (2 * may_turn) + others]
