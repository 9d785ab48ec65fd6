"""The grammar of first-order formulas, and their grounding."""

from contextlib import suppress
from operator import eq

import pytest
import z3
from fuzzing import quick
from hypothesis import given
from hypothesis import strategies as st

from synth.core.errors import Redraw
from synth.domains.first_order.syntax import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    Malformed,
    parse,
    written,
)
from synth.solutions.arguments.rows import Row, Said
from synth.solutions.arguments.theory import gold_answer

ASCII = {"¬": ["~", "!", "not ", "-"], "∧": ["&", "&&", "and", "/\\"], "⊕": ["^", "xor"]}
ASCII |= {"∨": ["|", "||", "or", "\\/"], "→": ["->", "=>", "implies"], "↔": ["<->", "<=>", "iff"]}
ASCII |= {"∀": ["forall ", "all "], "∃": ["exists "]}


@st.composite
def formulas(draw, names=("ana", "Bo"), depth=3):
    kinds = ["atom", "not", "and", "or", "xor", "implies", "iff", "all", "some"]
    kind = draw(st.sampled_from(kinds)) if depth else "atom"
    if kind == "atom":
        predicate, arity = draw(st.sampled_from([("Tall", 1), ("notable", 1), ("Knows", 2)]))
        return kind, predicate, tuple(draw(st.sampled_from(names)) for _ in range(arity))
    if kind in ("all", "some"):
        variable = draw(st.sampled_from("xy"))
        return kind, variable, draw(formulas((variable, variable, *names), depth - 1))
    parts = [draw(formulas(names, depth - 1)) for _ in range(1 + (kind != "not"))]
    if kind in ("and", "or"):
        parts = [own for part in parts for own in (part[1:] if part[0] == kind else [part])]
    return kind, *parts


@quick
@given(formulas(), st.randoms(use_true_random=False))
def test_a_formula_reads_back_from_unicode_and_from_ascii(formula, rng):
    text = written(formula)
    assert parse(text) == formula
    assert parse("".join(rng.choice(ASCII.get(letter, [letter])) for letter in text)) == formula


@quick
@given(st.lists(st.sampled_from([*'()[],.:=¬∧∨→∀∃ xP\0"', "forall x", "Q(x)", "->"]), max_size=12))
def test_any_text_is_read_or_refused(pieces):
    with suppress(Malformed):
        formula = parse("".join(pieces))
        assert parse(written(formula)) == formula


def quantified(formula):
    """For Z3, with the quantifiers left in."""
    operator, *parts = formula
    thing = z3.DeclareSort("Thing")
    if operator == "atom":
        predicate = z3.Function(parts[0], *[thing] * len(parts[1]), z3.BoolSort())
        return predicate(*[z3.Const(name, thing) for name in parts[1]])
    if operator in ("all", "some"):
        bind = z3.ForAll if operator == "all" else z3.Exists
        return bind([z3.Const(parts[0], thing)], quantified(parts[1]))
    connectives = {"not": z3.Not, "and": z3.And, "or": z3.Or, "xor": z3.Xor, "implies": z3.Implies}
    return connectives.get(operator, eq)(*map(quantified, parts))


@quick
@given(st.lists(formulas(depth=2), min_size=2, max_size=4))
def test_grounding_keeps_the_answer_that_real_quantifiers_give(statements):
    *premises, conclusion = (Said(formula, "", None) for formula in statements)
    row = Row(premises, conclusion, None, None)
    with suppress(Redraw):
        answer = gold_answer(row)
        *given, goal = map(quantified, statements)
        possible = [z3.Solver().check(*given, case) == z3.sat for case in (goal, z3.Not(goal))]
        assert possible == [answer != "False", answer != "True"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("¬A ∧ B ∨ C → D ↔ E", "((((¬A ∧ B) ∨ C) → D) ↔ E)"),
        ("A → B → C", "(A → (B → C))"),
        ("∀x P(x) → Q(a)", "(∀x P(x) → Q(a))"),
        ("forall x, y. R(x, y) -> Q(x)", "∀x ∀y (R(x, y) → Q(x))"),
        ("∀x∃yR(x,y)", "∀x ∃y R(x, y)"),
        ("well-known(Świątek)->Firm’s(no.1)", "(well-known(Świątek) → Firm’s(no.1))"),
        ("android(a) and order(a) & a != b", "(android(a) ∧ order(a) ∧ ¬(a = b))"),
    ],
)
def test_precedence_scope_and_names(text, meaning):
    assert written(parse(text)) == meaning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("P(a) ∧", "ends too early"),
        ("P(a))", "unexpected '\\)' at character 5"),
        ("P(f(a))", "unexpected '\\(' at character 4"),
        ("__import__('os').system('x')", "unexpected"),
        ("∀x P(x) → Q(x)", "variable x outside"),
        ("¬" * (MAX_CHARACTERS - 1) + "P", f"more than {MAX_DEPTH} deep"),
        ("P→" * 900 + "P", f"more than {MAX_DEPTH} deep"),
        ("(" * 10**6, "longer than 2,000"),
    ],
    ids=range(8),
)
def test_bad_formulas_are_refused_with_the_cause(text, cause):
    with pytest.raises(Malformed, match=cause):
        parse(text)
