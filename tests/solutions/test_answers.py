"""Finding answers and steps in a model's text, and comparing answers."""

from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest

from synth.rewards import compute_score
from synth.solutions.answers import final_answer, same_answer, split_steps, values
from synth.solutions.answers.choices import with_its_option
from synth.solutions.answers.comparing import leaders
from synth.solutions.answers.finding import stated_answer

# On each line, the first answer is the same as each of the others.
SAME = r"""
1000 | $1,000.00 | 1{,}000 | 1,\!000 | 1 000 | 10^3 | 1e3 | 1 thousand | \$1000 | $1000$ | 01000
3.5 | 3 and a half
3.5 | 3 1/2 | 3\frac{1}{2} | 3½ | 7/2 | \dfrac72 | 3.50 | x = 3.5 | 3\frac12 \text{ cups}
-3.5 | -3 1/2 | −3.5 | -$3.50 | $-3.50 | -3.5°C | \frac{-7}{2}
1/3 | 1 in 3
1/3 | 0.\overline{3} | 0.\bar3 | 0.3333333333333333 | 1 out of 3 | x = \frac13 \approx 0.33 | 1:3
0.00001 | 1e-05 | 10^{-5} | 1 \times 10^{-5} | \frac{1}{100,000} | 1E-5 | 10⁻⁵
25% | 0.25 | 25 | 25\% | 25 percent | \frac14 | 25\text{\%}
2 hours | 2 | 120 minutes | 2 h | 2\text{ hrs} | two hours | 2\,\mathrm{h} | t = 2
150 minutes | 2 hours 30 minutes | 2 hours and 30 minutes | 2.5 hours
$5 | 5 dollars | 500 cents | 5 | 5$ | $5 per hour | $5/day | 5 USD | five
20 square feet | 20 ft^2 | 20\text{ ft}^2 | 20 sq ft | 20 ft² | 20
60 mph | 60 miles per hour | 60 mi/h | 60
5 m | 500 cm | 5\text{m} | 5m | 5 metres | 500cm
30^\circ | 30 | 30 degrees | 30° | \frac{\pi}{6} | \theta = 30 | 30^{\circ}
-7°C | -7 degrees Celsius | -7^\circ\text{C} | -7 degrees
1.5 million | 1,500,000 | $1.5 million | 1.5 \times 10^6
14 \text{ right triangles} | 14 | 14 triangles | fourteen
6 | 6th | 6^{\text{th}} | 2 + 4 = 6 | 3! | \binom{4}{2} | \sqrt{36} | \sqrt2\sqrt{18} | \{6\} | (6)
0 | \sin\pi | -0 | 0.0
101_3 | 101_{3} | 101 | 101₃ | 101 (base 3) | 101_{\text{3}}
\frac{1}{2^{70}} | 2^{-70} | 4^{-35} | \frac{1}{1180591620717411303424}
6\sqrt{5} | 6\sqrt(5) | 6√5 | \sqrt{180} | 6*sqrt(5) | 6\sqrt5 \text{ cm} | \frac{30}{\sqrt5}
1+3i | 3i + 1 | 1 + 3\mathrm{i} | i(3-i)
x^2-1 | (x-1)(x+1) | x**2 - 1 | x² - 1 | f(x) = x^2 - 1 | y = x^2 - 1 | -1 + x^{2}
\sin 2x | 2\sin x\cos x | \sin(2x)
xy | yx | x \cdot y
y = 2x + 1 | 2x - y + 1 = 0 | 2y = 4x + 2 | 2x + 1 | 1 + 2x = y
2, 9 | 9, 2 | 2 or 9 | 9 and 2 | \{9,2\} | x = 2 \text{ or } x = 9 | x_1 = 9, x_2 = 2 | $2$ and $9$
1 \pm \sqrt2 | 1 - \sqrt2, 1 + \sqrt2 | x = \frac{2 ± \sqrt8}{2} | \{1 \pm \sqrt2\}
1200.5 | 1200,5 | 1.200,50 | 1 200,5 | x = 1200,5 | 1.200,50 €
12.5 | 12,5 | 12,50 € | 12,5 kg | 12,5% | 12{,}5 | 12,5 m² | x_1 = 12,5 | EUR 12,50 | R$ 12,50
-1/8 | -0,125 | -0{,}125
12 | 12,00
[1.5, 2.5] | [1,5; 2,5]
x > 2.5 | x > 2,5
1250000 | 1.250.000
12,5 | 5, 12
330,90 | 90, 330
45,135 | 45135 | 135, 45
45^\circ, 135^\circ | 135, 45
(2,9) | \left( 2, 9 \right) | x = 2, y = 9 | y = 9 and x = 2 | (x, y) = (2, 9) | 2, 9 | 2 < x < 9
(4,112) | (4, 112)
[3,\infty) | t \geq 3 | 3 ≤ t | t >= 3 | t \in [3, +\infty) | \{t \mid t \ge 3\} | [3, inf)
(1,2] | 1 < x \le 2 | 2 \ge x > 1 | x > 1 and x <= 2
(-\infty,2) \cup (2,\infty) | x \neq 2 | x > 2 or x < 2 | (2, ∞) U (-∞, 2)
(-\infty,\infty) | \mathbb{R} | \text{all real numbers}
x + y > 1 | 2 < 2x + 2y
\begin{pmatrix} 1/2 \\ 3 \end{pmatrix} | \begin{bmatrix}0.5\\3\end{bmatrix} | (0.5, 3)
\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} | [[1, 2], [3, 4]]
C | (C) | \text{(C)} | c | C) copper | \text{C: copper} | \textbf{(C) } 42 | Option C | C. copper
\text{A, C} | C and A | (A), (C)
the geranium | \text{Geranium} | "geranium".
True | \text{true} | Yes
\emptyset | \text{no solution} | \{\}
\text{4:30 p.m.} | 4:30 \text{ PM} | 4:30pm | 16:30 | 4:30
3:5 | 3 : 5 | 3 to 5 | \frac35
"""
# On each line, the first answer differs from each of the others.
DIFFERENT = r"""
101_3 | 101_2 | 10 | 102_3
\frac{1}{2^{70}} | \frac{1}{2^{71}} | 0
\frac{1}{40!} | \frac{1}{42!}
\frac{5^{300}+1}{7\cdot 5^{301}} | \frac{1}{7\cdot 5^{301}} | \frac1{35}
10^{400} | 10^{400} + 1 | 10^{401}
1 | 1 + \sqrt2 \cdot 10^{-90} | 1.0000000000000001 | -1 | 1 or 2 | \pm 1 | x > 1 | 100 | not 1
0 | 5x+7y+11=0 | e^{-200} | \emptyset
2x+3h | 2x+3 | 2x+3m | 2x + 3H
3 | 3h | 3x | 3\pi | 3 pi | 3 million | 3 squared | 3 or more | 3 fifths | 3i | 3! | 3 xy | 2x = 6
15 | 3(12)
12,5 | 125 | 12 | 5.12
1,250 | 1.25
-1,0 | -1
2,5 | 2,05 | 2,50
125 | 0{,}125 | 0,125
(1,2) | 1.2
3.000 | 3000
2 hours | 2 minutes | 2 km | 2 apples | $2 | 120
5 apples | 5 oranges
5 cats and 3 dogs | 3 cats and 5 dogs
5 N | 5 J | 5 n
$5 | €5 | 5 cents
20 feet | 20 square feet | 20 feet per second
7°C | 7°F | -7°C
25% | 0.25% | 2.5 | 2500
1/3 | 0.33 | 0.333333 | 3
\pi | 3.14 | 3.14159265
x = 3 | y = 3 | x = -3 | x \ge 3
x | |x| | \sqrt{x^2} | X | y
y = 2x + 1 | y = 2x - 1 | x = 2y + 1 | y > 2x + 1
x + y > 1 | x + y < 1 | x + y \ge 1
(2,9) | (9,2) | [2,9] | (2,9] | \{2,9\} | 9, 2 | x = 9, y = 2 | (2,9,0)
x = 2, y = 9 | x = 9, y = 2 | 9, 2
2, 9 | 2 | 2, 9, 9 | 29 | 2.9
[3,\infty) | t > 3 | t \le 3 | 3
\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} | \begin{pmatrix} 1 & 3 \\ 2 & 4 \end{pmatrix}
\begin{pmatrix} 1 & 2 \end{pmatrix} | \begin{pmatrix} 1 \\ 2 \end{pmatrix}
C | B | (B) copper | C or D | (C) and (D) | (C), (D) | copper
C) copper | B) copper
no | on | not
1:15 | 2:30
4:30 p.m. | 4:30 a.m.
\infty | -\infty
"""


