from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
import sympy

from synth.formulas.comparing import same
from synth.formulas.grammar import parse
from synth.formulas.numerals import decimal, numerals, read_number
from synth.formulas.printing import ASCII, LATEX, TYPESET, written
from synth.formulas.prose import find_formulas, find_relations
from synth.formulas.shapes import read
from synth.formulas.smt import term
from synth.formulas.symbolic import to_sympy
from synth.formulas.tree import (
    Number,
    Relation,
    Symbol,
    Unknown,
    nodes,
    number,
    operation,
    rewritten,
)
from synth.formulas.values import evaluate, holds

VALUES = {
    "3/4 ÷ 2/5": "15/8",
    "3/4 / 2/5": "15/8",
    "12 / 4 / 3": "1",
    r"\frac{2+4}{2}": "3",
    "3(12)": "36",
    "(2)(3)4": "24",
    "-2^2": "-4",
    "2^10": "1024",
    "2**-1": "1/2",
    "2³ · 3⁻¹": "8/3",
    "5 - -3 * -2": "-1",
    "3 x 4": "12",
    "3x4": "12",
    "2 x (3 + 4)": "14",
    "6 ÷ 1 1/2": "4",
    r"-3\frac12": "-7/2",
    "3½": "7/2",
    r"\dfrac{1}2 + \frac 34": "5/4",
    "($1,200 - $300) / 3": "300",
    r"1{,}200 + 1,\!000 + .5": "4401/2",
    "2(1,000)": "2000",
    r"20\% \times 50": "10",
    r"0.1\overline{6}": "1/6",
    "1e-05": "1/100000",
    "101_2 + 11_{16}": "22",
    r"\sqrt{16} + \sqrt[3]{-8} + √9 + sqrt(4) + \sqrt(1)": "8",
    "8^{2/3}": "4",
    r"\frac{5!}{3!2!} - \binom52 + {4 \choose 2}": "6",
    r"\left|-3\right| - 2|1 - 2|": "1",
    "||1 - 3| - 5|": "3",
    r"\lfloor 7/2 \rfloor \lceil 1/2 \rceil": "3",
    r"\log_28 + \log_{4} 8": "9/2",
    r"\gcd(12, 18) + \text{lcm}(4, 6) + max(1, 2, 3)": "21",
    "17 mod 5": "2",
    "gcd(15, 10)³": "125",
    r"\boxed{2^3 3^2}": "72",
    "(-1)^{10^{100}}": "1",
}
UNKNOWN = [
    *("1/2x", "6 ÷ 2(1+2)", "f(2)", "p(x) + 1", "f^{-1}(2)", "2^3^2", "12/4/3", "e^2x", "√2x"),
    *("(1,234)", "1, 2,345", "gcd(12,345)", "2 3", "x2", "5!!", "2e-1", "[x]", "|2|x|-1|"),
    *(r"2\frac{5}{3}", r"\frac123", r"\sqrt12", r"\pi^23", r"\sin x/2", r"\sin(x)^2", r"\sin 30"),
    *("3 + 4 mod 5", "17 = 2 mod 5", "AB^2", r"\frac{dy}{dx}", "5 cm", "apples", "12 (3 + 9)"),
    *(
        "",
        "(",
        "1 +",
        "(1 = 2) + 3",
        "102_2",
        "9**9**9",
        "__import__('os')",
        "()",
        r"5 \ast 2",
        r"\frac{dA}{dL}",
        r"(-2)\ \$\ 3",
        r"\sin",
        "1+" * 400 + "1",
        "(" * 900,
        "٣",
    ),
]


@pytest.mark.parametrize(("text", "value"), VALUES.items())
def test_a_formula_has_the_value_that_people_mean(text, value):
    assert evaluate(parse(text)) == Fraction(value)
    assert read(text) == _without_spans(parse(text))
    for style in (ASCII, TYPESET, LATEX):
        assert evaluate(parse(written(parse(text), style))) == Fraction(value)


@pytest.mark.parametrize("text", UNKNOWN, ids=lambda text: text[:20])
def test_what_is_ambiguous_or_no_formula_is_unknown(text):
    for reader in (parse, read):
        with pytest.raises(Unknown):
            reader(text)


@pytest.mark.parametrize(
    "text", ["(2 * 32 = 64)", "($98 - $28 = $70)", "(1/4 = x < 3)", r"(3 = 3\le33)"]
)
def test_an_equation_in_brackets_is_read_as_it_is_parsed(text):
    assert read(text) == _without_spans(parse(text)) == read(text[1:-1])


@pytest.mark.parametrize(
    "rest", ["3 + 4 = 7", "2π < 7", "a + 1", "2 mod 5", "1, b = 2", "|2|", "1)"]
)
def test_a_side_that_is_read_apart_is_read_as_in_the_whole(rest):
    def outcome(reader, text):
        with suppress(Unknown):
            return _without_spans(reader(text))

    names = (
        "",
        "f(2)",
        "a(2)",
        "AB",
        "a_{12}",
        r"\log_2 8",
        "121_3",
        "17 mod 5",
        "x < 3",
        "|x",
        "x, y",
    )
    for text in (f"{first} = {rest}" for first in (*names, "(a), (b", "(f(2)")):
        assert outcome(read, text) == outcome(parse, text), text


