"""`synth train` on tiny models with real tokenizers. They need the extra `train`."""

import json
import math
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import synth
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.encoding import StepEncoder
from synth.scoring.scorers.running import run_scorer
from synth.scoring.scorers.specs import opened
from synth.scoring.training.critic import train_critic
from synth.scoring.training.options import TrainOptions

if not os.environ.get("SYNTH_CHECKPOINTS"):
    pytest.skip("SYNTH_CHECKPOINTS is not set", allow_module_level=True)
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
ROWS = {"domain": "arithmetic", "steps": "2:3", "voice": "terse"}
TWELVE_UPDATES = {"epochs": 3, "batch_size": 4, "save_every": 3}
SOLUTIONS = [Solution("s", "What is 2 + 3 * 4?", ("First, 3 * 4 = 12.", "So it is 15."))]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Two causal models, and one that reads both ways and whose tokenizer drops newlines."""
    tokenizer = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    texts = [
        t for p in synth.Generator(**ROWS)[:50] for t in (p.correct.prompt, *p.correct.completions)
    ]
    words = sorted({*" ".join(texts).lower()} - {" "})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *(f"##{w}" for w in words)]
    kinds = {
        "causal": (transformers.LlamaConfig, tokenizer.train_new_from_iterator(texts, 400)),
        "encoder": (
            transformers.BertConfig,
            transformers.BertTokenizer({token: n for n, token in enumerate(tokens)}),
        ),
    }
    experts = partial(transformers.MixtralConfig, num_local_experts=2, num_key_value_heads=2)
    kinds["experts"] = experts, kinds["causal"][1]
    root = tmp_path_factory.mktemp("tiny")
    for name, (config, own) in kinds.items():
        torch.manual_seed(0)
        model = transformers.AutoModel.from_config(
            config(**SIZES, num_attention_heads=2, vocab_size=len(own))
        )
        model.save_pretrained(root / name), own.save_pretrained(root / name)
    return {name: str(root / name) for name in kinds}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    synth.Generator(**ROWS).write(folder := tmp_path_factory.mktemp("rows") / "data", 16)
    return folder


def scores(folder):
    with opened(str(folder), {}) as scorer:
        return run_scorer(scorer, SOLUTIONS, folder.parent / "cache")[0]


@pytest.mark.parametrize(("kind", "lora"), [("causal", None), ("encoder", None), ("causal", 16)])
def test_it_learns_a_small_set_and_the_saved_model_scores_as_the_trained_one(
    tiny, data, tmp_path, monkeypatch, kind, lora
):
    live, train = [], transformers.Trainer.train

    def noting_scores(trainer, *arguments):
        train(trainer, *arguments)
        tokenizer, model = trainer.processing_class, trainer.model.eval()
        encoded = StepEncoder.of(model.config, tokenizer, None).encode(
            tokenizer, *SOLUTIONS[0][1:3]
        )
        logits = model(input_ids=torch.tensor([encoded.ids])).logits[0, encoded.places]
        live.extend(logits.softmax(-1)[:, 1].tolist())

    monkeypatch.setattr(transformers.Trainer, "train", noting_scores)
    out = tmp_path / "prm"
    synth.train(
        data, out, model=tiny[kind], lora=lora, epochs=150, learning_rate=1e-2 if lora else 5e-3
    )
    report = synth.evaluate(data, str(out), cache=tmp_path)
    # Adapters cannot mend the random embeddings that they must leave alone.
    assert report["step_auroc"] > 80 if lora else report["f1"] > 85
    before, after = (
        transformers.AutoModel.from_pretrained(own).get_input_embeddings().weight
        for own in (tiny[kind], out)
    )
    assert torch.equal(before, after) == bool(lora)
    assert scores(out) == pytest.approx(live, abs=1e-4)
    assert not (out / "adapter_config.json").exists()


def test_a_critic_learns_the_critique_and_not_the_prompt(tiny, tmp_path):
    chat = (
        [{"role": "user", "content": "Is 3 * 4 = 13?"}],
        [{"role": "assistant", "content": "No, 12."}],
    )
    rows = [dict(zip(("prompt", "completion"), chat, strict=True))] * 2
    rows.append({**rows[0], "prompt": [{"role": "user", "content": "9 " * 900}]})
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "critiques.parquet")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny["causal"])
    config = transformers.AutoConfig.from_pretrained(tiny["causal"])
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path / "base")
    tokenizer.save_pretrained(tmp_path / "base")
    options = TrainOptions(
        model=str(tmp_path / "base"), epochs=40, learning_rate=2e-2, max_length=400
    )
    report = train_critic(tmp_path / "critiques.parquet", tmp_path / "critic", options)
    assert (report["critiques"], report["too_long"]) == (2, 1)
    model = transformers.AutoModelForCausalLM.from_pretrained(tmp_path / "critic")
    asked = tokenizer.apply_chat_template(chat[0], add_generation_prompt=True, return_tensors="pt")
    reply = model.generate(**asked, max_new_tokens=12)[0, asked["input_ids"].shape[1] :]
    assert tokenizer.decode(reply).startswith("No, 12.<|im_end|>")
    assert model(**asked, labels=asked["input_ids"]).loss > 3


@pytest.fixture
def stopped(data, tmp_path, monkeypatch):
    """The folder of a run that was stopped after ten updates."""
    step = transformers.Trainer.training_step

    def stopping(trainer, *arguments):
        if trainer.state.global_step == 10:
            raise KeyboardInterrupt
        return step(trainer, *arguments)

    def run(options):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(transformers.Trainer, "training_step", stopping)
            synth.train(data, tmp_path / "broken", **options)
        return tmp_path / "broken"

    return run


@pytest.mark.parametrize(("kind", "lora"), [("causal", None), ("experts", None), ("experts", 4)])
def test_a_stopped_run_resumes_to_the_weights_of_an_unbroken_one(
    tiny, data, tmp_path, stopped, kind, lora
):
    options = {"model": tiny[kind], "lora": lora, "learning_rate": 1e-2, **TWELVE_UPDATES}
    synth.train(data, tmp_path / "whole", **options)
    out = stopped(options)
    # As if it had been killed while it saved.
    (out / "checkpoint-9/trainer_state.json").write_text("{")
    with pytest.raises(synth.InputError, match=r"unfinished run, but its epochs was 3\.0, not 4"):
        synth.train(data, out, **options | {"epochs": 4})
    assert synth.train(data, out, **options)["resumed_from"] == "checkpoint-6"
    assert scores(out) == pytest.approx(scores(tmp_path / "whole"), abs=1e-6)
    with pytest.raises(synth.InputError, match="holds a trained model"):
        synth.train(data, out, **options)


def test_a_resume_on_another_number_of_gpus_is_refused(tiny, data, stopped, monkeypatch):
    out = stopped(options := {"model": tiny["causal"], **TWELVE_UPDATES})
    monkeypatch.setattr(transformers.TrainingArguments, "n_gpu", 2)
    with pytest.raises(synth.InputError, match="its batch would be 8, not 4"):
        synth.train(data, out, **options)


def test_a_run_is_done_only_when_its_model_loads(tiny, data, tmp_path, monkeypatch):
    out, save = tmp_path / "prm", transformers.Trainer.save_model

    def only_checkpoints(trainer, *folder, **keywords):
        return folder and save(trainer, *folder, **keywords)

    with monkeypatch.context() as patch, pytest.raises(synth.SynthError, match="cannot be loaded"):
        patch.setattr(transformers.Trainer, "save_model", only_checkpoints)
        synth.train(data, out, model=tiny["causal"])
    record = json.loads((out / "training.json").read_text())
    assert record["result"] is None
    # As an earlier release left it.
    (out / "training.json").write_text(json.dumps(record | {"result": {"steps": 2}}))
    assert synth.train(data, out, model=tiny["causal"])["resumed_from"] == "checkpoint-2"
    assert len(scores(out)) == 2


@pytest.mark.parametrize(("generation", "native"), [(7, False), (8, True)])
def test_emulated_bfloat16_does_not_count(monkeypatch, generation, native):
    from synth.scoring.scorers.checkpoints import has_bfloat16

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: "cpu")
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: Mock(major=generation))
    assert torch.cuda.is_bf16_supported() and has_bfloat16() == native


def test_no_error_is_cut_off_in_silence(tiny, data, tmp_path, caplog):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny["causal"])

    def tokens_to_error(chain, error):
        texts = (chain.prompt, *chain.completions[: error + 1])
        return 1 + sum(len(tokenizer.encode(text)) for text in texts) + error + 1

    needed = {
        pair.correct.pair_id: max(
            tokens_to_error(own, pair.corrupted.first_error) for own in vars(pair).values()
        )
        for pair in synth.Generator(**ROWS)[:16]
    }
    most = sorted(needed.values())[8]
    report = synth.train(data, tmp_path / "prm", model=tiny["causal"], max_length=most)
    late = [pair for pair, tokens in needed.items() if tokens > most]
    assert report["left_out"] == {"error_too_late": late} and report["pairs"] == 16 - len(late)
    assert f"{len(late)} of 16 pairs" in caplog.text


ASKED, SOUND, WRONG = "What is 3 * 14?", "We multiply.", "3 * 14 = 44."
RATED = [{"completions": [{"text": t, "rating": r}]} for t, r in ((SOUND, 0), (WRONG, -1))]
RATED[0]["chosen_completion"] = 0
MARKED = f"{ASKED} Step 1: {SOUND} {{}}\nStep 2: {WRONG} {{}}"
THREE = {"prompt": ASKED, "completions": [SOUND, WRONG, SOUND], "labels": [True, False, True]}


@pytest.mark.parametrize(
    ("row", "flags", "labels"),
    [
        ({"question": {"problem": ASKED}, "label": {"steps": RATED}}, "", [1, 0]),
        ({"input": MARKED.format("ки", "ки"), "label": MARKED.format("+", "-")}, "", [1, 0]),
        (THREE, "", [1, 0, 1]),
        (THREE, "--after-error mask", [1, 0]),
        (THREE, "--after-error wrong", [1, 0, 0]),
    ],
)
def test_any_labelled_file_is_trained_on_and_its_bad_rows_are_counted(
    cli, tiny, monkeypatch, row, flags, labels
):
    seen, step = [], transformers.Trainer.training_step

    def noting_labels(trainer, model, inputs, *arguments):
        seen.extend(inputs["labels"][inputs["labels"] >= 0].tolist())
        return step(trainer, model, inputs, *arguments)

    monkeypatch.setattr(transformers.Trainer, "training_step", noting_labels)
    rows = [row | {"split": "train"}, {"split": "train"}, row | {"split": "test"}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    report = json.loads(cli(f"train rows.jsonl --model {tiny['causal']} --json {flags}").stdout)
    assert (seen, report["solutions"]) == (labels, 1)
    (left_out,) = report["left_out"]["unreadable"]
    assert left_out.startswith("rows.jsonl, line 2")


def test_datasets_and_files_are_mixed_and_nulls_are_masked(cli, tiny, data, monkeypatch):
    seen, step = [], transformers.Trainer.training_step

    def noting_labels(trainer, model, inputs, *arguments):
        seen.extend(own[own >= 0].tolist() for own in inputs["labels"])
        return step(trainer, model, inputs, *arguments)

    monkeypatch.setattr(transformers.Trainer, "training_step", noting_labels)
    labels = [[None, False, None]] + [[True, None, None]] * 3
    rows = [THREE | {"prompt": f"{ASKED} ({n})", "labels": own} for n, own in enumerate(labels)]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    line = f"train {data} rows.jsonl --mix built=2 --mix natural=1 --model {tiny['causal']} --json"
    report = json.loads(cli(line).stdout)
    assert sorted(own for own in seen if len(own) == 1) == [[0], [1]]
    assert (report["pairs"], report["solutions"], len(seen)) == (2, 6, 6)
    assert report["dropped"] == {"balance": 2, "weights": 28}


def test_the_scorer_takes_the_stored_encoder_and_refuses_another(tiny, data, tmp_path):
    report = synth.train(data, out := tmp_path / "prm", model=tiny["encoder"])
    assert report["encoder"] == {"version": 1, "opening": "[CLS]", "separator": "[SEP]"}
    with pytest.raises(synth.InputError, match=r"trained with the separator '\[SEP\]'"):
        synth.evaluate(data, f"tokens:{out},separator=;", cache=tmp_path)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--model {encoder} --after-error cut", "--after-error: "),
        ("--model {encoder} --separator '\\n'", "drops the separator"),
        ("--model {encoder} --max-length 9999", "takes at most 512 tokens"),
        ("--model {causal} --max-length 5", "16 of 16 pairs"),
        ("--model {causal} --trainer max_step=3", "did you mean max_steps?"),
        ("--model {causal} --architecture attention_dropuot=0", "did you mean attention_dropout?"),
        ("--model {causal} --architecture hidden_size=64", "has no weights that fit"),
        ("--model {causal} --architecture hidden_size=wide", "--architecture: "),
        ("--model {causal} --trainer eval_strategy=steps", "--eval-split: "),
        ("--model {causal} --eval-split train", "must be another split"),
        ("--model {causal} --epochs 0", "--epochs: "),
        ("--model {causal} --out {causal}", "is not an empty folder"),
        ("--model ./nowhere", "cannot be loaded"),
    ],
)
def test_a_wrong_call_leaves_nothing(cli, tiny, data, flags, message):
    result = cli(f"train {data} {flags.format(**tiny)}")
    assert result.exit_code == 2 and message in result.stderr and not any(Path().iterdir())


def test_accumulating_gradients_does_not_inflate_the_loss(tiny, data, tmp_path):
    settings = {"gradient_accumulation_steps": 4, "logging_steps": 1}
    report = synth.train(data, tmp_path / "a", model=tiny["causal"], batch_size=2, trainer=settings)
    assert report["loss"] == pytest.approx(math.log(2), abs=0.1)


def test_a_model_that_diverged_is_not_saved(tiny, data, tmp_path):
    with pytest.raises(synth.SynthError, match="diverged"):
        synth.train(data, tmp_path / "prm", model=tiny["causal"], learning_rate=1e30, epochs=3)
    assert not (tmp_path / "prm/config.json").exists()


def test_the_command_prints_only_json_and_reports_a_held_out_loss(cli, tiny):
    cli("generate --domain arithmetic --n 20 --split train --split dev --out data")
    report = json.loads(cli(f"train data --model {tiny['causal']} --eval-split dev --json").stdout)
    assert report["split"] == "train" and report["eval_loss"] > 0
    assert cli("eval data:dev --scorer synth-prm").exit_code == 0


@pytest.mark.skipif(not os.environ.get("SYNTH_DISTRIBUTED"), reason="it opens sockets on loopback")
def test_two_processes_share_the_work(tiny, data, tmp_path):
    launch = "--nproc-per-node 2 --master-addr 127.0.0.1 -m synth train"
    flags = f"{data} --model {tiny['causal']} --out {tmp_path / 'prm'} --batch-size 2 --json"
    command = [sys.executable, "-m", "torch.distributed.run", *launch.split(), *flags.split()]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert report["steps"] == 4 and len(scores(tmp_path / "prm")) == 2


def test_dataloader_workers_stream_pairs_of_their_own():
    from datasets.distributed import split_dataset_by_node
    from torch.utils.data import DataLoader

    generator = synth.Generator(domain="word_problem", steps=2)
    stream = generator.to_iterable_dataset(10).select_columns("id")
    ranks = (split_dataset_by_node(stream, rank, 2) for rank in range(2))
    ids = [
        own for rank in ranks for batch in DataLoader(rank, num_workers=2) for own in batch["id"]
    ]
    assert sorted(ids) == sorted(generator.to_dataset(10)["id"])
