"""Users' domains: registered, installed, sent to workers, checked, and written wrongly."""

import random
import re
import runpy
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from stand_in import StandIn, line_by_line, says

import synth
from synth import InputError, SynthError
from synth.generation import registry
from synth.testing import check_domain

EXAMPLE = Path(__file__).parents[2] / "examples/clock.py"
# Like a notebook's, this class lives in no module that a worker could import.
Clock = runpy.run_path(str(EXAMPLE))["Clock"]


@pytest.fixture(autouse=True)
def clean_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})


def changed(**changes):
    """A clock whose every step is changed in these fields."""

    class Changed(Clock):
        def step(self, *arguments):
            step = super().step(*arguments)
            return replace(step, **{name: change(step) for name, change in changes.items()})

    return Changed


def test_the_example_is_short_and_passes_the_property_suite():
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 80
    check_domain(Clock, pairs=2)


def test_a_notebooks_domain_is_sharded_verified_and_audited(tmp_path):
    synth.register_domain(Clock)
    generator = synth.Generator(domains={"clock": 1, "logic": 9})
    manifest = generator.write(tmp_path / "out", 260, workers=2, shard_size=100)
    assert manifest["counts"]["domain"] == {"clock": 26, "logic": 234}
    assert manifest["inputs"] == {"domain clock": "1"} and len(manifest["shards"]) == 3
    registry._registered.clear()
    assert synth.verify(tmp_path / "out").ok
    assert set(synth.audit(tmp_path / "out", max_pairs=20).domains) == {"clock", "logic"}


def test_a_domain_may_remember_its_last_draw():
    class Remembering(Clock):
        def sample(self, steps, rng):
            self.drawn = super().sample(steps, rng)
            return self.drawn

        def word_prompt(self, problem, rng):
            return self.drawn.text

    synth.register_domain(Remembering)
    generator = synth.Generator(domain="clock")
    prompts = generator._supply(range(4)).table["prompt"].to_pylist()[::2]
    assert prompts == [pair.correct.prompt for pair in generator[:4]] and len({*prompts}) == 4


def test_it_joins_a_mix_only_when_asked_for():
    before = synth.Generator()[:5]
    synth.register_domain(Clock())
    assert synth.Generator()[:5] == before
    assert synth.Generator(error_type="fencepost")[0].correct.domain == "clock"
    assert synth.catalog()["domains"]["clock"]["rules"] == ["later", "earlier"]


def test_a_new_version_gives_new_ids():
    ids = set()
    for version in (1, 2):
        synth.register_domain(type("Versioned", (Clock,), {"version": version}))
        ids.add(synth.Generator(domain="clock")[0].correct.id)
    assert len(ids) == 2


def test_an_entry_point_installs_a_domain_and_a_broken_one_hides_nothing(
    cli, tmp_path, monkeypatch
):
    (info := tmp_path / "clocks-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: clocks\nVersion: 1.0\n")
    points = "[prm_synth.domains]\nclock = own_clock:Clock\nbroken = nowhere:Nothing\n"
    (info / "entry_points.txt").write_text(points)
    (tmp_path / "own_clock.py").write_bytes(EXAMPLE.read_bytes())
    monkeypatch.syspath_prepend(tmp_path)
    assert cli("generate --domain clock --n 3 --out out").exit_code == 0
    with pytest.warns(UserWarning, match="broken = nowhere:Nothing cannot be loaded"):
        assert "fencepost" in cli("list").stdout
    result = cli("preview --domain broken")
    assert result.exit_code == 2 and "No module named 'nowhere'" in result.stderr
    assert "did you mean clock?" in cli("preview --domain clok").stderr
    monkeypatch.undo()
    with pytest.raises(InputError, match="its domain must be installed"):
        synth.verbalize(
            tmp_path / "out", tmp_path / "new", model="m", endpoints="http://127.0.0.1:1"
        )


def test_a_domain_with_only_the_three_methods_is_reworded_and_diagnosed(tmp_path):
    synth.register_domain(Clock)

    def rewrite(body):
        pattern = r"(?:Since|We know that) ([^,]+),(?: so)?"
        new = r"Given the fact that \1, it follows that"
        return says(line_by_line(body, lambda line: re.sub(pattern, new, line)))

    with StandIn(rewrite) as server:
        options = {"verbalizer": "llm", "model": "m", "endpoint": server.url, "cache": tmp_path}
        pairs = synth.Generator(domain="clock", steps=2, **options)[:12]
    steps = [pair.corrupted.completions[1] for pair in pairs]
    assert all("Given the fact that bell 1 rings at" in step for step in steps)
    manifest = synth.diagnostic(tmp_path / "test", domains="clock", per_cell=1)
    assert manifest["counts"]["slice"] == {"core": 18, "long": 6}
    assert synth.verify(tmp_path / "test").ok


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"name": "logic"}, "name of a built-in domain"),
        ({"name": "../x"}, "lower-case letters"),
        ({"error_types": ["a"]}, "error_types must map"),
        ({"error_types": {"redundant_step": ""}}, "reserved"),
        ({"step": synth.Domain.step}, "needs the method step or work_through"),
        ({"max_steps": 99}, "from 2 to 30"),
        ({"word": synth.Domain.word}, "abstract method"),
    ],
)
def test_a_badly_declared_domain_is_refused(attributes, cause):
    with pytest.raises(InputError, match=cause):
        synth.register_domain(type("Bad", (Clock,), attributes))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"claim": lambda step: 1 / 0}, r"Changed.step raised ZeroDivisionError.*py, line \d+"),
        ({"claim": lambda step: "true) (exit"}, "the domain clock: the formal column"),
        ({"rule": lambda step: "other"}, "rule 'other'"),
        ({"answer": lambda step: None}, "has no answer"),
        ({"answer": lambda step: True}, "must each be a str, not True"),
        ({"data": lambda step: {**step.data, "set": set()}}, "not JSON serializable"),
        (
            {"uses_premises": lambda step: []},
            "rejected 3 clock pairs .* step",
        ),
    ],
)
def test_a_faulty_solver_is_named(changes, cause, monkeypatch):
    monkeypatch.setattr("synth.generation.pipeline.MAX_REJECTIONS", 3)
    synth.register_domain(changed(**changes))
    with pytest.raises(SynthError, match=cause):
        synth.Generator(domain="clock")[0]


def test_a_domain_that_cannot_travel_is_named(tmp_path):
    synth.register_domain(type("Locked", (Clock,), {"lock": threading.Lock()}))
    with pytest.raises(InputError, match="cannot be sent to a worker"):
        synth.Generator(domain="clock").write(tmp_path / "out", 500, workers=2)


def test_the_property_suite_finds_what_the_verifier_lets_through():
    wasteful = changed(uses_premises=lambda step: sorted({0, 1, 2, *step.uses_premises}))
    with pytest.raises(AssertionError, match=r"need not cite(.|\n)*Bell 0 rings"):
        check_domain(wasteful)
    with pytest.raises(AssertionError, match="one seed gave two pairs"):
        check_domain(changed(data=lambda step: {**step.data, "noise": random.random()}))
    with pytest.raises(AssertionError, match="fencepost is possible nowhere"):
        check_domain(
            type("Never", (Clock,), {"possible": lambda _, kind, *__: kind != "fencepost"})
        )
