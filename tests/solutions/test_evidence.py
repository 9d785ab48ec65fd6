"""Which solutions of a file become correct chains, in each shape of file. Rows are invented."""

import csv
import json
from pathlib import Path

import pytest
from folders import contents, manifest, rows

import synth
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.solutions.formats import format_of

Q = "Ivo packs 6 crates of 14 jars and then breaks 9 jars. How many whole jars has he?"
RIGHT = "He packs 6 * 14 = 84 jars.\nHe has 84 - 9 = 75 jars.\n#### 75"
ALSO_RIGHT = "There are 14 * 6 = 84 jars.\nOf those, 84 - 9 = 75 are whole.\nThe answer is 75."
WRONG = "He packs 6 * 14 = 84 jars.\nHe has 84 + 9 = 93 jars.\n#### 93"
BOTH = [WRONG, RIGHT]
STEPS = ["We count.\n\nHe packs 6 * 14 = 84 jars.", "He has 84 - 9 = 75 jars.", "The answer is 75."]


def row(response, **columns):
    return {"question": Q, "response": response, **columns}


def split(column="steps", **columns):
    return {"problem": Q, column: STEPS, **columns}


def chat(reply):
    return [{"role": "user", "content": Q}, {"role": "assistant", "content": reply}]


def saved(path, table):
    if path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, table)))
    else:
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, [*{name: 0 for own in table for name in own}])
            writer.writeheader()
            writer.writerows(table)
    return path


def verdicts(path, **options):
    entries = format_of(path, Config(source=path, **options)).entries()
    contents = [entry.content for entry in entries]
    return " ".join(own.reason if isinstance(own, Redraw) else own.evidence for own in contents)