def test_a_letter_before_a_bracket_is_a_factor_only_if_known_as_one():
    assert evaluate(parse("n(n + 1)"), {"n": 3}) == 12
    assert evaluate(parse("a(2)", variables="a"), {"a": 3}) == 6


@pytest.mark.parametrize(
    "text",
    ["9^{9^{9^9}}", "(10^9)!", r"\binom{10^{9}}{10^{8}}", "1/0", "0^0", "√2", "(-8)^{1/3}", "x"],
)
def test_what_is_huge_undefined_or_irrational_has_no_exact_value(text):
    assert evaluate(parse(text)) is None


def test_relations_hold_link_by_link():
    said = (r"\frac{2+4}{2} = 3", "1 < 2 ≤ 2 ≠ 3", "1 = 2 = x", "1 = 1 = x", "1/3 ≈ 0.33")
    assert [holds(parse(text)) for text in said] == [True, True, False, None, None]


def test_numerals_keep_their_spans():
    text = r"So $\frac{1{,}200}{x_1} = 3 1/2$."
    (formula,) = find_formulas(text)
    found = [text[slice(*own.span)] for own in nodes(formula) if isinstance(own, Number)]
    assert found == ["1{,}200", "3", "1", "2"]
    assert text[slice(*formula.operands[0].span)] == r"\frac{1{,}200}{x_1}"


def test_numbers_are_read_and_written():
    assert numerals("$1,200.50, then 3,4 and .5") == [Fraction(2401, 2), 3, 4, Fraction(1, 2)]
    assert [read_number(own) for own in ("-3/4", "1,000", "1/0")] == [Fraction(-3, 4), 1000, None]
    assert decimal(Fraction(2401, 2), 2, commas=True) == "1,200.50"
    assert decimal(Fraction(1, 3)) == "1/3"


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("1/2^70", "1/2^71", False),
        (r"\frac{1}{40!}", r"\frac{1}{42!}", False),
        (r"\sqrt{180}", r"6\sqrt(5)", True),
        (r"\sqrt2 + 2^{-900}", r"\sqrt2", False),
        (r"\frac{1}{\sqrt{2}+1}", "√2 - 1", True),
        (r"\pi", "3.14159265358979323846264338327950288419716939937510582", False),
        (r"e^{i\pi} + 1", "0", True),
        ("(1 + i)^2", "2i", True),
        (r"\sin 30^\circ", "0.5", True),
        (r"\tan\frac{\pi}{2}", "5", None),
        (r"\sin^2\theta + \cos^2\theta", "1", True),
        (r"\ln x^2", r"2\ln x", True),
        (r"\log 100", "2", None),
        ("(x + 1)^2", "x^2 + 2x + 1", True),
        ("2x + 3h", "2x + 3", False),
        (r"\sqrt{x^2}", "x", False),
        ("|x - 100|", "100 - x", False),
        (r"\binom{n}{2}", "n(n-1)/2", True),
        ("a_1", "a_{2}", False),
        ("25%", "0.25", True),
        ("25%", "25", None),
        ("25%", "26%", False),
        (r"\frac{1 \pm \sqrt5}{2}", "(1 - √5)/2, (1 + √5)/2", True),
        ("±3", "3", False),
        ("x = 2 or x = 9", "x = 9 or x = 2", True),
        ("(1, 2)", "(2, 1)", False),
        (r"[3, \infty)", r"[6/2,\infty)", True),
        (r"[3, \infty)", r"(3, \infty)", False),
        (r"[3, 5) \cup [5, 7]", "[3, 7]", None),
        ("y = 2x + 1", "2x - y + 1 = 0", True),
        ("t ≥ 3", "3 <= t", True),
        ("t ≥ 3", "t <= 3", None),
        ("5x + 7y + 11 = 0", "0", None),
        ("9^{9^{9^9}}", "1", None),
        (r"\sin(e^{e^{e^{e^e}}})", "1", None),
        (r"\sqrt2^{10^{30}}", "1", None),
    ],
)
def test_two_formulas_are_the_same_or_differ_or_neither_is_known(one, other, verdict):
    assert same(parse(one), parse(other)) is verdict
    assert same(parse(other), parse(one)) is verdict


def test_sympy_gets_the_meaning():
    x, e = sympy.symbols("x e")
    assert sympy.solve(to_sympy(parse(r"2x^2 = \sqrt{64}"))) == [-2, 2]
    assert to_sympy(parse("e^x")) == sympy.exp(x)
    assert to_sympy(parse("e^x"), "e") == e**x
    for text in ("9^{9^{9^9}}", "(10^9)!", "(2x)^{10^9}", "1 ≈ 2"):
        with pytest.raises(Unknown):
            to_sympy(parse(text))


