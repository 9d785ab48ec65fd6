"""Best-of-N, voting and guided search."""

import json
from pathlib import Path
from random import Random

import pytest
from stand_in import StandIn, says

import synth
from synth.solutions.answers import final_answer, same_answer, split_steps

SCORES = {"a": 0.9, "b": 0.6, "c": 0.1}


def by_letter(problem, steps):
    return [SCORES[step[0]] for step in steps]


def saved(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def pool(*candidates, gold="1/2"):
    listed = [{"steps": list(steps), "answer": answer} for steps, answer in candidates]
    return {"id": "p", "problem": "Half of one?", "gold_answer": gold, "candidates": listed}


def test_each_aggregate_makes_its_own_choice(tmp_path):
    row = pool(("bb", "0.5"), ("ca", "2"), ("aaaac", "3"), ("aab", "4"), ("aaa", None), ("bc", "2"))
    winners = {"best_min": "0.5 4", "best_product": "4", "best_last": "2", "best_mean": "4"}
    winners |= {"weighted_last": "2", "weighted_min": "0.5", "majority": "2"}
    for gold in ("0.5", "2", "4"):
        found = synth.rerank(
            saved(tmp_path / "pool.jsonl", {**row, "gold_answer": gold}), by_letter
        )
        for method, answers in winners.items():
            expected = (gold in answers.split()) * 100 / len(answers.split())
            assert found["accuracy"][method] == expected, (gold, method)
    assert (found["accuracy"]["oracle"], found["unanswered"]) == (100, 1)
    assert found["accuracy"]["pass@1"] == pytest.approx(100 / 6, abs=1e-3)


def test_only_the_first_n_count_and_equal_answers_vote_together(cli, tmp_path):
    saved(tmp_path / "pool.jsonl", pool(("a", "3"), ("a", r"\frac{1}{2}"), ("a", "0.5")))
    majority = [
        json.loads(cli(f"rerank pool.jsonl --n {n} --json").stdout)["accuracy"]["majority"]
        for n in (2, 3)
    ]
    assert majority == [0, 100]
    saved(
        tmp_path / "scores.jsonl",
        *[{"id": f"p-{n}", "scores": own} for n, own in enumerate([[1, 1], [0.2], [0.1]])],
    )
    result = cli("rerank pool.jsonl --scores scores.jsonl")
    assert "1 could not be scored, and rank last: wrong_length" in result.stdout
    assert "fewer than 8 candidates" in result.stderr


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("1,000", "$1000.00", True),
        ("True", r"\text{true}", True),
        ("x = 3 ± 2sqrt(14)", r"x = 3 \pm 2\sqrt{14}", True),
        ("36x^10y^7", "36 y^{7} x^{10}", True),
        (r"\frac{\sqrt{2}}{2}", r"\frac{1}{\sqrt{2}}", True),
        ("18", "18 dollars", True),
        ("18", r"18 \text{ dollars}", True),
        ("18", "18 million", False),
        ("1:15", "2:30", False),
        ("0.33", "1/3", False),
        ("no", "on", False),
        ("x + 1", "x - 1", False),
    ],
)
def test_answers_are_compared_by_meaning(one, other, same):
    assert same_answer(one, other) == same


def test_an_answer_is_never_run(tmp_path):
    assert not same_answer("2", f"__import__('pathlib').Path('{tmp_path}/x').touch()")
    assert not list(tmp_path.iterdir())


