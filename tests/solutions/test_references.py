import pytest

from synth.solutions.references import follow_references

PROBLEM = "Ana fills 6 trays with 14 rolls each. She sells 35 and gives away 19. How many are left?"
REFERENCE = (
    "She bakes 6 * 14 = <<6*14=84>>84 rolls.\n"
    "After selling she has 84 - 35 = <<84-35=49>>49.\n"
    "Then 49 - 19 = <<49-19=30>>30 are left.\n#### 30"
)
PLAN, BAKES = "Let us go step by step.", r"She bakes \(14 \times 6 = 84\) rolls."
RIGHT = [PLAN, BAKES, "84 - 35 = 49 stay.", "So 49 - 19 = 30 are left. The answer is 30."]
ADDS = [PLAN, BAKES, "84 + 35 = 119 stay.", "So 119 - 19 = 100 are left. The answer is 100."]
OTHER_ROUTE = [BAKES, "She loses 35 + 19 = 54.", "So 84 - 54 = 30 are left. The answer is 30."]


def labels(steps, right_answer=None, references=(REFERENCE,), problem=PROBLEM, **options):
    return follow_references(problem, steps, references, right_answer, **options)


@pytest.mark.parametrize("right_answer", [False, None])
def test_the_wrong_operation_on_the_references_operands_is_the_first_error(right_answer):
    assert labels(ADDS, right_answer) == [True, True, False, None]


def test_false_arithmetic_after_steps_that_retrace_a_reference_is_the_first_error():
    steps = [BAKES, "84 - 35 = 59 stay.", "So 59 - 19 = 40 are left. The answer is 40."]
    assert labels(steps) == [True, False, None]


def test_a_right_solution_that_stays_on_a_reference_is_all_true():
    assert labels(RIGHT, True) == [True] * 4


@pytest.mark.parametrize("sure_only", [True, False])
def test_another_route_to_the_right_answer_is_no_error(sure_only):
    assert labels(OTHER_ROUTE, sure_only=sure_only) == [None] * 3


def test_another_route_is_not_blamed_for_a_later_error():
    steps = [*OTHER_ROUTE[:2], "So 84 + 54 = 138 are left. The answer is 138."]
    assert labels(steps) == [None] * 3
    assert labels(steps, references=[REFERENCE, "\n".join(OTHER_ROUTE)]) == [True, True, False]


def test_a_value_that_the_answer_does_not_rest_on_is_not_blamed():
    steps = [BAKES, "Note that 84 + 35 = 119.", "So 84 - 19 = 65 are left. The answer is 65."]
    assert labels(steps) == [None] * 3


def test_an_error_that_an_earlier_equation_may_hold_is_only_a_guess():
    steps = ["Let x be what stays, so x - 35 = 6 * 14.", *ADDS[1:]]
    assert labels(steps) == [None] * 4
    assert labels(steps, sure_only=False) == [True, True, False, None]


@pytest.mark.parametrize(
    "steps", [["The answer is 30."], [BAKES, "84 - 19 = 49 stay.", RIGHT[-1]], []]
)
def test_a_right_answer_without_sound_working_gets_no_label(steps):
    assert labels(steps, True) == [None] * len(steps)


def test_a_right_answer_in_competition_mathematics_gets_no_label():
    assert labels(RIGHT, True, problem=PROBLEM + r" Call it \(n\).") == [None] * 4


@pytest.mark.parametrize("references", [[], [""], ["30"], ["\n\n".join(RIGHT)], ["1 + " * 9999]])
def test_without_another_worked_solution_there_is_no_label(references):
    assert labels(RIGHT, True, references) == [None] * 4


@pytest.mark.parametrize(
    ("worked", "written"),
    [
        ("6 * 2.5 = 15", "6 * 2,5 = 15"),
        ("6 * 2,5 = 15", "6 * 2.5 = 15"),
        ("6 * 500 = 3000", "6 * 500 = 3.000"),
    ],
)
def test_a_number_in_another_notation_does_not_leave_the_reference(worked, written):
    problem = "Ana fills 6 trays of 500 rolls, and sells 7."
    reference = f"She has {worked}.\nThen 7 + 7 = 14.\n#### 14"
    steps = [f"She has {written}.", "Then 7 * 7 = 49. The answer is 49."]
    assert labels(steps, False, [reference], problem, sure_only=False) == [None, None]
