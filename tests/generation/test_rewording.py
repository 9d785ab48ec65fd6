"""`--verbalizer llm` and `synth verbalize`, against stand-in models on loopback."""

import json
import re
import threading
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from folders import rows, running
from stand_in import (
    HANG_UP,
    STALL,
    StandIn,
    asked_lines,
    fails,
    faithful,
    line_by_line,
    paraphraser,
    says,
    theme_writer,
)
from waiting import PATIENCE

import synth
from synth.core.chains import Pair
from synth.core.config import Config
from synth.core.config_files import read_config_file
from synth.generation.rewording.passages import Script
from synth.generation.rewording.prompts import rewrites_in
from synth.generation.rewording.rewriter import Rewriter
from synth.generation.rewording.tally import ACCEPTED, MAX_FAILURES_IN_A_ROW, Tally
from synth.io.llm.options import ModelOptions

TEXT = ("completions", "verbalizer")
SHORT = "--steps 2:3 --distractors 0:1 --workers 1"


def always_faithful(body):
    return says(faithful(body))


def copier(body):
    return says(line_by_line(body, str))


def is_about(pair, body):
    return {*asked_lines(body)} <= {line.shown for line in Script(pair).lines}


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


def test_retries_bring_pairs_of_every_domain_through_with_their_labels(cli):
    with StandIn(paraphraser) as server:
        result = cli(f"generate --verbalizer llm {llm(server)} --n 40 --out new --json")
    report = json.loads(result.stdout)["rewording"]
    cli("generate --n 40 --out plain")
    assert synth.verify("new").ok
    assert report["pairs"]["accepted"] >= 28
    reworded = 0
    for old, new in zip(rows("plain"), rows("new"), strict=True):
        assert {k: v for k, v in old.items() if k not in TEXT}.items() <= new.items()
        assert (old["completions"] != new["completions"]) == (new["verbalizer"] == "stand-in")
        reworded += new["verbalizer"] == "stand-in"
    assert reworded == 2 * report["pairs"]["accepted"]
    replies = report["replies"]
    assert replies["wrong_step"]["accepted"] and replies["wrong_step"]["rejected"]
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


def test_one_request_holds_a_pair_without_its_problem_or_formulas(generator):
    plain = synth.Generator(steps=4)[:8]
    with StandIn(always_faithful) as server:
        generator(server, steps=4, attempts=1, concurrency=1)[:8]
    for pair, body in zip(plain, server.bodies, strict=True):
        assert asked_lines(body) == [line.shown for line in Script(pair).lines]
        assert not re.search(r"[=\\$]", json.dumps(asked_lines(body)))
        assert pair.correct.prompt not in body["messages"][-1]["content"]
    # What comes before is always the same, so an engine can cache it.
    assert len({json.dumps(body["messages"][:-1]) for body in server.bodies}) == 1


def test_a_line_that_has_changed_enough_is_not_asked_for_again(generator):
    done = []

    def first_right(body):
        if len(server.bodies) > 1:
            return always_faithful(body)
        line = next(own for own in asked_lines(body) if own.startswith(("So ", "Thus, ")))
        done.append(line)
        rewrite = f"From this, we can conclude that {line.split(' ', 1)[1]}"
        return says(line_by_line(body, lambda own: rewrite if own == line else own))

    with StandIn(first_right) as server:
        generator(server, domain="word_problem", steps=8)[0]
    first, second, *_ = map(asked_lines, server.bodies)
    assert second == [*dict.fromkeys(line for line in first if line not in done)]


def test_a_model_that_loses_its_place_in_a_list_is_led_through_the_lines(generator):
    def drifter(body):
        return always_faithful(body) if "response_format" in body else says("1. Let us solve it.")

    with StandIn(drifter) as server:
        pair = generator(server, domain="word_problem", steps=4)[0]
    first, second, *_ = server.bodies
    assert pair.correct.verbalizer == "stand-in" and "response_format" not in first
    # A server may ignore the schema, so the prompt has the lines too.
    assert second["messages"][-1]["content"].splitlines()[1:] == asked_lines(second)


