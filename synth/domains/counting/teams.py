"""Choosing people, with or without regard to order."""

from synth.domains.competition import Expr, Quantity, Sheet, family
from synth.domains.competition.expressions import binom, factorial, product, quiet, total
from synth.domains.competition.notation import in_words

NAMES = ("Priya", "Marcus", "Elena", "Tomas", "Aisha", "Kenji", "Noor", "Felix", "Imani", "Oscar")
_CLUBS = (
    ("A debate club", "juniors", "seniors", "a tournament"),
    ("A school band", "trumpeters", "drummers", "a parade"),
    ("A hospital", "nurses", "doctors", "a conference"),
    ("A research lab", "chemists", "biologists", "a workshop"),
    ("A company", "designers", "engineers", "a trade fair"),
    ("A sports academy", "swimmers", "runners", "a training camp"),
    ("A theater group", "singers", "dancers", "a festival"),
    ("A newspaper", "reporters", "photographers", "a convention"),
)


def _selections(
    s: Sheet, name: str, size: Expr, pool: Expr, people: str, ordered: bool
) -> Quantity:
    if ordered:
        count = s.let(name, product(quiet(pool - taken) for taken in range(size)))
        s.say(
            f"The order in which we pick the ${size}$ {people} matters, so this is a permutation.",
            f"Each order of the ${size}$ {people} counts separately, so we pick them one at a time "
            f"from the ${pool}$.",
        )
    else:
        count = s.let(name, binom(pool, size))
        s.say(
            f"The order in which we pick the ${size}$ {people} does not matter, so this is a "
            "combination.",
            f"We only need to decide which ${size}$ of the ${pool}$ {people} are picked, so we "
            "use a combination.",
        )
    s.say(f"[The number of ways is|This gives|The count is] $${count.work}$$")
    return count


@family(takes=range(6, 31))
def delegation(s: Sheet) -> Quantity:
    """Counts the teams that can be chosen from two groups."""
    club, firsts, seconds, event = s.pick(*_CLUBS)
    name = s.pick(*NAMES)
    m = s.carried(f"the number of {firsts}")
    n = s.given(f"the number of {seconds}", s.number(7, 30))
    j = s.given(f"the size of a team of {firsts}", s.pick(2, 3, 4))
    k = s.given(f"the size of a team of {seconds}", s.pick(3, 4, 5))
    ordered, included, both = (s.condition(True, False) for _ in range(3))

    s.state(f"{club} has ${m}$ {firsts} and ${n}$ {seconds}.")
    teams = f"a team of ${j}$ {firsts}", f"a team of ${k}$ {seconds}"
    sent = " and ".join(teams) if both.stated else f"either {' or '.join(teams)}, but not both,"
    s.state(f"It [will send|is sending|plans to send] {sent} to {event}.")
    roles = "each given a different role" if ordered.stated else "not given separate roles"
    s.state(f"The {firsts} on a team are {roles}. A team of {seconds} has no roles.")
    rule = "[must|has to] be on" if included.stated else "[cannot|refuses to] be on"
    s.state(f"{name}, one of the {seconds}, {rule} any team of {seconds} that goes.")
    s.ask("the number of ways to make the selection", "In how many ways can this be done?")
    s.plan(
        f"we [count|consider] the teams of {firsts} and of {seconds} separately and then combine "
        "them",
        "we [need to|can] count the possible teams from each group, and then put the counts "
        "together",
    )

    s.step(f"[Choose|Select] the {firsts}")
    in_order = s.read(ordered, "order_ignored", "order_counted")
    first = _selections(s, f"the number of teams of {firsts}", j, m, firsts, in_order)

    s.step(f"[Choose|Select] the {seconds}")
    others = quiet(n - 1)
    is_on = s.read(included, "restriction_reversed")
    places = quiet(k - 1) if is_on else k
    second = s.let(f"the number of teams of {seconds}", binom(others, places))
    s.say(
        f"[Since|Because] {name} is {'always' if is_on else 'never'} on the team, [we choose "
        f"${places}$ of|there are ${places}$ places to fill from] the other ${others}$ {seconds}."
    )
    s.say(f"[The number of ways to do this is|That gives|So the count is] $${second.work}$$")

    s.step("[Combine the counts|Find the total]")
    if s.read(both, "choices_added", "cases_multiplied"):
        ways = s.let("the number of possible selections", first * second)
        s.say("The two [choices|selections] are independent, so we multiply[ the counts|]:")
    else:
        ways = s.let("the number of possible selections", first + second)
        s.say("The two [kinds of team|options] are separate cases, so we add[ the counts|]:")
    s.say(f"$${ways.work}$$")
    s.need(ways < 10**8)
    return ways


