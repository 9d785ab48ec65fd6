"""The same command again: it resumes, extends or mends, and refuses what has changed."""

import json
import pickle
import shutil
from pathlib import Path

import datasets
import pytest
from folders import FINISHED, contents, manifest, names, rows
from huggingface_hub import DatasetCard
from stand_in import StandIn, faithful, says

import synth
from synth.core import versions

SMALL = "--domain word_problem --steps 2:3 --workers 1 --shard-size 4"
GENERATE = f"generate {SMALL} --split train=2 --split test=1"
VERSION_1 = Path(__file__).parents[1] / "data" / "version-1"


def passes(cli, line):
    result = cli(line)
    assert result.exit_code == 0, result.output


def stop_after(pairs):
    def progress(done, wanted):
        if done > pairs:
            raise KeyboardInterrupt

    return progress


def written_at(folder):
    return {path.name: path.stat().st_mtime_ns for path in Path(folder).glob("data/*")}


def test_a_stopped_run_keeps_its_shards_and_is_no_dataset_yet(cli, caplog):
    generator = synth.Generator(domain="word_problem", steps="2:3")
    with pytest.raises(KeyboardInterrupt):
        generator.write("out", 14, shard_size=4, progress=stop_after(8))
    before = written_at("out")
    assert len(before) == 2
    assert "has not finished" in cli("verify out").stdout
    assert "has not finished" in cli("export out --format trl --out rows.jsonl").stderr
    passes(cli, f"generate {SMALL} --n 14 --out out")
    assert "Keeping the 8 pairs" in caplog.text
    generator.write("whole", 14, shard_size=4)
    assert contents("out") == contents("whole") and names("out") == FINISHED
    assert before.items() < written_at("out").items()


def test_a_larger_n_extends_and_a_smaller_one_is_refused(cli):
    passes(cli, f"{GENERATE} --n 10 --out out")
    before = written_at("out")
    passes(cli, f"{GENERATE} --n 10 --out out")
    assert written_at("out") == before
    passes(cli, f"{GENERATE} --n 21 --out out")
    passes(cli, f"{GENERATE} --n 21 --out whole")
    assert contents("out") == contents("whole")
    assert Path("out/README.md").read_text() == Path("whole/README.md").read_text()
    assert all(written_at("out")[name] == before[name] for name in before if "00002" not in name)
    result = cli(f"{GENERATE} --n 20 --out out")
    assert result.exit_code == 2 and "--n: out already has pairs up to 21" in result.stderr
    assert contents("out") == contents("whole")


def test_the_cards_audit_is_replaced_by_the_next_and_goes_when_the_data_grows(cli):
    passes(cli, f"{GENERATE} --n 2 --out out")
    for _ in range(2):
        passes(cli, "audit out --card")
    assert Path("out/README.md").read_text().count("| `word_problem` |  | 0.56 |") == 1
    passes(cli, f"{GENERATE} --n 6 --out out")
    card = DatasetCard.load("out/README.md")
    assert "6 pairs" in card.text and "Audit" not in card.text
    assert card.data.size_categories == ["n<1K"]


def test_a_card_that_its_owner_has_edited_stays(cli):
    passes(cli, f"{GENERATE} --n 2 --out out")
    Path("out/README.md").write_text("mine")
    passes(cli, f"{GENERATE} --n 6 --out out")
    assert Path("out/README.md").read_text() == "mine"
    Path("out/README.md").unlink()
    passes(cli, f"{GENERATE} --n 6 --out out")
    assert "6 pairs" in Path("out/README.md").read_text()


@pytest.mark.parametrize("lay_out_anew", [False, True])
def test_an_edited_card_takes_the_new_splits_and_counts(cli, lay_out_anew):
    line = "generate --domain word_problem --steps 2 --workers 1 --split train=1,test=1"
    # Any seed whose first pair is a test pair, so that the card has no `train` to begin with.
    for seed in range(30):
        passes(cli, f"{line} --seed {seed} --n 1 --out try-{seed}")
        if list(manifest(f"try-{seed}")["counts"]["split"]) == ["test"]:
            break
    line = f"{line} --seed {seed} --out out"
    passes(cli, f"{line} --n 1")
    assert list(manifest("out")["counts"]["split"]) == ["test"]
    path = Path("out/README.md")
    card = path.read_text().replace("tags:", "license: mit\ntags:") + "Thanks to Zoë.\n"
    if lay_out_anew:
        card = str(DatasetCard(card))
    path.write_text(card, encoding="utf-8", newline="\r\n")
    passes(cli, f"{line} --n 40")
    loaded = datasets.load_dataset("out")
    assert sorted(loaded) == ["test", "train"] and sum(map(len, loaded.values())) == 80
    card = DatasetCard.load(path)
    assert card.data.license == "mit" and card.text.endswith("Thanks to Zoë.\n")
    assert "40 pairs, made" in card.text and 'split="train")' in card.text


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"PAR1")])
def test_a_damaged_shard_is_made_again(cli, caplog, damage):
    passes(cli, f"generate {SMALL} --n 12 --out out")
    whole, before = contents("out"), written_at("out")
    damage(Path("out/data/train-00001.parquet"))
    passes(cli, f"generate {SMALL} --n 12 --out out")
    assert "train-00001.parquet is missing or differs" in caplog.text
    assert contents("out") == whole and synth.verify("out").ok
    assert len(before.items() & written_at("out").items()) == 2


