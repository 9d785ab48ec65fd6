"""Number theory."""

from synth.domains.competition import Competition, misconception
from synth.domains.number_theory.divisors import divisors_of_powers


class NumberTheory(Competition):
    name = "number_theory"
    families = (divisors_of_powers,)
    errors = (
        misconception(
            "exponents_multiplied", "multiplies the exponents of powers that it multiplies", 0.3
        ),
        misconception(
            "divisors_misdescribed", "counts other divisors than those that are asked for"
        ),
        misconception("negatives_forgotten", "leaves out the negative divisors"),
        misconception(
            "negatives_counted", "counts negative divisors where only positive ones are wanted"
        ),
    )
    mirrored = ("divisors_misdescribed", "negatives_forgotten", "negatives_counted")
