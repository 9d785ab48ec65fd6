"""What all charts share: a row for each name, drawn as SVG."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

MOST_ROWS = 120
_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,
    "svg.hashsalt": "",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_LONGEST_NAME = 40


@contextmanager
def rows_chart(
    names: Sequence[str], row_inches: float = 0.21, more_inches: float = 0.9
) -> Iterator[tuple[Any, io.BytesIO]]:
    """The axes, and the file that holds the image afterwards."""
    file = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(5.2, more_inches + row_inches * len(names)), layout="constrained")
        axes = figure.subplots()
        yield axes, file
        axes.set_yticks(range(len(names)), [*map(as_label, names)])
        axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
        figure.savefig(file, format="svg", metadata={"Date": None})


def as_label(name: str) -> str:
    """A long one keeps both ends, since paths and specs often differ only in the last."""
    text, half = "".join(filter(str.isprintable, name)), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[: half - 1]}…{text[-half:]}"
