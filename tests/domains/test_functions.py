"""Each family's answer is found again from the words of its problem, in another way."""

import re
from fractions import Fraction
from math import isclose, log, prod

import pytest
import sympy
from solved import solved

from synth.domains.functions import Functions
from synth.formulas.shapes import read
from synth.formulas.symbolic import to_sympy

x = sympy.Symbol("x")


def formula(latex):
    return to_sympy(read(latex, latex=True))


def found(pattern, problem):
    return re.search(pattern, problem).groups()


def function(latex):
    body = formula(latex)
    return lambda value: body.subs(x, value)


def root_of(linear):
    slope, constant = sympy.Poly(linear, x).all_coeffs()
    return -constant / slope


def composite_value(problem):
    f, argument, rule, outer, inner, is_inverse, p, t = found(
        r"f\(x\) = (.+?)\$.*g\((.+?)\) = (.+?)\$.*h\(x\) = (.)\((.).*\$p(\S*)\(x\) = (.+?)\$"
        r".*h\((.+?)\)",
        problem,
    )
    named = {"f": function(f), "g": lambda v: function(rule)(root_of(formula(argument) - v))}
    value = named[outer](named[inner](int(t)))
    return function(p)(value) if is_inverse else root_of(formula(p) - value)


def transformed_point(problem):
    a, b, name, shift, y_term, argument, rest, axis, line = found(
        r"\((-?\d+), (\d+)\).*y = (.)\(x\) (.+?)\$.*of \$(.+?) = F\((.+?)\) (.+?)\$"
        r".*line \$(.) = (.+?)\$",
        re.sub(r"\\left|\\right", "", problem),
    )
    pair = int(a), int(b) - int(shift.replace(" ", ""))
    known, output = pair if name == "F" else pair[::-1]
    height = formula(y_term.replace("y", "x")) - output - int(rest.replace(" ", ""))
    point = sympy.Point(root_of(formula(argument) - known), root_of(height))
    mirror = sympy.Line((int(line), int(line)), slope=sympy.oo if axis == "x" else 0)
    return sum(point.reflect(mirror))


def shifted_roots(problem):
    left, right, shift, wanted = found(
        r"\$([^$]+) = ([^$]+)\$.*alpha = r(.+?)\$.*of \$(.+?)\$", problem
    )
    roots = sympy.roots(formula(left) - formula(right), x, multiple=True)
    u, v = (root + int(shift.replace(" ", "")) for root in roots)
    wanted = formula(wanted.replace(r"\alpha", "u").replace(r"\beta", "v"))
    return sympy.expand(wanted.subs({"u": u, "v": v}))


def division_remainder(problem):
    cubic, first, left, second, t = found(
        r"P\(x\) = (.+?) \+ c\$.*?by \$(.+?)\$.*?\$(\d+)\$.*by \$(.+?)\$.*R\((.+?)\)", problem
    )
    whole = formula(cubic) + int(left) - sympy.rem(formula(cubic), formula(first), x)
    return sympy.rem(whole, formula(second), x).subs(x, int(t))


def logarithmic_equation(problem):
    base, left, k, m = found(r"\\log_\{(\d)\}(.+) = (\d) \+ \S+ (\d+)\$", problem)
    shifts = [int(own.replace(" ", "")) for own in re.findall(r"x ([-+] \d+)", left)]

    def holds(value):
        factors = [value + shift for shift in shifts]
        arguments = factors if "log" in left else [prod(factors)]
        return min(arguments) > 0 and isclose(
            sum(log(own, int(base)) for own in arguments), int(k) + log(int(m), int(base))
        )

    solutions = [value for value in range(-400, 400) if holds(value)]
    # A sum of the two logarithms increases, and the logarithm of the product has two branches.
    assert len(solutions) == (1 if "log" in left else 2)
    return prod(solutions)


def exponential_equation(problem):
    a, first, b, n, c, second, outer, inner = found(
        r"\$(\d+)\^\{(.+?)\} = \\frac\{(\d)\^\{(\d+)\}\}\{(\d+)\^\{(.+?)\}.*_\{(\d+)\}\((\d+)",
        problem,
    )
    in_logs = formula(first) * log(int(a)) + formula(second) * log(int(c)) - int(n) * log(int(b))
    return root_of(in_logs) * log(int(inner), int(outer))


def arithmetic_series(problem):
    *numbers, bound, stop = found(
        r"a_\{(\d+)\} = (.+?)\$.*a_\{(\d+)\} = (.+?)\$.*\$(\d+) \\le i (\S+) (\d+)", problem
    )
    j, early, k, late, start = map(int, numbers)
    indices = range(start, int(stop) + (bound != "<"))
    return sum(Fraction(early * (k - i) + late * (i - j), k - j) for i in indices)


def geometric_series(problem):
    *numbers, sign, start, stride = found(
        r"b_(\d) = (.+?)\$.*b_(\d) = (.+?)\$.*b_\{(\d+)\}\$ is (\w+).*i=(\d).*b_\{(\d?)i\+1",
        problem,
    )
    j, early, k, late, witness = map(int, numbers)
    size = (late / early) ** (1 / (k - j))
    (r,) = (r for r in (size, -size) if (early * r ** (witness - j) > 0) == (sign == "positive"))
    return sum(early * r ** (int(stride or 1) * i + 1 - j) for i in range(int(start), 100))


def parabola_on_interval(problem):
    rule, low, high = found(r"q\(x\) = (.+?)\$.*?\$\[?(-?\d+)\D+?(-?\d+)", problem)
    q = sympy.Poly(formula(rule), x)
    values = [q(sympy.Rational(own, 2)) for own in range(2 * int(low), 2 * int(high) + 1)]
    return max(values) + min(values)


def lowest_point(problem):
    rule, pole = found(r"y = (.+?)\$.*x > (.+?)\$", problem)
    y = formula(rule)
    flat = sympy.roots(sympy.numer(sympy.together(y.diff(x))), x)
    (place,) = (own for own in flat if own > int(pole))
    assert y.diff(x, 2).subs(x, place) > 0
    return place * y.subs(x, place)


@pytest.mark.parametrize("family", Functions.families, ids=lambda own: own.name)
def test_the_answer_is_that_of_the_problem_as_it_is_worded(family):
    for sheet, answer in solved(family, 12):
        problem = " ".join(map(str, [*sheet.statement, sheet.question]))
        expected = globals()[family.name](problem)
        assert float(answer) == pytest.approx(float(expected), rel=1e-10), problem
