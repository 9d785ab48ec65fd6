"""The packages that are installed only on request."""

import re
from importlib.metadata import requires
from importlib.util import find_spec

from synth.core.errors import InputError


def require_extra(extra: str, subject: str, *modules: str, otherwise: str = "") -> None:
    """The command names the packages, so it works anywhere, however prm-synth was installed."""
    if not all(map(find_spec, modules)):
        ours = re.findall(rf'(.+); extra == "{extra}"', "\n".join(requires("prm-synth") or ()))
        command = " ".join(["pip install", *(f'"{package}"' for package in ours)])
        raise InputError(f'{subject} needs the extra "{extra}"{otherwise}. Run: {command}')