def pairs(table):
    lines = [line.split(" | ") for line in table.strip().splitlines()]
    return [(first, other) for first, *others in lines for other in others]


def test_answers_that_are_the_same():
    assert [own for own in pairs(SAME) if not (same_answer(*own) and same_answer(*own[::-1]))] == []


def test_answers_that_differ():
    assert [own for own in pairs(DIFFERENT) if same_answer(*own) or same_answer(*own[::-1])] == []


def test_the_work_is_bounded_on_any_thread():
    huge = ["9^{9^{9^9}}", "(10^9)!", "e^{e^{e^{99}}}", "(x+y)^{99999}", "(" * 900, "7" * 10**5]
    huge += ["{" * 150 + "1" + "}" * 150, "A: " * 300, r"\pm" * 300, "1/0", "9$hours%"]
    with ThreadPoolExecutor(2) as pool:
        assert not any(pool.map(same_answer, huge, ["2"] * len(huge)))
        assert all(pool.map(same_answer, huge, huge))


def test_a_vote_does_not_depend_on_order():
    for order in permutations(["2 hours", "2", "2 minutes", "120 min", "2 hours"]):
        found = dict(zip(order, leaders(order), strict=True))
        assert found == dict.fromkeys(order, "2 hours") | {"2 minutes": "2 minutes"}


