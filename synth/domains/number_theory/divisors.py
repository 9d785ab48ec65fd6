"""Counting divisors from a prime factorization."""

from collections.abc import Mapping

from synth.domains.competition import Expr, Quantity, Sheet, family
from synth.domains.competition.expressions import Operand, apply, expr, product, quiet, total

_BASES = (6, 10, 12, 14, 15, 18, 20, 21, 24, 28, 35, 40, 45, 50, 54, 56, 63, 72, 75, 98, 100)
_PRIMES = (2, 3, 5, 7)


def _factored(exponents: Mapping[int, Operand]) -> str:
    powers = {prime: expr(own) for prime, own in exponents.items() if own}
    return r" \times ".join(f"{p}" if own == 1 else f"{p}^{{{own}}}" for p, own in powers.items())


def _times(count: Expr, power: Expr) -> Expr:
    return quiet(count * power) if count == 1 else count * power


@family(takes=range(3, 16))
def divisors_of_powers(s: Sheet) -> Quantity:
    """Counts the divisors of a product of powers that meet a condition."""
    a, b = (s.given(f"the {own} base", s.pick(*_BASES)) for own in ("first", "second"))
    j, k = s.carried("the first exponent"), s.given("the second exponent", s.number(2, 9))
    primes = [p for p in _PRIMES if int(a * b) % p == 0]
    s.need(a != b, len(primes) <= 3)
    special = s.pick(*primes)
    kind = s.condition("multiples", "not multiples", "any")
    signed = s.condition(True, False)

    s.state(f"Consider the number ${a}^{{{j}}} \\times {b}^{{{k}}}$.")
    divisors = "integer divisors (positive or negative)" if signed.stated else "positive divisors"
    which = "" if kind.stated == "any" else f" are {kind.stated} of ${special}$"
    question = (
        f"How many of its {divisors}{which}?" if which else f"How many {divisors} does it have?"
    )
    s.ask(f"the number of its {divisors}{which and f' that{which}'}", question)
    s.plan(
        "we [first find|start with|begin with] the prime factorization and then count the "
        "possible exponents",
        "we write the number as a product of prime powers, since a divisor is determined by its "
        "exponents",
    )

    s.step("[Find the prime factorization|Factor into primes]")
    in_a, in_b = ({p: apply("valuation", own, p) for p in primes} for own in (a, b))
    s.say(
        f"[We have|Note that|The bases factor as] ${a} = {_factored(in_a)}$ and "
        f"${b} = {_factored(in_b)}$."
    )
    exponents = {}
    for p in primes:
        shares = [_times(own[p], power) for own, power in ((in_a, j), (in_b, k)) if own[p]]
        is_multiplied = len(shares) == 2 and s.errs("exponents_multiplied")
        exponents[p] = s.let(
            f"the exponent of {p}", product(shares) if is_multiplied else total(shares)
        )
        s.say(f"The exponent of ${p}$ is ${exponents[p].work}$.")
    s.say(f"[So|Thus,] the number [is|equals] $${_factored(exponents)}$$")

    s.step("[Count the choices for each exponent|List the possible exponents]")
    s.say("[A divisor|Each divisor] uses each of these primes at most as often as the number does.")
    taken = s.read(kind, "divisors_misdescribed")
    ranges: dict[int, tuple[int, Expr]] = {
        p: (0, exponent + 1) for p, exponent in exponents.items()
    }
    if taken == "multiples":
        ranges[special] = 1, exponents[special]
    for p, (lowest, _) in ranges.items():
        if p == special and taken == "not multiples":
            s.say(f"Here the exponent of ${p}$ [must|has to] be $0$.")
        else:
            s.say(f"The exponent of ${p}$ can be anything from ${lowest}$ to ${exponents[p]}$.")
    choices = [own for p, (_, own) in ranges.items() if p != special or taken != "not multiples"]
    patterns = s.let("the number of choices of exponents", product(choices))
    s.say(
        f"[The number of combinations is|The number of ways to choose them is] $${patterns.work}$$"
    )

    s.step("Count the divisors")
    if s.read(signed, "negatives_forgotten", "negatives_counted"):
        count = s.let("the number of such divisors", 2 * patterns)
        s.say(
            f"Each choice gives a positive divisor and its negative, so there are ${count.work}$."
        )
    else:
        count = s.let("the number of such divisors", patterns)
        s.say(f"Each choice of exponents gives exactly one divisor, so there are ${count}$.")
    return count
