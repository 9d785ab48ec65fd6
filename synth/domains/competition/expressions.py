"""A calculation that is written once, and gives its value, its LaTeX and its SMT-LIB term."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from synth.core.errors import Redraw
from synth.formulas import reals
from synth.formulas.numerals import exact
from synth.formulas.reals import formula_of, latex
from synth.formulas.tree import Formula, Operation, Relation, Symbol, Unknown, operation
from synth.formulas.values import OF_INTEGERS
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
# The result is an angle in degrees if an operand is.
_KEEP_DEGREES = ("+", "-", "*", "neg", "abs", "rem")
# Stands on both sides of a result's constant, in place of its calculation.
WORK = "\ue002"


def _infix(operator: str) -> "Callable[[Expr, Operand], Expr]":
    of_integers = OF_INTEGERS.get(operator.replace("distinct", "≠"))
    keeps_degrees = operator in _KEEP_DEGREES

    def method(left: "Expr", operand: "Operand") -> "Expr":
        right = operand if isinstance(operand, Expr) else expr(operand)
        if of_integers and type(left.value) is type(right.value) is int:
            in_degrees = keeps_degrees and (left.in_degrees or right.in_degrees)
            return Expr(of_integers(left.value, right.value), operator, (left, right), in_degrees)
        return apply(operator, left, right)

    return method


def _reflected(operator: str) -> "Callable[[Expr, Operand], Expr]":
    method = _infix(operator)
    return lambda right, left: method(expr(left), right)


class Expr:
    """A number or a statement. In an f-string it is its LaTeX, with values in place of names."""

    # While the problem is stated, a result that is carried in has a letter and no value.
    letter = ""
    _depth = 0

    def __init__(
        self,
        value: Any,
        operator: str = "",
        operands: "tuple[Expr, ...]" = (),
        in_degrees: bool = False,
    ) -> None:
        self.value, self.operator, self.operands = value, operator, operands
        self.in_degrees = in_degrees

    __add__, __radd__ = _infix("+"), _reflected("+")
    __sub__, __rsub__ = _infix("-"), _reflected("-")
    __mul__, __rmul__ = _infix("*"), _reflected("*")
    __truediv__, __rtruediv__ = _infix("/"), _reflected("/")
    __pow__, __rpow__ = _infix("pow"), _reflected("pow")
    __mod__, __and__, __or__ = _infix("rem"), _infix("and"), _infix("or")
    __lt__, __le__, __gt__, __ge__ = _infix("<"), _infix("<="), _infix(">"), _infix(">=")
    __eq__, __ne__ = _infix("="), _infix("distinct")  # type: ignore[assignment]

    def __floordiv__(self, other: "Operand") -> "Expr":
        return apply("floor", self / other)

    def __neg__(self) -> "Expr":
        return apply("neg", self)

    def __abs__(self) -> "Expr":
        return apply("abs", self)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __index__(self) -> int:
        if not self.is_whole:
            raise Redraw("not_whole")
        return int(self.value)

    def __format__(self, spec: str) -> str:
        if type(self.value) is int and self.operator in ("", "quiet") and not self.in_degrees:
            return self.letter or str(self.value)
        return latex(self.formula())

    @property
    def is_whole(self) -> bool:
        return type(self.value) is int

    @property
    def work(self) -> str:
        """The calculation down to its value, as in `3^2 + 4^2 = 9 + 16 = 25`."""
        return worked_out(self)

    def formula(self, worked_to: int = 0) -> Formula:
        """With each part that is at most so many operations deep shown as its value."""
        if self.letter:
            return Symbol(self.letter)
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


Operand = Expr | int | Fraction


class Quantity(Expr):
    """A given or a result. `name` is its noun phrase, and `constant` is for terms."""

    def __init__(self, name: str, constant: str, source: Expr, *, is_result: bool = False) -> None:
        super().__init__(source.value, in_degrees=source.in_degrees)
        self.name, self.constant, self.source = name, constant, source
        self.is_result, self.is_shown = is_result, False

    @property
    def work(self) -> str:
        """A mark for the sheet to fill in, since most runs of a family are thrown away."""
        self.is_shown = True
        return f"{WORK}{self.constant}{WORK}" if self.is_result else f"{self}"

    def term(self) -> str:
        return self.constant


def worked_out(calculation: Expr) -> str:
    stages = 0, *range(1, calculation.depth())[-_MOST_STAGES:]
    texts = [latex(calculation.formula(own)) for own in stages]
    texts.append(f"{quiet(calculation)}")
    # To move the sign out of a fraction is no stage of its own.
    return " = ".join({own.replace(r"\frac{-", r"-\frac{"): own for own in texts}.values())


def _without_minus(term: Formula) -> Formula | None:
    """For a term that starts with a negative number, since nobody writes `+ (-4) × 3`."""
    if not isinstance(term, Operation):
        return None
    first, *rest = term.operands
    if term.operator == "*" and (size := _without_minus(first)):
        return operation("*", size, *rest)
    return first if term.operator == "neg" else None


def expr(operand: Operand) -> Expr:
    return operand if isinstance(operand, Expr) else Expr(exact(operand))


def apply(operator: str, *operands: Operand) -> Expr:
    """An operator, or any function of verifiers/theorems.py. Where it is undefined, draws again."""
    own = tuple(map(expr, operands))
    try:
        value = applied(_IN_A_TERM.get(operator, operator), [operand.value for operand in own])
    except Unknown:
        raise Redraw("undefined") from None
    if operator in _KEEP_DEGREES:
        in_degrees = own[0].in_degrees or own[-1].in_degrees
    elif operator in ("/", "÷"):
        in_degrees = own[0].in_degrees and not own[1].in_degrees
    else:
        in_degrees = operator.startswith("a") and operator.endswith("_degrees")
    return Expr(value, operator, own, in_degrees)


def quiet(operand: Operand) -> Expr:
    """Shown as its value, as `n - 1` is in "the other 7"."""
    own = expr(operand)
    return Expr(own.value, "quiet", (own,), own.in_degrees)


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
# `if_else(statement, a, b)` is shown as the value that it picks.
if_else, divided = (partial(apply, name) for name in ("ite", "÷"))
sqrt, root, log = (partial(apply, name) for name in ("sqrt", "root", "log"))
factorial, binom = (partial(apply, name) for name in ("factorial", "binom"))
gcd, lcm, floor, ceil = (partial(apply, name) for name in ("gcd", "lcm", "floor", "ceil"))
least, greatest = (partial(apply, name) for name in ("min", "max"))
sin, cos, tan = (partial(_of_an_angle, name) for name in ("sin", "cos", "tan"))
