"""What must hold for every pair of every domain and error type."""

import re
from collections import Counter
from functools import cache

import pytest
from second_solver import prove_labels

from synth import InputError
from synth.config import Config
from synth.pipeline import Pipeline, read_trace
from synth.registry import DOMAINS
from synth.seeding import digest
from synth.wording.library import Library

LIBRARY = Library(None, list(DOMAINS))
TYPES = [(name, t.name) for name, domain in DOMAINS.items() for t in domain.error_types]
PLACES = ("first", "middle", "last")
IMPOSSIBLE = {
    ("missed_inference", "first"),
    ("missed_inference", "middle"),
    ("redundant_step", "first"),
    ("redundant_step", "last"),
    ("stale_value", "first"),
    ("wrong_intermediate", "first"),
}


@cache
def made(domain, count, **options):
    pipeline = Pipeline(DOMAINS[domain], Config(**options), LIBRARY)
    return pipeline, [pipeline.pair(digest(options, i), Counter()) for i in range(count)]


def check_pair(pipeline, pair):
    correct, corrupted, error = pair.correct, pair.corrupted, pair.corrupted.first_error
    steps = len(correct.completions)
    assert (correct.prompt, correct.pair_id) == (corrupted.prompt, corrupted.pair_id)
    assert correct.id != corrupted.id
    assert len(corrupted.completions) == steps
    assert correct.completions[:error] == corrupted.completions[:error]
    assert correct.completions[error] != corrupted.completions[error]
    assert (correct.first_error, correct.error_type, correct.error_kind) == (-1, None, None)
    assert correct.labels == [True] * steps
    assert corrupted.labels == [step < error for step in range(steps)]
    assert correct.answer == correct.gold_answer == corrupted.gold_answer

    assert corrupted.step_status[: error + 1] == ["correct"] * error + ["error"]
    for step in range(error + 1, steps):
        cited = {corrupted.step_status[i] for i in corrupted.formal.uses_steps[step]}
        if cited & {"error", "propagated"}:
            assert corrupted.step_status[step] == "propagated"
        else:
            assert corrupted.step_status[step] == "unaffected"
            assert corrupted.completions[step] == correct.completions[step]

    for chain in (correct, corrupted):
        prove_labels(chain)
        assert set(chain.step_rule) <= set(DOMAINS[chain.domain].rules)
        trace = read_trace(DOMAINS[chain.domain], chain)
        assert pipeline.word_problem(trace) == chain.prompt
        assert pipeline.word_steps(trace) == chain.completions
        assert not chain.error_type or chain.error_type not in chain.trace
        for text in (chain.prompt, *chain.completions):
            assert not re.search(r"  | [,.]|\.\.|[.?] [a-z]|^[a-z]|\ue000|None|\{\{", text), text


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("domain", "error_type"), TYPES)
def test_error_type_at_each_place(domain, error_type, place):
    options = {"error_types": error_type, "error_step": place, "steps": "2:8"}
    if (error_type, place) in IMPOSSIBLE:
        with pytest.raises(InputError, match=f"{error_type} is impossible .*: [a-z]+"):
            made(domain, 5, **options)
        return
    pipeline, pairs = made(domain, 5, **options)
    for pair in pairs:
        check_pair(pipeline, pair)
        error, last = pair.corrupted.first_error, len(pair.corrupted.labels) - 1
        assert pair.corrupted.error_type == error_type
        assert {"first": error == 0, "middle": 0 < error < last, "last": error == last}[place]


@pytest.mark.parametrize("steps", [2, 30])
@pytest.mark.parametrize("domain", DOMAINS)
def test_shortest_and_longest_chains(domain, steps):
    pipeline, pairs = made(domain, 6, steps=steps, distractors="0:10")
    for pair in pairs:
        check_pair(pipeline, pair)
        assert len(pair.correct.completions) == steps


@pytest.mark.parametrize("domain", DOMAINS)
def test_wrong_reasoning_can_reach_the_right_answer(domain):
    types = {t.name for t in DOMAINS[domain].error_types if t.at_middle and not t.structural}
    for rate in (0, 1):
        pipeline, pairs = made(domain, 120, right_answer_rate=rate, error_step=1, steps="3:4")
        assert {pair.corrupted.error_type for pair in pairs} == types
        for pair in pairs:
            check_pair(pipeline, pair)
            assert (pair.corrupted.answer == pair.correct.answer) == rate


@pytest.mark.parametrize("domain", DOMAINS)
def test_default_mix_is_rich(domain):
    _, pairs = made(domain, 700)
    ordinary = {t.name for t in DOMAINS[domain].error_types if not t.structural}
    assert {pair.corrupted.error_type for pair in pairs} == ordinary
    assert {rule for pair in pairs for rule in pair.correct.step_rule} == set(DOMAINS[domain].rules)
    assert len({pair.correct.theme for pair in pairs}) >= 30
    assert len({pair.correct.problem_key for pair in pairs}) == len(pairs)
    assert {"propagated", "unaffected"} <= {s for p in pairs for s in p.corrupted.step_status}

    citations = [pair.correct.formal.uses_steps for pair in pairs]
    uses = [Counter(step for cited in chain for step in cited) for chain in citations]
    assert any(len(cited) > 1 for chain in citations for cited in chain), "no proof joins"
    assert any(count > 1 for used in uses for count in used.values()), "no proof branches"
    assert any(len(u) < len(c) - 1 for u, c in zip(uses, citations, strict=True)), "no detour"


@pytest.mark.parametrize("domain", DOMAINS)
def test_reserved_themes_and_phrasings_stay_out_of_training_data(domain):
    _, training = made(domain, 700)
    pipeline, reserved = made(domain, 30, reserved=True)
    assert {p.correct.theme for p in training}.isdisjoint(p.correct.theme for p in reserved)
    marker = {"logic": "Classify the statement", "word_problem": "Determine how"}[domain]
    assert any(marker in pair.correct.prompt for pair in reserved)
    assert not any(marker in pair.correct.prompt for pair in training)
    for pair in reserved[:5]:
        check_pair(pipeline, pair)
