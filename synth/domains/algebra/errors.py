"""The error types of algebra. `moves.py` ties each to the moves that invite it."""

from functools import cache, partial

from synth.domains.algebra.moves import MOVES
from synth.domains.algebra.plans import BY_LENGTH, Plan
from synth.domains.parts import ErrorType

_DESCRIPTIONS = {
    "sign_lost": "takes a term across without changing its sign",
    "one_side_only": "does to one side what it should do to both",
    "term_not_multiplied": "multiplies an equation through and misses a term",
    "partial_distribution": "multiplies only the first term in a bracket",
    "sign_not_distributed": "applies the minus before a bracket to its first term only",
    "unlike_terms": "adds a term to one of another kind",
    "sign_ignored": "adds a term that is to be subtracted, or the reverse",
    "inequality_not_flipped": "divides by a negative number and keeps the inequality",
    "needless_flip": "reverses an inequality because the other side is negative",
    "quotient_sign": "gives a quotient the wrong sign",
    "quotient_inverted": "from ax = b gets x = a/b",
    "square_of_sum": "expands (a + b)² as a² + b²",
    "middle_term_not_doubled": "expands (a + b)² as a² + ab + b²",
    "product_sign": "gives the wrong sign to a product with a negative factor",
    "wrong_factors": "factors a quadratic with numbers that do not give its middle term",
    "illegal_cancelling": "cancels from one term only, or cancels factors that differ",
    "lost_root": "keeps one of two cases",
    "extra_root": "adds the negative of a double root",
    "root_sign": "gives a root, or its case, the wrong sign",
    "wrong_square_root": "misjudges a square root, or takes a square out of one without its root",
    "wrong_substitution": "substitutes a value with the wrong sign, or not at all",
    "power_of_power_added": "takes (xᵐ)ⁿ for xᵐ⁺ⁿ",
    "coefficient_not_raised": "takes (ax)ⁿ for axⁿ or anxⁿ",
    "exponents_multiplied": "takes xᵐ·xⁿ for xᵐⁿ",
    "exponents_divided": "divides the exponents of a quotient",
    "calculation_slip": "makes the right move and gets one number wrong",
}
# Slips fit almost any move, and would crowd out the errors of algebra proper.
_SLIP_WEIGHT = 0.4


@cache
def plans_for(error_type: str, step: int, steps: int) -> dict[Plan, float]:
    """The chance of each plan with this error, were the plan drawn first and the error last.

    Types are weighted by these chances, so a plan says nothing of where its error is.
    """
    found = {}
    for plan, weight in BY_LENGTH.get(steps, {}).items():
        invited = MOVES[plan.moves[step].split()[0]].errors.split()
        shares = {name: _SLIP_WEIGHT if name == "calculation_slip" else 1 for name in invited}
        if error_type in shares:
            found[plan] = weight * shares[error_type] / sum(shares.values())
    return found


def _weight(error_type: str, step: int, steps: int) -> float:
    return sum(plans_for(error_type, step, steps).values())


ERROR_TYPES = [
    ErrorType(
        name,
        description,
        why_not_elsewhere="no solution of that length makes a move there that invites it",
        where=partial(_weight, name),
    )
    for name, description in _DESCRIPTIONS.items()
]
