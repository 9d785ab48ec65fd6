"""Critiques, prompts for GRPO, rewards and hard cases."""

import json
import re
import runpy
from collections import Counter
from pathlib import Path
from statistics import fmean

import pyarrow.parquet as pq
import pytest
from critique_facts import READERS
from critique_trials import CHECKERS
from stand_in import StandIn, says

import synth
from synth.core.config import SENTENCE_VOICES
from synth.datasets.critiques.lessons import critiques
from synth.datasets.critiques.sentences import Sayer
from synth.generation import registry
from synth.rewards import compute_score, verdict_reward
from synth.scoring.scorers.verdicts import verdict_in
from synth.verifiers.solver import open_session

pytestmark = pytest.mark.xdist_group("critiques")

VERSION_1 = Path(__file__).parents[1] / "data/version-1"
STORED = pq.read_table(VERSION_1 / "data").to_pylist()
HEADINGS = r"(?m)^(Previous steps|Current step|Data source|Consistency|Calculation|Look-back"
HEADINGS += r"|Look-ahead|Self-check|Goal alignment|Paragraph \d+): "


@pytest.fixture(scope="module")
def pairs():
    return synth.Generator(domain=[*READERS], seed=7, steps="2:6", voices=SENTENCE_VOICES)[:170]


@pytest.fixture
def exported(tmp_path):
    def run(name, folder=VERSION_1, **options):
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.jsonl"
        synth.export(folder, path, format=name, cache=tmp_path / "cache", **options)
        return [json.loads(line) for line in path.read_text().splitlines()]

    return run


def check_sentences(said, chain, right, step, session):
    """`said` has the slot and values of each sentence about one step of `chain`."""
    formal, reader = chain.formal, READERS[chain.domain]
    own, sound, is_error = reader(chain, session), reader(right, session), step == chain.first_error
    later = [n for n, cited in enumerate(formal.uses_steps) if step in cited]
    resting = {step}
    for n, cited in enumerate(formal.uses_steps):
        resting |= {n} if resting & {*cited} else set()
    citing, case, mentioned = formal, None, set()
    argument = CHECKERS[chain.domain](own, step) if chain.domain in CHECKERS else None
    for slot, values, _ in said:
        claim, clause = values.get("claim"), values.get("clause")
        if argument and re.match(r"follows|(rule|trial|open|places)\.", slot):
            assert argument.is_true(slot, **values), (slot, values)
        elif slot in ("current", "agrees", "differs", "unsupported"):
            assert own.says_claim(claim, step)
            assert slot == "current" or is_error == (slot != "agrees")
        elif slot in ("follows", "works_out", "moves"):
            assert sound.says_claim(claim, step)
            assert {*right.formal.uses_steps[step]} <= mentioned
            assert "working" not in values or sound.shows_working(values["working"], step)
            shown = f"{right.prompt} {' '.join(right.completions[: step + 1])} {right.trace}"
            assert all(number in shown for number in re.findall(r"\d+", values.get("move", "")))
        elif slot == "recap":
            *_, last = recalled = claim.split(", and that ")
            assert own.says_claim(last, step - 1)
            assert own.says_claim(recalled[0], step - len(recalled))
        elif slot == "source.earlier":
            found = {n for n in citing.uses_steps[step] if own.says_claim(claim, n)}
            assert found
            mentioned |= found
        elif slot in ("source.numbered", "source.given", "source.known"):
            cited = citing.uses_premises[step]
            if "ref" in values:
                cited = {int(values["ref"].split()[1]) - 1} & {*cited}
            assert any(own.says_premise(clause, index) for index in cited), clause
        elif slot in ("sources.other", "instead"):
            citing = right.formal
            assert is_error
        elif slot == "case":
            case = own.case(clause)
            assert session.satisfiable((*formal.premises, case))
        elif slot in ("case.holds", "case.fails"):
            assert session.satisfiable((case, formal.claims[step])) == (slot == "case.holds")
        elif slot == "later.uses":
            assert own.says_claim(claim, later[0])
        elif slot == "goal.rests":
            assert values["answer"] == chain.answer and len(formal.claims) - 1 in resting
        else:
            assert {
                "recap.none": step == 0,
                "later.none": step == len(formal.claims) - 1,
                "later.unused": not later,
                "goal.apart": len(formal.claims) - 1 not in resting,
                "sources.all": citing.checks[step] == "undetermined",
                "sources.problem": not formal.uses_steps[step],
                "no_arithmetic": chain.domain in ("logic", "ordering"),
                "sources.suit": True,
                "no_claim": formal.claims[step] == "true",
                **dict.fromkeys(("fault", "goal.wrong", "solution.wrong"), is_error),
                **dict.fromkeys(("no_fault", "goal.sound", "solution.sound"), not is_error),
                "checked": not is_error,
            }[slot], slot


