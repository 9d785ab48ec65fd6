"""Areas and volumes."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import PI, greatest, least, quiet, sqrt

_PLACES = ("lawn", "garden", "courtyard", "playground", "field", "plaza")
_METALS = ("copper", "lead", "bronze", "silver", "wax", "tin")
# A radius and a slant height that make the height of a cone whole.
_CONES = (
    *[(3 * k, 5 * k) for k in range(1, 5)],
    *[(4 * k, 5 * k) for k in range(1, 5)],
    *[(5, 13), (12, 13), (8, 17), (15, 17), (7, 25), (15, 25), (10, 26), (18, 30), (12, 37)],
)


@family(takes=range(14, 61))
def tiled_border(s: Sheet) -> Quantity:
    """Counts the tiles of a border round a rectangle whose sides may be in different units."""
    place = s.pick(*_PLACES)
    side = s.given("the given length of the first side", s.number(14, 50))
    width = s.carried("the second side in feet")
    border = s.given("the width of the path in feet", s.number(2, 6))
    tile = s.given("the side of a tile in inches", s.pick(2, 3, 4, 6))
    in_yards, is_outside = s.condition(True, False), s.condition(True, False)

    unit = "yards" if in_yards.stated else "feet"
    s.state(f"A rectangular {place} [measures|is] ${side}$ {unit} by ${width}$ feet.")
    where = "just outside" if is_outside.stated else "just inside"
    s.state(
        f"A path ${border}$ feet wide, with square corners, [runs|is laid] all the way around, "
        f"{where} its edge."
    )
    s.state(f"The path is [paved|covered] with square tiles that are ${tile}$ inches on a side.")
    s.ask("the number of tiles in the path", "How many tiles are needed?")
    s.plan(
        "we [find|compute] the area of the path as the difference of two rectangles",
        "we [first work out|start with] the area of the path in square feet, and then convert it "
        "to tiles",
    )

    s.step("[Find|Write down] the sides in feet")
    # Nobody converts what is in feet already, so this error runs one way.
    if in_yards.stated and not s.errs("units_mixed"):
        length = s.let("the first side in feet", 3 * side)
        s.say(f"In feet, the sides of the {place} are ${length.work}$ and ${width}$.")
    else:
        length = s.let("the first side in feet", side)
        s.say(f"In feet, the sides of the {place} are ${length}$ and ${width}$.")

    s.step(f"[Find|Calculate] the area of the {place}")
    area = s.let(f"the area of the {place}", length * width)
    s.say(f"[In square feet, the|The] area of the {place} is $${area.work}$$")

    s.step("[Find|Calculate] the area of the second rectangle")
    margin = quiet(2 * border)
    if s.read(is_outside, "inside_for_outside"):
        change, sides = "longer", (length + margin, width + margin)
    else:
        change, sides = "shorter", (length - margin, width - margin)
    other = s.let("the area of the second rectangle", sides[0] * sides[1])
    s.say(
        f"The other edge of the path is a rectangle whose sides are each ${(2 * border).work}$ "
        f"feet {change}.",
        f"The path runs along all four sides, so its other edge is a rectangle that is "
        f"${margin}$ feet {change} in each direction.",
    )
    s.say(f"[The area of this rectangle is|This rectangle has area] $${other.work}$$")

    s.step("[Find|Calculate] the area of the path")
    path = s.let("the area of the path", quiet(greatest(area, other)) - quiet(least(area, other)))
    s.need(path > 0)
    s.say(
        f"The path is the region between the two rectangles, so it covers ${path.work}$ square "
        "feet.",
        f"[Subtracting|Taking] the smaller area from the larger [gives|leaves] ${path.work}$ "
        "square feet for the path.",
    )

    s.step("Count the tiles")
    in_a_foot = quiet(12 / tile)
    in_a_square = in_a_foot if s.errs("area_scaled_as_length") else quiet(in_a_foot**2)
    s.say(
        f"[Since|As] a foot is $12$ inches and a tile is ${tile}$ inches on a side, each square "
        f"foot [takes|holds|needs] ${in_a_square}$ tiles."
    )
    tiles = s.let("the number of tiles", path * in_a_square)
    s.say(f"[The number of tiles is|In total we need] $${tiles.work}$$")
    return tiles


@family(takes=range(2, 26))
def recast_solids(s: Sheet) -> Quantity:
    """Finds the height of a solid that is cast from a cone and some spheres."""
    metal, cone = s.pick(*_METALS), _CONES[s.number(0, len(_CONES) - 1)]
    radius = s.given("the radius of the cone", cone[0])
    length = s.given("the given length of the cone", cone[1])
    count = s.carried("the number of spheres")
    size = s.given("the given size of a sphere", s.pick(2, 4, 6, 6, 12))
    new_radius = s.given("the radius of the new solid", s.number(2, 12))
    is_slant, is_diameter, is_cone = (s.condition(True, False) for _ in range(3))

    measure = "slant height" if is_slant.stated else "height"
    s.state(
        f"A solid right circular cone of {metal} has base radius ${radius}$ and {measure} "
        f"${length}$."
    )
    s.state(
        f"It is melted [down |]together with ${count}$ solid spheres of {metal}, each of "
        f"{'diameter' if is_diameter.stated else 'radius'} ${size}$."
    )
    s.state(
        f"All of the {metal} is [recast as|formed into] a single right circular "
        f"{'cone' if is_cone.stated else 'cylinder'} with base radius ${new_radius}$."
    )
    s.ask("the height of the new solid", "How tall is the new solid?")
    s.plan(
        "we use the fact that melting does not change the total volume",
        "we [add up|find] the volumes of the original solids, since the new solid has the same "
        "volume",
    )

    s.step("[Find|Determine] the height of the original cone")
    if s.read(is_slant, "slant_for_height"):
        height = s.let("the height of the cone", sqrt(length**2 - radius**2))
        s.say(f"By the Pythagorean theorem, the height of the cone is $h = {height.work}$.")
    else:
        height = s.let("the height of the cone", length)
        s.say(f"The cone has radius $r = {radius}$ and height $h = {height}$.")

    s.step("[Find|Calculate] the volume of the cone")
    first = s.let("the volume of the cone", PI * radius**2 * height / 3)
    s.say(rf"The volume of the cone is $$\frac{{1}}{{3}} \pi r^2 h = {first.work}$$")

    s.step("[Find|Calculate] the volume of one sphere")
    reach = quiet(size / 2) if s.read(is_diameter, "diameter_for_radius") else size
    ball = s.let("the volume of a sphere", 4 * PI * reach**3 / 3)
    s.say(
        rf"Each sphere has radius ${reach}$, so its volume is $${ball.work}$$",
        rf"A sphere of radius $r$ has volume $\frac{{4}}{{3}} \pi r^3$. Here $r = {reach}$, which "
        f"gives $${ball.work}$$",
    )

    s.step("[Find the total volume|Add the volumes]")
    volume = s.let("the total volume", first + count * ball)
    s.say(
        f"[Together|In all], the cone and the ${count}$ spheres have volume $${volume.work}$$",
        f"There are ${count}$ spheres, so the total volume of {metal} is $${volume.work}$$",
    )

    s.step("[Solve for|Find] the new height")
    if s.read(is_cone, "cone_for_cylinder"):
        formula, top = r"\frac{1}{3} \pi R^2 H", 3 * volume
    else:
        formula, top = r"\pi R^2 H", volume
    wanted = s.let("the height of the new solid", top / (PI * new_radius**2))
    s.say(f"With radius $R = {new_radius}$ and height $H$, the new solid has volume ${formula}$.")
    s.say(f"[Setting this equal to|Equating this with] ${volume}$ gives $$H = {wanted.work}$$")
    return wanted
