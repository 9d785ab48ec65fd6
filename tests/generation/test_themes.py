"""`synth themes`, against a stand-in model on loopback."""

import json
import sys
import threading
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from folders import running
from stand_in import HANG_UP, STALL, StandIn, fails, says, theme_fields, theme_writer
from waiting import PATIENCE

from synth import Generator, write_themes
from synth.domains.logic import Logic
from synth.generation.registry import DOMAINS


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def contents(folder):
    return {path.name: path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


def themes(server, flags=""):
    return f"themes --model m --endpoint {server.url} {flags}"


def test_themes_from_an_unreliable_server_make_proved_pairs(cli):
    seen = Counter()

    def respond(body):
        seen[body["seed"]] += 1
        if seen[body["seed"]] < 3:
            return fails(429 if seen[body["seed"]] == 1 else 500)
        whole = json.dumps(theme_fields(body))
        faults = [says(whole[:30], "length"), says(whole[:30]), says('{"x": 1}'), says("")]
        turn = sum(count == 3 for count in seen.values())
        return faults[turn // 3 % 4] if turn % 3 == 0 else says(f"<think>{{}}</think>```{whole}```")

    with StandIn(respond) as server:
        result = cli(themes(server, "--out mine --n 2 --concurrency 1 --json"))
    report = json.loads(result.stdout)
    assert result.exit_code == 0 and len(report["themes"]) == len(contents("mine")) == 2
    assert set(report["rejected"]) == {"truncated", "malformed", "off_schema", "empty"}
    generator = Generator(templates="mine", domains=["logic", "word_problem"], steps=2)
    used = {pair.correct.theme for pair in generator[:200]}
    assert used >= {Path(path).stem for path in report["themes"]}


def test_a_server_that_dies_loses_nothing(cli):
    flags = "--domain logic --n 2 --retries 0 --concurrency 1"
    with StandIn(lambda body: theme_writer(body) if len(dying.bodies) < 6 else HANG_UP) as dying:
        result = cli(themes(dying, f"{flags} --out mine"))
    assert result.exit_code == 1 and "run again" in result.stderr and not contents("mine")
    with StandIn(theme_writer) as server:
        assert cli(themes(server, f"{flags} --out mine --cache-by-name")).exit_code == 0
        assert not any(body in dying.bodies[:5] for body in server.bodies)
        cli(themes(server, f"{flags} --out unbroken --cache other"))
    assert contents("mine") == contents("unbroken")


def test_a_run_killed_during_a_batch_keeps_the_replies_it_had(cli):
    stalled = threading.Event()

    def respond(body):
        if len(server.bodies) <= 3:
            return theme_writer(body)
        stalled.set()
        return STALL

    with StandIn(respond) as server:
        line = themes(server, "--out mine --domain logic --n 4 --concurrency 1 --json")
        with running(line) as run:
            assert stalled.wait(PATIENCE)
            run.kill()
        server.respond = theme_writer
        assert json.loads(cli(line).stdout)["usage"]["cached"] == 3


def test_a_second_run_replaces_no_file_and_another_seed_adds(cli):
    with StandIn(theme_writer) as server:
        line = themes(server, "--out mine --domain logic --n 1 --topic '../{{ 7 * 7 }}'")
        cli(line)
        (path,) = Path("mine/logic/themes").iterdir()
        path.write_text(edited := path.read_text().replace("trader", "merchant"))
        assert cli(line).exit_code == cli(f"{line} --seed 1").exit_code == 0
    assert path.read_text() == edited and len(contents("mine")) == 2
    assert server.bodies[0]["messages"][-1]["content"].endswith("../{{ 7 * 7 }}")


def test_nonsense_stops_the_run_early(cli):
    with StandIn(lambda body: says("Colourless green ideas.")) as server:
        result = cli(themes(server, "--out mine --domain logic --n 1000"))
    assert (
        result.exit_code == 1 and "almost nothing was accepted (mostly malformed" in result.stderr
    )
    assert len(server.bodies) < 100 and not contents("mine")


def test_a_model_that_repeats_itself_gives_one_theme(tmp_path):
    def respond(body):
        kept = body["messages"][-1]["content"].count("own a")
        fields = theme_fields(body)
        return (
            theme_writer({**body, "seed": kept}) if "attributes" in fields else theme_writer(body)
        )

    with StandIn(respond) as server:
        report = write_themes(tmp_path, model="m", endpoints=server.url, domains="logic", n=2)
    assert not report["ok"] and len(report["themes"]) == 1
    assert report["rejected"] == {"repeats_a_theme": 3}


def test_a_domain_needs_only_a_prompt_and_its_themes_must_make_pairs(tmp_path, monkeypatch):
    class Fragile(Logic):
        template_files = replace(Logic.template_files, recipe=None)

        def sample_for(self, *arguments):
            if len(server.bodies) == 1:
                raise IndexError("nothing to choose from")
            return super().sample_for(*arguments)

    monkeypatch.setitem(DOMAINS, "logic", Fragile())
    with StandIn(theme_writer) as server:
        report = write_themes(tmp_path, model="m", endpoints=server.url, domains="logic", n=1)
    assert report["ok"] and report["rejected"] == {"makes_no_pairs": 1}
    assert len(tomllib.loads(Path(report["themes"][0]).read_text())["attributes"]) == 8


def test_a_dry_run_asks_nothing_and_counts_the_requests(cli):
    with StandIn(theme_writer) as server:
        line = themes(server, "--out mine --n 2 --json")
        estimate = json.loads(cli(f"{line} --dry-run").stdout)["estimate"]
        assert not server.bodies and not any(Path().iterdir())
        assert estimate["requests"] == json.loads(cli(line).stdout)["usage"]["requests"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--endpoint http://me:hunter2@127.0.0.1/v1", "--endpoint: must hold no user"),
        ("--endpoint http://127.0.0.1/v1?key=hunter2", "--endpoint: must hold no user"),
        ("--endpoint localhost:8000", "--endpoint: expected a URL"),
        ("--endpoint http://127.0.0.1/v1 --engine dtype=half", "--engine: does not apply"),
        ("--engine dtype", "KEY=VALUE"),
        ("--engine a={b", "not valid JSON"),
        ("--domain logik", "did you mean logic"),
        ("--topic ''", "--topic"),
        ("--n 0", "--n"),
    ],
)
def test_a_wrong_call_is_explained(cli, flags, message):
    result = cli(f"themes --model m --out mine --dry-run {flags}")
    assert result.exit_code == 2 and message in result.stderr and "hunter2" not in result.output


def test_a_missing_extra_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "vllm", None)
    result = cli("themes --model m --out mine --n 1")
    assert result.exit_code == 2 and result.stderr.endswith('Run: pip install "vllm>=0.32"\n')