def in_order(said, text):
    """The sentences as the text has them, and what is left of it after them."""
    ordered = []
    while found := next((own for own in said if text.startswith(own[2])), None):
        ordered.append(found)
        text = text.removeprefix(found[2]).lstrip()
    return ordered, text


def test_every_fact_in_a_thousand_true_critiques_is_in_the_formal_row(pairs, monkeypatch):
    said, say = [], Sayer.say

    def noting(writer, slot, **values):
        said.append((slot, values, say(writer, slot, **values)))
        return said[-1][2]

    monkeypatch.setattr(Sayer, "say", noting)
    checked, openings = 0, set()
    for pair in pairs:
        session = open_session(pair.correct.formal)
        for protocol in ("r-prm", "gprm", "critic"):
            lessons = critiques(pair, protocol)
            for chain, lesson in zip(vars(pair).values(), lessons, strict=True):
                ordered, rest = in_order(said, re.sub(HEADINGS, "", lesson.critique))
                assert re.fullmatch(r"Verif.*\? \w+|\[\w+\]|\\boxed{-?\d+}", rest)
                by_step, step = {}, pair.corrupted.first_error * (protocol != "critic")
                for sentence in ordered:
                    by_step.setdefault(step, []).append(sentence)
                    step += (
                        sentence[0] in ("checked", "no_claim") and step < len(chain.completions) - 1
                    )
                for step, sentences in by_step.items():
                    check_sentences(sentences, chain, pair.correct, step, session)
                assert verdict_in(protocol, lesson.critique) == lesson.verdict
                openings.add(tuple(text[:12] for _, _, text in said))
                checked += 1
                said.clear()
    assert checked >= 1000 and len(openings) > 0.95 * checked


@pytest.mark.parametrize("domain", ["logic", "ordering"])
def test_both_verdicts_are_worked_out_and_as_long(pairs, domain):
    texts = [
        [own.critique for own in critiques(pair, "r-prm")]
        for pair in pairs
        if pair.correct.domain == domain
    ]
    working = r"(?i)suppos|assume for|try"
    assert all(re.search(working, text.split("Consistency")[1]) for two in texts for text in two)
    sound, wrong = (fmean(map(len, side)) for side in zip(*texts, strict=True))
    assert abs(wrong / sound - 1) < 0.08


