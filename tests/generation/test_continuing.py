"""`--from` with `--model`, on the stand-in server."""

import json
import re
from copy import deepcopy
from pathlib import Path
from threading import Barrier

import pytest
from folders import contents, manifest, rows
from stand_in import StandIn, says
from waiting import PATIENCE

import synth
from synth.datasets.exporting.critique_formats import CRITIQUE_FORMATS
from synth.datasets.exporting.formats import FORMATS
from synth.io.tables.labelled import read_labelled
from synth.verifiers.formal import Rejected
from synth.verifiers.rows import check_rows

PROBLEM = "Ivo packs 16 crates of 47 jars. He breaks 29 jars. How many whole jars has he?"
OPENING = "There are \\(n = 16\\) crates.\n\nHe packs \\(16 \\times 47 = 752\\) jars.\n\n"
WHOLE = OPENING + "He has \\(752 - 29 = \\boxed{723}\\) jars."
STUCK = OPENING + "As \\(f(752) \\to \\aleph\\) is enough, he has \\(\\boxed{723}\\) jars."
OPTIONS = {"error_step": 1, "error_type": "swapped_digits"}


def packed(body):
    return int(re.search(r"47 = (\d+)", body["messages"][0]["content"])[1])


def going_on(body, opening=""):
    left = packed(body) - 29
    return says(f"{opening}Quite so: {packed(body)} - 29 = {left}.\n\nThe answer is {left}.")


def source_in(folder, solutions, names=("Ivo",)):
    table = [
        {"problem": PROBLEM.replace("Ivo", name), "response": own, "gold": 723}
        for name in names
        for own in solutions
    ]
    (path := folder / "in.json").write_text(json.dumps(table))
    return path


def generator(folder, server, solutions=(STUCK,), names=("Ivo",)):
    source = source_in(folder, solutions, names)
    model = {"model": "m", "endpoint": server.url, "cache": folder / "cache"}
    return synth.Generator(source=source, **model, **OPTIONS)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("continued")
    with StandIn(going_on) as server:
        generator(folder, server, (WHOLE, STUCK)).write(folder / "data")
    return folder / "data", server.bodies


def test_both_chains_are_continued_alike_and_get_no_label(made):
    data, bodies = made
    whole, _, right, wrong = rows(data)
    assert whole["labels"] == [True] * 3
    assert (right["labels"], right["first_error"]) == ([True, True, None, None], None)
    assert (wrong["labels"], wrong["first_error"]) == ([True, False, None, None], 1)
    assert right["answer"] == wrong["gold_answer"] == "723" != wrong["answer"]
    for row in (right, wrong):
        assert row["complete"] and row["completions"][3] == f"The answer is {row['answer']}."
        assert row["step_status"][2:] == ["unlabelled"] * 2
        assert row["step_evidence"][2:] == ["none"] * 2
    one, other = (json.dumps(own).replace(str(packed(own)), "N") for own in bodies)
    assert one == other and not re.search("wrong|error|mistake|correct", one)


def test_verify_passes_them_and_refuses_any_claim_of_the_models_steps(made):
    pair = rows(made[0])[2:]
    assert not synth.verify(made[0]).failures
    lies = [
        (0, "labels", 2, True),
        (1, "labels", 3, False),
        (1, "labels", 1, True),
        (1, "step_evidence", 2, "proof"),
        (0, "step_evidence", 3, "reference"),
        (1, "step_status", 2, "propagated"),
        (1, "completions", 1, pair[0]["completions"][1]),
        (0, "first_error", None, -1),
        (1, "first_error", None, None),
        (1, "answer", None, "723"),
    ]
    for side, column, step, value in lies:
        changed = deepcopy(pair)
        if step is None:
            changed[side][column] = value
        else:
            changed[side][column][step] = value
        with pytest.raises(Rejected):
            check_rows(*changed)


