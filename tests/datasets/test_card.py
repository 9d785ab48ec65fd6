"""A card that is fit to publish."""

import json
import shlex
from pathlib import Path

import pytest
from folders import manifest, rows
from huggingface_hub import DatasetCard
from stand_in import StandIn, faithful, says

import synth
from synth.core.publishing import public_name

LINE = "generate --domain logic --steps 2 --n 2 --out out"


def command_in(folder):
    return shlex.split(
        Path(folder, "README.md").read_text().split("```sh\nsynth")[1].split("\n")[0]
    )


def test_terms_can_be_set_later_and_leave_edits_and_rows_alone(cli):
    cli(LINE)
    card, made = Path("out/README.md"), rows("out")
    assert DatasetCard.load(card).data.license == "apache-2.0"
    card.write_text(card.read_text().replace("tags:", "pretty_name: Mine\ntags:") + "\nThanks.\n")
    cited = "@misc{me,\n```\n<b>}"
    assert cli([*LINE.split(), "--license", "CC-BY-4.0", "--citation", cited]).exit_code == 0
    assert cli(LINE).exit_code == 0
    found = DatasetCard.load(card)
    assert (found.data.license, found.data.pretty_name) == ("cc-by-4.0", "Mine")
    assert f"````bibtex\n{cited}\n````" in found.text and found.text.endswith("Thanks.\n")
    assert rows("out") == made and manifest("out")["config"]["license"] == "cc-by-4.0"
    assert "--license: expected a name such as" in cli(f"{LINE} --license 'a: b'").stderr


def test_the_cards_command_makes_the_rows_again(cli, monkeypatch):
    cli(f"{LINE} --split a,b --exclude-error-type xor_as_or")
    monkeypatch.chdir("out")
    assert cli(command_in(".")).exit_code == 0 and rows("rebuilt") == rows(".")


def test_a_labelled_files_card_has_its_terms_and_its_command(cli):
    row = {"q": "What is 7 times 8?", "steps": ["7 * 8 = 54", "So it is 54."]}
    Path("my file.jsonl").write_text(json.dumps(row))
    terms = {"source_license": "mit", "credit": "Ann"}
    synth.label("my file.jsonl", "out", question_column="q", splits="a=1,b=3", **terms)
    card = DatasetCard.load("out/README.md")
    assert card.data.license == "mit" and "source, `mit`, applies" in card.text
    assert cli(command_in("out")).exit_code == 0 and rows("rebuilt") == rows("out")


@pytest.mark.slow
def test_no_path_of_this_machine_is_published(cli, tmp_path):
    model = tmp_path / "alice/run-3"
    with StandIn(lambda body: says(faithful(body))) as server:
        served = f"--endpoint {server.url} --model {model}"
        assert cli(f"{LINE} --verbalizer llm {served}").exit_code == 0
        other = cli(f"{LINE} --verbalizer llm {served.replace('alice', 'bob')}")
    assert "the model lies in another place" in other.stderr
    with StandIn(lambda body: says("It is so.\n\nThe answer is True.")) as server:
        served = f"--endpoint {server.url} --model {model} --judge {model}"
        assert cli(f"label {tmp_path}/out --out natural {served} --samples 1").exit_code == 0
    for folder in ("out", "natural"):
        texts = [path.read_text() for path in Path(folder).glob("*.*")] + [str(rows(folder))]
        assert not any("alice" in text or tmp_path.name in text for text in texts)
        assert "run-3 (local)" in {row["verbalizer"] for row in rows(folder)}
        assert "PATH/TO/run-3" in command_in(folder)
        assert DatasetCard.load(f"{folder}/README.md").data.license == "unknown"
    assert "give it with --model" in cli("generate --config out/manifest.json").stderr


@pytest.mark.parametrize(
    ("given", "public"),
    [
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B"),
        ("accounts/acme/models/big", "accounts/acme/models/big"),
        ("../alice/model.gguf", "model.gguf (local)"),
        ("~/runs/final/", "final (local)"),
        (r"C:\Users\alice\final", "final (local)"),
        ("/home/alice/hub/models--Qwen--Qwen3-8B/snapshots/ab12", "Qwen/Qwen3-8B (local)"),
    ],
)
def test_a_models_public_name(given, public):
    assert public_name(given) == public
