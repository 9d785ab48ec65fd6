"""Agents' episodes: their labels, their proofs, and all that reads their rows."""

import json
import re
import runpy
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from itertools import product
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import synth
from synth.core.config import Config
from synth.core.episodes import episode_text, split_step
from synth.core.errors import Redraw
from synth.core.seeding import digest
from synth.datasets.critiques.grounds import Grounds
from synth.datasets.critiques.lessons import critiques
from synth.datasets.verification.episodes import check_messages
from synth.domains.tool_use import Condition, Field, ToolUse, for_template, replay
from synth.domains.tool_use.errors import FAULTS
from synth.domains.wording.library import Library
from synth.generation import registry
from synth.generation.pipeline import Pipeline
from synth.io.overlap import shared_problems
from synth.io.tables.labelled import read_labelled
from synth.scoring.scorers.verdicts import verdict_in
from synth.testing.properties import check_pair
from synth.verifiers.formal import Rejected
from synth.verifiers.rows import check_rows

pytestmark = pytest.mark.xdist_group("tool_use")

EXAMPLE = Path(__file__).parents[2] / "examples/lending_library.py"
LIBRARY = runpy.run_path(str(EXAMPLE))["LIBRARY"]
DOMAIN = registry.domain_named("tool_use")
# The mix is measured for each length, so the tests keep to one.
STEPS = 5


def pipeline(**options):
    return Pipeline(DOMAIN, Config(steps=(STEPS, STEPS), **options), Library(None, []))


def pair_with(error_type, seed=0):
    return pipeline(error_types=(error_type,)).pair(digest(error_type, seed), Counter())


def verify(*rows):
    check_rows(*rows)
    for side, row in enumerate(rows):
        check_messages(row, side)


def rewritten(chain, edit):
    """The row after an edit to its messages, with its prompt and steps made to match."""
    row, messages = chain.to_row(), json.loads(chain.messages)
    edit(messages)
    episode = episode_text(messages, json.loads(chain.tools))
    texts = {"prompt": episode.prompt, "completions": episode.steps}
    return row | texts | {"messages": json.dumps(messages)}


@pytest.fixture(scope="module")
def pairs():
    return {name: pair_with(name) for name in FAULTS}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("episodes") / "data"
    synth.Generator(domain="tool_use", steps=STEPS).write(path, 6)
    return path


def test_it_joins_a_mix_only_on_request():
    assert "tool_use" not in registry.DOMAINS and "tool_use" in synth.catalog()["domains"]
    modules = Counter(fault.module for fault in FAULTS.values())
    assert min(modules[name] for name in ("memory", "reflection", "planning", "action")) >= 4


def test_replaying_the_calls_gives_the_observations(pairs):
    for chain in (own for pair in pairs.values() for own in (pair.correct, pair.corrupted)):
        shown = [own["content"] for own in json.loads(chain.messages) if own["role"] == "tool"]
        assert replay(chain) == replay(chain.to_row()) == shown
    with pytest.raises(synth.InputError, match="cannot be replayed"):
        replay({"id": "7", "trace": "{}", "messages": None})


@pytest.mark.parametrize("error_type", ["malformed_call", "unknown_tool"])
def test_a_refused_call_gets_the_sound_twins_error_and_a_retry_is_not_wrong(error_type):
    for pair in (pair_with(error_type, seed) for seed in range(20)):
        chain, after = pair.corrupted, pair.corrupted.first_error + 1
        results = {split_step(own.completions[after])[0][-22:] for own in (pair.correct, chain)}
        assert results == {"Error: invalid request"}
        assert {*chain.step_status[after:]} == {"unaffected"}
        if chain.step_rule[after] == "retry":
            return
    pytest.fail("the agent never retries")


def test_what_follows_from_a_wrong_record_or_tool_is_propagated(pairs):
    for error_type in ("wrong_tool", "wrong_argument"):
        chain = pairs[error_type].corrupted
        has_failed = "Error: " in chain.completions[chain.first_error + 1]
        expected = "unaffected" if has_failed else "propagated"
        assert chain.step_status[chain.first_error + 1] == expected


def _first(messages, role, holding=""):
    return next(m for m in messages if m["role"] == role and holding in json.dumps(m))


def other_argument(messages):
    function = _first(messages, "assistant", "tool_calls")["tool_calls"][0]["function"]
    function["arguments"] = function["arguments"].replace('"}', '7"}')


def other_tool(messages):
    _first(messages, "assistant", "tool_calls")["tool_calls"][0]["function"]["name"] += "s"


