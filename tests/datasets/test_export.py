"""Each export, read back as its consumers read it."""

import json
import re
import shutil
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

import synth
from synth.datasets.exporting.critique_formats import CRITIQUE_FORMATS
from synth.datasets.exporting.formats import FORMATS
from synth.io.step_labels import examples
from synth.io.tables.labelled import read_labelled
from synth.scoring.scorers.encoding import numbered

VERSION_1 = Path(__file__).parents[1] / "data/version-1"
STORED = pq.read_table(VERSION_1 / "data").to_pylist()
STEPWISE = [name for name in FORMATS if name != "preference"]
PAIRS = list(zip(STORED[::2], STORED[1::2], strict=True))


@pytest.fixture
def exported(tmp_path):
    def run(name, folder=VERSION_1, **options):
        synth.export(folder, path := tmp_path / f"{name}.jsonl", format=name, **options)
        return [json.loads(line) for line in path.read_text().splitlines()]

    return run


@pytest.mark.parametrize("name", [*FORMATS, *CRITIQUE_FORMATS])
def test_json_lines_and_parquet_hold_the_same_and_datasets_opens_both(name, tmp_path):
    loaded = []
    for ending, loader in (("jsonl", "json"), ("parquet", "parquet")):
        report = synth.export(VERSION_1, path := tmp_path / f"out.{ending}", format=name)
        loaded.append(datasets.load_dataset(loader, data_files=str(path))["train"].to_list())
    assert loaded[0] == loaded[1] and len(loaded[0]) == report["records"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.jsonl", "out.parquet"]


@pytest.fixture(scope="module")
def branching(tmp_path_factory):
    """Some of its later steps rest on the error, and some do not."""
    folder = tmp_path_factory.mktemp("export") / "data"
    synth.Generator(domain="arithmetic", steps=8, error_step=2).write(folder, 12)
    rows = pq.read_table(folder / "data").to_pylist()
    assert {"propagated", "unaffected"} <= {own for row in rows for own in row["step_status"]}
    return folder, rows


@pytest.mark.parametrize(
    ("choice", "propagated", "unaffected"),
    [
        ("mask", -100, -100),
        ("wrong", False, False),
        ("alone", True, True),
        ("dependent", False, True),
    ],
)
def test_labels_after_the_error(branching, tmp_path, choice, propagated, unaffected):
    folder, rows = branching
    synth.export(folder, path := tmp_path / "out.parquet", format="trl", after_error=choice)
    label = {"correct": True, "error": False, "propagated": propagated, "unaffected": unaffected}
    expected = [[label[status] for status in row["step_status"]] for row in rows]
    assert pq.read_table(path)["labels"].to_pylist() == expected


def test_cutting_shortens_the_correct_chain_too(branching, exported):
    labels = [record["labels"] for record in exported("trl", branching[0], after_error="cut")]
    assert labels == [[True, True, True], [True, True, False]] * 12


@pytest.mark.parametrize("name", ["trl", "math-shepherd", "qwen", "prm800k"])
def test_by_default_every_solution_goes_on_to_its_answer(name, branching, exported, tmp_path):
    folder, rows = branching
    exported(name, folder)
    chains = list(read_labelled(tmp_path / f"{name}.jsonl"))
    assert [len(own.steps) for own in chains] == [len(row["completions"]) for row in rows]
    assert [own.first_error for own in chains] == [-1, 2] * 12
    assert {own.labels[-1] for own in chains[1::2]} == {None if name == "prm800k" else False}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *[(name, {"after_error": own}) for name in STEPWISE for own in FORMATS[name].after_error],
        *[("math-shepherd", {"marker": marker}) for marker in ("<step>", "++", "§")],
    ],
)
def test_our_reader_finds_the_same_problems_and_errors(name, options, tmp_path):
    synth.export(VERSION_1, path := tmp_path / "out.parquet", format=name, **options)
    for chain, row in zip(read_labelled(path), STORED, strict=True):
        assert (chain.problem, chain.first_error) == (row["prompt"], row["first_error"])
        cut = len(chain.steps) if options.get("after_error") == "cut" else None
        assert numbered(chain.steps) == numbered(row["completions"][:cut])


@pytest.mark.parametrize("choice", ["alone", "dependent"])
def test_calling_a_settled_question_open_is_never_sound(choice):
    right = STORED[0] | {"step_status": ["correct"] * 2, "answer": "True", "gold_answer": "True"}
    wrong = right | {"step_status": ["error", "unaffected"], "answer": "Uncertain"}
    _, example = examples((right, wrong), choice)
    assert example.labels == [False, False]


def test_prm800k_has_the_whole_solution_and_rates_it_up_to_the_error(exported):
    for record, row in zip(exported("prm800k"), STORED, strict=True):
        label, error = record["label"], row["first_error"]
        assert record["question"]["pre_generated_steps"] == row["completions"]
        assert label["finish_reason"] == ("solution" if error < 0 else "found_error")
        assert len(label["steps"]) == (error + 1 or len(row["completions"]))


