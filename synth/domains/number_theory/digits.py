"""Digits, in base ten and in others."""

from synth.domains.competition import Expr, Quantity, Sheet, family
from synth.domains.competition.expressions import apply, total


def _digits(numeral: Expr) -> list[Expr]:
    """From left to right."""
    return [apply("digit", numeral, 10, place) for place in range(len(f"{numeral}"))][::-1]


def _to_base_ten(s: Sheet, which: str, numeral: Quantity, base: Expr, other: Expr) -> Quantity:
    digits, taken = _digits(numeral), base
    if s.errs("place_values_reversed"):
        digits.reverse()
    elif max(digits) < other and s.errs("bases_confused"):
        taken = other
    *higher, second, units = digits
    places = [own * taken ** (len(digits) - 1 - place) for place, own in enumerate(higher)]
    value = s.let(f"the value of the {which} number", total([*places, second * taken, units]))
    s.say(
        f"[Expanding by place value|In base ten|Using powers of the base], $${numeral}_{base} = "
        f"{value.work}$$",
        f"The {which} number is $${numeral}_{base} = {value.work}$$",
    )
    return value


@family(takes=range(10, 200))
def bases(s: Sheet) -> Quantity:
    """Adds numbers that are written in different bases, and writes the result in a third."""
    first, second, third = s.rng.sample(range(4, 10), 3)
    b, c, d = (
        s.given(f"the {which} base", own)
        for which, own in (("first", first), ("second", second), ("third", third))
    )

    def numeral(which: str, base: int) -> Quantity:
        length = 4 if base < 6 and s.level > 2 else 3
        digits = [str(s.rng.randrange(1, base)) for _ in range(length)]
        return s.given(f"the {which} numeral", int("".join(digits)))

    x, y, n = numeral("first", first), numeral("second", second), s.carried("the last term")
    is_subtracted = s.condition(True, False)

    s.state(
        f"Let $x = {x}_{b} + {y}_{c} {'-' if is_subtracted.stated else '+'} {n}$, where the last "
        "term is in base ten."
    )
    s.ask(
        f"the base-ten number whose digits are those of $x$ written in base ${d}$",
        *[f"[Write|Express] $x$ in base ${d}$, giving only its digits."] * 3,
    )
    s.plan(
        "we convert everything to base ten, do the arithmetic, and convert the result to base "
        f"${d}$",
        f"we first find $x$ in base ten, and then divide repeatedly by ${d}$",
    )

    s.step("Convert the first number")
    u = _to_base_ten(s, "first", x, b, c)

    s.step("Convert the second number")
    v = _to_base_ten(s, "second", y, c, b)

    s.step("Combine the terms")
    rest = s.let(
        "the value of x", u + v - n if s.read(is_subtracted, "constant_sign_lost") else u + v + n
    )
    s.say(f"[In base ten, we therefore have|Putting the terms together,] $$x = {rest.work}$$")
    s.need(d**2 <= rest, rest < d**5)

    s.step(f"Convert to base {d}")
    s.say(f"We divide by ${d}$ repeatedly and [record|keep] the remainders.")
    digits: list[Expr] = []
    while rest >= d:
        quotient = s.let(f"quotient {len(digits) + 1}", rest // d)
        digits.append(s.let(f"remainder {len(digits) + 1}", rest % d))
        if not digits[1:]:
            s.say(f"We get ${quotient.work}$ with remainder ${digits[-1].work}$.")
            s.step("[Keep dividing|Divide again]")
        else:
            s.say(f"[Next,|Then] ${quotient.work}$ and ${digits[-1].work}$.")
        rest = quotient

    s.step("[Read off|Collect] the digits")
    digits.append(rest)
    if digits[0] and s.errs("remainders_read_forwards"):
        digits.reverse()
    written = s.let(
        f"the result in base {d}", total(own * 10**place for place, own in enumerate(digits))
    )
    s.say(f"The last quotient and the remainders [give|make up] the digits ${written}$.")
    return written


@family(takes=range(12, 100))
def missing_digit(s: Sheet) -> Quantity:
    """Finds a hidden digit by the rule for 9 or for 11."""
    length = s.pick(4, 5) if s.level < 3 else s.pick(5, 6)
    hidden = s.pick(*range(0, length - 1, 2))
    known = [0 if place == hidden else s.rng.randint(1, 9) for place in range(length)]
    shown = "".join("d" if place == hidden else str(own) for place, own in enumerate(known))[::-1]
    rest = s.given("the number with 0 for its hidden digit", int(shown.replace("d", "0")))
    m = s.given("the modulus", s.pick(9, 11))
    r, divisor = s.given("the remainder", s.number(1, 8)), s.carried("the divisor")
    is_quotient = s.condition(True, False)

    s.state(
        rf"The {('four', 'five', 'six')[length - 4]}-digit number $\overline{{{shown}}}$, where "
        rf"$d$ is a digit, leaves a remainder of ${r}$ when divided by ${m}$."
    )
    s.ask(
        f"the {'quotient' if is_quotient.stated else 'remainder'} when this number is divided by "
        f"${divisor}$" + " (ignoring the remainder)" * is_quotient.stated
    )
    s.plan(
        f"we first use the divisibility rule for ${m}$ to find $d$",
        "we recover the missing digit and then carry out the division",
    )

    s.step(f"Apply the rule for {m}")
    alternates = bool(m == 11) != s.errs("wrong_divisibility_rule")
    (_, summed), *others = [
        (place, apply("digit", rest, 10, place)) for place in range(length) if place != hidden
    ]
    summed = -summed if alternates and not hidden else summed
    for place, digit in others:
        summed = summed - digit if alternates and place % 2 else summed + digit
    digit_sum = s.let("the sum of the known digits", summed)
    rule = (
        "alternating sum of its digits, taken from the right"
        if alternates
        else "sum of its digits, taken in any order"
    )
    s.say(f"Modulo ${m}$, a number is congruent to the {rule}.")
    s.say(f"The known digits [contribute|give] $${digit_sum.work}$$")

    s.step("Solve for the digit")
    gap = digit_sum - r if s.errs("difference_reversed") else r - digit_sum
    digit = s.let("the hidden digit", gap % m)
    s.need(digit > 0, digit <= 9)
    s.say(f"Adding $d$ must give a remainder of ${r}$, so $$d = {digit.work}$$")
    number = s.let("the whole number", rest + digit * 10**hidden)
    s.say(f"[The number is therefore|This makes the number] ${number}$.")
    s.require(number % m == r)

    s.step("[Divide|Carry out the division]")
    is_taken = s.read(is_quotient, "wrong_quantity_answered")
    wanted = s.let("the desired number", number // divisor if is_taken else number % divisor)
    s.say(
        f"Dividing by ${divisor}$, the {'quotient' if is_taken else 'remainder'} that we want is "
        f"$${wanted.work}$$"
    )
    return wanted
