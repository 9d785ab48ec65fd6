"""Each family's answer, found again by drawing the figure that its words describe."""

import re
from cmath import phase, rect
from math import degrees, pi, radians, sqrt

import pytest
from scipy.integrate import quad
from scipy.optimize import brentq
from solved import solved

from synth.domains.geometry import Geometry


def numbers(text):
    return [int(own) for own in re.findall(r"(?<!\^)-?\d+", text)]


def angle(a, vertex, b):
    return abs(degrees(phase((a - vertex) / (b - vertex))))


def cross(u, v):
    return (u.conjugate() * v).imag


def meet(a, along_a, b, along_b):
    return a + along_a * cross(b - a, along_b) / cross(along_a, along_b)


def area(a, b, c):
    return abs(cross(b - a, c - a)) / 2


def ray(size):
    return rect(1, radians(size))


def triangle_angles(text):
    at_a, at_cad = numbers(text)
    a, b = 0, 1
    c = ray(at_a) if "AB = AC" in text else meet(a, ray(at_a), b, ray(2 * at_a))
    assert abs(c - (a if "AB = AC" in text else b)) == pytest.approx(1)
    is_beyond = "extension" in text
    d = meet(a, ray(at_a + (at_cad if is_beyond else -at_cad)), b, c - b)
    share = ((d - b) / (c - b)).real
    assert share > 1 if is_beyond else 0 < share < 1
    if "incenter" in text:
        sides = abs(b - d), abs(a - d), abs(a - b)
        center = (sides[0] * a + sides[1] * b + sides[2] * d) / sum(sides)
    elif "circumcenter" in text:
        center = meet((a + b) / 2, 1j * (b - a), (a + d) / 2, 1j * (d - a))
    else:
        center = meet(a, 1j * (d - b), b, 1j * (d - a))
    return angle(a, center, b)


def circle_angles(text):
    first, at_d, corner = numbers(text)
    # An inscribed angle depends only on its arc, so any point beyond the arc can stand in.
    to_b = first if "AOB" in text else brentq(lambda t: angle(1, ray(359), ray(t)) - first, 1, 358)
    a, b = 1, ray(to_b)
    to_c = brentq(lambda t: angle(b, ray(359.5), ray(t)) - at_d, to_b + 0.1, 359)
    c = ray(to_c)
    vertex = a if "BAD" in text else c
    d = ray(brentq(lambda t: angle(b, vertex, ray(t)) - corner, to_c + 0.1, 359.9))
    e = meet(a, c - a, b, d - b) if "$AC$" in text else meet(a, d - a, b, c - b)
    return angle(a, e, b)


def similar_triangles(text):
    near, other, base, height = numbers(text)
    d = complex(sqrt(near**2 - height**2), height)
    e = d + base
    b = d / near * (other if "AB =" in text else near + other)
    assert abs(b) > abs(d)
    c = meet(0, e, b, 1)
    return area(b, d if "BDE" in text else c, e)


def right_triangles(text):
    sizes = [own for own in numbers(text) if own != 90]
    ab, bc, acute, distance = sizes
    is_at_b = "angle ABC" in text or "angle at $B$" in text
    a = ab * 1j if is_at_b else bc + 1j * brentq(lambda y: abs(bc + 1j * y) - ab, 0, ab)
    c = bc
    d = meet(c, 1j * (c - a), a, (c - a) * ray(acute if "CAD" in text else 90 - acute))
    center = (a + d) / 2 + 1j * (d - a) / abs(d - a) * distance
    spoke = a - center
    side = abs(spoke - 1j * spoke) if "inscribed" in text else abs(2 * spoke)
    return side**2


def chords_and_tangents(text):
    ae, other, ce, small, apart = numbers(text)
    eb = other if "EB" in text else other - ae

    # With E at 0 and the chord on the real axis, the center is above the chord's midpoint.
    def center(height):
        return complex((eb - ae) / 2, height)

    height = brentq(lambda y: abs(center(y) + ae) - abs(center(y)) - ce, 0, 1000)
    radius = abs(center(height) + ae)
    assert radius + small < apart
    side = 1 if "external" in text else -1

    def tangent(turn):
        return apart + side * small * ray(turn) - radius * ray(turn)

    return abs(tangent(brentq(lambda t: (tangent(t) / ray(t)).real, 0, 180))) ** 2


def tiled_border(text):
    length, width, border, tile = numbers(text)
    length *= 3 if "yards" in text else 1
    inset = 0 if "outside" in text else border
    assert 2 * inset < min(length, width)
    squares = [
        (x, y)
        for x in range(inset - border, length - inset + border)
        for y in range(inset - border, width - inset + border)
        if not (inset <= x < length - inset and inset <= y < width - inset)
    ]
    return len(squares) * 144 / tile**2


def recast_solids(text):
    radius, length, count, size, new_radius = numbers(text)

    def revolved(profile, low, high):
        return quad(lambda z: pi * profile(z) ** 2, low, high)[0]

    is_slant = "slant" in text
    height = brentq(lambda h: abs(radius + 1j * h) - length, 0, length) if is_slant else length
    reach = size / 2 if "diameter" in text else size
    volume = revolved(lambda z: radius * z / height, 0, height)
    volume += count * revolved(lambda z: sqrt(reach**2 - z**2), -reach, reach)
    return volume / revolved(lambda z: new_radius * (1 if "cylinder" in text else z), 0, 1)


def lines_and_areas(text):
    ax, ay, bx, by, cx, cy, _, size = numbers(text)
    a, b, c = complex(ax, ay), complex(bx, by), complex(cx, cy)
    d = meet(c, (b - a) * (1 if "parallel" in text else 1j), 0, 1j)
    heights = [
        brentq(lambda t: area(c, d, 1j * t) - size, d.imag, d.imag + way) for way in (-999, 999)
    ]
    return sum(t**2 for t in heights if t > 0 or "positive" not in text)


@pytest.mark.parametrize("family", Geometry.families, ids=lambda own: own.name)
def test_answer_fits_the_figure(family):
    for sheet, answer in solved(family, 40):
        text = " ".join(map(str, [*sheet.statement, sheet.question]))
        assert float(answer) == pytest.approx(globals()[family.name](text)), text
