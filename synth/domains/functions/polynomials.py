"""Polynomials: Vieta's formulas, and the remainder theorem."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import quiet
from synth.domains.competition.notation import combination, polynomial
from synth.domains.functions.signs import either_sign, evaluated, plus_or_minus, signed


@family(takes=range(2, 41), signed=True)
def shifted_roots(s: Sheet) -> Quantity:
    """Evaluates a symmetric expression in the shifted roots of a quadratic."""
    a = s.given("the leading coefficient", s.pick(1, 1, 2, 2, 3))
    b = either_sign(s, "the linear coefficient on the left", 2, 15)
    n = s.carried("the constant on the left")
    d = s.given("the size of the linear coefficient on the right", s.number(2, 9))
    e = s.given("the constant on the right", s.number(11, 70))
    k = s.given("the size of the shift", s.number(2, 6))
    side, shift, middle = s.condition(1, -1), s.condition(1, -1), s.condition(0, 1, -1)

    s.state(
        f"Let $r$ and $s$ be the [roots of|roots of the equation|solutions to] "
        f"${polynomial(a, b, n)} = {polynomial(signed(side.stated, d), e)}$."
    )
    moved = [polynomial(1, signed(shift.stated, k), letter=own) for own in "rs"]
    s.state(rf"[Define|Let] $\alpha = {moved[0]}$ and $\beta = {moved[1]}$.")
    wanted = combination((1, r"\alpha^2"), (middle.stated, r"\alpha\beta"), (1, r"\beta^2"))
    s.ask(f"the value of ${wanted}$")
    s.plan(
        "we [can use|use|apply] Vieta's formulas instead of solving for the roots",
        r"we write it in terms of $\alpha + \beta$ and $\alpha\beta$, which follow from Vieta's "
        "formulas",
    )

    s.step("Collect the terms in $x$")
    linear = s.let(
        "the linear coefficient", plus_or_minus(b, -s.read(side, "moved_without_sign"), d)
    )
    s.say(
        f"[Moving|Bringing] all terms to the left[ side|], the coefficient of $x$ becomes "
        f"$${linear.work}$$"
    )

    s.step("[Put the equation in standard form|Collect the constants]")
    constant = s.let("the constant term", n - e)
    s.need(linear != 0, constant != 0)
    s.say(f"The constant term [becomes|is] ${constant.work}$.")
    s.say(f"[So the equation is|The equation is now] $${polynomial(a, linear, constant)} = 0$$")

    s.step("[Apply|Use] Vieta's formulas")
    tops = quiet(linear if s.errs("vieta_sign_wrong") else -linear), constant
    is_monic = a == 1 or s.errs("leading_coefficient_ignored")
    total = s.let("the sum of the roots", tops[0] if is_monic else tops[0] / a)
    product = s.let("the product of the roots", tops[1] if is_monic else tops[1] / a)
    s.say(
        f"[By|According to|From] Vieta's formulas, the sum of the roots is $r + s = {total.work}$ "
        f"and their product is $rs = {product.work}$.",
        f"Vieta's formulas [give|tell us that] $r + s = {total.work}$ and $rs = {product.work}$.",
    )

    s.step("Find the sum of the shifted roots")
    sign = s.read(shift, "shift_reversed")
    gain = k if s.errs("shift_counted_once") else quiet(2 * k)
    new_total = s.let("the sum of the shifted roots", plus_or_minus(total, sign, gain))
    summed = combination((1, "(r + s)"), (signed(sign, gain), ""))
    s.say(
        rf"[For the new numbers, the sum is|The shifted roots have the sum] "
        rf"$$\alpha + \beta = {summed} = {new_total.work}$$"
    )

    s.step("Find the product of the shifted roots")
    sign = s.read(shift, "shift_reversed")
    crossed = plus_or_minus(product, sign, k * total)
    new_product = s.let("the product of the shifted roots", crossed + quiet(k**2))
    s.need(new_total != 0, new_product != 0)
    expanded = combination((1, "rs"), (sign * k, "(r + s)"), (k**2, ""))
    s.say(
        rf"[Expanding the product gives|Their product is] "
        rf"$$\alpha\beta = {expanded} = {new_product.work}$$"
    )

    s.step("[Evaluate|Compute] the expression")
    times = 2 - s.read(middle, "identity_misremembered")
    taken_off = new_product if times == 1 else times * new_product
    answer = s.let("the value of the expression", new_total**2 - taken_off)
    identity = combination((1, r"(\alpha + \beta)^2"), (-times, r"\alpha\beta"))
    s.say(f"The expression [we want|in question] [equals|can be written as] ${identity}$.")
    s.say(f"[Substituting|Plugging in] the values [gives|yields] $${answer.work}$$")
    return answer


@family(takes=range(2, 100), signed=True)
def division_remainder(s: Sheet) -> Quantity:
    """Finds an unknown coefficient, and the remainder of a division by a quadratic."""
    a = either_sign(s, "the quadratic coefficient", 2, 7)
    b = either_sign(s, "the linear coefficient", 2, 12)
    n = s.carried("the first remainder")
    p = s.given("the size of the root of the first divisor", s.number(2, 4))
    sizes = [own for own in range(1, 6) if own != p]
    u, v = (
        s.given(f"the size of the {which} root of the second divisor", size)
        for which, size in zip(("first", "second"), s.rng.sample(sizes, 2), strict=True)
    )
    t, agreement = either_sign(s, "the input", 6, 12), s.pick(1, -1)
    first_sign, second_sign = s.condition(1, -1), s.condition(1, -1)

    cubic = f"{combination((1, 'x^3'), (a, 'x^2'), (b, 'x'))} + c"
    s.state(f"[Let|Consider the polynomial] $P(x) = {cubic}$, where $c$ is a constant.")
    divisor = polynomial(1, signed(-first_sign.stated, p))
    s.state(
        f"When $P(x)$ is divided by ${divisor}$, the remainder is ${n}$.",
        f"Dividing $P(x)$ by ${divisor}$ leaves a remainder of ${n}$.",
    )
    factors = signed(-second_sign.stated, u), signed(-second_sign.stated * agreement, v)
    divisor = "".join(f"({polynomial(1, own)})" for own in factors)
    s.state(f"Let $R(x)$ be the remainder when $P(x)$ is divided by ${divisor}$.")
    s.ask(f"the value of $R({t})$")
    s.plan(
        "we [first find|first determine] $c$ with the Remainder Theorem and then work out $R(x)$",
        "we need $c$, and after that two values of $P$ are enough to determine the remainder",
    )

    s.step("[Apply|Use] the Remainder Theorem")
    root = signed(s.read(first_sign, "root_sign_wrong"), p)
    known = s.let("the sum of the known terms", evaluated(1, a, b, 0, at=root))
    s.say(
        f"[By|According to] the Remainder Theorem, $P({root}) = {n}$.",
        f"The Remainder Theorem [tells us|says] that $P({root}) = {n}$.",
    )
    s.say(f"At $x = {root}$, the terms other than $c$ [add up to|give] $${known.work}$$")

    s.step("[Find|Determine] $c$")
    c = s.let("the constant term", n - known)
    s.require(evaluated(1, a, b, c, at=signed(first_sign.stated, p)) == n)
    s.say(f"[The constant makes up the difference, so|Solving for the constant,] $$c = {c.work}$$")

    s.step("Evaluate $P$ at a root of the divisor")
    sign = s.read(second_sign, "factors_misread")
    x1 = s.let("the first root of the divisor", signed(sign, u))
    x2 = s.let("the second root of the divisor", signed(sign * agreement, v))
    y1 = s.let("the value at the first root", evaluated(1, a, b, c, at=x1))
    s.say(
        f"The quadratic divisor [is zero|vanishes] at $x = {x1}$ and $x = {x2}$, so $R$ and $P$ "
        "[agree|have the same values] there."
    )
    s.say(f"[We have|First,] $$R({x1}) = P({x1}) = {y1.work}$$")

    s.step("Evaluate $P$ at the other root")
    y2 = s.let("the value at the second root", evaluated(1, a, b, c, at=x2))
    s.say(f"[Similarly,|Likewise,] $$R({x2}) = P({x2}) = {y2.work}$$")

    s.step("[Find|Work out] the slope of the remainder")
    run = quiet(x2 - x1 if s.errs("differences_mismatched") else x1 - x2)
    slope = s.let("the slope of the remainder", (y1 - y2) / run)
    s.need(slope != 0)
    s.say("[Since|Because] the divisor has degree $2$, the remainder has the form $R(x) = ax + b$.")
    s.say(f"Subtracting the two [values|equations] gives $$a = {slope.work}$$")

    s.step(f"[Calculate|Compute] $R({t})$")
    intercept = s.let("the constant term of the remainder", y1 - slope * x1)
    s.say(f"[Then|From the first value,] $b = {intercept.work}$.")
    answer = s.let(f"the value of $R({t})$", slope * t + intercept)
    s.say(
        f"[With|Using] $R(x) = {polynomial(slope, intercept)}$, we [get|find] "
        f"$$R({t}) = {answer.work}$$"
    )
    return answer
