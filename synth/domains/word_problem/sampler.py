"""Draws one story with its fault: outline, distractors, and the premises in reading order."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from synth.core.errors import Redraw
from synth.domains.parts import Problem, Spec
from synth.domains.word_problem.error_types import ERROR_TYPES
from synth.domains.word_problem.errors import decoy_for
from synth.domains.word_problem.formal import posed
from synth.domains.word_problem.numbers import near
from synth.domains.word_problem.outline import Outline
from synth.domains.word_problem.plot import Calculation, Plot
from synth.domains.word_problem.quantities import Quantity, is_plausible
from synth.domains.word_problem.story import GIVEN, Fault, Relation, Step, Story, Task, solve
from synth.domains.wording.library import Vocabulary

# A story that is stuck seldom gets free, so a short one is soon begun afresh.
_SPARE_TRIES, _TRIES_A_STEP, _STEPS_FOR_ANOTHER_TRY = 6, 3, 10
# Some errors seldom stay tidy through more later steps than this, and so give way to others.
_FAR, _PATIENCE = 10, 6


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
    outline = _complete(Outline(spec, Plot(vocabulary.theme, rng)))
    plot, theme, calculations = outline.plot, outline.plot.theme, outline.plot.calculations[::-1]
    relations = [plot.relation(calculation) for calculation in calculations]
    premises = _in_order_of_use(plot, calculations, relations)
    quantities = list(plot.index)
    stated = [quantities[p.quantities["out"]] for p in premises if p.kind == GIVEN]
    for decoy in _decoys(outline, stated):
        premises.insert(rng.randint(0, len(premises)), _given(plot, decoy))
    places = {id(premise): place for place, premise in enumerate(premises)}
    story = Story(
        setting=rng.choice(theme.settings),
        words=theme.words,
        goods=[good.words for good in theme.goods],
        people=vocabulary.draw_people(plot.people, rng),
        quantities=list(plot.index),
        values=[plot.values[quantity] for quantity in plot.index],
        premises=premises,
        agenda=[
            Task(places[id(relation)], calculation.rule.target)
            for relation, calculation in zip(relations, calculations, strict=True)
        ],
    )
    right = solve(story, None)
    _check_both_chains(story, right, outline.fault, spec, plot)
    # The plan may have been made around the wrong values.
    for step in right:
        story.values[step.quantity] = step.value
    return replace(posed(story), plan=outline.fault, error_type=outline.spec.error_type)


def _complete(empty: Outline) -> Outline:
    """Add every step. At a dead end, take one back."""
    spec, drafts, dead_ends = empty.spec, [empty], 0
    later = spec.steps - 1 - spec.error_step
    tries_a_step = _TRIES_A_STEP + spec.steps // _STEPS_FOR_ANOTHER_TRY
    for _ in range(_SPARE_TRIES + tries_a_step * spec.steps):
        draft = drafts[-1].copy(spec)
        if draft.add_step():
            if len(drafts) == spec.steps:
                return draft
            drafts.append(draft)
            continue
        del drafts[max(1, len(drafts) - 1) :]
        is_at_the_error = later <= len(drafts) <= later + 1
        if is_at_the_error and later > _FAR and (dead_ends := dead_ends + 1) % _PATIENCE == 0:
            spec = replace(spec, error_type=_another_type(spec, empty.rng))
    raise Redraw("no_fitting_steps")


def _another_type(spec: Spec, rng: Random) -> str:
    types = [own for own in ERROR_TYPES if spec.distractors or not own.needs_distractor]
    weights = [t.weight(spec.error_step, spec.steps) * spec.emphasis.get(t.name, 0) for t in types]
    return rng.choices(types, weights)[0].name


def _in_order_of_use(
    plot: Plot, calculations: Sequence[Calculation], relations: Sequence[Relation]
) -> list[Relation]:
    told = {calculation.target for calculation in calculations}
    premises: list[Relation] = []
    for calculation, relation in zip(calculations, relations, strict=True):
        inputs = [calculation.quantities[slot] for slot in calculation.inputs]
        givens = [_given(plot, quantity) for quantity in inputs if quantity not in told]
        told.update(inputs)
        # Shares make no sense until the sharing has been told.
        told_first = calculation.rule.name == "share_backward"
        premises += [relation, *givens] if told_first else [*givens, relation]
    return premises


def _given(plot: Plot, quantity: Quantity) -> Relation:
    return Relation(GIVEN, {"out": plot.index[quantity]}, {"value": plot.values[quantity]})


def _decoys(outline: Outline, stated: list[Quantity]) -> list[Quantity]:
    """Every distractor could be taken for a given number, so none marks the one that is."""
    plot, wanted, decoys = outline.plot, outline.spec.distractors, list(outline.decoys)
    for like in plot.rng.choices(stated, k=10 * wanted):
        if len(decoys) == wanted:
            break
        decoy = decoy_for(plot, like.parts[0], [])
        value = near(plot.values[like] * 2 ** plot.rng.uniform(-0.9, 0.9), plot.rng)
        if value != plot.values[like] and is_plausible(decoy, value, plot.theme):
            plot.add(decoy, value)
            decoys.append(decoy)
    if len(decoys) < wanted:
        raise Redraw("no_fitting_distractor")
    return decoys


def _check_both_chains(
    story: Story, right: list[Step], fault: Fault, spec: Spec, plot: Plot
) -> None:
    """Every value from the error on must be plausible, and equally tidy, in both chains."""
    wrong = solve(story, fault)
    for one, other in zip(right[fault.index :], wrong[fault.index :], strict=True):
        quantity = story.quantities[one.quantity]
        if (one.value.denominator == 1) != (other.value.denominator == 1) or not all(
            is_plausible(quantity, step.value, plot.theme) for step in (one, other)
        ):
            raise Redraw("implausible_value")
    if (right[-1].value == wrong[-1].value) != spec.right_answer:
        raise Redraw("other_ending")
    numbers = [premise.numbers["value"] for premise in story.premises if premise.kind == GIVEN]
    if any(number in numbers for number in fault.misread.values()):
        raise Redraw("misread_number_is_given")
