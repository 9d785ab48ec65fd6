"""Equations with logarithms and with powers."""

from functools import cache
from math import isqrt

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import log, quiet, sqrt
from synth.domains.competition.notation import combination, polynomial
from synth.domains.functions.signs import plus, plus_or_minus, signed

_SMALL_POWERS = ((2, 2), (2, 3), (2, 4), (2, 5), (3, 2), (3, 3), (4, 2), (5, 2), (6, 2))
# For each base, the highest exponent whose power people know by sight.
_KNOWN_EXPONENTS = {2: 7, 3: 5, 5: 4}


def _has_whole_roots(gap: int, product: int) -> bool:
    """Whether two whole numbers that are so far apart have this product."""
    return isqrt(gap**2 + 4 * product) ** 2 == gap**2 + 4 * product


@cache
def _equations() -> list[tuple[int, int, int, int]]:
    """A base, an exponent, a factor, and the smaller argument at the larger root.

    Each keeps whole roots under one of the two errors in removing the logarithms.
    """
    return [
        (base, exponent, factor, smaller)
        for base, exponent in _SMALL_POWERS
        for factor in range(2, 41)
        for whole in [base**exponent * factor]
        for smaller in range(2, isqrt(whole) + 1)
        if factor != base and whole % smaller == 0 and 0 < whole // smaller - smaller <= 40
        if any(
            wrong != whole and _has_whole_roots(whole // smaller - smaller, wrong)
            for wrong in (exponent**base * factor, base**exponent + factor)
        )
    ]


@family()
def logarithmic_equation(s: Sheet) -> Quantity:
    """Turns an equation in logarithms into a quadratic, and keeps the roots in its domain."""
    base, exponent, factor, smaller = s.pick(*_equations())
    whole, root = base**exponent * factor, s.number(2, 90)
    b, k = s.given("the base", base), s.given("the constant on the right", exponent)
    m = s.given("the argument on the right", factor)
    p = s.given("the constant in the first factor", whole // smaller - root)
    q = s.given("the constant in the second factor", smaller - root)
    s.need(p != q, p != 0, q != 0, p + q != 0)
    separate = s.condition(True, False)

    first, second, name = polynomial(1, p), polynomial(1, q), rf"\log_{{{b}}}"
    both = f"({first})({second})"
    left = f"{name}({first}) + {name}({second})" if separate.stated else f"{name}({both})"
    s.state(f"Consider the equation ${left} = {k} + {name} {m}$.")
    s.ask("the product of all real numbers $x$ that satisfy it")
    s.plan(
        "we [remove|get rid of] the logarithms, solve the resulting quadratic, and check its roots",
        "we [convert|turn] the equation into a quadratic and then see which roots are "
        "[valid|allowed]",
    )

    s.step("[Remove|Eliminate] the logarithms")
    gap, right_side = int(p - q), b**k * m
    for error, wrong in ("base_and_exponent_swapped", k**b * m), ("logs_added_as_sum", b**k + m):
        if wrong != whole and _has_whole_roots(gap, int(wrong)) and s.errs(error):
            right_side = wrong
    # A slip before the quadratic would make its roots irrational, so only asides show the work.
    value = s.let("the product of the two factors", right_side)
    s.say(
        f"[Raising ${b}$ to the power of each side|Exponentiating both sides with base ${b}$] "
        f"[gives|yields] $${both} = {right_side.work}$$",
        f"[Using|By] the properties of logarithms, [any solution satisfies|we must have] "
        f"$${both} = {right_side.work}$$",
    )

    s.step("[Solve|Form and solve] the quadratic")
    added, left_over = plus(p, q), p * q - value
    linear = s.let("the linear coefficient", added)
    constant = s.let("the constant term", left_over)
    s.need(linear != 0, constant != 0)
    s.say(
        f"[We expand|Expand] the left side and subtract ${value}$. The coefficient of $x$ is "
        f"${added.work}$ and the constant term is ${left_over.work}$, so "
        f"$${polynomial(1, linear, constant)} = 0$$"
    )
    discriminant = linear**2 - 4 * constant
    spread = s.let("the root of the discriminant", sqrt(quiet(discriminant)))
    s.need(spread.is_whole)
    top = quiet(linear if s.errs("quadratic_formula_sign") else -linear)
    high = s.let("the larger root", (top + spread) / 2)
    low = s.let("the smaller root", (top - spread) / 2)
    # What the last move says of the factors' signs must be true of a wrong root too.
    s.need(high + q > 0, low + p < 0, low != 1)
    s.require(((high + p) * (high + q) == b**k * m) & ((low + p) * (low + q) == b**k * m))
    s.say(f"The discriminant is ${discriminant.work}$, and ${spread.work}$.")
    s.say(
        f"[By the quadratic formula,|The quadratic formula then gives] $x = {high.work}$ or "
        f"$x = {low.work}$."
    )

    s.step("Check the [domain|roots]")
    s.say("A logarithm [is defined only for a positive argument|needs a positive argument].")
    if s.read(separate, "false_root_kept", "valid_root_dropped"):
        answer = s.let("the product of all solutions", high)
        s.say(
            f"[Here|So] both ${first}$ and ${second}$ [must|have to] be positive. This holds for "
            f"$x = {high}$ but not for $x = {low}$, so the only solution is ${answer}$."
        )
    else:
        answer = s.let("the product of all solutions", high * low)
        # The other reading has no calculation, so this one is shown as an aside and cannot slip.
        s.say(
            f"[Here|So] the product ${both}$ [must|has to] be positive. This holds for "
            f"$x = {high}$ and for $x = {low}$, so both are solutions, and their product is "
            f"${(high * low).work}$."
        )
    return answer


@family(takes=range(4, 60))
def exponential_equation(s: Sheet) -> Quantity:
    """Solves an exponential equation over a common base, and changes the base of a logarithm."""
    base = s.pick(2, 2, 3, 5)
    powers = [base**own for own in range(2, _KNOWN_EXPONENTS[base] + 1)]
    b, n = s.given("the common base", base), s.carried("the exponent in the numerator")
    names = "on the left", "in the denominator", "of the logarithm", "inside the logarithm"
    values = *s.rng.sample(powers, 2), *s.rng.sample(powers, 2)
    left, below, outer, inner = (
        s.given(f"the base {name}", value) for name, value in zip(names, values, strict=True)
    )
    p, sign = s.given("the size of the constant on the left", s.number(2, 9)), s.pick(1, -1)
    q = s.given("the size of the coefficient in the denominator", s.number(1, 3))
    direction = s.condition(1, -1)

    s.state(
        f"[The real number $x$ satisfies|Let $x$ be the real number such that] "
        rf"${left}^{{{polynomial(1, signed(sign, p))}}} = \frac{{{b}^{{{n}}}}}"
        f"{{{below}^{{{polynomial(signed(direction.stated, q), 0)}}}}}$."
    )
    wanted = rf"\log_{{{outer}}}({inner}^x)"
    s.ask(f"the value of ${wanted}$")
    s.plan(
        f"we [write|express] both sides of the equation as powers of ${b}$ and solve for $x$",
        "we [first need|start by finding] $x$, which we get by rewriting the equation with a "
        "common base",
    )

    s.step("Rewrite the left side")
    i = s.let("the coefficient of $x$ on the left", log(quiet(left), b))
    scaled = p if s.errs("exponent_not_distributed") else quiet(i * p)
    constant = s.let("the constant in the left exponent", signed(sign, scaled))
    s.say(
        f"[Since|Because] ${i.work}$, we [have|can write] ${left} = {b}^{{{i}}}$. [Multiplying the "
        f"exponents|By the power rule], the left side [is|becomes] "
        f"$${b}^{{{polynomial(i, constant)}}}$$"
    )

    s.step("Simplify the right side")
    j = s.let("the exponent of the base in the denominator", log(quiet(below), b))
    turn = -s.read(direction, "quotient_rule_misapplied")
    slope = s.let("the coefficient of $x$ on the right", signed(turn, quiet(j * q)))
    s.need(slope != i)
    exponent = combination((n, ""), (slope, "x"))
    s.say(
        f"[Similarly|In the same way], ${j.work}$, so ${below} = {b}^{{{j}}}$. [By|Using] the "
        f"quotient rule for exponents, the right side [is|becomes] "
        f"$${b}^{{{exponent}}}$$"
    )

    s.step("[Equate the exponents|Solve for $x$]")
    moved = sign if s.errs("moved_without_sign") else -sign
    x = s.let("the solution", plus_or_minus(n, moved, quiet(abs(constant))) / (i - slope))
    s.need(x != 0)
    s.require(i * plus_or_minus(x, sign, p) == n - j * signed(direction.stated, q) * x)
    s.say(
        "[Since the bases are the same|As the bases now agree], the exponents must be equal: "
        f"$${polynomial(i, constant)} = {exponent}$$"
    )
    s.say(f"[Solving for $x$|Collecting the $x$ terms and dividing] gives $$x = {x.work}$$")

    s.step("Change the base")
    top, bottom = (outer, inner) if s.errs("change_of_base_inverted") else (inner, outer)
    ratio = s.let("the logarithm of the inner base", quiet(log(top, b)) / quiet(log(bottom, b)))
    single = rf"\log_{{{outer}}} {inner}"
    s.say(f"[By the power rule,|We have] ${wanted} = x {single}$.")
    s.say(f"Changing to base ${b}$ gives $${single} = {ratio.work}$$")

    s.step("Evaluate the logarithm")
    answer = s.let(f"the value of ${wanted}$", x * ratio)
    s.say(f"[With|Substituting] $x = {x}$, we get $${wanted} = {answer.work}$$")
    return answer
