"""Each family's answer, found by listing what is counted."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import pytest
from solved import conditions, givens, solved

from synth.domains.counting import Counting


def count(items):
    return sum(1 for _ in items)


@cache
def subsets(pool, size):
    return count(combinations(range(pool), size))


def delegation(m, n, j, k, ordered, included, both):
    first = count((permutations if ordered else combinations)(range(m), j))
    second = sum((0 in team) == included for team in combinations(range(n), k))
    return first * second if both else first + second


def committee(members, a, size, bound, leaders, inclusive, ranked):
    # Person by person: how many groups there are of each size, with each number of the first kind.
    groups = Counter({(0, 0): 1})
    for person in range(members):
        groups += {(n + 1, k + (person < a)): ways for (n, k), ways in groups.items() if n < size}
    fit = sum(ways for (n, k), ways in groups.items() if n == size and k >= bound + (not inclusive))
    return fit * count((permutations if ranked else combinations)(range(size), leaders))


def seating(m, n, j, k, size, is_round, at_ends):
    seats = j + k + size
    # Round a table the host is put in seat 0. The others then fill the seats of their kind.
    starts = range(-size + 1, 1) if is_round else range(seats - size + 1)
    places = [(start, host) for start in starts for host in range(start, start + size)]
    fit = sum(
        (host == 0 or not is_round) and (host - start in (0, size - 1) or not at_ends)
        for start, host in places
    )
    orders = count(permutations(range(size - 1))) * count(permutations(range(j + k)))
    return subsets(m, j) * subsets(n, k) * fit * orders


def codes(alphabet, letters, length, highest, issued, repeats, exactly, either):
    words = sum(repeats or len({*w}) == letters for w in product(range(alphabet), repeat=letters))
    ones = [block.count(1) for block in product(range(1, highest + 1), repeat=length)]
    return words * sum(n == 1 if exactly else n >= 1 for n in ones) * (1 + either) - issued


def shares(n, k, floor, cap, at_least, keeps, at_most):
    allowed = range(floor + (not at_least), n + 1)
    handed = Counter(own for own in allowed if own < cap + at_most)
    for _ in range(k - 1):
        handed = Counter({t: sum(handed[t - own] for own in allowed) for t in range(n + 1)})
    return handed.total() if keeps else handed[n]


def multiples(a, b, low, high, inclusive, wanted):
    hits = {"at least one": (1, 2), "exactly one": (1,), "neither": (0,)}[wanted]
    numbers = range(low, high + 1) if inclusive else range(low + 1, high)
    return sum((n % a == 0) + (n % b == 0) in hits for n in numbers)


def two_draws(r, b, g, replaced, any_order, fails):
    bag = "r" * r + "b" * b + "g" * g
    draws = [*(product(bag, bag) if replaced else permutations(bag, 2))]
    wins = draws.count(("r", "b")) + any_order * draws.count(("b", "r"))
    return Fraction(len(draws) - wins if fails else wins, len(draws))


def lattice_paths(x0, y0, x1, y1, x2, y2, avoids):
    @cache
    def paths(x, y, hole):
        if x < x0 or y < y0 or (x, y) == hole:
            return 0
        return (x, y) == (x0, y0) or paths(x - 1, y, hole) + paths(x, y - 1, hole)

    missing = Fraction(paths(x2, y2, (x1, y1)), paths(x2, y2, None))
    return missing if avoids else 1 - missing


def expected_profit(n, a, b, x, y, z, fee, spins, loses, each_time):
    sectors = [x] * a + [y] * b + [-z if loses else z] * (n - a - b)
    fees = [fee] * (spins if each_time else 1)
    return sum(Fraction(score, n) for _ in range(spins) for score in sectors) - sum(fees)


@pytest.mark.parametrize("family", Counting.families, ids=lambda own: own.name)
def test_the_answer_is_what_listing_gives(family):
    for sheet, answer in solved(family, 20, levels=(1, 2)):
        assert globals()[family.name](*givens(sheet), *conditions(sheet)) == answer, sheet.statement
