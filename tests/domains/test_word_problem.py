import json
import re
from fractions import Fraction

import pytest
import sympy

from synth import Generator
from synth.domains.slips import carry_slips, neighbouring_products, swapped_digits
from synth.domains.word_problem.forms import form
from synth.domains.word_problem.notation import amount
from synth.domains.word_problem.quantities import MONEY
from synth.domains.word_problem.relations import ALL_RULES
from synth.formulas.numerals import decimal


@pytest.mark.parametrize("rule", ALL_RULES, ids=lambda rule: f"{rule.kind.name}-{rule.target}")
def test_every_written_form_solves_its_relation(rule):
    relation = form(rule.kind.forms["out"]).meaning - sympy.Symbol("out")
    assert sympy.cancel(relation.subs(sympy.Symbol(rule.target), rule.form.meaning)) == 0


def test_forms_are_exact():
    affine = form("(out - gap) / factor")
    assert affine.value({"out": 11, "gap": 1, "factor": 3}) == Fraction(10, 3)
    assert affine.solve("gap", 3, {"out": 11, "factor": 3}) == 2
    assert [decimal(Fraction(n, 100)) for n in (3750, 1000, 5)] == ["37.5", "10", "0.05"]
    assert amount(Fraction(2501, 2), money=True) == "$1,250.50"


def test_slips():
    assert carry_slips(37, "+", 48) == [75, 95]
    assert carry_slips(31, "+", 48) == carry_slips(48, "+", 2) == []
    assert carry_slips(52, "-", 17) == [25, 45]
    assert carry_slips(4, "*", 27) == [88, 128]
    assert swapped_digits(105) == [150]
    assert swapped_digits(44) == []
    assert neighbouring_products(7, 8) == [48, 49, 63, 64]
    assert neighbouring_products(3, 10) == []


def test_no_half_a_child_in_either_chain():
    for pair in Generator(domain="word_problem", seed=1)[:150]:
        for chain in (pair.correct, pair.corrupted):
            trace = json.loads(chain.trace)
            for step in [move for paragraph in trace["steps"] for move in paragraph["moves"]]:
                quantity = step["reading"]["quantities"][step["target"]]
                facet, value = trace["problem"]["quantities"][quantity][0], Fraction(step["value"])
                assert value > 0
                assert (4 * value if facet in MONEY else value).denominator == 1
            assert not re.search(r"(?<![\d$.,/])1 (more|fewer|[a-z]+s)\b", chain.prompt)


@pytest.mark.parametrize("count", [0, 1, 4])
def test_distractors_are_delivered_exactly(count):
    for pair in Generator(domain="word_problem", distractors=count)[:40]:
        formal = pair.correct.formal
        used = {premise for cited in formal.uses_premises for premise in cited}
        assert len(formal.premises) - len(used) == count


def test_a_used_distractor_is_one_that_the_correct_chain_never_needs():
    for pair in Generator(error_type="distractor_used", voice="plain")[:30]:
        needed = {premise for cited in pair.correct.formal.uses_premises for premise in cited}
        assert (
            len(set(pair.corrupted.formal.uses_premises[pair.corrupted.first_error]) - needed) == 1
        )


def test_a_stale_value_is_what_the_previous_step_started_from():
    for pair in Generator(error_type="stale_value", voice="plain")[:30]:
        steps, error = json.loads(pair.corrupted.trace)["steps"], pair.corrupted.first_error
        started_from = list(steps[error - 1]["operands"].values())
        assert any(operand in started_from for operand in steps[error]["operands"].values())
        assert error - 1 in pair.correct.formal.uses_steps[error]
        assert error - 1 not in pair.corrupted.formal.uses_steps[error]


def test_the_answer_needs_every_step():
    domain = Generator(domain="word_problem", steps=6, exclude_error_type="wrong_intermediate")
    for pair in domain[:25]:
        formal = pair.correct.formal
        working = [step for step, claim in enumerate(formal.claims) if claim != "true"]
        assert all(working[-1] in formal.dependents(step) for step in working)


def test_far_from_the_answer_an_error_gives_way_only_to_one_that_was_asked_for():
    types = ["mixed_units", "misread_quantity"]
    options = {"steps": 20, "error_step": 1, "error_types": types, "voices": "plain"}
    for pair in Generator(domain="word_problem", emphasis={types[0]: 10}, **options)[:8]:
        moves = json.loads(pair.corrupted.trace)["steps"]
        takes_the_last_result = 0 in [own["step"] for own in moves[1]["operands"].values()]
        assert pair.corrupted.error_type in types
        assert pair.corrupted.error_type == types[1] or not takes_the_last_result
