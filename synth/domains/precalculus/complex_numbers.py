"""Complex numbers in rectangular and in polar form."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import apply, cos, degrees, quiet, sin, sqrt
from synth.domains.competition.notation import complex_number
from synth.domains.precalculus.entries import entry

_QUADRANTS = ("first", "second", "third", "fourth")


@family(takes=range(5, 100), signed=True)
def complex_quotients(s: Sheet) -> Quantity:
    """Finds one part of a product and quotient of complex numbers."""
    a, b, c, d = (
        s.given(f"the {part} part of ${number}$", entry(s, 9))
        for number in "zw"
        for part in ("real", "imaginary")
    )
    e = s.given("the real part of the denominator", s.number(2, 6))
    f = s.given("the imaginary part of the denominator", entry(s, 4))
    exponent = s.carried("the exponent of $i$")
    s.need(abs(b) > 1, abs(d) > 1)
    is_conjugated, is_real = s.condition(True, False), s.condition(True, False)

    s.state(f"Let $z = {complex_number(a, b)}$ and $w = {complex_number(c, d)}$.")
    factor = r"\overline{w}" if is_conjugated.stated else "w"
    s.state(
        rf"[Define|Consider|Set] $q = \frac{{(z + i^{{{exponent}}}) {factor}}}"
        f"{{{complex_number(e, f)}}}$."
    )
    s.ask(f"the {'real' if is_real.stated else 'imaginary'} part of $q$")
    s.plan(
        "we simplify the numerator [first|step by step] and then make the denominator real",
        "we [reduce|simplify] the power of $i$, multiply out the numerator, and then divide",
    )

    s.step("[Simplify|Reduce] the power of $i$")
    remainder = s.let("the remainder of the exponent", exponent % 4)
    unit = quiet(cos(degrees(90) * remainder)), quiet(sin(degrees(90) * remainder))
    s.say(
        f"The powers of $i$ repeat [every four steps|with period $4$], and ${remainder.work}$, so "
        f"$i^{{{exponent}}} = {complex_number(*unit)}$."
    )
    x = s.let("the real part of the first factor", a + unit[0])
    y = s.let("the imaginary part of the first factor", b + unit[1])
    # An imaginary part of 1 is written with no digit, and a step must show what it claims.
    s.need(x != 0, abs(y) > 1)
    s.say(f"[Adding this to $z$ gives|Then the first factor is] ${complex_number(x, y)}$.")

    s.step("[Multiply out|Expand] the numerator")
    v = s.let(
        "the imaginary part of the second factor",
        -d if s.read(is_conjugated, "conjugate_mistaken") else d,
    )
    real = s.let(
        "the real part of the numerator",
        x * c + y * v if s.errs("i_squared_positive") else x * c - y * v,
    )
    s.say(f"The numerator is $({complex_number(x, y)})({complex_number(c, v)})$.")
    s.say(f"[Its real part is|Expanding, we get the real part] $${real.work}$$")

    s.step("[Find|Collect] the imaginary part")
    imaginary = s.let("the imaginary part of the numerator", x * v + y * c)
    s.need(real != 0, imaginary != 0)
    s.say(f"The imaginary part of this product is $${imaginary.work}$$")

    s.step("[Make the denominator real|Multiply by the conjugate]")
    squares = quiet(e**2), quiet(f**2)
    norm = s.let(
        "the real denominator",
        squares[0] - squares[1] if s.errs("i_squared_positive") else squares[0] + squares[1],
    )
    s.need(norm > 1)
    conjugate = complex_number(e, -f)
    s.say(
        f"[To divide, we|Next, we] multiply the numerator and the denominator by ${conjugate}$.",
        f"We multiply the top and the bottom by the conjugate of the denominator, ${conjugate}$.",
    )
    s.say(f"The denominator becomes $$({complex_number(e, f)})({conjugate}) = {norm.work}$$")

    s.step("[Finish the division|Divide]")
    if s.read(is_real, "wrong_quantity"):
        part, top = "real", real * e + imaginary * f
    else:
        part, top = "imaginary", imaginary * e - real * f
    wanted = s.let("the desired value", top / norm)
    s.say(
        rf"[Now|We now have] $q = \frac{{({complex_number(real, imaginary)})({conjugate})}}"
        f"{{{norm}}}$."
    )
    s.say(f"[We need|The problem asks for] its {part} part, which is $${wanted.work}$$")
    return wanted


@family(takes=range(5, 176))
def polar_powers(s: Sheet) -> Quantity:
    """Finds the polar form of a power of a complex number, turned by another."""
    quadrant, scale = s.pick(0, 1, 1, 2, 3, 3), s.pick(1, 1, 2, 3)
    squares = s.pick((1, 3), (3, 1), (2, 2))
    signs = (1 if quadrant in (0, 3) else -1), (1 if quadrant < 2 else -1)
    x, y = (
        s.given(f"the {part} part of $z$", sign * scale * sqrt(square))
        for part, sign, square in zip(("real", "imaginary"), signs, squares, strict=True)
    )
    exponent = s.given("the exponent", s.number(3, (11, 7, 5)[scale - 1]))
    turn = s.carried("the argument of $w$ in degrees")
    is_product = s.condition(True, False)

    s.state(rf"Let $z = {complex_number(x, y)}$ and $w = \cos {turn}^\circ + i \sin {turn}^\circ$.")
    number = f"z^{{{exponent}}} w" if is_product.stated else rf"\frac{{z^{{{exponent}}}}}{{w}}"
    s.state(
        rf"The number ${number}$ can be written as $r(\cos \theta^\circ + i \sin \theta^\circ)$, "
        r"where $r > 0$ and $0 \le \theta < 360$."
    )
    s.ask(r"$r + \theta$")
    s.plan(
        "we [write|put] $z$ in polar form and [apply|use] De Moivre's theorem",
        "we [work with|keep track of] the modulus and the argument separately",
    )

    s.step("[Write $z$ in polar form|Find the modulus and argument of $z$]")
    length = sqrt(quiet(x**2) + quiet(y**2))
    modulus = s.let("the modulus of $z$", length)
    # A slip would make it irrational, so its work is only an aside.
    s.say(f"The modulus is $|z| = {length.work}$.")
    reference = apply("atan_degrees", abs(y / x))
    # The tangent is the same in opposite quadrants.
    if quadrant and s.errs("quadrant_mistaken"):
        quadrant = (quadrant + 2) % 4
    axis, size = degrees((0, 180, 180, 360)[quadrant]), quiet(reference)
    argument = s.let("the argument of $z$", (size, axis - size, axis + size, axis - size)[quadrant])
    s.say(
        f"The reference angle is ${size}$ and $z$ lies in the {_QUADRANTS[quadrant]} quadrant, so "
        f"its argument is ${argument.work}$.",
        f"Since $z$ is in the {_QUADRANTS[quadrant]} quadrant with reference angle ${size}$, its "
        f"argument is ${argument.work}$.",
    )

    s.step("[Apply De Moivre's theorem|Raise $z$ to the power]")
    radius = s.let(
        "the modulus of the power",
        modulus * exponent if s.errs("modulus_multiplied") else modulus**exponent,
    )
    s.say(f"[By De Moivre's theorem, the|The] modulus of $z^{{{exponent}}}$ is $${radius.work}$$")

    s.step(f"[Find|Compute] the argument of $z^{{{exponent}}}$")
    angle = s.let("the argument of the power", exponent * argument)
    s.say(f"The argument is multiplied by the exponent, [giving|which gives] $${angle.work}$$")

    s.step("[Combine with $w$|Account for $w$]")
    if s.read(is_product, "rotation_reversed"):
        change, turned = "increases", angle + degrees(turn)
    else:
        change, turned = "decreases", angle - degrees(turn)
    full = s.let("the argument before it is reduced", turned)
    s.need(full > 360)
    s.say(
        rf"Since $|w| = 1$, the modulus stays ${radius}$, and the argument {change} by "
        rf"${turn}^\circ$:",
        rf"The number $w$ has modulus $1$, so it only {change} the argument by ${turn}^\circ$:",
    )
    s.say(f"$${full.work}$$")

    s.step("[Reduce the angle|Bring the angle into range]")
    # The problem's θ is a number of degrees.
    degrees_in_all = quiet(full / degrees(1))
    theta = s.let(r"$\theta$", degrees_in_all - quiet(degrees_in_all // 360) * 360)
    s.need(theta >= 0, theta < 360)
    s.say(rf"[Removing|Subtracting] full turns gives $\theta = {theta.work}$.")

    s.step(r"[Add the two values|Find $r + \theta$]")
    wanted = s.let(r"$r + \theta$", radius + theta)
    s.say(rf"[With|Since] $r = {radius}$, we [get|have] $$r + \theta = {wanted.work}$$")
    return wanted
