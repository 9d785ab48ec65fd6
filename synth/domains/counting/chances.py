"""Probability and expectation."""

from synth.domains.competition import Expr, Quantity, Sheet, family
from synth.domains.competition.expressions import binom, quiet
from synth.domains.competition.notation import point
from synth.domains.counting.teams import NAMES

_BAGS = (
    ("bag", "marble"),
    ("jar", "bead"),
    ("box", "ball"),
    ("drawer", "sock"),
    ("bowl", "token"),
    ("basket", "ribbon"),
)
_COLORS = ("red", "blue", "green", "yellow", "white", "black", "purple")
_WALKERS = ("An ant", "A robot", "A frog", "A beetle", "A game piece")


def _probability(s: Sheet, share: Expr, is_complement: bool) -> Quantity:
    chance = s.let("the probability", 1 - share if is_complement else share)
    if is_complement:
        s.say(
            "We want the complement of [this|that] event, [so the probability is|which has "
            "probability]"
        )
    else:
        s.say(
            "These are the favorable outcomes, [so the probability is|which gives a probability of]"
        )
    s.say(f"$${chance.work}$$")
    s.need(share < 1)
    return chance


@family(takes=range(3, 31))
def two_draws(s: Sheet) -> Quantity:
    """Finds the probability of two colors in two draws."""
    (bag, thing), (red, blue, green) = s.pick(*_BAGS), s.rng.sample(_COLORS, 3)
    r = s.carried(f"the number of {red} {thing}s")
    b, g = (s.given(f"the number of {own} {thing}s", s.number(3, 24)) for own in (blue, green))
    replaced, any_order, fails = (s.condition(True, False) for _ in range(3))
    name = s.pick(*NAMES)

    s.state(f"A {bag} [contains|holds] ${r}$ {red}, ${b}$ {blue}, and ${g}$ {green} {thing}s.")
    back = "puts it back" if replaced.stated else "sets it aside"
    s.state(f"{name} draws one at random, {back}, and draws [another|again].")
    event = f"one {thing} is {red} and the other is {blue}"
    event = event if any_order.stated else f"the first is {red} and the second is {blue}"
    s.state(f"{name} wins if {event}, and loses otherwise.")
    s.ask(f"the probability that {name} {'loses' if fails.stated else 'wins'}")
    s.plan(
        "we count the possible outcomes of the two draws and the winning ones",
        "we compare the number of winning outcomes with the total number of outcomes",
    )

    s.step(f"Count the {thing}s")
    n = s.let(f"the number of {thing}s", r + b + g)
    s.say(f"[There are|The {bag} has] ${n.work}$ {thing}s [in total|altogether].")

    s.step("Count all outcomes")
    second = n if s.read(replaced, "replacement_misread") else quiet(n - 1)
    outcomes = s.let("the number of outcomes", n * second)
    s.say(
        f"The first draw has ${n}$ possibilities and the second has ${second}$, [giving|for a "
        f"total of] $${outcomes.work}$$"
    )

    s.step("Count the winning outcomes")
    if s.read(any_order, "case_missed", "case_added"):
        wins = s.let("the number of winning outcomes", 2 * r * b)
        s.say(f"The draws can be {red} then {blue} or {blue} then {red}, [so we get|which gives]")
    else:
        wins = s.let("the number of winning outcomes", r * b)
        s.say(f"The draws must be {red} first and {blue} second, [so we get|which gives]")
    s.say(f"$${wins.work}$$")

    s.step("[Find|Calculate] the probability")
    return _probability(
        s, wins / outcomes, s.read(fails, "complement_forgotten", "complement_taken")
    )


