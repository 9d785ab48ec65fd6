"""Users' logic problems, from small files and, where SYNTH_REAL_DATA has them, the public ones."""

import csv
import json
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import synth
from synth.testing.second_solver import prove_labels

PREMISES = {
    "Mira keeps bees.": "keeps_bees(Mira)",
    "Anyone who keeps bees sells honey.": "∀x (keeps_bees(x) → sells_honey(x))",
    "Mira either sells honey or is a baker, but not both.": "sells_honey(Mira) ⊕ baker(Mira)",
    "Mira is a baker or owns a van.": "baker(Mira) ∨ owns_van(Mira)",
}


def folio(changes=(), **columns):
    premises = PREMISES | dict(changes)
    return {
        "premises": list(premises),
        "premises-FOL": list(premises.values()),
        "conclusion": "Mira owns a van.",
        "conclusion-FOL": "owns_van(Mira)",
        "label": "True",
        **columns,
    }


PROVERQA = {
    "id": 7,
    "nl2fol": PREMISES,
    "question": "Is the following statement true, false, or uncertain? Mira owns a van.",
    "conclusion_fol": "owns_van(Mira)",
    "answer": "A",
}


def saved(folder, *rows):
    path = folder / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def skipped(folder):
    return [json.loads(line) for line in (folder / "skipped.jsonl").read_text().splitlines()]


def test_steps_are_worded_from_the_files_sentences_and_names(tmp_path):
    (pair,) = synth.Generator(source=saved(tmp_path, folio()))
    claims = ["Mira sells honey", "Mira is not a baker", "Mira owns a van"]
    assert all(claim in step for claim, step in zip(claims, pair.correct.completions, strict=True))
    assert all(sentence in pair.correct.prompt for sentence in PREMISES)
    assert (pair.correct.gold_answer, pair.correct.domain) == ("True", "logic")
    assert pair.correct.formal.uses_premises == [[0, 1], [2], [3]]


def test_every_way_to_save_a_problem_gives_the_same_pair(tmp_path):
    (expected,) = synth.Generator(source=saved(tmp_path, folio()))
    joined = {key: "\r\n".join(v) if isinstance(v, list) else v for key, v in folio().items()}
    files = {name: tmp_path / name for name in ("a.json", "b.csv", "c.csv", "d.parquet", "e.json")}
    files["a.json"].write_text(json.dumps([PROVERQA], indent=2), encoding="utf-8-sig")
    for name, row in (("b.csv", folio()), ("c.csv", {**PROVERQA, "nl2fol": json.dumps(PREMISES)})):
        with files[name].open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([row, row.values()])
    pq.write_table(pa.Table.from_pylist([PROVERQA]), files["d.parquet"])
    files["e.json"].write_text(json.dumps([joined]), encoding="utf-16")
    for path in files.values():
        (pair,) = synth.Generator(source=path)
        has_id = path.name in ("a.json", "c.csv", "d.parquet")
        assert pair.correct.source_id == (str(PROVERQA["id"]) if has_id else "0")
        assert replace(pair.corrupted, source_id="0") == expected.corrupted, path.name


def test_bare_ascii_formulas_need_no_sentences_and_no_label(tmp_path):
    premises = ["P(a)", "forall x. P(x) -> ~Q(x)", "Q(a) | R(a)", "R(a) ^ S(a)"]
    path = saved(tmp_path, {"premises": premises, "conclusion": "S(a) & P(a)"})
    (pair,) = synth.Generator(source=path)
    assert pair.correct.gold_answer == "False" and "Q(a) is false" in pair.correct.completions[0]
    assert pair.correct.step_rule[-1] == "conclusion"
    prove_labels(pair.correct), prove_labels(pair.corrupted)


def test_premises_that_only_decide_together_make_one_step(tmp_path):
    premises = ["A(k) | B(k)", "A(k) -> C(k)", "B(k) -> C(k)", "C(k) xor D(k)"]
    (pair,) = synth.Generator(source=saved(tmp_path, {"premises": premises, "conclusion": "D(k)"}))
    assert pair.correct.step_rule == ["several_premises", "one_premise"]
    assert pair.correct.formal.uses_premises[0] == [0, 1, 2]


@pytest.mark.parametrize("error_type", synth.catalog()["sources"]["logic_problems"]["error_types"])
def test_each_error_type_is_made_and_proved(tmp_path, error_type):
    premises = ["A(k)", "A(k) -> B(k)", "B(k) ^ C(k)", "C(k) | D(k)", "E(k) -> B(k)", "F(m)"]
    premises += ["C(k) -> G(k)", "B(k) & H(k) -> G(k)", "F(k) -> G(k)", "~(C(k) & I(k))"]
    premises += ["A(k) ^ B(k) -> J(k)", "A(k) | K(k)", "~(A(k) & I(k) & L(k))"]
    rows = [{"premises": premises, "conclusion": goal} for goal in ("D(k)", "G(k)")]
    pairs = list(synth.Generator(source=saved(tmp_path, *rows), error_type=error_type))
    assert pairs and {pair.corrupted.error_type for pair in pairs} == {error_type}
    for pair in pairs:
        prove_labels(pair.correct), prove_labels(pair.corrupted)


