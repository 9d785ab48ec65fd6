import json
from dataclasses import asdict

import pytest

import synth
from synth.rewards import solver_reward, solver_score
from synth.solutions.refuting import prove_steps

STORY = "How much is left?"


def statuses(problem, steps, formal):
    row = {"prompt": problem, "completions": steps, "formal": asdict(formal)}
    return [verdict.status for verdict in synth.judge(row)]


def labels(problem, solution):
    """Steps are parted by a bar. Each label must be proved again from the row."""
    steps = solution.split(" | ")
    proofs = prove_steps(problem, steps)
    expected = [{True: "valid", False: "invalid", None: "unknown"}[own] for own in proofs.labels]
    assert statuses(problem, steps, proofs.formal) == expected
    return proofs.labels


# The last step is wrong as it stands, and right with the second text in place of the first.
@pytest.mark.parametrize(
    ("solution", "wrong", "right"),
    [
        ("He has 3 + 4 = 7 bags. | That is 7 bags * 6 pears = 48 pears.", "48", "42"),
        (r"\[ T = 12 \cdot 7 + 5 \] | \[ = 91 \]", "91", "89"),
        ("Total = 12 * 7 + 5\nTotal = 84 + 6", "+ 6", "+ 5"),
        (r"So \( \frac{18}{45} \) simplifies to \( \frac{3}{5} \).", "{3}", "{2}"),
        (r"$\sqrt{50} = 2\sqrt{5}$", r"2\sqrt{5}", r"5\sqrt{2}"),
        (r"$100 / 7 \approx 18.3$", "18", "14"),
        (r"In complex numbers, $(1 + 2i)^2 = 5 + 4i$.", "5", "-3"),
        (r"$7^3 \equiv 2 \pmod 5$", "equiv 2", "equiv 3"),
        ("Then 63 ÷ 5 = 12 remainder 4.", "4", "3"),
        ("The greatest common divisor of 12 and 18 is 3.", "is 3", "is 6"),
        ("Since 91 is prime, we stop.", "91", "97"),
        ("Thus 38 is divisible by 4.", "38", "36"),
        ("Expanding, $(x + 3)^2 = x^2 + 9$.", "+ 9", "+ 6x + 9"),
        (r"$V = \pi r^2 (2r) = 4 \pi r^3$", "4", "2"),
        ("We have $2x + 17 = 45$. | Subtract 17 from both sides: $2x = 62$.", "62", "28"),
        ("2x + 17 = 45\n2x = 62", "62", "28"),
        ("We have $x^2 - 2 = 0$. | Multiply both sides by 3: $3x^2 = 2$.", "= 2$", "= 6$"),
        ("We have $x^2 - 5x + 6 = 0$. | Solving, $x = 2$ or $x = 4$.", "4", "3"),
        (r"We have $\sqrt{x + 7} = 4$. | So $x = 11$.", "11", "9"),
        ("We have $3(a + b) = 2a + 7$. | Expanding gives $3a + b = 2a + 7$.", "3a + b", "3a + 3b"),
        ("We have $-2x < 6$. | Divide both sides by -2: $x < -3$.", "x < -3", "x > -3"),
        ("So $a = 12$. | So $b = 2$. | Then $a - b = 13 - 2$.", "13", "12"),
        (r"$2^{20} = 1.25 \times 10^6$", "1.25", "1.05"),
        (r"$\arctan(1) = 60^\circ$", "60", "45"),
        (r"$P(\text{sum} = 7) = \frac{6}{36} = \frac{1}{4}$", "{4}", "{6}"),
        ("That is 12.5 * 98 = 1400.", "1400", "1200"),
        ("So 100/3 + 100/9 = 33 + 13.", "13", "11"),
        (r"$P = 230 \times 10 = 3.2$ kW", "3.2", "2.3"),
        ("He has 13 red pens + 9 blue pens = 21 pens.", "21", "22"),
        ("Profit = $500 - $700 = $300 loss", "300", "200"),
        ("Then -3 - 6 + 11 = (-2).", "-2", "2"),
        ("We get $x = 5$. | Since $x = 6$, the side is short.", "6", "5"),
    ],
)
def test_a_false_claim_is_refuted_and_the_true_one_is_not(solution, wrong, right):
    *before, last = solution.split(" | ")
    assert labels(STORY, solution) == [None] * len(before) + [False]
    mended = [*before, last.replace(wrong, right)]
    assert labels(STORY, " | ".join(mended)) == [None] * len(mended)
    stale = prove_steps(STORY, [*before, last]).formal
    assert statuses(STORY, mended, stale)[-1] == "unknown"


