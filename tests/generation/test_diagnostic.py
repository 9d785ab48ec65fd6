"""Diagnostic sets: their balance, their slices, their mirrors, and what they leave out."""

import json
import shutil
from collections import Counter
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import synth
from synth.core.config import Config
from synth.core.positions import third
from synth.domains.competition import Competition
from synth.domains.parts import Problem
from synth.domains.traces import read_trace
from synth.domains.wording.library import Library
from synth.generation.diagnostics import builder as run
from synth.generation.diagnostics.cells import SLICES, Cell, cells
from synth.generation.diagnostics.training import Training, likenesses
from synth.generation.pipeline import Pipeline, Style
from synth.generation.registry import DOMAINS
from synth.io.storage.schema import SCHEMA, from_table
from synth.testing.second_solver import prove_labels

# The sets are made by one process, so that they are made once.
pytestmark = pytest.mark.xdist_group("diagnostic")

# All those of the older domains, and three of each in competition mathematics, which has many.
MIRRORED = sorted(
    {
        name
        for domain in DOMAINS.values()
        for name in sorted(domain.mirrored)[: 3 if isinstance(domain, Competition) else None]
    }
)


def rows(folder):
    return pq.read_table(folder / "data").to_pylist()


@pytest.fixture(scope="module")
def ordering(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets") / "ordering"
    synth.diagnostic(folder, domains="ordering", slices=SLICES[:-1], per_cell=1)
    return folder


@pytest.fixture(scope="module")
def mirrors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets") / "mirrors"
    synth.diagnostic(folder, slices="mirror", error_types=MIRRORED, steps="3:6", per_cell=1)
    return folder


@pytest.fixture(scope="module")
def few_mirrors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets") / "few_mirrors"
    synth.diagnostic(
        folder, slices="mirror", error_types=min(DOMAINS["logic"].mirrored), per_cell=1
    )
    return folder


def test_every_error_type_has_cells_of_every_length_that_it_can_have():
    core = list(cells(list(DOMAINS.values()), ["core"], 8))
    ordinary = {
        (d.name, t.name)
        for d in DOMAINS.values()
        for t in d.listed_error_types()
        if not t.structural
    }
    assert {(cell.domain, cell.error_type) for cell in core} == ordinary
    assert Counter(cell.error_type for cell in core)["converse_error"] == 3 * 3


def test_cells_are_filled_equally_and_each_slice_is_what_it_says(ordering):
    assert synth.verify(ordering).ok
    wrong = rows(ordering)[1::2]
    core = Counter(
        (
            row["error_type"],
            third(row["first_error"], len(row["labels"])),
            (len(row["labels"]) + 1) // 2,
        )
        for row in wrong
        if row["slice"] == "core"
    )
    assert set(core.values()) == {1} and len(core) > 45
    training_themes = {pair.correct.theme for pair in synth.Generator(domain="ordering")[:40]}
    holds = {
        "core": lambda row: 3 <= len(row["labels"]) <= 8,
        "long": lambda row: len(row["labels"]) > 8,
        "unseen": lambda row: row["theme"] not in training_themes,
        "right_answer": lambda row: row["answer"] == row["gold_answer"],
    }
    assert {row["slice"] for row in wrong} == set(holds)
    assert all(holds[row["slice"]](row) for row in wrong)


@pytest.mark.slow
def test_a_mirror_has_the_same_texts_and_cvc5_proves_the_opposite_labels(mirrors):
    table = pq.read_table(mirrors / "data")
    pairs = {pair.correct.pair_id: pair for pair in from_table(table.select(SCHEMA.names))}
    for row in table.to_pylist()[::2]:
        pair, other = pairs[row["pair_id"]], pairs[row["mirror_of"]]
        assert pair.correct.completions == other.corrupted.completions
        if "exact" not in pair.correct.formal.checks:  # Its premises also restate the question.
            premises = zip(pair.correct.formal.premises, other.correct.formal.premises, strict=True)
            assert sum(ours != theirs for ours, theirs in premises) == 1
    for pair in {pair.corrupted.error_type: pair for pair in pairs.values()}.values():
        prove_labels(pair.correct), prove_labels(pair.corrupted)
    assert {pair.corrupted.error_type for pair in pairs.values()} == {*MIRRORED}
    assert {pair.correct.domain for pair in pairs.values()} == {*DOMAINS}
    assert synth.verify(mirrors).ok


def test_the_oracle_gets_100(ordering, few_mirrors):
    for folder in (ordering, few_mirrors):
        report = synth.evaluate(folder, "oracle")
        figures = [
            report[name] for name in ("error_acc", "correct_acc", "f1", "step_auroc", "pair_acc")
        ]
        assert figures == [100] * 5
    assert report["mirror_acc"] == 100


def by_chance(problem, steps):
    return [Random(str(steps[: index + 1])).random() for index in range(len(steps))]


@pytest.mark.slow
@pytest.mark.parametrize("scorer", ["clean", "position", "longest", "calculator", by_chance])
def test_a_scorer_that_ignores_the_problem_is_at_chance_on_mirrors(mirrors, scorer):
    report = synth.evaluate(mirrors, scorer)
    low, high = report["intervals"]["mirror_acc"]
    assert 45 < low < report["mirror_acc"] == 50 < high < 55


def test_a_changed_set_is_refused_and_a_broken_mirror_is_found(few_mirrors, tmp_path):
    folder = shutil.copytree(few_mirrors, tmp_path / "changed")
    (shard,) = folder.glob("data/*")
    table = pq.read_table(shard)
    pq.write_table(pa.concat_tables([table.slice(0, 2), table.slice(4)]), shard)
    with pytest.raises(synth.InputError, match="differs from the manifest's checksum"):
        synth.evaluate(folder, "clean")
    assert {failure.reason for failure in synth.verify(folder).failures} == {"checksum", "mirror"}


@pytest.mark.slow
def test_it_is_the_same_again_and_shares_no_problem_with_training(cli, tmp_path):
    line = "diagnostic --domain arithmetic --slice core --steps 3:4 --per-cell 1 --json --out"
    first, again = (
        json.loads(cli(f"{line} {out}").stdout) for out in ("a --workers 1", "b --workers 2")
    )
    assert first["fingerprint"] == again["fingerprint"] and first["shards"] == again["shards"]
    assert first["fingerprint"] in (tmp_path / "a/README.md").read_text()
    other = json.loads(cli(f"{line} c --workers 1 --train a").stdout)
    assert other["counts"] == first["counts"] and other["inputs"] == {
        "train 1": first["fingerprint"]
    }
    keys = [{row["problem_key"] for row in rows(tmp_path / name)} for name in "ac"]
    assert keys[0].isdisjoint(keys[1])
    assert "also in the training data" in cli("eval a --scorer clean --train b").stderr
    assert "Warning" not in cli("eval c --scorer clean --train a").stderr
    assert "frozen" in cli("verbalize a --out d --model m --endpoint http://127.0.0.1:1").stderr


FEW = {"slices": "core", "error_types": "extra_root", "steps": "3:4", "per_cell": 3}


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    synth.diagnostic(folder := tmp_path_factory.mktemp("sets") / "few", **FEW)
    return folder


def keys(folder):
    return {row["problem_key"] for row in rows(folder)}


@pytest.mark.parametrize("name", ["trl", "math-shepherd", "preference", "gprm-sft", "grpo"])
def test_the_problems_of_an_export_are_avoided(few, tmp_path, name):
    synth.export(few, path := tmp_path / "train.jsonl", format=name)
    synth.diagnostic(tmp_path / "set", train=path, **FEW)
    assert keys(few).isdisjoint(keys(tmp_path / "set"))


@pytest.mark.parametrize("domain", ["algebra", "arithmetic", "word_problem"])
def test_a_problem_is_known_in_another_voice_and_without_labels(tmp_path, domain):
    chains = [pair.correct for pair in synth.Generator(domain=domain)[:20]]
    pipeline = Pipeline(DOMAINS[domain], Config(), Library(None, [domain]))
    with (path := tmp_path / "train.jsonl").open("w") as file:
        for chain in chains:
            data = read_trace(DOMAINS[domain], chain).problem
            problem = Problem(declarations="", premises=[], goal="", data=data)
            reworded = pipeline.word_prompt(problem, Style("latex", 1))
            print(json.dumps({"Question": reworded}), file=file)
    (training := Training()).add(path)
    assert all(training.taken.intersection(likenesses(chain)) for chain in chains)
    others = [pair.correct for pair in synth.Generator(domain=domain, seed=1)[:20]]
    assert sum(training.taken.isdisjoint(likenesses(chain)) for chain in others) > 17


def test_an_unreadable_training_row_is_refused(tmp_path):
    (path := tmp_path / "train.jsonl").write_text('{"prompt": "P"}\n{"prompt": "Q\n{"a": 1}\n')
    with pytest.raises(synth.InputError, match=r"2 training rows cannot be read.*line 2"):
        synth.diagnostic(tmp_path / "set", train=path, **FEW)
    assert not (tmp_path / "set").exists()


def test_a_set_can_aim_at_some_types_and_lengths_and_its_card_makes_it_again(cli, tmp_path, caplog):
    aim = "--error-type sign_in_sum --error-type carry_slip --steps 9:10 --slice core --per-cell 1"
    assert cli(f"diagnostic --out set {aim} --workers 1").exit_code == 0
    assert "core can hold nothing of algebra, counting, " in caplog.text
    made = rows(tmp_path / "set")
    assert Counter(row["error_type"] for row in made[1::2]) == {"sign_in_sum": 3, "carry_slip": 3}
    assert {len(row["labels"]) for row in made} <= {9, 10}
    card = (tmp_path / "set/README.md").read_text()
    assert "core can hold nothing of algebra, counting, " in card
    assert cli(card.split("```sh\nsynth")[1].split("```")[0] + "--workers 1").exit_code == 0
    assert rows(tmp_path / "diagnostic") == made
    for flags in ("--steps 9:99", "--error-type sign_in_sun", f"{aim} --error-type extra_root"):
        result = cli(f"diagnostic --out new {flags}")
        assert result.exit_code == 2 and flags.split()[-2] in result.stderr


@pytest.mark.slow
def test_long_means_longer_than_in_training(cli, tmp_path):
    cli("generate --domain logic --steps 12 --reserved --n 2 --out train")
    result = cli("diagnostic --train train --out set")
    assert result.exit_code == 2 and "--train: train uses the reserved themes" in result.stderr
    aim = "--slice long --domain arithmetic --error-type miscalculation,sign_in_sum --per-cell 1"
    cli(f"diagnostic --train train --out set {aim}")
    assert {len(row["labels"]) for row in rows(tmp_path / "set")} == {13, 14}
    for flags in ("--slice mirrors", "--per-cell 0", "--domain algebra --slice right_answer"):
        result = cli(f"diagnostic --out new {flags}")
        assert result.exit_code == 2 and flags.split()[-2] in result.stderr


@pytest.mark.slow
def test_a_cell_whose_problems_are_all_in_training_stays_short_and_says_so(cli, monkeypatch):
    small = Cell("core", "algebra", "extra_root", "late", (3, 4))
    monkeypatch.setattr(
        run, "cells", lambda *_: [small._replace(error_type="quotient_sign"), small]
    )
    result = cli("diagnostic --out all --slice core --per-cell 60 --workers 1 --json")
    manifest = json.loads(result.stdout)
    assert manifest["short_cells"] == {"core algebra extra_root late 3:4": 120 - manifest["pairs"]}
    assert "too few new problems" in result.stderr
    result = cli("diagnostic --out more --train all --workers 1 --json")
    assert json.loads(result.stdout)["counts"]["error_type"] == {"quotient_sign": 2}
