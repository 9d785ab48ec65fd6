"""The hook by which results show as HTML in a notebook."""

from typing import Any


class Displayed:
    def _repr_html_(self) -> str:
        # The one import against the layers. It runs only when a notebook asks.
        from synth.reporting.cells import cell

        return cell(self)


class Evaluation(dict[str, Any], Displayed):
    """What `evaluate` returns."""
