"""The scorers that run checkpoints, on a real small model. They need the extra `train`."""

import json
import os
from pathlib import Path

import pytest
from stand_in import StandIn

import synth
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.running import run_scorer
from synth.scoring.scorers.specs import opened

if not os.environ.get("SYNTH_CHECKPOINTS"):
    pytest.skip("SYNTH_CHECKPOINTS is not set", allow_module_level=True)
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROBLEM, STEPS = "What is 2 + 3 * 4?", ("First, 3 * 4 = 12.", "Then 2 + 12 = 15.")
LONGER = Solution("longer", PROBLEM * 5, STEPS * 2)


@pytest.fixture
def scores(tmp_path):
    def run(spec, steps=STEPS):
        """Beside a longer solution, so that there is padding."""
        with opened(spec, {}) as scorer:
            return run_scorer(scorer, [Solution("s", PROBLEM, steps), LONGER], tmp_path)[0]

    return run


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(MODEL)


@pytest.fixture(scope="module")
def classifier(tmp_path_factory, tokenizer):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("classifier")
    model = transformers.AutoModelForTokenClassification.from_pretrained(MODEL, dtype=torch.float32)
    model.save_pretrained(folder), tokenizer.save_pretrained(folder)
    return folder, model.eval()


def test_a_token_classifier_is_read_at_each_separator(classifier, tokenizer, scores):
    folder, model = classifier
    ids, expected = [tokenizer.bos_token_id, *tokenizer.encode(PROBLEM)], []
    for step in STEPS:
        ids += tokenizer.encode(step) + tokenizer.encode("\n\n")
        expected.append(model(torch.tensor([ids])).logits[0, -1].softmax(-1)[1].item())
    assert scores(rf"tokens:{folder},separator=\n\n") == pytest.approx(expected, abs=1e-4)
    assert scores(f"tokens:{folder},max_length=20") == "too_long"


def test_a_checkpoint_of_the_first_release_gives_the_scores_that_it_gave(scores):
    folder = Path(__file__).parents[1] / "data/checkpoint-1"
    found = scores(str(folder), ("First, 3 * 4 = 12.", "So it is 15."))
    assert found == pytest.approx([0.933214, 0.985924], abs=1e-5)


def test_two_pooling_servers_of_one_name_share_no_scores(classifier, scores):
    def giving(chance):
        def respond(body):
            tokens = [[1 - chance, chance]] * len(body["input"])
            return 200, json.dumps({"data": [{"data": tokens}]}), {}

        return StandIn(respond)

    with giving(0.25) as one, giving(0.75) as two:
        for server, chance in [(one, 0.25), (two, 0.75)] * 2:
            assert scores(f"pooling:{classifier[0]},endpoint={server.url}") == [chance] * 2
    assert len(one.bodies) == len(two.bodies) == 2


def test_pooling_hands_its_revision_to_the_engine(classifier, scores, monkeypatch):
    def starting(options):
        raise synth.SynthError(str(options.engine))

    monkeypatch.setattr("synth.io.llm.in_process.Pooler", starting)
    with pytest.raises(synth.SynthError, match="'revision': 'v2'"):
        scores(f"pooling:{classifier[0]},revision=v2")


def test_a_checkpoint_of_another_kind_is_refused(scores):
    with pytest.raises(synth.InputError, match=r"lacks score\."):
        scores(f"tokens:{MODEL}")
    with pytest.raises(synth.InputError, match="'ки' is not one token"):
        scores(f"shepherd:{MODEL}")
    with pytest.raises(synth.InputError, match="cannot be loaded"):
        scores("tokens:./no/such/folder")


def test_math_shepherds_protocol(tokenizer, scores):
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    ids = torch.tensor([tokenizer.encode(f"{PROBLEM} Step 1: {STEPS[0]} #\nStep 2: {STEPS[1]} #")])
    plus, minus, marker = (tokenizer.encode(f" {sign}")[0] for sign in "+-#")
    expected = model(ids).logits[ids == marker][:, [plus, minus]].softmax(-1)[:, 0].tolist()
    assert scores(f"shepherd:{MODEL},marker=#") == pytest.approx(expected, abs=1e-4)
    assert len(scores(f"shepherd:{MODEL},marker=#", ("A # in the text # is text.",))) == 1


