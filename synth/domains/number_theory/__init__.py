"""Number theory."""

from synth.domains.competition import Competition, misconception
from synth.domains.number_theory.congruences import linear_congruence, power_remainder
from synth.domains.number_theory.digits import bases, missing_digit
from synth.domains.number_theory.divisors import divisors_of_powers, factorial_powers
from synth.domains.number_theory.multiples import coincidences, tiles, two_remainders

# Each of these reads a condition as a sibling problem states it, so its pairs have mirrors.
_MISREADINGS = {
    "divisibility_reversed": "confuses being divisible by a number with not being so",
    "negatives_forgotten": "leaves out the negative divisors",
    "negatives_counted": "counts negative divisors where only positive ones are wanted",
    "wrong_quantity_answered": "works out another quantity than the one that is asked for",
    "units_mixed": "converts a time to another unit than that of the periods",
    "start_counted": "counts the starting moment, which the problem leaves out",
    "start_not_counted": "leaves out the first term of a progression",
    "rounded_the_wrong_way": "rounds a quotient in the wrong direction",
    "shortfall_and_surplus_confused": "confuses what is left over with what is missing",
    "constant_sign_lost": "takes a constant with the wrong sign",
}
# The wrong step looks like the right step of some other problem.
_CONFUSIONS = {
    "multiplicity_ignored": "ignores that the base holds a prime more than once",
    "product_for_lcm": "takes the product of two numbers for their least common multiple",
    "one_border_removed": "takes the border off one side only",
    "inverse_of_minus_one": "takes a number whose product is -1 for the inverse",
    "remainders_read_forwards": "writes the remainders in the order in which it found them",
    "wrong_divisibility_rule": "confuses the rules for 9 and for 11",
}
# The form of the wrong step gives it away, so these are rarer.
_WRONG_RULES = {
    "corners_counted_twice": "counts the corners of a border twice",
    "exponent_reduced_by_modulus": "reduces an exponent by the modulus, and not by the period",
    "bases_confused": "expands a numeral in the base of another",
    "negative_remainder_mishandled": "drops a number's minus sign before it takes the remainder",
    "exponents_multiplied": "multiplies exponents that should be added",
    "zero_exponent_forgotten": "forgets that a divisor may lack a prime",
    "higher_powers_missed": "misses the multiples of a higher power of a prime",
    "wrong_limiting_prime": "goes by the prime that allows more copies",
    "common_factor_not_greatest": "takes a common factor for the greatest one",
    "fermat_for_composite": "uses the period of Fermat's theorem for a modulus that is not prime",
    "modulus_not_reduced": "cancels a common factor and leaves the modulus as it was",
    "place_values_reversed": "gives the highest place value to the last digit",
    "difference_reversed": "subtracts the wrong way round in a congruence",
}


class NumberTheory(Competition):
    name = "number_theory"
    families = (
        divisors_of_powers,
        factorial_powers,
        coincidences,
        tiles,
        two_remainders,
        power_remainder,
        linear_congruence,
        bases,
        missing_digit,
    )
    errors = (
        *[misconception(*own) for own in (_MISREADINGS | _CONFUSIONS).items()],
        *[misconception(*own, weight=0.2) for own in _WRONG_RULES.items()],
    )
    mirrored = tuple(_MISREADINGS)
