"""Builds an expression from the inside out, with the values of both chains in hand.

Each number is chosen to keep both chains tidy, so that neither looks the more likely one.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd
from random import Random
from typing import NamedTuple

from synth.core.errors import Redraw
from synth.domains.arithmetic.errors import (
    MISCOPY,
    OPERATOR_WEIGHTS,
    REGROUPINGS,
    SLIPS,
    settings,
)
from synth.domains.arithmetic.evaluation import Fault, calculate, regroup
from synth.domains.arithmetic.problem import Exercise, Numbers
from synth.domains.maths.steps import VALUE
from synth.domains.parts import Spec
from synth.domains.slips import miscopies
from synth.domains.wording.library import Vocabulary
from synth.formulas.numerals import Exact, exact, places
from synth.formulas.tree import Formula, Operator, Symbol, Unknown, number, operation
from synth.formulas.values import Calculator

NEGATIVE_RATE = 0.3
NAMING_RATE = 0.16
MOST_OPERATIONS_IN_A_PART = 8
_LETTERS = "PQRSTUVW"
_DENOMINATORS = (2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 9, 10, 12)
_LARGEST = {"integers": 300, "divisibility": 400, "decimals": 200}
_LARGEST_DENOMINATOR = 48
_TRIES_A_STEP, _TRIES_AN_OUTLINE = 12, 6
_REGROUPED_NUMBERS: dict[Numbers, float] = {"integers": 6, "fractions": 2, "decimals": 2}
_SETTINGS = {name: settings(name) for name in (*SLIPS, MISCOPY)}


@dataclass
class _Sketch:
    """An operation that takes `pops` earlier results. With one, `place` is where that stands."""

    operator: Operator
    pops: int
    place: int
    shows_working: bool
    named: bool = False


class _Operand(NamedTuple):
    """A given number has no `expr`: most are drawn only to be thrown away."""

    expr: Formula | None
    right: Exact
    wrong: Exact


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> tuple[Exercise, Fault]:
    forced: dict[int, Operator]
    if spec.error_type in REGROUPINGS:
        (numbers,) = rng.choices(list(_REGROUPED_NUMBERS), list(_REGROUPED_NUMBERS.values()))
        inner, outer, place = rng.choice(REGROUPINGS[spec.error_type])
        forced = {spec.error_step: inner, spec.error_step + 1: outer}
    else:
        choices = _SETTINGS[spec.error_type]
        ((numbers, operator),) = rng.choices(list(choices), list(choices.values()))
        forced, place = {spec.error_step: operator}, 0
    outline = _outline(spec, numbers, forced, place, rng)
    # Trying an outline again keeps operations that are hard to make tidy from growing rare.
    for _ in range(_TRIES_AN_OUTLINE):
        if made := _Builder(spec, numbers, outline, rng).build():
            return made
    raise Redraw("untidy_numbers")


def _outline(
    spec: Spec, numbers: Numbers, forced: dict[int, Operator], place: int, rng: Random
) -> list[_Sketch]:
    """`place`, if not 0, is where the error step's result must stand in the step after it."""
    weights = OPERATOR_WEIGHTS[numbers]
    outline: list[_Sketch] = []
    letters = unnamed = size = 0
    for index in range(spec.steps):
        left, depth = spec.steps - index - 1, letters + unnamed
        # Every result must be used, and an expression that grows long must be closed and named.
        crowded = size + unnamed >= MOST_OPERATIONS_IN_A_PART and unnamed and left > 1
        pops = [n for n in (0, 1, 1, 2, 2) if (n or not crowded) and 0 <= depth - n <= left]
        if place and index == spec.error_step + 1:
            pops = [n for n in pops if n == 1 or (n == 2 and place == 2)]
        if outline and outline[-1].named and 0 in pops:
            pops += [0, 0, 0]
        options = [
            (operator, n)
            for operator in ([forced[index]] if index in forced else weights)
            for n in pops
            if n <= {"^": 1, "mod": 1, "gcd": 0, "lcm": 0}.get(operator, 2)
            and not (operator == "^" and n and outline[-1].operator == "^")
        ]
        if not options:
            raise Redraw("no_outline")
        ((operator, n),) = rng.choices(options, [weights.get(o, 1) for o, _ in options])
        side = 1 if operator in ("^", "mod") or rng.random() < 0.6 else 2
        sketch = _Sketch(operator, n, side, numbers == "fractions" and rng.random() < 0.6)
        if place and index == spec.error_step + 1:
            sketch.place = place
        letters -= max(n - unnamed, 0)
        unnamed, size = max(unnamed - n, 0) + 1, size + 1
        may_name = unnamed == 1 and size > 1 and left and not (place and index == spec.error_step)
        if may_name and (crowded or rng.random() < NAMING_RATE * min(8 / spec.steps, 1)):
            sketch.named, letters, unnamed, size = True, letters + 1, 0, 0
        outline.append(sketch)
    if sum(sketch.named for sketch in outline) > len(_LETTERS):
        raise Redraw("no_outline")
    return outline


