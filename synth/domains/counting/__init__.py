"""Counting and probability."""

from synth.domains.competition import Competition, misconception
from synth.domains.counting.teams import delegation


class Counting(Competition):
    name = "counting"
    families = (delegation,)
    errors = (
        misconception("order_ignored", "counts selections where their order matters too"),
        misconception(
            "order_counted", "counts each order of a selection where order does not matter"
        ),
        misconception(
            "restriction_reversed", "takes what is required for what is forbidden, or the reverse"
        ),
        misconception("choices_added", "adds the counts of choices that are all made"),
        misconception("cases_multiplied", "multiplies the counts of cases that exclude each other"),
    )
    mirrored = ("order_ignored", "order_counted", "restriction_reversed", "choices_added")
