"""Injection on fixed samples of public solutions, where SYNTH_REAL_DATA has them."""

import json
from contextlib import suppress

import pytest

from synth.core.config import Config
from synth.core.errors import Redraw
from synth.solutions.formats import format_of
from synth.solutions.injection.pairs import make_pair
from synth.solutions.layouts import Layout


@pytest.mark.parametrize(
    ("name", "every", "least_pairs", "least_complete"),
    [
        ("gsm8k/train.jsonl", 60, 0.85, 0.6),
        ("math/train.jsonl", 50, 0.45, 0.2),
        ("rollouts/math-qwen2.5.jsonl", 9, 0.65, 0.25),
        ("rollouts/gsm8k-gpt-3.5.jsonl", 11, 0.75, 0.5),
    ],
)
def test_most_solutions_give_a_pair_that_changes_just_where_the_error_reaches(
    real, name, every, least_pairs, least_complete
) -> None:
    layout, pairs = Layout.of(rows := _rows(real / name), None, None, None), []
    filled = [row for row in rows if row.get("model_prediction") != ""]
    solutions = [own for row in filled for own in layout.solutions_in(row, 0)]
    for solution in (sample := solutions[::every]):
        with suppress(Redraw):
            pairs.append(make_pair(solution.problem, solution.text, Config()))
    assert len(pairs) >= least_pairs * len(sample)
    assert sum(pair.correct.complete for pair in pairs) >= least_complete * len(sample)
    for pair in pairs:
        steps = pair.correct.completions, pair.corrupted.completions, pair.corrupted.step_status
        for right, wrong, status in zip(*steps, strict=True):
            assert (right != wrong) == (status in ("error", "propagated"))


def _rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_only_right_rollouts_are_accepted(real) -> None:
    path = real / "rollouts/gsm8k-gpt-3.5.jsonl"
    marks = [row["result"] for row in _rows(path)]
    entries = format_of(path, Config(source=path)).entries()
    accepted = [marks[own.row.row] for own in entries if not isinstance(own.content, Redraw)]
    assert len(accepted) > 900 and all(accepted)
