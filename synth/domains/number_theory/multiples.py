"""Greatest common divisors and least common multiples."""

import math
from functools import cache

from synth.domains.competition import Expr, Quantity, Sheet, family
from synth.domains.competition.expressions import apply, ceil, floor, gcd, lcm, quiet

_SIGNALS = (("lights", "flash"), ("bells", "ring"), ("beacons", "blink"), ("alarms", "beep"))
_FLOORS = ("floor", "patio", "courtyard", "wall", "terrace")
_CROWDS = (
    ("A band leader is lining up the members of a marching band", "members", "rows"),
    ("A baker has made a large batch of rolls", "rolls", "trays"),
    ("A collector is sorting a jar of coins", "coins", "stacks"),
    ("A school is dividing up its students for a sports day", "students", "teams"),
    ("A farmer is packing a harvest of apples", "apples", "bags"),
    ("A librarian is packing some donated books", "books", "boxes"),
)


def _common_period(s: Sheet, name: str, a: Expr, b: Expr) -> Quantity:
    """Shows the least common multiple, in a sentence that the caller has begun."""
    shared = quiet(gcd(a, b))
    is_product = shared == 1 or s.errs("product_for_lcm")
    period = s.let(
        name, a * b if is_product else a * b / shared, because=lambda own: own == lcm(a, b)
    )
    s.say(f"the least common multiple of ${a}$ and ${b}$, which is $${period.work}$$")
    return period