def test_steps_and_answers_are_found_in_text():
    assert split_steps("It is so. Then 3.5 is.\nANSWER:\tTrue\n") == (
        "It is so.",
        "Then 3.5 is. ANSWER:\tTrue",
    )
    assert split_steps("One = <<1=1>>1\nTwo\nA: 2") == ("One = 1", "Two A: 2")
    assert split_steps("A. B\nC\n\nD") == ("A. B\nC", "D")
    texts = [
        r"\boxed{1}, no: \boxed{\frac{1}{2}}.",
        "x\n#### 7",
        "So the answer is 8.",
        r"\boxed{1",
    ]
    assert [*map(final_answer, texts)] == [r"\frac{1}{2}", "7", "8", None]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("So the answer is 18. I hope this helps!", "18"),
        ("**Final Answer:** 1.5", "1.5"),
        ("#### Step 1\nAdd.\n#### Step 2\nThe answer is:\n18", "18"),
        ("To find what the answer is we multiply 9 by 2.", None),
    ],
)
def test_an_answer_is_found_as_models_write_it(text, answer):
    assert final_answer(text) == answer


def test_the_answer_of_every_chain_of_ours_is_found():
    for pair in synth.Generator(seed=8)[:80]:
        last = pair.correct.completions[-1]
        assert same_answer(pair.correct.answer, final_answer(last) or ""), last


def test_logits_give_no_products_and_no_weighted_votes(tmp_path):
    report = synth.rerank(
        saved(tmp_path / "p.jsonl", pool(("b", "3"), ("a", "0.5"))),
        lambda _, steps: [SCORES[steps[0]] - 1],
    )
    assert list(report["accuracy"]) == [
        "pass@1",
        "majority",
        "best_min",
        "best_last",
        "best_mean",
        "oracle",
    ]
    assert report["accuracy"]["best_min"] == 100 and "outside 0 to 1" in report["warnings"][-1]


def test_a_pool_is_sampled_kept_and_read_again(cli, tmp_path):
    saved(
        tmp_path / "problems.jsonl",
        {"question": "Two and two?", "answer": "Add.\n#### 4"},
        {"question": ""},
    )

    def policy(body):
        return says(Random(body["seed"]).choice([r"a \boxed{4}", r"c \boxed{5}", "b, lost"]))

    with StandIn(policy) as server:
        options = {"model": "m", "endpoint": server.url, "cache": tmp_path, "out": "pool.jsonl"}
        sampled = synth.rerank("problems.jsonl", by_letter, **options)
        with pytest.raises(synth.InputError, match=r"pool.jsonl: exists"):
            synth.rerank("problems.jsonl", by_letter, **options)
    assert len(server.bodies) == 8 and "line 2" in sampled["warnings"][0]
    assert sampled["accuracy"]["best_min"] == 100 > sampled["accuracy"]["pass@1"]
    assert synth.rerank("pool.jsonl", by_letter)["accuracy"] == sampled["accuracy"]
    assert "--model: problems.jsonl has no candidates" in cli("rerank problems.jsonl").stderr


def test_search_keeps_the_best_step_of_each_round(cli, tmp_path):
    cli("generate --domain arithmetic --n 6 --out problems")
    gold = {
        pair.correct.prompt: pair.correct.answer
        for pair in synth.Generator(domain="arithmetic")[:6]
    }

    def policy(body):
        prompt, letter = body["messages"][0]["content"], Random(body["seed"]).choice("abc")
        if prompt.count(" step.\n") < 2:
            return says(f"{letter} step.\n\nA second paragraph.")
        answer = gold[prompt.partition("\n")[0]] if "c step" not in prompt else "999"
        return says(rf"{letter} \boxed{{{answer}}}")

    Path("mine.py").write_text(
        f"def score(_, steps):\n    return [{SCORES}[s[0]] for s in steps]\n"
    )
    with StandIn(policy) as server:
        line = f"search problems --scorer python:mine.py:score --model m --endpoint {server.url}"
        report = json.loads(cli(f"{line} --out found.jsonl --json").stdout)
        cut_short = cli(f"{line} --max-steps 2 --train problems")
    assert (
        report["problems"] == 6
        and report["accuracy"]["guided"] == 100 > report["accuracy"]["unguided"]
    )
    guided, _ = json.loads(Path("found.jsonl").read_text().splitlines()[0])["candidates"]
    assert guided["steps"][:2] == ["a step.", "a step."]
    assert "no answer in 6 guided" in cut_short.stdout and "6 of its 6 problems" in cut_short.stderr


