"""What a number in a rewritten formula must be, where no calculation shows it."""

from fractions import Fraction

from synth.formulas.numerals import Exact
from synth.formulas.tree import Formula, Symbol, letters, literal, number, operation, rewritten
from synth.formulas.values import evaluate

_POINT = (3, 5, 7, 11, 13, 17)


def solved_for(part: Formula, old: Formula, new: Formula) -> Formula | None:
    """A calculation on the numbers of `old` that gives `part`, a number that `new` is linear in.

    The two formulas are the same but for a constant factor, so one value of their letters will do.
    """
    point = dict(zip(letters(old, new), _POINT, strict=False))

    def new_with(value: Exact) -> Exact | None:
        return evaluate(rewritten(new, lambda node: number(value) if node == part else node), point)

    def at_point(node: Formula) -> Formula:
        return number(point[node.name]) if isinstance(node, Symbol) and node.name in point else node

    old_there, value = rewritten(old, at_point), literal(part)
    before, at_0, at_1, after = evaluate(old_there), new_with(0), new_with(1), evaluate(new, point)
    if not before or not after or not value or at_0 is None or at_1 is None:
        return None
    if (slope := at_1 - at_0) == 0 or at_0 + slope * value != after:
        return None
    wanted = operation("*", number(Fraction(after, before)), old_there)
    return operation("÷", operation("-", wanted, number(at_0)), number(slope))