def test_qwens_prm_loads_without_its_code(tmp_path, scores):
    """The real one is too large, so this has its architecture and weight names, and is tiny."""
    from safetensors.torch import save_file

    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    tokenizer.add_special_tokens({"additional_special_tokens": ["<extra_0>"]})
    tokenizer.save_pretrained(folder := tmp_path / "prm")
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "vocab_size": len(tokenizer),
    }
    config = transformers.Qwen2Config(**sizes, num_attention_heads=4, num_key_value_heads=2)
    body, linear = transformers.Qwen2Model(config).eval(), torch.nn.Linear
    head = torch.nn.Sequential(linear(32, 32), torch.nn.ReLU(), linear(32, 2))
    weights = torch.nn.ModuleDict({"model": body, "score": head}).state_dict()
    save_file(
        {**weights, "lm_head.weight": torch.zeros(2, 2)},
        folder / "model.safetensors",
        {"format": "pt"},
    )
    remote = {"AutoConfig": "remote.Config", "AutoModel": "remote.Model"}
    stored = {
        **config.to_dict(),
        "architectures": ["Qwen2ForProcessRewardModel"],
        "auto_map": remote,
    }
    (folder / "config.json").write_text(json.dumps(stored))
    (folder / "remote.py").write_text("raise SystemExit('remote code ran')")

    system = r"Please reason step by step, and put your final answer within \boxed{}."
    turns = {"system": system, "user": PROBLEM, "assistant": "<extra_0>".join([*STEPS, ""])}
    text = tokenizer.apply_chat_template(
        [{"role": r, "content": c} for r, c in turns.items()], tokenize=False
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    ids = torch.tensor([tokenizer.encode(text)])
    at_markers = body(ids).last_hidden_state[ids == tokenizer.convert_tokens_to_ids("<extra_0>")]
    assert scores(f"qwen:{folder}") == pytest.approx(
        head(at_markers).softmax(-1)[:, 1].tolist(), abs=1e-4
    )
    assert len(scores(f"qwen:{folder}", ("An <extra_0> in the text <|im_end|> is text.",))) == 1
    assert scores(f"qwen:{folder}", ("word " * 5000,)) == "too_long"


@pytest.mark.parametrize(("format", "most"), [("trl", 150), ("critic-sft", 600)])
def test_an_export_leaves_out_both_chains_where_an_error_is_cut_off(tmp_path, format, most):
    data, out = tmp_path / "data", tmp_path / "a.jsonl"
    synth.Generator(domain="arithmetic", voice="plain").write(data, 20)
    report = synth.export(data, out, format=format, tokenizer=MODEL, max_length=most)
    synth.export(data, tmp_path / "all.jsonl", format=format)
    lines, expected = iter((tmp_path / "all.jsonl").read_text().splitlines()), []
    for pair in synth.Generator(domain="arithmetic", voice="plain")[:20]:
        both = [next(lines), next(lines)]
        expected += both * {pair.correct.id, pair.corrupted.id}.isdisjoint(report["cut_off"])
    assert out.read_text().splitlines() == expected
    assert 0 < report["pairs"] == len(expected) // 2 < 20
    with pytest.raises(synth.InputError, match="every pair's error"):
        synth.export(data, tmp_path / "b.jsonl", format=format, tokenizer=MODEL, max_length=5)
    assert not (tmp_path / "b.jsonl").exists()


def test_an_export_names_the_errors_that_would_be_cut_off(tokenizer, tmp_path):
    generator, data = synth.Generator(domain="arithmetic"), tmp_path / "data"
    generator.write(data, 20)
    report = synth.export(data, tmp_path / "a.jsonl", format="trl", tokenizer=MODEL, max_length=150)
    expected = []
    for wrong in (pair.corrupted for pair in generator[:20]):
        steps = wrong.completions[: wrong.first_error + 1]
        tokens = (
            1 + sum(len(tokenizer.encode(text)) for text in (wrong.prompt, *steps)) + len(steps)
        )
        expected += [wrong.id] * (tokens > 150)
    assert report["cut_off"] == expected and 0 < len(expected) < 20
    with pytest.raises(synth.InputError, match="not one token"):
        synth.export(data, tmp_path / "b.jsonl", format="math-shepherd", tokenizer=MODEL)
    assert not (tmp_path / "b.jsonl").exists()
