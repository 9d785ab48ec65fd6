"""Two statements in a row, where the later is made from the earlier and does not follow from it."""

import re
from fractions import Fraction
from math import floor

from synth.formulas.comparing import same
from synth.formulas.numerals import Exact, magnitude
from synth.formulas.tree import (
    Formula,
    Number,
    Relation,
    Symbol,
    is_a,
    letters,
    literal,
    nodes,
    operation,
    span_of,
    with_sign,
)
from synth.formulas.values import evaluate, holds
from synth.solutions.refuting.arithmetic import false_link
from synth.solutions.refuting.claims import Claim, at_point, real_value
from synth.solutions.refuting.forms import decimals, is_collected, is_simpler, unknowns
from synth.solutions.refuting.identities import false_identity, follows, relations_in
from synth.solutions.refuting.measures import may_convert
from synth.solutions.refuting.passages import Chain, Passage
from synth.solutions.refuting.polynomials import (
    Polynomial,
    degree,
    gap,
    is_near_miss,
    is_rounded,
    polynomial,
    rational_roots,
    zeros,
)
from synth.solutions.refuting.rounding import NOISE, leeway
from synth.solutions.refuting.stance import is_tried
from synth.solutions.refuting.wording import Sequel, sequel

_TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan")
_DEGREES = re.compile(r"°|\\circ|degree")
_CONGRUENCE = re.compile(r"≡|\\equiv|mod\b|modulo")
_INEQUALITIES = {"<", "<=", ">", ">="}


def false_move(passage: Passage, earlier: Chain, later: Chain) -> Claim | None:
    if earlier.modulus or later.modulus or earlier.cases or is_tried(passage, later):
        return None
    if not (how := sequel(passage, earlier, later)):
        return None
    if link := _carried_on(earlier, later):
        rest = later.sides[1 if later.head else 2 :]
        joined = Chain(link.operands + rest, ("=",), head=earlier.head or "=")
        return false_link(passage, joined, link) or false_identity(passage, joined, link)
    if not all(own.signs and passage.is_whole(own) for own in (earlier, later)):
        return None
    if earlier.signs[1:] and (letters(*earlier.sides[1:]) or {*earlier.signs} != {"="}):
        return None
    before, after = (
        Relation(earlier.signs[:1], (earlier.sides[0], earlier.sides[-1])),
        later.links[0],
    )
    has_units = any(is_a(node, "°", "%") for own in (before, after) for node in nodes(own))
    if not unknowns(after) or unknowns(before) != unknowns(after) or has_units:
        return None
    # After a value, or from one calculation to another, the letter is taken for a new case.
    if _is_solved(before) and (
        _has_a_value(before) or (_is_solved(after) and not _has_a_value(after))
    ):
        return None
    if how == "silent" and not (_is_solved(after) or _is_worked_on(before, after)):
        return None
    if _INEQUALITIES.issuperset(before.signs + after.signs):
        return _false_inequality(passage, before, after)
    is_equation = before.signs == after.signs == ("=",)
    if not is_equation or any(same(*own.operands) for own in (before, after)):
        return None
    if (new := gap(after)) and _has_another_source(passage, after, new):
        return None
    return (
        _false_root(passage, before, after)
        if _is_solved(after)
        else _false_equation(passage, before, after, how)
    )


def _carried_on(earlier: Chain, later: Chain) -> Relation | None:
    """As in "y = 3 * 4 + 1" and then "y = 13", where the same thing is worked out further."""
    if earlier.head != later.head or {*earlier.signs, *later.signs[:1]} - {"="}:
        return None
    old, new = earlier.sides[-1], later.sides[0 if later.head else 1]
    if not later.head:
        names = [own.name for own in (earlier.sides[0], later.sides[0]) if isinstance(own, Symbol)]
        if len(names) < 2 or names[0] != names[1] or names[0] in letters(old, new):
            return None
    is_reduced = is_a(old, "/") and is_a(new, "/") and literal(new) is not None
    is_further = literal(old) is None and (
        is_simpler(new, old) or bool(letters(new) and is_collected(new) and not is_collected(old))
    )
    # Some authors work out a long product piece by piece, each under the name of the whole.
    values = [evaluate(node) for node in nodes(old) if literal(node) is None]
    is_a_piece = literal(new) is None and evaluate(new) in [own for own in values[1:] if own]
    return Relation(("=",), (old, new)) if (is_further or is_reduced) and not is_a_piece else None


