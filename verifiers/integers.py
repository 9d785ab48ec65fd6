"""Theorems on whole numbers. Most are counted out from their definition, and use no formula."""

from collections.abc import Callable
from math import gcd

from synth.formulas.numerals import Exact
from synth.formulas.tree import Unknown

MAX_SEARCH = 20_000


def _upto(low: int, high: int) -> range:
    if high - low > MAX_SEARCH:
        raise Unknown("is too large to work out")
    return range(low, high + 1)


def _first(candidates: range, fits: Callable[[int], bool]) -> int:
    if (found := next(filter(fits, candidates), None)) is None:
        raise Unknown("is undefined")
    return found


def digits(n: int, base: int) -> list[int]:
    """The units digit first."""
    if n < 0 or base < 2 or n.bit_length() > 200:
        raise Unknown("is undefined")
    return [n] if n < base else [n % base, *digits(n // base, base)]


def valuation(n: int, prime: int) -> int:
    if n < 1 or prime < 2:
        raise Unknown("is undefined")
    return 0 if n % prime else 1 + valuation(n // prime, prime)


def _whole(function: Callable[..., int]) -> Callable[..., int]:
    def of_whole_numbers(*arguments: Exact) -> int:
        if not all(type(own) is int and own.bit_length() <= 200 for own in arguments):
            raise Unknown("is undefined")
        return function(*arguments)

    return of_whole_numbers


_OF_WHOLE_NUMBERS: dict[str, Callable[..., int]] = {
    "digit": lambda n, base, place: dict(enumerate(digits(n, base))).get(place, 0),
    "digit_sum": lambda n, base: sum(digits(n, base)),
    "valuation": valuation,
    "factorial_valuation": lambda n, prime: sum(valuation(k, prime) for k in _upto(1, n)),
    "multiples": lambda k, low, high: sum(n % k == 0 for n in _upto(low, high)),
    "totient": lambda n: sum(gcd(k, n) == 1 for k in _upto(1, n)),
    "power_mod": lambda base, exponent, modulus: pow(base, exponent, modulus),
    "inverse_mod": lambda a, m: _first(_upto(1, m), lambda x: a * x % m == 1),
    "common_residue": lambda a, m, b, n: _first(
        _upto(0, m * n), lambda x: (x - a) % m == 0 and (x - b) % n == 0
    ),
}
THEOREMS: dict[str, Callable[..., int]] = {
    "numerator": lambda value: value.numerator,
    "denominator": lambda value: value.denominator,
    **{name: _whole(function) for name, function in _OF_WHOLE_NUMBERS.items()},
}
