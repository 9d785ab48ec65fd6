"""Similar triangles and right triangles."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.geometry.labels import points


@family(takes=range(4, 49))
def similar_triangles(s: Sheet) -> Quantity:
    """Finds an area in a triangle that a parallel to one side cuts in two."""
    A, B, C, D, E, _ = points(s)
    ADE, ABC, DE, BC = A + D + E, A + B + C, D + E, B + C
    unit, parts = s.number(3, 14), s.pick(1, 2, 2, 3)
    near = s.given(f"${A}{D}$", unit * parts)
    other = s.given(f"the other given length on ${A}{B}$", unit * (parts + s.number(1, 6)))
    base = s.carried(f"${DE}$")
    height = s.given(f"the distance from ${A}$ to ${DE}$", s.rng.randint(2, int(near) - 1))
    is_whole_side, is_upper = s.condition(True, False), s.condition(True, False)

    s.state(
        f"In triangle ${ABC}$, points ${D}$ and ${E}$ lie on sides ${A}{B}$ and ${A}{C}$, "
        f"respectively, so that ${DE}$ is parallel to ${BC}$.",
        f"A line parallel to side ${BC}$ of triangle ${ABC}$ meets side ${A}{B}$ at ${D}$ and side "
        f"${A}{C}$ at ${E}$.",
    )
    s.state(
        f"[Suppose that|It is given that|We have] ${A}{D} = {near}$, "
        f"${A if is_whole_side.stated else D}{B} = {other}$, and ${DE} = {base}$."
    )
    s.state(f"The distance from ${A}$ to line ${DE}$ is ${height}$.")
    s.ask(f"the area of triangle ${B}{D if is_upper.stated else C}{E}$")
    s.plan(
        f"we use the similar triangles ${ADE}$ and ${ABC}$ to get the area of trapezoid "
        f"${D}{B}{C}{E}$, and then split it along ${B}{E}$",
        f"we [first find|start with] the areas of triangles ${ADE}$ and ${ABC}$, and then look at "
        "the trapezoid between the parallel sides",
    )

    s.step("[Find the ratio of similarity|Use the similar triangles]")
    side = other if s.read(is_whole_side, "part_for_whole") else near + other
    ratio = s.let("the ratio of similarity", side / near)
    s.need(ratio.value.denominator <= 3)
    s.say(
        rf"[Since|Because] ${DE} \parallel {BC}$, triangles ${ABC}$ and ${ADE}$ are similar.",
        f"The parallel sides make triangle ${ABC}$ similar to triangle ${ADE}$.",
    )
    s.say(
        rf"The [ratio of similarity|scale factor] is $$\frac{{{A}{B}}}{{{A}{D}}} = {ratio.work}$$"
    )

    s.step(f"[Find|Calculate] ${BC}$")
    long_base = s.let(f"${BC}$", ratio * base)
    s.say(f"[Scaling ${DE}$ by this ratio gives|By the similarity,] $${BC} = {long_base.work}$$")

    s.step(f"[Find|Calculate] the area of triangle ${ADE}$")
    small = s.let(
        f"the area of triangle ${ADE}$",
        base * height if s.errs("half_forgotten") else base * height / 2,
    )
    s.say(
        f"Triangle ${ADE}$ has base ${base}$ and height ${height}$, so its area is "
        f"$${small.work}$$",
        f"[Taking|With] ${DE}$ as the base, the area of triangle ${ADE}$ is $${small.work}$$",
    )

    s.step(f"[Find|Calculate] the area of triangle ${ABC}$")
    large = s.let(
        f"the area of triangle ${ABC}$",
        (ratio if s.errs("ratio_not_squared") else ratio**2) * small,
    )
    s.say(
        f"[Scaling up|By the similarity], the area of triangle ${ABC}$ is $${large.work}$$",
        f"The sides are in the ratio ${ratio}$, so triangle ${ABC}$ has area $${large.work}$$",
    )

    s.step("[Find|Calculate] the area of the trapezoid")
    trapezoid = s.let("the area of the trapezoid", large - small)
    s.need(trapezoid > 0)
    s.say(
        f"Trapezoid ${D}{B}{C}{E}$ is what remains of triangle ${ABC}$ without triangle ${ADE}$, "
        f"so its area is $${trapezoid.work}$$",
        f"[Subtracting|Taking the difference], the area of trapezoid ${D}{B}{C}{E}$ is "
        f"$${trapezoid.work}$$",
    )

    s.step("[Split|Divide] the trapezoid")
    name, share = (DE, base) if s.read(is_upper, "wrong_quantity") else (BC, long_base)
    wanted = s.let("the desired area", trapezoid * share / (base + long_base))
    s.say(
        f"The diagonal ${B}{E}$ [splits|divides] the trapezoid into two triangles of equal height, "
        "whose areas are proportional to their bases."
    )
    s.say(f"The one we [want|need] has base ${name}$, so its area is $${wanted.work}$$")
    return wanted


@family(takes=range(2, 26))
def right_triangles(s: Sheet) -> Quantity:
    """Follows a length through three right triangles to a square that fits a circle."""
    A, B, C, D, _, M = points(s)
    AB, BC, AC, AD = A + B, B + C, A + C, A + D
    short = s.given(f"${BC}$", s.number(2, 24))
    long = s.given(f"${AB}$", short.value + s.number(1, 20))
    distance = s.carried(f"the distance from ${M}$ to ${AD}$")
    is_hypotenuse, is_opposite, is_inscribed = (s.condition(True, False) for _ in range(3))
    size, is_smaller = s.pick((30, True), (60, False))

    corner = A + B + C if is_hypotenuse.stated else A + C + B
    s.state(
        rf"In triangle ${A}{B}{C}$, ${AB} = {long}$, ${BC} = {short}$, and "
        rf"$\angle {corner} = 90^\circ$.",
        f"Triangle ${A}{B}{C}$ has a right angle at ${corner[1]}$, with ${AB} = {long}$ and "
        f"${BC} = {short}$.",
    )
    acute = A + D + C if is_opposite.stated == is_smaller else C + A + D
    s.state(
        rf"Point ${D}$ is [chosen|placed] so that $\angle {A}{C}{D} = 90^\circ$ and "
        rf"$\angle {acute} = {size}^\circ$."
    )
    s.state(
        f"Segment ${AD}$ is a chord of a circle whose center ${M}$ is at distance ${distance}$ "
        "from it."
    )
    fit = "inscribed in" if is_inscribed.stated else "circumscribed about"
    s.ask(f"the area of a square {fit} this circle")
    s.plan(
        f"we [find|work out] ${AC}^2$, then ${AD}^2$, and then the square of the radius",
        "we need the square of the radius, which we [can reach|get] through a chain of right "
        "triangles",
    )

    s.step(f"[Find ${AC}^2$|Apply the Pythagorean theorem]")
    if s.read(is_hypotenuse, "hypotenuse_mistaken"):
        longest, sign, square = AC, "+", long**2 + short**2
    else:
        longest, sign, square = AB, "-", long**2 - short**2
    ac = s.let(f"${AC}^2$", square)
    s.say(
        f"The hypotenuse of triangle ${A}{B}{C}$ is ${longest}$, so the Pythagorean theorem gives",
        f"In right triangle ${A}{B}{C}$, the side opposite the right angle is ${longest}$, so",
    )
    s.say(f"$${AC}^2 = {AB}^2 {sign} {BC}^2 = {ac.work}$$")

    s.step(f"[Find ${AD}^2$|Use the special right triangle]")
    if s.read(is_opposite, "legs_swapped"):
        leg, factor, square = "shorter", "2", 4 * ac
    else:
        leg, factor, square = "longer", r"\frac{2}{\sqrt{3}}", 4 * ac / 3
    ad = s.let(f"${AD}^2$", square)
    s.need(ad.is_whole)
    s.say(
        f"Triangle ${A}{C}{D}$ is a 30-60-90 triangle with hypotenuse ${AD}$, and ${AC}$ is its "
        f"{leg} leg.",
        f"In the 30-60-90 triangle ${A}{C}{D}$, the side ${AC}$ is the {leg} leg.",
    )
    s.say(rf"[So|Thus|Hence] ${AD} = {factor} \times {AC}$, and $${AD}^2 = {ad.work}$$")

    s.step("[Find the square of the radius|Use the chord]")
    along = s.let("the square of the other leg", ad if s.errs("chord_not_halved") else ad / 4)
    s.say(
        f"[Drop|Draw] the perpendicular from ${M}$ to the chord. This forms a right triangle "
        "whose hypotenuse is the radius $r$.",
        f"The perpendicular from ${M}$ to ${AD}$ is one leg of a right triangle whose hypotenuse "
        "is the radius $r$.",
    )
    s.say(f"The other leg lies along the chord, and its square is ${along}$.")
    radius = s.let("the square of the radius", along + distance**2)
    s.say(f"[By the Pythagorean theorem,|Adding the squares of the legs,] $$r^2 = {radius.work}$$")

    s.step("[Find|Calculate] the area of the square")
    if s.read(is_inscribed, "inscribed_for_circumscribed"):
        line, area, times = "diagonal", r"\frac{(2r)^2}{2}", 2
    else:
        line, area, times = "side", "(2r)^2", 4
    wanted = s.let("the area of the square", times * radius)
    s.say(
        f"The {line} of the square [equals|is as long as] the diameter $2r$, so its area is "
        f"$${area} = {times}r^2 = {wanted.work}$$"
    )
    return wanted