@pytest.mark.parametrize(
    "solution",
    [
        "Each gets 10 / 3 = 3.33, so three get 3.33 * 3 = 10.",
        "He needs 17 / 5 = 4 boxes.",
        "That is 8 / 3 = 2.6666666666666665.",
        "To the nearest hundred, 617 * 2 = 1200.",
        "It takes 2 hours + 30 minutes = 150 minutes.",
        "She pays $0.25 * 4 = 100 cents.",
        "It takes 40 minutes * 3 = 2 hours.",
        "The share is 10 / 50 * 100 = 20%, and 100 - 20% = 80%.",
        "He has 3 + 4 = 7 * 2 = 14.",
        "Since 3/4 of her money is equal to $15, she had more.",
        "She leaves at 10 + 5 = 3 pm.",
        "We need a sum of 12. | Try 3: 2 * 3 + 1 = 12, which is false.",
        "It must be 20. | Check: 4 * 4 + 1 = 20. That does not hold, so I made a mistake.",
        "Suppose it is even. Then $2 + 2 = 2 + 3$, a contradiction.",
        "In base 8, 7 + 5 = 14.",
        "Working modulo 7, $5 + 4 = 2$.",
        "We have $2x = 7$. | So $x = 3$, as it is whole.",
        "We have $3n > 10$. | So $n \\ge 4$.",
        "We have $(x - 1)(x + 2) = 0$. | \\[ x - 1 = 0 \\] \\[ x + 2 = 0 \\] | So $x = -2$.",
        "Simplifying, $(x + 1)^2 = x^2 + 5$. | So $x = 2$.",
        "\\[ x + y = 5 \\] \\[ x - y = 1 \\]",
        "Substitute $x = 0$ to get one. | Substitute $x = 1$ to get another.",
        "The sum of 3 and 4 is prime.",
        "Is 5 * 4 = 21? | We go on.",
        "If 3 * 4 = 13, we are done.",
        "A common mistake is to write 1/2 + 1/3 = 2/5.",
        "Tom claims that 3 * 4 = 13.",
        "Option A: 3 + 4 = 8",
        "Assume for contradiction that n is odd. | Then 2 + 2 = 5.",
        "Suppose he buys 5. | Then 5 * 4 <= 18. | So he buys fewer.",
        "For x = 1: | 3(1) + 4 = 19 | This is false.",
        "We have $3x + 4 = 19$. | To solve it, start with x = 1.",
        "We have $3x + 4 = 19$. | So is x = 1?",
        "We get $n = 5$. | Substituting $n = 6$ gives 36.",
        "We get $r = 3$. | We get $h = 4$. | For the second cone, $rh = 3 \\cdot 8$.",
        "Using $\\pi = 22/7$, $49\\pi = 154$.",
        "It turns to 350° + 20° = 10°.",
        "She bought 8 packs of 5 bags * $4 = $160.",
        "The sum of B and C is equal to 2C + C = 120.",
        "It holds 12 x 1 and 1/4 = 15 cups.",
        "6 shrimp / 1 minute = 90 shrimp / x minutes",
        r"$\arctan(1) = 45^\circ$",
        r"$\theta = \frac{\pi}{3} = 60$ degrees",
        r"$\cos\theta = \frac{1}{2}$ | So $\theta = 60^\circ$.",
        r"$365 \times 24 \times 3600 = 3.15 \times 10^7$ s",
        "$q = (250)(4.18)(33) = 34,500$ J",
        "Rounding up to the nearest ten, 23 + 8 = 40.",
        "$2000 (1.06)^3 = 2000 (1.1910) = 2382.03$",
        "$1 - 0.9^{10} = 1 - 0.35$",
        "100/5 + 100/25 + 100/125 = 20 + 4 + 0 = 24",
        "As an estimate, 14 × 14 ≈ 10 × 10.",
        r"$P = 230 \times 10 = 2.3$ kW",
        r"$E = 3.2 \times 10^{-19} \text{ J} = 2 \text{ eV}$",
        "Files = 2 GB / 4 MB = 512",
        "distance = 60 mph × 30 minutes = 30 miles",
        "$4t = 1$ | So $t = 15$ minutes",
        r"We get $P = 900$. | We get $r = 5$. | $P \times r = 900 \times 0.05 = 45$",
        "3 pens + 2 pencils = $12",
        r"$3 \text{ wins} + 2 \text{ draws} = 11$",
        "Pages 10-99 = 90 pages",
        "From 9-5 = 8 hours",
        "Case 1 – 3 × 4 = 12 ways",
        "2024-03-15 - 2024-03-01 = 14 days",
        "Profit = $500 - $700 = $200 loss",
        "NPV = 900 - 1,000 = (100)",
        "Ratio = 2×3 : 5×3 = 6 : 15",
        "Total score = 8 + 9 + 7 = 24/30",
        "The average of 4 + 6 = 5",
        "sin 30° = 1/2",
        "So y = f\u2032(100) = 1/20.",
        "x = 12 cos 35° ≈ 9.83",
        "t = ln 2 / 0.05 ≈ 13.86 years",
        "P(sum = 7) = 1/6",
        r"$$P(\text{sum} = 7) = \frac{6}{36} = \frac{1}{6}$$",
        "n = 3.01 × 10²³ / 6.02 × 10²³ = 0.5 mol",
        "C(10,3) = 10×9×8 / 3×2×1 = 120",
        "√9 + 16 = √25 = 5",
        "2θ = π/3, so θ = 30°.",
        'The statement "2 + 2 = 5" is false.',
        "It is false that 91 is prime.",
        "Earlier I computed 7 × 8 = 54.",
        r"In $\mathbb{Z}_7$, $3 \cdot 5 = 1$.",
        "In Boolean algebra, 1 + 1 = 1.",
        "XOR: 5 ^ 3 = 6",
        "Ones column: 7 + 5 = 2, carry 1.",
        "$y = 2(1) + 3$\n$y = 2(2) + 3$\n$y = 7$",
    ],
)
def test_what_only_looks_false_is_not_refuted(solution):
    assert False not in labels(STORY, solution)