@pytest.mark.parametrize("value", [None, 7, ["So P."], {"text": "So P."}, ""])
def test_a_key_without_a_text_is_a_missing_line(value):
    reply = json.dumps({"So P.": value, "So Q.": " Thus,\n Q. ", "Other": "Hence P."})
    assert rewrites_in(reply, ["So P.", "So Q.", "So R."], attempt=1) == ["", "Thus, Q.", ""]


def test_a_model_that_denies_every_line_changes_nothing(generator):
    def deny(body):
        return says(line_by_line(body, lambda line: re.sub(r"\b(?=[B-HJ-Z]\b)", "not ", line)))

    with StandIn(deny) as server:
        assert generator(server, steps=3, attempts=2)[:3] == synth.Generator(steps=3)[:3]


def test_a_stubborn_pair_stays_as_it_was_or_is_dropped(generator, tmp_path):
    plain = synth.Generator(domain="word_problem", steps=3)[:5]

    def respond(body):
        return says("{}") if is_about(plain[1], body) else always_faithful(body)

    with StandIn(respond) as server:
        kept = generator(server, domain="word_problem", steps=3, attempts=2)[:3]
        dropping = generator(server, domain="word_problem", steps=3, attempts=2, on_reject="drop")
        manifest = dropping.write(tmp_path / "dropped", 4)
        third = dropping[2]
    assert kept[1] == plain[1] and kept[0].correct.verbalizer == "stand-in"
    assert sum(is_about(plain[1], body) for body in server.bodies) == 2
    ids = [plain[i].correct.pair_id for i in (0, 2, 3, 4)]
    assert [row["pair_id"] for row in rows(tmp_path / "dropped")[::2]] == ids
    assert third.correct.pair_id == ids[2]
    assert manifest["rewording"]["pairs"] == {"accepted": 4, "rejected": {"missing": 1}}


@pytest.mark.parametrize(
    ("respond", "cause"), [(copier, "unchanged"), (lambda _: says("{}"), "missing")]
)
def test_a_useless_model_stops_the_run_early(cli, respond, cause):
    with StandIn(respond) as server:
        message = generate(cli, server, "--n 40 --out new", exit_code=1)
    assert "almost nothing is accepted" in message and cause in message
    assert len(server.bodies) < 60 and not Path("new").exists()


def test_a_model_that_goes_bad_late_stops_the_run_too():
    tally = Tally()
    for outcome in [ACCEPTED] * 10_000 + ["empty"] * (MAX_FAILURES_IN_A_ROW - 1):
        tally.add_pair(outcome)
    with pytest.raises(synth.SynthError, match="none of the last 200"):
        tally.add_pair("empty")


def test_a_faulty_server_that_dies_costs_no_reply_and_lets_no_bad_text_in(cli):
    lock, served = threading.Lock(), []
    nonsense = [says('{"text": "Since'), says("1. ZZZ.")]
    cut = [says("Since", "length"), says("<think>")]
    faults = [fails(429), fails(500), (200, '{"choices": [{"mess', {}), *cut, *nonsense]
    lifetime = 8

    def respond(body):
        with lock:
            if len(served) >= lifetime:
                return HANG_UP
            # So that a request's fate does not depend on the order of arrival.
            rng = Random(f"{body['seed']} {server.bodies.count(body)}")
            answer = rng.choice(faults) if rng.random() < 0.2 else always_faithful(body)
            if answer not in faults[:5]:
                served.append(json.dumps(body))
            return answer

    flags = "--domain word_problem --n 12 --out new --retries 1 --concurrency 4"
    with StandIn(respond) as server:
        assert "run again to resume" in generate(cli, server, flags, exit_code=1)
        assert not Path("new").exists()
        lifetime = 10_000
        report = generate(cli, server, flags)["rewording"]
    assert len(served) == len(set(served)) and report["usage"]["cached"] >= 5
    assert report["pairs"]["accepted"] >= 10 and synth.verify("new").ok
    for row in rows("new"):
        for text in (row["prompt"], *row["completions"]):
            assert not re.search(r'ZZZ|think>|{"', text) and len(text) > len("Since")


