"""What the framework promises of every domain of competition mathematics."""

import pickle
import re
from collections import Counter
from functools import cache
from random import Random

import pytest
from solved import solved

from synth.core.config import Config
from synth.core.errors import Redraw
from synth.core.seeding import digest
from synth.domains.competition import Competition, Expr
from synth.domains.competition.drawing import draw_parts
from synth.domains.competition.expressions import PI, binom, degrees, sin, sqrt
from synth.domains.competition.layouts import Layout, Place, possible_errors
from synth.domains.competition.notation import complex_number, polynomial
from synth.domains.competition.sheet import chosen
from synth.domains.competition.slips import SLIPS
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
    for family in DOMAINS[name].families:
        outlines = {}
        for sheet, _ in solved(family, 30):
            outline = tuple(tuple(possible_errors(move)) for move in sheet.moves)
            sites = [(move, error) for move, errors in enumerate(outline) for error in errors]
            outlines |= dict.fromkeys([(len(outline), *site) for site in sites], outline)
        for (_, move, error), outline in outlines.items():
            offered.add(error)
            if error not in {own.name for own in SLIPS}:  # Many other moves can make a slip.
                assert can_make(family, outline, move, error), (family.name, move, error)
    assert offered == {own.name for own in DOMAINS[name].error_types}


def can_make(family, outline, move, error):
    for seed in range(20):
        try:
            layout = Layout([(family, outline)], [])
            return bool(draw_parts(layout, Place(0, move), error, 5 - seed % 5, Random(seed)))
        except Redraw:
            continue
    return False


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
        (sin(degrees(60)), r"\sin(60^\circ) = \frac{\sqrt{3}}{2}"),
    ],
    ids=range(6),
)
def test_a_calculation_is_shown_in_stages(calculation, work):
    assert calculation.work == work


def test_signs_and_ones_in_notation():
    assert polynomial(-1, 0, 3, -2) == "-x^3 + 3x - 2"
    assert (complex_number(0, -1), complex_number(2, 1)) == ("-i", "2 + i")


def test_choices_are_made_only_outside_the_mathematics():
    said = {chosen("[So|Thus[,|]] $|x| = [a|b]$", Random(seed)) for seed in range(30)}
    assert said == {f"{lead} $|x| = [a|b]$" for lead in ("So", "Thus", "Thus,")}
