"""Each scorer's accuracy by error type, position and length, with its intervals."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from synth.core.drawing import MOST_ROWS, as_label, rows_chart

Report = Mapping[str, Any]

_FOUND, _PASSED = "First errors found", "Correct chains passed"
_PLOTS = {
    "error_type": ("error_type", "error_acc", _FOUND),
    "position": ("position", "error_acc", _FOUND),
    "length": ("length", "error_acc", _FOUND),
    "length_correct": ("length", "correct_acc", _PASSED),
}
_MARKERS = "osD^vPX"


class Plot(NamedTuple):
    name: str
    title: str
    svg: bytes


def plots(reports: Sequence[Report]) -> Iterator[Plot]:
    """Of one report for each scorer. What the data does not record is not drawn."""
    for name, (grouping, metric, label) in _PLOTS.items():
        groups = [own["by"].get(grouping, {}) for own in reports]
        known = (group for own in groups for group in own if own[group][metric] is not None)
        if names := [*dict.fromkeys(known)][:MOST_ROWS]:
            scorers = [as_label(own["scorer"]) for own in reports]
            svg = _drawn(names, scorers, groups, metric, label)
            yield Plot(name, f"{label}, by {grouping.replace('_', ' ')}", svg)


def _drawn(
    names: list[str], scorers: list[str], groups: list[Report], metric: str, label: str
) -> bytes:
    count, marks = len(scorers), []
    with rows_chart(names, 0.12 + 0.1 * count, 0.8 + 0.2 * count) as (axes, file):
        for number, own in enumerate(groups):
            shift, colour = 0.7 * ((number + 0.5) / count - 0.5), f"C{number}"
            shown = {
                row + shift: own[name]
                for row, name in enumerate(names)
                if metric in own.get(name, {}).get("intervals", ())
            }
            ends = [[found["intervals"][metric][end] for found in shown.values()] for end in (0, 1)]
            axes.hlines([*shown], *ends, colour, linewidth=1)
            values, marker = [found[metric] for found in shown.values()], _MARKERS[number % 7]
            marks += axes.plot(values, [*shown], marker, color=colour, markersize=4)
        for row in range(1, len(names), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f2f2f2", zorder=0)
        axes.set_xlim(-2, 102)
        axes.set_xlabel(f"{label} (%), with 95% intervals")
        axes.figure.legend(marks, scorers, loc="outside lower center", frameon=False)
    return file.getvalue()
