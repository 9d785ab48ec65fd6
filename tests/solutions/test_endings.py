"""Whether a solution ends in the gold answer: yes, no, or in doubt."""

import pytest

from synth.solutions.endings import is_right


@pytest.mark.parametrize(
    ("ending", "mark"),
    [
        ("So 48 + 24 = 72 clips.\nThe answer is \\boxed{}.", None),
        ("The answer is: The amount shared is $48 + $24 = $72.", None),
        ("Final answer:\nIt was shared between them, resulting in a total of $72.", None),
        ("It is 72.\nAnswer: see above", None),
        ("Final answer:\nIt was shared between them, resulting in a total of $35.", False),
        (r"So 72 / 2 = \boxed{36}.", False),
        ("\\boxed{}\n\nThe answer is: 72", True),
    ],
)
def test_an_answer_is_wrong_only_if_it_plainly_is(ending, mark):
    assert is_right(ending, "72") is mark


@pytest.mark.parametrize(
    ("written", "gold"),
    [("72 000", "72000"), ("72 1/2", "72.5"), ("72{,}5", "72.5"), (r"72\,500", "72500")],
)
def test_a_number_after_the_hashes_is_read_to_its_end(written, gold):
    assert is_right(f"#### {written}", gold)
    assert not is_right(f"#### {written}", "72")


@pytest.mark.parametrize(
    ("gold", "answer", "mark"),
    [
        ("12,5", "12.5", True),
        ("12,5", "125", False),
        ("3.000", "3000", None),
        ("3000", "3.000", None),
        ("3.000", "300", False),
        ("1,250", "1.25", None),
        ("1,250", "1250", True),
        ("0.125", "125", False),
        ("-1,0", "-1", None),
        ("12,50", "12,5", None),
        ("1.25", "1{,}250", None),
        ("(1,2)", "1.2", None),
        ("2,05", "2,5", False),
    ],
)
def test_a_gold_answer_with_a_decimal_comma_makes_no_right_answer_wrong(gold, answer, mark):
    assert is_right(rf"So it is \boxed{{{answer}}}.", gold) is mark


@pytest.mark.parametrize(
    ("text", "gold"),
    [
        (r"Thus, the area is $25\pi$.", "25"),
        (r"Therefore, the probability is $\frac{1}{6}$.", "6"),
        ("So the length is 3√2.", "2"),
        ("Therefore, it takes 12 days for 4 workers.", "4"),
        ("So the maximum is 12, reached when x = 3.", "3"),
        ("She has 5 × 4 = 20 apples, and buys 3 more, so 23 in all.", "20"),
        ("The answer is not 5.", "5"),
        ("The answer is 2 thirds.", "2"),
        ("The answer is 2 and a half.", "2"),
        (r"\boxed{20\% \text{ increase}}", r"20\% \text{ decrease}"),
    ],
)
def test_a_number_that_is_only_near_the_end_is_not_the_answer(text, gold):
    assert not is_right(text, gold)


@pytest.mark.parametrize(
    "text", ["She pays 3 * 6 = $18 for the 3 books", "It takes 18 months", "We find x = 18"]
)
def test_a_text_that_plainly_stops_at_the_answer_is_right(text):
    assert is_right(text, "18")


@pytest.mark.parametrize(
    "text",
    [
        "The difference is **−54**.",
        "It is –54 now.",
        "Her balance is -$54.",
        "39 − 93 = −54\nHer balance is −$54.",
        r"\boxed{−\$54}",
        "#### −54",
    ],
)
def test_a_minus_sign_is_kept_however_it_is_set(text):
    assert is_right(text, "-54")
    assert not is_right(text, "54")


def test_a_formula_that_ends_the_text_is_read_whole():
    assert is_right(r"Therefore, the value of $x$ is $\frac{1}{6}$.", "1/6")
    assert is_right(r"It is \(5 \cdot 5\pi = 25\pi\).", r"25\pi")
    assert not is_right(r"It is not $\frac{1}{6}$.", "1/6")


@pytest.mark.parametrize(
    ("answer", "accepted", "wrong"),
    [
        (r"\frac{5}{3}", "1.67", "1.69"),
        ("57.14", "57.142857142857146", "57.3"),
        (r"2.5 \text{ hours}", "150", "140"),
        (r"\$0.75", "75", "70"),
        (r"\frac38 \text{ or } 37.5\%", r"\frac{3}{8}", r"\frac{3}{7}"),
        (r"\ln 2", r"\log(2)", r"\ln 3"),
        ("x^2 + c", "x^2 + C", "x^3 + c"),
        ("12", "B", "13"),
        ("C", "12", "A"),
        (r"\frac{\pi}{2}", "np.pi/2", r"\frac{\pi}{3}"),
    ],
)
def test_an_answer_that_a_marker_might_accept_is_not_called_wrong(answer, accepted, wrong):
    assert is_right(rf"\boxed{{{answer}}}", accepted) is None
    assert is_right(rf"\boxed{{{answer}}}", wrong) is False


def test_a_remark_after_the_box_does_not_make_it_wrong():
    assert is_right("\\boxed{18}\n\nIf she ate 4 eggs, the answer is 16.", "18") is None


@pytest.mark.parametrize("gold", ["12", "15"])
@pytest.mark.parametrize(
    "rest",
    ["Wait, let me recheck. 3 × 5 = 15.", "If you meant with replacement, the answer is 15."],
)
def test_an_answer_that_is_taken_back_is_neither_right_nor_wrong(rest, gold):
    assert is_right(f"So the answer is 12.\n\n{rest}", gold) is None


def test_a_wrong_word_is_wrong():
    assert is_right("The answer is No.", "Yes") is False
