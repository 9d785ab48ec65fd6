"""The check `exact`, its theorems, and the text check `results`."""

import pytest
import sympy

from synth.formulas.tree import Unknown
from synth.verifiers.chains import judge_chain
from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.results import boxes, disagreement
from synth.verifiers.rows import Stored
from synth.verifiers.theorems import instance

AREA = "(= x (* pi r r))"


def verdict(premise, claim, text="$6$, $15$, $36\\pi$, $12\\pi$, $3\\sqrt{2}$", check="exact"):
    formal = Formal(
        declarations="(declare-const r Real)(declare-const x Real)",
        background=[],
        premises=["(= r 6.0)", premise],
        claims=[f"(= x {claim})"],
        goal="x",
        checks=[check],
        uses_premises=[[0, 1]],
        uses_steps=[[]],
        text_check="results",
    )
    (own,) = judge_chain(Stored("", [text], None, formal))
    return own.reason or own.status


@pytest.mark.parametrize(
    ("premise", "claim", "expected"),
    [
        (AREA, "(* 36.0 pi)", "valid"),
        (AREA, "(* 12.0 pi)", "contradicted"),
        ("(= x (binom r 2.0))", "15.0", "valid"),
        ("(= x (binom r 2.0))", "6.0", "contradicted"),
        ("(= x (* r (sin_degrees 45.0)))", "(* 3.0 (sqrt 2.0))", "valid"),
        ("(= (- (* 2.0 x) r) 24.0)", "15.0", "valid"),
        ("(and (= (* x x) (* r r)) (> x 0.0))", "6.0", "valid"),
        ("(= (* x x) (* r r))", "6.0", "unsupported"),
        # No instance can be made of a theorem whose argument is still unknown, or too large.
        ("(= (factorial x) 720.0)", "6.0", "undecided"),
        ("(= x (totient 99999999999.0))", "6.0", "undecided"),
        ("(= x (factorial (pow 99.0 99.0)))", "6.0", "undecided"),
        ("(< x (factorial 3000.0))", "6.0", "undecided"),
        ("(= x (binom r))", "6.0", "undecided"),
        ("(= x (/ r 0.0))", "6.0", "unsupported"),
    ],
)
def test_verdicts(premise, claim, expected):
    assert verdict(premise, claim) == expected


def test_theorems_need_the_check_exact():
    with pytest.raises(Rejected, match="'binom', which is not an allowed operator"):
        verdict("(= x (binom r 2.0))", "15.0", check="follows")


def test_a_true_claim_gets_no_verdict_from_a_text_that_says_something_else():
    assert verdict(AREA, "(* 36.0 pi)", r"The area is $\pi \cdot 6^2 = 12\pi$.") == "text"


@pytest.mark.parametrize(
    ("maths", "is_true"),
    [
        (r"\sqrt{12} = 2\sqrt{3}", True),
        (r"\sqrt{12} = 3\sqrt{2}", False),
        (r"\sqrt{2} > \frac{3}{2}", False),
        (r"3 \times 180 = 540^\circ", True),
        (r"\cos(60^\circ) = \frac{\sqrt{3}}{2}", False),
        (r"x \equiv 3 - 40 = -37 \equiv 5 \pmod{7}", True),
        (r"x \equiv 3 - 40 = -37 \equiv 2 \pmod{7}", False),
        (r"(2 + i)^2 = 3 + 4i", True),
        (r"(2 + i)^2 = 5 + 4i", False),
        (r"\left\lfloor \frac{17}{5} \right\rfloor = 4", False),
        (r"221_5 = 37", False),
    ],
)
def test_what_a_sound_step_shows_must_be_true(maths, is_true):
    assert (disagreement(rf"So \({maths}\).", "true", True) is None) == is_true


def test_the_boxed_value_must_be_the_answer():
    assert boxes(r"It is \(\boxed{\frac{3}{4}}\).", "3/4")
    assert not boxes(r"Of 12, it is \(\boxed{13}\).", "12")


def test_theorems_on_whole_numbers_agree_with_sympy():
    for n in range(2, 60):
        assert instance("totient", n) == sympy.totient(n)
        assert instance("valuation", n, 2) == sympy.multiplicity(2, n)
        assert instance("factorial_valuation", n, 3) == sympy.multiplicity(3, sympy.factorial(n))
        assert instance("digit_sum", n, 3) == sum(sympy.ntheory.digits(n, 3)[1:])
        assert instance("digit", n, 4, 1) == n // 4 % 4
        assert instance("inverse_mod", n, 61) == sympy.mod_inverse(n, 61)
        assert instance("multiples", 7, n, 100) == 14 - (n - 1) // 7
        assert instance("common_residue", n % 7, 7, n % 9, 9) == n


@pytest.mark.parametrize("use", [("inverse_mod", 2, 4), ("valuation", 0, 2), ("digit_sum", 5, 1)])
def test_a_theorem_has_no_instance_outside_its_hypothesis(use):
    with pytest.raises(Unknown):
        instance(*use)
