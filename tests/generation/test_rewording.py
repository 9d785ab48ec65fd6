"""`--verbalizer llm` and `synth verbalize`, against stand-in models on loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from folders import rows
from stand_in import HANG_UP, STALL, StandIn, echo, fails, faithful, paraphraser, says, theme_writer

import synth
from synth.core.config import read_config_file
from synth.generation.rewording.passages import Script
from synth.generation.rewording.tally import ACCEPTED, MAX_FAILURES_IN_A_ROW, Tally

pytestmark = pytest.mark.usefixtures("in_sentences")
TEXT = ("prompt", "completions", "verbalizer")
SHORT = "--steps 2:3 --distractors 0:1 --workers 1"


def always_faithful(body):
    return says(faithful(body))


def asked(body):
    return body["messages"][-1]["content"]


def llm(server):
    return f"--model stand-in --endpoint {server.url}"


def generate(cli, server, flags, exit_code=0):
    result = cli(f"generate --verbalizer llm {llm(server)} {SHORT} {flags} --json")
    assert result.exit_code == exit_code, result.output
    return result.stderr if exit_code else json.loads(result.stdout)


@pytest.fixture
def generator(tmp_path):
    def make(server, **options):
        model = {"model": "stand-in", "endpoint": server.url, "cache": tmp_path}
        return synth.Generator(verbalizer="llm", **model, **options)

    return make


def test_retries_bring_whole_pairs_through_with_their_labels(cli):
    with StandIn(paraphraser) as server:
        result = cli(f"generate --verbalizer llm {llm(server)} --n 40 --out new --json")
    report = json.loads(result.stdout)["rewording"]
    cli("generate --n 40 --out plain")
    assert synth.verify("new").ok
    assert report["pairs"]["accepted"] >= 36
    reworded = 0
    for old, new in zip(rows("plain"), rows("new"), strict=True):
        assert {k: v for k, v in old.items() if k not in TEXT}.items() <= new.items()
        changed = {a != b for a, b in zip(old["completions"], new["completions"], strict=True)}
        assert changed == {new["verbalizer"] == "stand-in"}
        reworded += new["verbalizer"] == "stand-in"
    assert reworded == 2 * report["pairs"]["accepted"]
    replies = report["replies"]
    assert replies["wrong_step"]["accepted"] == 40 and replies["wrong_step"]["rejected"]
    judged = sum(role["accepted"] + sum(role["rejected"].values()) for role in replies.values())
    assert judged >= report["usage"]["requests"] == len(server.bodies)


def test_verbalize_gives_the_dataset_that_generate_gives(cli):
    flags = "--n 12 --split train=1 --split test=1"
    cli(f"generate {SHORT} {flags} --out plain")
    with StandIn(paraphraser) as server:
        direct = generate(cli, server, f"{flags} --out direct")
        result = cli(f"verbalize plain --out later {llm(server)} --cache other --json")
    later = json.loads(result.stdout)
    assert rows("later") == rows("direct")
    assert (later["config"], later["rewording"]) == (direct["config"], direct["rewording"])
    assert server.url not in Path("later/manifest.json").read_text()
    assert synth.verify("later").ok


def test_no_request_tells_the_wrong_step_from_its_sound_twin(generator):
    plain = synth.Generator(domain="logic")[3]
    with StandIn(always_faithful) as server:
        generator(server, domain="logic")[3]
    bodies = {asked(body): body for body in server.bodies}
    assert bodies.keys() == {passage.text for passage in Script(plain).passages}
    assert len(bodies) == len(server.bodies)
    error = plain.corrupted.first_error
    sound, wrong = (
        next(body for text, body in bodies.items() if text in chain.completions[error])
        for chain in (plain.correct, plain.corrupted)
    )
    assert asked(sound) != asked(wrong) and sound["seed"] == wrong["seed"]
    for body in bodies.values():
        assert plain.corrupted.error_type not in json.dumps(body)
        assert not any(m["content"] in plain.correct.prompt for m in body["messages"][:-1])


def test_the_model_sees_no_calculation_and_a_changed_result_is_rejected(generator):
    options = {"error_type": "carry_slip", "voice": "latex", "steps": 2}
    with StandIn(always_faithful) as server:
        pair = generator(server, **options)[0]
        assert not any(re.search(r"\d =|\\", asked(body)) for body in server.bodies)
        server.respond = lambda body: says(re.sub(r"(= \$?[\d,.]*\d)", r"\g<1>0", faithful(body)))
        mended = generator(server, temperature=0.1, **options)[0]
    plain = synth.Generator(**options)[0]
    assert mended == plain and pair.corrupted.verbalizer == "stand-in"
    for old, new in zip(plain.corrupted.completions, pair.corrupted.completions, strict=True):
        assert re.findall(r"\\\(.*?\\\)", old) == re.findall(r"\\\(.*?\\\)", new)


def test_one_stubborn_step_leaves_the_whole_pair_as_it_was_or_drops_it(generator, tmp_path):
    plain = synth.Generator(steps=3)[:5]
    stubborn = Script(plain[1]).wrong_step.shown

    def respond(body):
        return says("Nonsense.") if asked(body) == stubborn else always_faithful(body)

    with StandIn(respond) as server:
        kept = generator(server, steps=3, attempts=2)[:3]
        dropping = generator(server, steps=3, attempts=2, on_reject="drop")
        manifest = dropping.write(tmp_path / "dropped", 4)
        third = dropping[2]
    assert kept[1] == plain[1] and kept[0].correct.verbalizer == "stand-in"
    assert Counter(map(asked, server.bodies))[stubborn] == 2
    ids = [plain[i].correct.pair_id for i in (0, 2, 3, 4)]
    assert [row["pair_id"] for row in rows(tmp_path / "dropped")[::2]] == ids
    assert third.correct.pair_id == ids[2]
    assert manifest["rewording"]["pairs"] == {"accepted": 4, "rejected": {"unknown_word": 1}}


@pytest.mark.parametrize(
    ("respond", "cause"), [(echo, "unchanged"), (lambda _: says("Sure!"), "unknown_word")]
)
@pytest.mark.slow
def test_a_useless_model_stops_the_run_early(cli, respond, cause):
    with StandIn(respond) as server:
        message = generate(cli, server, "--n 5000 --attempts 1 --out new", exit_code=1)
    assert "almost nothing is accepted" in message and cause in message
    assert len(server.bodies) < 1000 and not Path("new").exists()


def test_a_model_that_goes_bad_late_stops_the_run_too():
    tally = Tally()
    for outcome in [ACCEPTED] * 10_000 + ["empty"] * (MAX_FAILURES_IN_A_ROW - 1):
        tally.add_pair(outcome)
    with pytest.raises(synth.SynthError, match="none of the last 200"):
        tally.add_pair("empty")


def test_a_faulty_server_that_dies_costs_no_reply_and_lets_no_bad_text_in(cli):
    rng, lock, served = Random(0), threading.Lock(), []
    nonsense = [says('{"text": "Since'), says("ZZZ.")]
    cut = [says("Since", "length"), says("<think>")]
    faults = [fails(429), fails(500), (200, '{"choices": [{"mess', {}), *cut, *nonsense]
    lifetime = 45

    def respond(body):
        with lock:
            if len(served) >= lifetime:
                return HANG_UP
            if len(server.bodies) == 5:
                return STALL
            answer = rng.choice(faults) if rng.random() < 0.2 else always_faithful(body)
            if answer not in faults[:5]:
                served.append(json.dumps(body))
            return answer

    flags = "--n 12 --out new --retries 1 --timeout 1 --concurrency 4"
    with StandIn(respond) as server:
        assert "run again to resume" in generate(cli, server, flags, exit_code=1)
        assert not Path("new").exists()
        lifetime = 10_000
        report = generate(cli, server, flags)["rewording"]
    assert len(served) == len(set(served)) and report["usage"]["cached"] > 40
    assert report["pairs"]["accepted"] == 12 and synth.verify("new").ok
    for row in rows("new"):
        for text in (row["prompt"], *row["completions"]):
            assert not re.search(r'ZZZ|think>|{"|\[work', text) and len(text) > len("Since")


@pytest.mark.parametrize("fault", [fails(500), fails(400, "content_filter")], ids=["500", "filter"])
def test_one_passage_that_the_server_always_fails_costs_only_its_pair(generator, fault):
    plain = synth.Generator(steps=2)[:2]
    cursed = Script(plain[1]).wrong_step.shown
    with StandIn(lambda body: fault if asked(body) == cursed else always_faithful(body)) as server:
        first, second = generator(server, steps=2, retries=0)[:2]
    assert first.correct.verbalizer == "stand-in" and second == plain[1]


def test_a_generator_gives_the_same_pairs_after_an_outage(generator, tmp_path):
    with StandIn(lambda body: HANG_UP) as server:
        pairs = generator(server, steps=2, retries=0, on_reject="drop")
        with pytest.raises(synth.SynthError):
            pairs[:3]
        server.respond = always_faithful
        ids = [pair.correct.id for pair in pairs[:3]]
        manifest = pairs.write(tmp_path / "new", 2)
        pairs.close()
    plain = synth.Generator(steps=2)
    assert ids == [pair.correct.id for pair in plain[:3]]
    assert manifest["redraws"] == plain.write(tmp_path / "plain", 2)["redraws"]
    assert manifest["rewording"]["usage"]["requests"] == 0


@pytest.mark.slow
def test_a_killed_run_resumes_without_asking_again(cli):
    enough = threading.Event()

    def respond(body):
        if len(server.bodies) > 20 and not resumed:
            enough.set()
            return STALL
        return always_faithful(body)

    resumed = False
    with StandIn(respond) as server:
        line = f"generate --verbalizer llm {llm(server)} {SHORT} --n 5 --concurrency 1 --out new"
        with subprocess.Popen([sys.executable, "-m", "synth", *line.split()]) as run:
            assert enough.wait(60)
            os.kill(run.pid, signal.SIGKILL)
        resumed = True
        assert cli(line).exit_code == 0
    # One request was under way.
    repeats = len(server.bodies) - len({json.dumps(body) for body in server.bodies})
    assert repeats == 1 and synth.verify("new").ok


def test_a_dry_run_asks_nothing_and_counts_the_requests(cli):
    cli(f"generate {SHORT} --n 6 --out plain")
    with StandIn(always_faithful) as server:
        estimate = generate(cli, server, "--n 6 --dry-run --out new")["estimate"]
        stored = cli(f"verbalize plain --out new {llm(server)} --dry-run --json")
        assert not server.bodies and not Path("new").exists()
        used = generate(cli, server, "--n 6 --attempts 1 --out new")["rewording"]["usage"]
    assert json.loads(stored.stdout)["estimate"] == estimate
    assert estimate["requests"] == used["requests"] and estimate["reply_tokens"] > 0


def test_steps_in_words_that_the_guard_does_not_know_are_not_sent(generator, tmp_path):
    (tmp_path / "mine/word_problem").mkdir(parents=True)
    lines = "[step]\nVerily, {{ statement }}.\n" * 20
    (tmp_path / "mine/word_problem/more.j2").write_text(lines)
    options = {"domain": "word_problem", "templates": tmp_path / "mine"}
    with StandIn(always_faithful) as server:
        pair = generator(server, **options)[0]
    assert "Verily" in " ".join(pair.correct.completions)
    assert pair == synth.Generator(**options)[0] and not server.bodies


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("generate --n 1 --verbalizer llm", "--model: name the model"),
        ("generate --n 1 --model m", "--model: only applies with --verbalizer llm"),
        ("generate --n 1 --endpoint http://127.0.0.1:1/v1", "--endpoint: only applies with"),
        ("generate --n 1 --dry-run", "--dry-run: only applies with"),
        ("generate --n 1 --verbalizer llm --model source", "--model: in a row"),
        ("generate --from a.jsonl --verbalizer llm --model m", "--verbalizer: does not apply"),
        ("verbalize plain --out new --model m --attempts 0", "--attempts:"),
        ("verbalize plain --out new --model m --on-reject x", "--on-reject:"),
        ("verbalize plain --out plain --model m", "--out: plain exists"),
        ("verbalize nowhere --out new --model m", "nowhere: no such folder"),
    ],
)
def test_a_wrong_call_is_named(cli, line, message):
    cli("generate --n 1 --out plain")
    result = cli(line)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert synth.verify("plain").ok


def test_verbalize_refuses_a_changed_or_reworded_dataset_before_it_asks(cli):
    cli(f"generate {SHORT} --n 2 --out plain")
    with StandIn(always_faithful) as server:
        synth.verbalize("plain", "once", model="stand-in", endpoint=server.url)
        server.bodies.clear()
        assert "already reworded" in cli(f"verbalize once --out new {llm(server)}").stderr
        with Path("plain/data/train-00000.parquet").open("ab") as shard:
            shard.write(b"x")
        assert "checksum" in cli(f"verbalize plain --out new {llm(server)}").stderr
    assert not server.bodies


def test_a_dataset_in_the_first_format_can_be_reworded(cli):
    stored = Path(__file__).parents[1] / "data/version-1"
    with StandIn(always_faithful) as server:
        manifest = synth.verbalize(stored, "new", model="stand-in", endpoint=server.url)
    assert manifest["rewording"]["pairs"]["accepted"] == manifest["pairs"] == len(rows(stored)) / 2
    assert synth.verify("new").ok


def test_engine_settings_in_a_yaml_file_keep_their_types(tmp_path):
    (tmp_path / "c.yaml").write_text("engine: {tensor_parallel_size: 2, dtype: auto, x: {y: true}}")
    expected = {"tensor_parallel_size": 2, "dtype": "auto", "x": {"y": True}}
    assert read_config_file(tmp_path / "c.yaml")["engine"] == expected


def test_a_model_that_thinks_by_default_is_told_not_to(cli):
    def thinker(body):
        if body.get("chat_template_kwargs", {}).get("enable_thinking", True):
            return says("<think>Let me see", "length")
        return theme_writer(body) if "response_format" in body else always_faithful(body)

    with StandIn(thinker) as server:
        manifest = generate(cli, server, "--n 1 --domain logic")
        assert manifest["rewording"]["pairs"]["accepted"] == 1
        assert cli(f"themes --n 1 --out themes {llm(server)}").exit_code == 0
