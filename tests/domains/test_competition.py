"""What the framework promises of every domain of competition mathematics."""

import pickle
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random

import pytest

from synth.core.config import Config
from synth.core.errors import Redraw
from synth.core.seeding import digest
from synth.datasets.critiques.lessons import critiques
from synth.domains.competition import Competition, Expr
from synth.domains.competition.drawing import draw_parts
from synth.domains.competition.expressions import PI, binom, degrees, sin, sqrt
from synth.domains.competition.layouts import Layout, Place
from synth.domains.competition.notation import complex_number, polynomial
from synth.domains.competition.sheet import Fault, Sheet, chosen
from synth.domains.competition.slips import slips_in, with_slip
from synth.domains.competition.wording import typeset
from synth.domains.traces import read_trace
from synth.domains.wording.library import Library
from synth.generation.pipeline import Pipeline
from synth.generation.registry import DOMAINS, packed
from synth.testing.properties import check_pair

every_domain = pytest.mark.parametrize(
    "name", [name for name, own in DOMAINS.items() if isinstance(own, Competition)]
)


@cache
def made(name, count, **options):
    pipeline = Pipeline(DOMAINS[name], Config(**options), Library(None, []))
    return pipeline, [pipeline.pair(digest(options, i), Counter()) for i in range(count)]


@every_domain
def test_pairs_have_the_properties_and_read_as_chat(name):
    pipeline, pairs = made(name, 4, steps="3:5")
    for pair in pairs:
        check_pair(DOMAINS[name], pipeline, pair)
        assert r"\boxed{" in pair.corrupted.completions[-1]
        for text in pair.corrupted.completions:
            assert not re.search(r"(^|[.?] )[a-z]|\n\n", text), text


@every_domain
def test_a_misread_condition_has_a_mirror(name):
    pipeline, _ = made(name, 0, steps="3:5", error_types=tuple(DOMAINS[name].mirrored))
    mirrors = []
    for index in range(3):
        try:
            mirrors.append(pipeline.mirrored(digest(index)))
        except Redraw:
            continue
    pair, mirror = mirrors[0]
    assert mirror.correct.completions == pair.corrupted.completions
    assert mirror.correct.gold_answer == pair.corrupted.answer != pair.correct.answer


@every_domain
@pytest.mark.slow
def test_every_error_that_a_move_offers_can_be_made(name):
    """One that cannot would stop a run, once a spec asked for it."""
    offered = set()
    for family, outlines in DOMAINS[name]._layouts._outlines.items():
        for move, offers in enumerate(zip(*outlines, strict=True)):
            for error in sorted({own for offer in offers for own in offer}):
                assert can_make(family, outlines[0], move, error), (family.name, move, error)
                offered.add(error)
    assert offered == {own.name for own in DOMAINS[name].error_types}


def can_make(family, outline, move, error):
    for seed in range(5):
        with suppress(Redraw):
            layout = Layout([(family, outline)], [])
            return bool(draw_parts(layout, Place(0, move), error, 5 - seed, Random(seed)))
    return False


@every_domain
@pytest.mark.slow
def test_an_error_has_only_words_that_a_sound_step_could_have(name):
    def words(sheet):
        said = [own for move in sheet.moves for own in move.sentences]
        ways = [way for own in said for way in getattr(own, "ways", [own])]
        return {re.sub(r"\$+[^$]*\$+", "$", way) for way in ways}

    for family in DOMAINS[name].families:
        sheets = [stated(family, seed, {}) for seed in range(60)]
        sound, wrong = set().union(*map(words, sheets)), set()
        for seed, sheet in enumerate(sheets[:8]):
            for own in sheet.conditions:
                for option in range(len(own.options)):
                    sound |= words(stated(family, seed, {own.index: option}))
            for place, move in enumerate(sheet.moves):
                for error in move.errors:
                    wrong |= words(stated(family, seed, {}, Fault(place, error)))
        assert wrong <= sound, family.name


@every_domain
def test_a_chain_of_up_to_six_steps_solves_one_problem(name):
    for steps in range(2, 7):
        assert {len(own.parts) for own in DOMAINS[name]._layouts._sample(steps)} == {1}


@every_domain
@pytest.mark.slow
def test_the_shortest_and_longest_chains(name):
    for steps in 2, 30:
        _, (pair,) = made(name, 1, steps=steps)
        assert len(pair.correct.completions) == steps
        assert pair.corrupted.answer != pair.correct.answer


