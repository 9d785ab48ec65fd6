"""Real solutions that must be skipped, and errors that must not be carried on."""

from contextlib import suppress
from fractions import Fraction

import pytest
from fuzzing import quick
from hypothesis import given
from hypothesis import strategies as st

from synth.core.config import Config
from synth.core.errors import Redraw
from synth.formulas.links import find_links
from synth.formulas.values import holds
from synth.solutions.injection.givens import read_givens
from synth.solutions.injection.numerals import spelled_numbers
from synth.solutions.injection.pairs import make_pair
from synth.solutions.injection.reading import Reading
from synth.solutions.injection.steps import read_steps
from synth.solutions.injection.trust import trusted_steps
from synth.verifiers.text import calculations

QUESTION = "Ann has 14 boxes of 6 pens and gives away 17. How many are left?"
FIRST = "She has 14*6 = <<14*6=84>>84 pens."
SECOND = "She keeps 84 - 17 = <<84-17=67>>67 pens."


def solution(*steps: str, answer: object = 67) -> str:
    return "\n".join([*steps, f"#### {answer}"])


def skipped(question: str, text: str, **options: object) -> Redraw:
    with pytest.raises(Redraw) as skip:
        make_pair(question, text, Config.model_validate(options))
    return skip.value


def is_carried(question: str, text: str, **options: object) -> bool:
    """Whether any error at the first step reaches the answer. Otherwise both chains end there."""
    for seed in range(6):
        with suppress(Redraw):
            pair = make_pair(question, text, Config(error_step=0, seed=seed, **options))
            if pair.corrupted.complete:
                return True
            for chain in (pair.correct, pair.corrupted):
                assert (len(chain.completions), chain.complete, chain.answer) == (1, False, None)
    return False


@pytest.mark.parametrize(
    ("line", "truths"),
    [
        ("It takes 7 days/week x 3 six-hour shifts = 21 shifts.", ["true"]),
        ("In 2 days: $1,200 / 40 miles/hour = $30/hour", ["true"]),
        ("It is (3 + 5) cm × 2 – 1 = 15 cm", ["true"]),
        ("Total for 3 days = 5(4) = 20", ["true"]),
        ("He has 72 because 12 times 6 equals 72", ["true"]),
        (r"\[\frac{240 \text{ cookies}}{15 \text{ cups}} = 16\]", ["true"]),
        (r"\[\frac{1 \text{ km}}{2 \text{ h}} = \frac{1000 \text{ m}}{2 \text{ h}}\]", []),
        (r"It is equal to $3 \cdot 4 = \boxed{12}$.", ["true"]),
        ("The tip is 20% of $50 = $10", ["true"]),
        ("The rest is 100% - 35% = 65%", ["true"]),
        ("That is 8 / 25 = 32%", ["true"]),
        ("That is 8 / 25 * 100 = 32%", ["true"]),
        ("She has a total of 15kg + 20kg = 36kg", ["false"]),
        ("What remains is 1 - 1/4 = 3/4 of it", ["true"]),
        ("Total = 20 + 25\nTotal = 46", ["false"]),
        ("Girls = 40% of 30 = 0.4 * 30 = 12", ["true"]),
        ("It is 80 miles + 150 miles = #### 230 miles.", ["true"]),
        ("It is 80 + 150 = **240** miles.", ["false"]),
        (r"\[\begin{array}{r} 348 \\ + 275 \\ \hline 613 \end{array}\]", ["false"]),
        ("Each gets 10 / 3 = 3.33", ["open"]),
        ("1 foot = 12 inches", []),
        (r"\begin{align*} (x + 1)^2 &= x^2 + 2x + 1 \\ &= 9 \end{align*}", ["true", "equation"]),
        (
            r"$17 \equiv 3 \pmod{5}$, $\sqrt{8} = 2\sqrt{2}$ and $5! > 10^2$",
            ["false", "true", "true"],
        ),
        ("[asy] x = 2*3 = 7; [/asy]", []),
    ],
)
def test_calculations_are_read_through_their_words(line: str, truths: list[str]) -> None:
    assert [link.truth for link in find_links(line)] == truths