NAMED = 'It can be written as "A - B", where A = (2 * 3) and B = (4 - 9). | A = 2 * 3 = 6.'


@pytest.mark.parametrize(
    ("problem", "solution", "expected"),
    [
        (
            "((2 * 3) - (4 - 9)) =",
            f"{NAMED} | B = -5, so the answer is A - B = 6 + 5 = 11.",
            [True, True, True],
        ),
        ("((2 * 3) - (4 - 9)) =", f"{NAMED} | Then B = 5.", [True, True, False]),
        ("((2 * 3) - (4 - 9)) =", f"{NAMED} | So the answer is 6", [True, True, False]),
        ("What is 7 + 5 * 4?", "First, 5 * 4 = 20. | Then 7 + 20 = 27.", [True, True]),
        # Its arithmetic holds, but is no part of the problem.
        ("What is 7 + 5 * 4?", "First, 7 + 5 = 12. | Then 12 * 4 = 48.", [None, None]),
        ("What is 7 + 5 * 4?", "Products are always odd, and 5 * 4 = 20.", [None]),
        ("Ann has 7 + 5 * 4 pears. How many has Bo?", "First, 5 * 4 = 20.", [None]),
        (
            "Simplify $3(x + 2) - x$.",
            "$3(x + 2) - x = 3x + 6 - x$ | The answer is $2x + 5$.",
            [True, False],
        ),
        (
            "Solve for $x$: $2x + 3 = 11$.",
            r"Subtract 3 from both sides: $2x = 8$. | So $x = 4$. | The answer is $\boxed{4}$.",
            [True, True, True],
        ),
        ("Solve for $x$: $2x + 3 = 11$.", "Add 3 to both sides: $2x = 8$.", [None]),
        ("Solve for $x$: $2x + 3 = 11$.", "We get $2x = 14$.", [False]),
        ("Solve $2x + 3 = 11$.", "Is x = 1? | Is the answer 1?", [None, None]),
        ("Solve $2x + 3 = 11$.", "Let x = 1. | Then 2x + 3 = 5.", [None, None]),
        ("Solve $2x + 3 = 11$.", "Guess x = 1. | 2x = 2 | The answer is 1.", [None, None, False]),
        ("Solve $a^2 - 5a + 6 = 0$.", "Here a = 1, b = -5.", [None]),
        ("Simplify $3(x + 2) - x$.", "So x + 2 = 0. | Then x = -2.", [None, None]),
        ("What is 7 + 5 * 4?", "Let A = 5 * 4. | Now let A = 7 + 20.", [True, None]),
        # It loses a root, which the problem may or may not want.
        ("Solve $x^2 = 9$.", "So $x = 3$.", [None]),
        ("Solve $x^2 = 9$.", "So $x = 3$ or $x = -3$.", [True]),
        ("Solve $5 - x > 2$.", "So $x < 3$.", [True]),
        # Words stand for the sign.
        ("What is 3 - 8?", "3 - 8 is 5.", [None]),
        ("What is 7 + 5 * 4?", "5 * 4 = 20, and 7 + 20 is 27.", [True]),
        ("What is 7 + 5 * 4?", "5 * 4 = 20, so the value of the expression is 20.", [None]),
        ("What is 7 + 5 * 4?", "We perform addition first: 7 + 5 * 4", [None]),
        ("Solve $2x + 3 = 11$.", "2x = 8, so x is 8.", [None]),
        # The value is right, and the form is not.
        ("Express 12/18 in lowest terms.", "The answer is 6/9.", [None]),
        ("Express 12/18 in lowest terms.", "The answer is 2/3.", [True]),
        ("Express 3/8 as a decimal.", "The answer is 3/8.", [None]),
        ("Expand $(x + 3)^2$.", "The answer is $(x + 3)(x + 3)$.", [None]),
        ("Expand $(x + 3)^2$.", "The answer is $x^2 + 6x + 9$.", [True]),
        ("Solve $x^2 - 4x + 4 = 0$.", "Factoring gives $(x - 2)^3 = 0$.", [None]),
        ("Solve 3x ≡ 1 (mod 7).", "3x = 1, so x = 5.", [None]),
        ("If 2 + 3 = 10 and 7 + 2 = 63, what is 9 + 7?", "So 9 + 7 = 144.", [None]),
        ("Simplify $i(2 + i)$.", "$i(2 + i) = 2i - 1$", [None]),
    ],
)
def test_only_a_step_on_a_posed_formula_is_proved(problem, solution, expected):
    assert labels(problem, solution) == expected


