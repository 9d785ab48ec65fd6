"""Pairs from worked solutions: what is rewritten, and what is proved. All rows are invented."""

import json
from collections import Counter
from pathlib import Path

import pytest

from synth.core.chains import Chain, Pair
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.solutions.injection.error_types import ERROR_TYPES, RULES
from synth.solutions.injection.pairs import make_pair
from synth.verifiers.formal import Rejected
from synth.verifiers.rows import check_rows

BAKERY = (
    "A baker fills 14 trays with 6 rolls each and 5 tins with 9 loaves each. She gives away "
    "17 of these. How many rolls and loaves are left?",
    [
        "She bakes 84 rolls because 14 trays x 6 rolls/tray = <<14*6=84>>84 rolls.",
        "She bakes 5 * 9 = <<5*9=45>>45 loaves.",
        "With 84 rolls and 45 loaves, she has 84+45=<<84+45=129>>129 in all.",
        "That leaves 129 - 17 = 112.",
        "So 112 are left.",
    ],
)


def pair_of(row: tuple[str, str], **options: object) -> Pair:
    return make_pair(*row, Config.model_validate(options))


def wrong_chains(row: tuple[str, str], step: int, error_type: str, seeds: int = 12) -> list[Chain]:
    return [
        pair_of(row, seed=seed, error_step=step, error_types=error_type).corrupted
        for seed in range(seeds)
    ]


def wrong_steps(row: tuple[str, str], step: int, error_type: str) -> set[str]:
    return {chain.completions[step] for chain in wrong_chains(row, step, error_type)}


def test_the_correct_chain_is_the_authors_text_without_marks() -> None:
    chain = pair_of(BAKERY).correct
    assert chain.completions == [
        "She bakes 84 rolls because 14 trays x 6 rolls/tray = 84 rolls.",
        "She bakes 5 * 9 = 45 loaves.",
        "With 84 rolls and 45 loaves, she has 84+45=129 in all.",
        "That leaves 129 - 17 = 112.",
        "So 112 are left.",
    ]
    assert chain.step_rule == ["multiply", "multiply", "add", "subtract", "restate"]
    assert set(chain.step_rule) <= set(RULES)
    assert (chain.prompt, chain.answer, chain.labels) == (BAKERY[0], "112", [True] * 5)
    assert (chain.domain, chain.verbalizer, chain.theme) == ("word_problem", "source", "source")


def test_every_mention_of_a_changed_number_is_rewritten() -> None:
    chain = pair_of(BAKERY, error_step=0, error_types="swapped_digits").corrupted
    assert chain.completions == [
        "She bakes 48 rolls because 14 trays x 6 rolls/tray = 48 rolls.",
        "She bakes 5 * 9 = 45 loaves.",
        "With 48 rolls and 45 loaves, she has 48+45=93 in all.",
        "That leaves 93 - 17 = 76.",
        "So 76 are left.",
    ]
    assert chain.step_status == ["error", "unaffected", "propagated", "propagated", "propagated"]
    assert (chain.answer, chain.gold_answer, chain.error_kind) == ("76", "112", "contradicted")


def test_the_formal_column_holds_the_authors_calculations_and_their_spans() -> None:
    chain = pair_of(BAKERY, error_step=0, error_types="swapped_digits").corrupted
    formal = chain.formal
    assert formal.premises == [
        "(= result_0 (* 14.0 6.0))",
        "(= result_1 (* 5.0 9.0))",
        "(= result_2 (+ result_0 result_1))",
        "(= result_3 (- result_2 17.0))",
        "(= stated_4 result_3)",
    ]
    assert (formal.claims[0], formal.claims[-1]) == ("(= result_0 48.0)", "(= stated_4 76.0)")
    assert formal.uses_steps == [[], [], [0, 1], [2], [3]]
    shown = [
        text[slice(*span)] for text, (span,) in zip(chain.completions, formal.spans, strict=True)
    ]
    assert shown == ["48", "45", "93", "76", "76"]
    assert "(= result_0 84.0)" in str(formal.countermodel)
    traced = {"name": "result_3", "expression": "result_2 - 17", "value": "76"}
    assert json.loads(chain.trace)["steps"][3] == [traced]


