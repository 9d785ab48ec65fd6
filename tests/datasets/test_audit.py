"""The audit on made-up pairs, clean or with one planted leak."""

import json
import os
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

import synth
from synth.cli import main
from synth.cli.audit import command
from synth.core.chains import Chain, Pair
from synth.core.errors import InputError
from synth.datasets.auditing import audit
from synth.datasets.auditing.report import Estimate, Findings, ProbeResult
from synth.datasets.auditing.statistics import auc_estimate
from synth.datasets.auditing.verdict import objections, worst

OPENERS = ["So", "Next", "Then", "Now", "Thus"]
GOODS = ["pens", "cups", "hats", "figs", "maps", "keys"]


def sentence(rng):
    a, b, result = (rng.randint(2, 99) for _ in range(3))
    return f"{rng.choice(OPENERS)} {a} {rng.choice('+-*')} {b} = {result} {rng.choice(GOODS)}."


def make_pair(index, leak=None, seed=0, **columns):
    """Both chains are drawn alike, so only `leak` tells them apart."""
    rng = random.Random(f"{seed} {index}")
    steps = [sentence(rng) for _ in range(rng.randint(3, 6))]
    error = 1 if leak == "position" else rng.randrange(len(steps))
    wrong = steps[:error] + [sentence(rng) for _ in steps[error:]]
    error_type = rng.choice(["slip", "swap"])
    if leak == "length":
        wrong[error] += " " + "".join(rng.choices("abcdefgh", k=20))  # no word that recurs
    if leak == "wording" and error_type == "swap":
        wrong[error] = "Well " + wrong[error].split(" ", 1)[1]  # as long as the other openers
    fields = {
        "id": f"{index}a",
        "pair_id": str(index),
        "domain": "sums",
        "prompt": f"Problem {index}",
        "completions": steps,
        "labels": [True] * len(steps),
        "first_error": -1,
        "answer": steps[-1].split()[5],
        "gold_answer": steps[-1].split()[5],
        "verbalizer": "template",
        "problem_key": f"key {index}",
    }
    correct = Chain(**{**dict.fromkeys(Chain.__dataclass_fields__), **fields, **columns})
    corrupted = replace(
        correct,
        id=f"{index}b",
        completions=wrong,
        labels=[step < error for step in range(len(wrong))],
        first_error=error,
        error_type=error_type,
        answer=wrong[-1].split()[5],
    )
    return Pair(correct, corrupted)


def make_pairs(count, leak=None, start=0, **columns):
    return [make_pair(index, leak, **columns) for index in range(start, start + count)]


def rows(pairs):
    return [vars(chain) for pair in pairs for chain in (pair.correct, pair.corrupted)]


def write_folder(folder, **splits):
    (folder / "data").mkdir()
    for name, pairs in splits.items():
        pq.write_table(pa.Table.from_pylist(rows(pairs)), folder / f"data/{name}-00000.parquet")
    return folder


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def leaks(findings, task):
    return [leak.feature for leak in findings.leaks if leak.task == task]


def test_clean_data_passes_though_the_problem_gives_the_label_away():
    pairs = [
        Pair(pair.correct, replace(pair.corrupted, prompt=pair.corrupted.prompt + " is wrong"))
        for pair in make_pairs(1200)
    ]
    report = audit(pairs)
    domain = report.domains["sums"]
    assert (report.verdict, report.reasons) == ("pass", [])
    assert domain.overall.chance == pytest.approx(
        np.mean([100 / len(pair.correct.completions) for pair in pairs])
    )
    assert [found.leaks for found in (domain.overall, *domain.error_types.values())] == [[]] * 3


def test_a_length_leak_is_caught():
    report = audit(make_pairs(150, "length"))
    found = report.domains["sums"].overall
    assert report.verdict == "fail"
    assert found.probes["surface"].auc.low > 0.9
    assert found.probes["surface"].top1.low > 90
    assert found.probes["longest_step"].top1.value == 100
    assert leaks(found, "chain")[0] == leaks(found, "step")[0] == "tokens"


def test_a_position_leak_is_caught():
    report = audit(make_pairs(150, "position"))
    domain = report.domains["sums"]
    assert report.verdict == "fail"
    assert all("finds the first error" in reason for reason in report.reasons)
    assert domain.overall.probes["position"].top1.value == 100
    assert domain.overall.probes["surface"].top1.low > 90
    assert leaks(domain.overall, "step")[0] == "position: step 1"
    assert domain.balance.error_steps == {1: 150}


