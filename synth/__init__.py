"""Paired reasoning chains for process reward models, with every label proved by Z3.

The names in `__all__`, `synth.testing.check_domain` and `synth.rewards` are the public interface.
Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synth.core.display import Displayed
from synth.core.errors import InputError, SynthError

if TYPE_CHECKING:
    from synth.core.chains import Chain, Pair
    from synth.datasets.auditing import audit
    from synth.datasets.exporting import export
    from synth.datasets.labelling.labeller import label
    from synth.datasets.recipe import recipe
    from synth.datasets.reporting.cells import show
    from synth.datasets.reporting.reporter import report
    from synth.datasets.verification import judge, verify
    from synth.domains.base import Domain
    from synth.domains.parts import (
        Account,
        ErrorType,
        Given,
        Glossary,
        Problem,
        Spec,
        Step,
        Templates,
    )
    from synth.domains.wording.phrasebook import Speaker
    from synth.generation.diagnostics import diagnostic
    from synth.generation.generator import Generator
    from synth.generation.merging import merge
    from synth.generation.registry import catalog, register_domain
    from synth.generation.remake import remake
    from synth.generation.theming import write_themes
    from synth.generation.verbalization import verbalize
    from synth.scoring.evaluation import evaluate
    from synth.scoring.scorers.base import Scorer
    from synth.scoring.selection import rerank, search
    from synth.scoring.training import train

__all__ = [
    "Account",
    "Chain",
    "Domain",
    "ErrorType",
    "Generator",
    "Given",
    "Glossary",
    "InputError",
    "Pair",
    "Problem",
    "Scorer",
    "Speaker",
    "Spec",
    "Step",
    "SynthError",
    "Templates",
    "audit",
    "catalog",
    "diagnostic",
    "evaluate",
    "export",
    "judge",
    "label",
    "merge",
    "recipe",
    "register_domain",
    "remake",
    "report",
    "rerank",
    "search",
    "show",
    "train",
    "verbalize",
    "verify",
    "write_themes",
]

# Loaded on first use, so that `synth --help` need not wait for SymPy, Z3 or scikit-learn.
_HOMES = {
    "Account": "domains.parts",
    "Chain": "core.chains",
    "Domain": "domains.base",
    "ErrorType": "domains.parts",
    "Given": "domains.parts",
    "Glossary": "domains.parts",
    "Generator": "generation.generator",
    "Pair": "core.chains",
    "Problem": "domains.parts",
    "Scorer": "scoring.scorers.base",
    "Speaker": "domains.wording.phrasebook",
    "Spec": "domains.parts",
    "Step": "domains.parts",
    "Templates": "domains.parts",
    "audit": "datasets.auditing",
    "catalog": "generation.registry",
    "diagnostic": "generation.diagnostics",
    "evaluate": "scoring.evaluation",
    "export": "datasets.exporting",
    "judge": "datasets.verification",
    "label": "datasets.labelling.labeller",
    "merge": "generation.merging",
    "recipe": "datasets.recipe",
    "register_domain": "generation.registry",
    "remake": "generation.remake",
    "report": "datasets.reporting.reporter",
    "rerank": "scoring.selection",
    "search": "scoring.selection",
    "show": "datasets.reporting.cells",
    "train": "scoring.training",
    "verbalize": "generation.verbalization",
    "verify": "datasets.verification",
    "write_themes": "generation.theming",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'synth' has no attribute {name!r}")
    return getattr(import_module(f"synth.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)


def _draw(value: object) -> str:
    from synth.datasets.reporting.cells import cell

    return cell(value)


Displayed.draw = _draw
