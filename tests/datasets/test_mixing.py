"""Natural rows in exports and in `eval`, and mixes of several datasets."""

import json
import re
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import synth
from synth.io.storage.manifest import checksum

pytestmark = pytest.mark.xdist_group("mixing")

VERSION_1 = Path(__file__).parents[1] / "data/version-1"
BUILT = pq.read_table(VERSION_1 / "data").to_pylist()
T, F, N = True, False, None
PATTERNS = [(T, T, T)] * 6 + [(T, F, N), (F, N, F), (N, N, F), (T, N, N), (N, N, N)]


def natural(folder, problems=(), split="train"):
    """A row for each pattern. Its false steps are refuted, and a judge has passed the true ones."""
    problems = [*problems, *(f"What is {n} times 4, and then some?" for n in range(20, 40))]
    rows = [
        {
            "problem": problem,
            "steps": [f"So {n} * {k} = {n * k + (label is F)}." for k, label in enumerate(own, 4)],
        }
        for n, (problem, own) in enumerate(zip(problems, PATTERNS, strict=False), 20)
    ]
    (source := folder.with_suffix(".json")).write_text(json.dumps(rows))
    synth.label(source, folder, workers=1, splits=split)
    manifest = json.loads((folder / "manifest.json").read_text())
    (shard,) = manifest["shards"]
    table = pq.read_table(path := folder / shard["path"])
    stored = table.to_pylist()
    for row, own in zip(stored, PATTERNS, strict=True):
        stop = next((step for step, label in enumerate(own) if not label), -1)
        row["labels"], row["first_error"] = own, None if own[stop] is N else stop
        row["step_evidence"] = [{T: "judge", F: "proof", N: "none"}[label] for label in own]
        row["step_status"] = [{T: "correct", F: "error", N: "unlabelled"}[label] for label in own]
    pq.write_table(table.from_pylist(stored, table.schema), path)
    shard["sha256"] = checksum(path)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return natural(tmp_path_factory.mktemp("mixing") / "natural")


@pytest.fixture
def exported(tmp_path):
    def run(folders, format="trl", **options):
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.parquet"
        report = synth.export(folders, path, format=format, **options)
        return report, pq.read_table(path).to_pylist()

    return run


@pytest.mark.parametrize("after_error", [None, "mask", "wrong", "alone"])
@pytest.mark.parametrize("format", ["trl", "qwen"])
def test_a_null_is_masked_whatever_is_asked(data, exported, format, after_error):
    report, records = exported(data, format, after_error=after_error)
    expected = [[-100 if label is N else label for label in own] for own in PATTERNS[:-1]]
    assert [own["labels"] for own in records] == expected
    assert report["dropped"] == {"no_label": 1}
    assert report["origins"] == {"natural": {"right": 7, "wrong": 3}}


def test_a_null_gets_no_marker(data, exported):
    marks = [
        re.findall(r"\.( [-+])?$", own["label"], re.M) for own in exported(data, "math-shepherd")[1]
    ]
    assert marks == [[{T: " +", F: " -", N: ""}[label] for label in own] for own in PATTERNS[:-1]]


def test_cut_rows_have_no_null_and_their_length_tells_nothing(data, exported):
    report, records = exported(data, after_error="cut", balance=True)
    assert sorted(own["labels"] for own in records) == [[F], [T], [T, F], [T, T]]
    assert report["dropped"] == {"no_label": 2, "balance": 5}


def test_formats_of_first_errors_take_only_those_that_are_known(data, exported):
    report, records = exported(data, "processbench")
    assert [(own["label"], len(own["steps"])) for own in records] == [(-1, 3)] * 6 + [
        (1, 3),
        (0, 3),
    ]
    assert report["dropped"] == {"no_first_error": 2, "no_label": 1}
    labels = [own["label"] for own in exported(data, "prm800k")[1]]
    ratings = [[step["completions"][0]["rating"] for step in own["steps"]] for own in labels]
    assert ratings[-2:] == [[1, -1], [-1]]


@pytest.mark.parametrize("format", ["preference", "prmbench", "r-prm-dpo"])
def test_formats_of_pairs_refuse_single_chains(data, exported, format):
    with pytest.raises(synth.InputError, match="natural holds single chains"):
        exported([VERSION_1, data], format)


