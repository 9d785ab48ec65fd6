"""The check `exact`: terms may hold `pi` and the functions of `theorems.py`, which Z3 lacks.

Each equation that forces a constant's value gives it that value, and what is then known is worked
out exactly. Z3 gets the conditions that are left, such as an equation still to be solved.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

from synth.formulas.numerals import numeral_value
from synth.formulas.reals import PI, Real, Surd, bits, calculate
from synth.formulas.tree import Unknown
from synth.formulas.values import ARITHMETIC, COMPARISONS
from synth.verifiers.formal import Formal, number_term
from synth.verifiers.theorems import THEOREMS, instance

# A constant's name, a value, or an operator with its operands.
Node = Any
Values = Mapping[str, Real]

# Any value can then be written as a term.
MAX_BITS = 2000

_TOKEN = re.compile(r"[()]|[^\s()]+")
_NUMERAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_LITERALS = {"true": True, "false": False, "pi": PI}
_COMPARISONS = COMPARISONS | {"distinct": COMPARISONS["≠"]}
_OF_INTEGERS = _COMPARISONS | {name: ARITHMETIC[name] for name in "+-*"}
_SMALL = 2**64


class Evaluation:
    """Questions about one problem. `ask` gives Z3's answer for terms that it can read."""

    def __init__(self, formal: Formal, ask: Callable[[tuple[str, ...]], str]) -> None:
        self._ask, self._background = ask, formal.background
        # Values that are worth a try. Nothing is assumed of them.
        self._guesses = [
            stated_values([*formal.premises, *terms])
            for terms in (formal.claims, [formal.countermodel or "true"])
        ]

    def also_try(self, terms: Sequence[str]) -> None:
        self._guesses.append(stated_values(terms))

    def answer(self, terms: Sequence[str]) -> str:
        """ "sat", "unsat" or "unknown"."""
        facts = [fact for term in (*self._background, *terms) for fact in _facts(term)]
        values: dict[str, Real] = {}
        while True:
            if (left := _propagated(facts, values)) is None:
                return "unsat"
            facts = left
            tries = ({**guess, **values} for guess in self._guesses)
            if not facts or any(all(_holds(fact, own) for fact in facts) for own in tries):
                return "sat"
            conditions = tuple(filter(None, [_for_z3(fact, values) for fact in facts]))
            if not (forced := self._forced(facts, values, conditions)):
                verdict = self._ask(conditions)
                # Values that fit some of the facts need not fit the others.
                return "unknown" if verdict == "sat" and len(conditions) < len(facts) else verdict
            values |= forced

    def _forced(self, facts: list[Node], values: Values, conditions: tuple[str, ...]) -> Values:
        """A value that is denied, if the conditions allow no other."""
        denied = [own[1] for own in facts if _is(own, "not") and len(own) == 2]
        for name, value in _stated(part for own in denied for part in _conjuncts(own)):
            if name not in values and not isinstance(value, Surd):
                other = f"(distinct {name} {number_term(value)})"
                if self._ask((*conditions, other)) == "unsat":
                    return {name: value}
        return {}


def stated_values(terms: Iterable[str]) -> dict[str, Real]:
    """What terms such as `(and (= a 2.0) (= b (* 3.0 pi)))` say of each constant."""
    return dict(pair for term in terms for pair in _stated_in(term))


def real_term(value: Real) -> str:
    if not isinstance(value, Surd):
        return number_term(value)
    products = []
    for (radicand, power), factor in value.terms:
        factors = [f"(sqrt {radicand}.0)"] * (radicand > 1) + ["pi"] * power
        factors = [number_term(factor)] * (factor != 1 or not factors) + factors
        product = f"(* {' '.join(factors)})" if factors[1:] else factors[0]
        products.append(product if power >= 0 else f"(/ {product}{' pi' * -power})")
    return f"(+ {' '.join(products)})" if products[1:] else products[0]


# The two chains of a pair, and the questions about them, share their terms.
@lru_cache(maxsize=2048)
def parsed(term: str) -> Node:
    """Of a term that has passed `check_form`."""
    stack: list[list[Node]] = [[]]
    for token in _TOKEN.findall(term):
        if token == "(":
            stack.append([])
        elif token == ")":
            closed = tuple(stack.pop())
            stack[-1].append(closed)
        else:
            stack[-1].append(_atom(token))
    return stack[0][0]