@family(takes=range(5, 15))
def lattice_paths(s: Sheet) -> Quantity:
    """Finds the probability that a path through a grid passes a point."""
    walker = s.pick(*_WALKERS)
    x0, y0 = (s.given(f"the {own} of the start", s.number(0, 3)) for own in ("x", "y"))
    x1 = s.given("the x of the marked point", int(x0) + s.number(1, 6))
    y1 = s.given("the y of the marked point", int(y0) + s.number(2, 5))
    x2, y2 = s.carried("the x of the end"), s.given("the y of the end", int(y1) + s.number(1, 5))
    s.need(x2 > x1)
    avoids = s.condition(True, False)
    start, marked, end = point(x0, y0), point(x1, y1), point(x2, y2)

    s.state(
        f"{walker} travels from ${start}$ to ${end}$, moving one unit right or one unit up at "
        "each step."
    )
    s.state(
        "[All such paths are equally likely|Its path is chosen uniformly at random from all such "
        "paths]."
    )
    s.ask(
        f"the probability that the path {'avoids' if avoids.stated else 'passes through'} "
        f"${marked}$"
    )
    s.plan(
        f"we count all paths and then the paths through ${marked}$",
        f"we compare the number of paths that visit ${marked}$ with the total number of paths",
    )

    def paths(name: str, right: Expr, up: Expr) -> Quantity:
        if s.errs("points_counted_for_steps"):
            right, up = right + 1, up + 1
        right, up = quiet(right), quiet(up)
        count = s.let(f"the number of {name}", binom(right + up, up))
        s.say(
            f"[takes|needs] ${right}$ {'steps' if right > 1 else 'step'} right and ${up}$ up, in "
            f"any order, so the number of paths is $${count.work}$$"
        )
        return count

    s.step("Count all paths")
    s.say(f"Going from ${start}$ to ${point(x2, y2)}$")
    every = paths("paths", x2 - x0, y2 - y0)

    s.step("Count the paths to the intermediate point")
    s.say(f"The part from ${start}$ to ${marked}$")
    before = paths("first parts", x1 - x0, y1 - y0)

    s.step("Count the paths from the intermediate point")
    s.say(f"The part from ${marked}$ to ${point(x2, y2)}$")
    after = paths("second parts", x2 - x1, y2 - y1)

    s.step("Count the paths through the intermediate point")
    through = s.let("the number of paths through the point", before * after)
    s.say(f"Combining the two parts, ${through.work}$ paths pass through ${marked}$.")

    s.step("[Find|Calculate] the probability")
    return _probability(
        s, through / every, s.read(avoids, "complement_forgotten", "complement_taken")
    )


@family(takes=range(4, 61))
def expected_profit(s: Sheet) -> Quantity:
    """Finds the expected result of a game that is played many times."""
    name, (first, second) = s.pick(*NAMES), s.rng.sample(_COLORS, 2)
    n = s.given("the number of sectors", s.pick(8, 10, 12, 15, 16, 20, 24))
    a, b = (
        s.given(f"the number of {own} sectors", s.number(2, int(n) // 2 - 1))
        for own in (first, second)
    )
    x = s.given(f"the score of a {first} sector", s.number(12, 60))
    y = s.given(f"the score of a {second} sector", s.number(6, 30))
    z = s.given("the score of another sector", s.number(2, 9))
    fee, spins = s.given("the fee", s.number(2, 6)), s.carried("the number of spins")
    loses, each_time = s.condition(True, False), s.condition(True, False)

    s.state(
        f"A spinner has ${n}$ equal sectors, of which ${a}$ are {first} and ${b}$ are {second}."
    )
    s.state(
        f"A player gains ${x}$ points for {first} and ${y}$ points for {second}, and "
        f"{'loses' if loses.stated else 'gains'} ${z}$ points for any other sector."
    )
    s.state(
        f"There is a fee of ${fee}$ points "
        f"{'for each spin' if each_time.stated else 'to enter, which covers any number of spins'}."
    )
    s.state(f"{name} spins ${spins}$ times.")
    s.ask(f"the expected value of {name}'s net gain in points")
    s.plan(
        "we first find the expected score of one spin, and then use linearity of expectation",
        "we weight each score by its probability, and then account for the number of spins and "
        "the fee",
    )

    s.step("Find the probabilities")
    rest = s.let("the number of other sectors", n - a - b)
    s.say(
        f"There are ${rest.work}$ other sectors, and each of the ${n}$ sectors is equally likely."
    )
    s.need(rest > 1)

    s.step("Find the expected [score|value] of one spin")
    sign = -1 if s.read(loses, "loss_and_gain_confused") else 1
    is_unweighted = s.errs("weights_ignored")
    high, low, other = [x, y, z] if is_unweighted else [a * x, b * y, rest * z]
    summed = high + low + other if sign > 0 else high + low - other
    mean = s.let("the expected score of a spin", summed / (3 if is_unweighted else n))
    s.say(
        "[Averaging the scores|Taking the average of the scores] over the sectors gives "
        f"$${mean.work}$$"
    )

    s.step("Account for all the spins")
    if s.read(each_time, "cost_misapplied"):
        gain = s.let("the expected net gain", spins * (mean - fee))
    else:
        gain = s.let("the expected net gain", spins * mean - fee)
    s.say(
        f"By linearity of expectation, the net gain from ${spins}$ spins, after the fee, is "
        f"expected to be $${gain.work}$$"
    )
    s.need(mean > fee)
    return gain
