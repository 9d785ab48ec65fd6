"""An expression with letters that is expanded, factored or collected wrongly.

`a = b` may be an equation to solve just as well. So it is refuted only where the two sides nearly
agree, and nothing else in the text has the same solutions.
"""

from collections.abc import Iterator

from synth.formulas.numerals import Exact, magnitude
from synth.formulas.tree import Relation, letters, operation
from synth.solutions.refuting.claims import Claim, at_point, real_value
from synth.solutions.refuting.forms import decimals, is_collected, unknowns
from synth.solutions.refuting.notation import may_be_misread
from synth.solutions.refuting.passages import Chain, Passage
from synth.solutions.refuting.polynomials import (
    Polynomial,
    degree,
    gap,
    is_combination,
    is_near_miss,
    is_rounded,
    polynomial,
    share_a_factor,
)
from synth.solutions.refuting.rounding import NOISE
from synth.solutions.refuting.stance import is_denied
from synth.solutions.refuting.wording import says_it_rewrites

_MOST_EQUATIONS = 24


def false_identities(passage: Passage, chain: Chain) -> Iterator[Claim]:
    if not chain.modulus and (chain.head or chain.signs[1:] or says_it_rewrites(passage, chain)):
        equalities = (link for link in chain.links if link.signs == ("=",))
        yield from filter(None, (false_identity(passage, chain, link) for link in equalities))


def false_identity(passage: Passage, chain: Chain, link: Relation) -> Claim | None:
    left, right = link.operands
    if not unknowns(left) or (names := letters(left)) != letters(right):
        return None
    one, other = polynomial(left, names), polynomial(right, names)
    if not one or not other or one == other or (decimals(link) and is_rounded(one, other)):
        return None
    is_one_term = len(one) == 1 and one.keys() == other.keys()
    is_alike = is_one_term or (degree(one) == degree(other) and is_near_miss(one, other))
    if not is_alike or (is_collected(left) and is_collected(right)):
        return None
    others = [own for own in relations_in(passage, names) if own.operands != link.operands]
    if is_denied(passage, chain) or may_be_misread(passage, link) or follows(one - other, others):
        return None
    for start in range(2, 6):
        point: dict[str, Exact] = {name: start + 3 * at for at, name in enumerate(unknowns(link))}
        if magnitude(real_value(at_point(operation("-", left, right), point)) or 0) > NOISE:
            return Claim(passage.step_of(link), link, counterexample=point)
    return None


def relations_in(passage: Passage, names: list[str]) -> list[Relation]:
    """The links of the passage that have one of the letters, and no other."""
    return [link for link, own in passage.links_with_letters if own <= {*names}]


def follows(difference: Polynomial, relations: list[Relation]) -> bool:
    """Whether the relations may be what makes it zero."""
    names = [str(name) for name in difference.ring.symbols]
    gaps = [found for own in relations[-_MOST_EQUATIONS:] if (found := gap(own, names))]
    if any(share_a_factor(own, difference) for own in gaps):
        return True
    return len(names) > 1 and not difference.is_ground and is_combination(difference, gaps)
