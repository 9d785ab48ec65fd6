"""What a notebook sees, and pairs as a stream."""

import json
import pickle
from itertools import islice
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from datasets.distributed import split_dataset_by_node

import synth

SHORT = {"domain": "word_problem", "steps": 2}


def test_pairs_datasets_audits_and_evaluations_display(tmp_path):
    generator, folder = synth.Generator(**SHORT), tmp_path / "data"
    generator.write(folder, 30)
    assert generator[0].correct.pair_id in generator[0]._repr_html_()
    assert synth.show(generator[:4])._repr_html_().count("<article") == 4
    assert "30 pairs" in synth.show(folder)._repr_html_()
    assert "Audit: inconclusive" in synth.audit(folder)._repr_html_()
    results = synth.evaluate(folder, "oracle")
    assert "F1</td><td><b>100.0</b>" in results._repr_html_()
    assert json.loads(json.dumps(results))["f1"] == pickle.loads(pickle.dumps(results))["f1"]
    with pytest.raises(synth.InputError, match="not a Generator"):
        synth.show(generator)


def test_a_stream_has_the_rows_of_the_dataset():
    generator = synth.Generator(**SHORT)
    rows = generator.to_dataset(9).to_list()
    assert list(generator.to_iterable_dataset(9)) == rows
    assert list(islice(generator.to_iterable_dataset(), 18)) == rows


@pytest.mark.parametrize("n", [12, None])
def test_ranks_get_whole_pairs_of_their_own(n):
    stream = synth.Generator(**SHORT).to_iterable_dataset(n)
    rows = [row for rank in range(4) for row in islice(split_dataset_by_node(stream, rank, 4), 8)]
    assert len({row["id"] for row in rows}) == len(rows) == (24 if n else 32)
    assert [row["pair_id"] for row in rows[::2]] == [row["pair_id"] for row in rows[1::2]]


@pytest.mark.parametrize(("ranks", "epoch"), [(11, 0), (18, 0), (128, 0), (128, 1)])
def test_any_number_of_ranks_get_both_kinds_of_chain(ranks, epoch):
    stream = synth.Generator(**SHORT).to_iterable_dataset().map(dict)
    for rank in (0, ranks - 1):
        share = split_dataset_by_node(stream, rank, ranks)
        share.set_epoch(epoch)
        assert [row["first_error"] >= 0 for row in islice(share, 4)] == [False, True] * 2


def test_the_shards_of_a_stream_are_even_and_in_order():
    stream = synth.Generator(**SHORT).to_iterable_dataset(11)
    parts = [list(stream.shard(3, index)) for index in range(3)]
    assert [len(part) for part in parts] == [6, 8, 8]
    assert [row for part in parts for row in part] == list(stream)
    ranks = [list(split_dataset_by_node(stream.shard(3, 2), rank, 2)) for rank in range(2)]
    assert [len(rows) for rows in ranks] == [4, 4]


@pytest.mark.slow
def test_the_workers_of_all_ranks_share_out_a_stream():
    loader = pytest.importorskip("torch.utils.data").DataLoader
    generator, ids = synth.Generator(**SHORT), []
    stream = generator.to_iterable_dataset(40)
    for rank in range(18):
        rows = list(loader(split_dataset_by_node(stream, rank, 18), batch_size=None, num_workers=2))
        assert {row["first_error"] >= 0 for row in rows} == {False, True}
        ids += [row["id"] for row in rows]
    assert sorted(ids) == sorted(generator.to_dataset(40)["id"])


def test_python_and_preview_give_one_split(cli):
    Path("mix.toml").write_text('domain = "word_problem"\nsteps = 2\nsplits = "train=2,test=1"')
    generator = synth.Generator(config="mix.toml")
    generator.write("out", 30)
    for split, own in [
        ("train", generator),
        ("test", synth.Generator(config="mix.toml", split="test")),
    ]:
        rows = pq.read_table(f"out/data/{split}-00000.parquet").to_pylist()[:10]
        assert own.to_dataset(5).to_list() == generator.to_dataset(5, split=split).to_list() == rows
        assert list(own.to_iterable_dataset(5)) == rows
        assert list(islice(generator.to_iterable_dataset(split=split), 10)) == rows
        assert own[:5] == list(islice(own, 5)) and own[4].correct.to_row() == rows[8]
        shown = cli(f"preview --config mix.toml --split {split} --index 4 --json").stdout
        assert json.loads(shown)[0]["correct"] == rows[8]
    with pytest.raises(synth.InputError, match="did you mean test"):
        generator.to_dataset(1, split="tests")
    with pytest.raises(synth.InputError, match="choose one of a, b"):
        synth.Generator(splits="a,b")[0]


def test_a_source_file_does_not_stream(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"question": "q", "answer": "a"}')
    with pytest.raises(synth.InputError, match="to_dataset"):
        synth.Generator(source=tmp_path / "in.jsonl").to_iterable_dataset()
