"""The reader of step-labelled files."""

import csv
import json
import os
from pathlib import Path

import pytest

from synth.core.errors import InputError
from synth.io.tables.labelled import LabelledChain, SkippedRow, read_labelled

STEPS = ["One.", "Two,\nit's \\frac12.", "Three."]
TRL = {"prompt": "P", "completions": STEPS, "labels": [True, False, False]}
PROCESSBENCH = {"problem": "P", "steps": STEPS, "label": 1, "final_answer_correct": True}
BIGBENCH = {"input": "P", "steps": STEPS, "mistake_index": 1, "answer": "4", "target": "4"}
PRMBENCH = {
    "original_question": "O",
    "modified_question": "P",
    "question": "not the one that models see",
    "original_process": ["One.", "Two."],
    "modified_process": STEPS,
    "error_steps": [2, 9],
    "idx": "p1",
    "classification": "circular",
}
PRM800K = {
    "question": {"problem": "P", "pre_generated_steps": STEPS},
    "label": {
        "steps": [
            {"completions": [{"text": STEPS[0], "rating": 1}], "chosen_completion": 0},
            {"completions": [{"text": STEPS[1], "rating": "-1"}], "chosen_completion": None},
        ]
    },
}


@pytest.fixture
def read(tmp_path):
    def read(*rows):
        path = tmp_path / "rows.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return list(read_labelled(path))

    return read


@pytest.mark.parametrize(
    ("row", "labels", "answer_is_right"),
    [
        (TRL, (True, False, False), None),
        (TRL | {"labels": [1, 0, -100]}, (True, False, None), None),
        (PROCESSBENCH, (True, False, None), True),
        (PROCESSBENCH | {"label": 1.0}, (True, False, None), True),
        (BIGBENCH, (True, False, None), True),
        (BIGBENCH | {"answer": -4.0, "target": -4}, (True, False, None), True),
        (PRMBENCH, (True, False, True), None),
        (PRM800K, (True, False, None), None),
    ],
)
def test_each_format_as_json_and_as_csv(read, tmp_path, row, labels, answer_is_right):
    (chain,) = read(row)
    assert (chain.problem, chain.steps, chain.first_error) == ("P", tuple(STEPS), 1)
    assert (chain.labels, chain.answer_is_right) == (labels, answer_is_right)
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[name.replace("_", " ").title() for name in row], row.values()])
    assert list(read_labelled(tmp_path / "rows.csv")) == [chain]


def test_each_format_has_its_own_way_to_say_no_error(read):
    chains = read(
        TRL | {"labels": [True] * 3},
        PROCESSBENCH | {"label": -1},
        BIGBENCH | {"mistake_index": None},
        PRMBENCH | {"error_steps": [], "classification": "multi_solutions"},
    )
    assert [(chain.first_error, chain.labels) for chain in chains] == [(-1, (True,) * 3)] * 4


def test_prmbench_ids_and_originals(read):
    one, other = read(PRMBENCH, PRMBENCH | {"classification": "deception"})
    assert (one.id, other.id) == ("circular_p1", "deception_p1")
    assert (one.problem_key, one.original_steps) == ("O", ("One.", "Two."))


def test_lists_that_numpy_wrote_keep_their_items_apart(read):
    (chain,) = read(TRL | {"completions": "['a' \"b's\"\n 'c']", "labels": "[ True False False]"})
    assert (chain.steps, chain.first_error) == (("a", "b's", "c"), 1)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (TRL | {"labels": [True]}, "1 labels for 3 steps"),
        (TRL | {"labels": [1, 0, 2]}, "labels: '2' is neither true nor false"),
        (TRL | {"labels": [-100] * 3}, "no step is labelled"),
        (TRL | {"first_error": 2}, "labels contradict"),
        (TRL | {"completions": "One. Two."}, "completions: 'One. Two.' is not a list"),
        (TRL | {"completions": [], "labels": []}, "has 0 steps"),
        (TRL | {"completions": ["a", None, "c"]}, "not text"),
        (PROCESSBENCH | {"label": 3}, "label: 3 is not a 0-based step"),
        (PROCESSBENCH | {"label": None}, "label: is empty"),
        (PROCESSBENCH | {"label": 1.5}, "not a whole number"),
        (PROCESSBENCH | {"label": True}, "not a whole number"),
        (PRMBENCH | {"error_steps": [0, 1]}, "counts steps from 1"),
    ],
)
def test_a_bad_row_is_skipped_with_its_line_and_cause(read, row, reason):
    before, good, after = read(row, TRL, row)
    assert isinstance(good, LabelledChain)
    assert (before.line, after.line) == (1, 3)
    assert reason in before.reason


