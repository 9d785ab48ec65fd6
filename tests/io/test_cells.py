import json

import numpy as np
import pytest

from synth.io.tables.cells import as_list, as_mapping
from synth.io.tables.columns import GOLD, PROBLEM, as_messages, as_problem, as_reply, find

CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": 'What\'s \\frac{1}{2} of "6"?\nSay [it].'},
    {"role": "assistant", "content": "3"},
]
CANDIDATES = [
    {"text": "It's array([1]), dtype=object", "right": True, "score": -1e-05, "steps": ["a", "b"]},
    {"text": "", "right": False, "score": None, "steps": []},
]


def numpy_text(items):
    return str(np.fromiter(items, dtype=object))


@pytest.mark.parametrize("saved", [json.dumps, str, numpy_text, list])
@pytest.mark.parametrize("items", [CHAT, CANDIDATES, [["a", "b"], ["c"]], ["a", "b"], [1, -1], []])
def test_a_list_survives_each_way_of_saving_it(saved, items):
    assert as_list(saved(items)) == items


@pytest.mark.parametrize(
    ("saved", "items"),
    [
        (np.array([[1.0, 0.5], [0.0, 1e-9]]), [[1.0, 0.5], [0.0, 1e-9]]),
        (np.array([True, False]), [True, False]),
        ([np.float32(0.5), np.int64(2), np.True_, np.str_("a")], [0.5, 2, True, "a"]),
        ([{"steps": np.array(["a", "b"], dtype=object)}], [{"steps": ["a", "b"]}]),
        ([np.array(["a"]), np.array([0.5], dtype="float32")], [["a"], [0.5]]),
        ([("a", 1)], [["a", 1]]),
        ("[+, -, 007]", ["+", "-", "007"]),
    ],
)
def test_numpy_values_and_bare_words(saved, items):
    assert as_list(str(saved)) == items


@pytest.mark.parametrize(
    "text",
    [
        "[asy] draw((0,0)--(1,1)); [/asy] Find x.",
        "[2 marks] Solve [x]",
        "[0, 1) is an interval",
        "[{1, 2}, {3}]",
        "[{'a': 1}, {'a': ",
        "[f(2)]",
        "[__import__('os')]",
        pytest.param(str(np.arange(2000)), id="abridged"),
        pytest.param("[" * 500_000, id="deep"),
        pytest.param("['" + "a\\'" * 300_000, id="unclosed"),
        pytest.param("[" + ", " * 500_000, id="commas"),
    ],
)
def test_what_only_starts_like_a_list_stays_text(text):
    with pytest.raises(ValueError, match="is not a list"):
        as_list(text)
    assert as_problem(text) == text.strip()


def test_an_object_is_no_list_and_a_list_no_object():
    with pytest.raises(ValueError, match="not a list"):
        as_list("{'a': 1}")
    with pytest.raises(ValueError, match="not an object"):
        as_mapping("[1]")


@pytest.mark.parametrize("saved", [json.dumps, str, dict])
def test_a_nested_gold_answer(saved):
    row = {"reward_model": saved({"style": "rule", "ground_truth": "31"}), "target": "x"}
    assert find(row, GOLD) == ("reward_model.ground_truth", "31")


def test_find_takes_the_first_filled_column_however_it_is_spelt():
    assert find({"gt": 1, "Gold Answer": 0}, GOLD) == ("Gold Answer", 0)
    assert find({"problem": " ", "question": float("nan"), "prompt": "p"}, PROBLEM).value == "p"
    assert find({"reward_model": "{a name}", "answer": "3"}, GOLD) is None


@pytest.mark.parametrize("saved", [json.dumps, str, numpy_text, list])
def test_a_chat_gives_its_problem_and_reply(saved):
    assert (as_problem(saved(CHAT)), as_reply(saved(CHAT))) == (CHAT[1]["content"], "3")
    assert as_reply(saved(CHAT[:2])) is None


def test_other_shapes_of_chat():
    shared = [{"from": " Human", "value": "q"}, {"from": "gpt", "value": "a"}]
    parts = [{"role": "user", "content": [{"type": "text", "text": "q"}, {"type": "image"}]}]
    assert as_messages(shared) == [("user", "q"), ("assistant", "a")]
    assert as_problem(parts) == "q"
    assert as_messages(CANDIDATES) is None
