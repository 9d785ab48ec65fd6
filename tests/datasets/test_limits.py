"""Input past the documented limits, given to the real command under a memory cap."""

import json
import os
import resource
import shutil
from pathlib import Path

import psutil
import pytest
from folders import names, rewritten, rows, running
from waiting import PATIENCE

import synth

VERSION_1 = Path(__file__).parents[1] / "data" / "version-1"
SHARD = "data/train-00000.parquet"
CAP = 2 << 30


def capped(line):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))

    with running(line, preexec_fn=cap, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}) as run:
        output, errors = run.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors
    return run.returncode, output, errors


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(VERSION_1, tmp_path / "stored")


def tamper(folder, *changes):
    """Each change goes to both rows of one pair."""
    changed = rows(folder)
    for number, row in enumerate(changed[: 2 * len(changes)]):
        row["formal"] |= changes[number // 2]
    rewritten(folder, SHARD, changed)


def test_verify_refuses_commands_and_terms_past_each_limit(stored):
    escape = '(set-option :regular-output-channel "stolen")(echo "x")'
    causes = {
        "declares something other": {"declarations": escape},
        "at most 64 deep": {"goal": "(- " * 20_000 + "1" + ")" * 20_000},
        "more than 60 digits": {"goal": "9" * 100_000},
        "longer than 200000": {"goal": "x" * 3_000_000},
        "outside 1 to 200": {"claims": ["true"] * 100_000},
    }
    tamper(stored, *causes.values())
    code, output, _ = capped("verify stored --json")
    *failures, _checksum = json.loads(output)["failures"]
    assert code == 1 and names(".") == ["stored"]
    assert all(cause in own["detail"] for cause, own in zip(causes, failures, strict=True))


def test_verify_does_not_unpack_a_huge_row(stored):
    tamper(stored, {"goal": "x" * 40_000_000})
    failures = synth.verify(stored).failures
    assert {own.reason for own in failures} == {"checksum", "unreadable"}
    assert "its rows are too large" in failures[1].detail


def test_a_formula_that_z3_cannot_be_stopped_on_does_not_hang_verify(stored, monkeypatch):
    monkeypatch.setattr("synth.datasets.verification.checker.MAX_SECONDS", 0.5)
    formal = rows(stored)[2]["formal"]
    squares = [f"(= v0 {'9' * 59}.0)", *[f"(= v{n + 1} (* v{n} v{n}))" for n in range(60)]]
    declared = "".join(f"(declare-const v{n} Real)" for n in range(61))
    tamper(stored, {}, {"declarations": formal["declarations"] + declared, "background": squares})
    before, report = psutil.Process().children(), synth.verify(stored)
    assert [(own.row, own.reason) for own in report.failures] == [
        (2, "timeout"),
        (None, "checksum"),
    ]
    assert {*psutil.Process().children()} <= {*before}


def logic(formula, premises=1):
    return {
        "premises": ["Rex is a dog."] * premises,
        "premises-FOL": [formula] * premises,
        "conclusion": "Rex is a dog.",
        "conclusion-FOL": "Dog(rex)",
        "label": "True",
    }


def worked(number="3", lines=2):
    answer = f"She has {number} + 4 = <<{number}+4=7>>7 pens.\n" * lines + "#### 7"
    return {"question": f"Ann has {number} pens and gets 4. How many has she?", "answer": answer}


@pytest.mark.parametrize(
    "records",
    [
        [
            logic("¬" * 1500 + "Dog(rex)"),
            logic("(" * 900 + "Dog(rex)" + ")" * 900),
            logic("Dog(rex)", premises=50_000),
            logic("".join(f"∀{v} ∃{v}{v} " for v in "abcdefghij") + "Likes(a, jj)"),
            logic("x" * 30_000_000),
        ],
        [worked("9" * 400), worked("9" * 100_000), worked(lines=100), worked("9**9**9**9")],
    ],
    ids=["logic", "worked"],
)
@pytest.mark.slow
def test_a_source_file_past_each_limit(stored, records):
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))
    code, _, errors = capped("generate --from in.jsonl --workers 1")
    assert code == 2 and "no row gives a pair" in errors and len(errors) < 2000


def test_too_many_steps(cli):
    result = cli("generate --n 1 --steps 1000000000:1000000000")
    assert result.exit_code == 2 and "--steps" in result.stderr
