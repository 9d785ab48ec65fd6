"""A rule read back from its marks. An order of marks that is not listed here is refused."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from synth.domains.logic.puzzle import Premise
from synth.domains.logic.rules import SHAPES, Tree
from synth.wording.connectives import GIVEN, LITERAL, NAME, PRONOUN, SHARED, SUBJECTS
from synth.wording.reading import Mark, Unfaithful, kinds, require

QUOTED_RULE = "U"

# Every "or" must say whether it allows both: after its operands (X x O y), or before them (x y).
_EITHER = r"e?[Ll],?r[Ll][,(]?[XxOy]\)?|[Ll],l,O|[xy][:,]?[Ll],?r[Ll]"
_SIDE = rf"{_EITHER}|[Ll][ac][Ll]|[Ll]"
# Before "if", a second subject or a comma would let the condition bind only the nearer operand.
_TIGHT_SIDE = r"e?Lrl[,(]?[XxOy]\)?|Lal|L"
_FORMS = [
    (connective, re.compile(pattern))
    for connective, pattern in [
        ("iff", r"(?P<a>L),?f(?P<b>L)"),
        ("iff", r"i(?P<a>L)(,n?|n)(?P<b>L),?v"),
        ("iff", r"w(?P<a>l)(?P<b>l),?v"),
        ("implies", rf"i(?P<a>{_SIDE})(,[nmK]?|n)(?P<b>{_SIDE})"),
        ("implies", rf"w(?P<a>{_SIDE}),?(?P<b>e?l,?rl[,(]?[XxOy]\)?|l[ac]l|l)"),
        ("implies", rf"(?P<b>{_TIGHT_SIDE}),?i(?P<a>{_SIDE})"),
        ("implies", r"(?P<a>L)o(?P<b>L)"),
        ("", rf"(?P<a>{_EITHER})"),
    ]
]
_CONNECTIVE = re.compile(r"[ifowvreXxOy]")
# What follows a rule must not be taken for one more of its operands.
_CLOSED = re.compile(r"[.;]|,?[(]?[RG]\)?[.;]|,a?s|,c[^Ll]")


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


def lift_rule(marks: Sequence[Mark]) -> list[Mark]:
    """The marks without their subjects, and with the rule that they state, if any, as one mark."""
    places = [place for place, mark in enumerate(marks) if mark.kind not in SUBJECTS]
    rest = [marks[place] for place in places]
    code = kinds(rest)
    matches = [(match, name) for name, form in _FORMS if (match := form.search(code))]
    if not matches:
        require(not re.search("[Qqt]", kinds(marks)), "entity", "a fact about everyone")
        return rest
    match, connective = min(matches, key=lambda found: (found[0].start(), -found[0].end()))
    start, end = match.span()
    require(_CLOSED.match(code, end), "unreadable", "the rule runs on")
    require(not re.search(r"[Ll)],?[ac]$", code[:start]) or code[start] in "iw", "unreadable")
    sides = [_side(rest[slice(*match.span(name))]) for name in sorted(match.groupdict())]
    formula = _joined(connective, *sides) if connective else sides[0]

    # The rule's subject may stand before it: "for every member, if ...".
    lead = re.search(rf"([Qq][,:]?{GIVEN}?t?|[Pp])?$", kinds(marks[: places[start]]))
    first = lead.start() if lead else places[start]
    inside, outside = marks[first : places[end]], [*marks[:first], *marks[places[end] :]]
    require(not re.search("[Qqt]", kinds(outside)), "entity", "a fact about everyone")
    rule = Rule(formula, _about(inside, conditional=bool(connective)))
    return [*rest[:start], Mark(QUOTED_RULE, rule), *rest[end:]]


def refuse_connectives(marks: Sequence[Mark]) -> None:
    require(not _CONNECTIVE.search(kinds(marks)), "connective", "it belongs to no rule")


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


def _side(marks: Sequence[Mark]) -> Hashable:
    literals = [mark.value for mark in marks if mark.kind in LITERAL + SHARED]
    if len(literals) == 1:
        return literals[0]
    code = kinds(marks).lower()
    return _joined("xor" if "x" in code else "or" if re.search("[oy]", code) else "and", *literals)


def _about(marks: Sequence[Mark], *, conditional: bool) -> str:
    code = kinds(marks)
    subjects = "".join(kind for kind in code if kind in SUBJECTS)
    if set(subjects) <= {NAME, PRONOUN}:
        require("w" not in code, "entity")
        return "person"
    require(",w" not in code, "entity", "a remark on all of them, not a condition")
    # One quantifier, and then only references to it: not "if someone swims, everyone rows".
    require(re.fullmatch("[Qq]t*", subjects), "entity")
    require(code.startswith("Q") or "Q" not in code, "entity", "everyone as a condition")
    require(conditional or "Q" in code or marks[0].value == "any", "entity", "some or all")
    after = marks[code.find("Q") + 1]
    denied = "Q" in code and after.kind == LITERAL and str(after.value).startswith("-")
    require(not denied, "polarity", "'every ... not' may mean none or not all")
    return "everyone"
