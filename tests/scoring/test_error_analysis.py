"""Many scorers, several runs of one, every row's result, and plots."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import synth

ROWS = [
    {"id": f"r{n}", "problem": f"p{n}", "steps": ["a", "b", "c"], "label": n % 4 - 1}
    | {"error_type": "<slip> $x$" if n % 4 else None}
    for n in range(400)
]


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("synth.scoring.evaluation.reports.RESAMPLES", 200)


def right_below(bound):
    """Finds the errors of the first rows, and flags nothing in the others."""

    def scorer(problem, steps):
        number = int(problem[1:])
        return [float(number >= bound or step != number % 4 - 1) for step in range(3)]

    return scorer


def test_runs_are_averaged_and_their_spread_widens_the_interval():
    runs = [right_below(bound) for bound in (100, 200, 300)]
    report = synth.evaluate(ROWS, {"seeds": runs, "one": runs[1], "same": [runs[1]] * 3})
    one, same = (own["other"] for own in report["comparisons"])
    assert [own["error_acc"] for own in report["runs"]] == [25, 50, 75]
    assert (report["error_acc"], report["deviations"]["error_acc"]) == (50, 25)
    assert report["f1"] == pytest.approx((40 + 200 / 3 + 600 / 7) / 3, abs=1e-3)
    assert report["misses"] == one["misses"] and one["deviations"] is None
    assert same["intervals"] == one["intervals"]
    (low, high), (own_low, own_high) = (own["intervals"]["error_acc"] for own in (report, one))
    assert low < 25 and high > 75 and own_high - own_low < 15


def test_every_row_has_a_result_for_every_scorer():
    report = synth.evaluate(ROWS, [right_below(4), "clean"], compare={"gold": "oracle"})
    assert [own["difference"]["error_acc"] for own in report["comparisons"]] == [1, -99]
    assert len(report.rows) == 1200 and len(report["missed"]) == 200
    assert sum(row["outcome"] == "not_found" for row in report.rows[:400]) == 297
    wanted = {"scorer": "gold", "id": "r7", "first_error": 2, "predicted": 2, "outcome": "right"}
    assert report.rows[807].items() >= (wanted | {"position": "late", "steps": 3}).items()


@pytest.mark.slow
def test_the_command_writes_rows_and_plots(cli):
    Path("data.jsonl").write_text("\n".join(map(json.dumps, ROWS[:8])))
    Path("some.jsonl").write_text(json.dumps({"id": "r1", "scores": [0, 1, 1]}))
    line = "eval data.jsonl --scorer at=position,step=0 --scorer clean --scorer at=position,step=1"
    result = cli(f"{line} --scores file=some.jsonl --out results")
    assert "the mean of 2 runs" in result.stdout and "at less" in result.stdout
    found = [*map(json.loads, Path("results/rows.jsonl").read_text().splitlines())]
    assert [(row["scorer"], row["run"]) for row in found[::8]] == [
        *[("at", 0), ("at", 1), ("clean", 0), ("file", 0)]
    ]
    assert [row["outcome"] for row in found[24:26]] == ["not_covered", "right"]
    assert json.loads(Path("results/report.json").read_text())["comparisons"][1]["rows"] == 1
    for name, label in [("error_type", "slip"), ("position", "late"), ("length", "3-4")]:
        text = Path(f"results/{name}.svg").read_text()
        assert (
            ElementTree.fromstring(text).tag.endswith("svg") and label in text and "clean" in text
        )
    again = cli(f"{line} --out results")
    assert again.exit_code == 2 and "--out: results is not empty" in again.stderr