@pytest.mark.parametrize(
    ("name", "problems", "figures"),
    [("folio", 182, [53.5, 54.9, 85.2]), ("proofwriter", 360, [45.3, 43.6, 77.8])],
)
def test_the_public_pools_give_the_published_figures(real, name, problems, figures):
    report = synth.rerank(real / f"pools/{name}-gpt-3.5.jsonl", n=10)
    assert (report["problems"], [round(own, 1) for own in report["accuracy"].values()]) == (
        problems,
        figures,
    )


def test_gsm8ks_model_solutions_are_shuffled_and_an_oracle_solves_887(real):
    path = real / "gsm8k/example_model_solutions.jsonl"
    report = synth.rerank(path)
    assert (report["problems"], round(report["accuracy"]["oracle"] * 13.19)) == (1319, 887)
    assert synth.rerank(path, n=1)["accuracy"]["pass@1"] == pytest.approx(
        report["accuracy"]["pass@1"], abs=3
    )


def test_the_folio_pool_is_found_to_overlap_pairs_from_the_folio_file(real, tmp_path):
    synth.Generator(source=real / "folio/folio-validation.jsonl").write(tmp_path / "train", 8)
    report = synth.rerank(real / "pools/folio-gpt-3.5.jsonl", train=tmp_path / "train")
    assert "also in the training data" in report["warnings"][0]


RIGHT, WRONG = r"So \boxed{31}.", r"So \boxed{32}."
ASKED = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "25 + 6?"}]


def chat(reply):
    return [*ASKED, {"role": "assistant", "content": reply}]


@pytest.mark.parametrize(
    "rows",
    [
        [{"question": "25 + 6?", "answer": "31", "response": [RIGHT, WRONG]}],
        [{"problem": "25 + 6?", "answer": 31.0, "completions": [RIGHT, None]}],
        [{"problem": "25 + 6?", "answer": ["31"], "outputs": [{"text": RIGHT}, {"error": "x"}]}],
        [{"Problem": "25 + 6?", "Gold Answer": 31, "Answer": 32, "Responses": str([RIGHT, WRONG])}],
        [{"prompt": ASKED, "reward_model": {"ground_truth": "31"}, "candidates": [RIGHT, ""]}],
        [{"prompt": ASKED, "gt": "31", "candidates": [{"text": "So", "Answer": 31}, chat(WRONG)]}],
        [{"problem": "25 + 6?", "solution": RIGHT, "response_1": RIGHT, "response_2": WRONG}],
        [{"question": "25 + 6?", "gold": "31", "model_prediction": own} for own in (RIGHT, None)],
        [{"problem": "25 + 6?", "answer": "31", "solution": own} for own in (RIGHT, WRONG)],
        [{"messages": chat(own), "answer": "31"} for own in (RIGHT, WRONG)],
    ],
)
def test_a_pool_is_read_as_samplers_save_it(tmp_path, rows):
    asked = set()
    report = synth.rerank(
        saved(tmp_path / "pool.jsonl", *rows),
        lambda problem, steps: asked.add(problem) or [1] * len(steps),
    )
    assert (report["problems"], report["n"], report["coverage"]) == (1, 2, 100)
    assert report["accuracy"]["pass@1"] == 50 and asked == {"25 + 6?"}


def test_rows_that_are_left_out_lower_the_coverage(tmp_path):
    rows = [
        {"problem": problem, "gold": gold, "answer": "31", "response": RIGHT}
        for problem, gold in [("a", "31"), ("b", "7"), ("a", "31"), ("c", None), ("d", "#N/A")]
    ]
    report = synth.rerank(path := saved(tmp_path / "pool.jsonl", *rows))
    assert (report["problems"], report["left_out"], report["coverage"]) == (2, 2, 60)
    first = synth.rerank(path, limit=1)
    assert (first["n"], first["accuracy"]["pass@1"], first["coverage"]) == (2, 100, 100)


