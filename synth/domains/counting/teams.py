"""Choosing people, with or without regard to order."""

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import binom, product, quiet

_CLUBS = (
    ("A debate club", "juniors", "seniors", "a tournament"),
    ("A school band", "brass players", "drummers", "a parade"),
    ("A hospital", "nurses", "doctors", "a conference"),
    ("A research lab", "chemists", "biologists", "a workshop"),
    ("A company", "designers", "engineers", "a trade fair"),
    ("A sports academy", "swimmers", "runners", "a training camp"),
    ("A theater group", "singers", "dancers", "a festival"),
    ("A newspaper", "reporters", "photographers", "an election rally"),
)
_NAMES = ("Priya", "Marcus", "Elena", "Tomas", "Aisha", "Kenji", "Noor", "Felix", "Imani", "Oscar")


@family(takes=range(6, 25))
def delegation(s: Sheet) -> Quantity:
    """Counts the teams that can be chosen from two groups."""
    club, firsts, seconds, event = s.pick(*_CLUBS)
    name = s.pick(*_NAMES)
    m = s.carried(f"the number of {firsts}")
    n = s.given(f"the number of {seconds}", s.number(7, 20))
    j = s.given(f"the size of a team of {firsts}", s.number(2, 4 if m < 13 else 3))
    k = s.given(f"the size of a team of {seconds}", s.number(3, 5 if n < 14 else 4))
    ordered, included, both = (s.condition(True, False) for _ in range(3))

    s.state(f"{club} has ${m}$ {firsts} and ${n}$ {seconds}.")
    teams = f"a team of ${j}$ {firsts}", f"a team of ${k}$ {seconds}"
    sent = " and ".join(teams) if both.stated else f"either {' or '.join(teams)}, but not both,"
    s.state(f"It [will send|is sending|plans to send] {sent} to {event}.")
    roles = "a different job" if ordered.stated else "the same job"
    s.state(f"On a team of {firsts}, each member [is given|is assigned|has] {roles}.")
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
    if s.read(ordered, "order_ignored", "order_counted"):
        first = s.let(f"the number of teams of {firsts}", product(quiet(m - i) for i in range(j)))
        s.say(
            f"The order in which we pick the ${j}$ {firsts} matters, so this is a permutation.",
            f"We fill the ${j}$ places one at a time, with one fewer of the ${m}$ {firsts} each "
            "time.",
        )
    else:
        first = s.let(f"the number of teams of {firsts}", binom(m, j))
        s.say(
            f"The order in which we pick the ${j}$ {firsts} does not matter, so this is a "
            "combination.",
            f"We only need to decide which ${j}$ of the ${m}$ {firsts} are on the team.",
        )
    s.say(f"[The number of ways is|This gives|The number of such teams is] $${first.work}$$")

    s.step(f"[Choose|Select] the {seconds}")
    others = quiet(n - 1)
    places = quiet(k - 1) if s.read(included, "restriction_reversed") else k
    second = s.let(f"the number of teams of {seconds}", binom(others, places))
    s.say(
        f"[Because of|Given] the condition on {name}, we choose ${places}$ of the other "
        f"${others}$ {seconds}.",
        f"Once {name} is accounted for, there are ${others}$ {seconds} left and ${places}$ places "
        "to fill.",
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
    return ways
