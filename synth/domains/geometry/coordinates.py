"""Lines and areas in the coordinate plane."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.notation import point, polynomial
from synth.domains.geometry.labels import points

# Neither these nor their reciprocals are whole, so a wrong slope is as tidy as the right one.
_SLOPES = ((2, 3), (3, 2), (3, 4), (4, 3), (2, 5), (5, 2))


@family(takes=range(11, 41), signed=True)
def lines_and_areas(s: Sheet) -> Quantity:
    """Finds a line, and the points of an axis that make a triangle of a given area with it."""
    A, B, C, D, E, _ = points(s)
    (rise, run), times, sign = s.pick(*_SLOPES), s.number(1, 5), s.pick(1, -1)
    ax, ay = (s.given(f"the ${axis}$-coordinate of ${A}$", s.number(-7, 12)) for axis in "xy")
    bx = s.given(f"the $x$-coordinate of ${B}$", ax.value + run * times)
    by = s.given(f"the $y$-coordinate of ${B}$", ay.value + sign * rise * times)
    cx = s.given(f"the $x$-coordinate of ${C}$", rise * run)
    cy = s.carried(f"the $y$-coordinate of ${C}$")
    area = s.given("the area of the triangle", cx.value * s.number(16, 48))
    is_parallel, is_positive = s.condition(True, False), s.condition(True, False)

    s.state(
        f"[Let|In the coordinate plane, let] ${A} = {point(ax, ay)}$, ${B} = {point(bx, by)}$, and "
        f"${C} = {point(cx, cy)}$."
    )
    s.state(
        f"The line through ${C}$ {'parallel' if is_parallel.stated else 'perpendicular'} to "
        f"${A}{B}$ [meets|crosses] the $y$-axis at ${D}$."
    )
    s.state(
        f"Point ${E} = (0, t)$ lies on the {'positive ' * is_positive.stated}$y$-axis, and "
        f"triangle ${C}{D}{E}$ has area ${area}$."
    )
    s.ask("the sum of all possible values of $t^2$")
    s.plan(
        f"we [locate|find] ${D}$ from the equation of the line, and then use the area to place "
        f"${E}$",
        f"we [first need|start with] the coordinates of ${D}$ and the length ${D}{E}$",
    )

    s.step(f"[Find|Calculate] the slope of ${A}{B}$")
    up, across = by - ay, bx - ax
    slope = s.let(
        f"the slope of ${A}{B}$", across / up if s.errs("slope_inverted") else up / across
    )
    s.say(
        f"The slope of [line |]${A}{B}$ is $${slope.work}$$",
        f"[From|Using] the coordinates of ${A}$ and ${B}$, the slope of ${A}{B}$ is "
        f"$${slope.work}$$",
    )

    s.step(f"[Find|Determine] the slope of ${C}{D}$")
    is_same = s.read(is_parallel, "parallel_for_perpendicular")
    own = s.let(f"the slope of ${C}{D}$", slope if is_same else -1 / slope)
    relation = "the same slope" if is_same else "the negative reciprocal slope"
    s.say(f"The line through ${C}$ [has|must have] {relation}, ${own}$.")

    s.step(f"[Find the line through ${C}$|Locate ${D}$]")
    intercept = s.let(f"the $y$-coordinate of ${D}$", cy - own * cx)
    s.need(intercept.is_whole, intercept != 0)
    s.say(
        f"The line passes through ${point(cx, cy)}$, so its $y$-intercept is $${intercept.work}$$"
    )
    s.say(
        f"[So|Thus,] the line is $y = {polynomial(own, intercept)}$, and "
        f"${D} = {point(0, intercept)}$.",
        f"[This means that|Hence] ${D} = {point(0, intercept)}$.",
    )

    s.step(f"[Find the length ${D}{E}$|Use the area]")
    base = s.let(f"${D}{E}$", area / cx if s.errs("half_forgotten") else 2 * area / cx)
    s.say(
        f"Take ${D}{E}$, which lies on the $y$-axis, as the base of the triangle. The height is "
        f"then the distance from ${C}$ to that axis, which is ${cx}$.",
        f"Triangle ${C}{D}{E}$ has its base ${D}{E}$ on the $y$-axis, so its height is ${cx}$.",
    )
    s.say(f"[Since|As] the area is ${area}$, we [get|have] $${D}{E} = {base.work}$$")

    s.step("[Find the candidates for $t$|Consider the positions of the point]")
    above = s.let("the greater candidate for $t$", intercept + base)
    below = s.let("the smaller candidate for $t$", intercept - base)
    s.need(base.is_whole, below < 0, above > 0)
    s.say(f"Moving up or down from ${D}$ gives $t = {above.work}$ or $t = {below.work}$.")

    s.step("[Check the candidates|Find the sum]")
    if s.read(is_positive, "false_root_kept", "case_missed"):
        wanted = s.let("the desired sum", above**2)
        s.say(f"Only the first value [is allowed|fits], so the sum is ${wanted.work}$.")
    else:
        wanted = s.let("the desired sum", above**2 + below**2)
        s.say(f"Both values [are allowed|fit], so the sum is ${wanted.work}$.")
    return wanted
