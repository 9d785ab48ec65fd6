"""AgentErrorBench, Who&When and AgentProcessBench, laid out as they are published."""

import json

import pytest
from stand_in import StandIn, says

import synth
from synth.core.episodes import episode_text
from synth.core.errors import InputError
from synth.scoring.evaluation.data import load
from synth.scoring.scorers.prompts import asking

CHAT = [{"role": role, "content": "Text."} for role in ["user", "assistant"] * 3]


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("synth.scoring.evaluation.reports.RESAMPLES", 20)


def write(path, *values):
    path.parent.mkdir(parents=True, exist_ok=True)
    indent = 2 if path.suffix == ".json" else None
    path.write_text("\n".join(json.dumps(value, indent=indent) for value in values))
    return path


def scored(data, tmp_path, *rows, **options):
    return synth.evaluate(data, f"scores:{write(tmp_path / 'scores.jsonl', *rows)}", **options)


def figures(report, *names):
    return [None if report[name] is None else round(report[name]) for name in names]


@pytest.fixture
def error_bench(tmp_path):
    labels = {
        "a": (2, "plan", "plan_inefficient"),
        "b": (1, "action", "Parameter_error "),
        "untyped": (3, "memory", ""),
        "late": (4, "memory", "hallucination"),
        "lost": (1, "memory", "hallucination"),
    }
    rows = [
        {
            "trajectory_id": name,
            "task_type": "gaia",
            "critical_failure_step": step,
            "critical_failure_module": module,
            "step_annotations": [{"step": step, module: {"failure_type": kind}}],
        }
        for name, (step, module, kind) in labels.items()
    ]
    write(tmp_path / "bench/Label/gaia_labels.json", rows)
    for name in ("a", "b", "untyped", "late", "stray"):
        write(tmp_path / f"bench/Original_Failure_Trajectory/GAIA/{name}.json", {"messages": CHAT})
    return tmp_path / "bench"


@pytest.fixture
def who_and_when(tmp_path):
    def log(speakers, agent, step):
        history = [{"content": "Text.", **speaker} for speaker in speakers]
        return {"question": agent, "history": history, "mistake_agent": agent, "mistake_step": step}

    team = [{"role": "user", "name": name} for name in ("Coder", "Terminal", "Coder")]
    led = [{"role": role} for role in ("human", "Orchestrator (thought)", "WebSurfer")]
    write(tmp_path / "logs/Algorithm-Generated/1.json", log(team, "Coder", "0"))
    write(tmp_path / "logs/Algorithm-Generated/2.json", log(team, "Coder", "1"))
    write(tmp_path / "logs/Hand-Crafted/1.json", log(led, "orchestrator", "1"))
    write(tmp_path / "logs/Hand-Crafted/2.json", log(led, "Websurfer", "3"))
    (tmp_path / "logs/Hand-Crafted/3.json").write_text('{"question": ')
    return tmp_path / "logs"


@pytest.fixture
def process_bench(tmp_path):
    labels = [{"1": 1, "3": 0, "5": -1}, {"1": 1, "3": 1, "5": 1}, {"2": 1}]
    rows = [
        {"total_index": 7 + n, "messages": CHAT, "step_labels": own} for n, own in enumerate(labels)
    ]
    return write(tmp_path / "tau2.jsonl", *rows)


def test_agent_error_bench_asks_for_step_module_and_type(error_bench, tmp_path):
    names = "step_acc", "step_module_acc", "all_correct_acc"
    rows = [
        {"id": "a", "scores": [1, 0, 0], "module": "Planning", "type": "inefficient plan"},
        {"id": "b", "scores": [0, 1, 1], "module": "action", "type": "format_error"},
        {"id": "untyped", "scores": [1, 1, 0], "module": "action"},
    ]
    report = scored(error_bench, tmp_path, *rows)
    assert figures(report, *names) == [100, 67, 50]
    assert {row["id"]: row["reason"] for row in report["data"]["left_out"]} == {
        "late": "its label points past the end of its trace",
        "lost": "has no trace",
        "stray": "has no label",
    }
    assert "1 left out: has no trace (lost)" in report["warnings"]
    bare = scored(error_bench / "Label/gaia_labels.json", tmp_path, {"id": "a", "scores": [0] * 3})
    assert figures(bare, *names) == [0, None, None]