@pytest.mark.parametrize("fault", [fails(500), fails(400, "content_filter")], ids=["500", "filter"])
def test_a_request_that_the_server_always_fails_costs_only_its_pair(generator, fault):
    options = {"domain": "word_problem", "steps": 2}
    plain = synth.Generator(**options)[:2]

    def respond(body):
        return fault if is_about(plain[1], body) else always_faithful(body)

    with StandIn(respond) as server:
        first, second = generator(server, **options, retries=0, attempts=2)[:2]
    assert first.correct.verbalizer == "stand-in" and second == plain[1]


def test_a_generator_gives_the_same_pairs_after_an_outage(generator, tmp_path):
    with StandIn(lambda body: HANG_UP) as server:
        pairs = generator(server, domain="word_problem", steps=2, retries=0, on_reject="drop")
        with pytest.raises(synth.SynthError):
            pairs[:3]
        server.respond = always_faithful
        ids = [pair.correct.id for pair in pairs[:3]]
        manifest = pairs.write(tmp_path / "new", 2)
        pairs.close()
    plain = synth.Generator(domain="word_problem", steps=2)
    assert ids == [pair.correct.id for pair in plain[:3]]
    assert manifest["redraws"] == plain.write(tmp_path / "plain", 2)["redraws"]
    assert manifest["rewording"]["usage"]["requests"] == 0


@pytest.mark.slow
def test_a_killed_run_resumes_without_asking_again(cli):
    enough = threading.Event()

    def respond(body):
        if len(server.bodies) > 3 and not resumed:
            enough.set()
            return STALL
        return always_faithful(body)

    resumed = False
    with StandIn(respond) as server:
        line = f"generate --verbalizer llm {llm(server)} {SHORT} --n 5 --concurrency 1 --out new"
        with running(line):
            assert enough.wait(PATIENCE)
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


def test_a_pair_with_no_sentence_that_could_change_is_not_sent(tmp_path):
    plain = synth.Generator(domain="word_problem", steps=2)[0]
    steps = ["Verily!", "Ana rows."]
    pair = Pair(*(replace(own, completions=steps) for own in (plain.correct, plain.corrupted)))
    with StandIn(always_faithful) as server:
        options = ModelOptions(model="m", endpoints=server.url, cache=tmp_path)
        rewriter = Rewriter(Config(verbalizer="llm", model="m"), options)
        assert list(rewriter.stream([pair])) == [pair] and not server.bodies
    assert rewriter.counts()["pairs.unreadable_original"] == 1
    rewriter.close()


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
    assert manifest["rewording"]["pairs"]["accepted"] >= 3 and manifest["pairs"] == 6
    assert synth.verify("new").ok


def test_engine_settings_in_a_yaml_file_keep_their_types(tmp_path):
    (tmp_path / "c.yaml").write_text("engine: {tensor_parallel_size: 2, dtype: auto, x: {y: true}}")
    expected = {"tensor_parallel_size": 2, "dtype": "auto", "x": {"y": True}}
    assert read_config_file(tmp_path / "c.yaml")["engine"] == expected


def test_a_model_that_thinks_by_default_is_told_not_to(cli):
    def thinker(body):
        if body.get("chat_template_kwargs", {}).get("enable_thinking", True):
            return says("<think>Let me see", "length")
        is_rewording = body["messages"][-1]["content"].startswith("Reword")
        return always_faithful(body) if is_rewording else theme_writer(body)

    with StandIn(thinker) as server:
        manifest = generate(cli, server, "--n 1 --domain word_problem")
        assert manifest["rewording"]["pairs"]["accepted"] == 1
        assert cli(f"themes --n 1 --out themes {llm(server)}").exit_code == 0
