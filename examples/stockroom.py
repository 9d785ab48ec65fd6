"""A domain to copy from: a shop's stock, month by month, with six error types.

Every step has one shape, stock ± count × size, so its look says nothing of what can go wrong.
"""

from calendar import month_name
from dataclasses import dataclass, replace

import synth
from synth import ErrorType, Problem, Step

GOODS = ["candles", "mugs", "notebooks", "light bulbs", "towels", "vases", "torches", "plates"]
COUNTS = range(3, 10)
PLURAL = {"box": "boxes", "crate": "crates"}
OPPOSITE = {"box": "crate", "crate": "box", "sold": "received", "received": "sold"}
SIGN = {"received": "+", "sold": "-"}

RULES = {"received": "adds a delivery to the stock", "sold": "takes a sale from the stock"}
# Each error makes the stock too large as often as too small.
ERROR_TYPES = [
    ErrorType("wrong_direction", "takes a sale for a delivery, or the reverse"),
    ErrorType("wrong_container", "takes boxes for crates, or the reverse"),
    ErrorType("wrong_goods", "takes the month's count of other goods", needs_distractor=True),
    ErrorType("table_slip", "gives a neighbouring product in the times table"),
    ErrorType("dropped_carry", "forgets to carry or borrow a ten"),
    # This one shows without the problem, as a number that comes back, so it is kept rare.
    ErrorType("stale_stock", "starts from an older stock", default_weight=0.4, at_first=False),
]


@dataclass(frozen=True)
class Entry:
    month: int  # from 1, which is the first step's
    goods: str
    verb: str
    count: int
    container: str


@dataclass(frozen=True)
class Ledger:
    owner: str
    goods: str
    months: list[str]
    sizes: dict[str, int]
    opening: int
    entries: list[Entry]


@dataclass(frozen=True)
class Working:
    """A step as its writer sees it, rightly or not."""

    entry: Entry
    before: int
    moved: int
    after: int


def stock_after(before, verb, moved):
    return before + moved if verb == "received" else before - moved


def carries(before, verb, moved):
    return not 0 <= stock_after(before % 10, verb, moved % 10) <= 9


def pose(ledger):
    """Each sentence is written beside its premise, so that the two cannot drift apart."""
    owner, goods, months, opening = ledger.owner, ledger.goods, ledger.months, ledger.opening
    facts = {
        f"At the end of {months[0]}, {owner}'s shop had {opening} {goods}.": f"(= stock0 {opening})"
    }
    for container, size in ledger.sizes.items():
        facts[f"There are {size} {goods} in a {container}."] = f"(= {container} {size})"
    names = [*ledger.sizes, *(f"stock{n}" for n in range(len(months)))]
    for entry in ledger.entries:
        n, load = entry.month, f"{entry.count} {PLURAL[entry.container]} of {entry.goods}"
        if entry.goods == goods:
            moved = f"(* {entry.count} {entry.container})"
            premise = f"(= stock{n} ({SIGN[entry.verb]} stock{n - 1} {moved}))"
        else:
            names.append(f"other{n}")
            premise = f"(= other{n} {entry.count})"
        facts[f"In {months[n]}, the shop {entry.verb} {load}."] = premise
    return Problem(
        f"{' '.join(facts)} How many {goods} did the shop have at the end of {months[-1]}?",
        declarations="".join(f"(declare-const {name} Int)" for name in names),
        premises=list(facts.values()),
        goal=f"stock{len(months) - 1}",
        data=ledger,
    )


