"""The check `exact`: terms may hold `pi` and the functions of `theorems.py`, which Z3 lacks.

Each equation that forces a constant's value gives it that value, and what is then known is worked
out exactly. Z3 gets the conditions that are left, such as an equation still to be solved.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from synth.formulas.numerals import numeral_value
from synth.formulas.reals import PI, Real, Surd, bits, calculate
from synth.formulas.tree import Unknown
from synth.formulas.values import COMPARISONS, OF_INTEGERS, SMALL
from synth.verifiers.formal import Formal, number_term
from synth.verifiers.theorems import THEOREMS, instance

# A constant's name, a value, or an operator with its operands.
Node = Any
Values = Mapping[str, Real]

# Any value can then be written as a term.
MAX_BITS = 2000

# A list that holds no other comes as one token, since most come again: `(= a 2.0)`.
_TOKEN = re.compile(r"\([^()]+\)|[()]|[^\s()]+")
_NUMERAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_LITERALS = {"true": True, "false": False, "pi": PI}
_COMPARISONS = COMPARISONS | {"distinct": COMPARISONS["≠"]}


class _Facts(NamedTuple):
    """The parts of a term: the values that it states outright, and all else."""

    stated: list[tuple[str, Real]]
    others: list[Node]


class Evaluation:
    """Questions about one problem. `ask` gives Z3's answer for terms that it can read."""

    def __init__(self, formal: Formal, ask: Callable[[tuple[str, ...]], str]) -> None:
        self._ask, self._formal, self._premises = ask, formal, frozenset(formal.premises)
        # Terms whose values are worth a try. Nothing is assumed of them.
        self._guesses = [
            [*formal.premises, *terms] for terms in (formal.claims, [formal.countermodel or "true"])
        ]

    @cached_property
    def _premised(self) -> tuple[list[Node] | None, Values]:
        """What the premises leave open and what they force, which several questions need."""
        values: dict[str, Real] = {}
        return _assumed([*self._formal.background, *self._formal.premises], [], values), values

    def also_try(self, terms: Sequence[str]) -> None:
        self._guesses.append([*terms])

    def answer(self, terms: Sequence[str]) -> str:
        """ "sat", "unsat" or "unknown"."""
        values: dict[str, Real] = {}
        if len(terms) < len(self._premises) or not self._premises.issubset(terms):
            facts = _assumed([*self._formal.background, *terms], [], values)
        elif (facts := self._premised[0]) is not None:
            values |= self._premised[1]
            facts = _assumed([own for own in terms if own not in self._premises], facts, values)
        while facts:
            tries = (stated_values(guess) | values for guess in self._guesses)
            if any(all(_value(fact, own) is True for fact in facts) for own in tries):
                return "sat"
            conditions = tuple(filter(None, [_for_z3(fact, values) for fact in facts]))
            if not (forced := self._forced(facts, values, conditions)):
                verdict = self._ask(conditions)
                # Values that fit some of the facts need not fit the others.
                return "unknown" if verdict == "sat" and len(conditions) < len(facts) else verdict
            values |= forced
            facts = _propagated(facts, values)
        return "unsat" if facts is None else "sat"

    def _forced(self, facts: list[Node], values: Values, conditions: tuple[str, ...]) -> Values:
        """A value that is denied, if the conditions allow no other."""
        denied = [own[1] for own in facts if type(own) is tuple and own[:-1] == ("not",)]
        for name, value in [pair for own in denied for pair in _sorted_out(own).stated]:
            if name not in values and not isinstance(value, Surd):
                other = f"(distinct {name} {number_term(value)})"
                if self._ask((*conditions, other)) == "unsat":
                    return {name: value}
        return {}


def stated_values(terms: Iterable[str]) -> dict[str, Real]:
    """What terms such as `(and (= a 2.0) (= b (* 3.0 pi)))` say of each constant."""
    return dict([pair for term in terms for pair in _facts(term).stated])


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
    if operator in OF_INTEGERS and len(operands) == 2:
        a, b = operands
        if type(a) is type(b) is int and abs(a) + abs(b) < SMALL:
            return OF_INTEGERS[operator](a, b)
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
        result = operands[0]
        for operand in operands[1:]:
            result = _bounded(calculate(operator, result, operand))
        return result
    if operator in _COMPARISONS and len(operands) == 2:
        return _COMPARISONS[operator](*operands)
    raise Unknown("is undefined")


def _bounded(value: Real) -> Real:
    if bits(value) > MAX_BITS:
        raise Unknown("is too large to work out")
    return value


@lru_cache(maxsize=4096)
def _atom(token: str) -> Node:
    if token[0] == "(":
        return tuple(map(_atom, token[1:-1].split()))
    return numeral_value(token) if _NUMERAL.fullmatch(token) else _LITERALS.get(token, token)


def _conjuncts(node: Node) -> list[Node]:
    if type(node) is not tuple or node[0] != "and":
        return [node]
    return [part for own in node[1:] for part in _conjuncts(own)]


@lru_cache(maxsize=2048)
def _facts(term: str) -> _Facts:
    return _sorted_out(parsed(term))


def _sorted_out(node: Node) -> _Facts:
    facts = _Facts([], [])
    for fact in _conjuncts(node):
        value = _value(fact[2], {}) if _definition(fact) else None
        if value is None or type(value) is bool:
            facts.others.append(fact)
        else:
            facts.stated.append((fact[1], value))
    return facts


def _definition(fact: Node) -> bool:
    return type(fact) is tuple and len(fact) == 3 and fact[0] == "=" and type(fact[1]) is str


def _value(node: Node, values: Values) -> Any:
    try:
        return value_of(node, values)
    except Unknown:
        return None


def _assumed(terms: Sequence[str], left: list[Node], values: dict[str, Real]) -> list[Node] | None:
    """As `_propagated`, for these terms beside the facts that were `left` open."""
    facts = [*left]
    for stated, others in map(_facts, terms):
        facts += others
        for name, value in stated:
            if values.setdefault(name, value) != value:
                return None
    return _propagated(facts, values)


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
