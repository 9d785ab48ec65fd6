"""Counting codes, shares and integers."""

import math
from itertools import permutations

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import apply, binom, gcd, lcm, product, quiet
from synth.domains.counting.teams import NAMES

_CODES = ("license plate", "locker code", "serial number", "ticket code", "student ID", "password")
_SHARES = (
    ("candies", "children"),
    ("stickers", "friends"),
    ("marbles", "cousins"),
    ("pencils", "students"),
    ("coins", "siblings"),
    ("cookies", "guests"),
    ("tokens", "players"),
)
_DIVISORS = [
    (a, b)
    for a, b in permutations((3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 18, 20), 2)
    if a % b and b % a and math.lcm(a, b) < 100
]


@family(takes=range(5, 27))
def codes(s: Sheet) -> Quantity:
    """Counts the codes that can be made of letters and digits."""
    code, lucky = s.pick(*_CODES), s.number(1, 4)
    alphabet = s.carried("the size of the alphabet")
    letters = s.given("the number of letters in a code", s.pick(2, 3))
    length = s.given("the number of digits in a code", s.pick(2, 3, 3, 4))
    highest = s.given("the highest digit", s.pick(5, 6, 7, 8, 9, 9))
    issued = s.given("the number of codes in use", s.number(12, 300))
    repeats, exactly, either = (s.condition(True, False) for _ in range(3))

    order = "in either order" if either.stated else "with the letters first"
    s.state(
        f"A {code} consists of a block of ${letters}$ letters and a block of ${length}$ digits, "
        f"{order}."
    )
    rule = "may be repeated" if repeats.stated else "must all be different"
    s.state(f"The letters come from an alphabet of ${alphabet}$ letters and {rule}.")
    s.state(
        f"The digits run from $1$ to ${highest}$ and may be repeated, but the digit ${lucky}$ must "
        f"appear {'exactly' if exactly.stated else 'at least'} once."
    )
    s.state(f"So far, ${issued}$ different {code}s [have been issued|are in use].")
    s.ask(
        f"the number of {code}s that are still available", f"How many {code}s are still available?"
    )
    s.plan(
        "we count the letter blocks and the digit blocks separately, and then combine them",
        f"we [first count|start by counting] all valid {code}s, and then remove those in use",
    )

    s.step("Count the letter blocks")
    if s.read(repeats, "repeats_forbidden", "repeats_allowed"):
        words = s.let("the number of letter blocks", alphabet**letters)
        s.say(
            f"There are ${alphabet}$ choices for each of the ${letters}$ positions, so the number "
            "of letter blocks is"
        )
    else:
        choices = [quiet(alphabet - used) for used in range(letters)]
        words = s.let("the number of letter blocks", product(choices))
        s.say(
            f"There are ${alphabet}$ choices for the first position and one fewer each time, "
            "so the number of letter blocks is"
        )
    s.say(f"$${words.work}$$")

    s.step("Count the digit blocks")
    others = quiet(highest - 1)
    if s.read(exactly, "extra_occurrences_counted", "extra_occurrences_missed"):
        blocks = s.let("the number of digit blocks", length * others ** quiet(length - 1))
        s.say(
            f"We [choose|pick] a position for the ${lucky}$ and fill the rest with the other "
            f"${others}$ digits, so the number of valid digit blocks is"
        )
    else:
        blocks = s.let("the number of digit blocks", highest**length - others**length)
        s.say(
            "We [count|take] all digit blocks and subtract those that use only the other "
            f"${others}$ digits, so the number of valid digit blocks is"
        )
    s.say(f"$${blocks.work}$$")

    s.step("Combine the blocks")
    if s.read(either, "case_missed", "case_added"):
        valid = s.let("the number of valid codes", 2 * words * blocks)
        s.say(f"Each pair of blocks can be arranged in two ways, so the total is $${valid.work}$$")
    else:
        valid = s.let("the number of valid codes", words * blocks)
        s.say(f"Each pair of blocks makes exactly one {code}, so the total is $${valid.work}$$")

    s.step("[Remove|Subtract] those in use")
    left = s.let(f"the number of available {code}s", valid - issued)
    s.say(f"[Subtracting|Taking away] the ${issued}$ already in use leaves $${left.work}$$")
    s.need(left > 0)
    return left


