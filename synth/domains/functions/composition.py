"""Composite and inverse functions, and what they do to a graph."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import quiet
from synth.domains.competition.notation import combination, point, polynomial
from synth.domains.functions.signs import either_sign, evaluated, plus, plus_or_minus, signed


@family(takes=range(2, 31), signed=True)
def composite_value(s: Sheet) -> Quantity:
    """Evaluates a chain of functions, of which one is shifted and one may be inverted."""
    a, n = s.given("the slope of $f$", s.number(2, 5)), s.carried("the constant term of $f$")
    b = either_sign(s, "the linear coefficient in the rule for $g$", 2, 9)
    c = either_sign(s, "the constant term in the rule for $g$", 1, 12)
    k = s.given("the size of the shift", s.number(1, 5))
    d = s.given("the slope in the rule for $p$", s.number(2, 5))
    e = either_sign(s, "the constant term in the rule for $p$", 2, 15)
    t = either_sign(s, "the input", 2, 6)
    shift, order = s.condition(1, -1), s.condition(("f", "g"), ("g", "f"))
    ruled = s.condition("p", "p^{-1}")

    s.state(f"[Let|Suppose that] $f(x) = {polynomial(a, n)}$.")
    s.state(
        f"[The|A] function $g$ satisfies $g({polynomial(1, signed(shift.stated, k))}) = "
        f"{polynomial(1, b, c)}$ for [all real numbers|every real number] $x$."
    )
    s.state(f"[Define|Let] $h(x) = {order.stated[0]}({order.stated[1]}(x))$.")
    owner = "A function $p$" if ruled.stated == "p" else "The inverse of a function $p$"
    s.state(f"{owner} is [given|defined] by ${ruled.stated}(x) = {polynomial(d, e)}$.")
    asked = f"the value of $p^{{-1}}(h({t}))$"
    s.ask(asked)
    s.plan(
        "we [first need|start by finding] an explicit formula for $g(x)$, and then we work from "
        "the inside out",
        f"we [determine|find] $g(x)$, use it to [compute|evaluate] $h({t})$, and then apply "
        "$p^{-1}$",
    )

    s.step("[Find a formula for|Determine] $g(x)$")
    offset = signed(-s.read(shift, "shift_reversed"), k)
    moved = polynomial(1, offset)
    rule = combination((1, f"({moved})^2"), (b, f"({moved})"), (c, ""))
    linear = s.let("the linear coefficient of $g$", evaluated(2, b, at=offset))
    constant = s.let("the constant term of $g$", evaluated(1, b, c, at=offset))
    s.need(linear != 0, constant != 0)
    s.say(
        f"[Replacing|If we replace] $x$ with ${moved}$ in the equation for $g$, we "
        f"[get|obtain] $$g(x) = {rule}$$",
        f"[Substituting|Putting] ${moved}$ in place of $x$ [gives|yields] $$g(x) = {rule}$$",
    )
    s.say(
        f"[After expanding|When we expand this], the coefficient of $x$ is ${linear.work}$ and the "
        f"constant term is ${constant.work}$, so $g(x) = {polynomial(1, linear, constant)}$."
    )

    s.step(f"[Evaluate|Compute] $h({t})$")
    outer, inner = s.read(order, "composition_reversed")
    rules = {"f": (a, n), "g": (1, linear, constant)}
    # The inner value is an aside, so that the other order changes one premise and has a mirror.
    inside = evaluated(*rules[inner], at=t)
    first = quiet(inside)
    value = s.let(f"the value of $h({t})$", evaluated(*rules[outer], at=first))
    s.say(
        f"[In|By] the definition of $h$, the function ${inner}$ is applied first: "
        f"$${inner}({t}) = {inside.work}$$",
        f"For $h({t})$, we [start with|first evaluate] the inner function: "
        f"$${inner}({t}) = {inside.work}$$",
    )
    s.say(
        f"[Substituting|Plugging] this into ${outer}$ gives "
        f"$$h({t}) = {outer}({first}) = {value.work}$$"
    )

    s.step("Apply $p^{-1}$")
    if s.read(ruled, "inverse_confused") == "p":
        is_misordered = s.errs("inverse_misordered")
        undone = plus(value / d, quiet(-e)) if is_misordered else plus(value, quiet(-e)) / d
        answer = s.let(asked, undone)
        s.say(
            f"The [value|number] $p^{{-1}}({value})$ is the solution of "
            f"${polynomial(d, e)} = {value}$.",
            f"To [find|get] $p^{{-1}}({value})$, we undo the operations in ${polynomial(d, e)}$.",
        )
    else:
        answer = s.let(asked, evaluated(d, e, at=value))
        s.say(
            f"[Next|Now] we evaluate $p^{{-1}}(x) = {polynomial(d, e)}$ at $x = {value}$.",
            f"To [find|get] $p^{{-1}}({value})$, we substitute ${value}$ into "
            f"${polynomial(d, e)}$.",
        )
    s.say(f"[This gives|We get|Hence] $$p^{{-1}}({value}) = {answer.work}$$")
    return answer


@family(takes=range(5, 100), signed=True)
def transformed_point(s: Sheet) -> Quantity:
    """Follows a point of a graph through an inverse, stretches, shifts and a reflection."""
    a = either_sign(s, "the first coordinate of the given point", 2, 20)
    n = s.carried("the second coordinate of the given point")
    e = either_sign(s, "the vertical shift of the first graph", 2, 14)
    k, c = (s.given(f"the {own} scale", s.number(2, 5)) for own in ("horizontal", "vertical"))
    h = s.given("the size of the horizontal shift", s.number(2, 12))
    d = either_sign(s, "the vertical shift of the second graph", 2, 12)
    line = either_sign(s, "the constant of the mirror line", 2, 12)
    graphed, shift = s.condition("F", "G"), s.condition(1, -1)
    x_divided, y_divided = s.condition(True, False), s.condition(True, False)
    axis = s.condition("x", "y")

    s.state("[Let $F$ be|Suppose that $F$ is] an invertible function with inverse $G$.")
    s.state(
        f"The point ${point(a, n)}$ [lies|is] on the graph of "
        f"$y = {combination((1, f'{graphed.stated}(x)'), (e, ''))}$."
    )
    x_term = rf"\frac{{x}}{{{k}}}" if x_divided.stated else f"{k}x"
    y_term = rf"\frac{{y}}{{{c}}}" if y_divided.stated else f"{c}y"
    argument = combination((1, x_term), (signed(shift.stated, h), ""))
    call = rf"F\left({argument}\right)" if x_divided.stated else f"F({argument})"
    s.state(
        "[Then there|There] is one point $A$ that must [lie|be] on the graph of "
        f"${y_term} = {combination((1, call), (d, ''))}$."
    )
    s.state(f"Let $B$ be the reflection of $A$ [across|in|over] the line ${axis.stated} = {line}$.")
    s.ask("the sum of the coordinates of $B$")
    s.plan(
        "we [turn|translate] the given point into a value of $F$, use it to locate $A$, and then "
        "reflect",
        "we [first need|need to find] the point $A$, which comes from the one value of $F$ that we "
        "know",
    )

    s.step("[Use|Interpret] the given point")
    height, names = plus(n, quiet(-e)), ("the known input of $F$", "the known output of $F$")
    s.say(
        f"[We substitute|Substitute] $x = {a}$ and $y = {n}$ into the equation of the first graph."
    )
    if s.read(graphed, "inverse_graph_misread") == "F":
        known, output = s.let(names[0], a), s.let(names[1], height)
        s.say(f"This [gives|tells us that] $F({known}) = {output.work}$.")
    else:
        known, output = s.let(names[0], height), s.let(names[1], a)
        s.say(
            f"This [gives|tells us that] $G({a}) = {known.work}$, [and so|which means] "
            f"$F({known}) = {output}$."
        )

    s.step("Find the $x$-coordinate of $A$")
    unshifted = plus_or_minus(known, -s.read(shift, "shift_reversed"), h)
    is_stretched = s.read(x_divided, "scale_inverted")
    x = s.let("the first coordinate of $A$", k * unshifted if is_stretched else unshifted / k)
    s.say(
        f"[For the point $A$|On the second graph], we [need|want] the argument of $F$ to "
        f"[equal|be] ${known}$."
    )
    s.say(f"[Undoing the shift and the scaling|Solving for $x$] gives $$x = {x.work}$$")

    s.step("[Compute|Determine] the $y$-coordinate")
    right_side = plus(output, d)
    is_stretched = s.read(y_divided, "scale_inverted")
    y = s.let("the second coordinate of $A$", c * right_side if is_stretched else right_side / c)
    s.need(x != 0, y != 0)
    s.say(
        f"[For|At] this $x$, the function $F$ takes the value ${output}$, so $$y = {y.work}$$",
        f"[Now we|We] [substitute|put in] $F({known}) = {output}$ and solve for $y$: "
        f"$$y = {y.work}$$",
    )
    s.say(f"[Thus|So] $A = {point(x, y)}$.")

    s.step("Reflect the point")
    changed = s.read(axis, "wrong_axis")
    reflected = 2 * line - (x if changed == "x" else y)
    image = (quiet(reflected), y) if changed == "x" else (x, quiet(reflected))
    total = s.let("the sum of the coordinates of $B$", image[0] + image[1])
    s.say(
        f"[The|This] reflection changes only the ${changed}$-coordinate, which becomes "
        f"${reflected.work}$, so $B = {point(*image)}$."
    )
    s.say(f"[Adding its coordinates gives|Its coordinates add up to] $${total.work}$$")
    return total
