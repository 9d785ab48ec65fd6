"""A logic problem ships only with labels that are true of its English."""

import json

import pytest

from synth.core.chains import Pair
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.datasets.critiques.facts import facts_of
from synth.solutions.arguments import columns_for, make_pair
from synth.solutions.arguments.english import read_english
from synth.solutions.arguments.glossary import in_words
from synth.solutions.arguments.rows import read_row

COLUMNS = ("premises-fol", "conclusion-fol")
START = ["Nora is a baker. | Baker(nora)", "All bakers are calm. | ∀x (Baker(x) → Calm(x))"]


def problem(*lines):
    """Each line is "sentence | formula", and the last is the conclusion."""
    sentences, formulas = zip(*[line.split(" | ") for line in lines], strict=True)
    return {
        "premises": list(sentences[:-1]),
        "premises-fol": list(formulas[:-1]),
        "conclusion": sentences[-1],
        "conclusion-fol": formulas[-1],
    }


def pair_of(row, seed=0) -> Pair:
    return make_pair(row, columns_for(row), Config(seed=seed))


def steps_of(pair):
    return " ".join([*pair.correct.completions, *pair.corrupted.completions])


AGREEING = """\
Al neither rows nor is a baker. | ¬Rows(al) ∧ ¬Baker(al)
Al is not both tall and kind. | ¬(Tall(al) ∧ Kind(al))
Al rows but doesn't hum. | Rows(al) ∧ ¬Hums(al)
Al rows, hums and sings. | Rows(al) ∧ Hums(al) ∧ Sings(al)
Either Al rows or he hums, but not both. | Hums(al) ⊕ Rows(al)
Al is kind, or he rows and hums. | Kind(al) ∨ (Rows(al) ∧ Hums(al))
Al rows only if he hums. | Rows(al) → Hums(al)
Al rows if he hums. | Hums(al) → Rows(al)
Al rows if and only if Bo hums. | Rows(al) ↔ Hums(bo)
Dr. Al Jones is good at either chess or golf. | GoodAtChess(al) ∨ GoodAtGolf(al)
Al is older than Bo. | Older(al, bo)
No baker is lazy. | ¬∃x (Baker(x) ∧ Lazy(x))
No one who rows is lazy. | ∀x (Rows(x) → ¬Lazy(x))
Some bakers exist. | ∃x Baker(x)
Anyone with a van is calm. | ∀x (HasVan(x) → Calm(x))
A baker is calm. | ∀x (Baker(x) → Calm(x))
Some bakers are not calm. | ∃x (Baker(x) ∧ ¬Calm(x))
Every baker who owns a van sells bread. | ∀x (Baker(x) ∧ OwnsVan(x) → SellsBread(x))
For all x, if x rows, then x hums. | ∀x (Rows(x) → Hums(x))
If something barks, then Jo likes it. | ∀x (Barks(x) → Likes(jo, x))"""