@family(takes=range(3, 49))
def coincidences(s: Sheet) -> Quantity:
    """Counts how often periodic events fall together."""
    things, verb = s.pick(*_SIGNALS)
    periods = s.rng.sample(range(4, s.number(16, 36)), 3)
    s.need(math.lcm(*periods) < 700)
    a, b, c = (
        s.given(f"the {own} period", p)
        for own, p in zip(("first", "second", "third"), periods, strict=True)
    )
    hours = s.carried("the number of hours")
    in_seconds, with_start = s.condition(True, False), s.condition(True, False)
    s.need(b % a, a % b, lcm(a, b) % c)

    unit = "seconds" if in_seconds.stated else "minutes"
    s.state(f"Three {things} {verb} every ${a}$, ${b}$, and ${c}$ {unit}, respectively.")
    s.state(
        f"They all {verb} together at noon, and keep going for exactly ${hours}$ hours, "
        "including the final moment."
    )
    counted = "counting the time at noon" if with_start.stated else "not counting the time at noon"
    s.ask(
        f"the number of times that all three {verb} together in this period, {counted}",
        f"How many times do all three {verb} together in this period, {counted}?",
    )
    s.plan(
        "we find the least common multiple of the three periods and see how often it fits into "
        "the time",
        "we first work out how often all three coincide",
    )

    s.step("Combine the first two periods")
    s.say(f"The first two {things} {verb} together at intervals of")
    both = _common_period(s, "the period of the first two", a, b)

    s.step("[Include|Bring in] the third period")
    s.say("For all three, the interval is", "All three coincide at intervals of")
    period = _common_period(s, "the common period", both, c)

    s.step("Convert the time")
    per_hour, taken = (3600, "seconds") if s.read(in_seconds, "units_mixed") else (60, "minutes")
    span = s.let("the length of the time", hours * per_hour)
    s.say(f"To match the intervals, we convert the ${hours}$ hours to ${span.work}$ {taken}.")

    s.step("Count the intervals")
    intervals = s.let("the number of full intervals", span // period)
    s.say(f"The number of full intervals [in this time|that fit] is $${intervals.work}$$")
    s.need(intervals > 1)

    s.step("Count the coincidences")
    is_counted = s.read(with_start, "start_not_counted", "start_counted")
    count = s.let("the number of coincidences", intervals + 1 if is_counted else intervals)
    s.say(
        "[They|All three] coincide at the end of each full "
        f"interval{' and at the start' * is_counted}, [which gives|so the count is] ${count.work}$."
    )
    return count


@family(takes=range(4, 41))
def tiles(s: Sheet) -> Quantity:
    """Covers a rectangle with the largest squares that fit it."""
    area, side = (
        s.pick(*_FLOORS),
        s.pick(12, 16, 18, 20, 24, 28, 30, 32, 36, 40, 42, 45, 48, 50, 60),
    )
    across, along = s.number(5, 19), s.number(7, 29)
    s.need(math.gcd(across, along) == 1)
    width, length = s.given("the width", side * across), s.given("the length", side * along)
    box = s.carried("the number of tiles in a box")
    on_border, rounded_up = s.condition(True, False), s.condition(True, False)
    smaller = s.pick(*[own for own in (2, 3, 4, 5) if side % own == 0])

    s.state(
        f"A rectangular {area} that measures ${width}$ cm by ${length}$ cm is covered exactly with "
        "identical square tiles, which are as large as possible and are not cut."
    )
    s.state(
        f"The tiles {'that touch' if on_border.stated else 'that do not touch'} its edge are then "
        f"taken up and packed into boxes of ${box}$."
    )
    if rounded_up.stated:
        s.ask(
            "the number of boxes needed to hold them all",
            "How many boxes are needed to hold them all?",
        )
    else:
        s.ask(
            "the number of boxes that can be filled completely",
            "How many boxes can be filled completely?",
        )
    s.plan(
        "we first find the size of a tile, and then count the tiles that are taken up",
        "we use the greatest common divisor of the two sides to find the size of a tile",
    )

    s.step("Find the size of a tile")
    greatest = gcd(width, length)
    tile = s.let(
        "the side of a tile",
        greatest / smaller if s.errs("common_factor_not_greatest") else greatest,
    )
    s.say(
        f"The side of a tile must divide both ${width}$ and ${length}$, and the greatest such "
        f"number is ${tile}$."
    )

    s.step("Count the rows and columns")
    rows = s.let("the number of rows", width / tile)
    columns = s.let("the number of columns", length / tile)
    s.say(f"[So there|There] are ${rows.work}$ tiles one way and ${columns.work}$ the other way.")

    s.step("Count the tiles that are taken up")
    if s.read(on_border, "wrong_quantity_answered"):
        corners = 0 if s.errs("corners_counted_twice") else 2
        count = s.let("the number of tiles taken up", 2 * rows + 2 * quiet(columns - corners))
        s.say("These tiles run along the four sides, so their number is")
    else:
        trimmed = 1 if s.errs("one_border_removed") else 2
        count = s.let(
            "the number of tiles taken up", quiet(rows - trimmed) * quiet(columns - trimmed)
        )
        s.say("These tiles form a smaller rectangle inside, so their number is")
    s.say(f"$${count.work}$$")

    s.step("Count the boxes")
    s.need(count % box, count > box)
    rounded = ceil if s.read(rounded_up, "rounded_the_wrong_way") else floor
    boxes = s.let("the number of boxes", rounded(count / box))
    s.say(
        f"Dividing by ${box}$ and rounding {'up' if rounded is ceil else 'down'}, the number of "
        f"boxes is $${boxes.work}$$"
    )
    return boxes


@cache
def _remainders(m: int, n: int) -> list[tuple[int, int]]:
    """Pairs that take some search to meet, whether the second is left over or is missing."""
    met = {(x % m, x % n) for x in range(2 * m, math.lcm(m, n))}
    return [(a, b) for a, b in sorted(met) if a > 1 and b > 1 and (a, n - b) in met and 2 * b != n]


@family(takes=range(400, 3000))
def two_remainders(s: Sheet) -> Quantity:
    """Finds the number near a bound that leaves two given remainders."""
    crowd, things, groups = s.pick(*_CROWDS)
    small, large = sorted(s.rng.sample(range(5, 18), 2))
    s.need(_remainders(large, small))
    m, n = s.given("the first group size", large), s.given("the second group size", small)
    left_over, other = s.pick(*_remainders(large, small))
    a, b = s.given("the first remainder", left_over), s.given("the second remainder", other)
    bound = s.carried("the bound")
    is_short, is_below = s.condition(True, False), s.condition(True, False)

    s.state(f"{crowd}.")
    s.state(f"When the {things} are put into {groups} of ${m}$, there are ${a}$ left over.")
    second = (
        f"the last of the {groups} is ${b}$ short"
        if is_short.stated
        else f"there are ${b}$ left over"
    )
    s.state(f"When they are put into {groups} of ${n}$, {second}.")
    extreme = (
        f"greatest possible number of {things} below"
        if is_below.stated
        else f"least possible number of {things} above"
    )
    s.ask(f"the {extreme} ${bound}$")
    s.plan(
        "we write the conditions as congruences and solve them together",
        "we find the smallest number that meets both conditions, and then see how the solutions "
        "repeat",
    )

    s.step("[Set up|Write down] the congruences")
    residue = s.let(
        "the second residue", n - b if s.read(is_short, "shortfall_and_surplus_confused") else b
    )
    s.say(
        rf"If there are $x$ {things}, then $x \equiv {a} \pmod{{{m}}}$ and "
        rf"$x \equiv {residue} \pmod{{{n}}}$."
    )

    s.step("[Solve the congruences|Find the smallest solution]")
    solution = apply("common_residue", a, m, residue, n)
    tries = quiet((solution - a) / m)
    s.need(tries > 1)
    first = s.let("the smallest solution", m * tries + a, because=lambda x: x == solution)
    s.say(
        f"Testing ${a}, {quiet(a + m)}, {quiet(a + 2 * m)}, \\ldots$ in turn, the first to meet "
        f"the second condition is ${first.work}$."
    )

    s.step("Find how the solutions repeat")
    s.say("The solutions repeat at intervals of", "Any two solutions differ by a multiple of")
    period = _common_period(s, "the period", m, n)

    s.step("[Use|Apply] the bound")
    s.need((bound - first) % period, bound > first + period)
    rounded = floor if s.read(is_below, "rounded_the_wrong_way") else ceil
    steps = s.let("the number of periods", rounded((bound - first) / period))
    s.say(f"So $x = {first} + {period}j$, and the bound gives $j = {steps.work}$.")

    s.step("Find the number")
    count = s.let(f"the number of {things}", first + period * steps)
    s.say(f"[Substituting|Putting this back in], we get $$x = {count.work}$$")
    s.require((count % m == a) & ((count + b if is_short.stated else count - b) % n == 0))
    return count
