"""Greatest and least values."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import if_else, quiet, sqrt
from synth.domains.competition.notation import combination, polynomial
from synth.domains.functions.signs import evaluated, plus_or_minus, signed


@family(takes=range(2, 100), signed=True)
def parabola_on_interval(s: Sheet) -> Quantity:
    """Finds the extreme values of a quadratic on a closed interval."""
    a = s.given("the leading coefficient", s.pick(1, 2, 3, 4, -2, -3))
    axis = s.pick(1, -1) * s.number(1, 7)
    b, n = s.given("the linear coefficient", -2 * int(a) * axis), s.carried("the constant term")
    near, side = s.number(1, 4), s.pick(1, -1)
    ends = sorted([axis + s.pick(1, -1) * near, axis + side * (near + s.number(2, 7))])
    low, high = s.given("the left endpoint", ends[0]), s.given("the right endpoint", ends[1])
    at_turn, at_end = ("minimum", "maximum") if a > 0 else ("maximum", "minimum")

    s.state(
        f"[Let|Consider the function] $q(x) = {polynomial(a, b, n)}$ for "
        rf"${low} \le x \le {high}$.",
        f"The function $q(x) = {polynomial(a, b, n)}$ is defined on the interval "
        f"$[{low}, {high}]$.",
    )
    s.ask("the sum of the maximum and minimum values of $q(x)$ on this interval")
    s.plan(
        "we locate the vertex of the parabola and compare it with the endpoints of the interval",
        "we [need to see|check] where the vertex lies, since the extreme values occur at the "
        "vertex or at an endpoint",
    )

    s.step("Locate the vertex")
    top = quiet(b if s.errs("vertex_sign_wrong") else -b)
    vertex = s.let("the axis of symmetry", top / (a if s.errs("half_forgotten") else quiet(2 * a)))
    s.need(vertex != low, vertex != high, 2 * vertex != low + high)
    s.say(
        f"[Since|Because] the [leading coefficient|coefficient of $x^2$] is "
        f"{'positive' if a > 0 else 'negative'}, the parabola opens "
        f"{'upward' if a > 0 else 'downward'}."
    )
    s.say(f"[Its vertex is at|The vertex formula puts its vertex at] $$x = {vertex.work}$$")

    s.step(f"Locate the {at_turn}")
    is_inside, is_left = bool((low < vertex) & (vertex < high)), 2 * vertex < low + high
    nearer, farther = if_else(is_left, low, high), if_else(is_left, high, low)
    if is_inside != s.errs("vertex_overlooked" if is_inside else "vertex_outside_interval"):
        place = s.let(f"the place of the {at_turn}", vertex)
        s.say(
            f"On this interval, the {at_turn} [occurs|is attained] at the vertex, $x = {place}$.",
            f"The function turns at $x = {place}$, [which is|and this is] where its {at_turn} on "
            "the interval occurs.",
        )
    else:
        place = s.let(f"the place of the {at_turn}", nearer)
        s.say(
            f"On this interval, the {at_turn} [occurs|is attained] at the endpoint nearer to the "
            f"vertex, $x = {place}$.",
            f"The function is monotonic on the interval, and its {at_turn} occurs at "
            f"$x = {place}$.",
        )

    s.step(f"[Find|Evaluate] the {at_turn}")
    one = s.let(f"the {at_turn} value", evaluated(a, b, n, at=place))
    s.say(f"[The value there is|Substituting gives] $$q({place}) = {one.work}$$")

    s.step(f"[Compute|Determine] the {at_end}")
    is_mistaken = is_inside and s.errs("wrong_endpoint")
    end = s.let(f"the place of the {at_end}", nearer if is_mistaken else farther)
    s.say(
        f"The {at_end} [occurs|is attained] at an endpoint, and comparing their distances from the "
        f"vertex shows that it is $x = {end}$.",
        f"By the symmetry of the parabola, the endpoint that gives the {at_end} is $x = {end}$.",
    )
    other = s.let(f"the {at_end} value", evaluated(a, b, n, at=end))
    s.say(f"[At this endpoint,|Here we get] $$q({end}) = {other.work}$$")

    s.step("Add the two values")
    largest, smallest = (other, one) if a > 0 else (one, other)
    s.need(largest > smallest)
    total = s.let("the sum of the maximum and minimum values", largest + smallest)
    s.say(f"[Adding the maximum and the minimum gives|The two extremes add up to] $${total.work}$$")
    return total


@family(takes=range(2, 100))
def lowest_point(s: Sheet) -> Quantity:
    """Minimizes a rational function with the inequality of the arithmetic and geometric means."""
    a = s.given("the coefficient of $x$", s.number(2, 9))
    b = s.given("the numerator", int(a) * s.number(2, 10) ** 2)
    n = s.carried("the constant term")
    c, sign = s.given("the size of the shift", s.number(2, 14)), s.pick(1, -1)
    pole = signed(sign, c)

    shifted = polynomial(1, quiet(-pole))
    s.state(
        rf"[Consider|Take] the [graph of|curve] $y = {a}x + \frac{{{b}}}{{{shifted}}} + {n}$ for "
        f"$x > {pole}$."
    )
    s.ask("the product of the coordinates of its lowest point")
    s.plan(
        "we [make a substitution|substitute for the denominator] so that the AM-GM inequality "
        "applies",
        "we [minimize|find the minimum of] $y$ with the AM-GM inequality and then look at the "
        "equality case",
    )

    s.step("[Make a substitution|Substitute for the denominator]")
    turn = -sign if s.errs("shift_reversed") else sign
    constant = s.let("the constant after the substitution", plus_or_minus(n, turn, a * c))
    varying = rf"{a}t + \frac{{{b}}}{{t}}"
    s.say(f"[Let|Set] $t = {shifted}$, [so that|which means] $t > 0$.")
    s.say(
        f"[In terms of $t$|When we replace $x$], the constant term becomes ${constant.work}$, so "
        f"$$y = {combination((1, varying), (constant, ''))}$$"
    )

    s.step("Apply [the AM-GM inequality|AM-GM]")
    mean = sqrt(a * b)
    bound = s.let(
        "the least sum of the two terms", mean if s.errs("mean_not_doubled") else 2 * mean
    )
    s.say(
        f"Both ${a}t$ and $\\frac{{{b}}}{{t}}$ are positive, and their product is "
        f"${(a * b).work}$, so by [AM-GM|the AM-GM inequality] we have $${varying} \\ge {bound}$$"
    )

    s.step("Find the minimum")
    y = s.let("the minimum value", bound + constant)
    s.say(f"[Adding the constant|With the constant], the minimum [value |]of $y$ is $${y.work}$$")

    s.step("[Find where equality holds|Use the equality case]")
    t = s.let("the value of $t$ at the minimum", sqrt(quiet(b / a)))
    s.require(a * t == b / t)
    s.say(
        rf"Equality [holds|occurs] when ${a}t = \frac{{{b}}}{{t}}$, [that is, when|which gives] "
        f"$t^2 = {(b / a).work}$, so $t = {t.work}$."
    )
    undone = plus_or_minus(t, -sign if s.errs("shift_reversed") else sign, c)
    x = s.let("the value of $x$ at the minimum", t if s.errs("substitution_kept") else undone)
    s.need(x > pole, x != 0, y != 0)
    s.say(f"The minimum is [therefore|thus] [attained|reached] at $x = {x}$.")

    s.step("Multiply the coordinates")
    answer = s.let("the product of the coordinates of the lowest point", x * y)
    s.say(f"The lowest point is $({x}, {y})$, and the product is ${answer.work}$.")
    return answer