def test_each_change_is_refused_by_name(cli, monkeypatch):
    size = "--shard-size 4"

    def refusal(flags=size):
        result = cli(
            f"generate {SMALL.removesuffix(size)} {flags} --templates mine --n 8 --out out"
        )
        assert result.exit_code == 2 and contents("out") == before
        return result.stderr

    theme = Path("mine/word_problem/themes/own.toml")
    theme.parent.mkdir(parents=True)
    built_in = Path(synth.__file__).parent / "templates/word_problem/themes"
    shutil.copy(min(built_in.glob("*.toml")), theme)
    passes(cli, f"generate {SMALL} --templates mine --n 4 --out out")
    before = contents("out")
    assert "seed was 0 and is now 1" in refusal(f"{size} --seed 1")
    assert "shard_size was 4 and is now 5" in refusal("--shard-size 5")
    with monkeypatch.context() as patch:
        patch.setattr(versions, "generator_version", lambda: "newer")
        assert "the version of generator was" in refusal()
    sent_to_workers = pickle.dumps(synth.Generator(domain="word_problem", templates="mine"))
    theme.rename(theme.with_stem("other"))
    with pytest.raises(synth.SynthError, match="not those that were first read"):
        pickle.loads(sent_to_workers)
    assert "the templates have changed" in refusal()


def test_a_dataset_of_an_earlier_release_is_left_whole(cli):
    shutil.copytree(VERSION_1, "old")
    result = cli("generate --n 9 --out old")
    assert result.exit_code == 2 and "the version of generator was not set" in result.stderr
    assert names("old") == FINISHED and synth.verify("old").ok


def test_a_source_file_is_extended_with_its_skips_and_without_repeats(cli, caplog):
    def solution(a, b):
        answer = (
            f"Together they have {a} + {b} = <<{a}+{b}={a + b}>>{a + b} pens.\n"
            f"They are worth {a + b} * 7 = <<{a + b}*7={(a + b) * 7}>>{(a + b) * 7} cents.\n"
            f"#### {(a + b) * 7}"
        )
        question = f"Ann has {a} pens and Bo has {b}. A pen is worth 7 cents. What are all worth?"
        return json.dumps({"question": question, "answer": answer})

    lines = [solution(20 + n, 45) for n in range(9)]
    Path("in.jsonl").write_text("\n".join([*lines[:2], "{", *lines[2:], lines[0], "{"]))
    line = "generate --from in.jsonl --shard-size 2 --workers 1"
    passes(cli, f"{line} --n 5 --out out")
    passes(cli, f"{line} --out out")
    passes(cli, f"{line} --out whole")
    assert contents("out") == contents("whole")
    assert manifest("out")["skipped"] == {"duplicate": 1, "unreadable": 2}
    passes(cli, f"{line} --out out")
    assert contents("out") == contents("whole")
    passes(cli, f"{line} --n 9 --out exact")
    for out, n in [("out", 10), ("exact", 10), ("new", 10**12), ("new", 12)]:
        caplog.clear()
        passes(cli, f"{line} --n {n} --out {out}")
        assert "gives only 9 pairs" in caplog.text
        assert contents(out) == contents("whole") and names(out) == names("whole")
    Path("out/skipped.jsonl").unlink()
    assert "a dataset is never cut" in cli(f"{line} --n 1 --out out").stderr
    assert "does not go with --from" in cli(f"{line} --rank 0 --world-size 2").stderr


@pytest.mark.slow
def test_a_run_that_drops_pairs_is_extended(cli):
    def choosy(body):
        text = body["messages"][-1]["content"]
        return says("Sure!" if sum(text.encode()) % 3 == 0 else faithful(body))

    with StandIn(choosy) as server:
        line = f"generate {SMALL} --verbalizer llm --model m --endpoint {server.url}"
        for n, out in ((6, "out"), (11, "out"), (11, "whole")):
            passes(cli, f"{line} --attempts 1 --on-reject drop --n {n} --out {out}")
    assert rows("out") == rows("whole") and len(rows("out")) == 22
    assert manifest("out")["parts"][-1]["stop"] > 11


def test_merge_names_the_missing_parts(cli):
    ranks = [f"{GENERATE} --n 18 --out out --world-size 3 --rank {rank}" for rank in range(3)]
    passes(cli, ranks[0])
    passes(cli, ranks[2])
    result = cli("merge out")
    assert result.exit_code == 1 and "2 of 5 parts are missing or damaged: 1, 4" in result.stderr
    assert "seed was 0" in cli(f"{ranks[1]} --seed 1").stderr
    passes(cli, ranks[1])
    passes(cli, "merge out")
    passes(cli, ranks[1])
    passes(cli, "merge out")
    passes(cli, f"{GENERATE} --n 18 --out whole")
    assert contents("out") == contents("whole")
    assert cli("merge absent").exit_code == 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--rank 1", "--world-size"), ("--rank 2 --world-size 2", "--rank: counts from 0")],
)
def test_a_rank_must_fit_its_world(cli, flags, cause):
    result = cli(f"generate --n 4 {flags}")
    assert result.exit_code == 2 and cause in result.stderr
