"""Charts as SVG images. In an image, no name from the data can act on the page."""

import base64
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from synth.core.drawing import MOST_ROWS, rows_chart
from synth.core.positions import THIRDS
from synth.datasets.auditing.report import AuditReport
from synth.datasets.reporting.results import Results
from synth.io.storage.manifest import Manifest
from synth.scoring.evaluation.plots import plots

_BLUE, _RED, _GREY = "#3b6ea5", "#b3261e", "#777777"


class Chart(NamedTuple):
    title: str
    source: str


def mix_charts(manifest: Manifest, positions: Mapping[str, int]) -> list[Chart]:
    places = {name: positions.get(name, 0) for name in THIRDS}
    if manifest.is_natural:
        counts = manifest.counts
        return [
            _bars("Domains", counts.get("domain", {}), "solutions"),
            _bars("What is known", counts.get("outcome", {}), "solutions"),
            _bars("What the labels rest on", counts.get("step_evidence", {}), "steps"),
            _bars("Where the first error lies", places, "solutions"),
        ]
    return [
        _bars("Domains", manifest.counts["domain"]),
        _bars("Where the error lies", places),
        _bars("Error types", dict(Counter(manifest.counts["error_type"]).most_common())),
    ]


def _bars(title: str, counts: Mapping[str, int], unit: str = "pairs") -> Chart:
    shown = dict([*counts.items()][:MOST_ROWS])
    with rows_chart([*shown]) as (axes, image):
        drawn = axes.barh(range(len(shown)), [*shown.values()], color=_BLUE)
        axes.bar_label(drawn, fmt="{:,.0f}", padding=2)
        axes.margins(x=0.15)
        axes.set_xlabel(unit)
    return _chart(title, image.getvalue())


def audit_charts(audit: AuditReport) -> Iterator[Chart]:
    """Each domain's best deciding probe with its interval, between chance and the limit."""
    for title, figure, limit, chance in (
        ("Telling chains apart without the problem (AUC)", "auc", "max_auc", 0.5),
        ("Finding the error without the problem (points above chance)", "lift", "max_lift", 0),
    ):
        found = {name: domain.overall.best(figure) for name, domain in audit.domains.items()}
        if not (best := {name: own for name, own in found.items() if own}):
            continue
        with rows_chart([*best]) as (axes, image):
            rows, limits = range(len(best)), [getattr(audit.domains[n], limit) for n in best]
            axes.hlines(rows, *zip(*[(e.low, e.high) for e in best.values()], strict=True), _BLUE)
            axes.plot([e.value for e in best.values()], rows, "o", color=_BLUE, label="best probe")
            axes.plot(limits, rows, "|", color=_RED, markersize=12, label="limit")
            axes.axvline(chance, color=_GREY, linestyle=":", label="chance")
            axes.figure.legend(loc="outside lower center", ncols=3, frameon=False)
        yield _chart(title, image.getvalue())


def scorer_charts(results: Results) -> list[Chart]:
    title, scorers = "First errors found, by error type and position", results.scorers
    charts = [_chart(own.title, own.svg) for own in plots([own.model_dump() for own in scorers])]
    return charts + [
        _heat_map(f"{title}: {own.scorer}" if scorers[1:] else title, own.found)
        for own in scorers
        if own.found
    ]


def _heat_map(title: str, found: Mapping[str, Mapping[str, tuple[int, int]]]) -> Chart:
    names = sorted(found)[:MOST_ROWS]
    cells = [[found[name].get(place, (0, 0)) for place in THIRDS] for name in names]
    shares = np.array([[hits / rows if rows else np.nan for hits, rows in own] for own in cells])
    with rows_chart(names) as (axes, image):
        edges = np.arange(len(THIRDS) + 1) - 0.5, np.arange(len(names) + 1) - 0.5
        axes.pcolormesh(*edges, shares, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(range(len(THIRDS)), THIRDS)
        axes.tick_params(labeltop=True)
        for (row, column), share in np.ndenumerate(shares):
            if not np.isnan(share):
                text = f"{share:.0%} of {cells[row][column][1]:,}"
                colour = "white" if share > 0.6 else "black"
                axes.text(column, row, text, ha="center", va="center", color=colour, size=8)
    return _chart(title, image.getvalue())


def _chart(title: str, svg: bytes) -> Chart:
    return Chart(title, f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}")
