"""Every command on pairs from real solutions, of which one reaches its answer and one does not."""

import json
import re

import pytest

import synth
from synth.datasets.critiques.facts import fault_of
from synth.datasets.exporting.critique_formats import CRITIQUE_FORMATS
from synth.datasets.exporting.formats import FORMATS
from synth.io.tables.labelled import read_labelled
from synth.solutions.injection.error_types import ERROR_TYPES

PROBLEM = "Ivo packs 16 crates of 47 jars. He breaks 29 jars. How many whole jars has he?"
OPENING = "### Plan\nWe count <extra_0> jars.\n\n**Packed:**\n\\[\n16 \\times 47 = 752\n\\]\n\n"
WHOLE = OPENING + "He has \\(752 - 29 = \\boxed{723}\\) jars."
STUCK = OPENING + "As \\(f(752) \\to \\aleph\\) is enough, he has \\(\\boxed{723}\\) jars."


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worked")
    rows = [{"problem": PROBLEM, "response": own, "gold": 723} for own in (WHOLE, STUCK)]
    (source := folder / "in.json").write_text(json.dumps(rows))
    generator = synth.Generator(source=source, error_step=1, error_type="swapped_digits")
    assert [pair.corrupted.complete for pair in generator] == [True, False]
    generator.write(folder / "data")
    return folder / "data"


def exported(data, tmp_path, format):
    report = synth.export(data, out := tmp_path / f"{format}.jsonl", format=format)
    return report, [*map(json.loads, out.read_text().splitlines())]


@pytest.mark.parametrize("format", [*FORMATS, *CRITIQUE_FORMATS])
def test_no_export_shows_a_missing_answer(data, tmp_path, format):
    report, records = exported(data, tmp_path, format)
    assert report["pairs"] + report["left_out"] == 2 and records
    assert not re.search(r"None(?!;| is needed| of the later)", json.dumps(records))


def test_a_chain_that_ends_early_is_neither_right_nor_finished(data, tmp_path):
    _, records = exported(data, tmp_path, "processbench")
    assert [own["final_answer_correct"] for own in records] == [True, False, None, None]
    assert [own.answer_is_right for own in read_labelled(data)] == [True, False, None, None]
    report, records = exported(data, tmp_path, "prm800k")
    assert [own["label"]["finish_reason"] for own in records] == ["solution", "found_error"]
    assert report["left_out"] == 1


def test_an_export_with_nothing_left_is_refused(data, tmp_path):
    generator = synth.Generator(source=data.parent / "in.json", error_step=1, steps=2)
    generator.write(tmp_path / "cut")
    with pytest.raises(synth.InputError, match="no pair can be written"):
        synth.export(tmp_path / "cut", tmp_path / "out.jsonl", format="prm800k")
    assert not (tmp_path / "out.jsonl").exists()


def test_a_critique_says_what_the_step_should_have_given(data, tmp_path):
    _, records = exported(data, tmp_path, "critic-sft")
    right, wrong = (own["output"] for own in records[2:])
    slip = re.search(r"47 = (\d+)", records[3]["instruction"])[1]
    said = rf"{slip}(?: where it should have|, the step should give| should be) 752"
    assert "16 * 47 = 752" in wrong and re.search(said, wrong) and "swaps two" in wrong
    assert slip not in right and "follows" not in right.split("\n")[0]


def test_every_error_type_has_a_phrase(data):
    chain = next(iter(synth.Generator(source=data.parent / "in.json"))).corrupted
    for own in ERROR_TYPES:
        assert fault_of(type(chain)(**{**vars(chain), "error_type": own.name})), own.name


def test_the_report_the_preview_and_the_card_tell_of_early_ends(data, cli, tmp_path):
    synth.report(data, tmp_path / "report.html", audit=False)
    page = (tmp_path / "report.html").read_text()
    assert page.count("Both chains end here") == 1 and "Answer: None" not in page
    options = "--index 1 --error-step 1 --error-type swapped_digits"
    shown = cli(f"preview --from {data.parent / 'in.json'} {options}").stdout
    assert "ends here" in shown and "None" not in shown
    card = (data / "README.md").read_text()
    assert "is not proved" in card and "every other step follows" not in card
