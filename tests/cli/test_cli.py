import csv
import json
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import synth
from synth.testing.second_solver import prove_labels


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--n: say how many"),
        ("--n 0", "--n: Input should be greater than or equal to 1"),
        ("--n 1 --shard-size 0", "--shard-size: "),
        ("--n 1 --domain logik", "--domain: unknown domain 'logik'; did you mean logic?"),
        ("--n 1 --domain logic=0", "--domain: Input should be greater than 0"),
        ("--n 1 --domain logic=1 --domain logic=2", "--domain: logic is given twice"),
        ("--n 1 --error-type typo", "--error-type: unknown error type 'typo'"),
        ("--n 1 --domain logic --error-type carry_slip", "carry_slip belongs to word_problem"),
        ("--n 1 --steps 1:5", "--steps: must lie between 2 and 30"),
        ("--n 1 --steps 5:3", "--steps: the minimum 5 is above"),
        ("--n 1 --steps 3-5", "--steps: expected N or MIN:MAX"),
        ("--n 1 --error-step 8", "--error-step: a chain of at most 8 steps has no step 8"),
        ("--n 1 --error-step soon", "--error-step: expected a 0-based step or one of"),
        ("--n 1 --error-step 0 --error-type stale_value", "no value has been updated"),
        ("--n 1 --distractors 0 --error-type distractor_used", "needs at least one distractor"),
        ("--n 1 --right-answer-rate 1", "--right-answer-rate: can be at most 0.79"),
        ("--n 1 --split ../up=1", "--split: '../up' cannot name a split"),
        ("--n 1 --voice shouty", "--voice: "),
        ("--n 1 --preset other", "--preset: unknown preset"),
        ("--n 1 --verbalizer poet", "--verbalizer: "),
        ("--n 1 --config absent.toml", "absent.toml: no such file"),
        ("--n 1 --templates absent", "absent: no such templates folder"),
        ("--n 1 --answer-column a", "--answer-column: only applies"),
        ("--from absent.jsonl", "absent.jsonl"),
        ("--from a.jsonl --distractors 2", "--distractors: does not apply with --from"),
    ],
)
def test_a_wrong_call_names_the_flag_and_writes_nothing(cli, flags, message):
    result = cli(f"generate {flags}")
    assert result.exit_code == 2 and message in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.toml", b'seed = 7\ndomain = "logic"\nsteps = [4, 5]\nerror-step = 2\nn = 9'),
        ("c.yaml", b"seed: 7\ndomains: [logic]\nsteps: 4:5\nerror_step: 2\nvoices:\n"),
        (
            "c.yml",
            "seed: 7\r\ndomains: {logic: 1}\r\nsteps: '4:5'\r\nerror_step: 2".encode("utf-16"),
        ),
        ("c.toml", b'\xef\xbb\xbfseed = 7\r\ndomain = "logic"\r\nsteps = "4:5"\r\nerror_step = 2'),
    ],
)
def test_a_config_file_means_what_the_flags_do(cli, name, content):
    Path(name).write_bytes(content)
    flags = "--domain logic --steps 4:5 --error-step 2 --json"
    assert cli(f"preview --config {name} --json").stdout == cli(f"preview --seed 7 {flags}").stdout
    overridden = json.loads(cli(f"preview --config {name} --seed 8 --json").stdout)
    assert overridden[0]["correct"] == synth.Generator(config=name, seed=8)[0].correct.to_row()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.toml", "sead = 1", "c.toml: sead: unknown option 'sead'; did you mean seed?"),
        ("c.toml", "seed = 1\nsteps =", "c.toml: Invalid value"),
        ("c.toml", 'domain = "logik"', "c.toml: domains: unknown domain"),
        ("c.toml", "version = 2", "c.toml: config version 2"),
        ("c.toml", 'config = "c.toml"', "c.toml: config: unknown option"),
        ("c.yaml", "seed: 1\nsteps: [3", "line 2"),
        ("c.yaml", "seed: 1\nseed: 2", "seed is given twice (line 2)"),
        ("c.yaml", "a: &a [1]\nb: *a", "aliases are not supported"),
        ("c.yaml", "- logic", "c.yaml: expected option names"),
        ("c.ini", "seed = 1", "must end in .toml"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(cli, name, content, message):
    Path(name).write_text(content)
    result = cli(f"generate --n 1 --config {name}")
    assert result.exit_code == 2 and message in result.stderr


def test_preview_marks_the_error_and_what_depends_on_it(cli):
    shown = cli("preview --domain word_problem --error-step 0 --right-answer-rate 0").stdout
    assert shown.count("[ERROR]") == 1 and "[propagated]" in shown


def test_list(cli):
    domains = json.loads(cli("list --json").stdout)["domains"]
    assert set(domains) >= {"logic", "word_problem", "algebra", "counting", "tool_use"}
    assert len({name for domain in domains.values() for name in domain["error_types"]}) >= 130
    assert "implies_backward" in domains["logic"]["rules"]
    assert "stale_value" in domains["word_problem"]["error_types"]
    assert "repeats an earlier claim (opt-in)" in cli("list").stdout


def test_help_cuts_no_summary_short(cli):
    assert "..." not in cli("--help").stdout.partition("Commands:")[2]


@pytest.mark.parametrize("command", ["verify", "report", "merge"])
def test_a_file_in_place_of_a_dataset_is_named(cli, tmp_path, command):
    (tmp_path / "rows.parquet").touch()
    result = cli(f"{command} rows.parquet")
    assert result.exit_code == 2 and "rows.parquet: is a file, not a" in result.stderr


def test_help_imports_nothing_heavy():
    heavy = "{'sympy', 'z3', 'pyarrow', 'datasets', 'sklearn', 'pydantic'}"
    script = f"import sys, synth.cli; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_built_row_loads_no_reader_of_real_solutions():
    script = "import sys, synth; synth.Generator()[0]; print('synth.solutions' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def solution(trays):
    rolls = trays * 12
    return {
        "question": f"Mia bakes {trays} trays of 12 rolls and sells 17. How many [bold]are left?",
        "answer": f"She bakes {trays} * 12 = <<{trays}*12={rolls}>>{rolls} rolls.\n"
        f"She has {rolls} - 17 = <<{rolls}-17={rolls - 17}>>{rolls - 17} left.\n#### {rolls - 17}",
    }


@pytest.fixture
def source(cli):
    lines = [json.dumps(solution(trays)) for trays in (7, 8, 7, 9)]
    lines[1:1] = ["{broken", "", json.dumps({"question": "Why?", "answer": 4})]
    Path("rows.jsonl").write_text("\n".join(lines))
    return "rows.jsonl"


def test_skipped_rows_are_counted_and_listed_by_line(cli, source):
    manifest = json.loads(cli(f"generate --from {source} --out out --json").stdout)
    assert (manifest["pairs"], manifest["skipped"]) == (3, {"duplicate": 1, "unreadable": 2})
    listed = [json.loads(line) for line in Path("out/skipped.jsonl").read_text().splitlines()]
    assert [skip["line"] for skip in listed] == [2, 4, 6]
    assert cli("verify out").exit_code == 0
    generator = synth.Generator(source=source)
    assert list(generator.to_dataset()) == pq.read_table("out/data").to_pylist()
    assert generator[2] == list(generator)[2]
    prove_labels(generator[0].corrupted)
    assert "[bold]are left" in cli(f"preview --from {source}").stdout


def test_n_with_a_source_is_delivered_as_far_as_it_goes(cli, source, caplog):
    assert json.loads(cli(f"generate --from {source} --n 2 --out two --json").stdout)["pairs"] == 2
    result = cli(f"generate --from {source} --n 4 --out four")
    assert result.exit_code == 0 and "rows.jsonl gives only 3 pairs, not 4" in caplog.text
    assert synth.verify("four").pairs == 3


def test_a_spreadsheet_gives_the_same_pairs(cli, source):
    with Path("rows.csv").open("w", encoding="utf-8-sig", newline="") as file:
        lines = [["Problem", "SOLUTION"], *[solution(trays).values() for trays in (7, 8, 9)]]
        csv.writer(file, delimiter=";").writerows(lines)
    named = synth.Generator(source="rows.csv", question_column="problem", answer_column="Solution")
    from_lines = synth.Generator(source=source).to_dataset().to_dict()
    assert from_lines["source_id"] == [*"003355"]
    assert named.to_dataset().to_dict() == from_lines | {"source_id": [*"001122"]}
    assert list(named) == list(synth.Generator(source="rows.csv"))
    result = cli("generate --from rows.csv --question-column task")
    assert result.exit_code == 2 and "'task'" in result.stderr and "'problem'" in result.stderr


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("generate --n 1 --steps 3:4 --steps=7:8", "--steps"),
        ("generate --n 1 --from a.csv --from b.csv", "--from"),
        ("export data --out a --format trl --out b", "--out"),
    ],
)
def test_a_flag_with_one_value_is_refused_twice(cli, line, flag):
    result = cli(line)
    assert result.exit_code == 2 and f"{flag}: is given 2 times" in result.stderr
