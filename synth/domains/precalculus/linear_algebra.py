"""Vectors and matrices."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import sqrt, total
from synth.domains.competition.notation import matrix, point, vector
from synth.domains.precalculus.entries import entry
from synth.domains.wording.english import listed

_U, _V, _W, _C = (rf"\mathbf{{{own}}}" for own in "uvwc")
_A, _B, _I = (rf"\mathbf{{{own}}}" for own in "ABI")
_PLACES = ((1, 1), (1, 2), (2, 1), (2, 2))


def _workings(components: list[Quantity]) -> str:
    return listed([f"${own.work}$" for own in components])


@family(takes=range(1, 13), signed=True)
def projections(s: Sheet) -> Quantity:
    """Finds a scalar projection that involves a cross product."""
    e, f, v = (
        [s.given(f"the ${axis}$-component of ${name}$", entry(s, 5)) for axis in "xyz"]
        for name in ("E", "F", _V)
    )
    w = [s.given(f"the ${axis}$-component of ${_W}$", entry(s, 6)) for axis in "xy"]
    w.append(s.carried(f"the $z$-component of ${_W}$"))
    is_forward, is_in_order, is_onto_w = (s.condition(True, False) for _ in range(3))

    s.state(
        rf"Let $E = {point(*e)}$ and $F = {point(*f)}$, and let ${_U} = "
        rf"\overrightarrow{{{'EF' if is_forward.stated else 'FE'}}}$."
    )
    s.state(f"[Also let|Let] ${_V} = {vector(*v)}$ and ${_W} = {vector(*w)}$.")
    # With no spaces round it, the sign of a cross product is never restyled as a dot.
    crossed = rf"{_U}\times{_V}" if is_in_order.stated else rf"{_V}\times{_U}"
    s.state(f"[Define|Set] ${_C} = {crossed} + {_V}$.")
    onto = f"${_C}$ onto ${_W}$" if is_onto_w.stated else f"${_W}$ onto ${_C}$"
    s.ask(f"the signed scalar projection of {onto}")
    s.plan(
        f"we [first compute|start by computing] ${_U}$ and ${_C}$, and then use the dot product",
        f"we need the components of ${_C}$, [followed by|and then] a dot product and a length",
    )

    s.step(f"[Find|Compute] ${_U}$")
    is_ef = s.read(is_forward, "direction_reversed")
    tips = zip("xyz", *((f, e) if is_ef else (e, f)), strict=True)
    u = [s.let(f"the ${axis}$-component of ${_U}$", head - tail) for axis, head, tail in tips]
    s.say(
        f"We subtract the coordinates of ${'EF'[not is_ef]}$ from those of ${'EF'[is_ef]}$: "
        f"{_workings(u)}."
    )
    s.say(f"[So|This gives|Thus] $${_U} = {vector(*u)}$$")

    s.step("[Compute|Find] the cross product")
    p, q = (u, v) if s.read(is_in_order, "factors_swapped") else (v, u)
    middle = (0, 2) if s.errs("cofactor_sign_dropped") else (2, 0)
    cross = [
        s.let(f"the ${axis}$-component of the cross product", p[j] * q[k] - p[k] * q[j])
        for axis, (j, k) in zip("xyz", ((1, 2), middle, (0, 1)), strict=True)
    ]
    s.say(
        "[We expand|For the cross product, we expand] the determinant whose second and third "
        f"rows are ${point(*p)}$ and "
        f"${point(*q)}$."
    )
    s.say(f"The components of the cross product are {_workings(cross)}.")

    s.step(f"[Add ${_V}$|Find ${_C}$]")
    c = [
        s.let(f"the ${axis}$-component of ${_C}$", one + other)
        for axis, one, other in zip("xyz", cross, v, strict=True)
    ]
    s.say(
        f"Adding ${_V}$ gives the components of ${_C}$: {_workings(c)}.",
        f"[Now|Next] we add ${_V}$, so ${_C}$ has the components {_workings(c)}.",
    )

    s.step("[Compute|Find] the dot product")
    dot = s.let("the dot product", total(one * other for one, other in zip(c, w, strict=True)))
    s.need(dot != 0)
    s.say(
        f"[Next|Now], with ${_C} = {point(*c)}$, the dot product is",
        "Multiplying corresponding components and adding, we get",
    )
    s.say(rf"$${_C} \cdot {_W} = {dot.work}$$")

    s.step("[Find|Calculate] the length")
    name, target = (_W, w) if s.read(is_onto_w, "projected_onto_other") else (_C, c)
    square = s.let("the square of the length", total(own**2 for own in target))
    s.say(
        f"The projection is the dot product divided by the length of ${name}$.",
        f"We [must|need to] divide the dot product by the length of ${name}$.",
    )
    s.say(rf"[We have|Here] $$\|{name}\|^2 = {square.work}$$")

    s.step("[Divide by the length|Find the projection]")
    wanted = s.let("the scalar projection", dot / sqrt(square))
    s.say(f"[Dividing gives|So the projection is] $${wanted.work}$$")
    return wanted


@family(takes=range(2, 21), signed=True)
def matrix_equations(s: Sheet) -> Quantity:
    """Solves a system whose matrix is a product plus a multiple of the identity."""
    a, b = (
        {(i, j): s.given(f"entry $({i}, {j})$ of ${name}$", entry(s, 6)) for i, j in _PLACES}
        for name in (_A, _B)
    )
    multiple = s.carried("the multiple of the identity")
    top, bottom = (s.given(f"the {own} right side", entry(s, 9)) for own in ("first", "second"))
    is_in_order, is_x = s.condition(True, False), s.condition(True, False)

    def shown(entries: dict[tuple[int, int], Quantity]) -> str:
        return matrix(*[[entries[i, j] for j in (1, 2)] for i in (1, 2)])

    s.state(f"Let ${_A} = {shown(a)}$ and ${_B} = {shown(b)}$.")
    s.state(
        f"The [real |]numbers $x$ and $y$ satisfy $({_A + _B if is_in_order.stated else _B + _A} + "
        rf"{multiple}{_I}) \begin{{pmatrix}} x \\ y \end{{pmatrix}} = {vector(top, bottom)}$, "
        f"where ${_I}$ is the identity matrix."
    )
    s.ask(f"the value of ${'x' if is_x.stated else 'y'}$")
    s.plan(
        "we [work out|compute] the coefficient matrix and then [apply|use] Cramer's rule",
        "we [first simplify|start with] the matrix on the left, and then solve the system with "
        "determinants",
    )

    s.step("[Multiply the matrices|Compute the product]")
    left, right = (a, b) if s.read(is_in_order, "factors_swapped") else (b, a)
    p = {
        (i, j): s.let(
            f"entry $({i}, {j})$ of the product",
            left[i, 1] * right[1, j] + left[i, 2] * right[2, j],
        )
        for i, j in _PLACES
    }
    s.say(f"The product [we need|in the equation] is ${shown(left)} {shown(right)}$.")
    s.say(f"Its first row has the entries ${p[1, 1].work}$ and ${p[1, 2].work}$.")
    s.say(f"Its second row has ${p[2, 1].work}$ and ${p[2, 2].work}$.")

    s.step("[Add the multiple of the identity|Find the coefficient matrix]")
    is_everywhere = s.errs("identity_as_ones")
    d = {
        (i, j): s.let(
            f"entry $({i}, {j})$ of the coefficient matrix",
            p[i, j] + multiple if i == j or is_everywhere else p[i, j],
        )
        for i, j in _PLACES
    }
    s.say(
        f"Adding ${multiple}{_I}$, the first row becomes ${d[1, 1].work}$ and ${d[1, 2]}$, and the "
        f"second becomes ${d[2, 1]}$ and ${d[2, 2].work}$."
    )
    s.say(f"The coefficient matrix is [therefore |then |]$${shown(d)}$$")

    s.step("[Compute|Find] the determinant")
    down, up = d[1, 1] * d[2, 2], d[1, 2] * d[2, 1]
    determinant = s.let("the determinant", down + up if s.errs("determinant_added") else down - up)
    s.say(
        f"The determinant of this matrix is $${determinant.work}$$",
        f"[Next|Now] we compute the determinant of the coefficient matrix: $${determinant.work}$$",
    )

    s.step("[Apply Cramer's rule|Solve for the unknown]")
    if s.read(is_x, "wrong_quantity"):
        unknown, column, replaced = "x", "first", top * d[2, 2] - d[1, 2] * bottom
    else:
        unknown, column, replaced = "y", "second", d[1, 1] * bottom - top * d[2, 1]
    wanted = s.let("the desired value", replaced / determinant)
    s.say(
        f"[We are asked for|The problem asks for] ${unknown}$, so by Cramer's rule we replace the "
        f"{column} column with the right-hand side."
    )
    s.say(f"Dividing the new determinant by ${determinant}$ gives $${unknown} = {wanted.work}$$")
    return wanted