def _false_equation(
    passage: Passage, before: Relation, after: Relation, how: Sequel
) -> Claim | None:
    old, new, names = gap(before), gap(after), letters(before)
    if not old or not new or "π" in letters(before, after) or old.is_ground or new.is_ground:
        return None
    if decimals(after) and is_rounded(old.monic(), new.monic()):
        return None
    if len(names) > 1:
        is_alike = any(is_near_miss(old, new * sign) for sign in (1, -1))
        if not (is_alike and (how == "said" or _is_worked_on(before, after))):
            return None
    elif degree(new) != degree(old) and not _is_worked_on(before, after):
        return None
    points = (own for own in zeros(old) if holds(before, own) and holds(after, own) is False)
    point = next(points, {})
    # Z3 can find an irrational root of an equation in one letter.
    return (
        Claim(passage.step_of(after), after, (before,), point) if point or not names[1:] else None
    )


def _false_root(passage: Passage, before: Relation, after: Relation) -> Claim | None:
    """The value that is found for the letter does not solve the equation, even if rounded."""
    (name,), shown = unknowns(after), _solution(after)
    if (value := evaluate(shown)) is None or _CONGRUENCE.search(passage.problem):
        return None
    if _DEGREES.search(passage.text, span_of(before.operands[0])[0], span_of(shown)[1] + 10):
        return None
    # An angle without π may well be in degrees.
    if any(is_a(node, *_TRIGONOMETRIC) for node in nodes(before)) and "π" not in letters(shown):
        return None
    roots = rational_roots(old) if letters(before) == [name] and (old := gap(before)) else []
    amounts = Relation(("=",), (before.operands[0], shown))
    if any(may_convert(passage, amounts, root, value) for root in roots):
        return None
    # A root that is a whole place away was not rounded, but missed.
    room = (
        leeway(passage, Relation(("=",), (Number("0", shown.span), shown)), value + NOISE, value)
        - NOISE
    )
    room = max(room, NOISE) + Fraction(magnitude(value), 100) * bool(decimals(before))
    for sign in 1, -1:
        difference = with_sign(operation("-", *before.operands), sign)
        near = [real_value(at_point(difference, {name: value + own})) for own in (-room, 0, room)]
        low, middle, high = (own or 0 for own in near)
        if magnitude(middle) < NOISE or min(low * middle, middle * high) <= 0:
            return None
    return Claim(passage.step_of(after), operation(",", after, before), (), {name: value})


def _false_inequality(passage: Passage, before: Relation, after: Relation) -> Claim | None:
    """A weaker one still follows, and only whole numbers may be meant. So one must fail it."""
    names = letters(before)
    old, new = (polynomial(operation("-", *own.operands), names) for own in (before, after))
    if names[1:] or not old or not new or degree(old) != 1 or degree(new) != 1:
        return None
    roots = {*rational_roots(old), *rational_roots(new)}
    if len(roots) > 1 and _has_another_source(passage, after, new):
        return None
    for value in sorted(floor(root) + step for root in roots for step in (-1, 0, 1, 2)):
        point: dict[str, Exact] = {names[0]: value}
        if holds(before, point) and holds(after, point) is False:
            return Claim(passage.step_of(after), after, (before,), point)
    return None


def _has_another_source(passage: Passage, after: Relation, new: Polynomial) -> bool:
    place, relations = span_of(after.operands[0]), relations_in(passage, letters(after))
    return follows(new, [own for own in relations if span_of(own.operands[0]) < place])


def _is_solved(relation: Relation) -> bool:
    has_a_letter_alone = any(isinstance(side, Symbol) for side in relation.operands)
    return has_a_letter_alone and not unknowns(_solution(relation))


def _has_a_value(relation: Relation) -> bool:
    return literal(_solution(relation)) is not None


def _solution(relation: Relation) -> Formula:
    left, right = relation.operands
    return right if isinstance(left, Symbol) else left


def _is_worked_on(before: Relation, after: Relation) -> bool:
    """Whether one side is kept and the other tidied, or a term has gone over to the other side."""
    for kept in 0, 1:
        old, new = before.operands[1 - kept], after.operands[1 - kept]
        is_tidied = not is_collected(old) and (is_collected(new) or is_simpler(new, old))
        if is_tidied and same(before.operands[kept], after.operands[kept]):
            return True
    left = before.operands[0]
    return (
        is_a(left, "+", "-")
        and bool(same(left.operands[0], after.operands[0]))
        and not letters(left.operands[1])
        and len(letters(before)) == 1
    )