@pytest.mark.parametrize(
    ("given", "first_errors", "note"),
    [
        ([[1, 1, 1], [1, -1, -1]], [-1, 1], None),
        ([[1, 0, 1], [0, 0, 0], [0, 1, -1]], [-1, -1, 2], "0 is taken as neutral"),
        ([[1, 0, 1], [1, 0, -100.0]], [1, 1], None),
        ([[0.875, 0.5, 1], [1, 0.125, 0], [0.0, 0.0, 0.0]], [-1, 1, 0], "below 0.5"),
        (["[ 1. -1. -1.]", ["+", "-", "-"]], [1, 1], None),
    ],
)
def test_a_label_is_read_by_the_scale_of_its_whole_file(read, given, first_errors, note):
    chains = read(*(TRL | {"labels": labels} for labels in given))
    assert [chain.first_error for chain in chains] == first_errors
    assert note in chains[0].note if note else not chains[0].note


def test_soft_labels_beside_minus_one_are_ambiguous(read):
    with pytest.raises(InputError, match=r"line 2: has the soft label 0\.2, and labels below 0"):
        read(TRL | {"labels": [1, 0, -1]}, TRL | {"labels": [1, 0.2, 1]})


def test_a_chat_gives_the_users_text(read):
    chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "P"}]
    replies = [{"role": "assistant", "content": step} for step in STEPS]
    *chains, silent = read(
        TRL | {"prompt": chat},
        TRL | {"prompt": chat, "completions": replies},
        PROCESSBENCH | {"problem": chat},
        TRL | {"prompt": chat[:1]},
    )
    assert {(chain.problem, chain.steps) for chain in chains} == {("P", tuple(STEPS))}
    assert "the user says nothing" in silent.reason


def prm800k(ending, *steps, written=None):
    steps = [
        {
            "completions": [{"text": text, "rating": rating} for text, rating in offered.items()],
            "chosen_completion": chosen,
            "human_completion": human and {"text": human, "rating": None},
        }
        for offered, chosen, human in steps
    ]
    question = {"problem": "P", "pre_generated_steps": written}
    return {"question": question, "label": {"steps": steps, "finish_reason": ending}}


def test_prm800k_gives_the_solution_that_was_followed(read):
    start, fork = ({"a": 0}, 0, None), ({"x": 1, "y": -1, "b": -1}, None, None)
    mended, went_on, stopped, *left_out = read(
        prm800k("solution", ({"x": -1, "a": 1}, 1, None), ({"x": -1}, None, "b")),
        prm800k("found_error", start, fork, written=["a", "b", "c"]),
        prm800k("found_error", start, fork),
        prm800k("give_up", start, ({}, None, None)),
        prm800k("bad_problem", start),
        prm800k("found_error", start),
        prm800k("solution", ({"a": None}, 0, None), start),
        prm800k("solution", ({"a": 1}, 3, None)),
    )
    assert (mended.problem, mended.steps, mended.labels) == ("P", ("a", "b"), (True, True))
    assert (went_on.steps, went_on.labels) == (("a", "b", "c"), (True, False, None))
    assert (stopped.steps, stopped.labels) == (("a", "y"), (True, False))
    causes = ["give_up", "bad_problem", "no step that was taken", "no rating", "not laid out"]
    assert all(cause in row.reason for cause, row in zip(causes, left_out, strict=True))


def test_math_shepherd_tells_its_signs_from_those_in_the_text(read):
    text = "Is 3 - 1 + 2 even? Step 1: 3 -\n1 = 2 {}\nStep 2: 2 + 2 = 5.{}\nStep 3: No +"
    row = {"input": text.format("ки", "ки"), "label": text.format("+", "-")}
    chain, cut = read(row, row | {"label": row["label"][:-8]})
    assert (chain.problem, chain.labels) == ("Is 3 - 1 + 2 even?", (True, False, None))
    assert chain.steps == ("3 -\n1 = 2", "2 + 2 = 5.", "No +")
    assert "is not the input with + or -" in cut.reason


def test_other_files_and_folders_are_refused(read, tmp_path):
    with pytest.raises(InputError, match=r"line 1: .*columns question, answer, .*ProcessBench"):
        read({"question": "q", "answer": "a"})
    (tmp_path / "rows.jsonl").unlink()
    with pytest.raises(InputError, match="not a dataset folder"):
        list(read_labelled(tmp_path))


@pytest.mark.skipif("SYNTH_REAL_DATA" not in os.environ, reason="needs SYNTH_REAL_DATA")
@pytest.mark.parametrize(
    ("name", "total", "wrong"),
    [
        ("processbench/gsm8k.json", 400, 207),
        ("processbench/math.json", 1000, 594),
        ("prmbench/subset400.jsonl", 394, 384),
        ("samples/math-shepherd.jsonl", 7, 7),
        ("bigbench-mistake/multistep_arithmetic.jsonl", 300, 238),
    ],
)
def test_real_files(name, total, wrong):
    chains = list(read_labelled(Path(os.environ["SYNTH_REAL_DATA"]) / name))
    assert not [row for row in chains if isinstance(row, SkippedRow)]
    assert len({chain.id for chain in chains}) == total
    assert sum(chain.first_error >= 0 for chain in chains) == wrong
