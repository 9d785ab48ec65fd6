import json
import re
import threading
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from folders import running
from stand_in import STALL, StandIn, says
from waiting import PATIENCE

import synth
from synth.cli import main
from synth.datasets.labelling import sources
from synth.verifiers.rows import check_rows

PROBLEM = "Ann walks to school, to the shop and home again. How far does she walk?"
SOUND = [f"Leg {name} comes next." for name in "abcdefgh"]
MISREAD = "She MISREADS the map."
FALSE_SUM = "The legs make 3 + 4 = 8 miles."


def solution(error=None, text=MISREAD, answer=None, **more):
    steps = [text if place == error else step for place, step in enumerate(SOUND)]
    answer = answer or (7 if error is None else 9)
    steps[-1] += f" The answer is {answer}."
    return {"problem": PROBLEM, "steps": steps, "gold_answer": "7", **more}


def able(body):
    """Loses the answer only after the misreading, and as a judge finds it."""
    prompt = body["messages"][-1]["content"]
    if "<paragraph_0>" not in prompt:
        return says(rf"So it is \boxed{{{9 if 'MISREADS' in prompt else 7}}}.")
    found = re.search(r"<paragraph_(\d+)>\nShe MISREADS", prompt)
    return says(rf"\boxed{{{found[1] if found else -1}}}")


def judging(verdict):
    return lambda body: says(verdict) if body["model"] == "judge" else able(body)


def rows_in(folder):
    return [
        row for path in sorted(folder.glob("data/*")) for row in pq.read_table(path).to_pylist()
    ]


@pytest.fixture
def run(tmp_path):
    def run(rows, respond=able, **options):
        source, out = tmp_path / "in.jsonl", tmp_path / f"out-{len([*tmp_path.iterdir()])}"
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        with StandIn(respond) as server:
            if {"model", "judge"} & options.keys():
                options |= {"endpoint": server.url, "cache": tmp_path / f"cache-{out.name}"}
            run.manifest, run.asked = synth.label(source, out, **options), server.bodies
        for row in (found := rows_in(out)):
            check_rows(row)
        return found

    return run


def test_a_refuted_step_is_not_the_first_error_until_those_before_it_have_evidence(run):
    (row,) = run([solution(2, FALSE_SUM, id="mine")])
    assert row["labels"] == [None, None, False, *[None] * 5]
    assert row["step_evidence"] == ["none", "none", "proof", *["none"] * 5]
    assert (row["first_error"], row["pair_id"], row["origin"]) == (None, None, "natural")
    assert (row["source_id"], row["completions"]) == ("mine", solution(2, FALSE_SUM)["steps"])


def test_a_right_answer_alone_gives_no_label(run):
    (row,) = run([solution()])
    assert (row["labels"], row["first_error"]) == ([None] * 8, None)


def test_the_search_finds_every_place_of_an_error_with_few_prefixes(run):
    rows = run([solution(place) for place in range(8)], model="policy", samples=3)
    assert [row["first_error"] for row in rows] == [*range(8)]
    for place, row in enumerate(rows):
        assert row["step_evidence"] == ["rollouts"] * (place + 1) + ["none"] * (7 - place)
        assert len(json.loads(row["trace"])["rollouts"]) == 4
    assert run.manifest["calls"] == {"rollouts": 96, "rollouts_saved_by_the_search": 96}


def test_steps_that_a_proof_settles_cost_no_rollout(run):
    (row,) = run([solution(3, FALSE_SUM)], model="policy", samples=2)
    assert (row["first_error"], row["step_evidence"][:4]) == (3, ["rollouts"] * 3 + ["proof"])
    assert len(run.asked) == 2
    assert not any(FALSE_SUM in body["messages"][0]["content"] for body in run.asked)
    run([solution(0, FALSE_SUM)], model="policy", judge="judge")
    assert not run.asked


def test_an_error_before_the_refuted_step_is_the_first(run):
    wrong = solution(1)
    wrong["steps"][5] = FALSE_SUM
    (row,) = run([wrong], model="policy", samples=3)
    assert row["labels"] == [True, False, None, None, None, False, None, None]


@pytest.mark.parametrize("reply", [says(r"\boxed{9}"), says("I", "length"), says("No idea.")])
def test_a_policy_that_cannot_solve_the_problem_blames_no_step(run, reply):
    (row,) = run([solution(3)], lambda _: reply, model="policy", samples=3)
    assert row["labels"] == [None] * 8


def test_a_policy_that_seldom_succeeds_blames_no_step(run):
    seen = set()

    def lucky_once(body):
        prompt = body["messages"][0]["content"]
        is_first = prompt not in seen
        seen.add(prompt)
        return able(body) if is_first else says(r"\boxed{1}")

    (row,) = run([solution(3)], lucky_once, model="policy", samples=4, concurrency=1)
    assert row["labels"] == [True] * 3 + [None] * 5