def test_each_label_says_what_it_rests_on() -> None:
    config = Config(error_step=2, error_types=("swapped_digits",))
    pair = make_pair(*BAKERY, config, "reference", "7/1")
    assert pair.correct.step_evidence == ["reference"] * 5
    assert pair.corrupted.step_evidence == ["reference"] * 2 + ["proof"] * 3
    assert (pair.corrupted.origin, pair.corrupted.source_id) == ("injected", "7/1")


@pytest.mark.parametrize("edit", [("= 45 loaves", "= 54 loaves"), ("5 * 9", "5 * 8")])
def test_verify_notices_an_edited_number(edit) -> None:
    pair = pair_of(BAKERY, error_step=2)
    rows = pair.correct.to_row(), pair.corrupted.to_row()
    for row in rows:
        row["completions"] = [text.replace(*edit) for text in row["completions"]]
    with pytest.raises(Rejected, match="step 1"):
        check_rows(*rows)


def test_each_mention_keeps_its_own_format() -> None:
    row = (
        "Ida rents 3 vans at $415 each and gets $0.50 back. What does she pay?",
        "The vans cost 3*415 = $<<3*415=1245.00>>1,245.00\n"
        "Taking $.50 off $1,245 leaves 1245 - .50 = $1,244.50\n#### 1,244.5",
    )
    found = {(*c.completions, c.answer) for c in wrong_chains(row, 0, "carry_slip", 30)}
    assert found == {
        (
            f"The vans cost 3*415 = $1,2{tens}5.00",
            f"Taking $.50 off $1,2{tens}5 leaves 12{tens}5 - .50 = $1,2{tens}4.50",
            f"12{tens}4.5",
        )
        for tens in (3, 5)
    }


def test_a_step_that_only_repeats_a_wrong_number_is_propagated() -> None:
    row = (
        "Ola has 14 bags of 6 nuts and 5 bags of 9 figs. How many snacks has she?",
        [
            "We count them all.",
            "She has 14 bags.",
            "They hold 14*6 = 84 nuts.",
            "Besides the 84 nuts she has 5*9 = 45 figs.",
            "In all she has 84+45 = 129.",
        ],
    )
    chain = pair_of(row, error_step=2, error_types="swapped_digits").corrupted
    assert chain.completions[3] == "Besides the 48 nuts she has 5*9 = 45 figs."
    assert chain.step_status == ["correct", "correct", "error", "propagated", "propagated"]
    assert chain.step_rule[:2] == ["signpost", "state"]
    assert chain.formal.checks == ["unread"] * 2 + ["follows"] * 3


TRIP = (
    "A bus with 44 seats drives 38 km a day for 3 weeks. How far does it go?",
    "It drives for 3 * 7 = 21 days.\nIt goes 21 * 38 = 798 km.\n#### 798",
)
HAT = (
    "Max has $90. He spends $23 on a hat, then $16 on a book and $12 on a pen. What is left?",
    "After the hat he has 90 - 23 = 67 dollars.\n"
    "In the end he has 67 - 16 - 12 = 39 dollars.\n#### 39",
)


@pytest.mark.parametrize(
    ("row", "step", "error_type", "possible"),
    [
        (HAT, 0, "carry_slip", {f"After the hat he has 90 - 23 = {n} dollars." for n in (57, 77)}),
        (HAT, 0, "swapped_digits", {"After the hat he has 90 - 23 = 76 dollars."}),
        (HAT, 0, "wrong_operation", {"After the hat he has 90 + 23 = 113 dollars."}),
        (HAT, 1, "stale_value", {"In the end he has 90 - 16 - 12 = 62 dollars."}),
        (
            HAT,
            1,
            "omitted_term",
            {"In the end he has 67 - 16 = 51 dollars.", "In the end he has 67 - 12 = 55 dollars."},
        ),
        (TRIP, 0, "wrong_conversion", {"It drives for 3 * 5 = 15 days."}),
        (TRIP, 1, "distractor_used", {"It goes 21 * 44 = 924 km."}),
        (
            TRIP,
            0,
            "neighbouring_product",
            {f"It drives for 3 * 7 = {n} days." for n in (14, 18, 24, 28)},
        ),
    ],
)
def test_an_error_type_makes_only_its_own_errors(
    row: tuple[str, str], step: int, error_type: str, possible: set[str]
) -> None:
    assert wrong_steps(row, step, error_type) <= possible