def other_results(messages):
    for message in (own for own in messages if own["role"] == "tool"):
        message["content"] = re.sub(r'(": ")', r"\1x", message["content"])


def other_rules(messages):
    messages[0]["content"] = "Do as you like."


def unproved_number(messages):
    _first(messages, "assistant")["content"] += " That makes 777."


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (other_argument, "makes another call than it claims"),
        (other_tool, "makes another call than it claims"),
        (other_results, "is not what the episode shows"),
        (other_rules, "is not what the episode shows"),
        (unproved_number, "states 777, which it does not claim"),
    ],
)
def test_an_edit_to_the_episode_fails_even_if_every_column_has_it(pairs, edit, cause):
    pair = pairs["miscalculation"]
    verify(pair.correct.to_row(), pair.corrupted.to_row())
    with pytest.raises(Rejected, match=cause):
        verify(rewritten(pair.correct, edit), rewritten(pair.corrupted, edit))


def test_other_tampering_fails(pairs):
    pair = pairs["miscalculation"]
    right, wrong, formal = pair.correct.to_row(), pair.corrupted.to_row(), pair.corrupted.formal
    messages = json.loads(right["messages"])
    for row, cause in (
        (wrong | {"messages": right["messages"]}, "do not give the row's prompt"),
        (wrong | {"tools": "[]"}, "do not give the row's prompt"),
        (wrong | {"messages": None}, "cannot be read"),
        (wrong | {"messages": json.dumps(messages[0])}, "cannot be read"),
        (wrong | {"answer": "[1]"}, "not what the episode changed"),
        (wrong | {"formal": vars(formal) | {"premises": [*formal.premises, "true"]}}, "define"),
        (wrong | {"formal": vars(formal) | {"background": ["true"]}}, "background"),
    ):
        with pytest.raises(Rejected, match=cause):
            verify(right, row)
    late = deepcopy(pair.correct.formal.uses_premises)
    late[0].append(len(pair.correct.formal.premises) - 1)
    with pytest.raises(Rejected, match="cites what came after it"):
        verify(right | {"formal": right["formal"] | {"uses_premises": late}}, wrong)


@pytest.mark.parametrize("error_type", DOMAIN.mirrored)
def test_a_mirror_changes_one_sentence_and_trades_the_labels(error_type):
    own = pipeline(error_types=(error_type,), error_step="middle")
    for seed in range(100):
        try:
            pair, mirror = own.mirrored(digest("mirror", seed))
        except Redraw:
            continue
        assert mirror.correct.completions == pair.corrupted.completions
        return verify(mirror.correct.to_row(), mirror.corrupted.to_row())
    pytest.fail("no pair has a mirror")


def test_chat_exports_hold_the_episode(folder, tmp_path):
    rows = pq.read_table(folder / "data").to_pylist()
    synth.export(folder, steps := tmp_path / "steps.parquet", format="trl", chat=True)
    for row, record in zip(rows, pq.read_table(steps).to_pylist(), strict=True):
        episode = episode_text(record["messages"], json.loads(record["tools"]))
        assert (episode.prompt, episode.steps) == (row["prompt"], row["completions"])
        assert len(record["labels"]) == STEPS
    synth.export(folder, choices := tmp_path / "choices.jsonl", format="preference", chat=True)
    for row, line in zip(rows[1::2], choices.read_text("utf-8").splitlines(), strict=True):
        record = json.loads(line)
        steps = episode_text(record["prompt"] + record["rejected"]).steps
        assert steps == row["completions"][: row["first_error"] + 1]
        assert record["chosen"] != record["rejected"] and len(record["chosen"]) == 1


def test_an_export_is_recognised_as_training_data(folder, tmp_path):
    rows = pq.read_table(folder / "data").to_pylist()
    problems = [(row["prompt"], None) for row in rows]
    for name, chat in product(("trl", "preference", "gprm-sft"), (False, True)):
        synth.export(folder, path := tmp_path / f"{name}{chat}.parquet", format=name, chat=chat)
        assert shared_problems(problems, [path]) == len(rows) / 2
    read = [[*own.steps] for own in read_labelled(tmp_path / "trlTrue.parquet")]
    assert read == [row["completions"] for row in rows]


