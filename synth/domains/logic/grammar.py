"""A rule read back from its marks. An order of marks that is not listed here is refused."""

from collections.abc import Hashable
from typing import NamedTuple

from synth.domains.logic.lexicon import SUBJECT
from synth.domains.logic.puzzle import Premise
from synth.domains.logic.rules import SHAPES, Tree
from synth.domains.wording.patterns import Mark, Marks, find, fits, places, without
from synth.domains.wording.reading import Unfaithful, refuse, require

_SAID, _AND = "[clause predicate]", "[and but]"
# Every "or" must say whether it allows both, after its operands or before them.
_HOW_MANY = "[comma bracket]? [not_both exactly_one or_both at_least_one] unbracket?"
_EITHER = f"""
    either? {_SAID} comma? or {_SAID} {_HOW_MANY}
  | {_SAID} comma predicate comma or_both
  | [exactly_one at_least_one] [colon comma]? {_SAID} comma? or {_SAID}
"""
_SIDE = f"{_EITHER} | {_SAID} {_AND} {_SAID} | {_SAID}"
_PREDICATES = f"either? predicate comma? or predicate {_HOW_MANY} | predicate ({_AND} predicate)?"
# Before "if", a second subject or a comma would let the condition bind only the nearer operand.
_TIGHT_SIDE = f"either? clause or predicate {_HOW_MANY} | clause (and predicate)?"
_FORMS = [
    ("iff", "(?P<a> clause) comma? iff (?P<b> clause)"),
    ("iff", "if (?P<a> clause) (comma then? | then) (?P<b> clause) comma? vice_versa"),
    ("iff", "who (?P<a> predicate) (?P<b> predicate) comma? vice_versa"),
    ("implies", f"if (?P<a> {_SIDE}) (comma [then means we_know]? | then) (?P<b> {_SIDE})"),
    ("implies", f"who (?P<a> {_SIDE}) comma? (?P<b> {_PREDICATES})"),
    ("implies", f"(?P<b> {_TIGHT_SIDE}) comma? if (?P<a> {_SIDE})"),
    ("implies", "(?P<a> clause) only_if (?P<b> clause)"),
    ("", f"(?P<a> {_EITHER})"),
]
# What follows a rule must not be taken for one more of its operands.
_CLOSED = """^ (
    (comma? bracket? [reference given] unbracket?)? [stop semicolon]
  | comma and? so | comma but [^clause predicate]
)"""
_QUANTIFIER = "[every any that_person]"


class Rule(NamedTuple):
    """`about` is "person" or "everyone"."""

    formula: Hashable
    about: str


def rule_of(premise: Premise) -> Rule:
    def formula(tree: Tree) -> Hashable:
        if isinstance(tree, int):
            return premise.literals[tree]
        return _joined(tree[0], formula(tree[1]), formula(tree[2]))

    about = "everyone" if premise.person is None else "person"
    return Rule(formula(SHAPES[premise.shape].tree), about)


def lift_rule(marks: Marks) -> list[Mark]:
    """The marks without their subjects, and with the rule that they state, if any, as one mark."""
    kept = [place for place, mark in enumerate(marks) if not fits([mark], SUBJECT)]
    rest = [marks[place] for place in kept]
    matches = [(match, name) for name, form in _FORMS if (match := find(rest, form))]
    if not matches:
        refuse(marks, _QUANTIFIER, "entity", "Everyone rows.")
        return rest
    match, connective = min(matches, key=lambda found: (found[0].start(), -found[0].end()))
    start, end = match.span()
    require(find(rest[end:], _CLOSED), "unreadable", "the rule runs on")
    if rest[start].kind not in ("if", "who"):
        joined = "[clause predicate unbracket] comma? [and but] $"
        refuse(rest[:start], joined, "unreadable", "She rows and swims if she sails.")
    sides = [_side(rest[slice(*match.span(name))]) for name in sorted(match.groupdict())]
    formula = _joined(connective, *sides) if connective else sides[0]

    # The rule's subject may stand before it: "for every member, if ...".
    subject = "([every any] [comma colon]? given? that_person? | name | pronoun) $"
    first = lead.start() if (lead := find(marks[: kept[start]], subject)) else kept[start]
    refuse([*marks[:first], *marks[kept[end] :]], _QUANTIFIER, "entity", "Everyone rows.")
    rule = Rule(formula, _about(marks[first : kept[end]], conditional=bool(connective)))
    return [*rest[:start], Mark("rule", rule), *rest[end:]]


def difference(expected: Rule, found: Rule) -> Unfaithful:
    """Names what was changed, for the manifest."""
    if expected.about != found.about:
        return Unfaithful("entity")
    before, after = (_parts(rule.formula) for rule in (expected, found))
    literals = [{part for part in parts if isinstance(part, int)} for parts in (before, after)]
    if literals[0] != literals[1]:
        return literal_difference(*literals)
    return Unfaithful("direction" if before == after else "connective")


def literal_difference(expected: set[int], found: set[int]) -> Unfaithful:
    same_attributes = {*map(abs, expected)} == {*map(abs, found)}
    return Unfaithful("polarity" if same_attributes else "content")


def _parts(formula: Hashable) -> set[Hashable]:
    if isinstance(formula, tuple | frozenset):
        return {part for item in formula for part in _parts(item)}
    return {formula}


def _joined(connective: str, a: Hashable, b: Hashable) -> Hashable:
    return (connective, a, b) if connective == "implies" else (connective, frozenset((a, b)))


def _side(marks: Marks) -> Hashable:
    literals = [marks[place].value for place in places(marks, "clause", "predicate")]
    if len(literals) == 1:
        return literals[0]
    if find(marks, "not_both | exactly_one"):
        return _joined("xor", *literals)
    return _joined("or" if find(marks, "or_both | at_least_one") else "and", *literals)


def _about(marks: Marks, *, conditional: bool) -> str:
    if not find(marks, _QUANTIFIER):
        refuse(marks, "who", "entity", "Ana who rows swims.")
        return "person"
    refuse(marks, "comma who", "entity", "Every member, who rows, swims.")
    # One quantifier, and then only references to it: not "if someone swims, everyone rows".
    require(fits(without(marks, f"(?! {SUBJECT}) ."), "[every any] that_person*"), "entity")
    refuse(marks, ". every", "entity", "If everyone rows, they swim.")
    every = marks[0].kind == "every"
    require(conditional or every or marks[0].value == "any", "entity", "some or all")
    denied = every and marks[1].kind == "clause" and str(marks[1].value).startswith("-")
    require(not denied, "polarity", "'every ... not' may mean none or not all")
    return "everyone"
