import pickle
from collections import Counter
from itertools import islice
from random import Random

import pytest

import synth
from synth import Generator, InputError
from synth.core.config import Config
from synth.domains.logic import Logic
from synth.domains.wording.library import Library
from synth.generation.pipeline import Pipeline
from synth.generation.registry import DOMAINS
from synth.generation.specs import SpecSampler


def specs(count, **options):
    sampler, rng = SpecSampler(Logic(), Config(**options)), Random(0)
    return [sampler.draw(rng) for _ in range(count)]


def test_a_pair_depends_only_on_config_seed_and_index():
    generator = Generator(domain="logic", seed=0)
    pair = generator[17]
    assert isinstance(pair, synth.Pair) and isinstance(pair.correct, synth.Chain)
    assert pair == list(islice(generator, 18))[17] == generator[16:18][1]
    assert pair == Generator(domains={"logic": 1}, steps=(3, 8))[17]
    assert pair == pickle.loads(pickle.dumps(generator))[17]


def test_no_domain_objects_to_the_defaults_so_its_pipeline_may_wait():
    for domain in DOMAINS.values():
        assert Pipeline(domain, Config(), Library(None, [*DOMAINS])).notes == []


def test_other_seeds_and_configs_share_nothing():
    variants = [{"seed": 42}, {"seed": 43}, {"seed": 42, "steps": "3:7"}]
    pairs = [pair for options in variants for pair in Generator(**options)[:10]]
    assert len({p.correct.id for p in pairs}) == len({p.correct.prompt for p in pairs}) == 30


def test_to_dataset_has_two_adjacent_rows_for_each_pair():
    generator = Generator(seed=3)
    rows = generator.to_dataset(4)
    assert list(rows) == [c.to_row() for p in generator[:4] for c in (p.correct, p.corrupted)]


def test_domain_weights_are_delivered_exactly():
    pairs = Generator(domains={"logic": 0.75, "word_problem": 0.25})[:20]
    assert Counter(pair.correct.domain for pair in pairs) == {"logic": 15, "word_problem": 5}


def test_error_types_choose_their_domains():
    assert {p.correct.domain for p in Generator(error_types=["carry_slip"])[:4]} == {"word_problem"}


def test_the_paper_preset():
    pairs = Generator(preset="paper")[:150]
    types = {pair.corrupted.error_type for pair in pairs}
    assert len(types) == 11 and "circular_reference" in types and "misquoted_fact" not in types
    assert {pair.correct.domain for pair in pairs} == {"logic"}


def test_voices():
    for pair in Generator(voice="latex")[:6]:
        assert r"\boxed{" in pair.corrupted.completions[-1]
    for pair in Generator(voice="numbered")[:6]:
        assert pair.correct.completions[1].startswith("Step 2: ")


def test_lengths_and_positions_are_uniform():
    drawn = Counter((spec.steps, spec.error_step) for spec in specs(12_000, steps="2:4"))
    expected = {(n, k): 4000 / n for n in (2, 3, 4) for k in range(n)}
    assert drawn == pytest.approx(expected, rel=0.1)


def test_realistic_positions_follow_processbench():
    drawn = specs(10_000, error_step="realistic")
    assert sum(s.error_step == 0 for s in drawn) == pytest.approx(1900, abs=150)
    assert sum(s.error_step == s.steps - 1 for s in drawn) == pytest.approx(600, abs=100)


@pytest.mark.parametrize(
    ("place", "steps"), [("early", {0, 1}), ("middle", {2, 3}), ("late", {4, 5}), (5, {5})]
)
def test_named_positions(place, steps):
    assert {spec.error_step for spec in specs(100, steps=6, error_step=place)} == steps


def test_a_fixed_step_uses_the_lengths_that_have_it():
    assert {spec.steps for spec in specs(100, error_step=5)} == {6, 7, 8}


def test_the_right_answer_rate_is_a_share_of_all_corrupted_chains():
    drawn = specs(10_000, right_answer_rate=0.5)
    assert sum(spec.right_answer for spec in drawn) == pytest.approx(5000, abs=200)


def test_wrong_calls():
    with pytest.raises(InputError, match="did you mean domains"):
        Generator(domian="logic")
    with pytest.raises(InputError, match="seed: expected a number"):
        Generator(seed=True)
    with pytest.raises(InputError, match="n: say how many"):
        Generator().to_dataset()
    for index in (-1, slice(3, None)):
        with pytest.raises(IndexError):
            Generator()[index]