def test_a_misread_number_is_used_correctly() -> None:
    for chain in wrong_chains(TRIP, 1, "misread_quantity"):
        rate = int(chain.completions[1].split()[4])
        assert rate != 38
        assert chain.completions[1] == f"It goes 21 * {rate} = {21 * rate} km."


def test_a_near_miss_stays_on_the_right_side_of_its_terms() -> None:
    answers = {int(chain.answer) for chain in wrong_chains(HAT, 1, "near_miss", 40)}
    assert len(answers) > 3
    assert all(16 < answer < 67 and answer != 39 for answer in answers)


def test_the_manual_names_every_error_type_and_rule() -> None:
    manual = (Path(__file__).parents[2] / "docs/worked-solutions.md").read_text(encoding="utf-8")
    names = [*[kind.name for kind in ERROR_TYPES], *RULES]
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.slow
def test_stored_rows_verify_and_errors_spread_over_the_calculations() -> None:
    pairs = [pair_of(BAKERY, seed=seed) for seed in range(80)]
    for pair in pairs:
        check_rows(pair.correct.to_row(), pair.corrupted.to_row())
        assert pair.corrupted.answer.isdigit()
        assert pair.corrupted.answer != "112"
    places = Counter(pair.corrupted.first_error for pair in pairs)
    assert sorted(places) == [0, 1, 2, 3]
    assert max(places.values()) <= 30, "a step gains nothing by offering many faults"
    assert len({pair.correct.pair_id for pair in pairs}) == 80
    assert len({pair.correct.problem_key for pair in pairs}) == 1


def test_a_pairs_id_depends_on_neither_spacing_nor_the_file() -> None:
    question, solution = TRIP
    spaced = f" {question.replace(' ', '  ')}\n", solution.replace("\n", " \n") + "\n"
    other = pair_of(spaced, source="rows.csv", question_column="q")
    assert other.corrupted.id == pair_of(TRIP).corrupted.id


def test_the_problem_key_is_the_questions_alone() -> None:
    other_way = (
        TRIP[0].upper().replace(" ", "  "),
        "In a week it goes 7 * 38 = 266 km.\nIt goes 266 * 3 = 798 km.\n#### 798",
    )
    farther = TRIP[0].replace("38", "39"), TRIP[1].replace("38", "39").replace("798", "819")
    keys = [pair_of(row).correct.problem_key for row in (TRIP, other_way, farther)]
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize(
    "ending",
    [
        "\n#### 798\nThe answer is: 798",
        " #### 798",
        "\n#### 798 km",
        "\nA: 798",
        "\nThe answer is $\\boxed{798}$.",
        "\n**Final Answer:** 798 km",
        "\nFinal answer:\n\\[ \\boxed{798} \\]",
        "\nSo it has #### 798 km to go.",
        "\nSo it goes \\(\\boxed{798}\\) km.",
        "\nSo it goes **798** km in all #### 798",
        "\nIt is 798 km. So the answer is #### 798",
    ],
)
def test_any_usual_ending_gives_the_answer_and_is_recomputed(ending: str) -> None:
    text = TRIP[1].removesuffix("\n#### 798") + ending
    pair = pair_of((TRIP[0], text), error_step=1, error_types="distractor_used")
    assert (pair.correct.answer, pair.corrupted.answer) == ("798", "924")
    assert all(step in text for step in pair.correct.completions)
    assert "798" not in "".join(pair.corrupted.completions)


@pytest.mark.parametrize("sign", ["¥", "₹", "₩", "R$", "US$", "Rs. ", "USD "])
def test_any_currency_is_read(sign: str) -> None:
    question = "A stamp costs @120. Rui buys 4 stamps and pays with @1000. What is his change?"
    solution = "They cost 4 * @120 = @480.\nHis change is @1000 - @480 = @520.\n#### @520"
    pair = pair_of((question.replace("@", sign), solution.replace("@", sign)), error_step=0)
    change = int(pair.corrupted.answer)
    wanted = f"His change is @1000 - @{1000 - change} = @{change}."
    assert change != 520 and pair.corrupted.completions[1] == wanted.replace("@", sign)


