"""Real vLLM with a real model. Opt-in: docs/llm.md says how to run these."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from synth.llm.base import Message, Request
from synth.llm.client import Client
from synth.llm.options import ModelOptions

MODEL = os.environ.get("SYNTH_VLLM_MODEL")
ENGINE = json.loads(os.environ.get("SYNTH_VLLM_ENGINE", "{}")) | {"max_model_len": 2048}

pytestmark = pytest.mark.skipif(not MODEL, reason="SYNTH_VLLM_MODEL names no model")


@contextmanager
def served():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("vllm"), "serve", MODEL]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    for name, value in ENGINE.items():
        text = value if isinstance(value, str) else json.dumps(value)
        command += [f"--{name.replace('_', '-')}", *([] if value is True else [text])]
    with subprocess.Popen(command, env=os.environ | {"VLLM_NO_USAGE_STATS": "1"}) as server:
        try:
            while not listens(port):
                assert server.poll() is None, "vllm serve exited"
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module", params=["in_process", "served"])
def back_end(request):
    if request.param == "in_process":
        yield {"engine": ENGINE}
    else:
        with served() as url:
            yield {"endpoints": [url]}


def synth(*arguments):
    command = [sys.executable, "-m", "synth", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def test_a_batch_with_a_schema_a_cut_reply_and_an_over_long_prompt(back_end, tmp_path):
    def request(text, max_tokens=30, schema=None):
        messages = (Message("user", text),)
        return Request(
            messages=messages, seed=1, max_tokens=max_tokens, temperature=0, schema=schema
        )

    fields = {"properties": {"colour": {"enum": ["teal"]}}, "required": ["colour"]}
    batch = [
        request("Tell a long story.", max_tokens=2),
        request("word " * 5000),
        request(
            "Name a colour.", schema={"type": "object", "additionalProperties": False, **fields}
        ),
    ]
    with Client(ModelOptions(model=MODEL, cache=tmp_path, **back_end)) as client:
        cut, long, colour = client.ask(batch)
    assert (cut.failure, long.failure) == ("truncated", "too_long")
    assert json.loads(colour.text) == {"colour": "teal"}


def test_written_themes_make_proved_pairs(back_end, tmp_path):
    flags = [f"--endpoint={url}" for url in back_end.get("endpoints", ())]
    flags += [f"--engine={k}={json.dumps(v)}" for k, v in back_end.get("engine", {}).items()]
    themes, data = tmp_path / "themes", tmp_path / "data"
    report = synth(
        "themes", "--model", MODEL, "--out", themes, "--n", 4, "--cache", tmp_path, *flags
    )
    print(json.dumps(report, indent=2))
    # A very small model may fall short of four.
    assert report["themes"]
    synth("generate", "--templates", themes, "--n", 1000, "--out", data)
    assert synth("verify", data)["ok"]
