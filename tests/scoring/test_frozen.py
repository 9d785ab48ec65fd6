"""`synth train --frozen` on tiny models. They need the extra `train`."""

import json
import os
import shutil

import numpy as np
import pytest

import synth
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.features import FeatureOptions, Features

if not os.environ.get("SYNTH_CHECKPOINTS"):
    pytest.skip("SYNTH_CHECKPOINTS is not set", allow_module_level=True)
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 8}
SIZES |= {"num_attention_heads": 2, "num_key_value_heads": 2, "initializer_range": 0.2}
PROBLEM = "What is 2 + 3 * 4?"
BRANCHING = [
    Solution("", PROBLEM, steps)
    for steps in [("3 * 4 = 12.", "So 14."), ("3 * 4 = 12.", "So 15.", "Done."), ("2 + 3 = 5.",)]
]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    tokenizer = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    tokenizer = tokenizer.train_new_from_iterator([PROBLEM], 300)
    kinds = {
        "llama": transformers.LlamaConfig,
        "qwen": transformers.Qwen2Config,
        "encoder": transformers.BertConfig,
    }
    root = tmp_path_factory.mktemp("tiny")
    for name, config in kinds.items():
        torch.manual_seed(0)
        model = transformers.AutoModel.from_config(config(**SIZES, vocab_size=len(tokenizer) + 9))
        model.save_pretrained(root / name), tokenizer.save_pretrained(root / name)
    return {name: str(root / name) for name in kinds}


def labelled(path, numbers):
    """A wrong step has a word of its own, at any place."""
    rows = []
    for n in numbers:
        steps = [f"Take {n + k}, {'badly' if k == n % 4 else 'right'}." for k in range(3)]
        rows.append({"problem": f"Problem {n}.", "steps": steps, "label": (n + 1) % 4 - 1})
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("kind", ["llama", "qwen"])
def test_shared_text_is_read_once_and_gives_the_features_of_each_solution_alone(
    tiny, tmp_path, kind
):
    together = Features(tiny[kind], FeatureOptions(cache=tmp_path))
    alone = [Features(tiny[kind], FeatureOptions(cache=tmp_path / str(n))) for n in range(3)]
    for vectors, features, own in zip(together.of(BRANCHING), alone, BRANCHING, strict=True):
        assert len(vectors) == len(own.steps)
        assert vectors == pytest.approx(features.of([own])[0], abs=1e-2)
    assert together.tokens_read < 0.7 * sum(own.tokens_read for own in alone)


def test_the_cache_serves_only_the_same_model_precision_and_text(tiny, tmp_path):
    def read(kind, solutions, **options):
        features = Features(tiny[kind], FeatureOptions(cache=tmp_path, **options))
        return np.concatenate(features.of(solutions)).astype(float), features.tokens_read

    exact, _ = read("qwen", BRANCHING)
    assert read("qwen", [Solution("", PROBLEM, ("3 * 4 = 12.",))])[1] == 0
    read("qwen", [Solution("", PROBLEM, ("3 * 4 = 12.", "So 16, " * 40))])
    assert (read("qwen", BRANCHING)[0] == exact).all()
    assert read("qwen", [Solution("", "Another?", ("3 * 4 = 12.",))])[1] > 0
    assert read("llama", BRANCHING)[1] > 0
    rounded, tokens = read("qwen", BRANCHING, int8=True)
    assert tokens > 0
    assert 0.98 < np.corrcoef(exact.ravel(), rounded.ravel())[0, 1] < 1


def test_a_stopped_run_goes_on_and_its_head_scores_other_problems(tiny, tmp_path):
    data, out = labelled(tmp_path / "train.jsonl", range(40)), tmp_path / "prm"
    options = {"model": shutil.copytree(tiny["llama"], tmp_path / "model").as_posix()}
    options |= {"frozen": True, "cache": tmp_path}

    def stop(done, total):
        if done == 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        synth.train(data, out, progress=stop, **options)
    resumed = synth.train(data, out, **options)
    unbroken = synth.train(data, tmp_path / "whole", **options | {"cache": tmp_path / "new"})
    assert resumed["tokens_read"] < unbroken["tokens_read"] / 2
    assert (out / "head.json").read_text() == (tmp_path / "whole/head.json").read_text()
    with pytest.raises(synth.InputError, match="holds a trained model"):
        synth.train(data, out, **options)

    test = labelled(tmp_path / "test.jsonl", range(100, 112))
    assert synth.evaluate(test, str(out), cache=tmp_path)["step_auroc"] > 90
    short = synth.evaluate(test, f"{out},int8=false,max_length=20", cache=tmp_path)
    assert short["unscored"]["too_long"]["rows"] == 12
    with pytest.raises(synth.InputError, match="has other weights"):
        synth.evaluate(test, f"{out},model={tiny['qwen']}", cache=tmp_path)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("encoder", {"frozen": True}, "need a causal language model"),
        ("llama", {"frozen": True, "lora": 8}, "lora: does not apply"),
        ("llama", {"frozen": True, "max_length": 4}, "0 usable steps"),
        ("llama", {"int8": True}, "int8: only applies"),
    ],
)
def test_what_cannot_work_is_refused_and_leaves_nothing(tiny, tmp_path, kind, options, message):
    data = labelled(tmp_path / "train.jsonl", range(4))
    with pytest.raises(synth.InputError, match=message):
        synth.train(data, tmp_path / "prm", model=tiny[kind], cache=tmp_path, **options)
    assert not (tmp_path / "prm").exists()
