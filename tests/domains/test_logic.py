import json
from collections import Counter
from dataclasses import astuple, replace
from random import Random

import pytest

from synth import Generator
from synth.core.config import Config
from synth.domains.logic import Logic
from synth.domains.logic.errors import FAULTY_MOVES
from synth.domains.logic.formal import posed
from synth.domains.logic.puzzle import Premise
from synth.domains.logic.rules import SOUND
from synth.domains.wording.english import third_person, with_article
from synth.domains.wording.library import Library
from synth.generation.specs import SpecSampler


def test_faulty_moves_are_unsound_and_belong_to_one_type():
    moves = [move for moves in FAULTY_MOVES.values() for move in moves]
    assert len(moves) == len(set(moves))
    assert set(moves).isdisjoint(SOUND)


@pytest.mark.parametrize(
    ("shape", "facts", "target", "claim"),
    [
        ("implies", [1], 2, 2),
        ("implies", [-2], 1, -1),
        ("implies", [2], 1, None),
        ("or", [1], 2, None),
        ("xor", [1], 2, -2),
        ("iff", [-2], 1, -1),
        ("and_implies", [1], 3, None),
        ("and_implies", [1, -3], 2, -2),
        ("xor_implies", [1, 2], 3, None),
        ("implies_or", [-2, -3], 1, -1),
    ],
)
def test_textbook_inferences(shape, facts, target, claim):
    literals = (1, 2, 3) if "_" in shape else (1, 2)
    assert Premise(shape, literals, 0).conclude(facts, target) == claim


def faulty_steps(error_type):
    for pair in Generator(error_type=error_type)[:25]:
        trace = json.loads(pair.corrupted.trace)
        yield trace["problem"]["premises"], trace["steps"][pair.corrupted.first_error]


@pytest.mark.parametrize(
    "error_type", [*FAULTY_MOVES, "misquoted_fact", "misquoted_rule", "wrong_entity"]
)
def test_each_error_is_what_its_name_says_and_nothing_else(error_type):
    for premises, step in faulty_steps(error_type):
        quoted, real = step["rule"], premises[step["premise"]]
        given = [(f["literal"], premises[f["premise"]]) for f in step["facts"] if f["step"] is None]
        rule, facts = Premise(**quoted), [fact["literal"] for fact in step["facts"]]
        faults = {
            "misquoted_fact": any([literal] != fact["literals"] for literal, fact in given),
            "misquoted_rule": {**quoted, "person": 0} != {**real, "person": 0},
            "wrong_entity": bool(real["person"]) or any(fact["person"] for _, fact in given),
        }
        known = tuple(sorted((rule.place(fact), fact in rule.literals) for fact in facts))
        made = (rule.shape, known, rule.place(step["claim"]), step["claim"] in rule.literals)
        for name, moves in FAULTY_MOVES.items():
            faults[name] = made in [astuple(move) for move in moves]
        assert [name for name, found in faults.items() if found] == [error_type]


@pytest.mark.slow
def test_answers_say_nothing_of_the_label():
    pairs = Generator(domain="logic")[:800]
    for chains in ([p.correct for p in pairs], [p.corrupted for p in pairs]):
        shares = {a: n / 800 for a, n in Counter(chain.answer for chain in chains).items()}
        assert shares == pytest.approx({"True": 0.375, "False": 0.375, "Uncertain": 0.25}, abs=0.05)
    right = sum(pair.corrupted.answer == pair.correct.answer for pair in pairs)
    assert right / 800 == pytest.approx(0.15, abs=0.04)


def test_problem_key_ignores_names_and_order_but_not_structure():
    rng, library = Random(0), Library(None, ["logic"])
    files = Logic.template_files
    words = library.vocabularies("logic", files.theme, files.everyday, reserved=False)
    spec = SpecSampler(Logic(), Config()).draw(rng)
    puzzle = Logic().sample_for(spec, words[min(words)], rng).data

    def renamed(literal):
        return (len(puzzle.attributes) + 1 - abs(literal)) * (1 if literal > 0 else -1)

    premises = [replace(p, literals=tuple(map(renamed, p.literals))) for p in puzzle.premises]
    twin = replace(puzzle, premises=premises[::-1], question=renamed(puzzle.question), member="x")
    assert posed(twin).key == posed(puzzle).key
    assert posed(replace(puzzle, question=-puzzle.question)).key != posed(puzzle).key


@pytest.mark.parametrize(
    ("phrase", "positive", "negative"),
    [
        ("be tall", "is tall", "is not tall"),
        ("can swim", "can swim", "cannot swim"),
        ("have a cat", "has a cat", "does not have a cat"),
        ("watch birds", "watches birds", "does not watch birds"),
        ("study law", "studies law", "does not study law"),
        ("play go", "plays go", "does not play go"),
        ("do yoga", "does yoga", "does not do yoga"),
        ("ski", "skis", "does not ski"),
    ],
)
def test_conjugation(phrase, positive, negative):
    assert (third_person(phrase, True), third_person(phrase, False)) == (positive, negative)


def test_articles():
    nouns = ["an actor", "a nurse", "a union member", "an usher", "an heir"]
    assert [with_article(noun.partition(" ")[2]) for noun in nouns] == nouns
