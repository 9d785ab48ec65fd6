"""The client, the cache and the back end for servers, against a stand-in on loopback."""

import json
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from email.utils import formatdate

import pytest
from stand_in import HANG_UP, STALL, StandIn, echo, fails, says
from waiting import PATIENCE, wait_for

from synth import InputError, SynthError
from synth.io.cache import Store
from synth.io.llm.base import Completion, Message, Request
from synth.io.llm.cache import CACHE_FILE, ReplyCache, request_key
from synth.io.llm.client import Client
from synth.io.llm.options import ModelOptions
from synth.io.llm.replies import Reply, read_reply

SCHEMA = {"type": "object"}


def request(text, **fields):
    defaults = {"seed": 0, "max_tokens": 20, "temperature": 1.0}
    return Request(messages=(Message("user", text),), **defaults | fields)


def asked(body):
    return body["messages"][-1]["content"]


@pytest.fixture
def ask(tmp_path):
    def run(servers, requests, **options):
        defaults = {"model": "m", "cache": tmp_path, "retries": 0}
        endpoints = [server.url for server in servers]
        with Client(ModelOptions(endpoints=endpoints, **defaults | options)) as client:
            replies = client.ask([request(r) if isinstance(r, str) else r for r in requests])
        return [reply.failure or reply.text for reply in replies]

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<think>{"a": 0}</think>\n{"a": 1}', Reply('{"a": 1}')),
        ('Hmm, {"a": 0}?</think>{"a": 1}', Reply('{"a": 1}')),
        ('Sure!\n```json\n{"a": "}"}\n```', Reply('{"a": "}"}')),
        ('<think>{"a": 0}', Reply(failure="truncated")),
        ("<think>Hmm.</think> ", Reply(failure="empty")),
        ('{"a": [{"b": 1}, ', Reply(failure="malformed")),
        ('{"a":' * 100_000, Reply(failure="malformed")),
        ("I cannot help with that.", Reply(failure="malformed")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_reply_is_one_object_or_a_named_failure(text, expected):
    assert read_reply(request("", schema=SCHEMA), Completion(text, False, 0, 0)) == expected


def test_replies_keep_their_order_and_prompts_go_out_sorted_and_once(ask):
    with StandIn(echo) as server:
        assert ask([server], "cabca", concurrency=1) == list("cabca")
        assert ask([server], "dcb") == list("dcb")
    assert [asked(body) for body in server.bodies] == list("abcd")


def test_every_part_of_a_request_is_in_its_key():
    plain = request("a")
    changes = {"seed": 1, "max_tokens": 9, "temperature": 0.1, "schema": SCHEMA, "messages": ()}
    requests = [plain, *(replace(plain, **{name: value}) for name, value in changes.items())]
    assert len({request_key([model], r) for r in requests for model in "mn"}) == 12


def test_only_engine_settings_that_choose_the_weights_void_the_cache():
    def identity(**engine):
        return ModelOptions(model="m", engine=engine).identity

    assert identity() == identity(tensor_parallel_size=2) != identity(revision="v2")


def test_servers_of_one_name_share_no_replies_unless_they_are_replicas(ask):
    with StandIn(lambda _: says("one")) as one, StandIn(lambda _: says("two")) as two:
        for _ in range(2):
            assert (ask([one], "a"), ask([two], "a")) == (["one"], ["two"])
        assert len(one.bodies) == len(two.bodies) == 1
        together = ask([one, two], "bcde")
        with StandIn(echo) as added:
            for servers in ([two, one], [two], [added, one]):
                assert ask(servers, "bcde") == together
            assert ask([added], "bcde", cache_by_name=True) == together
            assert not added.bodies and len(one.bodies) + len(two.bodies) == 6


def test_new_weights_in_a_folder_are_asked_anew(ask, tmp_path):
    with StandIn(echo) as server:
        for weights in ("old", "retrained"):
            (tmp_path / "model.safetensors").write_text(weights)
            assert ask([server], "a", model=str(tmp_path)) == ask(
                [server], "a", model=str(tmp_path)
            )
    assert len(server.bodies) == 2


def test_an_unfinished_thought_is_not_cached(ask):
    replies = iter([says("<think>Hmm"), says("done")])
    with StandIn(lambda body: next(replies)) as server:
        assert ask([server], "a") + ask([server], "a") == ["truncated", "done"]


@pytest.fixture
def first_cache(tmp_path):
    """Version 1, with a critic's limit of the time: echoes of a to j, of which j was cut."""
    assert request_key(["m"], request("a", max_tokens=2048)) == "2e33343e09c41aafb8ccff413738db4c"
    with closing(sqlite3.connect(tmp_path / "replies-v1.sqlite")) as file, file:
        file.execute("CREATE TABLE replies (key TEXT PRIMARY KEY, completion TEXT)")
        for text in "abcdefghij":
            row = {"text": text, "truncated": text == "j", "prompt_tokens": 1, "reply_tokens": 1}
            key = request_key(["m"], request(text, max_tokens=2048))
            file.execute("INSERT INTO replies VALUES (?, ?)", (key, json.dumps(row)))
    stored = (tmp_path / "replies-v1.sqlite").read_bytes()
    yield [request(text, max_tokens=8192) for text in "abcdefghij"]
    assert (tmp_path / "replies-v1.sqlite").read_bytes() == stored


def test_a_first_version_cache_serves_only_a_server_that_repeats_it(ask, first_cache):
    def alike_at_first(body):
        return echo(body) if asked(body) < "c" else says("other")

    with StandIn(alike_at_first) as other, StandIn(echo) as writer:
        for _ in range(2):
            assert ask([other], first_cache) == ["a", "b", *["other"] * 8]
            assert ask([writer], first_cache) == list("abcdefghij")
    assert [asked(body) for body in writer.bodies] == list("abcdej") and len(other.bodies) == 10


def test_a_first_version_cache_is_taken_on_the_users_word(ask, first_cache):
    with StandIn(lambda body: HANG_UP) as gone:
        assert ask([gone], first_cache[:9], cache_by_name=True) == list("abcdefghi")
        assert ask([gone], first_cache[:9]) == list("abcdefghi")


def test_each_failure_is_named_and_spares_the_rest_of_the_batch(ask, monkeypatch):
    answers = {
        "fine": says("fine"),
        "too_long": fails(400, "This model's maximum context length is 8 tokens."),
        "truncated": says("half a", "length"),
        "empty": says(None),
        "rate_limited": fails(429),
        "server_error": (200, "<html>", {}),
        "timeout": STALL,
    }
    requests = [request(text, max_tokens=1 if text == "timeout" else 20) for text in answers]
    with StandIn(lambda body: answers[asked(body)]) as server:
        # Only the stalled request has little time, so that no other can run out of it.
        with monkeypatch.context() as patch:
            patch.setattr(ModelOptions, "seconds_for", lambda _, n: 0.1 if n == 1 else PATIENCE)
            assert ask([server], requests) == list(answers)
        server.respond = lambda body: says("new")
        assert ask([server], requests) == ["fine", "new", "new", "empty", *["new"] * 3]


def test_the_time_out_is_the_users(ask):
    with StandIn(lambda body: STALL) as server:
        assert ask([server], "a", timeout=0.1) == ["timeout"]
    assert ModelOptions(model="m", timeout=0.1).seconds_for(10_000) == 0.1


@pytest.fixture
def waits(monkeypatch):
    """The sleeps of the threads that a test starts, which are skipped."""
    waits, earlier, sleep = [], threading.enumerate(), time.sleep

    def skipping(seconds):
        (sleep if threading.current_thread() in earlier else waits.append)(seconds)

    monkeypatch.setattr(time, "sleep", skipping)
    return waits


def test_a_retry_waits_as_long_as_the_server_asks(ask, waits):
    answers = iter([fails(429, **{"Retry-After": "7"}), fails(500), HANG_UP, says("at last")])
    with StandIn(lambda body: next(answers)) as server:
        assert ask([server], "a", retries=3) == ["at last"]
    assert len(waits) == 3 and round(waits[0]) == 7


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_a_long_wait_is_sat_out_and_an_endless_one_is_named(ask, waits, status, as_date):
    def later(seconds):
        when = formatdate(time.time() + seconds, usegmt=True) if as_date else str(seconds)
        return fails(status, **{"Retry-After": when})

    answers = iter([lambda: later(600), lambda: says("at last")])
    with StandIn(lambda body: next(answers, lambda: later(86_400))()) as server:
        assert ask([server], "a", retries=1) == ["at last"]
        assert sum(waits) == pytest.approx(600, abs=30)
        with pytest.raises(SynthError, match="asks for a wait of 86,"):
            ask([server], "b", retries=1)


@pytest.mark.parametrize(
    ("field", "most", "status", "complaint", "instead"),
    [
        ("max_tokens", 0, 400, "Unsupported parameter: 'max_tokens'", "max_completion_tokens"),
        ("max_tokens", 9, 400, "max_tokens is too large: 20. This model supports at most 9", None),
        ("max_tokens", 9, 400, "'max_tokens' is too large. Its maximum context length is 12", None),
        ("max_tokens", 9, 422, "`inputs` tokens + `max_new_tokens` must be <= 12", None),
        ("top_logprobs", 5, 422, "`top_n_tokens` must be >= 0 and <= 5. Given: 20", "top_logprobs"),
        ("top_logprobs", 0, 400, "Logprobs is not supported for this model.", None),
        ("top_logprobs", 0, 403, "You are not allowed to request logprobs from this model", None),
        ("temperature", 0, 400, "Unsupported value: 'temperature' does not support 0.5", None),
        ("seed", -1, 422, "['body', 'seed']: not permitted in {'max_tokens': 20}", None),
    ],
)
def test_a_refused_field_is_given_up_and_no_other(ask, field, most, status, complaint, instead):
    def respond(body):
        return fails(status, complaint) if body.get(field, most) > most else echo(body)

    with StandIn(respond) as server:
        requests = [request(text, weigh=("Yes",), temperature=0.5) for text in "ab"]
        assert ask([server], requests, concurrency=1) == ["a", "b"]
    first, *_, last = server.bodies
    assert first.keys() - last.keys() <= {field, "logprobs"} and instead in {*last, None}


@pytest.mark.parametrize(
    "complaint",
    [
        "Input validation error: `inputs` must have less than 1024 tokens. Given: 2000",
        "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 1024. Given: 2000",
        "the request exceeds the available context size, try increasing it",
    ],
)
def test_a_long_prompt_costs_the_others_nothing(ask, complaint):
    with StandIn(
        lambda body: echo(body) if asked(body) == "z" else fails(422, complaint)
    ) as server:
        assert ask([server], "abcdefz", concurrency=1) == [*["too_long"] * 6, "z"]
    assert server.bodies[-1]["max_tokens"] == 20


def test_each_server_gets_its_share_of_requests_at_once_and_no_more(ask):
    everyone = threading.Barrier(6, timeout=PATIENCE)

    def bounded():
        slots = threading.Semaphore(3)

        def respond(body):
            if not slots.acquire(blocking=False):
                return fails(400, "too many at once")
            everyone.wait()
            slots.release()
            return echo(body)

        return respond

    with StandIn(bounded()) as first, StandIn(bounded()) as second:
        assert ask([first, second], "abcdefghijkl", concurrency=3) == list("abcdefghijkl")


def test_a_server_gets_the_queued_requests_while_the_caller_is_busy(tmp_path):
    last = threading.Event()
    with StandIn(lambda body: (asked(body) == "d" and last.set()) or echo(body)) as server:
        options = ModelOptions(model="m", cache=tmp_path, endpoints=[server.url], concurrency=2)
        with Client(options) as client:
            client.submit([*map(request, "abcd")], print)
            assert last.wait(PATIENCE)


def test_replies_that_arrive_during_a_commit_share_the_next(tmp_path, monkeypatch):
    cache, commits, put = ReplyCache(ModelOptions(model="m", cache=tmp_path)), [], Store.put
    replies = {key: Completion(key, False, 1, 1) for key in "abcde"}

    def slow(store, texts):
        commits.append(len(texts))
        wait_for(lambda: sum(commits) + len(cache._unwritten) == len(replies))
        put(store, texts)

    monkeypatch.setattr(Store, "put", slow)
    with closing(cache), ThreadPoolExecutor(len(replies)) as pool:
        list(pool.map(cache.put, replies, replies.values()))
        assert {key: cache.get(key) for key in replies} == replies
    assert sum(commits[:2]) == len(replies)


def test_a_dead_servers_work_goes_to_another(ask):
    with StandIn(lambda body: HANG_UP) as dead, StandIn(echo) as alive:
        assert ask([dead, alive], "abcdef", concurrency=2) == list("abcdef")
    # The first hang-up may come before the second request goes out.
    assert len(dead.bodies) in (1, 2) and sorted(map(asked, alive.bodies)) == list("abcdef")


@pytest.mark.parametrize("fault", [HANG_UP, fails(500), fails(400)], ids=["gone", "500", "400"])
def test_a_run_that_stops_keeps_what_it_paid_for(ask, fault):
    with StandIn(lambda body: echo(body) if asked(body) < "d" else fault) as server:
        with pytest.raises(SynthError, match=server.url):
            ask([server], "abcdefghijklmnop", concurrency=2)
        server.respond = lambda body: says("new")
        assert ask([server], "abcd") == ["a", "b", "c", "new"]


def test_a_server_that_refuses_schemas_is_asked_without(ask):
    def respond(body):
        return (
            fails(400, "unknown field response_format") if "response_format" in body else says("{}")
        )

    with StandIn(respond) as server:
        requests = [request(text, schema=SCHEMA) for text in "ab"]
        assert ask([server], requests, concurrency=1) == ["{}", "{}"]
    assert len(server.bodies) == 3


@pytest.mark.parametrize(
    "refusal", [fails(500, "Unsupported param: chat_template_kwargs"), fails(400, "Bad request")]
)
def test_a_server_that_refuses_the_thinking_switch_is_asked_without(ask, refusal):
    with StandIn(lambda body: refusal if "chat_template_kwargs" in body else echo(body)) as server:
        requests = [request(text, may_think=False) for text in "ab"]
        assert ask([server], requests, concurrency=1) == ["a", "b"]
        assert ask([server], "abc") == ["a", "b", "c"]
    assert ["chat_template_kwargs" in body for body in server.bodies] == [True, False, False, False]


def test_the_key_is_sent_and_never_shown_or_stored(ask, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    refusal = fails(401, "wrong key made-up-key")
    with (
        StandIn(lambda body: echo(body) if asked(body) == "a" else refusal) as server,
        pytest.raises(InputError, match=r"wrong key \*\*\*"),
    ):
        ask([server], "ab")
    assert server.keys == {"Bearer made-up-key"}
    assert b"made-up-key" not in (tmp_path / CACHE_FILE).read_bytes()


def test_a_redirect_is_not_followed(ask):
    with (
        StandIn(echo) as elsewhere,
        StandIn(lambda body: fails(307, Location=f"{elsewhere.url}/chat/completions")) as server,
        pytest.raises(InputError, match="redirects"),
    ):
        ask([server], "a")
    assert not elsewhere.bodies


def test_a_broken_cache_is_named(tmp_path):
    (tmp_path / CACHE_FILE).write_text("not a database" * 20)
    with pytest.raises(InputError, match=CACHE_FILE):
        Client(ModelOptions(model="m", cache=tmp_path))