def test_a_reference_solution_is_no_candidate(tmp_path):
    path = saved(tmp_path / "math.jsonl", {"problem": "25 + 6?", "solution": RIGHT, "answer": "31"})
    with pytest.raises(synth.InputError, match="has no candidates"):
        synth.rerank(path)


def test_a_dataset_gives_one_split_and_must_be_intact(tmp_path):
    splits = {"train": 0.5, "test": 0.5}
    synth.Generator(domain="arithmetic", splits=splits).write(folder := tmp_path / "data", 12)
    with StandIn(lambda _: says(RIGHT)) as server:
        options = {"model": "m", "endpoint": server.url, "cache": tmp_path, "n": 1}
        with pytest.raises(synth.InputError, match="choose one of test, train"):
            synth.rerank(folder, **options)
        sizes = [synth.rerank(folder, split=own, **options)["problems"] for own in splits]
        assert sum(sizes) == 12
        assert synth.rerank(f"{folder}:test", **options)["problems"] == sizes[1]
        next(folder.glob("data/test*")).write_bytes(b"")
        with pytest.raises(synth.InputError, match="test"):
            synth.search(folder, "clean", split="test", **options)


def test_search_scores_no_heading_or_formula_alone_and_survives_failures(tmp_path):
    replies = ["### Step 1\n\nAdd them.", "$$\n25 + 6\n$$", "So we get\n\\[\n\n\\boxed{31}\n\\]"]
    rows = [{"problem": own, "answer": "31"} for own in ("25 + 6?", "Fails")]

    def policy(body):
        prompt = body["messages"][0]["content"]
        reply = replies[("Add them" in prompt) + ("$$" in prompt)]
        if prompt.startswith("Fails"):
            return says(RIGHT, "length")
        return says(reply.partition("\n\n")[0] if body.get("stop") else reply)

    with StandIn(policy) as server:
        options = {"model": "m", "endpoint": server.url, "cache": tmp_path, "n": 2}
        out = tmp_path / "found.jsonl"
        report = synth.search(saved(tmp_path / "p.jsonl", *rows), "clean", out=out, **options)
    guided, _ = json.loads(out.read_text().splitlines()[0])["candidates"]
    assert guided["steps"] == ["\n\n".join(replies[:2]), replies[2]]
    assert (report["accuracy"]["guided"], report["unanswered"]["guided"]) == (50, 1)


@pytest.mark.parametrize(
    ("command", "scorer", "engine", "share"),
    [
        (synth.search, by_letter, {}, 0.45),
        (synth.search, "critic:judge", {}, 0.45),
        (synth.search, by_letter, {"gpu_memory_utilization": 0.7}, 0.7),
        (synth.search, "calculator", {}, None),
        (synth.rerank, by_letter, {}, 0.45),
        (synth.rerank, "critic:judge", {}, None),
    ],
)
def test_a_policy_leaves_room_on_the_gpu(tmp_path, monkeypatch, command, scorer, engine, share):
    def start(options):
        raise synth.SynthError(f"started with {options.engine.get('gpu_memory_utilization')}")

    monkeypatch.setattr("synth.io.llm.client.InProcess", start)
    path = saved(tmp_path / "p.jsonl", {"problem": "25 + 6?", "answer": "31"})
    with pytest.raises(synth.SynthError, match=f"started with {share}"):
        command(path, scorer, model="m", engine=engine, cache=tmp_path)


def test_samples_are_found_where_qwens_harness_saves_them(tmp_path):
    samples = {"code": [r"\boxed{31}", r"\boxed{3}"], "pred": ["31", "3"], "score": [True, False]}
    row = {"question": "What is 25 + 6?", "gt": "31", "solution": r"\boxed{31}", **samples}
    (tmp_path / "pool.jsonl").write_text(json.dumps(row))
    assert synth.rerank(tmp_path / "pool.jsonl", "clean")["accuracy"]["pass@1"] == 50
