"""The reports of `eval`, `rerank` and `search`, for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from synth.cli.terminal import literal
from synth.core.display import scorers_of

Report = Mapping[str, Any]

_TITLES = {
    "error_acc": "Error accuracy",
    "correct_acc": "Correct accuracy",
    "f1": "F1",
    "step_auroc": "Step AUROC",
    "same_length_auroc": "Step AUROC, same length",
    "pair_acc": "Pair accuracy",
    "mirror_acc": "Mirror accuracy",
    "prm_score": "PRMScore",
    "step_acc": "Step accuracy",
    "step_module_acc": "Step and module",
    "all_correct_acc": "Step, module and type",
    "agent_acc": "Agent accuracy",
    "binary_step_acc": "Step accuracy, neutral as sound",
    "first_error_acc": "First-error accuracy",
}
_IN_GROUPS = ("error_acc", "correct_acc", "f1", "prm_score", "agent_acc", "step_acc")


def show_evaluation(report: Report) -> None:
    data, comparisons = report["data"], report["comparisons"]
    left_out = f" and {data['unreadable']:,} left out" if data["unreadable"] else ""
    _say(f"{data['name']}: {data['rows']:,} rows{left_out}, fingerprint {data['fingerprint']}")
    reports = scorers_of(report)
    for own in reports:
        _say(_circumstances(own))
    columns = {own["scorer"] + " " * place: own for place, own in enumerate(reports)}
    if len(comparisons) == 1:
        _say(f"The difference is the first less the second, on {comparisons[0]['rows']:,} rows.")
        columns["Difference"] = comparisons[0]["difference"]
    metrics = [name for name in _TITLES if any(own[name] is not None for own in reports)]
    rows = [[_TITLES[name], *[_figure(own, name) for own in columns.values()]] for name in metrics]
    if report["mean_f1_of_splits"] is not None:
        rows.append(["Mean F1 of splits", *[_figure(own, "mean_f1_of_splits") for own in reports]])
    for miss in report["misses"]:
        rows.append(
            [f"Missed: {miss.replace('_', ' ')}", *[f"{own['misses'][miss]:,}" for own in reports]]
        )
    for grouping, groups in (comparisons[0]["difference"] if comparisons else report)["by"].items():
        if len(groups) > 1:
            _show_groups(grouping, groups, columns)
    if len(comparisons) > 1:
        _show_differences(report["scorer"], comparisons, metrics[:4])
    # Last, so that it is what stays on the screen.
    show_table(["", *columns], rows)
    spread = " and from the spread of runs" * any(len(own["runs"]) > 1 for own in reports)
    _say(f"Brackets hold 95% intervals, from resampling problems{spread}.")


def _show_differences(first: str, comparisons: Sequence[Report], metrics: Sequence[str]) -> None:
    rows = [
        [
            own["other"]["scorer"],
            f"{own['rows']:,}",
            *[_figure(own["difference"], m) for m in metrics],
        ]
        for own in comparisons
    ]
    show_table([f"{first} less", "Rows", *map(_TITLES.__getitem__, metrics)], rows)


def _show_groups(
    grouping: str, groups: Mapping[str, Report], scorers: Mapping[str, Report]
) -> None:
    """One scorer's figures; or, of several, the one figure that says most."""
    title = grouping.replace("_", " ").capitalize()
    metrics = [m for m in _IN_GROUPS if any(own[m] is not None for own in groups.values())]
    if len(scorers) == 1 or not metrics:
        columns = {_TITLES[metric]: (groups, metric) for metric in metrics}
    else:
        title += f": {_TITLES[metrics[-1]]}"
        columns = {n: (own["by"].get(grouping, {}), metrics[-1]) for n, own in scorers.items()}
    show_table(
        [title, "Rows", *columns],
        [
            [
                name,
                f"{own['rows']:,}",
                *[_figure(by.get(name, {}), m) for by, m in columns.values()],
            ]
            for name, own in groups.items()
        ],
    )


def show_accuracies(report: Report, heading: str) -> None:
    _say(heading)
    for reason, count in report["unscored"].items():
        _say(f"{count:,} could not be scored, and rank last: {reason}")
    found = {**report["accuracy"], "intervals": report["intervals"]}
    rows = [[name.replace("_", " "), _figure(found, name)] for name in report["accuracy"]]
    show_table(["Method", "Accuracy"], rows)
    _say("Brackets hold 95% intervals, from resampling problems.")


def _circumstances(report: Report) -> str:
    threshold, coverage = report["threshold"], report["coverage"]
    origin = f"tuned on {threshold['tuned_on']}" if threshold["tuned_on"] else "fixed"
    lines = [
        f"{report['scorer']}: threshold {threshold['value']:.4g}, {origin}; "
        f"covers {coverage['rows']:,} rows ({coverage['share']:.1f}%)"
    ]
    if len(runs := report["runs"]) > 1:
        lines.append(f"  the mean of {len(runs)} runs")
        for metric in [name for name in _IN_GROUPS if report[name] is not None][-1:]:
            lines[-1] += f", with {_TITLES[metric]} {', '.join(f'{r[metric]:.1f}' for r in runs)}"
    lines += [
        f"  {own['rows']:,} count as missed: {reason}, as in {', '.join(own['ids'][:2])}"
        for reason, own in report["unscored"].items()
    ]
    return "\n".join(lines)


def _figure(report: Report, name: str) -> str:
    if report.get(name) is None:
        return "-"
    bounds = report["intervals"].get(name)
    return f"{report[name]:.1f}" + (f" ({bounds[0]:.1f} to {bounds[1]:.1f})" if bounds else "")


def _say(text: str) -> None:
    Console().print(literal(text), soft_wrap=True)


def show_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    columns = [
        Column(literal(title), justify="right" if place else "left", overflow="fold")
        for place, title in enumerate(titles)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(literal, row))
    console = Console()
    console.size = (console.width if console.is_terminal else 120), console.height
    console.print(table)
