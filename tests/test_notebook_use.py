"""What a notebook sees, and pairs as a stream."""

import json
import pickle
from itertools import islice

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


def test_a_source_file_does_not_stream(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"question": "q", "answer": "a"}')
    with pytest.raises(synth.InputError, match="to_dataset"):
        synth.Generator(source=tmp_path / "in.jsonl").to_iterable_dataset()
