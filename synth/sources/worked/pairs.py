"""From a problem and its worked solution to a labelled pair."""

import math
from collections.abc import Iterator
from random import Random

from synth.config import Config
from synth.errors import Redraw
from synth.formulas.numerals import decimal
from synth.labelling import label_pair
from synth.model import Pair
from synth.positions import position_weights
from synth.seeding import digest, in_drawn_order, seeded
from synth.sources.evidence import problem_key
from synth.sources.worked.chains import Fault, Run, work_through
from synth.sources.worked.drafts import Theory, draft
from synth.sources.worked.equations import Calculation
from synth.sources.worked.error_types import ERROR_TYPES
from synth.sources.worked.faults import possible_faults
from synth.sources.worked.givens import read_givens
from synth.sources.worked.links import Solution, link
from synth.sources.worked.plausibility import fits_the_words, is_tidy, oddness
from synth.sources.worked.reading import check_size, normalised, read_solution

# An early error must pass through every later step, so fewer rows can take one. To make up for
# that, each step is this much less likely to be tried first than the one before it.
_LATER_STEP_WEIGHT = 0.81


def make_pair(question: str, solution: str, config: Config) -> Pair:
    """The author's chain and a corrupted copy. Raises `Redraw` if the row must be skipped."""
    question, solution = normalised(question), normalised(solution)
    check_size("question", question)
    check_size("solution", solution)
    lines, answer = read_solution(solution)
    if config.steps and not config.steps[0] <= len(lines) <= config.steps[1]:
        low, high = config.steps
        raise Redraw("step_count", f"it has {len(lines)} steps, outside {low} to {high}")
    graph, final = link(read_givens(question, solution), lines, answer)

    pair_id = digest(
        question, solution, config.seed, config.error_types, config.error_step, config.steps
    )
    theory = Theory(graph, final)
    fault = _choose_fault(theory, final, config, seeded(pair_id))
    truth = work_through(graph)
    return label_pair(
        draft(question, theory, truth, truth),
        draft(question, theory, work_through(graph, fault), truth),
        pair_id=pair_id,
        domain="word_problem",
        theme="source",
        problem_key=problem_key(question),
        verbalizer="source",
        origin="injected",
        evidence="source",
        error_type=fault.error_type,
        error_step=graph.step_of[fault.calculation],
    )


def _choose_fault(theory: Theory, final: Calculation, config: Config, rng: Random) -> Fault:
    """Draw a step among those that can go wrong, and then one of its faults."""
    solution, steps = theory.solution, len(theory.solution.lines)
    weights = position_weights(config.error_step, steps)
    skip = Redraw("no_such_step", f"it has no calculation at error step {config.error_step}")
    for step in in_drawn_order([(k, w * _LATER_STEP_WEIGHT**k) for k, w in weights.items()], rng):
        types = {
            kind.name: kind.default_weight
            for kind in ERROR_TYPES
            if kind.possible(step, steps) and kind.name in (config.error_types or [kind.name])
        }
        options: list[tuple[Run, float]] = []
        for calculation in solution.lines[step].calculations:
            reach = solution.reach(calculation)
            if not (cause := _obstacle(theory, reach, final)):
                options += _weighted_runs(solution, reach, types)
                skip = Redraw("no_plausible_error", f"no error at step {step} stays plausible")
            elif skip.reason == "no_such_step":
                skip = Redraw("ambiguous_link", cause)
        for run in in_drawn_order(options, rng):
            if run.fault and fits_the_words(run):
                return run.fault
    raise skip


def _weighted_runs(
    solution: Solution, reach: list[Calculation], types: dict[str, float]
) -> Iterator[tuple[Run, float]]:
    """The faults at the start of `reach` that change all of it to tidy numbers."""
    for fault in possible_faults(solution, reach[0]):
        if fault.error_type in types:
            try:
                run = work_through(solution, fault)
            except ZeroDivisionError:
                continue
            if all(is_tidy(c.value, run.values[c]) for c in reach):
                yield run, types[fault.error_type] * math.exp(-oddness(run, reach))


def _obstacle(theory: Theory, reach: list[Calculation], final: Calculation) -> str | None:
    """Why the results in `reach` cannot all be changed, if they cannot."""
    solution = theory.solution
    for calculation in reach:
        if cause := solution.pinned.get(calculation):
            step = solution.step_of[calculation]
            return f"the {decimal(calculation.value)} of step {step} {cause}"
    error = solution.step_of[reach[0]]
    if final not in reach:
        return f"step {error} does not lead to the answer"
    # Steps cite whole steps, so one that takes only a sound result from a faulty step would be
    # labelled as propagated.
    citing = {error}
    for step in range(error + 1, len(solution.lines)):
        if not citing.isdisjoint(theory.uses_steps[step]):
            citing.add(step)
            line = solution.lines[step]
            if {*line.calculations, *map(solution.source.get, line.prose)}.isdisjoint(reach):
                return f"step {step} cites step {error} without showing a number that it changes"
    return None