def test_who_and_when_blames_the_speaker_unless_an_agent_is_named(who_and_when, tmp_path):
    rows = [
        {"id": "Algorithm-Generated-1", "scores": [1, 1, 0]},
        {"id": "Algorithm-Generated-2", "scores": [1, 0, 1]},
        {"id": "Hand-Crafted-1", "scores": [1, 0, 1]},
    ]
    report = scored(who_and_when, tmp_path, *rows)
    assert figures(report, "step_acc", "agent_acc") == [67, 100]
    assert [row["id"] for row in report["data"]["left_out"]] == ["Hand-Crafted-2", "Hand-Crafted-3"]
    rows[1]["agent"] = "Terminal"
    assert figures(scored(who_and_when, tmp_path, *rows), "agent_acc") == [67]
    assert load(f"{who_and_when}:Hand-Crafted").chains[0].speakers[1] == "orchestrator"
    with pytest.raises(InputError, match="Hand-Crafted"):
        load(f"{who_and_when}:hand")


def test_agent_process_bench_rates_every_step_three_ways(process_bench, tmp_path):
    names = "step_acc", "binary_step_acc", "first_error_acc"
    clean = {"id": 8, "scores": [1, 1, 1]}
    report = scored(process_bench, tmp_path, {"id": 7, "scores": [1, 0, -1]}, clean, threshold=0)
    assert figures(report, *names) == [100, 100, 100]
    assert "message 2 is no assistant turn" in report["warnings"][0]
    report = scored(process_bench, tmp_path, {"id": 7, "scores": [1, 1, 0]}, clean)
    assert figures(report, *names) == [83, 100, 100]
    report = scored(
        process_bench, tmp_path, {"id": 7, "scores": [1, 0.5, 0]}, clean | {"scores": [1]}
    )
    assert figures(report, *names) == [50, 50, 50]


def criticised(data, reply, tmp_path, options=""):
    with StandIn(lambda body: reply) as server:
        return synth.evaluate(data, f"critic:m{options}", endpoints=server.url, cache=tmp_path)


def test_a_critic_names_the_module_and_type(error_bench, tmp_path):
    reply = says("**Module:** planning\nType: `inefficient_plan`\n\\boxed{1}")
    report = criticised(error_bench, reply, tmp_path)
    assert figures(report, "step_acc", "step_module_acc", "all_correct_acc") == [33, 33, 50]


def test_a_critic_rates_every_step(process_bench, tmp_path):
    reply = "Paragraph 0: wrong? No.\nParagraph 0: good\nParagraph 1: Neutral\nParagraph 2: wrong"
    report = criticised(process_bench, says(reply), tmp_path)
    assert figures(report, "step_acc", "first_error_acc") == [67, 50]
    report = criticised(process_bench, says("Paragraph 0: good"), tmp_path)
    assert report["unscored"]["unreadable_verdict"]["rows"] == 2


def test_a_critic_without_a_verdict_is_asked_for_it(error_bench, process_bench, tmp_path):
    verdict = {"paragraph": 1, "module": "planning", "type": "inefficient_plan"}
    verdict["ratings"] = ["good", "neutral", "wrong"]

    def answer(body):
        return says(json.dumps(verdict) if "response_format" in body else "It went badly.")

    with StandIn(answer) as server:
        blamed, rated = (
            synth.evaluate(data, "critic:m", endpoints=server.url, cache=tmp_path)
            for data in (error_bench, process_bench)
        )
    assert figures(blamed, "step_acc", "step_module_acc", "all_correct_acc") == [33, 33, 50]
    assert figures(rated, "step_acc", "first_error_acc") == [67, 50]
    assert "and was asked again" in " ".join(rated["warnings"])


