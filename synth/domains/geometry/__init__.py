"""Plane, solid and coordinate geometry, with no figures."""

from synth.domains.competition import Competition, misconception
from synth.domains.geometry.angles import circle_angles, triangle_angles
from synth.domains.geometry.circles import chords_and_tangents
from synth.domains.geometry.coordinates import lines_and_areas
from synth.domains.geometry.measures import recast_solids, tiled_border
from synth.domains.geometry.triangles import right_triangles, similar_triangles

# Each takes one thing that a problem may say for another, so the wrong step is right elsewhere.
_MISREADINGS = (
    misconception("equal_angles_misplaced", "takes the wrong two angles of a triangle as equal"),
    misconception("point_misplaced", "takes a side for its extension, or the reverse"),
    misconception("centers_confused", "uses a property of another center of the triangle"),
    misconception("central_for_inscribed", "confuses a central angle with an inscribed one"),
    misconception("wrong_arc", "pairs an inscribed angle with the arc that its vertex lies on"),
    misconception("inside_for_outside", "puts outside a figure what is inside it, or the reverse"),
    misconception("part_for_whole", "confuses a piece of a segment with the whole segment"),
    misconception("wrong_quantity", "finds the area of another region than the one asked for"),
    misconception("hypotenuse_mistaken", "uses the Pythagorean theorem with the wrong hypotenuse"),
    misconception(
        "legs_swapped", "confuses the shorter leg of a 30-60-90 triangle with the longer"
    ),
    misconception("inscribed_for_circumscribed", "confuses inscribed and circumscribed figures"),
    misconception("tangents_confused", "confuses a common internal tangent with an external one"),
    misconception("diameter_for_radius", "takes a diameter for a radius, or the reverse"),
    misconception("slant_for_height", "confuses the slant height of a cone with its height"),
    misconception("cone_for_cylinder", "confuses the volumes of a cone and a cylinder"),
    misconception("parallel_for_perpendicular", "confuses parallel and perpendicular slopes"),
    misconception("case_missed", "leaves out a position that meets the conditions"),
    misconception("false_root_kept", "keeps a position that the conditions rule out"),
)
# These are wrong whatever the problem says. Those whose look a model could learn are rarer.
_WRONG_FORMULAS = (
    misconception("half_forgotten", "leaves the half out of the area of a triangle", 0.15),
    misconception("ratio_not_squared", "scales an area by the ratio of the sides", 0.15),
    misconception("chord_not_halved", "takes a whole chord for the leg that is half of it", 0.15),
    misconception("units_mixed", "calculates with yards as if they were feet"),
    misconception("area_scaled_as_length", "converts an area with the factor for lengths", 0.2),
    misconception("slope_inverted", "divides the run by the rise", 0.4),
)


class Geometry(Competition):
    name = "geometry"
    families = (
        triangle_angles,
        circle_angles,
        similar_triangles,
        right_triangles,
        chords_and_tangents,
        tiled_border,
        recast_solids,
        lines_and_areas,
    )
    errors = (*_MISREADINGS, *_WRONG_FORMULAS)
    mirrored = tuple(own.name for own in _MISREADINGS)
