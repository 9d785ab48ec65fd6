"""From a problem and its worked solution to a labelled pair."""

import math
from random import Random

from synth.config import Config
from synth.errors import Redraw
from synth.labelling import label_pair
from synth.model import Pair
from synth.positions import position_weights
from synth.seeding import digest, seeded
from synth.sources.worked.chains import Fault, Run, work_through
from synth.sources.worked.drafts import Theory, draft
from synth.sources.worked.equations import Calculation
from synth.sources.worked.faults import ERROR_TYPES, possible_faults
from synth.sources.worked.givens import read_givens
from synth.sources.worked.links import Solution, link
from synth.sources.worked.numerals import written
from synth.sources.worked.plausibility import fits_the_words, oddness
from synth.sources.worked.reading import check_size, normalised, read_solution

# An early error must pass through every later step, so fewer rows can take one. These weights
# make up for that; they were fitted to the positions that GSM8K's training rows allow.
_FIRST_STEP_WEIGHT = 1.15
_LAST_STEP_WEIGHT = 0.75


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
        problem_key=digest("worked", theory.premises),
        verbalizer="source",
        error_type=fault.error_type,
        error_step=graph.step_of[fault.calculation],
    )


def _choose_fault(theory: Theory, final: Calculation, config: Config, rng: Random) -> Fault:
    """Draw a step among those that can go wrong, then a type, then a fault of that type."""
    solution, steps = theory.solution, len(theory.solution.lines)
    types = {
        kind.name: kind
        for kind in ERROR_TYPES
        if config.error_types is None or kind.name in config.error_types
    }
    weights = position_weights(config.error_step, steps)
    skip = Redraw("no_such_step", f"it has no calculation at error step {config.error_step}")
    for step in _shuffled(weights, solution.step_of[final], rng):
        options: dict[str, list[tuple[Fault, float]]] = {}
        for calculation in solution.lines[step].calculations:
            reach = solution.reach(calculation)
            if cause := _obstacle(theory, reach, final):
                if skip.reason != "no_plausible_error":
                    skip = Redraw("ambiguous_link", cause)
                continue
            skip = Redraw(
                "no_plausible_error", f"no error at step {step} gives tidy numbers to the end"
            )
            for fault in possible_faults(solution, calculation):
                kind = types.get(fault.error_type)
                if kind and kind.possible(step, steps) and (run := _tried(solution, fault, reach)):
                    options.setdefault(kind.name, []).append((fault, math.exp(-oddness(run))))
        if options:
            chances = [
                types[name].default_weight * max(fit for _, fit in found)
                for name, found in options.items()
            ]
            faults, fits = zip(*rng.choices(list(options.values()), chances)[0], strict=True)
            chosen: Fault = rng.choices(faults, [fit**2 for fit in fits])[0]
            return chosen
    raise skip


def _shuffled(weights: dict[int, float], last: int, rng: Random) -> list[int]:
    """The steps in random order, the heavier ones tending to come first."""
    lean = {0: _FIRST_STEP_WEIGHT, last: _LAST_STEP_WEIGHT}
    return sorted(weights, key=lambda step: rng.expovariate(weights[step] * lean.get(step, 1)))


def _obstacle(theory: Theory, reach: list[Calculation], final: Calculation) -> str | None:
    """Why the results in `reach` cannot all be changed, if they cannot."""
    solution = theory.solution
    for calculation in reach:
        if cause := solution.pinned.get(calculation):
            step = solution.step_of[calculation]
            return f"the {written(calculation.value)} of step {step} {cause}"
    error = solution.step_of[reach[0]]
    if final not in reach:
        return f"step {error} does not lead to the answer"
    # Steps cite whole steps, so one that takes only a sound result from a faulty step would be
    # labelled as propagated.
    citing = {error}
    for step in range(error + 1, len(solution.lines)):
        if not citing.isdisjoint(theory.uses_steps[step]):
            citing.add(step)
            if not any(solution.source.get(n) in reach for n in solution.lines[step].numerals):
                return f"step {step} cites step {error} without showing a number that it changes"
    return None


def _tried(solution: Solution, fault: Fault, reach: list[Calculation]) -> Run | None:
    """The run with this fault, if it changes all that it reaches and reads well."""
    try:
        run = work_through(solution, fault)
    except ZeroDivisionError:
        return None
    changes_all = all(run.values[calculation] != calculation.value for calculation in reach)
    return run if changes_all and fits_the_words(run) else None
