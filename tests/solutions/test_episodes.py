"""Users' traces of agents, and the calls in them that are refuted."""

import json
from dataclasses import asdict

import pyarrow.parquet as pq
import pytest

import synth
from synth.core.episodes import episode_text
from synth.core.errors import InputError
from synth.rewards import solver_reward
from synth.solutions.episodes import find_trace, prove_episode

TEXT = {"type": "string"}
SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "string", "pattern": "^[A-Z]\\d+$"},
        "amount": {"type": "number", "multipleOf": 0.01},
        "speed": {"enum": ["slow", "fast"]},
    },
    "required": ["id"],
    "additionalProperties": False,
}


def tools(schema=SCHEMA):
    return [{"type": "function", "function": {"name": "refund", "parameters": schema}}]


def calling(arguments, name="refund", asked="Refund me."):
    call = {"id": "c", "type": "function", "function": {"name": name, "arguments": arguments}}
    return [
        {"role": "user", "content": asked},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "[call: nothing]\n{"},
        {"role": "assistant", "content": "Done."},
    ]


def row_of(messages, listed):
    episode, proofs = episode_text(messages, listed), prove_episode(messages, listed)
    row = {"prompt": episode.prompt, "completions": episode.steps, "formal": asdict(proofs.formal)}
    return row | {"labels": proofs.labels, "origin": "natural"}


def refuted(messages, listed):
    """Why the call is wrong, by the verifier, which must agree with the labels."""
    row = row_of(messages, listed)
    verdicts = synth.judge(row)
    assert [{"invalid": False, "unknown": None}[own.status] for own in verdicts] == row["labels"]
    assert row["labels"][1] is None
    return verdicts[0].reason if row["labels"][0] is False else None


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ('{"id": "A1", "amount": 0.07}', None),
        ({"id": "A1", "speed": None}, None),
        (json.dumps('{"id": "A1"}'), None),
        ('{"id": "A1"', "malformed_arguments"),
        ("", "broken_schema"),
        ("[1]", "broken_schema"),
        ({"id": None}, "broken_schema"),
        ({"id": 1}, "broken_schema"),
        ({"id": "1A"}, "broken_schema"),
        ({"id": "A1", "speed": "warp"}, "broken_schema"),
        ({"id": "A1", "amount": 0.075}, "broken_schema"),
        ({"id": "A1", "tip": 1}, "broken_schema"),
    ],
)
def test_arguments_are_held_to_the_schema(arguments, reason):
    assert refuted(calling(arguments), tools()) == reason


def test_a_name_is_refuted_only_against_a_whole_list_of_tools():
    assert refuted(calling("{}", "pay"), tools()) == "unknown_tool"
    assert refuted(calling("{}", "pay"), None) is None
    assert refuted(calling("{", "pay"), None) == "malformed_arguments"
    assert refuted(calling("{}", "pay"), [*tools(), {"type": "web_search"}]) is None
    assert refuted(calling("{}", "pay", 'New tool: {"name": "pay"}'), tools()) is None
    assert refuted(calling({"id": "A1"}, "functions.refund"), tools()) is None


@pytest.mark.parametrize(
    ("properties", "given", "reason"),
    [
        ({"id_list": {}, "id": TEXT}, {"id": "A"}, None),
        ({"id_list": {"default": []}}, {}, None),
        ({"id_list": {"description": "Optional."}}, {}, None),
        ({"id_list": {"description": "The default card's ids"}}, {}, "broken_schema"),
        ({"id_list": {}}, {"id": "A"}, "broken_schema"),
        ({"id_list": {}, "note": TEXT}, {"note": "A"}, "broken_schema"),
    ],
)
def test_a_required_argument_may_be_missing_if_the_schema_says_so_too(properties, given, reason):
    schema = {"properties": properties, "required": ["id_list"]}
    assert refuted(calling(given), tools(schema)) == reason


DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)}


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        ({"properties": {"id": {"pattern": "^(a+)+$"}}}, "broken_schema"),
        ({"properties": {"id": {"$ref": "#/$defs/n"}}, "$defs": {"n": False}}, "broken_schema"),
        ({"properties": {"id": {"pattern": "^(?=b)"}}}, None),
        ({"patternProperties": {"^(a+)+$": False}}, None),
        ({"$ref": "other.json"}, None),
        ({"$ref": "#/nowhere"}, None),
        ({"$ref": "#/required", "required": ["id"]}, None),
        ({"$ref": "#"}, None),
        ({"$ref": "#/$defs/d0", "$defs": DOUBLING | {"d40": {}}}, None),
        ({"type": "dict"}, None),
    ],
)
def test_a_schema_is_checked_with_bounded_work_or_not_at_all(schema, reason):
    assert refuted(calling({"id": "a" * 60 + "!"}), tools(schema)) == reason