def test_terms_keep_the_written_form():
    assert term(parse("-2x^2 + 0.50 < 3!")) == "(< (+ (- (* 2.0 (* x x))) 0.5) 6.0)"
    for text in ("√2", r"\pi = 3", "x^y", "((x^40)^40)^40", "x = 1/(2 ± 1)", "1, 2", "1 ≈ 2"):
        with pytest.raises(Unknown):
            term(parse(text))


def _without_spans(formula):
    return rewritten(formula, lambda node: node._replace(span=None))


def _random_formula(rng, depth):
    if not depth or rng.random() < 0.15:
        value = Fraction(rng.randint(-30, 30), rng.choice((1, 1, 1, 4)))
        leaves = Symbol(rng.choice(("x", "y", "θ", "a_1"))), number(value, as_decimal=depth % 2)
        return rng.choice(leaves)
    first, second = (_random_formula(rng, depth - 1) for _ in range(2))
    name = rng.choice(("+", "-", "*", "÷", "/", "run", "^", "neg", "()", "abs", "%", "floor"))
    if name == "^":
        return operation(name, first, number(rng.randint(-2, 3)))
    return operation(name, first, second) if name in "+-*÷/run" else operation(name, first)


def test_what_is_printed_reads_back_with_the_same_value():
    rng, point = Random(0), {"x": 3, "y": Fraction(-5, 7), "θ": 11, "a_1": -2}
    for _ in range(150):
        formula = _random_formula(rng, 3)
        value = evaluate(formula, point)
        for style in (ASCII, TYPESET, LATEX):
            text = written(formula, style)
            again = parse(text, variables=point)
            assert (evaluate(again, point), term(again)) == (value, term(formula)), text
            assert read(text, frozenset(point)) == _without_spans(again), text
        if value is not None:
            meant = to_sympy(formula).subs({sympy.Symbol(n): v for n, v in point.items()})
            assert meant == value, written(formula)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("She pays $5 + $3 = $8 for a pen, so 2a + 1 = 100.", ["5 + $3 = $8", "2a + 1 = 100"]),
        (r"Then $f(2) = 3 \cdot 2 = 6$ and \(x < 2\).", [r"3 \cdot 2 = 6", "x < 2"]),
        (r"So \frac{2+4}{2} = 3.", [r"\frac{2+4}{2} = 3"]),
        (
            r"\begin{align*} y &= 1+2 \\ &= 3 \\ z &= 4. \end{align*}",
            [r"y &= 1+2 \\ &= 3", "z &= 4"],
        ),
        (r"\[ 3 \times 4 = 12 \text{ cm}^2 \]", [r"3 \times 4 = 12"]),
        ("- 2 + 3 = 5 apples (4 + 1 = 5)", ["2 + 3 = 5", "4 + 1 = 5"]),
        ("She baked 5 (2 / (2/5) = 5).", []),
        ("She baked 5 pies (2 / (2/5) = 5).", ["2 / (2/5) = 5"]),
        ("D = (-2) * 2) = (-4)", ["D = (-2) * 2) = (-4)"]),
        ("5 * 2 = (3 + 2 apples) * 2", []),
        ("That is a total of 3 + 4 = 8, from 2a = 6.", ["3 + 4 = 8", "2a = 6"]),
        ("She has $25 and her first $98 = $123, and day 2 = 7 + 8.", []),
        ("**2 + 3 = 5**", ["2 + 3 = 5"]),
        ("Half of 6 + 4 = 7", []),
        ("5 apples - 3 + 1 = 3", []),
        ("3 + 4 = 2 cups + 5 cups", []),
        ("500 * 4000 = 2 million", []),
        ("17 / 5 = 3 remainder 2", []),
        ("3:30 + 1 = 4:30", []),
        ("3 + 2 = 5!", []),
        (r"$20\% \text{ of } 50 + 3 = 13$", []),
    ],
)
def test_relations_are_found_in_prose_only_when_whole(text, found):
    relations = [own for own in find_formulas(text) if isinstance(own, Relation)]
    assert [text[slice(*own.span)] for own in relations] == found


def test_a_reader_that_knows_the_wording_need_not_be_wary_of_it():
    text = "He bought 108 ÷ 12 = 9 dozen pens."
    assert [len([*find_relations(text, wary=wary)]) for wary in (True, False)] == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        r"So $q(-9) = 4 \times 81 - 360 = -36$, $\angle ABC = 180^\circ - 72^\circ = 108^\circ$.",
        "Total = $1,200 + $30 = $1,230, and half of 6 + 4 = 7 = 3 + 4.",
        "$k (n + 1) = 2k = 2 + 4$, and $1 + 2 = AB = 3 = 3$.",
        "$f(2) = 3 + 4 = 2$ (mod 5), but $d = 17 \\bmod 5 = 2$.",
        r"$\boxed{f(2) = 3 + 4 = 7}$ and $f(2)=3 + 4 = 7$",
    ],
)
def test_the_quick_reader_finds_the_links_that_the_grammar_does(text):
    chains = [own for own in find_formulas(text) if isinstance(own, Relation)]
    links = [own.operands[i : i + 2] for own in chains for i in range(len(own.signs))]
    assert [own.operands for own in find_relations(text)] == [
        tuple(map(_without_spans, own)) for own in links
    ]
