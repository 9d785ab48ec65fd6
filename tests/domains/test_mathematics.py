"""Algebra and arithmetic: the reader of formulas, the text check, and SymPy as a second judge."""

import json
from copy import deepcopy
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import pytest
import sympy

import synth
from synth.core.config import SENTENCE_VOICES
from synth.domains.algebra.terms import sum_expr
from synth.domains.competition import Competition
from synth.domains.maths.stored import as_stored, from_stored
from synth.domains.traces import read_trace
from synth.domains.wording.phrasebook import VOICE_STYLES
from synth.formulas.grammar import parse
from synth.formulas.printing import written
from synth.formulas.shapes import read
from synth.formulas.smt import term
from synth.formulas.symbolic import to_sympy
from synth.formulas.tree import Symbol, Unknown, with_sign
from synth.generation.registry import DOMAINS
from synth.verifiers.chains import judge_chain
from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.rows import check_rows


def meaning(formula, sign=1):
    return to_sympy(with_sign(formula, sign))


@cache
def traces(domain):
    pairs = synth.Generator(domain=domain, seed=3, voices=SENTENCE_VOICES)[:120]
    return [(pair, read_trace(DOMAINS[domain], pair.correct)) for pair in pairs]


def test_sympy_gets_the_same_value_in_arithmetic():
    for pair, trace in traces("arithmetic"):
        values = {}
        for name, expr in trace.problem.parts.items():
            values[sympy.Symbol(name)] = value = meaning(expr).subs(values)
        assert value == sympy.Rational(Fraction(pair.correct.gold_answer)), pair.correct.prompt


def test_sympy_gets_the_same_answer_in_algebra():
    topics = set()
    for pair, trace in traces("algebra"):
        task, answer = trace.problem, trace.steps[-1].answer
        given, found = [meaning(line.expr) for line in task.lines], meaning(answer)
        topics.add(task.topic)
        if task.topic in ("polynomial", "powers"):
            agrees = sympy.cancel(given[0] - found) == 0
        elif task.topic == "inequality":
            agrees = given[0].as_set() == found.as_set()
        elif task.topic == "system":
            (solution,) = sympy.solve(given, dict=True)
            if found.is_number:
                found = sympy.Eq(
                    meaning(Symbol(task.asks) if task.asks else sum_expr(task.target)), found
                )
            agrees = found.subs(solution)
        else:
            roots = set(sympy.solve(given[0]))
            if task.condition:
                condition = meaning(task.condition.expr)
                roots = {root for root in roots if condition.subs(sympy.Symbol(task.asks), root)}
            both = {found} if found.is_number else (found | meaning(answer, -1)).as_set()
            agrees = {sympy.expand(root) for root in both} == {sympy.expand(root) for root in roots}
        assert agrees, pair.correct.prompt
    assert len(topics) == 6


@pytest.mark.parametrize("domain", ["algebra", "arithmetic"])
def test_a_formula_means_the_same_in_every_voice(domain):
    for _, trace in traces(domain):
        for step in trace.steps:
            texts = [written(step.result, style) for style in VOICE_STYLES.values()]
            assert {term(read(text, frozenset("xyz"))) for text in texts} == {term(step.result)}


@pytest.mark.parametrize(
    ("formula", "meant"),
    [
        ("-3^2", "(- (* 3.0 3.0))"),
        ("2x² ≤ 1.5", "(<= (* 2.0 (* x x)) 1.5)"),
        ("3/4 ÷ 2/5", "(/ (/ 3.0 4.0) (/ 2.0 5.0))"),
        ("8 - 2 - 1", "(- (- 8.0 2.0) 1.0)"),
        (r"\frac{x + 1}{2} \ge 0", "(>= (/ (+ x 1.0) 2.0) 0.0)"),
        ("x = 1 or x = -2", "(or (= x 1.0) (= x (- 2.0)))"),
    ],
)
def test_formulas_are_read_as_people_mean_them(formula, meant):
    assert term(parse(formula)) == meant


@pytest.mark.parametrize("formula", ["x^99", "((x^40)^40)^40", "1 + " * 200 + "1", "x = ", "#0;"])
def test_a_formula_past_the_limits_is_refused(formula):
    with pytest.raises(Unknown):
        term(read(formula))