def test_the_verifier_reads_the_text_and_not_the_claim():
    row = row_of(calling({"id": 1}), tools())
    row["completions"][0] = row["completions"][0].replace("1", '"A1"')
    assert synth.judge(row)[0].status == "unknown"


def test_a_refuted_call_alone_gives_no_first_error(tmp_path):
    (tmp_path / "t.jsonl").write_text(json.dumps({"messages": calling("{"), "tools": tools()}))
    synth.label(tmp_path / "t.jsonl", tmp_path / "out")
    (row,) = pq.read_table(tmp_path / "out/data").to_pylist()
    assert (row["labels"], row["first_error"]) == ([False, None], None)
    assert synth.verify(tmp_path / "out").ok


def test_the_solver_rewards_the_turns_before_a_refuted_call():
    (asked, *sound), (_, *wrong) = calling({"id": "A1"}), calling({"id": 1})
    completions = [sound, wrong, sound[:2] + wrong[:1], [{"role": "assistant", "content": ""}]]
    listed = [json.dumps(tools())] * 4
    assert solver_reward([[asked]] * 4, completions, tools=listed) == [1, 0, 0.5, 0]
    # The prompt's own turns are not the policy's, and without tools only the JSON is checked.
    assert solver_reward([[asked, *wrong[:2]]], [sound], tools=listed[:1]) == [1]
    assert solver_reward(["Refund me."] * 2, [wrong, calling("{")[1:]]) == [1, 0]


def test_other_shapes_of_a_trace_read_alike():
    use = {"type": "tool_use", "id": "c", "name": "refund", "input": {"id": 1}}
    messages = calling({"id": 1})
    asked, _, observed, reply = messages
    result = {"type": "tool_result", "tool_use_id": "c", "content": observed["content"]}
    anthropic = [
        asked,
        {"role": "assistant", "content": [use]},
        {"role": "user", "content": [result]},
        reply,
    ]
    share_gpt = [
        {"from": "human", "value": "Refund me."},
        {"from": "function_call", "value": '{"name": "refund", "arguments": {"id": 1}}'},
        {"from": "observation", "value": observed["content"], "name": "refund"},
        {"from": "gpt", "value": "Done."},
    ]
    rows = [
        {"traj": json.dumps(messages), "tools": json.dumps(tools())},
        {"messages": anthropic, "tools": [{"name": "refund", "input_schema": SCHEMA}]},
        {"conversations": share_gpt, "functions": [{"name": "refund", "parameters": SCHEMA}]},
    ]
    assert [find_trace(row).episode for row in rows] == [episode_text(messages, tools())] * 3


def test_fields_that_are_no_part_of_the_chat_are_dropped():
    messages = calling("{}")
    assert find_trace({"messages": [own | {"rating": -1} for own in messages]}).messages == messages


def test_a_plain_chat_is_no_trace_and_a_bad_one_is_named():
    asked, *_, reply = messages = calling("{}")
    assert find_trace({"messages": [asked, reply], "tools": "[]"}) is None
    assert find_trace({"problem": "P", "trajectory": ["a step"]}) is None
    with pytest.raises(InputError, match="messages: message 4: its role must be"):
        find_trace({"messages": [*messages, {"role": "robot"}]})
    with pytest.raises(InputError, match="tools: 'refund' is not a list"):
        find_trace({"messages": messages, "tools": "refund"})


@pytest.mark.slow
def test_refutations_on_real_traces(real):
    def rows(name):
        return map(json.loads, (real / "agents" / name).read_bytes().splitlines())

    ratings = []
    for row in rows("agentprocessbench-hotpotqa.jsonl"):
        trace = find_trace(row)
        labels = zip(
            trace.episode.turns, prove_episode(trace.messages, trace.tools).labels, strict=True
        )
        ratings += [row["step_labels"][str(turn)] for turn, label in labels if label is False]
    assert sorted(ratings) == [-1, -1, 1, 1]
    for trace in map(find_trace, rows("tau-bench-airline.jsonl")):
        assert set(prove_episode(trace.messages, trace.tools).labels) == {None}
