"""The example of a whole study runs, and is the manual's."""

import json
import runpy
from pathlib import Path

import pytest
from folders import manifest

ROOT = Path(__file__).parent.parent


def test_the_manual_shows_the_examples_config():
    assert (ROOT / "examples/study.toml").read_text() in (ROOT / "docs/studies.md").read_text(
        "utf-8"
    )


@pytest.mark.slow
def test_the_study_shows_where_each_scorer_fails(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    runpy.run_path(str(ROOT / "examples/study.py"))["main"](tmp_path)
    sizes = manifest(tmp_path / "data")["counts"]["split"]
    assert sizes.keys() == {"train", "validation", "held_out", "longer"}
    report = json.loads((tmp_path / "held_out/report.json").read_text())
    calculator, position = (own["other"] for own in report["comparisons"])
    found = {name: own["error_acc"] for name, own in calculator["by"]["error_type"].items()}
    assert found["sign_in_sum"] > 80 and found["converse_error"] == 0
    assert len(report["runs"]) == 3 and position["scorer"] == "position"
    assert (tmp_path / "longer/length.svg").exists()
    assert "converse_error: finds 0% of first errors" in capsys.readouterr().out
