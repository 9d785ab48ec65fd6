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
    "false_root_kept": "keeps a root that the problem's condition rules out",
    "misread_condition": "reads the condition on the roots the wrong way round",
    "misremembered_formula": "gets a sign or the denominator of the quadratic formula wrong",
    "other_quantity": "evaluates another expression than the one that is asked for",
    "miscopied_problem": "starts from the problem with one sign or digit copied wrongly",
    "root_sign": "gives a root, or its case, the wrong sign",
    "wrong_square_root": "misjudges a square root, or takes a square out of one without its root",
    "wrong_substitution": "substitutes a value with the wrong sign",
    "power_of_power_added": "takes (xᵐ)ⁿ for xᵐ⁺ⁿ",
    "coefficient_not_raised": "takes (ax)ⁿ for axⁿ or anxⁿ",
    "exponents_multiplied": "takes xᵐ·xⁿ for xᵐⁿ",
    "exponents_divided": "divides the exponents of a quotient",
    "calculation_slip": "makes the right move and gets one number wrong",
}
_SLIPS = """sign_lost sign_ignored quotient_sign product_sign wrong_factors root_sign
    wrong_square_root wrong_substitution miscopied_problem calculation_slip""".split()  # noqa: SIM905
# Among the errors that one move invites. Slips fit almost any move, and would crowd the rest out.
_SHARES = {
    **dict.fromkeys(_DESCRIPTIONS, 2.5),
    **dict.fromkeys(_SLIPS, 1),
    "calculation_slip": 0.5,
    "miscopied_problem": 0.5,
    "one_side_only": 1,
    "needless_flip": 1,
    "unlike_terms": 1.5,
}
# Some moves invite only slips, so it takes this to bring the others to half of all errors.
_UNDERSTANDING_WEIGHT = 1.15


@cache
def plans_for(error_type: str, step: int, steps: int) -> dict[Plan, float]:
    """The chance of each plan with this error, were the plan drawn first and the error last.

    Types are weighted by these chances, so a plan says nothing of where its error is.
    """
    found = {}
    for plan, weight in BY_LENGTH.get(steps, {}).items():
        invited = MOVES[plan.moves[step].split()[0]].errors.split()
        if step == 0 and plan.topic != "system":
            invited.append("miscopied_problem")
        shares = {name: _SHARES[name] for name in invited}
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
        understanding=name not in _SLIPS,
        default_weight=1 if name in _SLIPS else _UNDERSTANDING_WEIGHT,
        where=partial(_weight, name),
    )
    for name, description in _DESCRIPTIONS.items()
]
