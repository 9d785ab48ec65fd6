"""Exact real numbers, against mpmath."""

from random import Random

import pytest

from synth.formulas.comparing import approximate_value
from synth.formulas.grammar import parse
from synth.formulas.reals import formula_of, latex, real_value

LEAVES = ["2", "7", r"\frac{3}{4}", r"\sqrt{2}", r"\sqrt{12}", r"\sqrt{15}", r"\sin(75^\circ)"]
FORMS = [
    "({} + {})",
    "({} - {})",
    r"({} \times {})",
    r"\frac{{{}}}{{{}}}",
    r"({}^2 + \pi {})",
]


def drawn(rng, depth):
    if not depth:
        return f"({rng.choice(LEAVES)})"
    return f"({rng.choice(FORMS).format(drawn(rng, depth - 1), drawn(rng, depth - 1))})"


def test_values_signs_and_printed_forms_agree_with_high_precision():
    rng, checked = Random(0), 0
    for _ in range(40):
        formula = parse(drawn(rng, 2))
        if (value := real_value(formula)) is not None:
            printed = parse(latex(formula_of(value)))
            near = float(approximate_value(formula, 200))
            assert real_value(printed) == value
            assert float(approximate_value(printed, 200)) == pytest.approx(near, abs=1e-12)
            assert value == 0 or (value > 0) == (near > 0)
            checked += 1
    assert checked > 25


@pytest.mark.parametrize("name", ["sin", "cos", "tan", "sec"])
def test_trigonometric_values(name):
    for angle in range(-180, 361, 15):
        formula = parse(rf"\{name}({angle}^\circ)")
        if name in ("tan", "sec") and angle % 180 == 90:
            assert real_value(formula) is None
        else:
            value = approximate_value(formula_of(real_value(formula)), 100)
            assert float(value) == pytest.approx(float(approximate_value(formula, 100)), abs=1e-12)


@pytest.mark.parametrize(
    "text",
    [r"\sqrt{-4}", r"\sqrt{1 + \sqrt{2}}", r"\frac{1}{1 + \pi}", r"\sin(20^\circ)", r"\pi^{999}"],
)
def test_what_is_no_such_number_is_unknown(text):
    assert real_value(parse(text)) is None