@pytest.mark.parametrize(
    ("format", "wrong"), [("r-prm-sft", 3), ("gprm-sft", 2), ("critic-sft", 2)]
)
def test_a_critique_of_a_natural_step_gives_the_right_value(data, exported, format, wrong):
    report, records = exported(data, format)
    assert report["origins"]["natural"]["wrong"] == wrong
    for own in records:
        unquoted = re.sub('".*?"', "", own["output"])
        sums = [[*map(int, found)] for found in re.findall(r"(\d+) \* (\d+) = (\d+)", unquoted)]
        assert sums and all(a * b == product for a, b, product in sums)
        is_faulted = str(sums[-1][2] + 1) in unquoted
        assert is_faulted == (own["verdict"] not in ("Yes", "CORRECT", "-1"))


def test_hard_natural_rows_are_those_with_a_label_misjudged(data, exported, tmp_path):
    def flags_the_second(problem, steps):
        return [1, 0, 1]

    _, records = exported(data, hard_for=flags_the_second, cache=tmp_path / "cache")
    assert [own["labels"] for own in records] == [[1, 1, 1]] * 6 + [[0, -100, 0], [-100, -100, 0]]


def test_a_format_of_pairs_takes_a_mix_that_leaves_single_chains_out(data, exported):
    assert exported([VERSION_1, data], "preference", mix="built")[0]["origins"].keys() == {"built"}


def test_a_mix_has_its_weights_is_balanced_and_follows_its_seed(data, exported):
    both, options = [VERSION_1, data], {"mix": {"built": 2, "natural": 1}}
    report, records = exported(both, **options)
    assert report["origins"] == {
        "built": {"right": 6, "wrong": 6},
        "natural": {"right": 3, "wrong": 3},
    }
    assert len(records) + sum(report["dropped"].values()) == len(BUILT) + len(PATTERNS)
    assert records == exported(both, **options)[1] != exported(both, **options, seed=1)[1]
    assert exported(both, balance=False)[0]["chains"] == 10
    for mix, message in (("injected", "no usable row"), ("natrual=1", "did you mean natural")):
        with pytest.raises(synth.InputError, match=message):
            exported(both, mix=mix)


def test_no_problem_is_in_two_splits_or_in_an_excluded_benchmark(data, exported, tmp_path):
    held_out = natural(tmp_path / "held", [BUILT[0]["prompt"]], "test")
    (benchmark := tmp_path / "b.jsonl").write_text(
        json.dumps({"question": BUILT[2]["prompt"].upper()})
    )
    inputs = [VERSION_1, data, held_out]
    report, records = exported(inputs, split="train", balance=False, exclude=benchmark)
    assert report["dropped"] == {"other_split": 2 + 10, "benchmark": 2, "no_label": 1}
    assert {own["prompt"] for own in records} == {own["prompt"] for own in BUILT[4:]}
    assert exported(inputs, split="test", balance=False)[1][0]["prompt"] == BUILT[0]["prompt"]
    with pytest.raises(synth.InputError, match="choose one of test, train"):
        exported(inputs)


def test_the_command_counts_by_origin(cli, data):
    shown = cli(f"export {VERSION_1} {data} --format r-prm-sft --out mix.jsonl").stdout
    assert "natural: 3 right and 3 wrong rows" in shown
    assert "named twice" in cli(f"export {data} {data}/data --format trl --out b.jsonl").output


def test_eval_takes_no_null_for_a_label(data, tmp_path):
    rows = pq.read_table(data / "data").to_pylist()
    for null in (0, 1):
        scores = [[null if own is N else int(own) for own in row["labels"]] for row in rows]
        lines = [{"id": row["id"], "scores": own} for row, own in zip(rows, scores, strict=True)]
        (path := tmp_path / f"{null}.jsonl").write_text("\n".join(map(json.dumps, lines)))
        report = synth.evaluate(data, f"scores:{path}", origin="natural")
        assert (report["f1"], report["step_auroc"], report["coverage"]["rows"]) == (100, 100, 10)


def test_eval_filters_rows_and_keeps_twins(cli):
    wrong = BUILT[1]
    line = f"eval {VERSION_1} --scorer clean --json --origin built"
    report = json.loads(cli(f"{line} --error-type {wrong['error_type']}").stdout)
    assert (
        report["data"]["rows"]
        == 2 * Counter(own["error_type"] for own in BUILT)[wrong["error_type"]]
    )
    report = json.loads(cli(f"{line} --domain {wrong['domain']}").stdout)
    assert [*report["by"]["domain"]] == [wrong["domain"]]
    assert "did you mean logic" in cli(f"{line} --domain logik").output
    other = next(own["domain"] for own in BUILT if own["domain"] != wrong["domain"])
    assert "no row of" in cli(f"{line} --domain {other} --error-type {wrong['error_type']}").output
