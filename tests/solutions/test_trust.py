"""Which steps of a real solution ship, and where they part. All rows are invented."""

import pytest

from synth.core.config import Config
from synth.solutions.injection.grouping import groupings
from synth.solutions.injection.pairs import make_pair
from synth.solutions.injection.reading import Reading
from synth.solutions.injection.steps import read_steps
from synth.solutions.injection.trust import trusted_steps

PENS = "Ann has 14 boxes of 6 pens. Bo owns 17 red pens. How many pens have they?"
FIRST = "Ann has 14 * 6 = 84 pens."
LAST = "They have 84 + 17 = 101 pens."


@pytest.mark.parametrize(
    ("steps", "trusted"),
    [
        ([FIRST, LAST], 2),
        ([FIRST, "Bo owns 84 + 17 = 101 red pens."], 1),
        (["Ann packs 14 * 6 = 84 fine pens.", "Ann packs 84 + 17 = 101 fine pens."], 0),
        (["Ann packs 14 * 6 = 84 fine pens.", "Now Ann packs 84 + 17 = 101 fine pens."], 2),
        ([FIRST, "It is 84 + 14 = 98.", "Hers are 98 - 14 = 84.", LAST], 1),
        (["It takes 14 * 6 = 84 days.", "That is 84 hours + 17 hours = 101 hours."], 0),
        (["She gets 14 * 6 = 84 pens a day.", "With 84 pens a week, it is 84 + 17 = 101."], 0),
        ([FIRST, "Each gets 84 / 17 = 5.", "So it is 5."], 1),
        ([FIRST, "In whole pens, each gets 84 / 17 = 5.", "So it is 5."], 3),
        ([FIRST, "Each gets 84 / 16 = 5.25.", "The answer is 5."], 1),
        ([FIRST, "Bo has 17 * 6 - 1 = 101 pens.", LAST], 1),
    ],
    ids=str,
)
def test_a_story_is_trusted_up_to_a_number_that_marks_a_lucky_answer(steps, trusted):
    assert trusted_steps(Reading(f"{PENS} Cy has 16.", read_steps(steps))) == trusted


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
def test_a_plan_is_a_step_only_where_the_author_made_it_one(gap):
    plan, close = "First we count Ann's pens.", "So they have 101."
    text = gap.join([plan, FIRST, LAST, close])
    opening = [f"{plan} {FIRST}"] if gap == " " else [plan, FIRST]
    assert next(groupings(PENS, text, read_steps(text))).texts == [*opening, LAST, close]


def test_steps_that_the_file_has_split_stay_apart():
    steps = ["We count.", FIRST, LAST, "So they have 101."]
    assert make_pair(PENS, steps, Config(error_step=1)).correct.completions == steps


def corrupted(problem, steps, seeds=8, **options):
    configs = (Config(seed=seed, error_step=0, **options) for seed in range(seeds))
    return [make_pair(problem, steps, config).corrupted for config in configs]


def test_an_error_is_carried_as_far_as_it_can_be():
    steps = [FIRST, LAST, "As 101 is enough, they stop.", "So they have 101."]
    for chain in corrupted(PENS, steps):
        assert (chain.step_status, chain.complete) == (["error", "propagated"], False)


def test_a_number_that_is_misread_in_words_is_used_from_then_on():
    for chain in corrupted(PENS, ["Ann has 14 boxes.", FIRST, LAST]):
        boxes = int(chain.completions[0].split()[2])
        assert boxes != 14 and chain.completions[1] == f"Ann has {boxes} * 6 = {boxes * 6} pens."
        assert chain.answer == str(boxes * 6 + 17)


@pytest.mark.parametrize("marker", ["3. ", "Step 3: "])
def test_the_number_of_a_step_does_not_stop_an_error(marker):
    steps = [FIRST, f"{marker}**Add them:** {LAST}"]
    assert all(chain.complete for chain in corrupted(PENS, steps, seeds=3))


@pytest.mark.parametrize(
    "later", ["Now $16 - r = d$ for the radius $r$.", "Thus the circle is as small as $w$."]
)
def test_no_step_follows_that_may_go_on_from_the_right_value_unread(later):
    steps = ["We get $4^2 = 16$ and $r^2 = 87 + 169 = 256$.", later, "Done: $\\boxed{7}$."]
    chains = corrupted("Find $r$ from 87 and 169.", steps, error_types=("carry_slip",))
    assert {len(chain.completions) for chain in chains} == {1}


def test_no_unchanged_step_follows_a_turned_sign():
    steps = ["From $4d + 15c = d$ we get $d = -5c$.", "Next, $20c + b = -4d + b$.", "Done."]
    chains = corrupted("Find $d$.", steps, error_types=("sign_error",))
    assert {len(chain.completions) for chain in chains} == {1}


def test_a_difference_may_be_taken_the_wrong_way_round():
    steps = ["We have $3 - 6 + 7 = 4$.", "Done."]
    chains = corrupted("Find $t$.", steps, error_types=("sign_error",))
    assert {chain.completions[0] for chain in chains} == {"We have $3 - 6 + 7 = 10$."}
