"""The guard for a domain of which only the text is known."""

import re
from collections import Counter
from itertools import product
from random import Random

import edits
import pytest

from synth.domains.wording.prompt_files import load_prompts
from synth.domains.wording.reading import Unfaithful
from synth.domains.wording.text_guard import TextGuard

# Two reasons and a conclusion.
CLAUSES = [
    ("bell 0 rings at 7:00", "bell 1 rings at 9:00", "bell 2 rings at 11:00"),
    ("Ann has 1,200 figs", "Ben has $3.50", "Cy has 1,200 - 4 = 1,196 figs"),
    (r"\(x = 3\)", r"\(f(x, y) = 2\)", r"\(y = \frac{1}{2}\)"),
    ("lamp 3 is not on", "switch 2 is down", "the door is open"),
]
FORMS = [
    "Since {a} and {b}, {c}.",
    "{a} and {b}, so {c}.",
    "{c}, because {a} and {b}.",
    "We know that {a} and {b}. Therefore, {c}.",
    "{a}. Since {b}, {c}.",
    "Recall that {b} and {a}, which means that {c}.",
    "Given that {b} and {a}, we can conclude that {c}.",
]
BACKWARDS = [
    "Since {c} and {b}, {a}.",
    "{c}, so {a} and {b}.",
    "{a} and {b}, because {c}.",
    "{a}, so {b} and {c}.",
    "{a}, so {b}, so {c}.",
    "Since {a}, {c}.",
    "{a} and {b} and {c}.",
    "{a}. {b}. {c}.",
    "{a} or {b}, so {c}.",
    "If {a} and {b}, {c}.",
    "{a} and {b}, but {c}.",
    "{a} and {b}. Then {c}.",
    "We are told that {a} and {b}, so {c}.",
    "{a} and {b}, so by rule 2, {c}.",
    "{a} and {b}, so {c} too.",
    "{a} and {b}, so we need to show that {c}.",
    "{a} and {b}, so {c}?",
]


def passes(original, rewrite):
    try:
        TextGuard().check_step(None, 0, original, rewrite)
    except Unfaithful:
        return False
    return True


def worded(form, clauses):
    text = form.format(**dict(zip("abc", clauses, strict=True)))
    return re.sub(r"(^|\. )[a-z]", lambda start: start[0].upper(), text)


@pytest.mark.parametrize("clauses", CLAUSES)
def test_links_and_order_may_change_but_not_what_follows_from_what(clauses):
    for form, other in product(FORMS, FORMS + BACKWARDS):
        original, rewrite = worded(form, clauses), worded(other, clauses)
        assert passes(original, rewrite) == (other in FORMS), (original, rewrite)


def test_seeded_edits_are_rejected_and_harmless_ones_accepted():
    rng, tried = Random(0), Counter()
    for clauses, form, table in product(CLAUSES, FORMS, ("ordering", "algebra", "quantified")):
        original = worded(form, clauses)
        paraphrase = edits.harmless(original, rng)
        assert passes(original, paraphrase), paraphrase
        for kind, edited in edits.harmful(paraphrase, table, None, rng):
            tried[kind] += 1
            assert not passes(original, edited), (original, edited)
    assert tried.total() > 350 and len(tried) >= 8


@pytest.mark.parametrize(
    ("original", "faithful", "unfaithful"),
    [
        (
            "Ann and Ben are twins, so Ben is 9.",
            "Ben is 9, as Ann and Ben are twins.",
            "Ben are twins and Ann, so Ben is 9.",
        ),
        (
            "Ann is 9, so she is older.",
            "Since Ann is 9, she is older.",
            "She is older, since Ann is 9.",
        ),
        ("Since A = 3, b = 4.", "A = 3, so b = 4.", "Since a = 3, b = 4."),
        ("Since x = 3, y = 4.", "We have x = 3, so y = 4.", "Since x = 3, y = 4.5."),
        ("Since x = 3, 4 < y.", "We have x = 3, so 4 < y.", "Since x = 3, -4 < y."),
        (
            "Since x = 3, bell 2 is late.",
            "Bell 2 is late, as x = 3.",
            "Since x = 3, the next bell 2 is late.",
        ),
        (
            "Since x = 3, we have 4 figs.",
            "We have 4 figs, as x = 3.",
            "Since x = 3, we get 4 figs.",
        ),
        ("Mr. Li is 9, so Bo is 8.", "Bo is 8, since Mr. Li is 9.", "Mr and Li is 9, so Bo is 8."),
        (
            "Ann does not row, so Bo rows.",
            "Bo rows, since Ann doesn't row.",
            "Bo rows, since Ann does row.",
        ),
        (
            "If x = 1, y = 2. Bo is 8. So z = 3.",
            "If x = 1, y = 2. Since Bo is 8, z = 3.",
            "If x = 1, y = 2 and Bo is 8. So z = 3.",
        ),
        (
            "Bo adds 2. Bo doubles x. So x = 8.",
            "Bo adds 2 and Bo doubles x, so x = 8.",
            "Bo doubles x and Bo adds 2, so x = 8.",
        ),
        (
            "Since x = 1, y = 2. So z = 3.",
            "We have x = 1, so y = 2. Thus z = 3.",
            "We have x = 1, so y = 2. Note that z = 3.",
        ),
        (
            "Suppose x = 1. Since y = 2, z = 3.",
            "Suppose x = 1. We know y = 2, so z = 3.",
            "We know x = 1. Since y = 2, z = 3.",
        ),
        (
            "Bo is 8, so by rule 2, Cy is 9.",
            "Since Bo is 8, rule 2 shows that Cy is 9.",
            "Since Bo is 8, Cy is 9.",
        ),
        (
            "Bo is 8 (step 1), so Cy is 9.",
            "Cy is 9, since Bo is 8 (step 1).",
            "Cy is 9 (step 1), since Bo is 8.",
        ),
        (
            "Add 3 to each side: x = 5.",
            "Next, add 3 to each side: x = 5.",
            "Next, add 3 to one side: x = 5.",
        ),
    ],
)
def test_what_a_clause_means_does_not_shift(original, faithful, unfaithful):
    assert passes(original, original) and passes(original, faithful)
    assert not passes(original, unfaithful)


@pytest.mark.parametrize(
    "step",
    [
        "",
        "x = 3",
        "Is x = 3?",
        "Since noon, 3 hours have passed.",
        "Since the last bell, the hand points at 4.",
        "Ann did not win because she cheated.",
        "Ann is tall, and so is Ben.",
        "Ann adds 3, so that x = 5.",
        "Since x = 1, y = 2, z = 3.",
        "Ann is 9, so Bo is 8, so Cy is 7.",
        "Ann is 9, so Ann is 9.",
    ],
)
def test_a_step_that_could_be_misread_is_not_reworded(step):
    assert not passes(step, step)


def test_equations_are_hidden_from_the_model():
    step = r"Since 3 + 4 = 8 and Bo is 9, \(x = 2\)."
    assert TextGuard().locks(step) == {"3 + 4 = 8": "[A]", r"\(x = 2\)": "[B]"}
    assert TextGuard().locks("Box [A] holds 3 + 4 = 8 figs.") == {}


def test_the_prompts_examples_pass():
    sets = load_prompts("common", "reword.jinja").examples["step"]
    for pattern, examples in sets.items():
        for example in examples:
            assert next(own for own in sets if re.search(own, example[0])) == pattern
            original, *rewrites = (text.replace("[A]", "3 + 4 = 7") for text in example)
            assert [text for text in rewrites if not passes(original, text)] == []
