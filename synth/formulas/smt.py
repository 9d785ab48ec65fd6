"""A formula as an SMT-LIB term over the reals, without any simplifying."""

import re
from functools import lru_cache, reduce
from itertools import pairwise

from synth.formulas.numerals import decimal
from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    Relation,
    Symbol,
    Unknown,
    is_a,
    nodes,
    number,
    operation,
    rewritten,
)
from synth.formulas.values import bits, evaluate

MAX_EXPONENT = 40
MAX_TERM = 20_000
# gcd and lcm are spelt out over every candidate up to their smaller operand.
MAX_CANDIDATES = 60

_TERMS = {
    "+": "(+ {0} {1})",
    "mixed": "(+ {0} {1})",
    "-": "(- {0} {1})",
    "*": "(* {0} {1})",
    "/": "(/ {0} {1})",
    "÷": "(/ {0} {1})",
    "neg": "(- {0})",
    "()": "{0}",
    "%": "(/ {0} 100.0)",
    "abs": "(ite (< {0} 0.0) (- {0}) {0})",
    "floor": "(to_real (to_int {0}))",
    "ceil": "(- (to_real (to_int (- {0}))))",
    "mod": "(- {0} (* {1} (to_real (to_int (/ {0} {1})))))",
}
_RELATIONS = {"=": "=", "<": "<", ">": ">", "<=": "<=", ">=": ">=", "≠": "distinct"}
_FUNCTION_NAME = re.compile(r"\b(gcd|lcm)_([1-9]\d*)_([1-9]\d*)\b")


# The steps of a chain have most of their parts in common.
@lru_cache(maxsize=4096)
def term(formula: Formula) -> str:
    """Raises `Unknown`. What SMT-LIB lacks, such as 5! or √9, stands as its exact value."""
    if isinstance(formula, Number):
        top, _, bottom = decimal(formula.value).partition("/")
        return f"(/ {top}.0 {bottom}.0)" if bottom else top if "." in top else f"{top}.0"
    if isinstance(formula, Symbol) and formula.name not in "π∞":
        name = formula.name
        return name if name.isascii() and name.isidentifier() else f"|{name}|"
    if isinstance(formula, Relation):
        return _relation(formula)
    made = _operation(formula) if isinstance(formula, Operation) else None
    if made is None:
        value = evaluate(formula)
        if value is None or bits(value) > 900:
            raise Unknown("has a part that the solver cannot take")
        return term(number(value))
    if len(made) > MAX_TERM:
        raise Unknown("is too large to write out")
    return made


def _operation(formula: Operation) -> str | None:
    operator, operands = formula.operator, formula.operands
    if operator in _TERMS:
        return _TERMS[operator].format(*map(term, operands))
    match operator, operands:
        case "run", factors:
            return reduce(_TERMS["*"].format, map(term, factors))
        case "^", (base, power) if isinstance(exponent := evaluate(power), int):
            if abs(exponent) > MAX_EXPONENT:
                raise Unknown(f"has an exponent above {MAX_EXPONENT}")
            copies = [term(base)] * abs(exponent) + ["1.0"] * (2 - abs(exponent))
            product = f"(* {' '.join(copies)})"
            return product if exponent >= 0 else f"(/ 1.0 {product})"
        case "gcd" | "lcm", (Number(a), Number(b)) if _FUNCTION_NAME.fullmatch(f"gcd_{a}_{b}"):
            return f"{operator}_{a}_{b}"
        case "or" | ",", statements:
            if not all(isinstance(own, Relation) for own in statements):
                raise Unknown("lists something other than equations")
            joint = "or" if operator == "or" else "and"
            return f"({joint} {' '.join(map(term, statements))})"
    return None


def _relation(relation: Relation) -> str:
    try:
        sides = [term(side) for side in relation.operands]
    except Unknown:
        if not any(is_a(node, "±") for node in nodes(relation)):
            raise
        return _both_signs(relation)
    if not _RELATIONS.keys() >= {*relation.signs}:
        raise Unknown("is no exact relation")
    pairs = zip(relation.signs, pairwise(sides), strict=True)
    links = [f"({_RELATIONS[sign]} {a} {b})" for sign, (a, b) in pairs]
    return f"(and {' '.join(links)})" if links[1:] else links[0]


def _both_signs(relation: Relation) -> str:
    """`L = P ± Q√D` is stored as `(L - P)² = Q²D`, which has the same solutions and no root."""
    either = right = relation.operands[-1]
    while isinstance(either, Operation) and either.operator in ("/", "()"):
        either = either.operands[0]
    if relation.signs != ("=",) or not isinstance(either, Operation) or either.operator != "±":
        raise Unknown("has a ± other than once on the right of an equation")
    *before, size = either.operands
    radicand: Formula | None = None
    match size:
        case Operation("√", (radicand,)):
            size = number(1)
        case Operation("run", (Number() as multiple, Operation("√", (radicand,)))):
            size = multiple

    def taking(sign: int) -> str:
        chosen = operation("+", *before or [number(0)], operation("*", number(sign), size))
        return term(rewritten(right, lambda node: chosen if node == either else node))

    left = term(relation.operands[0])
    if radicand is None:
        return f"(or (= {left} {taking(1)}) (= {left} {taking(-1)}))"
    offset, unit = f"(- {left} {taking(0)})", f"(- {taking(1)} {taking(0)})"
    return f"(= (* {offset} {offset}) (* {unit} {unit} {term(radicand)}))"


def definitions(terms: str) -> dict[str, str]:
    """Each gcd and lcm that the terms name, with the background fact that gives it its value."""
    found = {}
    for name in _FUNCTION_NAME.finditer(terms):
        low, high = sorted((int(name[2]), int(name[3])))
        if low > MAX_CANDIDATES:
            raise Unknown(f"has a {name[1]} of two numbers above {MAX_CANDIDATES}")
        if name[1] == "gcd":
            tests = {d: f"(mod {low} {d}) (mod {high} {d})" for d in range(low, 0, -1)}
        else:
            tests = {
                m: f"(mod {m} {low}) (mod {m} {high})" for m in range(high, low * high + 1, high)
            }
        *others, last = tests
        first_common = "".join(f"(ite (= 0 {tests[n]}) {n}.0 " for n in others)
        found[name[0]] = f"(= {name[0]} {first_common}{last}.0{')' * len(others)})"
    return found
