"""Counting and probability."""

from synth.domains.competition import Competition, misconception
from synth.domains.counting.chances import expected_profit, lattice_paths, two_draws
from synth.domains.counting.objects import codes, multiples, shares
from synth.domains.counting.teams import committee, delegation, seating

# Each of these reads a condition as a sibling problem states it, so its pairs have mirrors.
_MISREADINGS = {
    "order_ignored": "counts only the selections where their order matters too",
    "order_counted": "counts each order of a selection where order does not matter",
    "choices_added": "adds the counts of choices that are all made",
    "cases_multiplied": "multiplies the counts of cases that exclude each other",
    "case_missed": "leaves out a case that the problem allows",
    "case_added": "counts a case that the problem rules out",
    "restriction_reversed": "confuses who must be chosen with who must not",
    "restriction_dropped": "ignores a restriction on where someone may be",
    "restriction_added": "imposes a restriction that the problem does not make",
    "rotations_counted": "counts the rotations of a circular arrangement as different",
    "rotations_ignored": "counts a row as if it were a circle",
    "repeats_allowed": "lets symbols repeat where they must differ",
    "repeats_forbidden": "makes symbols differ where they may repeat",
    "extra_occurrences_counted": 'counts "at least once" where the problem says "exactly once"',
    "extra_occurrences_missed": 'counts "exactly once" where the problem says "at least once"',
    "bound_misread": "confuses a strict bound with one that allows equality",
    "wrong_region_counted": 'confuses "at least one", "exactly one" and "neither"',
    "replacement_misread": "confuses drawing with replacement and drawing without",
    "complement_forgotten": "gives the probability of an event where its complement is asked for",
    "complement_taken": "takes a complement where the event itself is asked for",
    "loss_and_gain_confused": "gives a score the wrong sign",
    "cost_misapplied": "confuses a cost that is paid once with one that is paid each time",
}
# The form of the wrong step gives it away, so these are rarer.
_WRONG_RULES = {
    "overlap_by_product": "takes the product of two numbers for their least common multiple",
    "points_counted_for_steps": "counts the grid points of a path in place of its steps",
    "weights_ignored": "averages scores without their probabilities",
}


class Counting(Competition):
    name = "counting"
    families = (
        delegation,
        committee,
        seating,
        codes,
        shares,
        multiples,
        two_draws,
        lattice_paths,
        expected_profit,
    )
    errors = (
        *[misconception(name, description) for name, description in _MISREADINGS.items()],
        misconception("endpoints_included", "includes the ends of a range that leaves them out"),
        misconception("endpoints_excluded", "leaves out the ends of a range that includes them"),
        *[misconception(*own, weight=0.2) for own in _WRONG_RULES.items()],
    )
    mirrored = tuple(_MISREADINGS)
