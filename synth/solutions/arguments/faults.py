"""The wrong steps that a row's own premises invite."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from synth.domains.first_order.syntax import Formula, constants, negated, substituted
from synth.domains.logic.errors import ERROR_TYPES as LOGIC_ERROR_TYPES
from synth.domains.parts import ErrorType
from synth.solutions.arguments.proofs import Literal, Prover, Rule, Step

_NAMES = """converse_error implication_misuse vacuous_truth_error drop_condition or_and_confusion
    xor_as_or xor_as_equiv de_morgan_error misquoted_fact wrong_entity missed_inference"""
ERROR_TYPES = [
    *[own for own in LOGIC_ERROR_TYPES if own.name in _NAMES.split()],
    ErrorType("unsupported_leap", "settles an open question by a premise that is silent on it"),
]


def wrong_steps(prover: Prover, before: Sequence[Step], right: Step) -> Iterator[tuple[str, Step]]:
    """Each with its error type."""
    known = prover.known_after(before)
    # Nobody would stray to an individual whom the solution is not about.
    atoms = [prover.goal.atom, *[own.atom for own in (*right.facts, right.claim) if own]]
    names = {name for atom in atoms for name in atom[2]}
    rules = [rule for rule in prover.rules if names.issuperset(constants(rule.formula)[:1])]
    rules = [rule for rule in rules if rule.premises and all(map(prover.sorts.invites, rule.atoms))]
    for rule in (rule for rule in rules if rule.facts(known)):
        for error_type, misreading in _misreadings(rule.formula, condition=False):
            for step in Rule(rule.premises, misreading).steps(known):
                if step.facts or error_type == "de_morgan_error":
                    yield error_type, step
    if right.rule:
        for fact in right.rule.facts(known):
            for step in right.rule.steps({**known, fact.atom: not fact.true}):
                if Literal(fact.atom, not fact.true) in step.facts:
                    yield "misquoted_fact", step
    yield from (("wrong_entity", step) for step in _mistaken_identities(prover, rules, known))
    if right.claim and right.claim.atom == prover.goal.atom and right.facts:
        yield "missed_inference", right._replace(claim=None)
    if not right.claim:
        # The premise that comes nearest to settling it, or else any that bears on what is known.
        bearing = [rule for rule in rules if right.facts and right.facts[0].atom in rule.atoms]
        for rule in [right.rule] if right.rule else bearing:
            for true in (True, False):
                yield "unsupported_leap", Step(rule, right.facts, Literal(prover.goal.atom, true))


def _misreadings(formula: Formula, *, condition: bool) -> Iterator[tuple[str, Formula]]:
    """The formula with one connective misread. `condition` says that it stands before an arrow."""
    operator, *operands = formula
    match operator:
        case "atom":
            return
        case "implies":
            first, second = operands
            yield "converse_error", ("implies", second, first)
            yield "implication_misuse", ("implies", negated(first), negated(second))
            yield "vacuous_truth_error", ("implies", negated(first), second)
        case "and" if condition:
            yield "drop_condition", ("or", *operands)
        case "or" if not condition:
            yield "or_and_confusion", ("and", *operands)
            yield "or_and_confusion", ("implies", operands[0], ("and", *operands[1:]))
        case "xor":
            yield "xor_as_equiv", ("iff", *operands)
            if condition:
                yield "xor_as_or", ("or", *operands)
        case "not" if operands[0][0] in ("and", "or"):
            other = "or" if operands[0][0] == "and" else "and"
            yield "de_morgan_error", ("not", (other, *operands[0][1:]))
            return
    for place, part in enumerate(operands):
        before_arrow = condition or (operator == "implies" and not place)
        for error_type, changed in _misreadings(part, condition=before_arrow):
            yield error_type, (operator, *operands[:place], changed, *operands[place + 1 :])


def _mistaken_identities(
    prover: Prover, rules: Sequence[Rule], known: Mapping[Formula, bool]
) -> Iterator[Step]:
    """Steps that take a fact or rule about someone else to be about the one at hand."""
    for rule in rules:
        for (fact, true), premise in prover.given.items():
            namesakes = [atom for atom in rule.atoms if atom[1] == fact[1] and atom != fact]
            for atom in (atom for atom in namesakes if known.get(atom) != true):
                for step in rule.steps({**known, atom: true}):
                    if Literal(atom, true) in step.facts:
                        yield step._replace(misread=(premise,))
    formulas = {rule.formula for rule in prover.rules}
    mentioned = {atom for rule in prover.rules for atom in rule.atoms if prover.sorts.invites(atom)}
    for rule, name in product(prover.rules, constants(prover.goal.atom)[:1]):
        if len(names := constants(rule.formula)) == 1 and rule.premises:
            moved = Rule(rule.premises, substituted(rule.formula, {names[0]: name}))
            if moved.formula not in formulas and mentioned.issuperset(moved.atoms):
                yield from (step for step in moved.steps(known) if step.facts)