@pytest.mark.parametrize(
    "hard", ["$9^{9^{9^9}} = 5$", "Expand: $(a+b+c+1)^{12} = a^{12} + b + c$", "1 + " * 9000, ""]
)
def test_a_step_that_is_too_large_costs_only_itself(hard):
    assert labels(STORY, f"{hard} | 2 * 3 = 7") == [None, False]


def test_the_solver_scores_and_rewards_steps(tmp_path):
    problem, wrong = "Solve $2x + 3 = 11$.", ["So $2x = 8$.", "So $x = 5$."]
    right = [wrong[0], "So $x = 4$."]
    rows = [{"problem": problem, "steps": own, "label": n} for own, n in ((wrong, 1), (right, -1))]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert synth.evaluate(tmp_path / "rows.jsonl", "solver")["f1"] == 100

    texts = ["\n\n".join(wrong), "\n\n".join(right), "", "So $2x = 14$."]
    chats = [[{"role": "assistant", "content": text}] for text in texts]
    asked = [[{"role": "system", "content": "Be brief."}, {"role": "user", "content": problem}]] * 4
    assert solver_reward(asked, chats, trainer_state=None) == [0.5, 1, 0, 0]
    assert solver_reward([problem] * 4, texts) == [0.5, 1, 0, 0]
    assert solver_score("math", texts[3], "4", {"question": problem}) == 0
    assert solver_score("math", texts[3], "4") == 1


@pytest.mark.parametrize(
    ("problem", "step", "label"),
    [
        ("Solve 2x = 5.", "So $x = 2,5$.", None),
        ("Solve 2x = 1.", "So x = 0,5.", None),
        ("Solve 2000x = 5,000.", "So $x = 2,5$.", None),
        (STORY, "5 / 4 = 1,250", None),
        (STORY, "3 * 1000 = 3.000", None),
        (STORY, "1.200 + 300 = 1.500", None),
        (STORY, "3 * 1000 = 4.000", False),
        (STORY, "1,200 + 300 = 1,600", False),
    ],
)
def test_a_step_is_refuted_only_if_it_is_false_with_decimal_commas_too(problem, step, label):
    assert labels(problem, step) == [label]
