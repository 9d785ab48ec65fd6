"""First derivatives and integrals of polynomials."""

from fractions import Fraction

from synth.domains.competition import Expr, Quantity, Sheet, family
from synth.domains.competition.expressions import greatest, least, quiet, sqrt
from synth.domains.competition.notation import combination, point, polynomial
from synth.domains.precalculus.entries import entry


def _plus(left: Expr, factor: Expr, power: Expr) -> Expr:
    """One more term of a polynomial at a point, with its sign in front."""
    size = quiet(abs(factor))
    return left + size * power if factor > 0 else left - size * power


@family(takes=range(1, 41), signed=True)
def turning_points(s: Sheet) -> Quantity:
    """Finds a line through a turning point of a cubic, with a slope from the chain rule."""
    # The critical points have opposite signs and an even sum, which keeps the coefficients whole.
    near = s.number(1, 5)
    far = near + 2 * s.number(1, 2)
    p, q = s.pick((-near, far), (-far, near))
    b = s.given("the coefficient of $x^2$", Fraction(-3 * (p + q), 2))
    c = s.given("the coefficient of $x$", 3 * p * q)
    constant = s.carried("the constant term")
    rate, at = (
        s.given("the inner coefficient", s.number(2, 5)),
        s.given("the point of tangency", entry(s, 3)),
    )
    offset = s.given("the inner constant", s.pick(-2, -1, 1, 2, 3) - rate.value * at.value)
    power = s.given("the exponent", s.pick(3, 3, 4, 5))
    divisor = s.given("the denominator of $g$", s.pick(5, 7, 7, 8, 9, 11, 13))
    s.need(offset != 0)
    is_maximum, is_parallel = s.condition(True, False), s.condition(True, False)

    s.state(
        f"The graph of $f(x) = {polynomial(1, b, c, constant)}$ has a local "
        f"{'maximum' if is_maximum.stated else 'minimum'} at the point $P$."
    )
    s.state(rf"Let $g(x) = \frac{{({polynomial(rate, offset)})^{power}}}{{{divisor}}}$.")
    s.state(
        f"A line through $P$ is {'parallel' if is_parallel.stated else 'perpendicular'} to the "
        f"tangent to the graph of $g$ at $x = {at}$."
    )
    s.ask("the $y$-intercept of this line")
    s.plan(
        "we locate $P$ from the critical points of $f$, and get the slope from the derivative of "
        "$g$",
        "we need the point $P$ and the slope of the line, and both come from derivatives",
    )

    s.step("Find the critical points[ of $f$|]")
    linear, last = quiet(2 * b / 3), quiet(c / 3)
    middle = linear if s.errs("root_signs_reversed") else quiet(-linear)
    spread = sqrt(quiet(linear**2 - 4 * last))
    low = s.let("the smaller critical point", (middle - spread) / 2)
    high = s.let("the larger critical point", (middle + spread) / 2)
    s.need(low.is_whole, high.is_whole, low < 0, high > 0)
    s.say(
        f"The derivative is $f'(x) = {polynomial(3, 2 * b, c)}$, which is zero when "
        f"${polynomial(1, linear, last)} = 0$.",
        f"Setting $f'(x) = {polynomial(3, 2 * b, c)}$ equal to zero and dividing by $3$ gives "
        f"${polynomial(1, linear, last)} = 0$.",
    )
    s.say(f"By the quadratic formula, $x = {low.work}$ or $x = {high.work}$.")

    s.step("[Locate|Find the point] $P$")
    which, root = (
        ("smaller", low) if s.read(is_maximum, "maximum_for_minimum") else ("larger", high)
    )
    x = s.let("the $x$-coordinate of $P$", root)
    s.say(
        f"The cubic has a positive leading coefficient, so $P$ is at the {which} critical point, "
        f"$x = {x}$.",
        f"[From the sign of $f'$|By the first derivative test], $P$ corresponds to the {which} "
        f"root, $x = {x}$.",
    )

    s.step("[Find|Calculate] the height of $P$")
    y = s.let("the $y$-coordinate of $P$", _plus(_plus(x**3, b, x**2), c, x) + constant)
    s.say(f"[At this point,|Substituting,] $$f({x}) = {y.work}$$")

    s.step("[Differentiate $g$|Find the slope of the tangent]")
    outer = power if s.errs("inner_derivative_forgotten") else quiet(power * rate)
    tangent = s.let(
        "the slope of the tangent", outer * quiet(rate * at + offset) ** quiet(power - 1) / divisor
    )
    s.say(
        f"[Differentiating gives|The derivative of $g$ is|We have] $g'(x) = "
        rf"\frac{{{outer}({polynomial(rate, offset)})^{quiet(power - 1)}}}{{{divisor}}}$."
    )
    s.say(f"So the tangent has slope $$g'({at}) = {tangent.work}$$")

    s.step("[Find|Determine] the slope of the line")
    is_same = s.read(is_parallel, "tangent_for_normal")
    slope = s.let("the slope of the line", tangent if is_same else -1 / tangent)
    relation = "the same slope" if is_same else "the negative reciprocal slope"
    s.say(f"[Our line|The line through $P$] has {relation}, ${slope}$.")

    s.step("[Find the intercept|Write down the line]")
    wanted = s.let("the $y$-intercept", y - slope * x)
    s.say(
        f"The line passes through ${point(x, y)}$, so [its $y$-intercept is|at $x = 0$ it has the "
        f"value] $${wanted.work}$$"
    )
    return wanted


