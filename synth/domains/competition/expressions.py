"""A calculation that is written once, and gives its value, its LaTeX and its SMT-LIB term."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from synth.core.errors import Redraw
from synth.formulas import reals
from synth.formulas.reals import Real, formula_of, latex
from synth.formulas.tree import Formula, Operation, Relation, Symbol, Unknown, operation
from synth.verifiers.exact import applied, real_term
from synth.verifiers.theorems import NOTATION

# The formula tree's operator for each one of a term. Any other is shown as its value.
_SHOWN: dict[str, Any] = NOTATION | {own: own for own in ("+", "-", "*", "/", "abs")}
_SHOWN |= {f"{name}_degrees": name for name in NOTATION} | {"neg": "neg", "÷": "÷"}
_SIGNS: dict[str, Any] = {own: own for own in ("=", "<", "<=", ">", ">=")} | {"distinct": "≠"}
_IN_A_TERM = {"neg": "-", "÷": "/"}
# a + b - c is worked out in one go, and so are a × b × c and ⌊a/b⌋.
_RUNS = {"+": "+-", "-": "+-", "*": "*", "floor": "/", "ceil": "/"}
_MOST_STAGES = 2


class Expr:
    """A number or a statement. In an f-string it is its LaTeX, with values in place of names."""

    def __init__(self, value: Any, operator: str = "", operands: "tuple[Expr, ...]" = ()) -> None:
        self.value, self.operator, self.operands = value, operator, operands
        self.in_degrees, self._depth = False, 0

    def __add__(self, other: "Operand") -> "Expr":
        return apply("+", self, other)

    def __radd__(self, other: "Operand") -> "Expr":
        return apply("+", other, self)

    def __sub__(self, other: "Operand") -> "Expr":
        return apply("-", self, other)

    def __rsub__(self, other: "Operand") -> "Expr":
        return apply("-", other, self)

    def __mul__(self, other: "Operand") -> "Expr":
        return apply("*", self, other)

    def __rmul__(self, other: "Operand") -> "Expr":
        return apply("*", other, self)

    def __truediv__(self, other: "Operand") -> "Expr":
        return apply("/", self, other)

    def __rtruediv__(self, other: "Operand") -> "Expr":
        return apply("/", other, self)

    def __floordiv__(self, other: "Operand") -> "Expr":
        return apply("floor", self / other)

    def __mod__(self, other: "Operand") -> "Expr":
        return apply("rem", self, other)

    def __pow__(self, other: "Operand") -> "Expr":
        return apply("pow", self, other)

    def __rpow__(self, other: "Operand") -> "Expr":
        return apply("pow", other, self)

    def __neg__(self) -> "Expr":
        return apply("neg", self)

    def __abs__(self) -> "Expr":
        return apply("abs", self)

    def __eq__(self, other: "Operand") -> "Expr":  # type: ignore[override]
        return apply("=", self, other)

    def __ne__(self, other: "Operand") -> "Expr":  # type: ignore[override]
        return apply("distinct", self, other)

    def __lt__(self, other: "Operand") -> "Expr":
        return apply("<", self, other)

    def __le__(self, other: "Operand") -> "Expr":
        return apply("<=", self, other)

    def __gt__(self, other: "Operand") -> "Expr":
        return apply(">", self, other)

    def __ge__(self, other: "Operand") -> "Expr":
        return apply(">=", self, other)

    def __and__(self, other: "Expr") -> "Expr":
        return apply("and", self, other)

    def __or__(self, other: "Expr") -> "Expr":
        return apply("or", self, other)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __index__(self) -> int:
        if not self.is_whole:
            raise Redraw("not_whole")
        return int(self.value)

    def __format__(self, spec: str) -> str:
        return latex(self.formula())

    @property
    def is_whole(self) -> bool:
        return type(self.value) is int

    @property
    def work(self) -> str:
        """The calculation down to its value, as in `3^2 + 4^2 = 9 + 16 = 25`."""
        return worked_out(self, self)

    def formula(self, worked_to: int = 0) -> Formula:
        """With each part that is at most so many operations deep shown as its value."""
        is_shown = self.operator in _SHOWN or self.operator in _SIGNS
        if not is_shown or (worked_to and self.depth() <= worked_to):
            value = formula_of(self.value)
            return operation("°", value) if self.in_degrees else value
        operands = [operand.formula(worked_to) for operand in self.operands]
        if self.operator in _SIGNS:
            return Relation((_SIGNS[self.operator],), tuple(operands))
        if self.operator == "+" and (size := _without_minus(operands[1])):
            return operation("-", operands[0], size)
        return operation(_SHOWN[self.operator], *operands)

    def depth(self) -> int:
        if not self._depth and self.operator in _SHOWN:
            first, *others = self.operands
            runs_on = first.operator and first.operator in _RUNS.get(self.operator, "")
            self._depth = max([first.depth() + (not runs_on), *[own.depth() + 1 for own in others]])
        return self._depth

    def term(self) -> str:
        if not self.operator:
            return real_term(self.value)
        terms = [operand.term() for operand in self.operands]
        if self.operator == "quiet":
            return terms[0]
        if self.operator == "pow" and terms[1] in ("2.0", "3.0"):
            # Z3 can solve an equation that has a product, and knows no theorem.
            return f"(* {' '.join(terms[:1] * self.operands[1].value)})"
        return f"({_IN_A_TERM.get(self.operator, self.operator)} {' '.join(terms)})"

    def quantities(self) -> "Iterator[Quantity]":
        for operand in self.operands:
            yield from operand.quantities()


Operand = Expr | int | Fraction


class Quantity(Expr):
    """A given or a result. `name` is its noun phrase, and `constant` is for terms."""

    def __init__(self, name: str, constant: str, value: Real, source: Expr | None = None) -> None:
        super().__init__(value)
        self.name, self.constant, self.source = name, constant, source
        # While the problem is stated, a result that is carried in has a letter and no value.
        self.letter = ""
        # The calculation as the solution has shown it, if it has.
        self.shown_work = ""

    @property
    def work(self) -> str:
        calculation = self if self.source is None else self.source
        self.shown_work = self.shown_work or worked_out(calculation, self)
        return self.shown_work

    def formula(self, worked_to: int = 0) -> Formula:
        return Symbol(self.letter) if self.letter else super().formula()

    def term(self) -> str:
        return self.constant

    def quantities(self) -> "Iterator[Quantity]":
        yield self


def worked_out(calculation: Expr, result: Expr) -> str:
    depth = calculation.depth()
    stages = [calculation.formula(own) for own in (0, *range(1, depth)[-_MOST_STAGES:])]
    value = formula_of(result.value)
    stages.append(operation("°", value) if result.in_degrees else value)
    # To move the sign out of a fraction is no stage of its own.
    shown = {own.replace(r"\frac{-", r"-\frac{"): own for own in map(latex, stages)}
    return " = ".join(shown.values())


def _without_minus(term: Formula) -> Formula | None:
    """For a term that starts with a negative number, since nobody writes `+ (-4) × 3`."""
    if not isinstance(term, Operation):
        return None
    first, *rest = term.operands
    if term.operator == "*" and (size := _without_minus(first)):
        return operation("*", size, *rest)
    return first if term.operator == "neg" else None


def expr(operand: Operand) -> Expr:
    if isinstance(operand, Expr):
        return operand
    return Expr(operand.numerator if operand.denominator == 1 else operand)


def apply(operator: str, *operands: Operand) -> Expr:
    """An operator, or any function of verifiers/theorems.py. Where it is undefined, draws again."""
    own = tuple(map(expr, operands))
    values = [operand.value for operand in own]
    try:
        is_quiet = operator == "quiet"
        value = values[0] if is_quiet else applied(_IN_A_TERM.get(operator, operator), values)
    except Unknown:
        raise Redraw("undefined") from None
    made = Expr(value, operator, own)
    if operator.endswith("_degrees"):
        made.in_degrees = operator.startswith("a")
    elif operator in ("+", "-", "*", "neg", "abs", "quiet", "rem"):
        made.in_degrees = any(operand.in_degrees for operand in own)
    elif operator in ("/", "÷"):
        made.in_degrees = own[0].in_degrees and not own[1].in_degrees
    return made


def degrees(size: Operand) -> Expr:
    """An angle, whose value is its number of degrees."""
    angle = quiet(size) if isinstance(size, Expr) else expr(size)
    angle.in_degrees = True
    return angle


def total(terms: Iterable[Operand]) -> Expr:
    return reduce(Expr.__add__, map(expr, terms))


def product(factors: Iterable[Operand]) -> Expr:
    return reduce(Expr.__mul__, map(expr, factors))


def _of_an_angle(name: str, angle: Expr) -> Expr:
    return apply(f"{name}_degrees" if angle.in_degrees else name, angle)


PI = Expr(reals.PI)
# `quiet(n - 1)` is shown as its value, and `if_else(statement, a, b)` as the value that it picks.
quiet, if_else, divided = (partial(apply, name) for name in ("quiet", "ite", "÷"))
sqrt, root, log = (partial(apply, name) for name in ("sqrt", "root", "log"))
factorial, binom = (partial(apply, name) for name in ("factorial", "binom"))
gcd, lcm, floor, ceil = (partial(apply, name) for name in ("gcd", "lcm", "floor", "ceil"))
least, greatest = (partial(apply, name) for name in ("min", "max"))
sin, cos, tan = (partial(_of_an_angle, name) for name in ("sin", "cos", "tan"))
