"""Solutions that a file has split into steps already, and the marks that it gives those steps."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from synth.io.tables.cells import as_list
from synth.io.tables.columns import find
from synth.solutions.endings import ending_of

Row = Mapping[str, Any]

STEPS = ("steps", "solution_steps", "reasoning_steps", "response_steps", "model_steps")
STEP_LABELS = ("labels", "step_labels", "step_scores", "step_rewards", "step_ratings", "ratings")
# Each holds where a solution goes wrong, and -1 if it does not. So does ProcessBench's `label`.
ERROR_PLACES = (
    *("first_error", "first_error_step", "first_error_index", "first_error_idx", "error_index"),
    *("error_step", "error_steps", "mistake_index", "first_wrong_step", "first_incorrect_step"),
    "incorrect_index",
)


def steps_in(cell: object) -> tuple[str, ...]:
    """Empty unless it is a list of texts."""
    steps = _list(cell)
    return tuple(steps) if all(isinstance(step, str) for step in steps) else ()


def is_split(column: str, rows: Sequence[Row]) -> bool:
    """Whether its lists are the steps of one solution, and not several solutions.

    Labels may stand beside either. But each solution ends in an answer, and only a last step does.
    """
    lists = [(steps_in(cell.value), row) for row in rows if (cell := find(row, [column]))]
    if find({column.rpartition(".")[2]: True}, STEPS):
        return any(steps for steps, _ in lists)
    inner = [step for steps, row in lists if _has_labels(row, steps) for step in steps[:-1]]
    return 2 * sum(ending_of(step).announced for step in inner) < len(inner)


def _has_labels(row: Row, steps: Sequence[str]) -> bool:
    if (place := find(row, ERROR_PLACES)) and not _list(place.value):
        return True
    return bool(cell := find(row, STEP_LABELS)) and len(_list(cell and cell.value)) == len(steps)


def _list(cell: object) -> list[Any]:
    with suppress(ValueError):
        return as_list(cell)
    return []
