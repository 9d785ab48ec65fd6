"""What must hold for every pair of every domain and error type."""

import re
from collections import Counter
from contextlib import suppress

from synth.config import MIN_STEPS, Config
from synth.domains import custom
from synth.domains.base import AnyDomain
from synth.errors import Unsuited
from synth.model import Pair
from synth.pipeline import Pipeline, read_trace
from synth.registry import checked
from synth.seeding import digest
from synth.testing.second_solver import prove_labels, require
from synth.wording.library import Library

PLACES = ("first", "middle", "last")
_UNTIDY = re.compile(r"  | [,.](?!\d)|(?<!\.)\.\.(?!\.)|[\ue000-\uf8ff]|\bNone\b(?! of)|\{\{")


def check_domain(domain: custom.Domain | type[custom.Domain], *, pairs: int = 5) -> None:
    """Makes `pairs` pairs of each error type at each place, and of the shortest and longest length.

    Raises `AssertionError`, which shows the pair, if one of them breaks a rule of the data.
    """
    own, library = custom.adapted(checked(domain)), Library(None, [])
    lengths = MIN_STEPS, min(own.max_steps, 8)
    configs = [Config(steps=(steps, steps)) for steps in (MIN_STEPS, own.max_steps)] + [
        Config.model_validate({"error_types": kind.name, "error_step": place, "steps": lengths})
        for kind in own.error_types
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
                seen.add(pair.corrupted.error_type)
    for error_type in own.error_types:
        require(error_type.name in seen, f"{error_type.name} is possible nowhere")


def check_pair(domain: AnyDomain, pipeline: Pipeline, pair: Pair) -> None:
    try:
        _check_labels(pair)
        for chain in (pair.correct, pair.corrupted):
            prove_labels(chain)
            require({*chain.step_rule} <= domain.rules.keys(), "a step's rule is not listed")
            trace = read_trace(domain, chain)
            worded = pipeline.word_problem(trace), pipeline.word_steps(trace)
            require(worded == (chain.prompt, chain.completions), "the trace gives other words")
            hidden = not chain.error_type or f'"{chain.error_type}"' not in chain.trace
            require(hidden, "the trace names the error, so wording could see it")
            for text in (chain.prompt, *chain.completions):
                require(not _UNTIDY.search(text), f"untidy text: {text!r}")
    except AssertionError as error:
        wrong = pair.corrupted
        shown = [wrong.prompt, "Correct:", *pair.correct.completions]
        shown += [f"With {wrong.error_type} at step {wrong.first_error}:", *wrong.completions]
        raise AssertionError("\n".join([str(error), *shown])) from None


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
