"""Remainders of powers, and linear congruences."""

import math

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import apply, gcd, quiet

_MODULI = (5, 7, 7, 11, 11, 13, 13, 8, 9, 9, 10, 12, 14, 15, 18, 20)


@family(takes=range(25, 3000), signed=True)
def power_remainder(s: Sheet) -> Quantity:
    """Finds the remainder of a large power by Euler's theorem."""
    modulus = s.pick(*_MODULI)
    residue = s.pick(
        *[own for own in (2, 3, 4, 5, 7) if own < modulus and math.gcd(own, modulus) == 1]
    )
    a, m = s.given("the base", residue + modulus * s.number(1, 12)), s.given("the modulus", modulus)
    exponent, c = s.carried("the exponent"), s.given("the constant", s.number(11, 99))
    is_added, is_remainder = s.condition(True, False), s.condition(True, False)

    s.state(f"Let $x = {a}^{{{exponent}}} {'+' if is_added.stated else '-'} {c}$.")
    if is_remainder.stated:
        s.ask(f"the remainder when $x$ is divided by ${m}$")
    else:
        s.ask(f"the least positive integer that can be added to $x$ to give a multiple of ${m}$")
    s.plan(
        f"we work modulo ${m}$ and use Euler's theorem to reduce the exponent",
        f"we reduce the base and the exponent, using the fact that powers repeat modulo ${m}$",
    )

    s.step("[Reduce|Simplify] the base")
    base = s.let("the reduced base", a % m)
    s.need(base > 1, gcd(base, m) == 1)
    s.say(
        f"[We have|First,|Note that] ${base.work}$, so we can [work with|use] powers of ${base}$."
    )

    s.step("Find a period of the powers")
    totient = apply("totient", m)
    is_fermat = totient != m - 1 and s.errs("fermat_for_composite")
    period = s.let("the period", m - 1 if is_fermat else totient)
    s.say(
        rf"Since ${base}$ and ${m}$ are coprime, the powers repeat every "
        rf"$\varphi({m}) = {period}$ steps."
    )

    s.step("Reduce the exponent")
    cycle = m if s.errs("exponent_reduced_by_modulus") else period
    rest = s.let("the reduced exponent", exponent % cycle)
    s.say(f"[Removing|Taking out] the full cycles from the exponent leaves $${rest.work}$$")
    s.need(1 < rest < 12, base**rest < 20_000)

    s.step("[Evaluate|Compute] the power")
    small = s.let("the small power", base**rest)
    power = s.let("the remainder of the power", small % m)
    s.say(
        f"[Now|Then] ${small.work}$ and ${power.work}$, so the power leaves a remainder of "
        f"${power}$."
    )

    s.step("[Include|Account for] the constant")
    shifted = s.let(
        "the shifted remainder", power + c if s.read(is_added, "constant_sign_lost") else power - c
    )
    is_dropped = shifted < 0 and s.errs("negative_remainder_mishandled")
    remainder = s.let("the remainder of x", (-shifted if is_dropped else shifted) % m)
    s.say(rf"[This gives|So] $x \equiv {shifted.work} \equiv {remainder} \pmod{{{m}}}$.")
    s.need(remainder > 0)
    s.require(
        remainder == (apply("power_mod", a, exponent, m) + (c if is_added.stated else -c)) % m
    )

    s.step("[Answer the question|Find the desired number]")
    if s.read(is_remainder, "wrong_quantity_answered"):
        wanted = s.let("the desired number", remainder)
        s.say(f"The number we want is this remainder, ${wanted}$.")
    else:
        wanted = s.let("the desired number", m - remainder)
        s.say(f"The number we want is ${wanted.work}$.")
    return wanted


@family(takes=range(60, 600))
def linear_congruence(s: Sheet) -> Quantity:
    """Solves a linear congruence whose terms have a common factor."""
    factor, reduced = s.pick(2, 2, 3, 4, 5), s.pick(5, 7, 8, 9, 11, 13, 14, 16, 17, 19)
    lead = s.number(2, reduced - 2)
    s.need(math.gcd(lead, reduced) == 1)
    a, m = s.given("the coefficient", factor * lead), s.given("the modulus", factor * reduced)
    b, c = (
        s.given(f"the {own} constant", factor * s.number(2, reduced - 1))
        for own in ("left", "right")
    )
    bound = s.carried("the bound")
    is_added, is_counted = s.condition(True, False), s.condition(True, False)

    sign = "+" if is_added.stated else "-"
    s.state(
        rf"Consider the integers $x$ from $1$ to ${bound}$ that satisfy "
        rf"${a}x {sign} {b} \equiv {c} \pmod{{{m}}}$."
    )
    if is_counted.stated:
        s.ask("the number of such integers", "How many are there?")
    else:
        s.ask("the largest such integer")
    s.plan(
        "we simplify the congruence, solve it with a modular inverse, and then use the bound",
        "we first solve the congruence for $x$, and then look at the solutions in the range",
    )

    s.step("Isolate the term in $x$")
    right = s.let(
        "the right side", (c - b if s.read(is_added, "constant_sign_lost") else c + b) % m
    )
    s.say(f"Moving the constant to the right gives ${right.work}$, so the congruence is")
    s.say(rf"$${a}x \equiv {right} \pmod{{{m}}}$$")

    s.step("Cancel the common factor")
    shared = quiet(gcd(a, m))
    small = s.let("the reduced coefficient", a / shared)
    target = s.let("the reduced right side", right / shared)
    modulus = s.let("the reduced modulus", m if s.errs("modulus_not_reduced") else m / shared)
    s.need(target.is_whole, target > 0)
    s.say(
        f"The coefficient and the modulus [share|both have] the factor ${shared}$, so we divide "
        f"by it. On the left ${small.work}$, and on the right ${target.work}$. This [gives|leaves]"
    )
    s.say(rf"$${small}x \equiv {target} \pmod{{{modulus}}}$$")

    s.step("Find the [modular |]inverse")
    inverse = apply("inverse_mod", small, modulus)
    inverse = s.let("the inverse", modulus - inverse if s.errs("inverse_of_minus_one") else inverse)
    s.say(
        f"The inverse of ${small}$ modulo ${modulus}$ is ${inverse}$.",
        f"We need the inverse of ${small}$ modulo ${modulus}$, which is ${inverse}$.",
    )

    s.step("[Multiply by the inverse|Solve for $x$]")
    first = s.let("the least solution", inverse * target % modulus)
    s.say(f"Multiplying both sides by ${inverse}$ gives the least solution, $${first.work}$$")
    s.need(first > 0)
    s.require((a * first + (b if is_added.stated else -b) - c) % m == 0)

    s.step("[Use|Apply] the bound")
    last = s.let("the last index", (bound - first) // modulus)
    s.need(last > 1)
    s.say(
        f"The solutions are $x = {first} + {modulus}j$, where $j$ runs from $0$ to $${last.work}$$"
    )

    s.step("[Answer the question|Find the desired number]")
    if s.read(is_counted, "wrong_quantity_answered"):
        wanted = s.let("the desired number", last if s.errs("start_not_counted") else last + 1)
        s.say(f"We want the number of solutions, which is ${wanted}$.")
    else:
        wanted = s.let("the desired number", first + modulus * last)
        s.say(f"We want the last of these, which is ${wanted.work}$.")
    return wanted
