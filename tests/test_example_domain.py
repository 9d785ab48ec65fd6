"""The stockroom example does all that the manual says of it."""

import json
import runpy
from pathlib import Path

import pytest
from stand_in import StandIn, paraphraser

import synth
from synth.generation import registry
from synth.testing import check_domain

EXAMPLE = Path(__file__).parent.parent / "examples/stockroom.py"
Stockroom = runpy.run_path(str(EXAMPLE))["Stockroom"]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    synth.register_domain(Stockroom)


def test_it_is_short_and_passes_the_property_suite():
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 200
    assert len(Stockroom.error_types) == 6
    check_domain(Stockroom, pairs=1)


def test_rewording_changes_the_steps_and_keeps_the_labels(tmp_path):
    options = {"domain": "stockroom", "steps": "2:3"}
    with StandIn(paraphraser) as server:
        model = {"model": "stand-in", "endpoints": server.url, "cache": tmp_path}
        reworded = synth.Generator(**options, verbalizer="llm", **model)[:4]
    for plain, pair in zip(synth.Generator(**options)[:4], reworded, strict=True):
        assert pair.corrupted.verbalizer == "stand-in"
        assert pair.corrupted.completions != plain.corrupted.completions
        assert pair.corrupted.labels == plain.corrupted.labels


def test_its_diagnostic_set_has_mirrors_verifies_and_gives_critiques(tmp_path):
    folder, critiques = tmp_path / "test-set", tmp_path / "critiques.jsonl"
    manifest = synth.diagnostic(
        folder, domains="stockroom", slices=["core", "mirror"], steps="3:4", per_cell=1, workers=1
    )
    assert len(manifest["counts"]["error_type"]) == 6 and not manifest["short_cells"]
    assert manifest["counts"]["slice"]["mirror"] == 48
    assert synth.verify(folder).ok
    synth.export(folder, critiques, format="r-prm-sft")
    replies = [json.loads(line)["output"] for line in critiques.read_text("utf-8").splitlines()]
    verdicts = [reply.split()[-1] for reply in replies]
    assert verdicts.count("Yes") == verdicts.count("No") == manifest["pairs"]