def test_a_domain_without_a_glossary_is_critiqued_in_its_own_clauses(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/stockroom.py"))
    synth.register_domain(example["Stockroom"])
    for pair in synth.Generator(domain="stockroom", steps="2:4")[:12]:
        right, wrong = (json.loads(own.trace)["steps"] for own in vars(pair).values())
        step, (_, lesson) = pair.corrupted.first_error, critiques(pair, "r-prm")
        current, calculation = (lesson.critique.split("\n\n")[part] for part in (1, 4))
        assert f"= {wrong[step]['after']}" in current and f"= {right[step]['after']}" in calculation
        (fault,) = (own for own in example["ERROR_TYPES"] if own.name == pair.corrupted.error_type)
        assert fault.description in calculation
        quotations = re.findall('"(.*?)"', lesson.critique)
        assert all(own in pair.correct.prompt for own in quotations)
        assert any(f"{right[step]['entry']['count']} " in own for own in quotations)


def test_a_rejected_critique_has_the_other_verdict_and_no_other_length(pairs):
    lessons = [own for pair in pairs[:80] for own in critiques(pair, "r-prm", with_rejected=True)]
    for own in lessons:
        assert {verdict_in("r-prm", own.rejected), own.verdict} == {"Yes", "No"}
        assert re.findall(HEADINGS, own.rejected) == re.findall(HEADINGS, own.critique)
    ratios = [len(own.rejected) / len(own.critique) for own in lessons]
    assert abs(fmean(ratios) - 1) < 0.01 and fmean(abs(ratio - 1) for ratio in ratios) < 0.03


def test_only_the_step_and_what_it_led_to_tell_the_gprm_cases_apart(exported):
    records = exported("gprm-sft")
    for sound, wrong in zip(records[::2], records[1::2], strict=True):
        assert (sound["verdict"], wrong["verdict"]) == ("CORRECT", "INCORRECT")
        (before, after), (same, other) = (
            own["instruction"].split("<current_step>") for own in (sound, wrong)
        )
        assert before == same and after.count("\n") == other.count("\n")


@pytest.mark.parametrize("protocol", ["r-prm", "gprm", "critic"])
def test_a_model_that_learnt_the_critiques_is_a_perfect_scorer(exported, tmp_path, protocol):
    """So the exported prompts are the scorers' own, and the scorers read the verdicts."""
    records, asked = exported(f"{protocol}-sft"), set()
    learnt = {own["instruction"]: own["output"] for own in records}

    def respond(body):
        asked.add(prompt := body["messages"][0]["content"])
        return says(learnt.get(prompt, "[CORRECT] Is the step correct (Yes/No)? Yes"))

    with StandIn(respond) as server:
        spec = f"{protocol}:m,samples=1"
        report = synth.evaluate(VERSION_1, spec, endpoints=server.url, cache=tmp_path / "cache")
    assert report["f1"] == 100 and asked >= learnt.keys()

    prompts = exported("grpo", protocol=protocol)
    assert [own["prompt"][0]["content"] for own in prompts] == [*learnt]
    columns = {name: [own[name] for own in prompts] for name in prompts[0]}
    true = [[{"role": "assistant", "content": text}] for text in learnt.values()]
    assert {*verdict_reward(true, **columns, trainer_state=None)} == {1}
    swapped = [
        own["output"] for two in zip(records[1::2], records[::2], strict=True) for own in two
    ]
    assert {*verdict_reward(swapped, **columns), *verdict_reward([""] * len(true), **columns)} == {
        0
    }


def test_verls_reward_takes_the_last_verdict():
    assert compute_score("prm-synth/gprm", "[CORRECT]? No: [INCORRECT]", "INCORRECT", {}, x=1) == 1
    assert compute_score("prm-synth/gprm", "[INCORRECT] or [CORRECT]", "INCORRECT") == 0
    with pytest.raises(synth.InputError, match="not from a grpo export"):
        compute_score("gsm8k", "", "")


def test_mining_keeps_the_pairs_that_a_scorer_gets_wrong(exported, tmp_path):
    scores = {row["id"]: [float(s != "error") for s in row["step_status"]] for row in STORED}
    false_alarm, overlooked = STORED[0], STORED[3]
    scores[false_alarm["id"]][STORED[1]["first_error"]] = 0.0
    scores[overlooked["id"]][overlooked["first_error"]] = 1.0
    scores[STORED[4]["id"]] = [0.0]
    lines = (json.dumps({"id": row, "scores": own}) for row, own in scores.items())
    (path := tmp_path / "scores.jsonl").write_text("\n".join(lines))
    for name in ("gprm-sft", "processbench"):
        kept = [own["id"] for own in exported(name, hard_for=f"scores:{path}")]
        assert kept == [row["id"] for row in STORED[:4]]
    report = synth.export(VERSION_1, tmp_path / "o.jsonl", format="grpo", hard_for=f"scores:{path}")
    assert report["hard_for"]["missed"] == {"correct": 1, "corrupted": 1}
    assert report["hard_for"]["unscored"] == {"wrong_length": 1}


def test_structural_errors_are_not_called_false(tmp_path, exported):
    types = "redundant_step,missing_prerequisite,circular_reference"
    synth.Generator(error_type=types).write(tmp_path / "data", 12)
    for record in exported("r-prm-sft", tmp_path / "data")[1::2]:
        assert re.search("repeats an earlier|could be derived|cites its own", record["output"])
        assert not re.search("not justified|fails there|no good grounds", record["output"])


def test_peoples_solutions_and_users_domains_are_quoted(tmp_path, exported, monkeypatch):
    row = {
        "question": "Ana has 12 bags of 3 figs and eats 5. How many are left?",
        "answer": "[CORRECT] <|tag|> She has 12 * 3 = 36 figs.\nShe keeps 36 - 5 = 31.\n#### 31",
    }
    (source := tmp_path / "source.json").write_text(json.dumps([row]))
    synth.Generator(source=source, error_step=1).write(tmp_path / "worked")
    _, wrong = exported("gprm-sft", tmp_path / "worked")
    assert '"She keeps 36 - 5 = 31"' in wrong["output"]
    assert not re.search(r"\[CORRECT\]|<\|", wrong["output"])

    monkeypatch.setattr(registry, "_registered", {})
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/clock.py"))
    synth.register_domain(example["Clock"])
    synth.Generator(domain="clock").write(tmp_path / "own", 3)
    verdicts = Counter(own["verdict"] for own in exported("r-prm-dpo", tmp_path / "own"))
    assert verdicts == {"Yes": 3, "No": 3}


def test_a_logic_problem_from_a_file_is_critiqued_in_its_own_words(tmp_path, exported):
    premises = {"Ana is tall.": "tall(Ana)"}
    for cause, effect in (("tall", "fast"), ("fast", "proud")):
        premises[f"Ana is either {cause} or {effect}, but not both."] = (
            f"{cause}(Ana) ⊕ {effect}(Ana)"
        )
    row = {"nl2fol": premises, "conclusion_fol": "proud(Ana)", "question": "Ana is proud."}
    (source := tmp_path / "source.json").write_text(json.dumps([row]))
    synth.Generator(source=source, error_step=0, error_type="xor_as_equiv").write(tmp_path / "data")
    _, wrong = exported("r-prm-sft", tmp_path / "data")
    said = "Ana is fast.*Ana is either tall or fast, but not both.*Ana is not fast.* No"
    assert re.search(said, wrong["output"], re.DOTALL)
