"""The voice `chat`: paragraphs, steps that claim nothing, and problems told as stories."""

import re
from collections import Counter
from copy import deepcopy
from functools import cache

import pytest

import synth
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.core.seeding import digest
from synth.datasets.critiques.lessons import critiques
from synth.domains.logic.polarity import Saying, to_swap
from synth.domains.traces import read_trace
from synth.domains.wording.library import Library
from synth.domains.wording.manners import MANNERS
from synth.generation.pipeline import Pipeline
from synth.generation.registry import DOMAINS
from synth.verifiers.formal import Rejected, conjuncts
from synth.verifiers.rows import check_rows

pytestmark = pytest.mark.xdist_group("chat")
NAMES = ("word_problem", "algebra", "arithmetic")
every_domain = pytest.mark.parametrize("domain", NAMES)
# A number straight after an equals sign.
RESULT = re.compile(r"= (?:\\?\$|-)?(\d+)")


@cache
def pairs(domain):
    return synth.Generator(domain=domain, seed=1)[:50]


def paragraphs(chain):
    return read_trace(DOMAINS[chain.domain], chain).steps


def test_the_parts_of_a_claim():
    assert conjuncts("true") == ()
    assert conjuncts("(or a b)") == ("(or a b)",)
    assert conjuncts("(and (= a (- 1.0)) b (and c d))") == ("(= a (- 1.0))", "b", "(and c d)")


@every_domain
def test_chains_are_in_paragraphs_and_end_in_a_box(domain):
    steps = [step for pair in pairs(domain) for step in paragraphs(pair.correct)]
    assert {len(step.moves) for step in steps if step.role == "work"} == {1, 2, 3}
    assert len({step.manner for step in steps}) >= len(MANNERS) - 1
    for pair in pairs(domain):
        assert r"\boxed{" in pair.corrupted.completions[-1]
        assert not any("\n\n" in step for step in pair.corrupted.completions)


def test_a_step_that_claims_nothing_is_in_both_chains_and_is_never_the_error():
    roles = Counter()
    for pair in (pair for domain in NAMES for pair in pairs(domain)):
        right, wrong = ([own.role for own in paragraphs(c)] for c in (pair.correct, pair.corrupted))
        assert right == wrong and wrong[pair.corrupted.first_error] == wrong[-1] == "work"
        assert [role != "work" for role in right] == [
            claim == "true" for claim in pair.correct.formal.claims
        ]
        roles.update(right)
    assert roles.keys() == {"work", "plan", "check", "explain"}


@every_domain
def test_the_error_may_be_anywhere_in_its_paragraph(domain):
    places = set()
    for pair in pairs(domain):
        error = pair.corrupted.first_error
        right, wrong = (paragraphs(own)[error].moves for own in (pair.correct, pair.corrupted))
        place = next(i for i, move in enumerate(right) if move != wrong[i])
        places.add((place > 0, place < len(right) - 1))
    assert places >= {(False, False), (False, True), (True, False)}


@every_domain
def test_every_result_that_a_sound_step_shows_is_checked(domain):
    for pair in pairs(domain)[:8]:
        for index, text in enumerate(pair.correct.completions):
            for found in RESULT.finditer(text):
                if re.search(r"\b[abc] $", text[: found.start()]):
                    continue  # The coefficients that the quadratic formula takes.
                rows = deepcopy([pair.correct.to_row(), pair.corrupted.to_row()])
                changed = f"{text[: found.start(1)]}{int(found[1]) + 1}{text[found.end(1) :]}"
                for row in rows[: 1 + (index < pair.corrupted.first_error)]:
                    row["completions"][index] = changed
                with pytest.raises(Rejected):
                    check_rows(*rows)


@every_domain
def test_a_critique_of_paragraphs_finds_the_error(domain):
    for pair in pairs(domain)[:5]:
        _, lesson = critiques(pair, "critic")
        assert lesson.critique.endswith(rf"\boxed{{{pair.corrupted.first_error}}}")


def test_a_story_gives_every_number_of_its_premises():
    for pair in pairs("word_problem"):
        story = read_trace(DOMAINS["word_problem"], pair.correct).problem
        given = Counter(own.numbers["value"] for own in story.premises if own.kind == "given")
        shown = re.findall(r"\d+(?:\.\d+)?", pair.correct.prompt.replace(",", ""))
        assert Counter(map(float, given.elements())) <= Counter(map(float, shown))


@pytest.mark.parametrize(
    "error_type", ["miscopied_problem", "misread_condition", "miscopied_number"]
)
def test_a_misreading_is_right_under_its_mirror(error_type):
    domain = DOMAINS["arithmetic" if error_type == "miscopied_number" else "algebra"]
    pipeline = Pipeline(domain, Config(error_types=(error_type,)), Library(None, []))
    for index in range(100):
        try:
            pair, mirror = pipeline.mirrored(digest(index))
            break
        except Redraw:
            continue
    assert mirror.correct.completions == pair.corrupted.completions
    assert mirror.correct.prompt != pair.correct.prompt
    assert mirror.correct.gold_answer == pair.corrupted.answer


def test_a_false_root_follows_from_the_equation_but_not_with_its_condition():
    pair = synth.Generator(error_type="false_root_kept")[0]
    assert " or " in pair.corrupted.answer and pair.correct.answer in pair.corrupted.answer
    assert pair.corrupted.formal.checks[-1] == "equivalent"


def test_swapping_attributes_takes_out_stacked_negations():
    sayings = [Saying(own, all) for own in ((-1, -2), (-2, -3), (4, -5))]
    swapped = to_swap(sayings)
    assert swapped and swapped <= {1, 2, 3}
    assert all(any((own > 0) != (abs(own) in swapped) for own in s.literals) for s in sayings)


@pytest.mark.parametrize("domain", ["logic", "ordering"])
def test_twins_frame_the_wrong_step_alike(domain):
    told = re.compile(r"We are told that|According to|Recall that|We know that")
    for pair in synth.Generator(domain=domain, voice="plain")[:30]:
        error = pair.corrupted.first_error
        right, wrong = (own.completions[error] for own in (pair.correct, pair.corrupted))
        rules = {own.step_rule[error] for own in (pair.correct, pair.corrupted)}
        sources = {len(own.formal.cited(error)) for own in (pair.correct, pair.corrupted)}
        if len(rules) == len(sources) == 1 and error < len(pair.correct.completions) - 1:
            assert told.findall(right) == told.findall(wrong)