DIFFERING = """\
Al has a bicycle and is not late. | ¬(NoBicycle(al) ∧ Late(al))
Al is not tall and not late. | ¬(Tall(al) ∧ Late(al))
Al is not tall and kind. | ¬(Tall(al) ∧ Kind(al))
Al is not tall or kind. | ¬Tall(al) ∨ Kind(al)
Al cannot row and hum. | ¬Row(al) ∧ ¬Hum(al)
Al neither rows nor hums. | ¬Rows(al) ∨ ¬Hums(al)
Al either rows or, if he does not, then he hums. | Rows(al) ⊕ Hums(al)
Al rows and hums or sings. | Rows(al) ∧ (Hums(al) ∨ Sings(al))
Al rows or hums, but not both. | Rows(al) ∨ Hums(al)
Al rows unless he hums. | Hums(al) → ¬Rows(al)
Al rows if and only if he hums. | Hums(al) → Rows(al)
If Al rows and hums, then he sings. | Rows(al) → Hums(al) ∧ Sings(al)
If Al rows, then Bo hums. | Rows(bo) → Hums(al)
If Al likes Bo, then he hums. | Likes(al, bo) → Hums(al)
Al rows and hums. | Rows(al)
Al rows. | Rows(al) ∧ Hums(al)
Al may row. | Row(al)
Al rarely rows. | Rows(al)
Al believes that Bo rows. | Rows(bo)
Al's sister rows. | Rows(al)
Olives are sweet. | Sweet(olives)
All bakers drink coffee. | ∀x (Baker(x) → Coffee(x))
Everyone who rows likes cats. | ∀x (Rows(x) → Cats(x))
Most bakers are calm. | ∀x (Baker(x) → Calm(x))
Only bakers are calm. | ∀x (Baker(x) → Calm(x))
Almost all bakers are calm. | ∀x (Baker(x) → Calm(x))
Two bakers are calm. | ∀x (Baker(x) → Calm(x))
Not all bakers are calm. | ∀x (Baker(x) → ¬Calm(x))
All bakers are not calm. | ∀x (Baker(x) → ¬Calm(x))
All bakers are calm. | ∀x (Calm(x) → Baker(x))
Some bakers are calm. | ∃x (Baker(x) → Calm(x))
If someone rows, then everyone hums. | ∀x (Rows(x) → Hums(x))"""


@pytest.mark.parametrize("line", AGREEING.splitlines())
def test_sentences_that_say_what_their_formulas_say(line):
    assert read_english(read_row(problem(line, line), COLUMNS)).uses


@pytest.mark.parametrize("line", DIFFERING.splitlines())
def test_sentences_that_say_something_else_or_are_ambiguous(line):
    with pytest.raises(Redraw, match="sentence_mismatch"):
        read_english(read_row(problem(line, line), COLUMNS))


UNTRUE = {
    "arguments swapped": [
        "Ann is older than Bob. | OlderThan(bob, ann)",
        "If Bob is older than Ann, then Bob is tall. | OlderThan(bob, ann) → Tall(bob)",
        "If Bob is tall, then Bob is happy. | Tall(bob) → Happy(bob)",
        "Bob is happy. | Happy(bob)",
    ],
    "one predicate for two things": [
        *START,
        "Anyone who is calm owns a van. | ∀x (Calm(x) → Owns(x))",
        "Nora owns a boat. | Owns(nora)",
    ],
    "a condition that the formula lacks": [
        *START,
        "Any pilot who is calm is happy. | ∀x (Calm(x) → Happy(x))",
        "Nora is happy. | Happy(nora)",
    ],
    "a word that the formula lacks": [
        *START,
        "If Nora is calm at sea, then she is happy. | Calm(nora) → Happy(nora)",
        "Nora is happy. | Happy(nora)",
    ],
    "a hedge taken for an exclusive or": [
        *START,
        "Nora is calm or happy, but not necessarily both. | Calm(nora) ⊕ Happy(nora)",
        "Nora is happy. | Happy(nora)",
    ],
    "two spellings of one predicate": [
        *START,
        "Anyone who is calm sells pies. | ∀x (Calm(x) → SellsPies(x))",
        "Nora sells pies. | SellPie(nora)",
    ],
    "two spellings of one individual": [*START, "Nora Lee is calm. | Calm(noraLee)"],
    "a narrower phrase": [
        *START,
        "Nora is a famous poet. | FamousPoet(nora)",
        "Nora is a poet. | Poet(nora)",
    ],
    "a negative prefix": [*START, "Nora is unkind. | Unkind(nora)", "Nora is kind. | Kind(nora)"],
    "opposites": [*START, "Nora is anxious. | Anxious(nora)"],
    "numbers": [*START, "Nora is over 30. | Over30(nora)", "Nora is over 18. | Over18(nora)"],
    "two places": [
        *START,
        "Nora lives in Rome. | LivesIn(nora, rome)",
        "Nora lives in Oslo. | LivesIn(nora, oslo)",
    ],
    "a converse": [
        *START,
        "Nora is a parent of Al. | Parent(nora, al)",
        "Al is a child of Nora. | Child(al, nora)",
    ],
}


