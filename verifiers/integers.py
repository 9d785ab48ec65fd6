"""Theorems on whole numbers. Most are counted out from their definition, and use no formula."""

from collections.abc import Callable
from math import isqrt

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


def divisors(n: int) -> set[int]:
    return {d for small in _upto(1, isqrt(n)) if n % small == 0 for d in (small, n // small)}


def digits(n: int, base: int) -> list[int]:
    """The units digit first."""
    if n < 0 or base < 2 or n.bit_length() > 200:
        raise Unknown("is undefined")
    return [n] if n < base else [n % base, *digits(n // base, base)]


def valuation(n: int, prime: int) -> int:
    return next(place for place, digit in enumerate([*digits(n, prime), 1]) if digit)


def _whole(function: Callable[..., int]) -> Callable[..., int]:
    def of_whole_numbers(*arguments: Exact) -> int:
        if not all(type(own) is int and own.bit_length() <= 200 for own in arguments):
            raise Unknown("is undefined")
        return function(*arguments)

    return of_whole_numbers


_OF_WHOLE_NUMBERS: dict[str, Callable[..., int]] = {
    "digit": lambda n, base, place: (*digits(n, base), 0)[min(place, len(digits(n, base)))],
    "digit_count": lambda n, base: len(digits(n, base)),
    "digit_sum": lambda n, base: sum(digits(n, base)),
    "divisor_count": lambda n: len(divisors(n)),
    "divisor_sum": lambda n: sum(divisors(n)),
    "valuation": valuation,
    "power_mod": lambda base, exponent, modulus: pow(base, exponent, modulus),
    "order_mod": lambda base, m: _first(_upto(1, m), lambda k: pow(base, k, m) == 1),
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