BY_GOLD, BY_MARK = "wrong_answer gold_answer", "marked_wrong mark"
FILES = [
    *[
        ([row(own, **{name: 75}) for own in BOTH], BY_GOLD)
        for name in ("Gold Answer", "answer", "label")
    ],
    ([row(BOTH, gold="$75.00 in all")], BY_GOLD),
    ([row(BOTH, reward_model={"ground_truth": "75"})], BY_GOLD),
    ([row(BOTH, extra_info={"answer": ALSO_RIGHT})], BY_GOLD),
    ([row(BOTH, solution=ALSO_RIGHT)], BY_GOLD),
    ([row(BOTH, reference_solution="He has 84 - 9 = 75 jars\n 75")], BY_GOLD),
    ([{"problem": Q, "solution": own, "answer": "75"} for own in BOTH], BY_GOLD),
    ([{"question": Q, "answer": own, "gold_answer": "75"} for own in BOTH], BY_GOLD),
    ([{"messages": chat(own), "gt": 75} for own in BOTH], BY_GOLD),
    ([{"prompt": chat("")[:1], "completion": chat(own)[1:], "gt": 75} for own in BOTH], BY_GOLD),
    ([row(WRONG, result=False), row(RIGHT, result=True)], BY_MARK),
    ([row(WRONG, verdict="Incorrect"), row(RIGHT, verdict="Correct")], BY_MARK),
    ([row(WRONG, is_wrong=1), row(RIGHT, is_wrong=0)], BY_MARK),
    ([row(WRONG, metrics={"acc": 0}), row(RIGHT, metrics={"acc": 1})], BY_MARK),
    ([row(BOTH, score=[False, True])], BY_MARK),
    ([row(BOTH, rewards=[-1, 1.0])], BY_MARK),
    ([row([{"text": WRONG, "correct": 0}, {"text": RIGHT, "correct": 1}])], BY_MARK),
    (
        [
            {
                "question": Q,
                "ground_truth": ALSO_RIGHT,
                "small": {"is_correct": False, "solution": WRONG},
                "large": {"is_correct": True, "solution": RIGHT},
            }
        ],
        "marked_wrong gold_answer",
    ),
    # Any evidence against a solution excludes it, wherever it stands.
    (
        [row(WRONG, gold=75, correct=True), row(RIGHT, gold=75, correct=False)],
        "wrong_answer marked_wrong",
    ),
    ([row(WRONG, gold=93), row(RIGHT, gold=75)], "wrong_answer wrong_answer"),
    ([row(RIGHT, correct=True), row(RIGHT, correct=False)], "marked_wrong marked_wrong"),
    ([row(WRONG, judge_correct=False), row(RIGHT, judge_correct=True)], "marked_wrong none"),
    # These say nothing for a solution.
    ([row(WRONG, correct=None), row(RIGHT, correct=True)], "no_evidence mark"),
    ([row(WRONG, gold="")], "no_evidence"),
    ([row(WRONG, answer=None)], "no_evidence"),
    ([row(BOTH, correct=True)], "no_evidence no_evidence"),
    ([row(BOTH, score=[1, 5])], "no_evidence no_evidence"),
    ([row(BOTH, score=[1.0, 0.9])], "no_evidence no_evidence"),
    ([row(BOTH, score=[True])], "unreadable"),
    # A model's own answer is no gold answer.
    ([row(WRONG, answer=93, pred=93)], "none"),
    ([row(WRONG, answer=93), row(RIGHT, answer=75)], "disputed disputed"),
    ([row(BOTH, answers=[93, 75])], "disputed disputed"),
    ([row([{"text": WRONG, "answer": 93}, {"text": RIGHT, "answer": 75}])], "disputed disputed"),
    ([row(WRONG, answer=93, gold=75), row(RIGHT, answer=75, gold=75)], BY_GOLD),
    ([row(WRONG, answer=93, correct=None), row(RIGHT, answer=75, correct=1)], "no_evidence mark"),
    ([{"messages": chat(WRONG), "solution": WRONG}], "none"),
    # Without evidence, solutions must agree.
    ([row(RIGHT, label="jars"), row(ALSO_RIGHT, label="jars")], "none none"),
    ([row(WRONG), row(RIGHT, question=f" {Q.upper()}\n")], "disputed disputed"),
    ([row(WRONG), row("He packs 84 jars.\nSo 75 are whole.")], "disputed no_final_answer"),
    ([row(BOTH, correct=[True, True])], "disputed disputed"),
    ([row([None, RIGHT])], "no_final_answer none"),
    # Solutions that are split already.
    ([split(label=-1, final_answer_correct=True)], "mark"),
    ([split(label=-1, final_answer_correct=False)], "marked_wrong"),
    *[([split(label=own, final_answer_correct=True)], "marked_wrong") for own in (0, 1, 2, 1.0)],
    ([split(label="1.0E+00")], "marked_wrong"),
    ([split(label=True)], "mark"),
    ([split(gold=75, mistake_index=None)], "gold_answer"),
    ([split(gold=75, mistake_index=1)], "marked_wrong"),
    ([split(gold=75, error_steps=[1])], "marked_wrong"),
    ([row(RIGHT, gold=75, first_error=1)], "marked_wrong"),
    ([row(RIGHT, first_error=-1)], "mark"),
    ([split(gold=75, step_labels=[1, -1, 1])], "marked_wrong"),
    ([split()], "none"),
    ([split("completions", labels=[True] * 3)], "mark"),
    ([split("completions", labels=[True, False, True], gold=75)], "marked_wrong"),
    ([split("completions", labels=[1, 1, -100])], "no_evidence"),
    ([split("completions", labels=[True, True, None])], "no_evidence"),
    ([{"prompt": Q, "completions": BOTH, "labels": [False, True]}], BY_MARK),
    ([{"prompt": Q, "completions": BOTH, "gold": 75}], BY_GOLD),
]


@pytest.mark.parametrize("name", ["in.jsonl", "in.csv"])
def test_a_solution_is_right_only_on_evidence(tmp_path, name):
    for table, wanted in FILES:
        assert verdicts(saved(tmp_path / name, table)) == wanted, table


