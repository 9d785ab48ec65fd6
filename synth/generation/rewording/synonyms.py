"""Words that can stand for one another. One with a second sense, such as "left", is on no list."""

import re
from functools import cache

from synth.domains.wording.english import gerund

# Commas part the words of a group. A line or a semicolon ends it.
_VERBS = """
    find, determine, calculate, compute, work out, figure out, find out, evaluate
    expand, multiply out
    substitute, plug in, plug
    combine, collect, gather
    use, apply, make use of
    choose, select, pick
    begin, start
    check, verify
    write, rewrite, express
    consider, look at, examine, turn to
    carry out, perform
    meet, satisfy
    go through, work through, walk through
    break down, break up
    keep track of, track
    remove, take away
    record, note down, write down
    sum, add up
    add; subtract; multiply; divide; simplify; distribute; factor; cancel; solve; isolate; move
    rearrange; bring; take; reduce; raise; convert; equate; differentiate; integrate; compare
    eliminate; split; count; replace; put; square; test; set; list; treat; proceed; undo
"""
_SYNONYMS = """
    altogether, in total, in all
    answer, final answer
    problem, question
    step by step, step-by-step, one step at a time
    in order, in sequence, one after another, one after the other
    suppose, assume; supposing, assuming
    cannot, can't; does not, doesn't; do not, don't; is not, isn't; are not, aren't
    immediately, directly
    adjacent to, next to, beside
    separately, individually
    repeatedly, over and over
    evenly, equally
    decides, settles; decide, settle
    information, given information, facts given
    like terms, similar terms
    consists of, is made up of, is composed of
    the same as, identical to
    as long as, provided that, so long as
    asks for, asks us for
    similarly, likewise
    enough, sufficient
    is in, sits in, lies in, falls in
    choices, options
    needed, required
    largest, greatest
    allowed, permitted
    depends on, relies on, hinges on
    instead of, rather than
    meets, satisfies
    on top of, in addition to
    to the power, to the power of
    back, back in
    one at a time, one by one
    independent, independent of each other
    cross, intersect
    run from, range from; runs from, ranges from
    in this range, within this range
    built from, formed from, made from
    coprime, relatively prime
    how often, how many times
    needs, requires; starts, begins
    must, has to, have to
    full turn, complete turn; full turns, complete turns
    repeat every, cycle every; repeats every, cycles every
    is zero, equals zero, vanishes
    a third, one third; a quarter, one quarter
"""


def _groups(table: str) -> list[list[str]]:
    return [group.strip().split(", ") for group in re.split(r"[;\n]", table.strip())]


@cache
def known_words() -> dict[str, tuple[str, str]]:
    """For each, its part in a sentence and the word that stands for its group."""
    return {
        **{word: ("synonym", group[0]) for group in _groups(_SYNONYMS) for word in group},
        **{verb: ("verb", group[0]) for group in _groups(_VERBS) for verb in group},
        **{gerund(verb): ("gerund", group[0]) for group in _groups(_VERBS) for verb in group},
        "how many": ("how_many", "number of"),
    }