@family(takes=range(14, 46))
def committee(s: Sheet) -> Quantity:
    """Counts committees case by case."""
    club, firsts, seconds, _ = s.pick(*_CLUBS)
    members = s.carried("the number of people")
    a = s.given(f"the number of {firsts}", s.number(6, 24))
    size = s.given("the size of the committee", s.pick(4, 5, 6))
    bound = s.given(f"the bound on the {firsts}", int(size) - s.pick(1, 2, 2))
    leaders = s.given("the number of officers", s.pick(2, 3))
    inclusive, ranked = s.condition(True, False), s.condition(True, False)

    s.state(
        f"{club} has ${members}$ people, of whom ${a}$ are {firsts} and the rest are {seconds}."
    )
    how_many = "at least" if inclusive.stated else "more than"
    s.state(f"A committee of ${size}$ is to be formed with {how_many} ${bound}$ {firsts}.")
    posts = ("a chair and a secretary", "a chair, a secretary, and a treasurer")[leaders - 2]
    equals = ("two co-chairs", "three co-chairs")[leaders - 2]
    offices = (
        f"{posts}, with nobody holding two posts" if ranked.stated else f"{equals} of equal rank"
    )
    s.state(f"From its own members, the committee then elects {offices}.")
    s.ask(
        "the number of ways to form the committee and elect its officers",
        "In how many ways can the committee and its officers be chosen?",
    )
    s.plan(
        f"we split into cases by the number of {firsts}, and then account for the officers",
        "we [first count|start by counting] the committees case by case, and then the ways to "
        "elect the officers",
    )

    s.step(f"Count the {seconds}")
    b = s.let(f"the number of {seconds}", members - a)
    s.need(b >= 3)
    s.say(f"[There are|The group has] ${b.work}$ {seconds}.")

    s.step("[Count the committees|Go through the cases]")
    lowest = int(bound) + (not s.read(inclusive, "case_missed", "case_added"))
    cases = [quiet(bound + (own - int(bound))) for own in range(lowest, int(size) + 1)]
    ways = [binom(a, own) * binom(b, quiet(size - own)) for own in cases[:-1]]
    committees = s.let("the number of committees", total([*ways, binom(a, size)]))
    numbers = in_words(cases).replace("and", "or")
    s.say(f"The committee {'can' if cases[1:] else 'must'} have {numbers} {firsts}.")
    s.say(
        f"Choosing those {firsts}, and {seconds} for any other seats, gives $${committees.work}$$",
        f"Any other seats go to {seconds}, so the number of committees is $${committees.work}$$",
    )

    s.step("[Elect|Choose] the officers")
    in_order = s.read(ranked, "order_ignored", "order_counted")
    officers = _selections(s, "the number of elections", leaders, size, "members", in_order)

    s.step("[Combine the counts|Find the total]")
    count = s.let("the total number of ways", committees * officers)
    s.say(
        f"[Each|Every] committee can elect its officers in ${officers}$ ways, [so we get|giving] "
        f"$${count.work}$$"
    )
    return count


@family(takes=range(5, 46))
def seating(s: Sheet) -> Quantity:
    """Counts the seatings in a row or a circle that keep a group together."""
    host = s.pick(*NAMES)
    firsts, seconds = s.rng.sample(
        ("classmates", "neighbors", "cousins", "teammates", "coworkers"), 2
    )
    m, n = (
        s.carried(f"the number of {firsts}"),
        s.given(f"the number of {seconds}", s.number(4, 45)),
    )
    j, k = (s.given(f"the number of {own} invited", s.pick(2, 3)) for own in (firsts, seconds))
    size = s.given("the size of the family", s.pick(3, 4, 5))
    is_round, at_ends = s.condition(True, False), s.condition(True, False)

    s.state(f"{host} will invite ${j}$ of ${m}$ {firsts} and ${k}$ of ${n}$ {seconds} to dinner.")
    table = "around a round table, where seatings that differ by a rotation count as the same"
    s.state(
        f"These guests and all ${size}$ members of {host}'s family (including {host}) are seated "
        f"{table if is_round.stated else 'in a row along one side of a long table'}."
    )
    place = "at one of the two ends of" if at_ends.stated else "anywhere in"
    s.state(f"The family sits together as one group, with {host} {place} that group.")
    s.ask("the number of ways to choose the guests and seat everyone")
    s.plan(
        "we choose the guests first, and then treat the family as a single block",
        "we count the guest lists, the arrangements with the family as one unit, and the orders "
        "within the family",
    )

    s.step(f"[Choose|Select] the {firsts}")
    first = _selections(s, f"the number of choices of {firsts}", j, m, firsts, False)

    s.step(f"[Choose|Select] the {seconds}")
    second = s.let(f"the number of choices of {seconds}", binom(n, k))
    s.say(f"For the {seconds}, there are ${second.work}$ [ways|choices].")

    s.step("[Arrange the units|Count the seatings]")
    units = s.let("the number of units", j + k + 1)
    s.say(f"With the family as one block, there are ${units.work}$ units to [arrange|seat].")
    if s.read(is_round, "rotations_counted", "rotations_ignored"):
        seatings = s.let("the number of arrangements", factorial(units - 1))
        s.say("Fixing one unit and arranging the others, the number of seatings is")
    else:
        seatings = s.let("the number of arrangements", factorial(units))
        s.say("Each order of the units is a different [seating|arrangement], which gives")
    s.say(f"$${seatings.work}$$")

    s.step("Arrange the family")
    places = Expr(2) if s.read(at_ends, "restriction_dropped", "restriction_added") else size
    inside = s.let("the number of orders of the family", places * factorial(quiet(size - 1)))
    s.say(
        f"[Inside|Within] the block, {host} has ${places}$ possible seats and the others fill the "
        "rest in any order:"
    )
    s.say(f"$${inside.work}$$")

    s.step("Seat one set of guests")
    layouts = s.let("the number of seatings of one party", seatings * inside)
    s.say(f"For [each|any one] guest list, the number of seatings is $${layouts.work}$$")

    s.step("[Combine the counts|Find the total]")
    count = s.let("the total number of ways", first * second * layouts)
    s.say(
        f"[By the multiplication principle, we get|Multiplying the counts gives] $${count.work}$$"
    )
    s.need(count < 10**11)
    return count
