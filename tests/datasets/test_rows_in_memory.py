"""What Python has, given to the functions that read files; and ids that lead back to rows."""

import json
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from folders import manifest, rows
from stand_in import StandIn, says

import synth
from synth import InputError
from synth.scoring.training.sources import Inputs


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("rows") / "data"
    synth.Generator(domain="logic", steps="3:4").write(out, 6)
    return out


@pytest.fixture
def table(folder):
    return pq.read_table(folder / "data/train-00000.parquet")


@pytest.fixture
def exported(tmp_path):
    def export(data, format="trl", **options):
        (out := tmp_path / "out.jsonl").unlink(missing_ok=True)
        export.report = synth.export(data, out, format=format, **options)
        return [*map(json.loads, out.read_text().splitlines())]

    return export


@pytest.mark.slow
def test_every_form_gives_what_the_folder_gives(folder, table, exported):
    pairs = synth.Generator(config=folder / "manifest.json")[:6]
    forms = [datasets.Dataset(table), table, table.to_pylist(), table.to_pandas(), pairs]
    expected = exported(folder)
    for data in (*forms, folder / "data/train-00000.parquet"):
        assert exported(data) == expected
    assert exported(table, "critic-sft") == exported(folder, "critic-sft")
    assert (
        synth.audit(table).domains["logic"].balance == synth.audit(folder).domains["logic"].balance
    )


def test_shuffled_rows_find_their_twins(folder, table, exported):
    shuffled = datasets.Dataset(table).shuffle(seed=1, keep_in_memory=True)
    found, expected = (exported(own, "preference", ids=True) for own in (shuffled, folder))
    assert found != expected and sorted(found, key=str) == sorted(expected, key=str)


def test_a_chain_that_has_lost_its_twin_is_kept_or_counted(folder, table, exported):
    whole, without = exported(folder, ids=True), table.slice(1, 10)
    assert exported(without, ids=True) == whole[1:11]
    for format in ("preference", "critic-sft"):
        exported(without, format)
        assert (exported.report["pairs"], exported.report["dropped"]) == (4, {"no_twin": 2})


@pytest.mark.slow
def test_the_splits_of_a_dataset_dict_stay_apart(table, exported):
    both = datasets.DatasetDict(train=datasets.Dataset(table[:8]), test=datasets.Dataset(table[8:]))
    assert len(exported(both, split="test")) == 4
    with pytest.raises(InputError, match="choose one of test, train"):
        exported(both)
    assert synth.audit(both).splits == {"test": 4, "train": 8}


def test_rows_are_scored_and_compared_with_rows(folder, table):
    report = synth.evaluate(datasets.Dataset(table).select(range(4)), "oracle", train=[table[2:]])
    assert (report["data"]["name"], report["data"]["rows"], report["f1"]) == (
        "rows.parquet",
        4,
        100,
    )
    assert report["warnings"] == ["1 of its 2 problems are also in the training data"]


def test_a_trainer_reads_one_shard_as_it_reads_the_folder(folder):
    def items(path):
        (source,) = Inputs(path, "dependent").chosen(None, or_train=True)
        return [*source.items(["id", "step_status"])]

    assert items(folder / "data/train-00000.parquet") == items(folder)


def test_rows_of_version_1_are_read(exported):
    old = Path(__file__).parents[1] / "data/version-1"
    assert exported(rows(old)) == exported(old)


@pytest.mark.slow
def test_solutions_and_problems_are_labelled(table, tmp_path):
    solutions = [{"question": "What is 7 times 8?", "steps": ["7 * 8 = 54", "So it is 54."]}]
    assert synth.label(solutions, tmp_path / "own")["config"]["source"] == "rows.jsonl"
    assert rows(tmp_path / "own")[0]["labels"][0] is False
    with StandIn(lambda body: says("It is so.\n\nThe answer is True.")) as server:
        served = {"endpoint": server.url, "cache": tmp_path / "cache"}
        synth.label(table[:4], tmp_path / "sampled", model="m", samples=1, rollouts=0, **served)
    assert [row["prompt"] for row in rows(tmp_path / "sampled")] == table["prompt"].to_pylist()[
        :4:2
    ]


def test_wrong_rows_are_named(table, exported):
    edited = table.to_pylist()
    edited[1]["labels"] = [True] * len(edited[1]["labels"])
    for data, cause in [
        (edited, "^rows.parquet, row 2: its labels differ from its step_status"),
        (table.drop_columns("step_status"), "^rows.parquet: .* with the columns step_status$"),
        (table[:0], "folder: holds no rows"),
        ([edited[0], 3], "folder: item 1 is a int"),
        (iter(edited), "folder: expected a path, a Dataset"),
    ]:
        with pytest.raises(InputError, match=cause):
            exported(data)


def test_an_exported_id_makes_its_row_again(exported, tmp_path):
    splits = {"train": 3, "longer": {"weight": 1, "steps": 5}}
    synth.Generator(domain="logic", splits=splits).write(out := tmp_path / "data", 8)
    stored, record = rows(out, "longer"), exported(out, split="longer", ids=True)[-1]
    (alone := tmp_path / "manifest.json").write_text(json.dumps(manifest(out)))
    assert synth.remake(alone, record["id"]).to_row() == stored[-1]
    assert synth.remake(out, record["pair_id"]).correct.to_row() == stored[-2]
    with pytest.raises(InputError, match="has no row with the id"):
        synth.remake(out, "0" * 32)
    alone.write_text(json.dumps(manifest(out) | {"versions": {}}))
    with pytest.raises(InputError, match="another release"):
        synth.remake(alone, record["id"])
