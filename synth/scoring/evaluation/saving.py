"""The folder of an evaluation: its report, a result for every row, and its plots."""

import json
from pathlib import Path

from synth.core.display import Evaluation, scorers_of
from synth.core.errors import OptionError, SynthError
from synth.core.files import json_lines, write_atomically

REPORT, ROWS = "report.json", "rows.jsonl"


def require_free(out: Path) -> None:
    """Before any scoring, which may take hours."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        if any(out.iterdir()):
            raise OptionError("out", f"{out} is not empty; choose another")
    except OSError as error:
        raise OptionError("out", f"cannot write to {out}: {error.strerror}") from None


def save(report: Evaluation, out: Path) -> None:
    # It takes a second to load.
    from synth.scoring.evaluation.plots import plots

    try:
        write_atomically(out / ROWS, json_lines(report.rows))
        write_atomically(out / REPORT, json.dumps(report, indent=2) + "\n")
        for plot in plots(scorers_of(report)):
            write_atomically(out / f"{plot.name}.svg", plot.svg.decode())
    except OSError as error:
        raise SynthError(f"cannot write to {out}: {error.strerror}") from None
