"""Formulas as quotients of polynomials, of a size at which no question about them takes long."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from synth.formulas.numerals import Exact, exact
from synth.formulas.tree import Formula, Operation, Relation, Symbol, Unknown, letters, operation
from synth.formulas.values import bits, evaluate

# One of SymPy's sparse polynomials: a mapping from the exponents of a term to its coefficient.
Polynomial = Any

_MOST_LETTERS, _MOST_TERMS, _MOST_DEGREE, _MOST_BITS = 6, 60, 12, 200
# π is a root of no polynomial, so it may stand as a letter.
_CONSTANTS = {"i", "e", "∞"}


def gap(relation: Relation, names: Iterable[str] = ()) -> Polynomial | None:
    """The numerator of its first side less its last, in its own letters or in those named."""
    return numerator(operation("-", relation.operands[0], relation.operands[-1]), names)


def numerator(formula: Formula, names: Iterable[str] = ()) -> Polynomial | None:
    found = _in_letters(formula, tuple(names or letters(formula)))
    return found and found[0]


def polynomial(formula: Formula, names: Iterable[str]) -> Polynomial | None:
    """None also for a formula that divides by a letter."""
    found = _in_letters(formula, tuple(names))
    return found[0] if found and found[1] == 1 else None


def degree(own: Polynomial) -> int:
    return max(map(sum, own), default=0)


def share_a_factor(one: Polynomial, other: Polynomial) -> bool:
    return not one.gcd(other).is_ground


def have_same_roots(one: Polynomial, other: Polynomial) -> bool:
    return bool(one.sqf_part().monic() == other.sqf_part().monic())


def is_near_miss(one: Polynomial, other: Polynomial) -> bool:
    """Whether half their terms agree."""
    agreeing = sum(other.get(term) == coefficient for term, coefficient in one.items())
    return 2 * agreeing >= max(len(one), len(other))


def is_rounded(one: Polynomial, other: Polynomial) -> bool:
    return all(abs(one[term] - other.get(term, 0)) * 50 < abs(one[term]) for term in one)


def rational_roots(own: Polynomial) -> list[Exact]:
    """Of a polynomial in one letter."""
    lines = (factor for factor, _ in own.factor_list()[1] if degree(factor) == 1)
    return sorted(_exact(-line.coeff(1) / line.LC) for line in lines)


def zeros(own: Polynomial) -> Iterator[dict[str, Exact]]:
    """Some points at which it is zero, found by fixing all its letters but one."""
    names = [str(name) for name in own.ring.symbols]
    for free in names:
        point: dict[str, Exact] = {n: 2 + 3 * at for at, n in enumerate(names) if n != free}
        fixed = [(own.ring.gens[names.index(name)], value) for name, value in point.items()]
        rest = own.evaluate(fixed) if fixed else own
        yield from (point | {free: root} for root in (rational_roots(rest) if rest else ()))


def is_combination(own: Polynomial, others: list[Polynomial]) -> bool:
    """Whether dividing by the others, or adding up multiples of them, leaves nothing."""
    basis: list[Polynomial] = []
    for other in others:
        if rest := other.rem(basis) if basis else other:
            basis.append(rest)
    return bool(basis) and not (own.rem(basis) and own.rem([other for other in others if other]))


def _exact(value: Any) -> Exact:
    return exact(Fraction(int(value.numerator), int(value.denominator)))


@lru_cache(maxsize=1024)
def _in_letters(formula: Formula, names: tuple[str, ...]) -> tuple[Polynomial, Polynomial] | None:
    if not 0 < len(names) <= _MOST_LETTERS or not {*letters(formula)} <= {*names} - _CONSTANTS:
        return None
    try:
        return _quotient(formula, _ring(names))
    except Unknown:
        return None


@lru_cache(maxsize=256)
def _ring(names: tuple[str, ...]) -> Any:
    import sympy

    return sympy.ring([sympy.Symbol(name) for name in names], sympy.QQ, "grlex")[0]


def _quotient(formula: Formula, ring: Any) -> tuple[Polynomial, Polynomial]:
    if isinstance(formula, Symbol):
        return ring.gens[[*map(str, ring.symbols)].index(formula.name)], ring.one
    if not isinstance(formula, Operation) or not letters(formula):
        if (value := evaluate(formula)) is None or bits(value) > _MOST_BITS:
            raise Unknown("is no fraction")
        return ring(ring.domain(value.numerator, value.denominator)), ring.one
    if formula.operator == "^":
        power = evaluate(formula.operands[1])
        if not isinstance(power, int) or abs(power) > _MOST_DEGREE:
            raise Unknown("has no small whole exponent")
        top, bottom = _quotient(formula.operands[0], ring)
        base = (top, bottom) if power > 0 else (bottom, top)
        return reduce(_product, [base] * abs(power), (ring.one, ring.one))
    parts = [_quotient(operand, ring) for operand in formula.operands]
    match formula.operator, parts:
        case "()" | "*" | "run", _:
            return reduce(_product, parts)
        case "neg", [(top, bottom)]:
            return -top, bottom
        case "/" | "÷", [first, (top, bottom)]:
            return _product(first, (bottom, top))
        case "+" | "-", [(a, b), (c, d)]:
            c = c if formula.operator == "+" else -c
            return _small(a + c, b) if b == d else _small(a * d + c * b, b * d)
    raise Unknown("is no quotient of polynomials")


def _product(one: tuple[Any, Any], other: tuple[Any, Any]) -> tuple[Polynomial, Polynomial]:
    return _small(one[0] * other[0], one[1] * other[1])


def _small(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    if not bottom:
        raise Unknown("is undefined")
    for own in top, bottom:
        widest = max((bits(_exact(value)) for value in own.values()), default=0)
        if len(own) > _MOST_TERMS or degree(own) > _MOST_DEGREE or widest > _MOST_BITS:
            raise Unknown("is too large to work out")
    return (top.quo_ground(bottom.LC), top.ring.one) if bottom.is_ground else (top, bottom)
