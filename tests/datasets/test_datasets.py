"""Dataset folders: writing them, opening them, and verifying them."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from folders import contents, rewritten, rows

import synth
from synth.generation.registry import DOMAINS
from synth.io.storage.reading import read_shard
from synth.io.storage.schema import SCHEMA

VERSION_1 = Path(__file__).parents[1] / "data" / "version-1"
SHARD = "data/train-00000.parquet"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "stored")


@pytest.mark.slow
def test_rows_are_the_same_for_any_workers_shards_size_and_hash_seed(tmp_path):
    def run(name, hash_seed, *flags):
        command = [sys.executable, "-m", "synth", "generate", "--out", tmp_path / name, *flags]
        subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": hash_seed})
        return rows(tmp_path / name)

    many = run("many", "1", "--n", "110", "--workers", "2", "--shard-size", "40")
    few = run("few", "2", "--n", "100", "--workers", "1")
    assert len(many) == 220 and many[:200] == few
    files = sorted((tmp_path / "many/data").iterdir())
    assert [file.name for file in files] == [f"train-0000{i}.parquet" for i in range(3)]
    assert all(pq.read_schema(file).equals(SCHEMA) for file in files)
    report = synth.verify(tmp_path / "many", workers=2)
    assert (report.pairs, report.failures) == (110, [])


def test_splits_manifest_and_card(cli):
    result = cli("generate --n 60 --seed 4 --split train=3 --split test=1 --shard-size 25 --json")
    manifest = json.loads(Path("synth-data/manifest.json").read_text())
    assert json.loads(result.stdout) == {"out": "synth-data", **manifest}
    assert manifest["format_version"] == 2 and "z3-solver" in manifest["versions"]
    mixed = manifest["counts"]["domain"]
    assert mixed.keys() == DOMAINS.keys() and max(mixed.values()) - min(mixed.values()) <= 1
    assert sum(manifest["redraws"].values()) > 0

    loaded = datasets.load_dataset("synth-data")
    assert {name: len(split) // 2 for name, split in loaded.items()} == manifest["counts"]["split"]
    assert 7 < len(loaded["test"]) // 2 < 23
    assert set(loaded["train"]["problem_key"]).isdisjoint(loaded["test"]["problem_key"])

    card = Path("synth-data/README.md").read_text()
    Path("config.yaml").write_text(card.split("```yaml")[1].split("```")[0])
    assert cli("generate --config config.yaml --n 60 --out again").exit_code == 0
    assert rows("again") == rows("synth-data")
    assert cli("generate --config synth-data/manifest.json --out remade").exit_code == 0
    assert contents("remade") == contents("synth-data")


def test_the_card_credits_a_source_as_text_and_hides_its_folder(cli, tmp_path):
    answer = "She has 12 + 30 = <<12+30=42>>42 pens.\nThat is 42 * 7 = <<42*7=294>>294.\n#### 294"
    question = "Ann has 12 pens and gets 30. A pen is worth 7. What are all worth?"
    source = tmp_path / "in.jsonl"
    source.write_text(json.dumps({"question": question, "answer": answer}))
    synth.Generator(source=source, credit="The <b>pen</b> set,\nMIT licence").write("out")
    card = Path("out/README.md").read_text()
    assert r"Credit: The \<b\>pen\</b\> set, MIT licence" in card and str(tmp_path) not in card
    Path("config.yaml").write_text(card.split("```yaml")[1].split("```")[0])
    assert cli("generate --config config.yaml --out again").exit_code == 0
    assert cli("generate --from in.jsonl --out bare").exit_code == 0
    assert rows("again") == rows("out") == rows("bare")
    assert "Credit: not given" in Path("bare/README.md").read_text()
    assert "--credit: only applies" in cli("generate --n 1 --credit me").stderr


def test_a_manifest_has_no_path_and_makes_its_dataset_again(cli, tmp_path):
    answer = "She has 12 + 30 = 42 pens.\nThat is 42 * 7 = 294.\n#### 294"
    question = "Ann has 12 pens and gets 30. A pen is worth 7. What are all worth?"
    source = tmp_path / "private" / "in.jsonl"
    source.parent.mkdir()
    source.write_text(json.dumps({"question": question, "answer": answer}) + "\n{}")
    synth.Generator(source=source, seed=3).write("out")
    assert not any(b"private" in path.read_bytes() for path in Path("out").glob("*.*"))
    again = "generate --config out/manifest.json --out"
    Path("in.jsonl").write_text("another file")
    assert "give its place with --from" in cli(f"{again} lost").stderr
    assert cli(f"{again} named --from {source}").exit_code == 0
    shutil.copy(source, "in.jsonl")
    assert cli(f"{again} found").exit_code == 0
    assert contents("named") == contents("found") == contents("out")


def test_the_manifest_of_format_version_1_is_a_config(cli, stored):
    result = cli("generate --config stored/manifest.json --workers 1 --json")
    assert json.loads(result.stdout)["counts"]["domain"] == {"logic": 3, "word_problem": 3}


def test_emphasis_multiplies_the_chance_of_a_type(cli):
    mix = "--domain arithmetic --error-type miscalculation,sign_in_sum --steps 2"
    result = cli(f"generate --n 200 {mix} --emphasis sign_in_sum=4 --workers 1 --json")
    assert 140 < json.loads(result.stdout)["counts"]["error_type"]["sign_in_sum"] < 180
    background = synth.Generator(domain="arithmetic", emphasis={"decimal_place": 10})[:100]
    counts = Counter(pair.corrupted.error_type for pair in background)
    assert counts.most_common(1)[0][0] == "decimal_place" and len(counts) > 6
    for name, cause in {"decimal_place": "never drawn", "sign_in_sun": "did you mean"}.items():
        result = cli(f"preview {mix} --emphasis {name}=2")
        assert result.exit_code == 2 and "--emphasis" in result.stderr and cause in result.stderr


def test_a_config_file_with_options_of_a_run_serves_python_too(tmp_path):
    (tmp_path / "mix.toml").write_text("seed = 3\nn = 10\nshard-size = 5")
    assert synth.Generator(config=tmp_path / "mix.toml")[0] == synth.Generator(seed=3)[0]


@pytest.mark.parametrize("existing", ["out", "out/notes.txt"])
def test_nothing_is_overwritten(cli, existing):
    Path(existing).parent.mkdir(exist_ok=True)
    Path(existing).write_text("mine")
    result = cli("generate --n 1 --out out")
    assert result.exit_code == 2 and "--out: out exists" in result.stderr
    assert Path(existing).read_text() == "mine"


def test_a_failed_run_leaves_no_half_dataset(tmp_path):
    def disk_full(done, total):
        raise OSError(28, "No space left on device")

    with pytest.raises(synth.SynthError, match=r"cannot write to .*No space left"):
        synth.Generator().write(tmp_path / "out", 3, shard_size=1, progress=disk_full)
    assert not list(tmp_path.iterdir())


def test_format_version_1_still_opens_and_verifies(stored):
    assert datasets.load_dataset(str(stored))["train"].num_rows == 12
    report = synth.verify(stored)
    assert (report.pairs, report.failures) == (6, [])


def test_format_version_1_reads_as_version_2(stored):
    (table,) = read_shard(stored / SHARD, SCHEMA.names, 100)
    assert table.schema.equals(SCHEMA)
    for old, new in zip(rows(stored), table.to_pylist(), strict=True):
        text_check = new["formal"].pop("text_check")
        assert new["formal"].pop("spans") is None
        assert text_check == {"logic": "prose", "word_problem": "calculations"}[old["domain"]]
        proofs = ["proof"] * len(old["labels"])
        added = {"origin": "built", "step_evidence": proofs, "complete": True}
        assert new == old | added | dict.fromkeys(["source_id", "messages", "tools"])


def test_verify_names_the_failing_row(cli, stored):
    tampered = rows(stored)
    tampered[5]["first_error"] += 1
    rewritten(stored, SHARD, tampered, row_group_size=3)
    result = cli("verify stored")
    assert result.exit_code == 1
    assert f"{SHARD}, row 5 (id {tampered[5]['id']}): label: first_error is" in result.stdout
    failures = json.loads(cli("verify stored --json").stdout)["failures"]
    assert [(f["row"], f["reason"]) for f in failures] == [(5, "label"), (None, "checksum")]


def rewrite(change):
    return lambda folder: pq.write_table(change(pq.read_table(folder / SHARD)), folder / SHARD)


def leak_into_test(folder):
    copies = [{**row, "id": row["id"] + "x"} for row in rows(folder)[:2]]
    rewritten(folder, "data/test-00000.parquet", copies)


@pytest.mark.parametrize(
    ("damage", "reasons"),
    [
        (lambda folder: (folder / SHARD).unlink(), {"missing"}),
        (lambda folder: (folder / "manifest.json").unlink(), {"missing"}),
        (lambda folder: (folder / SHARD).write_bytes(b"PAR1"), {"checksum", "unreadable"}),
        (rewrite(lambda table: table.slice(0, 11)), {"checksum", "unreadable"}),
        (rewrite(lambda table: table.drop_columns("formal")), {"checksum", "unreadable"}),
        (rewrite(lambda table: pa.concat_tables([table, table])), {"checksum", "duplicate"}),
        (leak_into_test, {"unlisted", "overlap"}),
    ],
)
def test_verify_finds_damaged_folders(stored, damage, reasons):
    damage(stored)
    assert {failure.reason for failure in synth.verify(stored).failures} == reasons


def test_a_later_format_is_refused_by_name(cli, stored):
    (stored / "manifest.json").write_text('{"format_version": 99}')
    result = cli("verify stored")
    assert result.exit_code == 2 and "manifest.json: has format version 99" in result.stderr


def test_a_folder_in_use_is_refused_and_so_is_another_requests_leftover(tmp_path):
    generator, folder, refusals = synth.Generator(), tmp_path / "out", []

    def meanwhile(done, wanted):
        with pytest.raises(synth.InputError) as refusal:
            generator.write(folder, 2)
        refusals.append(str(refusal.value))
        shutil.copytree(folder, tmp_path / "killed")

    generator.write(folder, 2, progress=meanwhile)
    assert "another run is writing" in refusals[0]
    with pytest.raises(synth.InputError, match="an unfinished run with other options"):
        synth.Generator(seed=1).write(tmp_path / "killed", 2)
    generator.write(tmp_path / "killed", 2)
    assert rows(tmp_path / "killed") == rows(folder)
    assert sorted(path.name for path in folder.iterdir()) == ["README.md", "data", "manifest.json"]
