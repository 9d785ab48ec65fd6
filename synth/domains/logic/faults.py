"""Faulty steps. Each function plants the premises that tempt its error and returns the step.

A trap that is planted and never sprung is a distractor, so traps do not mark the error.
"""

from collections.abc import Callable
from dataclasses import replace

from synth.core.errors import Redraw
from synth.domains.logic.branches import Branches
from synth.domains.logic.puzzle import Fact, Premise, Step
from synth.domains.logic.rules import SOUND
from synth.domains.logic.world import spare_operand

_SHORT_MOVES = [move for move in SOUND if move.shape in ("implies", "or", "iff")]

# What a rule may really say, when it is quoted in a given shape.
_OTHER_CONNECTIVE = {
    "xor": ("or",),
    "iff": ("implies",),
    "implies_and": ("implies_or", "implies_xor"),
    "implies_or": ("implies_and",),
    "implies_xor": ("implies_or", "implies_and"),
    "and_implies": ("xor_implies",),
    "or_implies": ("and_implies", "xor_implies"),
    "xor_implies": ("and_implies",),
}


def faulty_step(branches: Branches, index: int) -> Step:
    """The step that the error type of sketch `index` makes in place of the right one."""
    return _SPECIAL.get(branches.sketches[index].error_type, _faulty_move)(branches, index)


def _literals(step: Step) -> list[int]:
    return [fact.literal for fact in step.facts]


def _faulty_move(branches: Branches, index: int) -> Step:
    world, sketch, right = branches.world, branches.sketches[index], branches.right[index]
    if index in branches.misreadings:
        return replace(right, claim=branches.misreadings[index], settled=True)
    claim = branches.wrong_claim(index)
    rule = world.must_plant([sketch.move], _literals(right), claim, sketch.person)
    step = Step(rule, world.premises[rule], right.facts, claim, right.manner)
    branches.state_spare(step)
    return step


def _misquoted_fact(branches: Branches, index: int) -> Step:
    right = branches.right[index]
    given, *others = right.facts
    facts = [replace(given, literal=-given.literal), *others]
    if claim := right.rule.conclude([fact.literal for fact in facts], right.claim):
        return replace(right, facts=facts, claim=claim, settled=True)
    return branches.lead_to(index, facts, branches.wrong_claim(index))


def _misquoted_rule(branches: Branches, index: int) -> Step:
    world, sketch, right = branches.world, branches.sketches[index], branches.right[index]
    if right.settled and branches.rng.random() < 0.4:
        return replace(right, rule=_negated(right.rule, right.claim), claim=-right.claim)
    facts, claim = _literals(right), branches.wrong_claim(index)
    quoted = world.rule(sketch.move, facts, claim, sketch.person)
    versions = [replace(quoted, shape=shape) for shape in _OTHER_CONNECTIVE.get(quoted.shape, ())]
    if quoted.shape == "implies":
        versions.append(replace(quoted, literals=quoted.literals[::-1]))
    versions.append(_negated(quoted, branches.rng.choice(facts)))
    branches.rng.shuffle(versions)
    for real in versions:
        if world.admits(real, spare_operand(real, [*facts, claim])):
            return Step(world.add(real), quoted, right.facts, claim, right.manner)
    raise Redraw("no_true_rule")


def _negated(rule: Premise, literal: int) -> Premise:
    literals = tuple(-own if abs(own) == abs(literal) else own for own in rule.literals)
    return replace(rule, literals=literals)


def _wrong_entity(branches: Branches, index: int) -> Step:
    world, sketch, right = branches.world, branches.sketches[index], branches.right[index]
    other, claim = world.someone_else(), branches.wrong_claim(index)
    if sketch.alters_fact:
        borrowed = world.fresh(False)
        fact = Fact(borrowed, premise=world.add_fact(borrowed, other))
        return branches.lead_to(index, [fact, *right.facts[1:]], claim)
    rule = world.rule(sketch.move, _literals(right), claim, other)
    return Step(world.add(rule), replace(rule, person=0), right.facts, claim, right.manner)


def _missed_inference(branches: Branches, index: int) -> Step:
    right = branches.right[index]
    return replace(right, claim=abs(right.claim), settled=False)


def _redundant_step(branches: Branches, index: int) -> Step:
    return branches.rng.choice(branches.right[:index])


def _missing_prerequisite(branches: Branches, index: int) -> Step:
    world, right = branches.world, branches.right[index]
    given, skipped = world.fresh(True), world.fresh(True)
    world.add_fact(given)
    world.must_plant(_SHORT_MOVES, [given], skipped, 0)
    return branches.lead_to(index, [Fact(skipped), *right.facts[1:]], right.claim)


def _circular_reference(branches: Branches, index: int) -> Step:
    world, right = branches.world, branches.right[index]
    person = branches.sketches[index].person
    for later, step in enumerate(branches.right):
        if step.settled and any(fact.step == index for fact in step.facts):
            rule = world.must_plant(_SHORT_MOVES, [step.claim], right.claim, person)
            facts = [Fact(step.claim, step=later)]
            return Step(rule, world.premises[rule], facts, right.claim, right.manner)
    via = world.fresh(True)
    circle = Premise("iff", (right.claim, via), person)
    facts = [Fact(right.claim, step=index)]
    return Step(world.add(circle), circle, facts, right.claim, right.manner, via=via)


_SPECIAL: dict[str, Callable[[Branches, int], Step]] = {
    "misquoted_fact": _misquoted_fact,
    "misquoted_rule": _misquoted_rule,
    "wrong_entity": _wrong_entity,
    "missed_inference": _missed_inference,
    "redundant_step": _redundant_step,
    "missing_prerequisite": _missing_prerequisite,
    "circular_reference": _circular_reference,
}
