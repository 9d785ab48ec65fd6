"""The moves of an argument, sound and faulty, as patterns over statements.

Moves with the same `Look` take the same sort of facts to the same sort of claim. They differ only
in the premises that they cite, so a faulty one shows only against the problem.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from synth.domains.logic.quantified.statements import Statement

RULES = {
    "instantiation": "applies a general statement to one person",
    "syllogism": "joins 'all', 'some' and 'no' statements",
    "quantified_condition": "fires a rule whose condition is an 'all', 'some' or 'no' statement",
    "relation": "reasons from or to a relation between two people",
    "supposition": "draws a consequence in one case",
    "cases": "concludes what holds in every case",
}

# Each look starts with its rule, its weight, and `facts > claim`. Then come the premises that a
# sound move cites, and those that tempt each error; | parts moves, and + the premises of one.
# N is what the claim newly speaks of, X is spare, and q in a premise alone is someone else.
_LOOKS = """
instantiation 3.5: fact p A > fact p N
    sound: all A N | all ~N ~A | not_some A ~N | only N A | then p A N | then p ~N ~A
    sound: not_both p A ~N | then_neither p A ~N X | then_neither p ~N A X | if_not_both p ~A X N
    some_as_all: some A N
    quantifier_negation: not_all A ~N
    illicit_conversion: all N A | only A N
    hasty_generalization: both q A N
    de_morgan_error: then_not_both p A ~N X | if_neither p ~A X N | not_both p ~A ~N

instantiation 2: fact p A, fact p B > fact p N
    sound: if_both p A B N | if_neither p ~A ~B N | then_not_both p A B ~N
    sound: then_either p A ~B N | then_either p ~N ~A ~B
    de_morgan_error: then_not_both p A ~B ~N | then_not_both p ~N ~A ~B
    illicit_conversion: then_either p N A B

instantiation 1: all A B > fact p B / fact p ~A
    sound: fact p A > fact p B | fact p ~B > fact p ~A | everyone A > fact p B
    merged_individuals: someone A > fact p B | someone ~B > fact p ~A
    quantifier_negation: not_everyone ~A > fact p B | not_everyone B > fact p ~A

syllogism 2: all A B > all A N
    sound: all B N | all ~N ~B | not_some B ~N | only N B
    some_as_all: some B N
    quantifier_negation: not_all B ~N
    illicit_conversion: all N B | only B N
    hasty_generalization: both q B N

syllogism 1: all A B > all N B
    sound: all N A | not_some N ~A | only A N
    some_as_all: some N A
    quantifier_negation: not_all N ~A
    illicit_conversion: all A N | only N A

syllogism 3: some A B > some A N
    sound: all B N | all ~N ~B | not_some B ~N | only N B
    merged_individuals: some B N | some N B
    quantifier_negation: not_all B ~N
    illicit_conversion: all N B | only B N

quantified_condition 0.8: all A B > fact p N
    sound: if_all A B p N
    illicit_conversion: if_all B A p N

quantified_condition 1.5: some A B > fact p N
    sound: if_some A B p N | if_some B A p N | if_not_all A ~B p N
    some_as_all: if_all A B p N
    merged_individuals: if_some A X p N + some B X

relation 1: fact p A > related p S q
    sound: all_toward A S q
    some_as_all: some_toward A S q
    swapped_roles: toward_all q S A
    illicit_conversion: all_subjects S q A

relation 0.7: fact q A > related p S q
    sound: toward_all p S A
    some_as_all: toward_some p S A
    swapped_roles: all_toward A S p
    illicit_conversion: all_objects p S A

relation 1: related p R q > fact p N
    sound: all_subjects R q N | all_toward ~N ~R q
    some_as_all: some_subjects R q N
    swapped_roles: all_objects q R N
    illicit_conversion: all_toward N R q

relation 0.8: related p R q > fact q N
    sound: all_objects p R N | toward_all p ~R ~N
    merged_individuals: toward_some p R N
    swapped_roles: all_subjects R p N
    illicit_conversion: toward_all p R N

relation 0.5: related p R q > related p S q
    sound: goes_with R S | goes_with ~S ~R
    swapped_roles: is_returned R S
    illicit_conversion: goes_with S R

relation 0.5: related p R q > related q S p
    sound: is_returned R S
    swapped_roles: goes_with R S

relation 0.7: related p R q, fact p A > fact q N
    sound: passes_on A R N
    swapped_roles: passes_back R A N