@family(signed=True)
def areas_between_curves(s: Sheet) -> Quantity:
    """Finds the area of one piece of the region between a parabola and a line."""
    p, q = -s.number(2, 8), s.number(2, 8)
    lead = 6 if (p + q) % 2 else s.pick(3, 3, 6)
    m, k = (
        s.given("the slope of the line", entry(s, 9)),
        s.given("the intercept of the line", entry(s, 15)),
    )
    a = s.given("the coefficient of $x^2$", lead)
    b = s.given("the coefficient of $x$", m.value - lead * (p + q))
    c = s.given("the constant term", k.value + lead * p * q)
    cut = s.given("the position of the cut", s.pick(1, -1) * s.rng.randrange(1, min(-p, q)))
    s.need(p + q != 0)
    is_left = s.condition(True, False)

    s.state(
        f"The parabola $y = {polynomial(a, b, c)}$ and the line $y = {polynomial(m, k)}$ "
        "[enclose|bound] a region."
    )
    s.state(f"The [vertical |]line $x = {cut}$ [cuts|divides] this region into two pieces.")
    s.ask(f"the area of the piece to the {'left' if is_left.stated else 'right'} of the cut")
    s.plan(
        "we find where the graphs meet and then integrate their difference",
        "we [need|first find] the limits of integration and an antiderivative of the difference of "
        "the two functions",
    )

    s.step("Set up the integral")
    linear, constant = quiet(m - b), quiet(k - c)
    spread = sqrt(linear**2 + 4 * a * constant)
    low = s.let("the smaller intersection", quiet((linear - spread) / (2 * a)))
    high = s.let("the larger intersection", quiet((linear + spread) / (2 * a)))
    gap = polynomial(-a, linear, constant)
    factors = "".join(f"({polynomial(1, -root)})" for root in (p, q))
    s.say(
        f"[Subtracting the parabola from the line gives|The line minus the parabola is] "
        f"$${gap} = -{a}{factors}$$"
    )
    s.say(f"[So the graphs meet|This is zero] at $x = {low}$ and $x = {high}$.")
    cubic = quiet(-a / 3)
    square = s.let(
        "the coefficient of $x^2$ in $H$", linear if s.errs("power_not_divided") else linear / 2
    )
    s.say(
        f"[Integrating ${gap}$ term by term, we get|An antiderivative of ${gap}$ is] $$H(x) = "
        f"{combination((cubic, 'x^3'), (square, 'x^2'), (constant, 'x'))}$$"
    )

    def antiderivative(x: Quantity) -> Expr:
        return _plus(_plus(cubic * x**3, square, x**2), constant, x)

    s.step("Evaluate $H$ at one limit")
    end = s.let("the outer limit", low if s.read(is_left, "wrong_root_kept") else high)
    outer = s.let("$H$ at the outer limit", antiderivative(end))
    s.say(
        f"The piece that we want [lies|extends] between the cut and $x = {end}$.",
        f"For this piece, the limits of integration are the cut and $x = {end}$.",
    )
    s.say(f"[We have|Substituting gives] $$H({end}) = {outer.work}$$")

    s.step("Evaluate $H$ at the [cut|other limit]")
    inner = s.let("$H$ at the cut", antiderivative(cut))
    s.say(f"[At the cut|At the other limit], [we have|we get] $$H({cut}) = {inner.work}$$")

    s.step("[Find|Compute] the area")
    area = s.let(
        "the area of the piece", quiet(greatest(outer, inner)) - quiet(least(outer, inner))
    )
    s.need(area > 0)
    s.say(
        f"The area is the positive difference of these two values: $${area.work}$$",
        f"[By the fundamental theorem of calculus|Taking the difference], the area is "
        f"$${area.work}$$",
    )
    return area