def test_a_trace_that_is_too_long_is_counted(tmp_path):
    long = [{"role": "user", "content": "word " * 5000}, CHAT[1]]
    data = write(tmp_path / "long.jsonl", {"messages": long, "step_labels": {"1": 1}})
    status, body, *rest = says("Paragraph 0: good")

    def having_read(tokens):
        return status, json.dumps(json.loads(body) | {"usage": {"prompt_tokens": tokens}}), *rest

    for tokens, options in (4096, ""), (6000, ",max_characters=9000"):
        report = criticised(data, having_read(tokens), tmp_path, options)
        assert report["unscored"]["too_long"]["ids"] == ["0"] and report["step_acc"] == 0
    assert criticised(data, having_read(6000), tmp_path)["step_acc"] == 100


def test_every_critic_is_told_when_it_judges_an_agent():
    for steps, is_agent in (episode_text(CHAT).steps, True), (["1 + 1 = 2"], False):
        prompts = [
            asking("critic", "P", steps),
            asking("r_prm", "P", [], steps[0]),
            asking("gprm", "P", [], steps[0], steps[1:]),
        ]
        assert [("agent" in own.content) for own in prompts] == [is_agent] * 3


def test_a_natural_row_whose_first_error_is_unknown_is_marked(tmp_path):
    row = {"origin": "natural", "prompt": "P", "completions": ["a", "b"]}
    rows = row | {"labels": [None, False]}, row | {"labels": [True, False], "first_error": 1}
    data = load(str(write(tmp_path / "rows.jsonl", *rows)))
    assert [own.first_error_is_known for own in data.chains] == [False, True]
    assert data.notes == ["1 rows have no known first error, so count only in the AUROC"]


@pytest.mark.slow
def test_gold_scores_give_100_on_the_real_files(real, tmp_path):
    """The scores are made here from the published labels, and not by our readers."""
    folder, rows = real / "agents/agenterrorbench", []
    for label in json.loads((folder / "gaia_labels.json").read_text()):
        if (trace := folder / f"GAIA/{label['trajectory_id']}.json").exists():
            turns = len(json.loads(trace.read_text())["messages"]) // 2
            module = label["critical_failure_module"]
            scores = [int(n + 1 != label["critical_failure_step"]) for n in range(turns)]
            kind = label["step_annotations"][0][module]["failure_type"]
            rows.append({"id": trace.stem, "scores": scores, "module": module, "type": kind})
    report = scored(folder, tmp_path, *rows)
    assert figures(report, "step_acc", "step_module_acc", "all_correct_acc") == [100] * 3
    assert (report["coverage"]["rows"], report["data"]["unreadable"]) == (19, 31)

    folder, rows = real / "agents/who-and-when", []
    for file in folder.glob("*.json"):
        log = json.loads(file.read_text())
        scores = [int(str(n) != log["mistake_step"]) for n in range(len(log["history"]))]
        rows.append({"id": file.stem, "scores": scores, "agent": log["mistake_agent"]})
    for own in rows, [row | {"agent": None} for row in rows]:
        report = scored(folder, tmp_path, *own)
        assert figures(report, "step_acc", "agent_acc") == [100, 100]
        assert report["coverage"]["rows"] == 40

    file = real / "agents/agentprocessbench-hotpotqa.jsonl"
    rows = [
        {"id": row["total_index"], "scores": [(n + 1) / 2 for n in row["step_labels"].values()]}
        for row in map(json.loads, file.read_bytes().splitlines())
    ]
    report = scored(file, tmp_path, *rows)
    assert (report["step_acc"], report["first_error_acc"], report["coverage"]["rows"]) == (
        100,
        100,
        250,
    )