def test_no_export_or_reader_labels_the_models_steps(made, tmp_path):
    data = made[0]
    for format in (*FORMATS, *CRITIQUE_FORMATS):
        report = synth.export(data, out := tmp_path / f"{format}.jsonl", format=format)
        assert "Quite so" not in out.read_text() and report["unlabelled_steps"] == 4
    synth.export(data, out := tmp_path / "masked.jsonl", format="trl", after_error="mask")
    labels = [json.loads(line)["labels"] for line in out.read_text().splitlines()[2:]]
    assert labels == [[1, 1, -100, -100], [1, 0, -100, -100]]
    assert [own.labels for own in read_labelled(data)][2:] == [(True, True), (True, False)]
    synth.report(data, tmp_path / "report.html", audit=False)
    assert (tmp_path / "report.html").read_text().count("by a model, no label") == 2


@pytest.mark.parametrize(
    ("respond", "reason"),
    [
        (lambda body: says("Quite so. The answer is 5.", "length"), "truncated"),
        (lambda body: says("Some are broken, so we subtract 29."), "no_final_answer"),
        (lambda body: going_on(body, "He began with 752 jars.\n\n"), "old_value"),
        (lambda body: going_on(body, "Wait, that is a mistake.\n\n"), "doubted"),
        (lambda body: going_on(body, body["messages"][0]["content"][-230:]), "echo"),
        (lambda body: says("The answer is 723."), "same_answer"),
    ],
)
def test_a_reply_that_cannot_be_used_leaves_the_pair_cut(cli, respond, reason):
    source_in(Path(), [STUCK])
    flags = "--error-step 1 --error-type swapped_digits --workers 1 --out out"
    with StandIn(respond) as server:
        result = cli(f"generate --from in.json --model m --endpoint {server.url} {flags}")
    assert manifest("out")["redraws"] == {reason: 1} and f"1  {reason}" in result.stdout
    assert [(len(own["labels"]), own["complete"]) for own in rows("out")] == [(2, False)] * 2


def test_given_steps_that_the_model_copies_are_not_kept_twice(tmp_path):
    with StandIn(lambda body: going_on(body, OPENING.replace("752", str(packed(body))))) as server:
        assert len(generator(tmp_path, server)[0].corrupted.completions) == 4


def test_a_run_asks_only_for_what_it_lacks(tmp_path):
    with StandIn(going_on) as server:
        own = generator(tmp_path, server, ("", STUCK), ("Al", "Bo", "Ed"))
        assert own.write(tmp_path / "out", dry_run=True)["estimate"]["requests"] == 6
        own.write(tmp_path / "out", 2, shard_size=2)
        assert len(server.bodies) == 4
        for out in ("out", "whole"):
            own.write(tmp_path / out, shard_size=2)
        assert [*own.to_dataset()["answer"]] == [row["answer"] for row in rows(tmp_path / "out")]
        assert len(server.bodies) == 6
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_the_server_is_asked_beyond_the_end_of_a_batch(tmp_path):
    both_batches = Barrier(4, timeout=PATIENCE)

    def respond(body):
        both_batches.wait()
        return going_on(body)

    with StandIn(respond) as server:
        own = generator(tmp_path, server, (STUCK, *[""] * 24), ("Al", "Bo"))
        assert own.write(tmp_path / "out")["pairs"] == 2
    assert not both_batches.broken and len(server.bodies) == 4


def test_the_summary_and_the_card_count_how_pairs_end(cli):
    source_in(Path(), [WHOLE, STUCK])
    flags = "--error-step 1 --error-type swapped_digits --workers 1"
    result = cli(f"generate --from in.json --out cut {flags}")
    assert "1 pairs reach the answer; 1 end early" in result.stdout
    assert "That is so in 1 of the pairs" in Path("cut/README.md").read_text()
    with StandIn(going_on) as server:
        cli(f"generate --from in.json --out out --model m --endpoint {server.url} {flags}")
    assert manifest("out")["counts"]["ending"] == {"continued": 1, "recomputed": 1}
