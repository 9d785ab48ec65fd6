"""The importer on a fixed sample of GSM8K's training rows, where SYNTH_REAL_DATA has them."""

import json
import re
from contextlib import suppress

import pytest

from synth.config import Config
from synth.errors import Redraw
from synth.model import Pair
from synth.sources.formats import format_of
from synth.sources.worked import make_pair

ROWS = 750


@pytest.fixture(scope="module")
def pairs(real) -> list[Pair]:
    with (real / "gsm8k/train.jsonl").open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file][::9][:ROWS]
    made = []
    for row in rows:
        with suppress(Redraw):
            made.append(make_pair(row["question"], row["answer"], Config()))
    return made


def test_most_rows_give_a_pair_with_a_recomputed_step(pairs: list[Pair]) -> None:
    assert len(pairs) >= 0.7 * ROWS
    assert sum("propagated" in pair.corrupted.step_status for pair in pairs) >= len(pairs) / 2


def test_a_step_changes_exactly_when_the_error_reaches_it(pairs: list[Pair]) -> None:
    for pair in pairs:
        steps = pair.correct.completions, pair.corrupted.completions, pair.corrupted.step_status
        for right, wrong, status in zip(*steps, strict=True):
            assert (right != wrong) == (status in ("error", "propagated"))
            if status == "propagated":
                assert re.sub(r"[\d.,]", "", right) == re.sub(r"[\d.,]", "", wrong)


@pytest.mark.parametrize("end", [0, -1])
def test_neither_end_of_a_chain_is_favoured(pairs: list[Pair], end: int) -> None:
    statuses = [pair.corrupted.step_status for pair in pairs]
    excess = sum((status[end] == "error") - 1 / len(status) for status in statuses)
    assert abs(excess) / len(pairs) < 0.06


def test_only_right_rollouts_are_accepted(real) -> None:
    path = real / "rollouts/gsm8k-gpt-3.5.jsonl"
    marks = [json.loads(line)["result"] for line in path.read_bytes().splitlines()]
    entries = format_of(path, Config(source=path)).entries()
    accepted = [marks[own.row.row] for own in entries if not isinstance(own.content, Redraw)]
    assert len(accepted) > 900 and all(accepted)
