"""Lengths of chords and tangents."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import greatest, least, quiet
from synth.domains.geometry.labels import points


@family(takes=range(2, 21))
def chords_and_tangents(s: Sheet) -> Quantity:
    """Finds a radius by the power of a point, and from it a common tangent of two circles."""
    A, B, C, D, E, _ = points(s)
    AE, EB, CE, ED = A + E, E + B, C + E, E + D
    times = s.pick(2, 2, 3)
    piece = s.given(f"${CE}$", 2 * s.number(1, 4) if times == 2 else s.number(2, 5))
    first = s.given(f"${AE}$", piece.value * times)
    # Both pieces of the chord are longer than the diameter's shorter piece, or it would not fit.
    second = s.given("the other given length", first.value + piece.value + s.number(1, 18))
    other_radius = s.carried("the radius of the second circle")
    apart = s.given(
        "the distance between the centers", second.value * times // 2 + s.number(18, 60)
    )
    is_piece, is_external = s.condition(True, False), s.condition(True, False)

    s.state(
        f"In a circle, chord ${A}{B}$ [meets|crosses|intersects] diameter ${C}{D}$ at ${E}$.",
        f"Chord ${A}{B}$ and diameter ${C}{D}$ of a circle intersect at point ${E}$.",
    )
    s.state(
        f"[Suppose that|It is given that|We have] ${AE} = {first}$, "
        f"${EB if is_piece.stated else A + B} = {second}$, and ${CE} = {piece}$."
    )
    s.state(
        f"A second circle has radius ${other_radius}$, and the centers of the two circles are "
        f"${apart}$ units apart."
    )
    kind = "external" if is_external.stated else "internal"
    s.ask(f"the square of the length of a common {kind} tangent segment of the two circles")
    s.plan(
        "we [first find|start by finding] the radius of the first circle with the intersecting "
        "chords theorem",
        "we need both radii, so we [begin with|start from] the power of the point where the chords "
        "cross",
    )

    s.step(f"[Find the pieces of chord ${A}{B}$|Split the chord at ${E}$]")
    rest = s.let(f"${EB}$", second if s.read(is_piece, "part_for_whole") else second - first)
    s.say(
        f"The point ${E}$ [divides|splits] chord ${A}{B}$ into ${AE} = {first}$ and "
        f"${EB} = {rest.work}$."
    )

    s.step(f"[Find the power of ${E}$|Multiply the pieces of the chord]")
    power = s.let("the product of the pieces of the chord", first * rest)
    s.say(rf"[Multiplying gives|The product of the pieces is] $${AE} \times {EB} = {power.work}$$")

    s.step(f"[Find ${ED}$|Apply the intersecting chords theorem]")
    far = s.let(f"${ED}$", power / piece)
    s.say(
        rf"By the [intersecting chords theorem|power of a point theorem], ${CE} \times {ED} = "
        rf"{AE} \times {EB}$."
    )
    s.say(f"[Therefore,|This gives|Solving, we get] $${ED} = {far.work}$$")

    s.step("[Find|Calculate] the radius")
    diameter = s.let(f"${C}{D}$", piece + far)
    s.say(f"[Adding the two pieces gives|We now have] ${C}{D} = {CE} + {ED} = {diameter.work}$.")
    radius = s.let("the radius of the first circle", diameter / 2)
    s.need(radius.is_whole, radius != other_radius, radius + other_radius < apart)
    s.say(f"[So|Hence] the first circle has radius ${radius.work}$.")

    s.step("Form a right triangle")
    if s.read(is_external, "tangents_confused"):
        way = "difference"
        radii = quiet(greatest(radius, other_radius)) - quiet(least(radius, other_radius))
    else:
        way, radii = "sum", radius + other_radius
    leg = s.let("the other leg", radii)
    s.say(
        "The tangent segment is one leg of a right triangle whose hypotenuse is the distance "
        f"between the centers. The other leg is the {way} of the radii: $${leg.work}$$",
        "Sliding the tangent segment to one center gives a right triangle, with the two centers at "
        f"the ends of its hypotenuse. Its other leg is the {way} of the radii: $${leg.work}$$",
    )

    s.step("Find the common tangent")
    wanted = s.let("the square of the length of the tangent", apart**2 - leg**2)
    s.say(f"By the Pythagorean theorem, the square of the tangent is $${wanted.work}$$")
    return wanted
