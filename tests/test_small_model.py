"""The HTTP path against a real small model. `.ci/run` installs the server and names it."""

import os

import pytest
from real_server import listening

import synth

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SERVER = os.environ.get("SYNTH_TRANSFORMERS")


@pytest.mark.skipif(not SERVER, reason="SYNTH_TRANSFORMERS names no `transformers` program")
def test_a_real_model_rewords_a_dataset_and_is_not_asked_twice(tmp_path):
    easy = {"domain": "word_problem", "steps": 2, "distractors": 0, "voice": "plain"}
    synth.Generator(**easy).write(tmp_path / "plain", 4)
    with listening([SERVER, "serve", MODEL, "--device", "cpu", "--dtype", "float32"]) as url:
        options = {"model": MODEL, "endpoint": url, "cache": tmp_path, "concurrency": 1}
        first = synth.verbalize(tmp_path / "plain", tmp_path / "first", **options)
    again = synth.verbalize(tmp_path / "plain", tmp_path / "again", **options)
    print(first["rewording"])
    assert first["rewording"]["pairs"]["accepted"] > 0 < first["rewording"]["usage"]["reply_tokens"]
    assert again["rewording"]["usage"]["requests"] == 0 and again["shards"] == first["shards"]
    assert synth.verify(tmp_path / "first").ok
