"""Arithmetic and geometric sequences, and their sums."""

from fractions import Fraction

from synth.domains.competition import Quantity, Sheet, family
from synth.domains.competition.expressions import divided, quiet, sqrt
from synth.domains.functions.signs import either_sign

_RATIOS = tuple(map(Fraction, ("1/2", "1/3", "2/3", "1/4", "3/4", "1/5", "2/5", "3/5", "1/6")))


@family(takes=range(25, 121), signed=True)
def arithmetic_series(s: Sheet) -> Quantity:
    """Adds a run of terms of an arithmetic sequence, of which two terms are known."""
    j = s.given("the index of the first known term", s.number(2, 7))
    k = s.given("the index of the second known term", int(j) + s.number(2, 7))
    early = either_sign(s, "the first known term", 2, 60)
    # The difference is then whole even if the terms are counted in place of the gaps.
    growth = s.pick(1, 1, -1) * s.number(1, 5) * int(k - j) * int(k - j + 1)
    late = s.given("the second known term", int(early) + growth)
    m = s.given("the first index of the sum", int(k) + s.number(2, 7))
    n, included = s.carried("the index at which the sum stops"), s.condition(True, False)

    s.state(
        rf"In an arithmetic sequence $a_1, a_2, a_3, \ldots$, we have $a_{{{j}}} = {early}$ and "
        f"$a_{{{k}}} = {late}$.",
        f"An arithmetic sequence $(a_i)$ [has|satisfies] $a_{{{j}}} = {early}$ and "
        f"$a_{{{k}}} = {late}$.",
    )
    s.ask(f"the sum of all terms $a_i$ with ${m} \\le i {_bound(included.stated)} {n}$")
    s.plan(
        "we [first find|start with] the common difference and then use the formula for an "
        "arithmetic series",
        "we need the common difference, the number of terms, and the first and last terms of the "
        "sum",
    )

    s.step("[Find|Determine] the common difference")
    gaps = quiet(k - j + 1 if s.errs("terms_counted_as_gaps") else k - j)
    d = s.let("the common difference", (late - early) / gaps)
    s.say(
        f"[Going|To get] from $a_{{{j}}}$ to $a_{{{k}}}$, we add the common difference $d$ "
        f"[exactly|a total of] ${gaps}$ times, so $$d = {d.work}$$",
        f"If $d$ is the common difference, then $a_{{{k}}} = a_{{{j}}} + {gaps}d$. [This gives|"
        f"Hence] $$d = {d.work}$$",
    )

    s.step("Count the terms")
    is_included = s.read(included, "endpoint_dropped", "endpoint_included")
    count = s.let("the number of terms", n - m + 1 if is_included else n - m)
    s.say(
        f"[From|Given] the bounds on $i$, the number of terms in the sum is $${count.work}$$",
        f"[Next, we|We] count the indices that [are allowed|satisfy the inequality]. There are "
        f"${count.work}$ of them.",
    )

    s.step("Find the first term")
    lead = quiet(m - 1 if s.errs("known_term_taken_as_first") else m - j)
    first = s.let("the first term of the sum", early + lead * d)
    s.say(f"The [first term of the sum is|sum starts with] $$a_{{{m}}} = {first.work}$$")

    s.step("Find the last term")
    span = count if s.errs("terms_counted_as_gaps") else quiet(count - 1)
    last = s.let("the last term of the sum", first + span * d)
    s.say(
        f"[With|Since there are] ${count}$ terms, the last one [is|equals] $${last.work}$$",
        f"The last of the ${count}$ terms [is|equals] $${last.work}$$",
    )

    s.step("Add the first and last terms")
    ends = s.let("the sum of the first and last terms", first + last)
    s.say(f"[Together, the first and last terms give|The two ends add up to] $${ends.work}$$")

    s.step("[Compute|Evaluate] the sum")
    doubled = count * ends
    total = s.let("the desired sum", doubled if s.errs("half_forgotten") else doubled / 2)
    s.say(
        f"[By|Using] the formula for the sum of an arithmetic series, we [get|have] "
        f"$${total.work}$$"
    )
    return total