def test_a_wording_leak_is_caught_and_traced_to_its_error_type():
    report = audit(make_pairs(200, "wording"))
    domain = report.domains["sums"]
    assert report.verdict == "fail"
    assert leaks(domain.overall, "chain") == leaks(domain.overall, "step") == ['"well"']
    assert domain.error_types["swap"].probes["wording"].auc.low > 0.9
    assert domain.error_types["swap"].probes["wording"].top1.low > 90
    assert domain.error_types["slip"].probes["wording"].auc.low < 0.5
    assert domain.error_types["slip"].leaks == []


def test_repeated_problems_cannot_be_memorised():
    pairs = [
        Pair(*(replace(c, pair_id=f"{c.pair_id} {n}", prompt=f"{c.id} {n}") for c in (a, b)))
        for a, b in ((pair.correct, pair.corrupted) for pair in make_pairs(40))
        for n in range(5)
    ]
    report = audit(pairs)
    assert report.verdict == "inconclusive"
    assert report.domains["sums"].overall.probes["wording"].auc.value < 0.65
    assert (report.duplicates.by_problem_key, report.duplicates.by_problem_text) == (160, 0)


def test_mirrors_do_not_push_the_auc_below_chance():
    pairs = make_pairs(100)
    for pair, mirror in zip(pairs[:], make_pairs(100, start=100), strict=True):
        right, wrong = pair.correct, pair.corrupted
        pairs.append(
            Pair(
                replace(mirror.correct, completions=wrong.completions, labels=right.labels),
                replace(mirror.corrupted, completions=right.completions, labels=wrong.labels),
            )
        )
    probes = audit(pairs).domains["sums"].overall.probes
    assert [probes[name].auc.value for name in ("wording", "surface")] == [0.5, 0.5]


def test_counts_cover_every_row_while_probes_see_a_sample(tmp_path):
    train = make_pairs(60) + make_pairs(5, start=60, verbalizer="source")
    renamed = make_pair(100, problem_key="key 3")
    folder = write_folder(tmp_path, train=train, test=[renamed, make_pair(7)], dev=[make_pair(101)])
    report = audit(folder, max_pairs=25)
    sums, source = report.domains["sums"], report.domains["sums/source"]
    assert (sums.overall.corrupted, sums.overall.correct, sums.balance.corrupted) == (25, 25, 63)
    assert [(d.max_auc, d.max_lift) for d in (sums, source)] == [(0.56, 8), (0.6, 12)]
    assert report.splits == {"dev": 2, "test": 4, "train": 130}
    assert report.duplicates.by_chain_text == 2
    assert [(o.splits, o.by_problem_key, o.by_problem_text) for o in report.overlaps] == [
        (("test", "train"), 2, 1)
    ]
    assert report.verdict == "fail"


def test_balance_and_variety():
    pairs = [
        Pair(
            *(
                replace(chain, completions=[f"Add {n}."] * 3, labels=labels, answer=answer)
                for chain, labels, answer in (
                    (pair.correct, [True] * 3, "yes"),
                    (pair.corrupted, [n > 0, n > 0, False], "no" if n else "yes"),
                )
            )
        )
        for n, pair in enumerate(make_pairs(4, gold_answer="yes"))
    ]
    domain = audit(pairs).domains["sums"]
    assert domain.balance.correct_answers == {"yes": 4, "no": 0}
    assert domain.balance.corrupted_answers == {"yes": 1, "no": 3}
    assert domain.balance.corrupted_with_right_answer == 25
    assert domain.balance.error_places == {
        "first": 25,
        "early": 0,
        "middle": 0,
        "late": 0,
        "last": 75,
    }
    assert domain.variety.commonest_pattern == "add # ."
    assert (domain.variety.steps, domain.variety.commonest_pattern_share) == (12, 100)


def test_the_report_does_not_depend_on_row_order_or_container(tmp_path):
    pairs = make_pairs(40)
    shuffled = random.Random(0).sample(rows(pairs), 80)
    from_file = audit(write_lines(tmp_path / "rows.jsonl", shuffled), max_pairs=30)
    assert from_file.domains["sums"].overall == audit(pairs, max_pairs=30).domains["sums"].overall