def test_prmbench_has_each_correct_chain_under_the_id_that_its_harness_seeks(exported, tmp_path):
    records = {f"{own['classification']}_{own['idx']}": own for own in exported("prmbench")}
    for right, _ in PAIRS:
        record = records[f"correct_{right['pair_id']}"]
        assert (record["modified_process"], record["error_steps"]) == (right["completions"], [])
    assert synth.audit(tmp_path / "prmbench.jsonl").duplicates.chains == len(STORED)


def test_prm800k_and_preferences(exported):
    for record, row in zip(exported("prm800k", after_error="wrong"), STORED, strict=True):
        steps = [
            step["completions"][step["chosen_completion"]] for step in record["label"]["steps"]
        ]
        assert [(own["text"], own["rating"] > 0) for own in steps] == list(
            zip(row["completions"], row["labels"], strict=True)
        )
        assert (record["label"]["finish_reason"] == "found_error") == (row["first_error"] >= 0)
    for record, (right, wrong) in zip(exported("preference"), PAIRS, strict=True):
        for side, row in (("chosen", right), ("rejected", wrong)):
            steps = row["completions"][: wrong["first_error"] + 1]
            assert record["prompt"] + record[side] == "\n\n".join([row["prompt"], *steps])


def test_a_marker_in_a_users_text_is_no_step_boundary(exported, tmp_path):
    solution = "Her ки basket holds 12 * 3 = 36 figs.\nShe keeps 36 - 5 = 31 figs.\n#### 31"
    row = {
        "question": "Ana ки <extra_0> has 12 bags of 3 figs and eats 5. How many are left?",
        "answer": solution,
    }
    (source := tmp_path / "source.json").write_text(json.dumps([row]))
    synth.Generator(source=source, error_step=1).write(folder := tmp_path / "data")
    _, shepherd = exported("math-shepherd", folder)
    assert shepherd["input"].count("ки") == 2
    assert re.findall(r"Step (\d): .* ([+-])$", shepherd["label"], re.MULTILINE) == [
        ("1", "+"),
        ("2", "-"),
    ]
    _, qwen = exported("qwen", folder)
    assert str(qwen["messages"]).count("<extra_0>") == 2 and qwen["labels"] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--format trll --out o.jsonl", "--format: unknown format 'trll'; did you mean trl?"),
        ("--format trl --out o.csv", "--out: o.csv must end in .jsonl or .parquet"),
        ("--format trl --out mine.jsonl", "--out: mine.jsonl exists"),
        ("--format prmbench --after-error cut --out o.jsonl", "can only express alone, dependent"),
        ("--format trl --max-length 9 --out o.jsonl", "needs a tokenizer"),
        ("--format qwen --chat --out o.jsonl", "--chat: only applies to r-prm-sft"),
        ("--format trl --chat --out o.jsonl", "is no agent's episode"),
        ("--format gprm-sft --protocol critic --out o.jsonl", "only applies to the format grpo"),
        ("--format grpo --after-error mask --out o.jsonl", "judges no step after the error"),
        ("--format grpo --hard-for calculater --out o.jsonl", "did you mean calculator?"),
        ("--format trl --split dev --out o.jsonl", "unknown split 'dev'"),
        ("--format math-shepherd --marker e --out o.jsonl", "--marker: the row"),
    ],
)
def test_a_wrong_call_writes_nothing(cli, flags, message):
    Path("mine.jsonl").write_text("mine")
    result = cli(f"export {VERSION_1} {flags}")
    assert result.exit_code == 2 and message in result.stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.jsonl", "mine")]


@pytest.mark.parametrize(
    "out", ["a/data/x.parquet", "b/data/x.jsonl", "link/x.parquet", "a/skipped.jsonl"]
)
def test_an_export_cannot_spoil_a_dataset(cli, out):
    for name in "ab":
        shutil.copytree(VERSION_1, name)
    Path("link").symlink_to("b/data")
    result = cli(f"export a --format trl --out {out}")
    assert result.exit_code == 2 and "would spoil the dataset" in result.stderr
    assert not Path(out).exists() and cli("export a --format trl --out a/x.jsonl").exit_code == 0


def test_a_killed_exports_file_is_removed_and_a_live_ones_is_not(tmp_path):
    dead, live = (tmp_path / f".{name}.jsonl.0123abcd.partial" for name in ("dead", "live"))
    dead.touch(), live.touch()
    with FileLock(live.with_suffix(".lock")):
        synth.export(VERSION_1, tmp_path / "out.jsonl", format="trl")
    assert live.exists() and not [*tmp_path.glob(".dead*"), *tmp_path.glob(".out*")]


def test_splits_are_not_mixed_and_a_damaged_shard_is_refused(cli):
    cli("generate --domain logic --n 12 --split a --split b --out data")
    assert "choose one of a, b" in cli("export data --format trl --out o.jsonl").stderr
    assert cli("export data --format trl --split b --out o.jsonl").exit_code == 0
    shutil.copy("data/data/b-00000.parquet", "data/data/a-00000.parquet")
    assert "checksum" in cli("export data --format trl --split a --out p.jsonl").stderr
