"""The functions that a row with the check `exact` may use beside SMT-LIB's own.

The verifier works out each instance itself, at the values that the cited terms force. A function
raises `Unknown` where it has no value, or where the work would be long. To add some, write a module
with a table like that of `integers.py`, and join it to `THEOREMS`.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial

from synth.formulas.reals import PI, Real, calculate
from synth.formulas.tree import Unknown
from synth.verifiers import integers

# The operators of the formula tree, by the names that they have in a term.
NOTATION = {"pow": "^", "sqrt": "√", "root": "√", "factorial": "!", "rem": "mod"} | {
    name: name
    for names in ("binom gcd lcm min max floor ceil log", "sin cos tan cot sec csc asin acos atan")
    for name in names.split()
}


def _of_degrees(name: str, angle: Real) -> Real:
    return calculate(name, angle * PI * Fraction(1, 180))


def _in_degrees(name: str, value: Real) -> Real:
    return calculate("/", calculate(name, value) * 180, PI)


THEOREMS: dict[str, Callable[..., Real]] = {
    **{name: partial(calculate, operator) for name, operator in NOTATION.items()},
    **{f"{f}_degrees": partial(_of_degrees, f) for f in ("sin", "cos", "tan", "cot", "sec", "csc")},
    **{f"{f}_degrees": partial(_in_degrees, f) for f in ("asin", "acos", "atan")},
    **integers.THEOREMS,
}


# A family, its two chains and the verifier all ask for the same instances.
@lru_cache(maxsize=4096)
def instance(name: str, *arguments: Real) -> Real:
    try:
        return THEOREMS[name](*arguments)
    except (TypeError, ValueError, AttributeError, ZeroDivisionError):
        raise Unknown("is undefined") from None