relation 0.7: related p R q, fact q A > fact p N
    sound: passes_back R A N
    swapped_roles: passes_on A R N

cases 2: either p A B > fact p N
    sound: if_either p A B N | all A N + all B N | then_neither p ~N A B
    missed_case: all A N | all B N | all A N + all ~B N
    de_morgan_error: then_not_both p ~N A B | if_neither p A B ~N

cases 3: case p A C, case p B D > fact p N
    sound: either p A B + if_either p C D N
    missed_case: either p A B + all C N | either p A B + all D N
    missed_case: either p A B + if_both p C D N

instantiation 1: fact p A > either p N B
    sound: then_either p A N B | then_not_both p A ~N ~B | if_neither p N B ~A
    illicit_conversion: if_either p N B A
    de_morgan_error: if_neither p ~N ~B ~A | then_not_both p A N B

supposition 2: > case p A N
    sound: all A N | all ~N ~A | not_some A ~N | only N A
    some_as_all: some A N
    quantifier_negation: not_all A ~N
    illicit_conversion: all N A | only A N
    hasty_generalization: both q A N

supposition 1: case p A B > case p A N
    sound: all B N | all ~N ~B | not_some B ~N | only N B | then p B N | not_both p B ~N
    some_as_all: some B N
    quantifier_negation: not_all B ~N
    illicit_conversion: all N B | only B N
    hasty_generalization: both q B N
"""

SOUND = "sound"
Binding = dict[str, int]


class Pattern(NamedTuple):
    """Each variable stands with its sign."""

    form: str
    variables: tuple[tuple[str, int], ...]

    def filled(self, binding: Mapping[str, int]) -> Statement:
        return Statement(self.form, tuple([sign * binding[v] for v, sign in self.variables]))


class Move(NamedTuple):
    premises: tuple[Pattern, ...]
    claim: Pattern


@dataclass(frozen=True, eq=False)
class Look:
    """`moves` has the sound moves under `SOUND`, and the faulty ones under their error type."""

    rule: str
    weight: float
    facts: tuple[Pattern, ...]
    claims: tuple[Pattern, ...]
    moves: dict[str, list[Move]]

    @cached_property
    def fresh(self) -> str | None:
        """The variable of the claim that no fact fixes, and that a premise is free to choose."""
        return next((v for v, _ in self.claims[0].variables if v in "NS"), None)


def match(patterns: Sequence[Pattern], statements: Sequence[Statement]) -> Binding | None:
    if len(patterns) != len(statements):
        return None
    binding: Binding = {}
    for index, (form, variables) in enumerate(patterns):
        own_form, arguments = statements[index]
        if form != own_form:
            return None
        for place, (variable, sign) in enumerate(variables):
            if binding.setdefault(variable, value := sign * arguments[place]) != value:
                return None
    return binding


def rule_for(facts: Sequence[Statement], claim: Statement) -> str:
    return _BY_FORMS[(*[fact.form for fact in facts], claim.form)][0].rule


def licensed(facts: Sequence[Statement], premises: Sequence[Statement], claim: Statement) -> bool:
    """Whether a sound move leads from these facts to the claim, by these premises."""
    return any(
        match((*look.facts, *move.premises, move.claim), (*facts, *premises, claim)) is not None
        for look in _BY_FORMS[(*[fact.form for fact in facts], claim.form)]
        for move in look.moves[SOUND]
    )


def _patterns(text: str) -> tuple[Pattern, ...]:
    found = [words.split() for words in re.split("[,+/]", text) if words.strip()]
    return tuple(
        Pattern(form, tuple((v[-1], -1 if v[0] == "~" else 1) for v in variables))
        for form, *variables in found
    )


def _look(block: str) -> Look:
    (head, shape), *lines = (line.strip().split(":") for line in block.strip().split("\n"))
    (rule, weight), (facts, claims) = head.split(), map(_patterns, shape.split(">"))
    moves: dict[str, list[Move]] = {}
    for kind, written in lines:
        for premises, _, own in (move.partition(">") for move in written.split("|")):
            move = Move(_patterns(premises), (_patterns(own) or claims)[0])
            moves.setdefault(kind, []).append(move)
    return Look(rule, float(weight), facts, claims, moves)


LOOKS = [_look(block) for block in _LOOKS.split("\n\n")]
_BY_FORMS: dict[tuple[str, ...], list[Look]] = {}
for _own in LOOKS:
    _BY_FORMS.setdefault(tuple(p.form for p in (*_own.facts, _own.claims[0])), []).append(_own)