FAULTY = [
    ("malformed", "premise 1 ends too early", folio({"Mira keeps bees.": "keeps_bees(Mira"})),
    ("inconsistent", "contradict", folio({"Mira is a baker.": "baker(Mira)"})),
    ("label_contradicted", "labelled False, but Z3 proves True", folio(label="false")),
    ("unreadable", "the label 'maybe'", folio(label="maybe")),
    ("unreadable", "holds no formula", folio(**{"conclusion-FOL": None})),
    ("sentence_mismatch", "1 sentences for 4 formulas", folio(premises=["Mira keeps bees."])),
    ("sentence_mismatch", "does not say what", folio(conclusion="Mira sings.")),
    ("sentence_mismatch", "does not say what", folio(conclusion="Mira does not own a van.")),
    (
        "sentence_mismatch",
        "does not say what",
        folio({"Al rows or hums, or both.": "rows(Al) ⊕ hums(Al)"}),
    ),
    (
        "sentence_mismatch",
        "does not say what",
        folio({"If Al rows, then he hums.": "hums(Al) → rows(Al)"}),
    ),
    ("unsupported", "depends on", folio({"All know someone.": "∀x ∃y Know(x, y)"})),
    (
        "too_large",
        "atoms",
        folio({"Rows.": "∀a, b, c, d, e, f, g (Rows(a) → Rows(Al) ∧ Rows(Bo))"}),
    ),
    (
        "too_large",
        "premises",
        folio({f"Mira keeps bees {n}.": "keeps_bees(Mira)" for n in range(99)}),
    ),
    (
        "too_short",
        "single step",
        folio(conclusion="Mira sells honey.", **{"conclusion-FOL": "sells_honey(Mira)"}),
    ),
]


MISMATCHES = {
    "No rower hums.": "∀x (rows(x) → hums(x))",
    "If Al rows, then he does not hum.": "¬rows(Al) → hums(Al)",
    "All rowers hum or sing.": "∀x (rows(x) → hums(x) ∧ sings(x))",
    "If Al rows and hums, he sings.": "rows(Al) ∨ hums(Al) → sings(Al)",
    "Al rows if he hums.": "rows(Al) → hums(Al)",
    "Al rows only if he hums.": "hums(Al) → rows(Al)",
    "Some rowers hum.": "∀x (rows(x) → hums(x))",
    "Al does exactly one of these: rows, hums or sings.": "rows(Al) ⊕ hums(Al) ⊕ sings(Al)",
    "Mira sells honey.": "Sells_honey(mira)",
}
FAULTY += [("sentence_mismatch", "", folio({text: own})) for text, own in MISMATCHES.items()]


def test_a_bare_either_or_gets_a_note(tmp_path):
    (pair,) = synth.Generator(
        source=saved(tmp_path, folio({"Al either rows or hums.": "rows(Al) ⊕ hums(Al)"}))
    )
    assert 'rows or hums. (This "or" rules out both.)' in pair.correct.prompt


def test_faulty_rows_are_reported_and_left_out(cli, tmp_path):
    saved(
        tmp_path, folio(), *[{**row, "example_id": f"e{n}"} for n, (*_, row) in enumerate(FAULTY)]
    )
    result = cli("generate --from rows.jsonl --out out")
    assert "Wrote 1 pair to" in result.stdout and cli("verify out").exit_code == 0
    for row, (skip, (reason, cause, _)) in enumerate(
        zip(skipped(tmp_path / "out"), FAULTY, strict=True)
    ):
        assert (skip["line"], skip["row"], skip["id"]) == (row + 2, row + 1, f"e{row}")
        assert skip["reason"] == reason and cause in skip["detail"], skip


def test_a_files_text_stays_text(tmp_path):
    words = 'keeps bees {{ 7 * 7 }} {0} exit \\1 \ue001 "too"'
    sentence, rule = f"Mira {words}.", f"Anyone who {words} sells honey."
    row = folio(premises=[sentence, rule, *list(PREMISES)[2:]])
    (pair,) = synth.Generator(source=saved(tmp_path, row))
    assert sentence in pair.correct.prompt and sentence[:-1] in pair.correct.completions[0]
    assert "exit" not in str(pair.correct.formal)


@pytest.fixture
def imported(real, tmp_path):
    def run(file):
        synth.Generator(source=real / file).write(tmp_path / "out")
        assert synth.verify(tmp_path / "out").ok
        rows = pq.read_table(tmp_path / "out/data").to_pylist()
        return rows[::2], skipped(tmp_path / "out")

    return run


def test_folio(imported):
    chains, skips = imported("folio/folio-validation.jsonl")
    assert [s["row"] for s in skips if s["reason"] == "malformed"] == [2, 87, 108, 109, 110]
    contradicted = [s["row"] for s in skips if s["reason"] == "label_contradicted"]
    assert contradicted == [5, 27, 29, 47, 112, 114, 138, 139]
    assert {9, 10, 11, 87, 105, 106, 107, 173, 174, 175} <= {skip["row"] for skip in skips}
    # Their formulas have an answer that their sentences do not.
    assert {28, 71, 78, 85} <= {skip["row"] for skip in skips}
    assert len(chains) >= 5


def test_proverqa(imported):
    chains, skips = imported("proverqa/medium.json")
    contradicted = [int(s["id"]) for s in skips if s["reason"] == "label_contradicted"]
    assert contradicted == [166, 214, 220, 223, 262, 263, 268, 323, 355, 401, 411]
    assert len(chains) >= 0.5 * 500
    assert sum(chain["gold_answer"] == "Uncertain" for chain in chains) >= 100