def test_the_difficulty_is_the_level_of_the_problems():
    for level in 1, 5:
        _, pairs = made("counting", 5, steps="3:4", difficulty=level)
        assert {read_trace(DOMAINS["counting"], p.correct).problem.level for p in pairs} == {level}


def test_a_domain_can_be_sent_to_a_worker():
    (copy,) = pickle.loads(packed([DOMAINS["counting"]]))
    assert copy.rules == DOMAINS["counting"].rules


@pytest.mark.parametrize(
    ("calculation", "work"),
    [
        (sqrt(Expr(3) ** 2 + Expr(4) ** 2), r"\sqrt{3^2 + 4^2} = \sqrt{9 + 16} = \sqrt{25} = 5"),
        (binom(8, 2) * 3 * 2, r"\binom{8}{2} \times 3 \times 2 = 28 \times 3 \times 2 = 168"),
        (Expr(158) // 12, r"\lfloor \frac{158}{12}\rfloor = 13"),
        (PI * Expr(5) ** 2, r"\pi \times 5^2 = \pi \times 25 = 25\pi"),
        (degrees(180) - degrees(45), r"180^\circ - 45^\circ = 135^\circ"),
        (Expr(9) + Expr(-4) * 3 + -2, r"9 - 4 \times 3 - 2 = 9 - 12 - 2 = -5"),
        ((Expr(2) - 9) / 3, r"\frac{2 - 9}{3} = -\frac{7}{3}"),
        (sin(degrees(60)), r"\sin(60^\circ) = \frac{\sqrt{3}}{2}"),
    ],
    ids=range(8),
)
def test_a_calculation_is_shown_in_stages(calculation, work):
    assert calculation.work == work


@pytest.mark.parametrize(
    "calculation",
    [sqrt(9), Expr(4) // 2, Expr(10) * 15, Expr(12) - 2, Expr(48) + 2, Expr(2) * 3, binom(3, 2)],
    ids=format,
)
def test_nobody_slips_on_what_is_known_by_heart(calculation):
    assert not slips_in(calculation)


def test_slips_are_those_that_people_make():
    def slips(calculation):
        (kind,) = slips_in(calculation)
        return {with_slip(calculation, kind, Random(seed)).value for seed in range(30)}

    assert slips(Expr(7) * 8) == {48, 49, 63, 64}
    assert slips(Expr(6) ** 2) == {12}
    assert slips(Expr(37) + 48) == {75, 95}


@every_domain
def test_each_condition_is_traced_to_a_sentence_that_states_it(name):
    for family in DOMAINS[name].families:
        for seed in range(3):
            drawn = stated(family, seed, {})
            for own in drawn.conditions if drawn.question else ():
                other = stated(family, seed, {own.index: not own.chosen})
                said = [str([*one.statement, one.asked][own.sentence]) for one in (drawn, other)]
                assert said[0] != said[1], (family.name, own.index)


def stated(family, seed, conditions, fault=None):
    sheet = Sheet(1, seed, 3, family.takes, fault, conditions)
    with suppress(Redraw):
        family.solve(sheet)
    return sheet


@every_domain
def test_a_critique_quotes_the_misread_condition_and_reasons_from_it(name):
    _, (pair,) = made(name, 1, steps="3:5", error_types=tuple(DOMAINS[name].mirrored))
    critique = [*critiques(pair, "r-prm")][1].critique
    quoted, reasoning = re.search('The problem says: "(.+?)" (.+)', critique).groups()
    assert all(own in pair.correct.prompt for own in re.split(r"(?<=[.?]) ", quoted))
    right = read_trace(DOMAINS[name], pair.correct)
    sentences = right.steps[pair.corrupted.first_error].sentences
    assert reasoning.startswith(typeset(" ".join(sentences), right.problem.style))


def test_signs_and_ones_in_notation():
    assert polynomial(-1, 0, 3, -2) == "-x^3 + 3x - 2"
    assert (complex_number(0, -1), complex_number(2, 1)) == ("-i", "2 + i")


def test_choices_are_made_only_outside_the_mathematics():
    said = {chosen(seed, "[So|Thus[,|]] $|x| = [a|b]$") for seed in range(30)}
    assert said == {f"{lead} $|x| = [a|b]$" for lead in ("So", "Thus", "Thus,")}