@pytest.mark.parametrize(("references", "steps"), [({}, 3), ({"reference": RIGHT}, 1)])
def test_a_story_ships_only_as_far_as_its_reference_confirms_it(tmp_path, references, steps):
    lucky = "He packs 6 * 14 = 84 jars.\nHe has 84 + 9 = 93.\nSo 93 - 9 - 9 = 75 are left.\n#### 75"
    path = saved(tmp_path / "rows.jsonl", [row(lucky, gold=75, **references)])
    pairs = (next(iter(synth.Generator(source=path, seed=seed))) for seed in range(4))
    assert max(len(pair.correct.completions) for pair in pairs) == steps


def test_named_columns_replace_the_guesses(tmp_path):
    path = saved(tmp_path / "in.jsonl", [row(BOTH, key={"n": 75}, target="pupils")])
    assert verdicts(path, gold_column="key.n") == BY_GOLD
    with pytest.raises(synth.InputError, match=r"gold_column: .* has no column 'kye'"):
        verdicts(path, gold_column="kye")
    models = {"a": {"correct": False, "text": WRONG}, "b": {"correct": True, "text": RIGHT}}
    saved(path, [{"question": Q, **models}])
    for column, wanted in {"a": "marked_wrong", "a.text": "marked_wrong", "b.text": "mark"}.items():
        assert verdicts(path, answer_column=column) == wanted


@pytest.mark.parametrize("name", ["in.jsonl", "in.csv"])
def test_steps_that_are_split_stay_as_they_are(tmp_path, name):
    shapes = [
        (split(label=-1), {}),
        (split("Solution Steps", answer=RIGHT), {}),
        (split("completions", labels=[True] * 3), {}),
        (split("parts", labels=[True] * 3), {"answer_column": "parts"}),
        (split(response=" ".join(STEPS)), {}),
        (row([{"steps": STEPS, "label": -1}]), {}),
    ]
    for shape, options in shapes:
        (pair,) = synth.Generator(source=saved(tmp_path / name, [shape]), **options)
        assert pair.correct.completions == STEPS, shape


def test_a_solution_knows_its_row_and_place(tmp_path):
    path = saved(tmp_path / "in.jsonl", [row(RIGHT), row([RIGHT] * 2), row([RIGHT], id="x")])
    entries = format_of(path, Config(source=path)).entries()
    assert [own.content.solution.source_id for own in entries] == ["0", "1/0", "1/1", "x/0"]


def test_the_summary_manifest_and_card_say_what_the_evidence_is(cli):
    saved(Path("bare.jsonl"), [row(RIGHT)])
    assert "No evidence" in cli("generate --from bare.jsonl --out bare --workers 1").stdout
    assert manifest("bare")["evidence"] == "none"
    assert "gives no evidence" in Path("bare/README.md").read_text()
    saved(Path("in.jsonl"), [row(BOTH, key=75)])
    result = cli("generate --from in.jsonl --gold-column key --out out --workers 1")
    assert "gold answers in key" in result.stdout and rows("out")[0]["answer"] == "75"
    assert manifest("out")["skipped"] == {"wrong_answer": 1}
    assert "gold answers in key" in Path("out/README.md").read_text()


def test_a_run_goes_on_within_a_list_and_a_question_has_one_split(tmp_path):
    table = [
        row([WRONG, RIGHT, WRONG, ALSO_RIGHT], question=Q.replace("Ivo", name), gold=75)
        for name in ("Ivo", "Bo", "Al", "Ed", "Jo")
    ]
    generator = synth.Generator(source=saved(tmp_path / "in.jsonl", table), splits="train,test")
    generator.write(tmp_path / "out", 3, shard_size=3)
    for out in ("out", "whole"):
        assert generator.write(tmp_path / out, shard_size=3)["pairs"] == 10
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")
    train, test = ({*generator.to_dataset(split=own)["prompt"]} for own in ("train", "test"))
    assert train and test and train.isdisjoint(test)
