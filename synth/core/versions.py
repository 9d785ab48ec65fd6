"""The versions of all that bears on the rows."""

import hashlib
import os
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

GENERATOR = "generator"
_PACKAGES = ("prm-synth", "sympy", "z3-solver", "jinja2", "pyarrow")
_SUFFIXES = (".py", ".j2", ".jinja", ".toml", ".txt")
# These only read datasets. Any folder that is not named here counts.
_WITHOUT_BEARING = frozenset(
    {"__pycache__", "cli", "critiques", "datasets", "report", "scoring", "testing", "theming"}
)


def versions() -> dict[str, str]:
    packages = {name: version(name) for name in _PACKAGES}
    return {"python": platform.python_version(), **packages, GENERATOR: generator_version()}


@cache
def generator_version() -> str:
    """A hash of the code and the built-in templates, which can change under one version number."""
    root, digest = Path(__file__).parents[1], hashlib.blake2b(digest_size=8)
    for folder, inner, names in os.walk(root, followlinks=True):
        inner[:] = sorted(name for name in inner if name not in _WITHOUT_BEARING)
        for path in sorted(Path(folder, name) for name in names if name.endswith(_SUFFIXES)):
            digest.update(path.relative_to(root).as_posix().encode())
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