def test_a_file_without_correct_chains_still_has_its_steps_probed(tmp_path):
    corrupted = rows(make_pairs(60, "length"))[1::2]
    report = audit(write_lines(tmp_path / "wrong.jsonl", corrupted))
    assert report.verdict == "fail"
    assert report.domains["sums"].overall.probes["surface"].auc is None


@pytest.mark.parametrize(
    ("auc", "error", "problems", "verdict"),
    [
        (0.52, 0.005, 5000, "pass"),
        (0.52, 0.005, 300, "inconclusive"),  # too few to learn from
        (0.555, 0.005, 5000, "inconclusive"),  # the interval crosses the limit
        (0.565, 0.005, 5000, "fail"),
        (0.60, 0.05, 100, "inconclusive"),  # noise explains it
        (0.80, 0.05, 100, "fail"),
        (0.40, 0.005, 5000, "inconclusive"),
    ],
)
def test_verdicts(auc, error, problems, verdict):
    result = ProbeResult(True, auc=Estimate(auc, auc - 2 * error, auc + 2 * error, error))
    bystander = ProbeResult(False, auc=Estimate(1, 1, 1, 0))
    findings = Findings(problems, problems, 20, {"wording": result, "answer": bystander}, [])
    assert worst(found for found, _ in objections(findings, problems, 0.56, 8)) == verdict


def test_auc_matches_scikit_learn_and_copies_do_not_narrow_its_interval():
    rng = np.random.default_rng(0)
    labels = rng.random(200) < 0.4
    scores, groups = (labels + rng.normal(size=200)).round(), np.arange(200)
    once = auc_estimate(scores, labels, groups, rng)
    copied = auc_estimate(*(np.tile(array, 9) for array in (scores, labels, groups)), rng)
    assert once.value == pytest.approx(roc_auc_score(labels, scores))
    assert copied.error == pytest.approx(once.error, rel=0.2)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ([], {}, "no chains"),
        ([{"prompt": "p"}], {}, "rows.jsonl, line 1: no row can be read"),
        (iter([{"prompt": "p"}]), {}, "must hold pairs, but has a dict"),
        ([], {"max_auc": 56}, "max_auc"),
        ([], {"max_lift": float("nan")}, "max_lift"),
        ([], {"max_pairs": 0}, "max_pairs"),
    ],
)
def test_wrong_calls(data, options, cause):
    with pytest.raises(InputError, match=cause):
        audit(data, **options)


def test_command_prints_only_json_and_obeys_its_limits(tmp_path):
    folder = str(write_folder(tmp_path, train=make_pairs(60, "length")))
    failed = CliRunner().invoke(command, [folder, "--json"])
    assert (failed.exit_code, json.loads(failed.stdout)["verdict"]) == (1, "fail")
    assert "surface probe" in failed.stderr
    allowed = CliRunner().invoke(command, [folder, "--max-auc", "1", "--max-lift", "100"])
    assert allowed.exit_code == 0
    assert "Leaking feature" in allowed.stdout


def test_command_shows_users_text_as_it_is_and_lists_skipped_rows(tmp_path):
    records = [*rows(make_pairs(3, domain="[/red]\x1b⊕")), {"prompt": "no steps"}]
    path = str(write_lines(tmp_path / "a.jsonl", records))
    result = CliRunner(charset="cp1252", env={"COLUMNS": "300"}).invoke(main, ["audit", path])
    assert result.exit_code == 0
    for text in "[/red]??: inconclusive", "a.jsonl, line 7", "1 rows could not be read":
        assert text in result.stdout
    assert CliRunner().invoke(command, [path, "--strict"]).exit_code == 1


@pytest.mark.skipif("SYNTH_REAL_DATA" not in os.environ, reason="needs SYNTH_REAL_DATA")
def test_prmbench_gives_its_errors_away():
    report = audit(Path(os.environ["SYNTH_REAL_DATA"]) / "prmbench/subset400.jsonl")
    found = report.domains["all"].overall
    assert (report.verdict, found.corrupted, report.duplicates.by_chain_text) == ("fail", 384, 0)
    assert found.probes["longest_step"].top1.value > 2 * found.chance
    assert found.probes["wording"].twin_accuracy.low > 80


def test_a_lift_that_comes_of_the_chosen_position_is_put_down_to_it():
    report = synth.audit(synth.Generator(domain="arithmetic", steps=4, error_step="last")[:60])
    assert report.verdict == "fail" and "the step's place alone gives +75.0" in report.reasons[0]
