"""Real vLLM with a real model. Opt-in: docs/llm.md says how to run these."""

import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from real_server import listening, run_synth

import synth
from synth.io.llm.base import Message, Request
from synth.io.llm.client import Client
from synth.io.llm.options import ModelOptions
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.running import run_scorer
from synth.scoring.scorers.specs import opened

MODEL = os.environ.get("SYNTH_VLLM_MODEL")
ENGINE = json.loads(os.environ.get("SYNTH_VLLM_ENGINE", "{}")) | {"max_model_len": 2048}
PAIRS = int(os.environ.get("SYNTH_VLLM_PAIRS", "8"))

pytestmark = pytest.mark.skipif(not MODEL, reason="SYNTH_VLLM_MODEL names no model")


def serve_command(model, engine):
    command = [Path(sys.executable).with_name("vllm"), "serve", model]
    # See "On a CPU" in docs/llm.md.
    command.append("--no-enable-chunked-prefill")
    for name, value in engine.items():
        text = value if isinstance(value, str) else json.dumps(value)
        command += [f"--{name.replace('_', '-')}", *([] if value is True else [text])]
    return command


@pytest.fixture(scope="module", params=["in_process", "served"])
def back_end(request):
    if request.param == "in_process":
        yield {"engine": ENGINE}
        return
    with listening(serve_command(MODEL, ENGINE)) as url:
        yield {"endpoints": [url], "timeout": 900}


@pytest.fixture
def model_flags(back_end, tmp_path):
    flags = [f"--endpoint={url}" for url in back_end.get("endpoints", ())]
    flags += [f"--engine={k}={json.dumps(v)}" for k, v in back_end.get("engine", {}).items()]
    return ["--model", MODEL, "--cache", tmp_path, "--timeout", 900, *flags]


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


def test_written_themes_make_proved_pairs(model_flags, tmp_path):
    themes, data = tmp_path / "themes", tmp_path / "data"
    report = run_synth("themes", "--out", themes, "--n", 2, *model_flags)
    # A very small model may fall short of both.
    assert report["themes"]
    run_synth("generate", "--templates", themes, "--n", 1000, "--out", data)
    assert run_synth("verify", data)["ok"]


def test_generate_and_verbalize_reword_a_third_of_short_pairs(model_flags, tmp_path):
    short = ["--domain=logic,word_problem", "--steps=2:3", "--distractors=0:1", "--n", PAIRS]
    direct, plain, later = (tmp_path / name for name in ("direct", "plain", "later"))
    run_synth("generate", *short, "--seed", 11, "--out", plain)
    manifests = [
        run_synth(
            "generate", *short, "--seed", 10, "--out", direct, "--verbalizer=llm", *model_flags
        ),
        run_synth("verbalize", plain, "--out", later, *model_flags),
    ]
    assert run_synth("verify", direct)["ok"] and run_synth("verify", later)["ok"]
    reports = [manifest["rewording"] for manifest in manifests]
    assert sum(report["pairs"]["accepted"] for report in reports) >= 2 * PAIRS / 3
    assert all(report["words_changed"] >= 1 / 10 for report in reports)


def test_the_critics_and_search_run_on_a_real_model(back_end, tmp_path):
    """So small a model judges badly, so this only shows that the protocols go through."""
    data, settings = tmp_path / "data", {**back_end, "cache": tmp_path}
    synth.Generator(domain="arithmetic", steps=2, voice="terse").write(data, 1)
    for kind in ("critic", "r-prm", "gprm"):
        report = synth.evaluate(data, f"{kind}:{MODEL},samples=6,max_tokens=240", **settings)
        print(kind, report["step_auroc"], report["unscored"])
        assert report["coverage"]["rows"] == 2 and not report["warnings"]
        assert {*report["unscored"]} <= {"truncated", "unreadable_verdict"}
    few = {"model": MODEL, "n": 4, **settings}
    for report in (
        synth.rerank(data, "calculator", max_tokens=240, **few),
        synth.search(data, "calculator", max_steps=3, max_tokens=80, **few),
    ):
        print(report)
        assert report["problems"] == 1


def test_a_real_model_gives_the_chances_of_yes_and_no(back_end, tmp_path):
    asked = Message("user", "Is Paris in France? Reply with one word, Yes or No.")
    weighed = Request(messages=(asked,), seed=1, max_tokens=60, temperature=0, weigh=("Yes", "No"))
    with Client(ModelOptions(model=MODEL, cache=tmp_path, **back_end)) as client:
        (reply,) = client.ask([weighed])
    assert 0 < min(reply.chances.values()) < sum(reply.chances.values()) < 1


@pytest.mark.parametrize("served", [False, True])
def test_pooling_gives_the_scores_that_transformers_gives(served, tmp_path):
    """The checkpoint is one that `synth train` made, with LoRA."""
    folder = str(tmp_path / "classifier")
    synth.Generator(domain="arithmetic", steps=2).write(tmp_path / "data", 2)
    synth.train(tmp_path / "data", folder, model=MODEL, lora=4, epochs=2)
    solutions = [
        Solution("a", "Add 2 and 3.", ("2 + 3 = 5.", "So it is 6.")),
        Solution("b", "x " * 3000, ("y",)),
    ]
    engine = {name: own for name, own in ENGINE.items() if name != "structured_outputs_config"}
    with ExitStack() as stack:
        settings = {"engine": engine}
        if served:
            command = [*serve_command(folder, engine), "--runner", "pooling"]
            settings = {"endpoints": stack.enter_context(listening(command))}
        pooled, direct = (
            run_scorer(stack.enter_context(opened(f"{kind}:{folder}", settings)), own, tmp_path)
            for kind, own in (("pooling", solutions), ("tokens", solutions[:1]))
        )
    assert pooled == [pytest.approx(direct[0], abs=1e-3), "too_long"]
