"""Divisors and prime factors."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations

from synth.domains.competition import Expr, Quantity, Sheet, family
from synth.domains.competition.expressions import (
    Operand,
    apply,
    expr,
    greatest,
    least,
    product,
    quiet,
    total,
)

_BASES = (6, 10, 12, 14, 15, 18, 20, 21, 24, 28, 35, 40, 45, 50, 54, 56, 63, 72, 75, 98, 100)
_PRIMES = (2, 3, 5, 7, 11, 13)
# The exponents of a base's two primes, where it is not plain which runs out first in a factorial.
_CLOSE_RACES = [
    {p: e, q: f}
    for p, q in combinations(_PRIMES, 2)
    for e in range(1, 9)
    for f in range(1, 5)
    if p**e * q**f < 20_000 and 0.4 < (p - 1) * e / ((q - 1) * f) < 2.5
]


def _factored(exponents: Mapping[int, Operand]) -> str:
    powers = {prime: expr(own) for prime, own in exponents.items() if own}
    return r" \times ".join(f"{p}" if own == 1 else f"{p**own}" for p, own in powers.items())


def _times(count: Expr, power: Expr) -> Expr:
    return quiet(count * power) if count == 1 else count * power


@family(takes=range(3, 21))
def divisors_of_powers(s: Sheet) -> Quantity:
    """Counts the divisors of a product of powers that meet a condition."""
    first, second = s.rng.sample(_BASES, 2)
    primes = [p for p in _PRIMES if first * second % p == 0]
    s.need(len(primes) <= 3)
    a, b = s.given("the first base", first), s.given("the second base", second)
    j, k = s.carried("the first exponent"), s.given("the second exponent", s.number(3, 12))
    special, least_power = (
        s.pick(*primes),
        s.given("the power in the condition", s.pick(1, 2, 2, 3)),
    )
    divisible, signed = s.condition(True, False), s.condition(True, False)

    number = rf"${a}^{{{j}}} \times {b}^{{{k}}}$"
    s.state(
        "Consider the "
        f"{'integer divisors, positive and negative,' if signed.stated else 'positive divisors'} "
        f"of {number}."
    )
    which = (
        f"{'divisible' if divisible.stated else 'not divisible'} by ${quiet(special**least_power)}$"
    )
    s.ask(f"the number of these divisors that are {which}", f"How many of them are {which}?")
    s.plan(
        "we [first find|start with|begin with] the prime factorization and then count the "
        "possible exponents",
        "we write the number as a product of prime powers, since a divisor is built from the same "
        "primes",
    )

    s.step("[Find the prime factorization|Factor into primes]")
    in_a, in_b = ({p: apply("valuation", own, p) for p in primes} for own in (a, b))
    s.say(
        f"[We have|Note that|The bases factor as] ${a} = {_factored(in_a)}$ and "
        f"${b} = {_factored(in_b)}$."
    )
    exponents = {}
    for p in primes:
        if p == primes[1]:
            s.step("[Find|Collect] the remaining exponents")
        shares = [_times(own[p], power) for own, power in ((in_a, j), (in_b, k)) if own[p]]
        is_multiplied = len(shares) == 2 and s.errs("exponents_multiplied")
        exponents[p] = s.let(
            f"the exponent of {p}", product(shares) if is_multiplied else total(shares)
        )
        s.say(f"The exponent of ${p}$ is ${exponents[p].work}$.")
    s.need(least_power < exponents[special], max(exponents.values()) < 100)

    s.step("[Apply|Use] the condition")
    choices: list[Quantity] = []
    for p in sorted(primes, key=lambda own: own != special):
        if len(choices) == 1:
            s.step("[Count the other choices|List the other exponents]")
        low, high = Expr(0), quiet(exponents[p])
        if p == special and s.read(divisible, "divisibility_reversed"):
            low = least_power
        elif p == special:
            high = quiet(least_power - 1)
        elif s.errs("zero_exponent_forgotten"):
            low = Expr(1)
        choices.append(s.let(f"the number of choices for {p}", high - low + 1))
        s.say(
            f"In such a divisor, the exponent of ${p}$"
            if not choices[1:]
            else f"The exponent of ${p}$"
        )
        span = f"can range from ${low}$ to ${high}$" if high > low else f"must be ${low}$"
        s.say(f"{span}, [giving|which is] ${choices[-1]}$ {'choices' if high > low else 'choice'}.")

    s.step("Count the divisors")
    if s.read(signed, "negatives_forgotten", "negatives_counted"):
        count = s.let("the number of such divisors", product([2, *choices]))
        s.say("[We also choose a sign|There are also two choices of sign], so the count is")
    else:
        count = s.let("the number of such divisors", product(choices))
        s.say(
            "[These choices are independent|Each choice of exponents gives one divisor], so the "
            "count is"
        )
    s.say(f"$${count.work}$$")
    return count


@family(takes=range(30, 500))
def factorial_powers(s: Sheet) -> Quantity:
    """Finds the highest power of a number that divides a factorial."""
    powers = s.pick(*_CLOSE_RACES)
    primes = [*powers]
    base = s.given("the base", product(p**own for p, own in powers.items()).value)
    n, divides = s.carried("the number in the factorial"), s.condition(True, False)

    s.state(f"Consider the [number|factorial] ${n}!$.")
    wanted = "largest" if divides.stated else "smallest positive"
    verb = "divides" if divides.stated else "does not divide"
    s.ask(f"the {wanted} integer $e$ such that ${base}^e$ {verb} it")
    s.plan(
        f"we factor ${base}$ and count how often each of its primes divides the factorial",
        "we use Legendre's formula for each prime factor of the base",
    )

    # Only the count of this prime bears on the answer.
    scarcest = min(primes, key=lambda p: apply("factorial_valuation", n, p).value / powers[p])
    counts: dict[int, Quantity] = {}
    for p in primes:
        s.step(f"Count the factors of {p}")
        if not counts and s.pick(True, False):
            s.say(
                "Each multiple of a prime contributes one factor of it to a factorial, each "
                "multiple of its square contributes another, and so on for the higher powers."
            )
        if not counts:
            s.say(f"[We have|Note that|First,] ${base} = {_factored(powers)}$.")
        divisors = [p**own for own in range(1, 9) if p**own <= n]
        if divisors[1:] and p == scarcest and s.errs("higher_powers_missed"):
            divisors.pop()
        counts[p] = s.let(
            f"the number of factors of {p}",
            total(n // own for own in divisors),
            because=partial(_counts_factors, n, p),
        )
        s.say(
            f"[By Legendre's formula, the|The] exponent of ${p}$ in ${n}!$ is $${counts[p].work}$$",
            f"Counting the multiples of each power of ${p}$ up to ${n}$ gives $${counts[p].work}$$",
        )

    s.step("Bound the exponent for each prime")
    allowed = []
    for p in primes:
        each = apply("valuation", base, p)
        if each > 1 and s.errs("multiplicity_ignored"):
            each = Expr(1)
        allowed.append(
            s.let(f"the bound from the prime {p}", counts[p] // each if each > 1 else counts[p])
        )
        s.say(f"The factors of ${p}$ limit the exponent of ${base}$ to ${allowed[-1].work}$.")

    s.step("[Find the limiting prime|Compare the two bounds]")
    limit = s.let(
        "the highest exponent", (greatest if s.errs("wrong_limiting_prime") else least)(*allowed)
    )
    s.say(
        f"[Comparing the two bounds|From these bounds], the highest power of ${base}$ that divides "
        f"the factorial is ${base}^{{{limit}}}$."
    )

    s.step("[Answer the question|Find $e$]")
    is_last = s.read(divides, "wrong_quantity_answered")
    exponent = s.let("the desired exponent", limit if is_last else limit + 1)
    s.say(f"[This means that|It follows that] the exponent we want is $e = {exponent}$.")
    return exponent


def _counts_factors(n: Expr, prime: int, count: Quantity) -> Expr:
    return count == apply("factorial_valuation", n, prime)