@pytest.mark.parametrize(
    ("verdict", "labels", "evidence"),
    [
        (r"\boxed{3}", [True, True, True, False], "consensus"),
        (r"\boxed{1}", [True], "consensus"),
        (r"\boxed{6}", [True, True, True], "consensus"),
        (r"\boxed{-1}", [], None),
        (r"\boxed{99}", [True, True, True, False], "rollouts"),
    ],
)
def test_judge_and_rollouts_must_agree(run, verdict, labels, evidence):
    (row,) = run([solution(3)], judging(verdict), model="policy", judge="judge", samples=3)
    assert row["labels"] == labels + [None] * (8 - len(labels))
    assert row["step_evidence"][: len(labels)] == [evidence] * len(labels)


def test_a_verdict_that_is_asked_for_again_counts_only_beside_rollouts(run):
    def respond(body):
        if body["model"] != "judge":
            return able(body)
        return says('{"paragraph": 3}' if len(body["messages"]) == 3 else "She misreads it.")

    (row,) = run([solution(3)], respond, model="policy", judge="judge", samples=3)
    assert (row["first_error"], row["step_evidence"][3]) == (3, "consensus")
    (row,) = run([solution(3)], respond, judge="judge")
    assert set(row["labels"]) == {None}


def test_a_judge_cannot_pass_a_solution_that_stops_at_a_wrong_number(run):
    unfinished = solution() | {"steps": ["She has 4 and 5.", "So there are 4 + 5 = 9.", "Done."]}
    (row,) = run([unfinished], judging(r"\boxed{-1}"), judge="judge")
    assert set(row["labels"]) == {None}


def test_a_judge_needs_no_gold_answer(run):
    rows = run([solution(error) | {"gold_answer": None} for error in (None, 4)], judge="judge")
    assert [(row["first_error"], row["step_evidence"][0]) for row in rows] == [
        (-1, "judge"),
        (4, "judge"),
    ]


@pytest.mark.parametrize("verdict", [r"\boxed{-1}", r"\boxed{0}", r"\boxed{5}", r"\boxed{7}"])
@pytest.mark.parametrize("answer", [7, 9])
def test_no_reply_overturns_a_proof(run, verdict, answer):
    wrong = solution(2, FALSE_SUM, answer)
    (row,) = run([wrong], lambda _: says(verdict), model="policy", judge="judge", samples=2)
    assert (row["labels"][2], row["step_evidence"][2]) == (False, "proof")
    assert True not in row["labels"][2:]


def test_the_files_labels_are_compared_and_never_read(run):
    def marked(*labels):
        rows = [solution(0, FALSE_SUM), solution(4), solution()]
        return [row | {"label": label} for row, label in zip(rows, labels, strict=True)]

    ours = run(marked(0, 4, -1))
    counts = run.manifest["agreement"]["evidence"]["proof"]
    assert (counts["first_errors_given"], counts["first_errors_agreeing"]) == (1, 1)
    assert run(marked(-1, 2, 7)) == ours
    counts = run.manifest["agreement"]["evidence"]["proof"]
    assert (counts["first_errors_agreeing"], counts["clean_rows_flagged"]) == (0, 1)


@pytest.mark.parametrize("answer", ["7", "She walks 3 + 4 = 7 miles.\n#### 7"])
def test_problems_alone_are_sampled(run, answer):
    rows = run([{"question": PROBLEM, "answer": answer}], model="policy", samples=3)
    assert [row["source_id"] for row in rows] == ["0/0", "0/1", "0/2"]
    assert {(row["verbalizer"], row["gold_answer"], row["answer"]) for row in rows} == {
        ("policy", "7", "7")
    }
    assert len(run.asked) == 3


@pytest.mark.slow
def test_our_problems_are_sampled_and_stay_in_their_splits(tmp_path):
    ours, out = tmp_path / "ours", tmp_path / "out"
    synth.Generator(domain="arithmetic", splits="train,test").write(ours, 6)
    with StandIn(able) as server:
        served = {"endpoint": server.url, "cache": tmp_path / "cache"}
        synth.label(ours, out, model="policy", samples=1, rollouts=0, **served)
    assert synth.verify(out).ok
    for shard in ours.glob("data/*"):
        before, after = (pq.read_table(own / "data" / shard.name) for own in (ours, out))
        for column in ("prompt", "problem_key", "gold_answer", "domain"):
            assert after[column].to_pylist() == before[column].to_pylist()[::2]