def test_a_vote_compares_few_pairs_of_formulas(monkeypatch):
    compared, same = [], values.same
    monkeypatch.setattr(values, "same", lambda *own: compared.append(own) or same(*own))
    answers = [own % n for n in range(2, 40) for own in (r"\frac{\sqrt{%d}}{7}", r"\sqrt{%d/49}")]
    assert len({*leaders(answers)}) == 38 and 0 < len(compared) <= len(answers)


@pytest.mark.parametrize(
    "options", ["(A) glass (B) wood (C) copper", "\nA. glass\nB. wood\nC. copper"]
)
@pytest.mark.parametrize("gold", ["C", "copper"])
def test_a_choice_is_its_letter_or_its_option(gold, options):
    expected = with_its_option(gold, f"Which conducts best? {options}")
    marks = [same_answer(expected, own) for own in ("C", "Copper", "C) copper", "B", "wood")]
    assert marks == [True, True, True, False, False]


FOUND = {
    "Final answer: #### 42": "42",
    "That leaves Noor with #### 42 beads in 3 boxes.": "42 beads",
    "#### 42\n\nQuestion: Ivo has 2 cups. How many?\nAnswer: 2 + 5 = 7\n#### 7": "42",
    "Question: How many?\nAnswer: 42\n\nQ: And now?\nA: 7": "42",
    "#### 31\nThat agrees with my estimate.": "31",
    "#### 1. Add\nWe add 2 and": None,
    "The answer is 42, counting every box.": "42",
    "The answer is\n\\[\n42\n\\]": "42",
    "### Final Answer\n**42**": "42",
    "**Answer:** She has 42 beads.": "42 beads",
    "Answer: First we add up all of the beads. That is 40 + 2 = 42. So she has 42 beads.": "42",
    '{"answer": "42"}': "42",
    "<answer>\n42\n</answer>": "42",
    r"She has $\boxed {42}$.": "42",
    r"So $\boxed 2$. Put it in \boxed{}.": "2",
    r"\boxed{\boxed{\{1\}}}": r"\{1\}",
    r"So x is \boxed{2} or \boxed{9}.": "2 or 9",
    r"So $x = \boxed{2}$ and $y = \boxed{9}$.": "x = 2, y = 9",
    r"It takes \boxed{2} minutes.": "2 minutes",
    r"First \boxed{2}, and then we get \boxed{9}.": "9",
    r"\boxed{\sqrt2}. The answer is approximately 1.41. The answer is correct.": r"\sqrt2",
    r"\boxed{17}. No, the answer is 42.": "42",
    "We want \\boxed{\\rho L / S}.\n\n**Answer: C**": "C",
    "The answer is C because metals conduct.": "C",
    "The answer is 10 (ten).": "10",
    "The answer is 3 out of 4.": "3 out of 4",
    "The answer is not 10.": None,
    "The answer is 10.<|im_end|>\n<|im_start|>user\nThe answer is 3.": "10",
    "<|endoftext|>#### 10</s>": "10",
    r"Perhaps the answer is 31. No. So \boxed{3": None,
    "90 * 6 = $540.\n\nTherefore, Mr. Roy earned $540 in 2 days.": "$540",
    "So she has 31 pens and": None,
    "So we need 3 more numbers.": None,
    "It makes #### $10,000/day from these visits.": "$10,000/day",
    "He saw #### 3 30-minute episodes.": "3",
    "The answer is 12 in base 5.": "12 in base 5",
    "She has #### 5 more pens than Jo.": "5 more pens",
    "\x1b[32m<b>The\xa0answer is 31.</b>\x1b[0m": "31",
    "42": "42",
}
THOUGHTS = [
    ("<think>", "</think>"),
    ("<Thinking>", "</Thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]


def test_the_answer_is_the_one_that_a_reader_would_take():
    assert {text: final_answer(text) for text in FOUND} == FOUND
    assert stated_answer("So she has 9 eggs.") is None


@pytest.mark.parametrize(("opens", "closes"), THOUGHTS)
def test_a_thought_gives_no_answer_and_earns_no_reward(opens, closes):
    thought = r"Maybe \boxed{1}."
    for text, answer in {
        f"{opens}{thought}": None,
        f"{thought}{opens}But": None,
        f"{opens}{thought}{closes}": None,
        f"{opens}{thought}{closes}The answer is 2.": "2",
        f"{thought}{closes}The answer is 2.": "2",
        f"{opens}Hmm.{closes}{thought}": "1",
    }.items():
        assert final_answer(text) == answer
        assert compute_score("prm-synth/critic", text, "1") == (answer == "1")
    assert split_steps(f"{opens}\nHmm.\n{closes}\nOne.\nTwo.") == ("One.", "Two.")
    assert split_steps(f"{opens}\nOne.\n{closes}\n\nSo 2.") == ("One.", "So 2.")


@pytest.mark.parametrize(
    ("gap", "steps"),
    [
        ("\n", ["Multiply:\n\\[\n3 \\times 14 = 42\n\\]", "So 42."]),
        ("\n", ["We get\n\\begin{align*}\na &= 1 \\\\\nb &= 2\n\\end{align*}", "So 3."]),
        ("\n", ["Step 1:\nAdd 2.", "2.\nHalve it."]),
        ("\n\n", ["### Step 1\n\nAdd them:\n\n$$\n25 + 6\n\n= 31\n$$\n\n---", "So 31."]),
        ("\n\n", ["**Step 1: Add**\n\nIt is 3.", "#### Step 2\n\n\\[ 3 + 1 = 4 \\]", "So 4."]),
        ("\n\n", ["$$x = 1$$\n\nThat is given.", "So 2.\n\n## End"]),
        (" ", ["Mr. Okoro has $2.", "Dr. J. Lind, e.g. Ann, gives $6.", "So it is B.", "Done."]),
        (" ", ["1. Add 2 and 3.", "2. Double it.", r"We get $n! \cdot 2. A$ in all."]),
    ],
)
def test_a_formula_a_title_or_an_abbreviation_is_no_step(gap, steps):
    assert split_steps(gap.join(steps)) == tuple(steps)


def test_an_answer_that_reads_two_ways_joins_no_two_votes():
    assert leaders(["2,5", "2.5", "5,2", "2.5"]) == ["2,5", "2.5", "2,5", "2.5"]