class Stockroom(synth.Domain):
    name, rules, error_types = "stockroom", RULES, ERROR_TYPES
    mirrored = ("wrong_direction", "wrong_container")
    data_types = (Ledger, Working)
    max_steps = 11  # so that no month comes twice

    def sample_for(self, spec, vocabulary, rng):
        goods, other_goods = rng.sample(GOODS, 2)
        sizes = {"box": rng.choice([6, 7, 8, 9]), "crate": rng.choice([12, 14, 15, 16, 18])}
        opening = stock = rng.randint(250, 750)
        traps = {n + 1: spec.trap(n, rng) for n in range(spec.steps)}
        # Distractors go first to the months whose trap needs one.
        by_need = sorted(traps, key=lambda month: (traps[month] != "wrong_goods", rng.random()))
        entries = []
        for month, trap in traps.items():
            verb, container = rng.choice(list(SIGN)), rng.choice(list(sizes))
            size, counts = sizes[container], rng.sample(COUNTS, len(COUNTS))
            if trap == "dropped_carry":
                counts.sort(key=lambda count: not carries(stock, verb, count * size))
            lines = [Entry(month, goods, verb, counts[0], container)]
            if month in by_need[: spec.distractors]:
                lines.append(Entry(month, other_goods, verb, counts[1], container))
            entries += rng.sample(lines, len(lines))
            stock = stock_after(stock, verb, counts[0] * size)
        first = rng.randrange(12)
        months = [month_name[(first + n) % 12 + 1] for n in range(spec.steps + 1)]
        owner = vocabulary.draw_people(1, rng)[0].name
        return pose(Ledger(owner, goods, months, sizes, opening, entries))

    def step(self, problem, earlier, mistake, rng):
        ledger, month = problem.data, len(earlier) + 1
        stocks = [ledger.opening, *(step.data.after for step in earlier)]
        lines = {entry.goods: entry for entry in ledger.entries if entry.month == month}
        entry = read = lines.pop(ledger.goods)
        if mistake == "wrong_direction":
            read = replace(entry, verb=OPPOSITE[entry.verb])
        elif mistake == "wrong_container":
            read = replace(entry, container=OPPOSITE[entry.container])
        elif mistake == "wrong_goods" and lines:
            read = replace(entry, count=lines.popitem()[1].count)
        elif mistake == "wrong_goods":
            return None
        before = stocks[-2] if mistake == "stale_stock" else stocks[-1]
        slip = rng.choice((1, -1)) if mistake == "table_slip" else 0
        if read.count + slip not in COUNTS:  # no sound step has that product, so it would show
            return None
        moved = (read.count + slip) * ledger.sizes[read.container]
        after = stock_after(before, read.verb, moved)
        if mistake == "dropped_carry":
            if not carries(before, read.verb, moved):
                return None
            after += 10 if read.verb == "sold" else -10
        if after < 2:  # in either chain, so that an empty shelf marks neither
            return None
        # The premises are the opening stock, the two sizes, and then the entries. A step cites the
        # size that it used, rightly or not, so that it is sound under its mirror.
        cited = [1 + list(ledger.sizes).index(read.container), 3 + ledger.entries.index(entry)]
        return Step(
            read.verb,
            f"(= stock{month} {after})",
            uses_premises=cited if earlier else [0, *cited],
            uses_steps=[month - 2] if earlier else [],
            answer=str(after) if month == len(ledger.months) - 1 else None,
            data=Working(read, before, moved, after),
        )

    def tidiness(self, value):
        """A stock that gained or lost a digit would stand out."""
        return len(str(value))

    def word(self, problem, step, rng):
        ledger, working, entry = problem.data, step.data, step.data.entry
        goods, month = ledger.goods, ledger.months[entry.month]
        product = rng.formula(f"{entry.count}*{ledger.sizes[entry.container]} = {working.moved}")
        total = rng.formula(
            f"{working.before} {SIGN[entry.verb]} {working.moved} = {working.after}"
        )
        load = f"{entry.count} {PLURAL[entry.container]}"
        began = [
            f"the shop began {month} with {working.before} {goods}",
            f"there were {working.before} {goods} at the start of {month}",
        ]
        changed = [
            f"the {load} {entry.verb} in {month} held {product} {goods}",
            f"the {load} that {ledger.owner} {entry.verb} in {month} came to {product} {goods}",
        ]
        ended = [
            f"{month} ended with {total} {goods}",
            f"the stock at the end of {month} was {total}",
        ]
        return rng.infer([rng.choice(began), rng.choice(changed)], rng.choice(ended), step.answer)

    def mirror_problem(self, problem, right, wrong, error):
        """The ledger that says what the wrong step took it to say."""
        written, read = right.data.entry, wrong[error].data.entry
        entries = [read if entry == written else entry for entry in problem.data.entries]
        return pose(replace(problem.data, entries=entries))