@pytest.mark.parametrize(("between", "reads"), [([], 2), ([solution()], 3)])
def test_a_right_solution_elsewhere_in_the_file_is_a_reference(run, between, reads):
    problem = "A box holds 6 eggs. Ann buys 4 boxes and breaks 5 eggs. How many eggs are left?"
    text = "She buys 4 * 6 = 24 eggs.\nShe has 24 - 5 = 19 eggs left.\nThe answer is 19."
    rows = [{"question": problem, "response": own, "gold": "19"} for own in (text, f"So. {text}")]
    with patch.object(sources, "solutions_in", wraps=sources.solutions_in) as reader:
        first, *_, last = run([rows[0], *between, rows[1]])
    assert {(row["first_error"], row["step_evidence"][0]) for row in (first, last)} == {
        (-1, "reference")
    }
    assert reader.call_count == reads


def test_solutions_that_lie_apart_and_have_no_gold_answer_cost_no_third_reading(run):
    rows = [{"question": own, "response": "She walks 3 + 4 = 7 miles."} for own in "ABA"]
    with patch.object(sources, "solutions_in", wraps=sources.solutions_in) as reader:
        assert len(run(rows)) == 3
    assert reader.call_count == 2


def test_an_agents_call_is_refuted_and_the_judge_is_asked_about_the_rest(run):
    def calling(name):
        call = {"id": name, "type": "function", "function": {"name": name, "arguments": "{}"}}
        result = {"role": "tool", "tool_call_id": name, "content": "done"}
        return [{"role": "assistant", "content": None, "tool_calls": [call]}, result]

    messages = [{"role": "user", "content": "Tidy up."}, *calling("look"), *calling("sweep")]
    tools = [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}]
    (row,) = run([{"messages": messages, "tools": tools}], judging(r"\boxed{-1}"), judge="judge")
    assert (row["labels"], row["step_evidence"]) == ([True, False], ["judge", "proof"])
    assert (json.loads(row["messages"]), json.loads(row["tools"])) == (messages, tools)


def test_rows_that_cannot_be_read_are_listed(run):
    rows = run([solution(), {"problem": PROBLEM}, solution() | {"steps": ["x"] * 201}, solution()])
    assert [row["source_id"] for row in rows] == ["0", "3"]
    assert run.manifest["skipped"] == {"too_large": 1, "unreadable": 1}


@pytest.mark.parametrize(
    ("row", "flags", "message"),
    [
        ({"question": PROBLEM, "answer": "7"}, [], "--model: .* gives only problems"),
        (solution(), ["--samples", "2"], "--samples: only applies with --model"),
        (solution(), ["--gold-column", "nope"], "--gold-column: .* has no column 'nope'"),
        (solution() | {"steps": [" "]}, [], "gives no solution to label"),
        ({"a": 1}, [], "expected a problem"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(tmp_path, row, flags, message):
    (source := tmp_path / "in.jsonl").write_text(json.dumps(row))
    result = CliRunner().invoke(main, ["label", str(source), "--out", f"{tmp_path}/out", *flags])
    assert result.exit_code == 2
    assert re.search(message, result.output)
    assert not (tmp_path / "out").exists()


def test_ranks_and_a_longer_run_give_the_rows_of_one_run(tmp_path):
    rows = [solution(place, FALSE_SUM) for place in range(8)] + [{"problem": PROBLEM}, solution()]
    (source := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    whole = synth.label(source, tmp_path / "whole", shard_size=3)
    for rank in (1, 0):
        synth.label(source, tmp_path / "ranks", shard_size=3, rank=rank, world_size=2)
    assert synth.merge(tmp_path / "ranks")["counts"] == whole["counts"]
    for n in (4, None):
        synth.label(source, tmp_path / "longer", shard_size=3, n=n)
    assert (
        rows_in(tmp_path / "ranks") == rows_in(tmp_path / "longer") == rows_in(tmp_path / "whole")
    )
    assert "9 solutions" in (tmp_path / "longer" / "README.md").read_text()


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_rows_without_asking_again(tmp_path):
    rows = [solution(n % 8) | {"problem": f"{PROBLEM} Day {n}."} for n in range(40)]
    (source := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    answered, stalled = [], threading.Event()

    def respond(body):
        if len(answered) >= 300 and not stalled.is_set():
            stalled.set()
            return STALL
        answered.append(json.dumps(body))
        return says("Cut", "length") if body["seed"] % 5 == 0 else able(body)

    with StandIn(respond) as server:
        options = {"model": "policy", "judge": "judge", "samples": 3, "shard-size": 5}
        options |= {"endpoint": server.url, "concurrency": 1, "cache": tmp_path / "cache"}
        flags = " ".join(f"--{name}={value}" for name, value in options.items())
        with running(f"label {source} --out {tmp_path / 'killed'} {flags} --workers=1") as process:
            assert stalled.wait(PATIENCE)
            process.kill()
        synth.label(source, tmp_path / "killed", **options)
        # Replies that were on their way at the kill may be lost.
        assert len(answered) - len({*answered}) <= 4
        synth.label(source, tmp_path / "whole", **options)
    assert rows_in(tmp_path / "killed") == rows_in(tmp_path / "whole")