def _bound(is_included: bool) -> str:
    return r"\le" if is_included else "<"


@family(weight=0.7)
def geometric_series(s: Sheet) -> Quantity:
    """Sums every term, or every second or third, of an infinite geometric sequence."""
    size, j, stride = s.pick(*_RATIOS), s.pick(2, 3, 4), s.pick(1, 2, 2, 3, 3)
    unit = size.numerator ** (j - 1) * size.denominator**2
    early = s.given("the first known term", s.pick(1, -1) * unit * s.number(1, 4000 // unit))
    late = s.given("the second known term", quiet(early * size**2))
    # This term is an odd number of places from the known ones, so its sign gives the ratio's.
    witness = j + s.pick(3, 5, 7)
    sign, start = s.condition(1, -1), s.condition(0, 1)

    s.state(
        rf"[A|An infinite] geometric sequence $b_1, b_2, b_3, \ldots$ of real numbers has "
        f"$b_{j} = {early}$ and $b_{j + 2} = {late}$."
    )
    is_positive = sign.stated * early > 0
    s.state(f"The term $b_{{{witness}}}$ is {'positive' if is_positive else 'negative'}.")
    index = f"{stride}i+1".removeprefix("1")
    s.ask(rf"the value of $\sum_{{i={start.stated}}}^{{\infty}} b_{{{index}}}$")
    s.plan(
        "we [find|determine] the common ratio and the first term, and then sum a geometric series",
        "we [first need|start with] the common ratio, since the terms being added also form a "
        "geometric sequence",
    )

    s.step("[Find|Determine] the common ratio")
    squared = s.let("the square of the common ratio", late / early)
    s.say(
        f"[Let $r$ be the common ratio|Call the common ratio $r$]. [Since|Because] "
        f"$b_{j + 2} = b_{j} r^2$, we have $$r^2 = {squared.work}$$"
    )
    is_positive_ratio = s.read(sign, "wrong_sign_chosen") > 0
    r = s.let("the common ratio", sqrt(squared) if is_positive_ratio else -sqrt(squared))
    s.require(early * r**2 == late)
    s.say(
        f"[Comparing|From] the signs of $b_{j}$ and $b_{{{witness}}}$, we see that $r$ is "
        f"{'positive' if is_positive_ratio else 'negative'}, so $r = {r}$."
    )

    s.step("[Compute|Work out] the first term")
    gaps = j if j < 4 and s.errs("terms_counted_as_gaps") else j - 1
    first = s.let("the first term", divided(early, r if gaps == 1 else r**gaps))
    s.say(
        f"[Since|From] $b_{j} = b_1 {'r' if gaps == 1 else f'r^{gaps}'}$, we [get|find] "
        f"$$b_1 = {first.work}$$"
    )

    s.step("Find the ratio of the series")
    is_unchanged = stride == 1 or s.errs("ratio_not_adjusted")
    ratio = s.let("the ratio of the series", r if is_unchanged else r**stride)
    s.say(
        f"The terms [being added|of the sum] form a geometric series with ratio "
        f"${'r' if is_unchanged else f'r^{stride}'} = {ratio.work}$."
    )

    s.step("Find where the series starts")
    skipped = s.read(start, "starting_index_misread")
    lead = s.let("the first term of the series", first * ratio if skipped else first)
    s.say(f"[The series starts with|Its first term is] $b_{skipped * stride + 1} = {lead.work}$.")

    s.step("Sum the series")
    gap = 1 + ratio if s.errs("series_formula_misremembered") else 1 - ratio
    total = s.let("the sum of the series", lead / gap)
    s.say(
        f"The ratio [has absolute value less than $1$|lies between $-1$ and $1$], so the series "
        f"converges to $${total.work}$$"
    )
    return total
