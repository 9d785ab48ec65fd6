"""What must hold for every pair of every domain and error type."""

import re
from collections import Counter
from functools import cache

import pytest

from synth import InputError
from synth.core.config import Config
from synth.core.seeding import digest
from synth.domains.competition import Competition
from synth.domains.wording.library import Library
from synth.generation import registry
from synth.generation.pipeline import Pipeline
from synth.testing import properties
from synth.testing.properties import PLACES

# Competition mathematics has too many error types for this; see test_competition.py.
DOMAINS = {name: own for name, own in registry.DOMAINS.items() if not isinstance(own, Competition)}
LIBRARY = Library(None, list(DOMAINS))
TYPES = [(name, t.name) for name, domain in DOMAINS.items() for t in domain.error_types]
THEMED = [name for name, domain in DOMAINS.items() if domain.template_files.theme]
AT_LAST_ONLY = """missed_inference inequality_not_flipped needless_flip quotient_inverted extra_root
    exponents_divided false_root_kept misread_condition other_quantity"""
IMPOSSIBLE = {
    "first": f"""{AT_LAST_ONLY} redundant_step stale_value wrong_intermediate misremembered_place
        quotient_sign root_sign mixed_units""",
    "middle": f"{AT_LAST_ONLY} miscopied_problem",
    "last": """redundant_step sign_lost one_side_only term_not_multiplied square_of_sum
        middle_term_not_doubled wrong_factors wrong_square_root power_of_power_added
        coefficient_not_raised precedence_ignored right_to_left bracket_ignored wrong_common_number
        wrong_end miscopied_problem misremembered_formula""",
}


@cache
def made(domain, count, **options):
    pipeline = Pipeline(DOMAINS[domain], Config(**options), LIBRARY)
    return pipeline, [pipeline.pair(digest(options, i), Counter()) for i in range(count)]


def check_pair(pipeline, pair):
    correct, corrupted = pair.correct, pair.corrupted
    properties.check_pair(DOMAINS[correct.domain], pipeline, pair)
    # In ordering, an error changes which move comes next, so even a step apart from it may differ.
    for step, status in enumerate(corrupted.step_status if correct.domain != "ordering" else ()):
        assert status != "unaffected" or corrupted.completions[step] == correct.completions[step]
    for text in (correct.prompt, *correct.completions, *corrupted.completions):
        assert not re.search(r"(^|[.?] )[a-z]", text), text


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("domain", "error_type"), TYPES)
def test_error_type_at_each_place(domain, error_type, place):
    options = {"error_types": error_type, "error_step": place, "steps": "2:8"}
    if error_type in IMPOSSIBLE[place].split():
        with pytest.raises(InputError, match=f"{error_type} is impossible .*: [a-z]+"):
            made(domain, 3, **options)
        return
    pipeline, pairs = made(domain, 3, **options)
    for pair in pairs:
        check_pair(pipeline, pair)
        error, last = pair.corrupted.first_error, len(pair.corrupted.labels) - 1
        assert pair.corrupted.error_type == error_type
        assert {"first": error == 0, "middle": 0 < error < last, "last": error == last}[place]


@pytest.mark.parametrize("longest", [False, True])
@pytest.mark.parametrize("domain", DOMAINS)
def test_shortest_and_longest_chains(domain, longest):
    steps = DOMAINS[domain].max_steps if longest else 2
    pipeline, pairs = made(domain, 6, steps=steps, distractors="0:10")
    for pair in pairs:
        check_pair(pipeline, pair)
        assert len(pair.correct.completions) == steps


@pytest.mark.parametrize("rate", [0, 1])
@pytest.mark.parametrize("domain", THEMED)
def test_wrong_reasoning_can_reach_the_right_answer(domain, rate):
    for kind in (t for t in DOMAINS[domain].error_types if t.at_middle and not t.structural):
        options = {"right_answer_rate": rate, "error_step": 1, "steps": "3:4"}
        pipeline, pairs = made(domain, 5, error_types=kind.name, **options)
        for pair in pairs:
            check_pair(pipeline, pair)
            assert (pair.corrupted.answer == pair.correct.answer) == rate


# On one worker, so that the sample is made once.
sharing_a_sample = pytest.mark.parametrize(
    "domain", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in DOMAINS]
)


@sharing_a_sample
@pytest.mark.slow
def test_default_mix_is_rich(domain):
    _, pairs = made(domain, 700)
    ordinary = {t.name for t in DOMAINS[domain].error_types if not t.structural}
    missing = ordinary - {pair.corrupted.error_type for pair in pairs}
    assert missing <= {"extra_root", "exponents_divided"}, "only these are rarer than 1 in 300"
    assert {rule for pair in pairs for rule in pair.correct.step_rule} == set(DOMAINS[domain].rules)
    assert len({pair.correct.theme for pair in pairs}) >= (30 if domain in THEMED else 4)
    assert len({pair.correct.problem_key for pair in pairs}) >= 0.99 * len(pairs)
    assert {"propagated", "unaffected"} <= {s for p in pairs for s in p.corrupted.step_status}

    citations = [pair.correct.formal.uses_steps for pair in pairs]
    uses = [Counter(step for cited in chain for step in cited) for chain in citations]
    assert any(len(cited) > 1 for chain in citations for cited in chain), "no proof joins"
    if domain != "arithmetic":  # An expression is a tree.
        assert any(count > 1 for used in uses for count in used.values()), "no proof branches"
    if domain in THEMED:
        assert any(len(u) < len(c) - 1 for u, c in zip(uses, citations, strict=True)), "no detour"


@sharing_a_sample
@pytest.mark.slow
def test_reserved_themes_and_phrasings_stay_out_of_training_data(domain):
    _, training = made(domain, 700)
    pipeline, reserved = made(domain, 30, reserved=True)
    if domain in THEMED:
        assert {p.correct.theme for p in training}.isdisjoint(p.correct.theme for p in reserved)
    marker = {"logic": "Classify the", "word_problem": "Our goal is", "ordering": "Determine"}

    def marked(pair):
        text = " ".join([pair.correct.prompt, *pair.correct.completions])
        return marker.get(domain, "we arrive at") in text

    assert any(map(marked, reserved)) and not any(map(marked, training))
    for pair in reserved[:5]:
        check_pair(pipeline, pair)
