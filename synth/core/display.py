"""The hook by which results show as HTML in a notebook."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar


class Displayed:
    # Set by the package's `__init__`, since drawing needs layers above this one.
    draw: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return type(self).draw(self)


class Evaluation(dict[str, Any], Displayed):
    """What `evaluate` returns. `rows` has the outcome of every row, for each scorer and run."""

    rows: list[dict[str, Any]]


def scorers_of(report: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return [report, *(own["other"] for own in report["comparisons"])]