@family(takes=range(24, 101))
def shares(s: Sheet) -> Quantity:
    """Counts the ways to share out identical objects, by stars and bars and a complement."""
    (things, people), (giver, name) = s.pick(*_SHARES), s.rng.sample(NAMES, 2)
    n, k = (
        s.carried(f"the number of {things}"),
        s.given(f"the number of {people}", s.pick(3, 3, 4, 4, 5)),
    )
    floor = s.given("the lower bound", s.number(1, 7))
    cap = s.given("the upper bound", int(floor) + s.number(3, 28))
    at_least, keeps, at_most = (s.condition(True, False) for _ in range(3))

    kept = "and may keep any number of them" if keeps.stated else "and must give all of them away"
    s.state(f"{giver} has ${n}$ identical {things} to hand out among ${k}$ {people}, {kept}.")
    s.state(
        f"Each of the {people} must get {'at least' if at_least.stated else 'more than'} ${floor}$."
    )
    s.state(
        f"One of them, {name}, must get {'at most' if at_most.stated else 'fewer than'} ${cap}$."
    )
    s.ask(
        f"the number of ways to hand out the {things}",
        f"In how many ways can the {things} be handed out?",
    )
    s.plan(
        f"we use stars and bars, and then remove the distributions in which {name} gets too many",
        "we first meet the lower bound, then apply stars and bars, and finally deal with the "
        "upper bound",
    )

    s.step("Find the smallest share")
    least = s.let("the least share", floor if s.read(at_least, "bound_misread") else floor + 1)
    s.say(
        f"The smallest share that is allowed is ${least}$.",
        f"By the lower bound, everyone needs ${least}$ or more.",
    )

    s.step("[Meet the lower bound|Hand out the minimum]")
    left = s.let(f"the number of {things} left", n - k * least)
    s.say(f"[Giving|Handing] ${least}$ to each of the {people} leaves ${left.work}$ {things}.")

    s.step("[Apply|Use] stars and bars")
    has_spare = s.read(keeps, "case_missed", "case_added")
    bins = s.let("the number of groups", k + 1 if has_spare else k)
    spare = f" and one for {giver}" if has_spare else ""
    s.say(f"These are split freely into ${bins}$ groups, one for each of the {people}{spare}.")
    bars = quiet(bins - 1)
    ways = s.let("the number of distributions", binom(left + bars, bars))
    s.say(f"With ${left}$ stars and ${bars}$ bars, the count is $${ways.work}$$")

    s.step("[Consider|Bring in] the upper bound")
    too_many = quiet(cap + 1) if s.read(at_most, "bound_misread") else cap
    rest = s.let(f"the number of {things} still free", left - (too_many - least))
    s.need(rest > 1)
    s.say(f"The upper bound fails when {name} gets ${too_many}$ or more.")
    s.say(f"Raising {name}'s share to ${too_many}$ leaves ${rest.work}$ to split freely.")

    s.step("Count the [distributions|cases] that give too many")
    bad = s.let("the number of bad distributions", binom(rest + bars, bars))
    s.say(f"By stars and bars again, the number of such [cases|distributions] is $${bad.work}$$")

    s.step("Subtract the bad cases")
    count = s.let("the number of valid distributions", ways - bad)
    s.say(f"[Removing|Subtracting] these [from the total |][leaves|gives] $${count.work}$$")
    s.need(count > 0)
    return count


@family(takes=range(150, 1000))
def multiples(s: Sheet) -> Quantity:
    """Counts the integers that two numbers divide, by inclusion and exclusion."""
    first, second = s.pick(*_DIVISORS)
    a, b = s.given("the first divisor", first), s.given("the second divisor", second)
    low, high = (
        s.given("the lower end", first * s.number(2, 120 // first)),
        s.carried("the upper end"),
    )
    inclusive = s.condition(True, False)
    wanted = s.condition("at least one", "exactly one", "neither")

    span = (
        f"from ${low}$ to ${high}$, inclusive"
        if inclusive.stated
        else f"strictly between ${low}$ and ${high}$"
    )
    s.state(f"[Consider|Take] the integers {span}.")
    which = f"divisible by {wanted.stated} of ${a}$ and ${b}$"
    which = f"divisible by neither ${a}$ nor ${b}$" if wanted.stated == "neither" else which
    s.ask(f"the number of these integers that are {which}", f"How many of them are {which}?")
    s.plan(
        "we use the principle of inclusion-exclusion",
        f"we count the multiples of ${a}$, of ${b}$, and of both, and then combine the counts",
    )

    s.step("[Identify|Fix] the range")
    has_ends = s.read(inclusive, "endpoints_excluded", "endpoints_included")
    start = s.let("the first integer", low if has_ends else low + 1)
    end = s.let("the last integer", high if has_ends else high - 1)
    size = s.let("the number of integers", end - start + 1)
    s.say(f"The integers run from ${start}$ to ${end}$, so there are ${size.work}$ of them.")

    def count_of(name: str, divisor: Quantity) -> Quantity:
        return s.let(
            f"the number of multiples of {name}",
            end // divisor - quiet(start - 1) // divisor,
            because=lambda count: count == apply("multiples", divisor, start, end),
        )

    s.step(f"Count the multiples of {a}")
    if s.pick(True, False, False):
        s.say(
            r"There are $\lfloor u/d \rfloor$ positive multiples of $d$ up to $u$. For a range, we "
            "subtract the multiples that come before it starts."
        )
    of_a = count_of("the first divisor", a)
    s.say(f"The number of multiples of ${a}$ in this range is $${of_a.work}$$")

    s.step(f"Count the multiples of {b}")
    of_b = count_of("the second divisor", b)
    s.say(f"[Similarly|Likewise|In the same way], for ${b}$ we get $${of_b.work}$$")

    s.step("[Find|Determine] the least common multiple")
    shared = quiet(gcd(a, b))
    is_product = shared == 1 or s.errs("overlap_by_product")
    common = s.let(
        "the least common multiple",
        a * b if is_product else a * b / shared,
        because=lambda own: own == lcm(a, b),
    )
    s.say(
        f"An integer is divisible by both ${a}$ and ${b}$ exactly when it is a multiple of "
        f"${common.work}$."
    )

    s.step("Count the [common multiples|overlap]")
    of_both = count_of("both", common)
    s.say(f"The number of multiples of ${common}$ in the range is $${of_both.work}$$")

    s.step("[Apply inclusion-exclusion|Combine the counts]")
    taken, name = s.read(wanted, "wrong_region_counted"), "the number of such integers"
    if taken == "neither":
        count = s.let(name, size - (of_a + of_b - of_both))
        s.say(
            "We subtract the overlap once to count the union, and take that from the whole range:"
        )
    else:
        count = s.let(name, of_a + of_b - (2 * of_both if taken == "exactly one" else of_both))
        times = "twice" if taken == "exactly one" else "once"
        s.say(f"The common multiples appear in both counts, so we [subtract|remove] them {times}:")
    s.say(f"$${count.work}$$")
    s.need(of_both > 0, count > 0)
    return count