def _only_rewrites(top: Exact, bottom: Exact) -> bool:
    """To turn 4 ÷ 5 into 4/5 is no step."""
    return top.denominator == bottom.denominator == 1 and gcd(int(top), int(bottom)) == 1


class _Builder:
    def __init__(self, spec: Spec, numbers: Numbers, outline: list[_Sketch], rng: Random) -> None:
        self._spec, self._numbers, self._outline, self._rng = spec, numbers, outline, rng
        self._fault = Fault(spec.error_step)
        self._previous: list[_Operand] = []

    def build(self) -> tuple[Exercise, Fault] | None:
        stack: list[_Operand] = []
        parts: dict[str, Formula] = {}
        for index, sketch in enumerate(self._outline):
            taken = [stack.pop() for _ in range(sketch.pops)][::-1]
            # With two earlier results and no error, there is nothing to draw afresh.
            is_fixed = sketch.pops == 2 and index != self._spec.error_step
            tries = range(1 if is_fixed else _TRIES_A_STEP)
            made = next(filter(None, (self._operate(index, sketch, taken) for _ in tries)), None)
            if made is None:
                return None
            if sketch.named:
                letter = _LETTERS[len(parts)]
                parts[letter], made = self._written(made), made._replace(expr=Symbol(letter))
            stack.append(made)
        parts[VALUE] = self._written(stack[0])
        working_shown = [sketch.shows_working for sketch in self._outline]
        return Exercise(self._numbers, parts, working_shown), self._fault

    def _operate(self, index: int, sketch: _Sketch, taken: list[_Operand]) -> _Operand | None:
        operator, spec = sketch.operator, self._spec
        a, b = operands = self._operands(sketch, taken)
        try:
            right = calculate(operator, a.right, b.right)
            if not self._is_tidy(right, operator):
                return None
            alike = (a.right, b.right) == (a.wrong, b.wrong)
            wrong = right if alike else calculate(operator, a.wrong, b.wrong)
            if operator == "÷" and any(map(_only_rewrites, (a.right, a.wrong), (b.right, b.wrong))):
                return None
            if spec.error_type in REGROUPINGS:
                if index == spec.error_step + 1:
                    wrong = self._regrouped(sketch, operands)
            elif index == spec.error_step and spec.error_type == MISCOPY:
                wrong = self._miscopied(operator, operands)
            elif index == spec.error_step:
                wrong = self._slip(sketch, a.right, b.right)
        except (Redraw, Unknown):
            return None
        # A regrouping shows only in the step after it.
        parts_here = index == spec.error_step + (spec.error_type in REGROUPINGS)
        astray = parts_here or not alike
        if not self._is_tidy(wrong, operator) or (astray and wrong == right):
            return None
        self._previous = operands
        return _Operand(operation(operator, self._written(a), self._written(b)), right, wrong)

    def _written(self, operand: _Operand) -> Formula:
        return operand.expr or number(operand.right, as_decimal=self._numbers == "decimals")

    def _slip(self, sketch: _Sketch, a: Exact, b: Exact) -> Exact:
        slips = SLIPS[self._spec.error_type](sketch.operator, a, b)
        if not slips:
            raise Redraw("error_does_not_apply")
        result, line = self._rng.choice(slips)
        self._fault = Fault(self._spec.error_step, result, line)
        return result

    def _miscopied(self, operator: Operator, operands: list[_Operand]) -> Exact:
        given = [place for place, own in enumerate(operands) if own.expr is None]
        if not given:
            raise Redraw("error_does_not_apply")
        place, values = self._rng.choice(given), [own.right for own in operands]
        value = values[place]
        below = 10 ** places(value) if self._numbers == "decimals" else value.denominator
        digits = int(value * below)
        tops = [size * digits // abs(digits) for size in miscopies(abs(digits))]
        tops += [-digits] * (3 if self._numbers != "divisibility" else 0)
        copy = values[place] = exact(Fraction(self._rng.choice(tops or [digits]), below))
        is_alike = self._numbers == "decimals" or copy.denominator == below
        if not is_alike or (operator == "÷" and _only_rewrites(*values)):
            raise Redraw("untidy_numbers")
        written = self._written(_Operand(None, copy, copy))
        self._fault = Fault(self._spec.error_step, miscopy=(place + 1, written))
        return calculate(operator, *values)

    def _regrouped(self, sketch: _Sketch, operands: list[_Operand]) -> Exact:
        sides = [number(operand.right) for operand in operands]
        inner = self._outline[self._spec.error_step].operator
        sides[sketch.place - 1] = operation(inner, *[number(own.right) for own in self._previous])
        outer, place = regroup(operation(sketch.operator, *sides), sketch.place)
        values = [Calculator({}).value(operand) for operand in outer.operands]
        if not self._is_tidy(values[place - 1], sketch.operator):
            raise Redraw("untidy_numbers")
        return calculate(outer.operator, *values)

    def _operands(self, sketch: _Sketch, taken: list[_Operand]) -> list[_Operand]:
        rng, operator = self._rng, sketch.operator
        if len(taken) == 2:
            return taken
        fresh: list[Exact]
        if operator in ("gcd", "lcm"):
            common = rng.randint(2, 12 if operator == "gcd" else 5)
            fresh = [common * n for n in rng.sample(range(2, 8 if common < 9 else 6), 2)]
        elif operator == "^":
            base = self._literal(small=True)
            fresh = [base, rng.choice((2, 2, 3, 4) if -5 < base < 5 and not taken else (2, 2, 3))]
        elif operator == "mod":
            fresh = [rng.randint(15, 99), rng.randint(3, 13)]
        elif operator == "÷" and self._numbers != "fractions":
            divisor = self._literal(small=True)
            fresh = [divisor * self._literal(small=True), divisor]
            if taken and sketch.place == 2:
                fresh[0] = taken[0].right * taken[0].wrong * rng.randint(1, 3)
                fresh[0] /= Fraction(rng.choice((1, taken[0].right, 2, 3, 4)))
        else:
            fresh = [self._literal(small=operator == "*") for _ in range(2)]
        if not self._is_tidy(fresh[0], operator):
            fresh[0] = self._literal(small=False)
        operands = [_Operand(None, value, value) for value in fresh]
        if taken:
            operands[sketch.place - 1] = taken[0]
        return operands

    def _literal(self, *, small: bool) -> Exact:
        rng = self._rng
        size: Exact = rng.randint(2, 9 if small else rng.choice((12, 30, 60)))
        if self._numbers == "fractions":
            bottom = rng.choice(_DENOMINATORS)
            is_whole = rng.random() >= 0.9
            size = size % 4 + 2 if is_whole else Fraction(rng.randint(1, bottom + 2), bottom)
        elif self._numbers == "decimals" and rng.random() < 0.8:
            digits = rng.randint(2, 25 if small else 199)
            size = Fraction(digits, 100 if not small and rng.random() < 0.3 else 10)
        size = 2 if size == 1 else size
        negative = self._numbers != "divisibility" and rng.random() < NEGATIVE_RATE
        return -size if negative else size

    def _is_tidy(self, value: Exact, operator: Operator) -> bool:
        """Nor may it be 0, which ends all that went before, or 1, which makes a step idle."""
        top, bottom = abs(value.numerator), value.denominator
        if top == 0 or (top == bottom and operator != "mod"):
            return False
        if self._numbers == "fractions":
            return bottom <= _LARGEST_DENOMINATOR and top <= 99
        finest = 1000 if self._numbers == "decimals" else 1
        return finest % bottom == 0 and top <= _LARGEST[self._numbers] * bottom