@pytest.mark.parametrize("lines", UNTRUE.values(), ids=UNTRUE)
def test_no_pair_where_the_english_may_have_another_answer(lines):
    with pytest.raises(Redraw, match=r"sentence_mismatch|answer_in_doubt"):
        pair_of(problem(*lines))


def test_no_error_is_something_that_a_reader_takes_for_granted():
    lines = [
        "Nora is a famous poet. | FamousPoet(nora)",
        "All poets are calm. | ∀x (Poet(x) → Calm(x))",
    ]
    row = problem(*START, *lines, "Nora is rich. | Rich(nora)")
    assert not any("Nora is a poet" in steps_of(pair_of(row, seed)) for seed in range(8))
    # A poet is just what a careless reader would make of her, were she not one already.
    row = problem(*START, lines[1], "Nora is rich. | Rich(nora)")
    assert any("Nora is a poet" in steps_of(pair_of(row, seed)) for seed in range(8))


def test_the_prompt_says_when_can_is_to_be_passed_over():
    rule = "If Nora is calm, then she can win prizes. | Calm(nora) → WinsPrizes(nora)"
    pair = pair_of(problem(*START, rule, "Nora wins prizes. | WinsPrizes(nora)"))
    assert '(Read "can win prizes" as "wins prizes".)' in pair.correct.prompt


def test_relations_are_worded_in_the_order_of_the_sentences():
    lines = [
        "If Nora is calm, then Rex is fed by Nora. | Calm(nora) → Fed(nora, rex)",
        "If Rex is fed by Nora, then Rex barks. | Fed(nora, rex) → Barks(rex)",
        "Rex barks. | Barks(rex)",
    ]
    assert "Rex is fed by Nora" in pair_of(problem(*START, *lines)).correct.completions[1]


def test_steps_speak_of_no_one_unnamed_or_out_of_place():
    lines = [
        "Some sailors are not calm. | ∃x (Sailor(x) ∧ ¬Calm(x))",
        "Nora left Acme. | Left(nora, acme)",
        "If a baker left a firm, they no longer work for that firm."
        " | ∀x ∀y (Left(x, y) → ¬WorksFor(x, y))",
        "Nora is a sailor. | Sailor(nora)",
    ]
    for seed in range(8):
        text = steps_of(pair_of(problem(*START, *lines), seed))
        for odd in ("omeone", "holds for", "left Nora", "for Nora", "Acme is"):
            assert odd not in text


@pytest.mark.parametrize("rules", [30, 99])
def test_a_short_proof_among_many_rules(rules):
    premises = ["P0(a)", *[f"forall x. P{n}(x) -> P{n + 1}(x)" for n in range(rules)]]
    assert len(pair_of({"premises": premises, "conclusion": "P5(a)"}).correct.completions) == 5


def test_critiques_get_the_words_of_steps_whatever_the_names():
    rule = "If Nora is calm, then she is a firm’s head. | Calm(nora) → Firm’sHead(nora)"
    right, _ = facts_of(pair_of(problem(*START, rule, "Nora is a firm’s head. | Firm’sHead(nora)")))
    assert [step.claim for step in right.steps] == ["Nora is calm", "Nora is a firm’s head"]
    assert right.premise(1).clause == "all bakers are calm"


def test_a_trace_of_version_1_still_gives_its_premises():
    premises = [{"formula": "P(a)", "sentence": "Al rows."}, {"formula": "Q(a)", "sentence": None}]
    givens, _ = in_words(json.dumps({"version": 1, "problem": {"premises": premises}}))
    assert [given.clause for given in givens] == ['"Al rows"', "Q(a)"]
