"""Chasing angles in triangles and circles."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import degrees, greatest, least
from synth.domains.geometry.labels import points


@family(takes=range(6, 46), weight=0.6)
def triangle_angles(s: Sheet) -> Quantity:
    """Chases angles from an isosceles triangle to a center of another triangle."""
    A, B, C, D, _, M = points(s)
    BAC, CAD, BAD = (rf"\angle {own}" for own in (B + A + C, C + A + D, B + A + D))
    ABC, ADB, AMB = (rf"\angle {own}" for own in (A + B + C, A + D + B, A + M + B))
    at_a = s.given(f"${BAC}$", degrees(2 * s.rng.randint(12, 44)))
    n = s.carried(f"the number of degrees in ${CAD}$")
    is_apex, is_inside = s.condition(True, False), s.condition(True, False)
    center = s.condition("incenter", "circumcenter", "orthocenter")

    legs = f"{A}{B} = {A}{C}" if is_apex.stated else f"{A}{B} = {B}{C}"
    s.state(f"In [isosceles |]triangle ${A}{B}{C}$, [we have |]${legs}$ and ${BAC} = {at_a}$.")
    place = f"side ${B}{C}$" if is_inside.stated else f"the extension of ${B}{C}$ beyond ${C}$"
    s.state(rf"Point ${D}$ [lies|is chosen] on {place} [so|such] that ${CAD} = {n}^\circ$.")
    s.state(f"[Point ${M}$ is|Let ${M}$ be] the {center.stated} of triangle ${A}{B}{D}$.")
    s.ask(f"the measure of ${AMB}$ in degrees", f"How many degrees are in ${AMB}$?")
    s.plan(
        f"we [first work out|start by finding|need] the angles of triangle ${A}{B}{D}$",
        f"we [find|determine] ${ADB}$ and then use the [position|properties] of ${M}$",
    )

    s.step(f"[Use the isosceles triangle|Find the angle at ${B}$]")
    if s.read(is_apex, "equal_angles_misplaced"):
        equal, size = f"${B}$ and ${C}$", (degrees(180) - at_a) / 2
    else:
        equal, size = f"${A}$ and ${C}$", degrees(180) - 2 * at_a
    at_b = s.let(f"${ABC}$", size)
    s.say(
        f"[Since|Because] triangle ${A}{B}{C}$ is isosceles, the angles at {equal} are equal.",
        f"The base angles of the isosceles triangle are at {equal}, and they are equal.",
    )
    s.say(
        rf"The angles of a triangle [sum|add up] to $180^\circ$, so $${ABC} = {at_b.work}$$",
        f"[Therefore,|This gives|It follows that] $${ABC} = {at_b.work}$$",
    )

    s.step(f"[Find|Determine|Calculate] ${BAD}$")
    if s.read(is_inside, "point_misplaced"):
        order, sign, size = f"${D}$ lies between ${B}$ and ${C}$", "-", at_a - degrees(n)
    else:
        order, sign, size = f"${C}$ lies between ${B}$ and ${D}$", "+", at_a + degrees(n)
    opening = s.let(f"${BAD}$", size)
    s.say(f"[Since|As] {order}, we [have|get] $${BAD} = {BAC} {sign} {CAD} = {opening.work}$$")

    s.step(f"[Find|Determine|Calculate] ${ADB}$")
    at_d = s.let(f"${ADB}$", degrees(180) - at_b - opening)
    s.say(
        f"In triangle ${A}{B}{D}$, the angle at ${B}$ is ${at_b}$ and the angle at ${A}$ is "
        f"${opening}$.",
        f"[Now|Next,] we [use|apply] the angle sum in triangle ${A}{B}{D}$.",
    )
    s.say(f"The third angle is $${ADB} = {at_d.work}$$")
    s.need(opening >= 10, at_d >= 10)

    s.step(f"[Find the angle at ${M}$|Use the position of ${M}$]")
    taken = s.read(center, "centers_confused")
    if taken == "incenter":
        s.say(f"The point ${M}$ lies on the bisectors of the angles at ${A}$ and ${B}$.")
        rule, size = rf"90^\circ + \frac{{1}}{{2}} {ADB}", degrees(90) + at_d / 2
    elif taken == "circumcenter":
        s.need(at_d < 90)
        s.say(f"The point ${M}$ is the center of the circle through ${A}$, ${B}$, and ${D}$.")
        rule, size = f"2 {ADB}", 2 * at_d
    else:
        s.need(at_d < 90, at_b < 90, opening < 90)
        s.say(f"The point ${M}$ lies on the altitudes from ${A}$ and ${B}$.")
        rule, size = rf"180^\circ - {ADB}", degrees(180) - at_d
    wanted = s.let(f"the measure of ${AMB}$", size)
    s.need(wanted.is_whole)
    s.say(
        f"[It follows that|This means that|Hence] ${AMB} = {rule}$, [so|which gives] "
        f"$${AMB} = {wanted.work}$$"
    )
    return wanted


@family(takes=range(12, 52))
def circle_angles(s: Sheet) -> Quantity:
    """Finds the angle between two chords or two secants from the arcs of a circle."""
    A, B, C, D, E, M = points(s)
    first = s.given("the first given angle", degrees(2 * s.number(13, 36)))
    n = s.carried(rf"the number of degrees in $\angle {B}{D}{C}$")
    corner = s.given("the given angle of the quadrilateral", degrees(s.rng.randint(62, 118)))
    s.need(corner != 90)
    is_central, is_facing, is_inside = (s.condition(True, False) for _ in range(3))

    s.state(
        f"Points ${A}$, ${B}$, ${C}$, and ${D}$ lie in that order on a circle with center ${M}$.",
        f"Convex quadrilateral ${A}{B}{C}{D}$ is inscribed in a circle with center ${M}$.",
    )
    s.state(
        rf"[Suppose that|It is known that|We have] $\angle {A}{M if is_central.stated else C}{B} = "
        rf"{first}$, $\angle {B}{D}{C} = {n}^\circ$, and "
        rf"$\angle {B}{A if is_facing.stated else C}{D} = {corner}$."
    )
    lines = f"${A}{C}$ and ${B}{D}$" if is_inside.stated else f"${A}{D}$ and ${B}{C}$"
    s.state(f"Lines {lines} [meet|intersect] at ${E}$.")
    AEB = rf"\angle {A}{E}{B}"
    s.ask(f"the measure of ${AEB}$ in degrees", f"What is the degree measure of ${AEB}$?")
    s.plan(
        f"we [find|work out] the arcs ${A}{B}$ and ${C}{D}$ that the two lines cut off",
        "we [convert|turn] the given angles into arcs of the circle, and then use the arcs between "
        "the two lines",
    )

    s.step(f"[Find|Determine] arc ${A}{B}$")
    if s.read(is_central, "central_for_inscribed"):
        ab = s.let(f"arc ${A}{B}$", first)
        s.say(f"The ${first}$ angle is a central angle, so arc ${A}{B}$ measures ${ab}$.")
    else:
        ab = s.let(f"arc ${A}{B}$", 2 * first)
        s.say(f"The ${first}$ angle is an inscribed angle, so arc ${A}{B}$ measures ${ab.work}$.")

    s.step(f"[Find|Determine] arc ${B}{C}$")
    bc = s.let(f"arc ${B}{C}$", 2 * degrees(n))
    s.say(
        rf"By the inscribed angle theorem, arc ${B}{C}$ is twice $\angle {B}{D}{C}$, or "
        f"${bc.work}$.",
        rf"The inscribed angle $\angle {B}{D}{C}$ intercepts arc ${B}{C}$, which therefore "
        f"measures ${bc.work}$.",
    )

    s.step(f"[Find|Determine] arc ${B}{C}{D}$")
    is_bcd = s.read(is_facing, "wrong_arc")
    bcd = s.let(f"arc ${B}{C}{D}$", 2 * corner if is_bcd else degrees(360) - 2 * corner)
    s.say(
        f"The inscribed angle of ${corner}$ [intercepts|subtends] the arc from ${B}$ to ${D}$ that "
        f"[contains|passes through] ${C if is_bcd else A}$."
    )
    s.say(f"[So|Thus,|Therefore,] arc ${B}{C}{D}$ measures $${bcd.work}$$")

    s.step(f"[Find|Determine] arc ${C}{D}$")
    cd = s.let(f"arc ${C}{D}$", bcd - bc)
    s.say(
        f"Arc ${B}{C}{D}$ [consists|is made up] of arcs ${B}{C}$ and ${C}{D}$, so arc ${C}{D}$ "
        f"measures $${cd.work}$$",
        f"[Subtracting|Removing] arc ${B}{C}$ from arc ${B}{C}{D}$ leaves arc ${C}{D}$: "
        f"$${cd.work}$$",
    )
    s.need(cd >= 10, ab + bcd <= 350, ab != cd)

    s.step(f"[Find|Calculate] the angle at ${E}$")
    if s.read(is_inside, "inside_for_outside"):
        way, arcs = "sum", ab + cd
    else:
        way, arcs = "difference", degrees(greatest(ab, cd)) - degrees(least(ab, cd))
    wanted = s.let(f"the measure of ${AEB}$", arcs / 2)
    s.need(wanted.is_whole)
    s.say(
        f"The angle [between|formed by] the two lines is half the {way} of the intercepted arcs "
        f"${A}{B}$ and ${C}{D}$:",
        f"The lines cut off arcs ${A}{B}$ and ${C}{D}$, and the angle at ${E}$ equals half their "
        f"{way}:",
    )
    s.say(f"$${AEB} = {wanted.work}$$")
    return wanted