@pytest.mark.parametrize("protocol", ["r-prm", "gprm", "critic"])
def test_critiques_reach_their_verdicts_from_what_the_agent_had_seen(pairs, protocol):
    for error_type, pair in pairs.items():
        sound, wrong = critiques(pair, protocol)
        for lesson in sound, wrong:
            assert verdict_in(protocol, lesson.critique) == lesson.verdict
        assert FAULTS[error_type].description in wrong.critique
        assert FAULTS[error_type].description not in sound.critique
        chain, error = pair.corrupted, pair.corrupted.first_error
        seen = " ".join(
            [chain.prompt, *[split_step(own)[0] for own in chain.completions[: error + 1]]]
        )
        lines = Grounds([pair.correct, chain], error).lines()
        assert lines
        for slot, values in lines:
            quotes = re.findall(r'"\w+": [^,}]+', values.get("shown", ""))
            quotes += [values.get("clause", "").strip('"')]
            assert all(own.casefold() in seen.casefold() for own in quotes), slot


def test_a_critique_cites_the_rule_or_schema_that_is_broken(pairs):
    def critique(error_type):
        return [*critiques(pairs[error_type], "r-prm")][1].critique

    assert re.search("No tool is named|list of tools has no", critique("unknown_tool"))
    assert re.search(r"limit,? (which )?is \d.* call of .*(once|twice)", critique("gives_up"))
    assert re.search("policy is that|According to the system", critique("policy_ignored"))


def test_calls_can_be_put_into_the_text_for_a_template(pairs):
    chain = pairs["wrong_argument"].corrupted
    calls = [m["tool_calls"][0] for m in for_template(chain)["conversation"] if "tool_calls" in m]
    text = "\n".join(m["content"] for m in for_template(chain, inline_calls=True)["conversation"])
    inlined = re.findall("<tool_call>(.*?)</tool_call>", text, re.DOTALL)
    assert [*map(json.loads, inlined)] == [own["function"] for own in calls] != []


def test_the_report_shows_a_conversation_and_keeps_text_as_text(pairs):
    def hostile(chain):
        steps = [own.replace("[assistant]", "[assistant]\n<b>x</b>") for own in chain.completions]
        return replace(chain, completions=steps)

    pair = pairs["wrong_argument"]
    html = synth.show([synth.Pair(hostile(pair.correct), hostile(pair.corrupted))])._repr_html_()
    assert all(f'class="message {role}"' in html for role in ("user", "call", "observation"))
    assert "<b>" not in html and "&lt;b&gt;x" in html and "[assistant]" not in html


def test_a_model_may_not_reword_an_episode(tmp_path):
    model = {"model": "any", "endpoints": "http://127.0.0.1:9/v1", "cache": tmp_path}
    generator = synth.Generator(domain="tool_use", steps=STEPS, verbalizer="llm", **model)
    with pytest.raises(synth.InputError, match="cannot reword tool_use"):
        generator.write(tmp_path / "data", 2, dry_run=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"about": "book"}, "'book' is no table"),
        ({"goal": "renew it"}, r"'renew it' must hold \{it\}"),
        ({"policy": [Condition("owner.fines", "<=", "at most {}")]}, "a link named 'owner_id'"),
        ({"policy": [Condition("colour", "==", "only {}")]}, "colour leads to no field"),
        ({"policy": [Condition("shelf", "<=", "at most {}")]}, "shelf has no order"),
        ({"policy": [Condition("due_date", "<=", "within {} days")]}, "needs limits, in days"),
        ({"policy": [Condition("shelf", "==", "for 2 weeks if {}")]}, "has a digit"),
        ({"details": {"week_count": Field([1.5, 2.5], "{}")}}, "all whole numbers or all text"),
        ({"answer": "shelf"}, "a change or an answer, not both"),
    ],
)
def test_a_fault_in_a_world_is_named(change, cause):
    world = replace(LIBRARY, tasks=[replace(LIBRARY.tasks[0], **change)])
    with pytest.raises(synth.InputError, match=f"the world library: task .*{cause}"):
        ToolUse([world], name="library")


@pytest.mark.slow
def test_every_error_type_passes_the_properties(pairs):
    for pair in pairs.values():
        check_pair(DOMAIN, pipeline(), pair)


@pytest.mark.slow
def test_the_example_world_is_short_and_gives_proved_pairs(monkeypatch, tmp_path):
    assert len(EXAMPLE.read_text("utf-8").splitlines()) < 150
    monkeypatch.setattr(registry, "_registered", {})
    synth.register_domain(ToolUse([LIBRARY], name="library"))
    manifest = synth.Generator(domain="library", steps=STEPS).write(tmp_path / "data", 30)
    assert len(manifest["counts"]["error_type"]) >= 8 and synth.verify(tmp_path / "data").ok
