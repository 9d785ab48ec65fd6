"""Every domain's guard: what it must reject, and what it should let through."""

import json
import re
from collections import Counter
from functools import cache, partial
from pathlib import Path
from random import Random

import edits
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

import synth
from synth.domains.logic.errors import COMMON_TYPES, QUANTIFIED_TYPES
from synth.domains.logic.puzzle import Puzzle
from synth.domains.traces import read_trace
from synth.domains.wording.patterns import Mark, find
from synth.domains.wording.reading import Unfaithful
from synth.generation.registry import DOMAINS
from synth.generation.rewording.passages import Passage, Script, words_changed
from synth.generation.rewording.rewriter import judge
from synth.generation.rewording.tally import ACCEPTED

pytestmark = pytest.mark.usefixtures("in_sentences")
REWRITES = Path(__file__).parents[1] / "data/rewrites"
every_domain = pytest.mark.parametrize("domain", DOMAINS)
# Each file of rewrites, with the number of faithful ones and the share that must be accepted.
FILES = {"logic": (200, 0.85), "word_problem": (200, 0.85)}
FILES |= dict.fromkeys(("algebra", "arithmetic", "ordering", "quantified"), (50, 0.8))
every_file = pytest.mark.parametrize("name", FILES)


def passes(passage, text):
    try:
        passage.check(text)
    except Unfaithful:
        return False
    return True


@cache
def stored(name, label):
    """Model-written rewrites with that label, each with its passage and problem."""
    own, found = DOMAINS.get(name, DOMAINS["logic"]), []
    problems, steps = map(TypeAdapter, own.data_types)
    for line in (REWRITES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        problem = problems.validate_json(json.dumps(record["problem"]))
        guard = own.rewording_guard(problem)
        for item in record["passages"]:
            kind, check = "statement", partial(guard.check_statement, item["original"])
            if "step" in item:
                step = steps.validate_json(json.dumps(item["step"]))
                kind = "step"
                check = partial(guard.check_step, step, item["index"], item["original"])
            passage = Passage(kind, 0, item["original"], check)
            found += [(passage, text, problem) for text in item.get(label, ())]
    return found


@every_file
def test_seeded_edits_that_change_the_meaning_are_rejected(name):
    """They are made both to the templates' text and to a model's paraphrases."""
    rng, texts = Random(0), list(stored(name, "faithful"))
    options = {
        "logic": {"error_types": COMMON_TYPES},
        "quantified": {"error_types": [*QUANTIFIED_TYPES]},
    }.get(name, {"domain": name})
    for pair in synth.Generator(seed=5, **options)[:12]:
        problem = read_trace(DOMAINS[pair.correct.domain], pair.correct).problem
        texts += [(passage, passage.text, problem) for passage in Script(pair).passages]
    tried, missed = Counter(), []
    for passage, text, problem in texts:
        # An edit of a text that is rejected anyway would prove nothing.
        for kind, edited in (
            edits.harmful(text, name, problem, rng) if passes(passage, text) else ()
        ):
            tried[kind] += 1
            if passes(passage, edited):
                missed.append((kind, passage.text, edited))
    print(f"{name}: rejected {tried.total() - len(missed)} of {tried.total()}")
    faithful = FILES[name][0]
    assert tried.total() >= 10 * faithful
    assert min(tried[kind] for kind in edits.TABLES[name]) >= faithful / 5, tried
    assert not missed


@every_file
def test_a_models_unfaithful_rewrites_are_rejected(name):
    rewrites = stored(name, "unfaithful")
    assert len(rewrites) > 1.5 * FILES[name][0]
    assert [text for passage, text, _ in rewrites if passes(passage, text)] == []


@every_file
def test_a_models_faithful_paraphrases_are_accepted(name):
    verdicts = Counter(judge(passage, text) for passage, text, _ in stored(name, "faithful"))
    print(f"{name}: {verdicts}")
    count, share = FILES[name]
    assert verdicts.total() == count and verdicts[ACCEPTED] >= share * count


@pytest.mark.parametrize(
    "options", [{}, {"reserved": True}, {"preset": "paper"}, {"steps": "20:30"}], ids=str
)
def test_the_guard_reads_all_that_the_templates_write(options):
    """For logic, this also reads every step back and compares it with its formal meaning."""
    for pair in synth.Generator(seed=2, **options)[: 4 if "steps" in options else 120]:
        script = Script(pair)
        assert script.readable, pair.corrupted.completions
        same = {passage: passage.text for passage in script.passages}
        assert script.reworded(same, "template") == pair
        problem = read_trace(DOMAINS[pair.correct.domain], pair.correct).problem
        statements = sum(passage.kind == "statement" for passage in script.passages)
        if isinstance(problem, Puzzle):
            assert statements == sum(premise.shape != "fact" for premise in problem.premises)
        elif pair.correct.domain == "word_problem":
            assert statements == pair.correct.prompt.replace(problem.setting, "").count(". ") + 1
        else:
            assert statements == 0


def test_a_phrase_that_trails_a_premise_belongs_to_it():
    pairs = synth.Generator(domain="word_problem", voice="plain", steps=8)
    trails = re.compile(r"on top of those \w+ \w+[,;] ")
    pair = next(own for own in pairs if trails.search(" ".join(own.correct.completions)))
    assert Script(pair).readable


@every_domain
def test_the_wrong_step_and_the_right_one_do_not_pass_for_each_other(domain):
    for pair in synth.Generator(domain=domain, seed=6)[:60]:
        script = Script(pair)
        wrong = script.wrong_step
        (right,) = (
            p for p in script.passages if p.kind == "step" and p.place == wrong.place and p != wrong
        )
        assert not passes(wrong, right.text) and not passes(right, wrong.text)


@every_file
@settings(max_examples=150, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_jumble_of_known_words_gets_a_verdict(name, data):
    passage, text, _ = data.draw(st.sampled_from(stored(name, "faithful")))
    words = text.split()
    extras = st.sampled_from([*words, *"()=?.,٣", "1/0", "0%", "times", "more", "\\(", "9" * 99])
    for _ in range(data.draw(st.integers(1, 4))):
        place, size = data.draw(st.integers(0, len(words))), data.draw(st.integers(0, 3))
        words[place : place + size] = data.draw(st.lists(extras, max_size=3))
    assert judge(passage, " ".join(words)).isidentifier()


def test_changed_words_are_counted_in_the_longer_text():
    assert words_changed("Ana sold 3 figs.", "We know that Ana sold 3 figs.") == (3, 7)
    assert words_changed("Since a, b.", "because A; B") == (1, 3)


def test_a_pattern_counts_marks_and_knows_its_words():
    marks = [Mark(kind) for kind in ("we_know", "clause", "comma", "so", "clause", "stop")]
    assert find(marks, "clause comma? so clause").span() == (1, 5)
    assert not find(marks, "clause [^so]* clause")
    with pytest.raises(KeyError, match="claws"):
        find(marks, "so claws")
