"""Splits with their own options, holding out, and curricula."""

import copy
import json
import pickle
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from datasets.distributed import split_dataset_by_node
from folders import manifest, rows

import synth
from synth import Generator, InputError
from synth.core.config import Config
from synth.domains.logic.outline import choose_ending
from synth.generation.registry import DOMAINS
from synth.generation.specs import SpecSampler
from synth.io.storage.shards import problem_shares, split_of

STUDY = """
domains = ["logic", "arithmetic"]
steps = "3:4"
exclude_error_type = "converse_error"
emphasis = { xor_as_or = 2 }

[splits]
train = 12
validation = 6
held_out = { weight = 3, error_type = "converse_error" }
longer = { weight = 3, steps = 6, exclude-domain = "logic" }
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "study.toml").write_text(STUDY)
    Generator(config=folder / "study.toml").write(folder / "data", 24, shard_size=10)
    return folder / "data"


def test_each_split_has_its_own_options(study):
    def values(split, column):
        return {own if isinstance(own := row[column], str) else len(own or ()) for row in split}

    usual = rows(study, "train") + rows(study, "validation")
    held_out, longer = rows(study, "held_out"), rows(study, "longer")
    assert (len(usual), len(held_out), len(longer)) == (36, 6, 6)
    assert Counter(row["domain"] for row in usual) == {"logic": 18, "arithmetic": 18}
    assert values(usual + held_out, "completions") == {3, 4}
    assert values(held_out[1::2], "error_type") == {"converse_error"}
    assert (values(longer, "completions"), values(longer, "domain")) == ({6}, {"arithmetic"})
    assert synth.verify(study).ok
    assert "`held_out` has its own error types" in (study / "README.md").read_text()


@pytest.mark.slow
def test_a_problem_has_one_split_under_any_seed(study):
    shares = problem_shares(manifest(study)["config"])
    other = Generator(config=study / "manifest.json", seed=5)
    for split in shares:
        keys = [
            row["problem_key"] for row in (*rows(study, split), *other.to_dataset(1, split=split))
        ]
        assert {split_of(key, shares) for key in keys} == {split}


def test_python_and_the_manifest_give_the_rows_of_each_split(study):
    again = pickle.loads(pickle.dumps(Generator(config=study / "manifest.json")))
    for split in ("held_out", "validation"):
        stored = rows(study, split)
        assert list(again.to_dataset(len(stored) // 2, split=split)) == stored
    assert list(again.to_iterable_dataset(3, split="longer")) == rows(study, "longer")


@pytest.mark.slow
def test_a_type_is_held_out_of_paragraphs_too():
    kept = ("carry_slip", "wrong_operation")
    others = [own.name for own in DOMAINS["word_problem"].listed_error_types()]
    excluded = [name for name in others if name not in kept]
    pairs = Generator(domain="word_problem", steps=3, exclude_error_types=excluded)[:12]
    assert {pair.corrupted.error_type for pair in pairs} == {*kept}


@pytest.mark.parametrize(
    ("domain", "stressed", "other"),
    [("logic", "some_as_all", "illicit_conversion"), ("ordering", "wrong_end", "ignored_clue")],
)
def test_a_problem_that_chooses_its_error_keeps_to_the_users_types(domain, stressed, other):
    options = {"domain": domain, "steps": 3, "error_step": 0, "error_types": [stressed, other]}
    pairs = Generator(**options, emphasis={stressed: 10})[:40]
    types = [pair.corrupted.error_type for pair in pairs]
    assert {*types} <= {stressed, other} and types.count(stressed) > 2 * types.count(other)


def test_what_is_excluded_stays_so_below():
    levels = [{"pairs": 1, "exclude_error_type": "xor_as_or"}, {"error_type": "converse_error"}]
    generator = Generator(domain="logic", exclude_error_type="converse_error", curriculum=levels)
    first, second = generator._supply.strands[0].levels
    assert first.error_types.isdisjoint({"converse_error", "xor_as_or"})
    assert second.error_types == {"converse_error"}


def test_a_domain_is_excluded_from_the_default_mix(cli):
    others = ",".join(name for name in DOMAINS if name not in ("logic", "ordering"))
    assert cli(f"generate --n 4 --exclude-domain {others}").exit_code == 0
    assert manifest("synth-data")["counts"]["domain"] == {"logic": 2, "ordering": 2}


@pytest.mark.slow
def test_a_type_is_held_out_of_a_file(tmp_path):
    lines = (
        {
            "question": f"Ann has {n} pens and buys 17 more. How many pens has she now?",
            "answer": f"She has {n} + 17 = {n + 17} pens.\nSo it is {n + 17}.\n#### {n + 17}",
        }
        for n in range(24, 36)
    )
    (source := tmp_path / "solved.jsonl").write_text("\n".join(map(json.dumps, lines)))
    usual = Counter(pair.corrupted.error_type for pair in Generator(source=source))
    ((commonest, _),) = usual.most_common(1)
    rest = {p.corrupted.error_type for p in Generator(source=source, exclude_error_type=commonest)}
    assert rest and commonest not in rest
    with pytest.raises(InputError, match=r"splits\.a: can only have a weight with --from"):
        Generator(source=source, splits={"a": {"weight": 1, "steps": 2}})


def test_naming_types_keeps_their_proportions():
    def drawn(**options):
        sampler, rng = SpecSampler(DOMAINS["logic"], Config(**options)), Random(0)
        return Counter(sampler.draw(rng).error_type for _ in range(8000))

    usual = drawn()
    del usual["converse_error"]
    scaled = {name: count * 8000 / usual.total() for name, count in usual.items()}
    assert drawn(error_types=[*usual]) == pytest.approx(scaled, abs=70)


LOGIC = [own.name for own in DOMAINS["logic"].listed_error_types() if not own.structural]


@pytest.mark.parametrize(
    "options",
    [
        {"exclude_error_types": "converse_error"},
        {"exclude_error_types": "missed_inference"},
        {"error_types": [name for name in LOGIC if name != "converse_error"]},
        {"error_types": "missed_inference,xor_as_or"},
        {"error_types": "missed_inference,xor_as_or,circular_reference"},
        {"emphasis": "missed_inference=3"},
    ],
)
def test_uncertain_ends_both_chains_as_often_under_any_types(options):
    sampler, rng = SpecSampler(DOMAINS["logic"], Config(**options)), Random(0)
    specs = (sampler.draw(rng) for _ in range(6000))
    endings = [choose_ending(spec) for spec in specs if not sampler.excludes(spec)]
    correct, corrupted = (
        sum(e.correct_open for e in endings),
        sum(e.corrupted_open for e in endings),
    )
    assert correct == pytest.approx(corrupted, abs=120) and correct > 1000


def test_lengths_out_of_reach_are_named(cli, caplog):
    mix = ",".join(name for name in DOMAINS if name not in ("logic", "ordering", "arithmetic"))
    cli(f"generate --n 1 --steps 13:15 --exclude-domain {mix}")
    notes = manifest("synth-data")["notes"]
    assert notes[0] == "ordering is left out: a chain of ordering has at most 10 steps"
    assert notes[1].startswith("logic has no some_as_all, ")
    assert notes[2] == "arithmetic has chains of at most 14 steps, not 15"
    card = Path("synth-data/README.md").read_text().replace("\\", "")
    assert all(note in caplog.text and note in card for note in notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude_error_type": "converse"}, "exclude_error_types: .* did you mean converse_error"),
        ({"exclude_domain": "logik"}, "exclude_domains: .* did you mean logic"),
        ({"exclude_domain": "logic"}, "exclude_domains: no domain is left"),
        ({"error_type": "xor_as_or", "exclude_error_type": "xor_as_or"}, "no error type of logic"),
        ({"splits": {"a": {"steps": 4}}}, "splits.a.weight: is missing"),
        ({"splits": {"a": {"weight": 1, "seed": 2}}}, "splits.a.seed: unknown option"),
        ({"splits": {"a": {"weight": 1, "error_step": 9}}}, "splits.a.error_step: a chain of at"),
        ({"splits": {"a": {"weight": 1, "domain": "ordering", "steps": 20}}}, "splits.a.steps: a"),
        ({"curriculum": 0}, "curriculum: expected the pairs in each level"),
        ({"curriculum": [{"steps": 3}, {"steps": 4}]}, "curriculum.1.pairs: only the last"),
        ({"curriculum": [{"pairs": 1}, {"steps": 99}]}, "curriculum.2.steps: must lie between"),
        ({"curriculum": 5, "splits": "a,b"}, "curriculum: is for the split train"),
    ],
)
def test_wrong_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        Generator(domain="logic", **options)


def lengths(stream, pairs):
    return [len(row["completions"]) for row in islice(stream, 0, 2 * pairs, 2)]


def test_a_curriculum_rises_through_the_training_split_alone(tmp_path):
    generator = Generator(domain="logic", steps="2:6", curriculum=2, splits="train=3,test=1")
    generator.write(tmp_path / "data", 16)
    assert lengths(rows(tmp_path / "data", "train"), 12) == [2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 6, 6]
    assert len(generator._supply.strand_of("test").levels) == 1
    assert generator[4].correct.to_row() == rows(tmp_path / "data", "train")[8]
    levels = [own.config for own in generator._supply.strand_of("train").levels]
    assert [own.difficulty for own in levels] == [(n, n) for n in range(1, 6)]


@pytest.mark.parametrize("n", [None, 8])
def test_a_curriculum_rises_alike_for_every_reader(n):
    generator = Generator(domain="logic", curriculum=[{"pairs": 4, "steps": 2}, {"steps": 3}])
    stream = generator.to_iterable_dataset(n)
    assert lengths(stream, 6) == [2, 2, 2, 2, 3, 3]
    for rank in (0, 1):
        assert lengths(split_dataset_by_node(stream, rank, 2), 4) == [2, 2, 3, 3]


def test_a_training_loop_sets_the_level(tmp_path):
    generator = Generator(domain="logic", steps="2:6", curriculum=100)
    # As a DataLoader's worker gets it.
    stream = iter(pickle.loads(pickle.dumps(copy.deepcopy(generator.to_iterable_dataset()))))
    seen = []
    for level in (None, 4, 2, None):
        generator.level = level
        seen += lengths(stream, 1)
    assert seen == [2, 5, 3, 2] and generator.levels == 5
    with pytest.raises(InputError, match="level: must be from 1 to 5"):
        generator.level = 6
    generator.level = 1
    with pytest.raises(InputError, match="level: a manifest could not say"):
        generator.write(tmp_path, 1)
    with pytest.raises(InputError, match="level: needs a curriculum"):
        Generator(domain="logic").level = 1