@pytest.mark.parametrize("domain", ["algebra", "arithmetic"])
def test_text_that_strays_from_the_proof_is_rejected(domain):
    for pair, _ in traces(domain)[:25]:
        rows = [pair.correct.to_row(), pair.corrupted.to_row()]
        error = pair.corrupted.first_error
        check_rows(*rows)
        mended, aside, posed = (deepcopy(rows) for _ in range(3))
        mended[1]["completions"][error] = "Well. " + pair.correct.completions[error]
        aside[0]["completions"][-1] = "Note that 2 + 2 = 5. " + pair.correct.completions[-1]
        for row in posed:
            row["prompt"] = row["prompt"].translate(str.maketrans("123456789", "234567891"))
        for spoiled in (mended, aside, posed):
            with pytest.raises(Rejected, match="show"):
                check_rows(*spoiled)


def test_an_extra_root_is_an_error_although_it_follows():
    wrong = synth.Generator(error_type="extra_root", voice="chat")[0].corrupted
    assert wrong.formal.checks[wrong.first_error] == "equivalent"
    assert (wrong.error_kind, wrong.formal.countermodel) == ("unsupported", None)


@pytest.mark.parametrize(
    ("options", "domains"),
    [
        ({"steps": "20:30"}, {"logic", "word_problem"}),
        ({"right_answer_rate": 0.2}, {"logic", "word_problem", "ordering"}),
    ],
)
def test_the_default_mix_leaves_out_a_domain_that_cannot_do_what_is_asked(options, domains):
    contests = {name for name, own in DOMAINS.items() if isinstance(own, Competition)}
    mixed = {pair.correct.domain for pair in synth.Generator(**options)[:7]}
    assert mixed == (domains | contests if "steps" in options else domains)
    with pytest.raises(synth.InputError, match="algebra"):
        synth.Generator(domains=["algebra", "logic"], **options)
    with pytest.raises(synth.InputError, match="algebra"):
        synth.Generator(error_types=["lost_root", "converse_error"], **options)


def _verdict(text):
    formal = Formal(
        "(declare-const a Int)(declare-const b Real)",
        [],
        ["(= a 3)", "(= b 0.5)"],
        ["(= a 3)"],
        "a",
        ["follows"],
        [[0]],
        [[]],
    )
    chain = SimpleNamespace(prompt="Find a.", completions=[text], answer="3", formal=formal)
    return judge_chain(chain)[0].status


@pytest.mark.parametrize(
    "shown",
    [
        *("2a + 1 = 100", r"\(2a + 1 = 100\)", "$a^2 < 9$", "100 = 2a + 1", "a ≠ 3", "ab = 2"),
        *("c = 2a = 7", "a = 1 or a = 2", "a(b + 1) = 4", "3(12) = 15", "3 > 5", "a = gcd(4, 6)"),
    ],
)
def test_a_false_relation_beside_a_true_claim_is_no_valid_step(shown):
    assert _verdict(f"So {shown}, and the number is 3.") == "unknown"


@pytest.mark.parametrize(
    "shown",
    ["2a + 1 = 7", "a/2 = 1.5", "2b < a", r"\frac{2+4}{2} = 3", "f(2) = 9", "c + a = 100"],
)
def test_a_relation_that_is_true_or_speaks_of_other_things_may_be_shown(shown):
    assert _verdict(f"So {shown}, and the number is 3.") == "valid"


def test_formulas_in_a_trace_of_version_1_are_read():
    roots = ["=", "x", ["/", ["±", -4, ["√", 6, 2]], 2]]
    numbers = ["÷", ["#", -6, 8], ["^", [".", -5, 2], 2]]
    assert written(from_stored(roots)) == "x = (-4 ± 6sqrt(2))/2"
    assert written(from_stored(numbers)) == "(-6/8) ÷ (-2.5)^2"
    assert json.loads(json.dumps(as_stored(from_stored(numbers)))) == numbers
    with pytest.raises(ValueError, match="no formula"):
        from_stored(["?", 1])