def value_of(node: Node, values: Values) -> Any:
    """A number or a truth value. Raises `Unknown`."""
    if type(node) is str:
        if node not in values:
            raise Unknown("has a constant with no value")
        return values[node]
    if type(node) is not tuple:
        return node
    if len(node) == 3:  # Most are, and this spares them a loop.
        return applied(node[0], (value_of(node[1], values), value_of(node[2], values)))
    return applied(node[0], [value_of(operand, values) for operand in node[1:]])


def applied(operator: str, operands: Sequence[Any]) -> Any:
    if operator in _OF_INTEGERS and len(operands) == 2:
        # Nearly all operations are on small integers, and need none of the care below.
        a, b = operands
        if type(a) is type(b) is int and abs(a) + abs(b) < _SMALL:
            return _OF_INTEGERS[operator](a, b)
    if operands and bool not in map(type, operands):
        return _of_numbers(operator, operands)
    kinds = [type(own) is bool for own in operands]
    if operator in ("and", "or", "not") and all(kinds) and operands:
        if operator != "not" or len(operands) == 1:
            return {"and": all(operands), "or": any(operands), "not": not operands[0]}[operator]
    elif operator == "ite" and kinds == [True, False, False]:
        return operands[1] if operands[0] else operands[2]
    raise Unknown("is undefined")


def _of_numbers(operator: str, operands: Sequence[Real]) -> Real | bool:
    if operator in THEOREMS:
        return _bounded(instance(operator, *operands))
    if len(operands) == 1 and operator in ("-", "abs"):
        return calculate("neg" if operator == "-" else "abs", *operands)
    if len(operands) > 1 and operator in ("+", "-", "*", "/"):
        return reduce(lambda a, b: _bounded(calculate(operator, a, b)), operands)
    if operator in _COMPARISONS and len(operands) == 2:
        return _COMPARISONS[operator](*operands)
    raise Unknown("is undefined")


def _bounded(value: Real) -> Real:
    if bits(value) > MAX_BITS:
        raise Unknown("is too large to work out")
    return value


@lru_cache(maxsize=4096)
def _atom(token: str) -> Node:
    return numeral_value(token) if _NUMERAL.fullmatch(token) else _LITERALS.get(token, token)


def _is(node: Node, operator: str) -> bool:
    return type(node) is tuple and node[0] == operator


def _conjuncts(node: Node) -> list[Node]:
    return [part for own in node[1:] for part in _conjuncts(own)] if _is(node, "and") else [node]


@lru_cache(maxsize=2048)
def _facts(term: str) -> list[Node]:
    return _conjuncts(parsed(term))


def _definition(fact: Node) -> bool:
    return _is(fact, "=") and len(fact) == 3 and type(fact[1]) is str


def _stated(facts: Iterable[Node]) -> Iterator[tuple[str, Real]]:
    for _, name, definition in filter(_definition, facts):
        if (value := _value(definition, {})) is not None and type(value) is not bool:
            yield name, value


@lru_cache(maxsize=2048)
def _stated_in(term: str) -> list[tuple[str, Real]]:
    return list(_stated(_facts(term)))


def _value(node: Node, values: Values) -> Any:
    try:
        return value_of(node, values)
    except Unknown:
        return None


def _holds(fact: Node, values: Values) -> bool:
    return _value(fact, values) is True


def _propagated(facts: list[Node], values: dict[str, Real]) -> list[Node] | None:
    """Adds the forced values, and returns the facts that stay open. None if one is false."""
    while True:
        left, known = [], len(values)
        for fact in facts:
            defines = _definition(fact) and fact[1] not in values
            value = _value(fact[2] if defines else fact, values)
            if value is None or defines == (type(value) is bool):
                left.append(fact)
            elif defines:
                values[fact[1]] = value
            elif not value:
                return None
        if not left or len(values) == known:
            return left
        facts = left


def _for_z3(node: Node, values: Values) -> str | None:
    """With what is known worked out. None if an irrational number or a theorem is left in it."""
    if (value := _value(node, values)) is not None:
        if isinstance(value, Surd):
            return None
        return str(value).lower() if type(value) is bool else number_term(value)
    if type(node) is str:
        return node
    operands = [] if node[0] in THEOREMS else [_for_z3(own, values) for own in node[1:]]
    is_readable = operands and None not in operands
    return f"({node[0]} {' '.join(map(str, operands))})" if is_readable else None
