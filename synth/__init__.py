"""Paired reasoning chains for process reward models, with every label proved by Z3.

The names in `__all__`, `synth.testing.check_domain` and `synth.rewards` are the public interface.
Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synth.errors import InputError, SynthError

if TYPE_CHECKING:
    from synth.auditing import audit
    from synth.diagnostics import diagnostic
    from synth.domains.base import Domain
    from synth.domains.parts import ErrorType, Glossary, Problem, Spec, Step, Templates
    from synth.evaluation import evaluate
    from synth.exporting import export
    from synth.generator import Generator
    from synth.merging import merge
    from synth.model import Chain, Pair
    from synth.registry import catalog, register_domain
    from synth.reporting.cells import show
    from synth.reporting.run import report
    from synth.scoring.base import Scorer
    from synth.selection import rerank, search
    from synth.theming import write_themes
    from synth.training import train
    from synth.verbalization import verbalize
    from synth.verification import judge, verify
    from synth.wording.phrasebook import Speaker

__all__ = [
    "Chain",
    "Domain",
    "ErrorType",
    "Generator",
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
    "merge",
    "register_domain",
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
    "Chain": "model",
    "Domain": "domains.base",
    "ErrorType": "domains.parts",
    "Glossary": "domains.parts",
    "Generator": "generator",
    "Pair": "model",
    "Problem": "domains.parts",
    "Scorer": "scoring.base",
    "Speaker": "wording.phrasebook",
    "Spec": "domains.parts",
    "Step": "domains.parts",
    "Templates": "domains.parts",
    "audit": "auditing",
    "catalog": "registry",
    "diagnostic": "diagnostics",
    "evaluate": "evaluation",
    "export": "exporting",
    "judge": "verification",
    "merge": "merging",
    "register_domain": "registry",
    "report": "reporting.run",
    "rerank": "selection",
    "search": "selection",
    "show": "reporting.cells",
    "train": "training",
    "verbalize": "verbalization",
    "verify": "verification",
    "write_themes": "theming",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'synth' has no attribute {name!r}")
    return getattr(import_module(f"synth.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