@pytest.mark.parametrize(
    "options",
    [{"steps": "6:8"}, {"error_step": 5}, {"error_step": "last"}, {"error_types": "omitted_term"}],
)
def test_a_request_is_met_exactly_or_the_row_is_skipped(options: dict[str, object]) -> None:
    with pytest.raises(Redraw, match="no_plausible_error"):
        pair_of(BAKERY, **options)


SOLVING = (
    "If $2x + 3y = 14$ and $y = 34$, what is $x$?",
    "We put \\( y = 34 \\) into the first equation:\n\\[ 2x + 3(34) = 14 \\]\n\n"
    "**Multiply:**\n\\[ 2x + 102 = 14 \\]\n\n"
    "Subtract 102 from both sides:\n\\[ 2x = 14 - 102 = -88 \\]\n\n"
    "Dividing gives \\( x = \\frac{-88}{2} = -44 \\), so \\( \\boxed{-44} \\).",
)


def test_latex_keeps_its_bytes_and_is_recomputed_down_to_the_box() -> None:
    pair = pair_of(SOLVING, error_step=1, error_types="swapped_digits")
    assert "\n\n".join(pair.correct.completions) == SOLVING[1]
    expected = SOLVING[1].replace("102", "120").replace("88", "106").replace("44", "53")
    assert "\n\n".join(pair.corrupted.completions) == expected
    assert (pair.corrupted.domain, pair.corrupted.answer) == ("mathematics", "-53")


@pytest.mark.parametrize(
    ("formula", "error_type", "wrong"),
    [
        ("2x + 17 = 45$, so $2x = 45 - 17", "sign_error", "2x + 17 = 45$, so $2x = 45 + 17"),
        ("3(x + 25) = 3x + 75", "distribution_error", "3(x + 25) = 3x + 25"),
        ("50 - (12 + 9) = 29", "distribution_error", "50 - (12 + 9) = 47"),
        (r"7 + 5 \cdot 4 = 27", "order_of_operations", r"7 + 5 \cdot 4 = 48"),
        ("(3 + 4)^2 = 49", "formula_error", "(3 + 4)^2 = 25"),
        (r"\frac12 + \frac{1}{5} = \frac{7}{10}", "formula_error", r"= \frac{2}{7}"),
        ("(3x)^2 = 9x^2", "formula_error", "(3x)^2 = 3x^2"),
        (r"\frac{1}{2} \cdot 6 \cdot 7 = 21", "formula_error", "= 42$"),
        (r"9 \cdot 100000 = 900000", "miscounted_zeros", ("= 90000$", "= 9000000$")),
        (r"\binom{9}{2} = 36", "formula_error", ("= 28$", "= 45$", "= 72$")),
        (
            r"\frac{18}{45} = \frac{2}{5}",
            "cancelling_error",
            ("{3}{5}", "{1}{5}", "{4}{5}", "{3}{10}"),
        ),
        (r"(-7)(-13) = 91", "sign_error", "(-7)(-13) = -91"),
        (r"100 \equiv 15 \pmod{17}", "near_miss", (" 13 ", " 14 ", " 16 ", " 17 ")),
    ],
)
def test_errors_of_mathematics(formula: str, error_type: str, wrong) -> None:
    row = "Work it out with $x$.", f"We have ${formula}$.\n\nThe rest is known: $\\boxed{{1}}$."
    step = pair_of(row, error_types=error_type).corrupted.completions[0]
    assert any(own in step for own in ([wrong] if isinstance(wrong, str) else wrong))


def test_a_wrong_factorial_lacks_a_factor_or_has_one_more() -> None:
    row = "In how many orders can $4$ books stand?", r"They can stand in $4! = \boxed{24}$ orders."
    assert {pair_of(row, seed=seed).corrupted.answer for seed in range(12)} <= {"6", "12", "120"}


@pytest.mark.parametrize(
    "easy", ["5 x $1 = $5", "2*2=4", "3 + 4 = 7", "40 * 10 = 400", "8 / 2 = 4"]
)
def test_nobody_slips_on_an_easy_sum(easy: str) -> None:
    slips = "near_miss,carry_slip,neighbouring_product,swapped_digits"
    row = f"Ann has {easy.partition('=')[0]}. How many?", f"She has {easy} in all."
    with pytest.raises(Redraw, match="no_plausible_error"):
        pair_of(row, error_types=slips)
