"""The stages of `synth recipe` that need no torch, with a stand-in for the policy."""

import json
import re
import shutil

import pyarrow.parquet as pq
import pytest
from stand_in import StandIn, says

import synth


def problem(n):
    return f"Ann has {n} pears and buys 47 more. She sells each for $3. How much does she earn?"


def solution(n, slip=0):
    pears = n + 47 + slip
    steps = [f"Ann has {n} + 47 = {pears} pears.", f"She earns {pears} * 3 = {pears * 3} dollars."]
    return "\n\n".join([*steps, rf"The answer is \boxed{{{pears * 3}}}."])


def policy(body):
    """It slips on every other problem."""
    n = int(re.search(r"Ann has (\d+) pears and", body["messages"][-1]["content"])[1])
    return says(solution(n, slip=10 * (n % 2)))


def saved(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def run(tmp_path):
    asked = [{"question": problem(n), "answer": str(3 * n + 141)} for n in (25, 26, 27, 28, 29, 25)]
    problems = saved(tmp_path / "problems.jsonl", asked)
    test = [{"problem": problem(29), "steps": ["No idea."], "label": 0}]
    fixed = {"model": "policy", "samples": 1, "rollouts": 2, "cache": tmp_path / "cache"}
    fixed |= {"benchmarks": saved(tmp_path / "test.jsonl", test), "until": "mix"}
    with StandIn(policy) as server:

        def run(**options):
            return synth.recipe(problems, tmp_path / "out", endpoint=server.url, **fixed | options)

        run.asked = server.bodies
        yield run


def test_it_mixes_every_origin_without_the_benchmark_and_does_each_stage_once(run, tmp_path):
    mix = {"natural": 1, "injected": 1, "built": 1}
    first = run(until="label")["stages"]
    assert first["sample"]["left_out"] == {"benchmark": 1, "repeated": 1}
    asked, stages = len(run.asked), run(mix=mix)["stages"]
    assert len(run.asked) == asked
    assert stages["mix"]["origins"] == {origin: {"right": 2, "wrong": 2} for origin in mix}
    rows = pq.read_table(tmp_path / "out/mix.parquet").to_pylist()
    assert len(rows) == 12
    assert problem(29) not in json.dumps([rows, run.asked])

    with pytest.raises(synth.InputError, match=r"rollouts: the stage label was done with 2, not 3"):
        run(mix=mix, rollouts=3)
    shutil.rmtree(tmp_path / "out/built")
    with pytest.raises(synth.InputError, match=r"delete what was made from it too: .*mix.parquet"):
        run(mix=mix)
    (tmp_path / "out/mix.parquet").unlink()
    assert run(mix=mix)["stages"] == stages


def test_a_files_own_solutions_are_references_and_get_errors_too(run, tmp_path):
    worked = "She has 25 + 47 = 72 pears.\nThey bring 72 * 3 = 216 dollars.\n#### 216"
    saved(tmp_path / "problems.jsonl", [{"question": problem(25), "answer": worked}])
    assert run(until="inject", mix="injected")["stages"]["inject"] == {"pairs": 1}
    (row,) = pq.read_table(tmp_path / "out/natural/data").to_pylist()
    assert json.loads(row["trace"])["opinions"]["reference"][0] is False


def test_by_default_a_head_gets_only_natural_rows(run):
    stages = run()["stages"]
    assert stages["inject"] == stages["build"] == {"pairs": 0}
    assert stages["mix"]["origins"] == {"natural": {"right": 2, "wrong": 2}}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"until": "lable"}, "did you mean label"),
        ({"mix": "bilt"}, "did you mean built"),
        ({"frozen": True}, "an option of `train`"),
        ({"benchmarks": "missing.jsonl"}, "missing.jsonl"),
    ],
)
def test_a_wrong_option_is_refused_before_any_work(run, tmp_path, options, message):
    with pytest.raises(synth.InputError, match=message):
        run(**options)
    assert not run.asked
    assert not (tmp_path / "out").exists()
