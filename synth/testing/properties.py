"""What must hold for every pair of every domain and error type."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from synth.core.chains import Chain, Pair
from synth.core.config import MIN_STEPS, Config
from synth.core.errors import Redraw, Unsuited
from synth.core.seeding import digest
from synth.domains.base import Domain
from synth.domains.checking import checked
from synth.domains.parts import Problem, Step
from synth.domains.traces import read_trace
from synth.domains.wording.library import Library
from synth.generation.pipeline import Pipeline, Style
from synth.testing.second_solver import prove_labels, require

PLACES = ("first", "middle", "last")
_MIRROR_TRIES = 100
_UNTIDY = re.compile(r"  | [,.](?!\d)|(?<!\.)\.\.(?!\.)|[\ue000-\uf8ff]|\bNone\b(?! of)|\{\{")


def check_domain(domain: Domain | type[Domain], *, pairs: int = 5) -> None:
    """Makes `pairs` pairs of each error type at each place, and of the shortest and longest length.

    Raises `AssertionError`, which shows the pair, if one of them breaks a rule of the data.
    """
    own, library = checked(domain), Library(None, [])
    lengths = MIN_STEPS, min(own.max_steps, 8)
    configs = [Config(steps=(steps, steps)) for steps in (MIN_STEPS, own.max_steps)] + [
        Config.model_validate({"error_types": kind.name, "error_step": place, "steps": lengths})
        for kind in own.listed_error_types()
        for place in PLACES
    ]
    seen = set()
    for config in configs:
        with suppress(Unsuited):
            pipeline = Pipeline(own, config, library)
            for pair_id in (digest(config.model_dump(), index) for index in range(pairs)):
                pair = pipeline.pair(pair_id, Counter())
                require(pair == pipeline.pair(pair_id, Counter()), "one seed gave two pairs")
                check_pair(own, pipeline, pair)
                seen.add(str(pair.corrupted.error_type))
    # Which errors an agent can make depends on its worlds.
    expected = seen if own.text_check == "episode" else {t.name for t in own.listed_error_types()}
    for name in (name for name in own.mirrored if name in expected):
        pipeline = Pipeline(own, Config(error_types=(name,), right_answer_rate=0), library)
        _check_a_mirror(own, pipeline, name)
    for name in sorted(expected - seen):
        raise AssertionError(f"{name} is possible nowhere")


def _check_a_mirror(domain: Domain, pipeline: Pipeline, error_type: str) -> None:
    for index in range(_MIRROR_TRIES):
        try:
            return check_pair(domain, pipeline, pipeline.mirrored(digest("mirror", index))[1])
        except Redraw as refusal:
            cause = f"{refusal.reason}: {refusal.detail}"
    raise AssertionError(f"no pair with {error_type} has a mirror; the last try failed on {cause}")


def check_pair(domain: Domain, pipeline: Pipeline, pair: Pair) -> None:
    try:
        _check_labels(pair)
        for chain in (pair.correct, pair.corrupted):
            prove_labels(chain)
            require({*chain.step_rule} <= domain.rules.keys(), "a step's rule is not listed")
            _check_trace(domain, pipeline, chain)
            hidden = not chain.error_type or f'"{chain.error_type}"' not in chain.trace
            require(hidden, "the trace names the error, so wording could see it")
            for text in (chain.prompt, *chain.completions):
                require(not _UNTIDY.search(text), f"untidy text: {text!r}")
    except AssertionError as error:
        wrong = pair.corrupted
        shown = [wrong.prompt, "Correct:", *pair.correct.completions]
        shown += [f"With {wrong.error_type} at step {wrong.first_error}:", *wrong.completions]
        raise AssertionError("\n".join([str(error), *shown])) from None


def _check_trace(domain: Domain, pipeline: Pipeline, chain: Chain) -> None:
    """Typed data must come back from JSON whole, or a stored dataset could not be reworded."""
    trace, formal = read_trace(domain, chain), chain.formal
    if domain.data_types == (Any, Any):
        return
    problem = Problem(
        chain.prompt,
        declarations=formal.declarations,
        premises=formal.premises,
        goal=formal.goal,
        data=trace.problem,
    )
    steps = [
        Step(rule, claim, data=data)
        for rule, claim, data in zip(chain.step_rule, formal.claims, trace.steps, strict=True)
    ]
    steps[-1] = replace(steps[-1], answer=chain.answer)
    style = Style(trace.voice, trace.phrasing_seed)
    texts = [pipeline.word_step(problem, step, index, style) for index, step in enumerate(steps)]
    worded = pipeline.word_prompt(problem, style), texts
    require(worded == (chain.prompt, chain.completions), "the trace gives other words")


def _check_labels(pair: Pair) -> None:
    correct, corrupted, error = pair.correct, pair.corrupted, pair.corrupted.first_error
    right, wrong, steps = correct.completions, corrupted.completions, len(correct.completions)
    same_problem = (correct.prompt, correct.pair_id) == (corrupted.prompt, corrupted.pair_id)
    require(same_problem and correct.id != corrupted.id, "the chains are not a pair")
    require(len(wrong) == steps, "the chains differ in length")
    parted = right[:error] == wrong[:error] and right[error] != wrong[error]
    require(parted, "the chains do not part at the error")
    clean = (correct.first_error, correct.error_type, correct.error_kind) == (-1, None, None)
    require(clean and correct.labels == [True] * steps, "the correct chain is marked wrong")
    require(corrupted.labels == [step < error for step in range(steps)], "the labels are wrong")
    require(correct.answer == correct.gold_answer == corrupted.gold_answer, "gold answers differ")
    status = ["correct"] * error + ["error"]
    for step in range(error + 1, steps):
        touched = {"error", "propagated"} & {status[i] for i in corrupted.formal.uses_steps[step]}
        gives_up = step == steps - 1 and corrupted.answer == "Uncertain" != corrupted.gold_answer
        status.append("propagated" if touched or gives_up else "unaffected")
    require(corrupted.step_status == status, f"step_status is not {status}")
