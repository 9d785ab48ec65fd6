"""`synth eval` on rows small enough to work out by hand, and on the public files."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import datasets
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import synth
from synth.io.tables.records import read_records
from synth.scoring.evaluation.data import load
from synth.scoring.scorers.baselines import Calculator

# Each row's first error, and its scores.
ROWS = {
    "hit": (1, [0.9, 0.2, 0.1]),
    "early": (2, [0.4, 0.9, 0.1]),
    "late": (0, [0.6, 0.3, 0.9]),
    "unseen": (1, [0.9, 0.5, 0.9]),
    "clean": (-1, [0.9, 0.8, 0.7]),
    "alarm": (-1, [0.9, 0.45, 0.7]),
}


def saved(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def benchmark(rows=ROWS, prefix=""):
    return [
        {"id": prefix + name, "problem": prefix + name, "steps": ["a", "b", "c"], "label": label}
        for name, (label, _) in rows.items()
    ]


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    saved(
        tmp_path / "scores.jsonl", [{"id": name, "scores": own} for name, (_, own) in ROWS.items()]
    )
    return saved(tmp_path / "data.jsonl", benchmark())


def known(problem, steps):
    return ROWS[problem.removeprefix("other ")][1]


def test_length_alone_wins_the_auroc_but_not_among_steps_of_one_length(tmp_path):
    short, long = "s" * 10, "l" * 100
    rows = [([short, short, long + "!"], 2), ([short, long + "!"], 1), ([long + ".", short], -1)]
    rows = [{"problem": f"p{n}", "steps": own, "label": e} for n, (own, e) in enumerate(rows)]
    data = saved(tmp_path / "data.jsonl", rows)
    by_length = synth.evaluate(data, lambda _, steps: [1 / len(own) for own in steps])
    assert (by_length["step_auroc"], by_length["same_length_auroc"]) == (90, 50)
    by_mark = synth.evaluate(
        data, lambda _, steps: [len(own) / 200 - ("!" in own) / 4 for own in steps]
    )
    assert (by_mark["step_auroc"], by_mark["same_length_auroc"]) == (20, 100)


def test_every_figure_of_a_small_set(cli, data):
    report = json.loads(cli("eval data.jsonl --scores scores.jsonl --json").stdout)
    assert (report["error_acc"], report["correct_acc"]) == (25, 50)
    assert report["f1"] == pytest.approx(100 / 3, abs=1e-3)
    judged = [(i != e, s) for e, own in ROWS.values() for i, s in enumerate(own) if e < 0 or i <= e]
    assert report["step_auroc"] == pytest.approx(
        100 * roc_auc_score(*zip(*judged, strict=True)), abs=1e-3
    )
    assert report["misses"] == {
        "early": 1,
        "late": 1,
        "not_found": 1,
        "false_alarm": 1,
        "unscored": 0,
    }
    assert {name: own["error_acc"] for name, own in report["by"]["position"].items()} == {
        "early": 0,
        "middle": 50,
        "late": 0,
    }
    assert report["threshold"] == {"value": 0.5, "tuned_on": None}
    assert report["intervals"]["error_acc"][0] < 25 < report["intervals"]["error_acc"][1]
    assert "threshold 0.5, fixed" in cli("eval data.jsonl --scores scores.jsonl").stdout


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        ([0.9], "wrong_length"),
        ([0.9, None, 0.9], "not_numbers"),
        ([0.9, float("nan"), 0.9], "not_numbers"),
    ],
)
def test_bad_scores_are_reported_and_never_count_as_clean(data, scores, reason):
    path = saved(
        data.with_name("bad.jsonl"),
        [{"id": "clean", "scores": scores}, {"id": "hit", "scores": ROWS["hit"][1]}],
    )
    report = synth.evaluate(data, f"scores:{path}")
    assert report["unscored"] == {reason: {"rows": 1, "ids": ["clean"]}}
    assert (report["error_acc"], report["correct_acc"], report["misses"]["unscored"]) == (100, 0, 1)
    assert report["coverage"] == {"rows": 2, "share": pytest.approx(100 / 3)}


def test_scores_saved_by_a_spreadsheet_match_rows_by_their_numbers(tmp_path):
    data = saved(tmp_path / "data.jsonl", [{"problem": "p", "steps": ["a", "b"], "label": 1}])
    (tmp_path / "s.csv").write_text(
        'ID;Scores\r\n0.0;"[np.float64(0.9), np.float64(0.1)]"\r\n', encoding="utf-8-sig"
    )
    assert synth.evaluate(data, f"scores:{tmp_path}/s.csv")["error_acc"] == 100


def test_a_threshold_is_tuned_on_another_set_and_says_so(data):
    other = saved(data.with_name("other.jsonl"), benchmark(prefix="other "))
    report = synth.evaluate(data, known, tune_on=other)
    best = max(synth.evaluate(data, known, threshold=t / 20 + 0.01)["f1"] for t in range(2, 19, 2))
    assert report["f1"] >= best > synth.evaluate(data, known)["f1"]
    assert report["threshold"]["tuned_on"] == str(other) and not report["warnings"]
    with pytest.raises(synth.InputError, match="another set"):
        synth.evaluate(data, known, tune_on=data)


def test_two_scorers_are_compared_on_the_rows_that_both_cover(cli, data):
    saved(
        data.with_name("part.jsonl"),
        [{"id": name, "scores": ROWS[name][1]} for name in ("hit", "clean", "alarm")],
    )
    report = json.loads(cli("eval data.jsonl --scorer oracle --scores part.jsonl --json").stdout)
    difference = report["comparison"]["difference"]
    assert (report["comparison"]["rows"], difference["error_acc"], difference["correct_acc"]) == (
        3,
        0,
        50,
    )
    same = synth.evaluate(data, known, compare=known)["comparison"]["difference"]
    low, high = same["intervals"]["f1"]
    assert same["f1"] == 0 and low == -high < -80


def test_two_scorers_are_compared_in_each_group(cli):
    synth.Generator(domain="arithmetic", error_type="miscalculation,right_to_left").write("set", 40)
    report = synth.evaluate("set", "oracle", compare="calculator")
    ours, theirs, difference = (
        own["by"]["error_type"]
        for own in (report, report["comparison"]["other"], report["comparison"]["difference"])
    )
    for name, own in difference.items():
        assert own["f1"] == pytest.approx(ours[name]["f1"] - theirs[name]["f1"], abs=1e-3)
    # A calculator sees a slip, but not a wrong order of operations.
    assert difference["miscalculation"]["f1"] < difference["right_to_left"]["intervals"]["f1"][0]
    lines = cli("eval set --scorer oracle --scorer calculator").stdout.splitlines()
    (line,) = (own for own in lines if "right_to_left" in own)
    shown = [f"{own['right_to_left']['f1']:.1f} (" for own in (ours, theirs, difference)]
    assert re.search(".*".join(map(re.escape, shown)), line)


def test_pairs_are_resampled_whole_and_a_twin_is_its_groups_control(tmp_path):
    synth.Generator(domain="arithmetic", error_type="miscalculation").write(tmp_path / "set", 20)
    report = synth.evaluate(tmp_path / "set", "clean")
    assert report["pair_acc"] == 50 and report["mirror_acc"] is None
    assert report["by"]["error_type"]["miscalculation"]["rows"] == 40
    assert synth.evaluate(tmp_path / "set:train", "calculator")["pair_acc"] > 75


def test_prmscore_pools_all_steps_and_needs_a_score_above_the_threshold(tmp_path):
    rows = {"circular": [2, 9], "deception": [1, 3], "redundency": [7], "multi_solutions": []}
    path = saved(
        tmp_path / "prmbench.jsonl",
        [
            {
                "idx": 1,
                "classification": name,
                "modified_question": name,
                "modified_process": list("abc"),
                "error_steps": errors,
            }
            for name, errors in rows.items()
        ],
    )
    report = synth.evaluate(path, lambda problem, steps: [0.9, 0.5, 0.9])
    good = [step not in errors for errors in rows.values() for step in (1, 2, 3)]
    expected = f1_score(good, [True, False, True] * 4, average="macro")
    assert report["prm_score"] == pytest.approx(100 * expected, abs=1e-3)
    by_category = {name: own["prm_score"] for name, own in report["by"]["error_type"].items()}
    assert (by_category["circular"], by_category["multi_solutions"]) == (100, 80)
    assert (
        report["data"]["errors_past_end"] == 2
        and report["by"]["error_type"]["redundency"]["correct_acc"] is None
    )


def test_a_folder_or_a_hub_name_gives_splits_and_their_mean(data, monkeypatch):
    splits = {
        "one": benchmark(),
        "two": benchmark({name: ROWS[name] for name in ("hit", "clean")}, "other "),
    }
    (folder := data.with_name("bench")).mkdir()
    for name, rows in splits.items():
        saved(folder / f"{name}.jsonl", rows)
    served = {
        "Someone/Bench": {name: datasets.Dataset.from_list(rows) for name, rows in splits.items()}
    }
    monkeypatch.chdir(data.parent)
    Path("Someone").mkdir()
    monkeypatch.setattr(datasets, "load_dataset", served.__getitem__)
    for name in (str(folder), "Someone/Bench"):
        assert synth.evaluate(name, known)["mean_f1_of_splits"] == pytest.approx(200 / 3, abs=1e-3)
        assert synth.evaluate(f"{name}:two", known)["f1"] == 100
    with pytest.raises(synth.InputError, match="no file here, and the hub does not give it"):
        synth.evaluate("Someone/Else", known)


def test_a_folder_is_read_whole_whatever_its_files_are_called(tmp_path):
    rows = [{"problem": "p", "steps": ["a", "b"], "label": label} for label in (-1, 1)]
    saved(tmp_path / "a.jsonl", rows), saved(tmp_path / "B.JSONL", rows)
    saved(tmp_path / "d.txt", rows)
    (tmp_path / "a.csv").write_text("problem,steps,label\np,\"['a']\",0\n")
    datasets.Dataset.from_list(rows).to_parquet(tmp_path / "data/e-00000-of-00001.parquet")
    (tmp_path / "LICENSE").write_text("Free, to all.\n")
    ids = {chain.id for chain in load(str(tmp_path)).chains}
    assert ids == {"a-2", *(f"{split}-{row}" for split in "aBde" for row in (0, 1))}
    saved(tmp_path / "train.jsonl", rows)
    with pytest.raises(synth.InputError, match="choose one of B, a, d, e, train"):
        load(str(tmp_path))


@pytest.fixture(scope="module")
def two_splits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("splits") / "set"
    synth.Generator(domain="arithmetic", splits={"train": 1, "test": 1}).write(folder, 8)
    return folder


def test_one_split_of_a_dataset_is_scored(cli, two_splits):
    assert "--split: choose one of test, train" in cli(f"eval {two_splits} --scorer clean").stderr
    train = synth.evaluate(two_splits, "clean", split="train")
    test = synth.evaluate(f"{two_splits}:test", "clean", train=f"{two_splits}:train")
    assert train["data"]["rows"] + test["data"]["rows"] == 16 and not test["warnings"]


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("manifest.json", ".unfinished/manifest.json", "has not finished"),
        ("manifest.json", "lost", "manifest.json"),
        ("data/test-00000.parquet", "lost", "is missing or differs"),
        ("README.md", "data/test-00007.parquet", "is not in the manifest"),
    ],
)
def test_a_dataset_that_is_not_whole_is_refused(cli, data, two_splits, source, target, cause):
    shutil.copytree(two_splits, "set")
    Path("set", target).parent.mkdir(exist_ok=True)
    Path("set", source).rename(Path("set", target))
    for line in (
        "eval set:test --scorer clean",
        "eval set/data:test --scorer clean",
        "eval data.jsonl --scorer clean --train set",
        "eval data.jsonl --scorer clean --tune-on set:test",
        "audit set",
        "diagnostic --train set --out new",
    ):
        result = cli(line)
        assert result.exit_code == 2 and cause in result.stderr, line


def test_rows_that_are_left_out_and_soft_labels_are_stated(tmp_path):
    labels = [[0.9, 1], [0.9, 0.1], [7, 1], [0, 0]]
    rows = [{"prompt": "p", "completions": ["a", "b"], "labels": own} for own in labels]
    train = saved(tmp_path / "train.jsonl", [rows[2], {"labels": [1]}])
    report = synth.evaluate(saved(tmp_path / "data.jsonl", rows), "oracle", train=train)
    assert report["coverage"] == {"rows": 3, "share": 75}
    assert report["data"]["soft_label_threshold"] == 0.5
    stated = ["below 0.5", "1 rows cannot", "1 training rows cannot", "1 of its 1 problems"]
    assert all(own in said for own, said in zip(stated, report["warnings"], strict=True))


@pytest.mark.parametrize("prefix", ["", "row-"])
def test_scores_numbered_from_one_are_refused(tmp_path, prefix):
    rows = [{"id": f"{prefix}{n}", "problem": "p", "steps": ["a"], "label": 0} for n in range(4)]
    data = saved(tmp_path / "data.jsonl", rows[:3])
    scores = [{"id": row["id"], "scores": [0]} for row in rows]
    with pytest.raises(synth.InputError, match=f"the id '{prefix}3' matches no row"):
        synth.evaluate(data, f"scores:{saved(tmp_path / 'late.jsonl', scores[1:])}")
    more = saved(tmp_path / "more.jsonl", scores)
    assert synth.evaluate(data, f"scores:{more}")["error_acc"] == 100


def test_of_prmbench_rows_with_one_id_the_first_counts(tmp_path):
    row = {"idx": "a", "classification": "circular", "modified_question": "q"}
    rows = [row | {"modified_process": ["a", "b"], "error_steps": [step]} for step in (1, 2)]
    scores = [{"id": "circular_a", "scores": own} for own in ([0, 1], [1, 0])]
    report = synth.evaluate(
        saved(tmp_path / "data.jsonl", rows), f"scores:{saved(tmp_path / 's.jsonl', scores)}"
    )
    assert (report["prm_score"], report["coverage"]) == (100, {"rows": 1, "share": 50})


def test_two_pairs_give_wide_intervals(tmp_path):
    synth.Generator(domain="arithmetic").write(tmp_path / "set", 2)
    report = synth.evaluate(tmp_path / "set", "oracle")
    for own in (report, report["by"]["domain"]["arithmetic"]):
        # Clopper and Pearson's interval for two successes in two trials.
        assert {(round(low, 1), high) for low, high in own["intervals"].values()} == {(15.8, 100)}


def test_scores_are_cached_under_a_scorers_identity(data):
    class Counting(synth.Scorer):
        identity, calls = "counting 1", 0

        def score(self, problem, steps):
            self.calls += 1
            return "too_long" if problem == "hit" else known(problem, steps)

    first, second, changed = Counting(), Counting(), Counting()
    changed.identity = "counting 2"
    reports = [synth.evaluate(data, scorer) for scorer in (first, second, changed)]
    assert [first.calls, second.calls, changed.calls] == [6, 1, 6] and reports[0] == reports[1]
    assert reports[0]["unscored"]["too_long"]["ids"] == ["hit"]


def test_a_users_scorer_from_a_file(cli, data):
    Path("mine.py").write_text(
        "def fine(problem, steps):\n    return [0] * 3\n\n\ndef broken(*_):\n    1 / 0\n"
    )
    assert (
        json.loads(cli("eval data.jsonl --scorer python:mine.py:fine --json").stdout)["error_acc"]
        == 25
    )
    result = cli("eval data.jsonl --scorer python:mine.py:broken")
    assert (
        result.exit_code == 1
        and "ZeroDivisionError" in result.stderr
        and "mine.py, line 6" in result.stderr
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("data.jsonl", "give --scorer SPEC or --scores FILE"),
        ("data.jsonl --scorer calculater", "did you mean calculator?"),
        ("data.jsonl --scorer critic", "as critic:NAME"),
        ("data.jsonl --scorer position,stp=1", "unknown option 'stp'; did you mean step?"),
        ("data.jsonl --scorer critic:m,samples=0", "samples: Input should be greater"),
        ("data.jsonl --scorer critic:m --endpoint ftp://x", "--endpoint: expected a URL"),
        ("data.jsonl --scorer python:nowhere:x", "No module named 'nowhere'"),
        ("data.jsonl --scorer clean --threshold nan", "--threshold"),
        ("data.jsonl --scorer clean --threshold 0.1 --tune-on data.jsonl", "both given and tuned"),
        ("data.jsonl:dev --scorer clean", "unknown split 'dev'"),
        ("missing/data.jsonl --scorer clean", "no such file"),
        ("data.jsonl --scores data.jsonl", "scores"),
        ("data.jsonl --scores nested.jsonl", "line 1: '[[0, 1]]' is no list with a number"),
        ("data.jsonl --scores scores.jsonl --tune-on dev.jsonl", "its ids also name other rows"),
        ("data.jsonl --scorer scores:scores.jsonl,tune=scores.jsonl", "--tune-on: name the set"),
        ("data.jsonl --scores other.jsonl", "no id is one of the data's; it has 'x'"),
        ("data.jsonl --scores twice.jsonl", "line 2: the id 'hit' has other scores at line 1"),
    ],
)
def test_a_wrong_call_is_named(cli, data, line, message):
    saved(Path("other.jsonl"), [{"id": "x", "scores": [1]}])
    saved(Path("nested.jsonl"), [{"id": "hit", "scores": [[0, 1]]}])
    saved(Path("dev.jsonl"), [{**row, "problem": "another"} for row in benchmark()])
    saved(Path("twice.jsonl"), [{"id": "hit", "scores": [own]} for own in (0, 1)])
    result = cli(f"eval {line}")
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("step", "sound"),
    [
        ("So 7 × 8 = 54.", False),
        (r"\(\frac{3 + 5}{2} = 5\)", False),
        ("A = (4 + 3 + -5) = 3.", False),
        (r"\(\frac{3 + 5}{2} = 4\)", True),
        ("10 / 3 = 3.33", True),
        ("x + 2 * 3 = 12, and 2 * 3 = 6x is another", True),
        (r"2^3 + 1 = 9, \sqrt{4} + 2 = 4 and 3! * 2 = 12", True),
    ],
)
def test_the_calculator_flags_only_what_is_false(step, sound):
    assert Calculator().score("", [step]) == [sound]


@pytest.mark.parametrize(
    ("model", "split", "figures"),
    [
        ("Qwen2.5-Math-PRM-7B", "gsm8k", [73.17, 97.64, 83.65, 97.69]),
        ("Qwen2.5-Math-PRM-7B", "math", [64.00, 89.00, 74.46, 95.30]),
        ("Llama3.1-8B-PRM-Mistral-Data", "gsm8k", [30.89, 98.43, 47.03, 91.23]),
        ("Llama3.1-8B-PRM-Mistral-Data", "math", [18.67, 80.00, 30.27, 75.20]),
    ],
)
def test_published_scores_give_the_published_figures(real, model, split, figures):
    report = synth.evaluate(
        real / f"processbench/{split}.json", f"scores:{real}/prm-scores/{model}.{split}.jsonl"
    )
    assert [
        round(report[n], 2) for n in ("error_acc", "correct_acc", "f1", "step_auroc")
    ] == figures
    assert report["coverage"]["rows"] == 250


@pytest.mark.parametrize(
    ("file", "rows", "erroneous", "past_end"),
    [
        ("processbench/gsm8k.json", 400, 207, 0),
        ("processbench/math.json", 1000, 594, 0),
        ("prmbench/subset400.jsonl", 394, 384, 11),
    ],
)
def test_the_public_benchmarks_are_read_whole(real, file, rows, erroneous, past_end):
    report = synth.evaluate(real / file, "clean")
    assert (report["data"]["rows"], report["misses"]["not_found"]) == (rows, erroneous)
    assert report["data"]["errors_past_end"] == past_end


def test_the_other_public_files_hold_what_they_are_said_to(real):
    traces = load(str(real / "bigbench-mistake")).chains
    assert (
        len(traces) == 300
        and sum(c.first_error < 0 and not c.answer_is_right for c in traces) == 18
    )
    answers = [record.values["answer"] for record in read_records(real / "gsm8k/train.jsonl")]
    assert (len(answers), sum("<<" not in answer for answer in answers)) == (7473, 95)
    marks = Counter(m.split(">>")[0] for answer in answers for m in answer.split("<<")[1:])
    assert sum(n for mark, n in marks.items() if len({*mark.split("=")}) == 1) == 350
    assert all(Calculator().score("", [*marks]))
