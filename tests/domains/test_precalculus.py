"""Each family's answer, found again numerically from the words of its problem."""

import cmath
import math
import re

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scipy.integrate import quad
from solved import givens, solved

from synth.domains.precalculus import Precalculus
from synth.formulas.reals import Surd

QUADRANTS = ("first", "second", "third", "fourth")


def number(value):
    if not isinstance(value, Surd):
        return float(value)
    return sum(factor * math.sqrt(radicand) for (radicand, _), factor in value.terms)


def angle_sums(text, sine, cosine, distance):
    first, second = map(QUADRANTS.index, re.findall(r"(\w+) quadrant", text))

    def within(quadrant, *angles):
        (angle,) = [own for own in angles if own % math.tau // (math.pi / 2) == quadrant]
        return angle

    alpha = within(first, math.asin(sine), math.pi - math.asin(sine))
    beta = within(second, math.acos(cosine), -math.acos(cosine))
    point = cmath.rect(distance, alpha + beta if r"\alpha + \beta" in text else alpha - beta)
    return point.real if "$x$" in text else point.imag


def trigonometric_equations(text, size, factor, shift, end):
    function = np.sin if r"\sin" in text else np.cos
    inner = np.arange(0, factor * end)
    values = function(np.radians(inner + (shift if "x + " in text else -shift)))
    return inner[np.isclose(values, -size if "= -" in text else size)].sum() / factor


def complex_quotients(text, a, b, c, d, e, f, exponent):
    w = complex(c, d).conjugate() if "overline" in text else complex(c, d)
    q = (complex(a, b) + 1j**exponent) * w / complex(e, f)
    return q.real if "real" in text else q.imag


def polar_powers(text, x, y, exponent, turn):
    power, w = complex(x, y) ** exponent, cmath.rect(1, math.radians(turn))
    radius, angle = cmath.polar(power / w if "{w}" in text else power * w)
    return radius + round(math.degrees(angle), 6) % 360


def projections(text, *components):
    e, f, v, w = np.reshape(components, (4, 3))
    u = f - e if "{EF}" in text else e - f
    c = (np.cross(u, v) if r"{u}\times" in text else np.cross(v, u)) + v
    return c @ w / np.linalg.norm(w if r"onto $\mathbf{w}" in text else c)


def matrix_equations(text, *entries):
    a, b = np.reshape(entries[:8], (2, 2, 2))
    product = a @ b if r"(\mathbf{A}" in text else b @ a
    x, y = np.linalg.solve(product + entries[8] * np.eye(2), entries[9:])
    return x if "value of $x$" in text else y


def turning_points(text, b, c, constant, rate, at, offset, power, divisor):
    f, g = Polynomial([constant, c, b, 1]), Polynomial([offset, rate]) ** int(power) / divisor
    (x,) = [own for own in f.deriv().roots() if (f(own) > f(own + 0.1)) == ("maximum" in text)]
    direction = complex(1, g.deriv()(at)) * (1 if "parallel" in text else 1j)
    return f(x) - x * direction.imag / direction.real


def areas_between_curves(text, slope, intercept, a, b, c, cut):
    gap = Polynomial([c, b, a]) - Polynomial([intercept, slope])
    low, high = sorted(gap.roots())
    assert low < cut < high
    return quad(lambda x: abs(gap(x)), *((low, cut) if "left" in text else (cut, high)))[0]


@pytest.mark.parametrize("family", Precalculus.families, ids=lambda own: own.name)
def test_answer_agrees_with_floating_point(family):
    for sheet, answer in solved(family, 40):
        text = " ".join(map(str, [*sheet.statement, sheet.question]))
        expected = globals()[family.name](text, *map(number, givens(sheet)))
        assert number(answer) == pytest.approx(expected, abs=1e-6), text
