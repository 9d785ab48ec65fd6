"""Identities and equations of the sine and cosine."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import apply, degrees, expr, quiet, sqrt
from synth.domains.competition.sheet import Condition

_QUADRANTS = ("first", "second", "third", "fourth")
# A leg and the hypotenuse of a right triangle with whole sides.
_RATIOS = ((3, 5), (4, 5), (5, 13), (12, 13), (8, 17), (15, 17), (7, 25), (24, 25), (20, 29))


def _other_ratio(
    s: Sheet, known: Quantity, name: str, angle: str, positive: Condition[bool]
) -> Quantity:
    """The cosine from the sine, or the reverse, as one move."""
    shown = rf"\{name[:3]} {angle}"
    s.step(f"[Find|Determine] ${shown}$")
    leg, hypotenuse = (apply(own, abs(known)) for own in ("numerator", "denominator"))
    size = s.let(f"the size of ${shown}$", sqrt(quiet(hypotenuse**2 - leg**2)) / hypotenuse)
    s.need(size < 1)
    s.say(
        "[By the Pythagorean identity,|The Pythagorean identity gives] "
        rf"$$|{shown}| = {sqrt(1 - known**2)} = {size.work}$$"
    )
    is_positive = s.read(positive, "quadrant_mistaken")
    found = s.let(f"${shown}$", size if is_positive else -size)
    sign = "positive" if is_positive else "negative"
    s.say(
        f"In the quadrant of ${angle}$ the {name} is {sign}, so ${shown} = {found}$.",
        f"Given where ${angle}$ lies, its {name} [must be|is] {sign}: ${shown} = {found}$.",
    )
    return found


@family(takes=range(2, 41), signed=True)
def angle_sums(s: Sheet) -> Quantity:
    """Finds a coordinate from the sine or cosine of a sum or difference of two angles."""
    (a, b), (c, d) = _RATIOS[s.number(0, 8)], _RATIOS[s.number(0, 8)]
    sin_a = s.given(r"$\sin \alpha$", expr(a * s.pick(1, -1)) / b)
    cos_b = s.given(r"$\cos \beta$", expr(c * s.pick(1, -1)) / d)
    distance = s.carried("the distance from the origin")
    is_right, is_upper, is_sum = (s.condition(True, False) for _ in range(3))
    axis = s.pick("x", "y")

    first = (1 - is_right.stated) if sin_a > 0 else (2 + is_right.stated)
    s.state(
        rf"[The angle|Suppose that] $\alpha$ lies in the {_QUADRANTS[first]} quadrant, with "
        rf"$\sin \alpha = {sin_a}$."
    )
    second = (3 - 3 * is_upper.stated) if cos_b > 0 else (2 - is_upper.stated)
    s.state(
        rf"The angle $\beta$ lies in the {_QUADRANTS[second]} quadrant, with "
        rf"$\cos \beta = {cos_b}$."
    )
    s.state(
        rf"A point at distance ${distance}$ from the origin lies on the terminal side of the angle "
        rf"$\gamma = \alpha {'+' if is_sum.stated else '-'} \beta$, in standard position."
    )
    s.ask(f"the ${axis}$-coordinate of this point")
    name = "cos" if axis == "x" else "sin"
    s.plan(
        r"we [first find|start by finding] $\cos \alpha$ and $\sin \beta$, and then "
        rf"$\{name} \gamma$",
        rf"we need $\{name} \gamma$, which [depends on|comes from] the sines and cosines of both "
        "angles",
    )

    cos_a = _other_ratio(s, sin_a, "cosine", r"\alpha", is_right)
    sin_b = _other_ratio(s, cos_b, "sine", r"\beta", is_upper)

    s.step(rf"[Find $\{name} \gamma$|Apply the addition formula]")
    adds = s.read(is_sum, "addition_formula_sign") == (name == "sin")
    of_a = (sin_a, cos_a) if name == "sin" else (cos_a, sin_a)
    left, right = of_a[0] * cos_b, of_a[1] * sin_b
    below = quiet(apply("denominator", abs(sin_a)) * apply("denominator", abs(cos_b)))
    tops = quiet(left * below), quiet(right * below)
    ratio = s.let(rf"$\{name} \gamma$", (tops[0] + tops[1] if adds else tops[0] - tops[1]) / below)
    s.need(abs(ratio) < 1, ratio != 0)
    s.say(
        rf"[We use|We apply|Recall] the formula $\{name} \gamma = \{name} \alpha \cos \beta "
        rf"{'+' if adds else '-'} \{'cos' if name == 'sin' else 'sin'} \alpha \sin \beta$."
    )
    s.say(
        rf"[Substituting the values gives|This gives] $$\{name} \gamma = "
        f"{left + right if adds else left - right} = {ratio.work}$$"
    )

    s.step("[Find|Calculate] the coordinate")
    wanted = s.let(f"the ${axis}$-coordinate", distance * ratio)
    s.say(
        rf"A point at distance $r$ along the terminal side has ${axis} = r \{name} \gamma$, so "
        f"$${axis} = {wanted.work}$$",
        rf"The ${axis}$-coordinate is the distance from the origin times $\{name} \gamma$: "
        f"$${wanted.work}$$",
    )
    return wanted


@family(takes=range(2, 30))
def trigonometric_equations(s: Sheet) -> Quantity:
    """Adds up the solutions of an equation in a sine or cosine over several periods."""
    name, function = s.pick(("sin", "sine"), ("cos", "cosine"))
    size = s.given("the size of the right side", sqrt(s.pick(1, 2, 3)) / 2)
    factor = s.given("the coefficient of $x$", s.number(2, 12))
    # Under 30 degrees, the shift moves no solution across an end of the interval.
    shift = s.carried("the shift in degrees")
    end = s.given(
        "the end of the interval", degrees(s.pick(120, 180, 240, 360, 360, 540, 720, 720, 1080))
    )
    s.need((factor * end) % 360 == 0, 360 < factor * end <= 15 * 360)
    is_positive, is_ahead = s.condition(True, False), s.condition(True, False)

    inner = rf"{factor}x {'+' if is_ahead.stated else '-'} {shift}^\circ"
    value = size if is_positive.stated else -size
    s.state(
        rf"Consider the equation $\{name}({inner}) = {value}$, where $0^\circ \le x < {end}$.",
        rf"The angle $x$ satisfies $\{name}({inner}) = {value}$ and $0^\circ \le x < {end}$.",
    )
    s.ask("the sum of all possible values of $x$, in degrees")
    s.plan(
        f"we [write|use] $u$ for the angle inside the {function}, add up the solutions for $u$, "
        "and convert back to $x$",
        f"we let $u$ be the argument of the {function} and [first solve|start by solving] for $u$",
    )

    s.step("[Solve over one period|Find the basic solutions]")
    reference = s.let("the reference angle", apply(f"a{name}_degrees", size))
    sizes = (
        reference,
        degrees(180) - reference,
        degrees(180) + reference,
        degrees(360) - reference,
    )
    if s.read(is_positive, "quadrant_mistaken"):
        sign, quadrants = "positive", (0, 1) if name == "sin" else (0, 3)
    else:
        sign, quadrants = "negative", (2, 3) if name == "sin" else (1, 2)
    low = s.let("the first solution for $u$", sizes[quadrants[0]])
    high = s.let("the second solution for $u$", sizes[quadrants[1]])
    s.need(low < high, high <= 330)
    s.say(
        f"The reference angle is ${reference}$, and the {function} [must|has to] be {sign}, which "
        f"puts $u$ in the {_QUADRANTS[quadrants[0]]} or {_QUADRANTS[quadrants[1]]} quadrant."
    )
    s.say(
        rf"[So between|Between] $0^\circ$ and $360^\circ$, the solutions are $u = {low.work}$ and "
        f"$u = {high.work}$."
    )

    s.step("Count the periods")
    span = end if s.errs("periods_missed") else quiet(factor * end)
    turns = s.let("the number of periods", span / degrees(360))
    s.need(turns.is_whole, turns > 1)
    s.say(
        f"As $x$ runs over its interval, $u$ [covers|sweeps through] ${span}$, which is "
        f"${turns.work}$ full periods.",
        f"The values of $u$ fill an interval of length ${span}$, so the number of full periods is "
        f"${turns.work}$.",
    )

    s.step("Add up the values of $u$")
    total = s.let(
        "the sum of the values of $u$",
        turns * (low + high) + degrees(720) * quiet(turns * (turns - 1) / 2),
    )
    steps = [*range(1, int(turns))]
    series = " + ".join(map(str, steps if len(steps) < 5 else [1, 2, r"\cdots", steps[-1]]))
    s.say(
        r"Each period has two solutions, and both grow by $360^\circ$ from one period to the next, "
        r"which adds $720^\circ$ to their sum.",
        r"The two solutions repeat every $360^\circ$, so each pair sums to $720^\circ$ more than "
        "the pair before.",
    )
    if steps[1:]:
        series = f"Since ${series} = {sum(steps)}$, the"
    s.say(f"{series if steps[1:] else 'So the'} values of $u$ add up to $${total.work}$$")

    s.step("[Convert back to $x$|Add up the values of $x$]")
    is_added = not s.read(is_ahead, "shift_reversed")
    shifts = quiet(2 * turns) * degrees(shift)
    wanted = s.let(
        "the sum of the solutions", (total + shifts if is_added else total - shifts) / factor
    )
    s.need(wanted.is_whole)
    s.say(
        rf"Each of the ${quiet(2 * turns)}$ solutions [gives|corresponds to] "
        rf"$x = \frac{{u {'+' if is_added else '-'} {shift}^\circ}}{{{factor}}}$."
    )
    s.say(f"[Summing over all of them, we get|So the values of $x$ add up to] $${wanted.work}$$")
    return wanted
