"""Paired reasoning chains for process reward models, with every label proved by Z3.

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synth.errors import InputError, SynthError

if TYPE_CHECKING:
    from synth.auditing import audit
    from synth.generator import Generator
    from synth.model import Chain, Pair
    from synth.registry import catalog
    from synth.theming import write_themes
    from synth.verbalization import verbalize
    from synth.verification import verify

__all__ = [
    "Chain",
    "Generator",
    "InputError",
    "Pair",
    "SynthError",
    "audit",
    "catalog",
    "verbalize",
    "verify",
    "write_themes",
]

# Loaded on first use, so that `synth --help` need not wait for SymPy, Z3 or scikit-learn.
_HOMES = {
    "Chain": "model",
    "Generator": "generator",
    "Pair": "model",
    "audit": "auditing",
    "catalog": "registry",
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