def test_numbers_in_words() -> None:
    text = "Twenty-five ate two dozen, twice; ten, three thirds and someone."
    assert spelled_numbers(text) == [25, 2, 12, 24, 2, 10, 3, 3]


def test_the_verifier_reads_no_equation_from_a_second_factor() -> None:
    assert calculations("35 pages x 2/5 = 14") == []
    assert [*map(holds, calculations("in the box 2/5 = 14"))] == [False]


@pytest.mark.parametrize(
    ("text", "reason", "detail"),
    [
        (" \n", "empty", "solution"),
        (solution(*[FIRST] * 31), "too_large", "31 steps"),
        (solution("She has 14*5 = <<14*6=84>>84.", SECOND), "refuted", "14*5 = 84"),
        (solution("She has <<14*5=84>>84.", SECOND), "refuted", "<<14*5=84>>"),
        (solution(FIRST, "Half is 84 / 2 = 44.", SECOND), "refuted", "step 1"),
        (solution(FIRST, "Wait, that is odd.", SECOND), "doubted", "'Wait'"),
        (solution(f"With 15 boxes: {FIRST}", SECOND), "doubted", "nowhere"),
        (solution("She has 14 + 17 = 31 things.", FIRST, SECOND), "doubted", "leads nowhere"),
        (solution(f"A box costs 6,14. {FIRST}", SECOND), "doubted", "decimal comma"),
        (solution(FIRST, "Since 91 is prime, we go on.", SECOND), "refuted", "step 1"),
        (solution("She has 14 boxes.", "She gives 17."), "no_calculation", "no step"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_skipped_with_its_cause(text: str, reason: str, detail: str) -> None:
    skip = skipped(QUESTION, text)
    assert skip.reason == reason
    assert detail in skip.detail


@pytest.mark.parametrize(
    ("more_question", "later", "can_be"),
    [
        ("", SECOND, True),
        ("", "She keeps 84 - 12 - 5 = 67.", True),
        ("Bo has 84.", "Bo has 84 too. " + SECOND, False),
        ("", "Of eighty-four pens, she keeps 84 - 17 = 67.", False),
        ("", "After the 84th pen, she keeps 84 - 17 = 67.", False),
        ("", "As 84 > 17, she keeps 84 - 17 = 67.", False),
        ("", "That is enough, and she keeps 84 - 17 = 67.", False),
        ("", "That leaves <<84-17=67>>67.", False),
        ("It fills 12.", "She keeps 84 - 7 - 10 = 67.", False),
        ("", r"As $84$ is even, she keeps $84 - 17 = 67$, or $x = 67$.", False),
        ("", r"With $\varphi(84) = 24$, she keeps $84 - 17 = 67$.", False),
    ],
)
def test_an_error_is_carried_only_where_every_use_can_be_rewritten(
    more_question: str, later: str, can_be: bool
) -> None:
    assert is_carried(f"{QUESTION} {more_question}", solution(FIRST, later)) == can_be


def test_a_number_both_given_and_calculated_is_not_changed() -> None:
    question = "Ann has 14 boxes of 6 pens, and Bo has 84 pens. How many have they?"
    text = solution(FIRST, "They have 84 + 84 = 168 pens.", answer=168)
    assert not is_carried(question, text)


def test_a_result_that_equals_common_knowledge_is_not_taken_for_it() -> None:
    question = "Ann reads 3 books and 4 comics a day for 2 weeks. How many does she read?"
    text = solution("That is 3 + 4 = 7 a day.", "She reads 7 * 7 * 2 = 98.", answer=98)
    assert not is_carried(question, text)


@pytest.mark.parametrize(
    "meat",
    ["2 1/2 pounds", "2½ pounds", "two and a half pounds", "2 pounds 8 ounces", "as much again"],
)
def test_a_result_is_not_taken_for_a_number_that_is_stated_in_parts(meat: str) -> None:
    question = f"Ann has 40 ounces of figs, 9 pounds of rice and, of meat, {meat}. How much in all?"
    first = "The figs weigh 40 / 16 = 2.5 pounds."
    text = solution(first, "That is 2.5 + 9 + 2.5 = 14 pounds.", answer=14)
    assert not is_carried(question, text)
    if meat != "as much again":
        assert Fraction(5, 2) in read_givens(question, text).stated


def test_a_half_is_not_changed_where_it_may_stand_for_the_other_half() -> None:
    question = "Ann has $196. She spends half on shoes, and gives $17 of what remains to Bo. Now?"
    shoes = "The shoes cost 196 / 2 = 98."
    silent = solution(shoes, "She ends with 98 - 17 = 81.", answer=81)
    assert not is_carried(question, silent)
    spelt_out = solution(shoes, "She has 196 - 98 = 98.", "She ends with 98 - 17 = 81.", answer=81)
    assert make_pair(question, spelt_out, Config(error_step=2)).corrupted.first_error == 2


def test_a_result_is_linked_when_its_rival_has_been_used() -> None:
    question = "Ann has 48 pens and loses 24. She buys 17. How many has she?"
    text = solution("She keeps 48 - 24 = 24.", "She ends with 24 + 17 = 41.", answer=41)
    pair = make_pair(question, text, Config(error_step=0, error_types=("swapped_digits",)))
    assert pair.corrupted.completions == ["She keeps 48 - 24 = 42.", "She ends with 42 + 17 = 59."]


@pytest.mark.parametrize(
    ("more_question", "later", "answer"),
    [
        ("They go to 7 pupils.", "Each gets 84 / 7 = 12 pens.", 12),  # 48 / 7
        ("She sells 50.", "She keeps 84 - 50 = 34 pens.", 34),  # 48 - 50
        ("She sells 47.", "She keeps 84 - 47 = 37 pens.", 37),  # "1 pens"
        ("", "Of an 84-pen stock she keeps 84 - 17 = 67.", 67),  # "an 48-pen stock"
        ("She only gives if she has over 70.", SECOND, 67),
    ],
)
def test_a_wrong_number_must_suit_the_later_steps(
    more_question: str, later: str, answer: int
) -> None:
    question, text = f"{QUESTION} {more_question}", solution(FIRST, later, answer=answer)
    assert not is_carried(question, text, error_types="swapped_digits")


@pytest.mark.parametrize(
    "first", ["14*6 = 84", "So 14 boxes * 6 pens = 84 pens", "Count the pens. 14*6 = 84"]
)
def test_a_bare_equation_is_never_wrong_while_it_holds(first: str) -> None:
    options = {"error_step": 0, "error_types": "misread_quantity,wrong_operation"}
    assert skipped(QUESTION, solution(first, SECOND), **options).reason == "no_plausible_error"


def test_a_misread_number_is_restated_only_where_that_is_false() -> None:
    def first_steps(first: str) -> list[str]:
        configs = [
            Config(seed=seed, error_step=0, error_types=("misread_quantity",)) for seed in range(15)
        ]
        pairs = [make_pair(QUESTION, solution(first, SECOND), config) for config in configs]
        return [pair.corrupted.completions[0] for pair in pairs]

    for start in ("In 14 boxes there are", "If Ms. Ann, the clerk, has 14 boxes, she has"):
        assert all(step.startswith(start) for step in first_steps(f"{start} 14 * 6 = 84 pens."))
    asserted = [step.split() for step in first_steps("She has 14 boxes, so 14 * 6 = 84 pens.")]
    assert all(words[2] == words[5] for words in asserted)
    assert any(words[2] != "14" for words in asserted)


_PIECES = [*"+-*/x=()%$.,: \n", "<<", ">>", "0", "1", "6", "84", "17", ".5", "٣", "half", " is "]


@quick
@given(st.lists(st.tuples(st.integers(0, 80), st.integers(0, 3), st.sampled_from(_PIECES))))
def test_a_damaged_row_gives_a_pair_or_a_skip(edits: list[tuple[int, int, str]]) -> None:
    text = solution("She has 14*6 = 84 pens.", SECOND)
    for start, length, piece in edits[:3]:
        text = text[:start] + piece + text[start + length :]
    try:
        pair = make_pair(QUESTION, text, Config())
    except Redraw as skip:
        assert skip.detail
    else:
        assert pair.corrupted.answer != pair.correct.answer or not pair.correct.complete
        assert "=84>>" not in "".join(pair.corrupted.completions)


def wrong_texts(question: str, text: str, **options: object) -> set[str]:
    found = set()
    for seed in range(25):
        with suppress(Redraw):
            pair = make_pair(question, text, Config(seed=seed, **options))
            found.add("\n".join(pair.corrupted.completions))
    return found


def test_a_given_is_not_misread_if_a_later_number_rests_on_it_in_silence() -> None:
    question = "A deck has 52 cards. In how many ways can two be drawn?"
    text = r"There are 52 ways to draw one and 51 for the next, so $52 \times 51 = \boxed{2652}$."
    texts = wrong_texts(question, text)
    assert texts
    assert all(r"52 \times" in own for own in texts)


@pytest.mark.parametrize(
    ("question", "text", "changed", "stale"),
    [
        (
            "Solve $9x^2-18x-720=0$.",
            "Dividing $9x^2-18x-720=0$ by $9$ gives $x^2-2x-80 = 0$.\n\nSo it is $\\boxed{10}$.",
            "9x^2-18x-720",
            "x^2-2x-80",
        ),
        (
            "Find the area.",
            "It is $16 \\cdot \\frac{s^2}{28} = \\frac{16s^2}{28} = \\frac{4s^2}{7}$.\n\nDone.",
            r"\frac{16s^2}{28}",
            r"\frac{4s^2}{7}",
        ),
    ],
)
def test_a_later_equation_does_not_return_to_the_right_one(question, text, changed, stale) -> None:
    texts = wrong_texts(question, text)
    assert texts
    assert not [own for own in texts if changed not in own and stale in own]


def test_a_wrong_bound_is_tighter_than_the_right_one() -> None:
    texts = wrong_texts("Solve $x + 38 < 95$.", "From $x + 38 < 95$ we get $x < 57$.\n\nDone.")
    bounds = [int(own.partition("$x < ")[2].partition("$")[0]) for own in texts]
    assert bounds
    assert max(bounds) < 57


def test_a_shape_that_only_the_drawing_shows_is_not_trusted() -> None:
    text = "The hypotenuse is $14 + 29 = 43$.\n\nSo it is $\\boxed{43}$."
    drawing = "[asy]draw((0,0)--(3,4));[/asy]"
    assert skipped(f"Two parts are 14 and 29. Find $x$. {drawing}", text).reason == "doubted"
    assert wrong_texts(f"Two parts are 14 and 29. Find the hypotenuse. {drawing}", text)


def test_nor_is_a_length_that_only_the_drawing_shows() -> None:
    text = "Here $CD = 14$, and $14 + 29 = 43$.\n\nSo it is $\\boxed{43}$."
    problem = "Two sides of $ABCDE$ are 14 and 29{}. Find $x$. [asy]draw((0,0)--(3,4));[/asy]"
    assert skipped(problem.format(""), text).reason == "doubted"
    assert wrong_texts(problem.format(", and $CD$ is 14"), text)


@pytest.mark.parametrize(("bound", "steps"), [("2.3528", 1), ("2.3570", 3), ("2.4", 3)])
def test_nor_are_digits_that_no_calculation_confirms(bound, steps) -> None:
    parts = [
        r"Take $14 \cdot 17 = 238$.",
        rf"Now $k < \sqrt{{50/9}}$, or $k < {bound}$.",
        r"So it is $\boxed{5}$.",
    ]
    assert trusted_steps(Reading("Find $k$ from 14 and 17.", read_steps(parts))) == steps


def test_nothing_is_inferred_from_the_right_value_of_a_misread_number() -> None:
    problem, text = "Find the median of 15 students in 8 rows.", "There are 15 students{}.\n\n"
    end = "Then $14 \\cdot 17 = \\boxed{238}$."
    options = {"error_types": "misread_quantity", "error_step": 0}
    assert wrong_texts(problem, text.format("") + end, **options)
    assert not wrong_texts(problem, text.format(", thus we take student 8") + end, **options)


@pytest.mark.parametrize(
    ("text", "right", "stale"),
    [
        (r"So $0=a(2-5)^2+3=9a+3$. This tells us $a=-\frac13$.", "=9a+3", r"a=-\frac13"),
        ("It ends like $6(27) = 162$ or $62$.", "= 162", "or $62$"),
        (r"Of $5+6-2-2 = 7$ actors, we pick in $7 \cdot 6 = 42$ ways.", "= 7$", r"\cdot 6"),
    ],
)
def test_no_number_stays_that_came_of_the_right_value(text, right, stale) -> None:
    end = "Then $14 \\cdot 17 = \\boxed{238}$."
    texts = wrong_texts("Find it from 5, 6 and 62.", f"{text}\n\n{end}")
    assert texts and not [own for own in texts if right not in own and stale in own]


def test_the_middle_of_a_chain_does_not_change_while_its_end_stays() -> None:
    problem = "The parabola $y^2 = 8x$ and the circle $x^2 + y^2 - 2x - 4y = 0$ intersect."
    text = "Squaring both sides, we get\n\\[x^4 + 12x^3 + 36x^2 = 16y^2 = 128x.\\]"
    texts = wrong_texts(problem, f"Then $x^2 + 6x = 4y.$\n\n{text}\n\nSo $\\boxed{{4}}$.")
    assert texts and all("16y^2" in own for own in texts)


def test_a_number_before_a_calculation_may_be_its_operand_and_not_its_result() -> None:
    text = "12 inches hold $\\frac{12}{2}\\cdot2=12$ arcs.\n\nThen $14 \\cdot 17 = \\boxed{238}$."
    texts = wrong_texts("How many arcs has a foot?", text)
    assert texts and all(own.startswith("12 inches") for own in texts)


def test_a_side_that_two_equations_share_is_no_copy_of_itself() -> None:
    text = "So $0 = 15t^2 - 800t + 10000 = 3t^2 - 160t + 2000$, and $14 \\cdot 17 = \\boxed{238}$."
    assert wrong_texts("Find $t$.", text)


def test_a_misread_number_is_not_also_shown_rightly_in_its_step() -> None:
    point = "Let $A = (a, a^2 - 9a + 25)$ lie on $y = x^2 - 9x + 25$.\n\nSo it is $\\boxed{4}$."
    assert not wrong_texts("Take $y = x^2 - 9x + 25$.", point, error_types="misread_quantity")
    days = "He runs on six days, so he runs 15 * 6 = 90 km.\nSo he runs 90 km."
    texts = wrong_texts("He runs 15 km on each of six days. How far?", days)
    assert texts
    assert all("* 6 =" in own or "/ 6 =" in own for own in texts)


def test_a_sum_of_very_long_decimals_costs_only_itself() -> None:
    long = "0." + "3" * 20
    assert wrong_texts(
        "Find it.", f"So ${long}1 + {long}9 - {long}1 - {long}9 + 0 = 0$, 14*17 = 238."
    )


def test_a_story_in_latex_is_doubted_from_a_number_that_comes_from_nowhere() -> None:
    text = "She has \\(14 \\times 53 = 742\\) pens.\n\nSo it is \\(\\boxed{742}\\)."
    assert skipped("Ann has 14 boxes of 6 pens. How many has she?", text).reason == "doubted"


def test_a_wrong_conversion_is_made_but_never_stated() -> None:
    question, rest = (
        "She walks 3 hours. How many minutes?",
        "walks 3 * 60 = 180 minutes.\nIt is 180.",
    )
    assert wrong_texts(question, f"So she {rest}", error_types="wrong_conversion")
    stated = f"An hour has 60 minutes, so she {rest}"
    assert not wrong_texts(question, stated, error_types="wrong_conversion")


@pytest.mark.parametrize(
    ("text", "right", "stale"),
    [
        (r"So $\frac{33}{30} = \frac{11}{10}$, or $1 \frac{1}{10}$", r"{11}{10}", r"1 \frac"),
        (r"So $27y - 18y = 4$, $9y = 4$, $y = \frac{4}{9}$, $0.\overline{4}$", "9y", "overline"),
        (r"So $b^2 = 6^2 - 3^2 = 27$, and $b = 3\sqrt{3}$", "27", "sqrt"),
    ],
)
def test_the_right_value_does_not_come_back_in_another_form(text, right, stale) -> None:
    texts = wrong_texts("Find $y$.", f"{text}\n\nThen $14 \\cdot 17 = \\boxed{{238}}$.")
    assert texts
    assert not [own for own in texts if right not in own and stale in own]


def test_a_wrapped_line_is_no_step() -> None:
    text = "Take $x$ and $3x +\n\\frac{3}{x}$ as\nknown.\nThen $14 \\cdot 17 = \\boxed{238}$."
    first, _ = make_pair("Find $x$.", text, Config()).correct.completions
    assert first.endswith("known.")


def test_a_fraction_keeps_its_separators() -> None:
    texts = wrong_texts(
        "Find it.", r"It is $\frac{1}{27} \cdot \frac{1}{44^2} = \frac{1}{52,\!272}$."
    )
    assert texts
    assert all(r",\!" in own for own in texts)


def test_a_slip_with_a_huge_denominator_is_left_out() -> None:
    text = r"So $(1 + \frac{1}{997})^{120} \cdot 0 + \frac{1}{3} + \frac{1}{4} = \frac{7}{12}$."
    texts = wrong_texts("Find $x$.", f"{text}\n\nDone.")
    assert texts
    assert all(len(own) < len(text) + 10 for own in texts)


def test_an_error_is_carried_in_the_authors_minus_sign() -> None:
    question = "It is 39 degrees, cools by 93 and warms by 17. How warm is it?"
    text = "First 39 - 93 = -54.\n\nThen -54 + 17 = -37.\n\nThe answer is -37."
    typeset = wrong_texts(question, text.replace("-", "−"))
    assert any("−54" not in own and "answer" in own for own in typeset)
    assert not any("-" in own for own in typeset)


def test_no_noun_is_plural_after_a_one_in_latex() -> None:
    question = "Muffins cost $3.25. Dana buys 8 and pays $29. What is her change?"
    text = r"It is \( 8 \times 3.25 = 26 \) dollars.|The change is \( 29 - 26 = 3 \) dollars."
    texts = wrong_texts(question, text.replace("|", "\n\n"))
    assert texts
    assert not any(r"= 1 \) dollars" in own for own in texts)


def test_no_operand_changes_before_a_result_that_is_unread() -> None:
    question = "A farmer has 360 m of fence for three sides. How long is the largest rectangle?"
    steps = "So 360 - 4x = 0.\nThen x = 90.", "The length is 360 - 2(90) = 180 m.", "So it is 180."
    texts = wrong_texts(question, "\n\n".join(steps))
    assert texts
    assert all("2(90) = 180 m" in own for own in texts if "180 m" in own)
