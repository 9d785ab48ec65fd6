"""What a dataset tells the public: its terms, and no path of the machine that made it."""

import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator, BaseModel, StringConstraints

LOCAL = " (local)"
_PATH = re.compile(r"[/~]|\.\.?(/|$)|[A-Za-z]:/|.*\\")
_IN_THE_HUBS_CACHE = re.compile(r"models--([^/\\]+)[/\\]snapshots")


def _hub_licence(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9.+-]{0,59}", name := name.strip().lower()):
        raise ValueError(f"expected a name such as mit, cc-by-4.0 or other, not {name!r:.60}")
    return name


_Licence = Annotated[str, AfterValidator(_hub_licence)]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


class Terms(BaseModel):
    """They bear only on the card, so a later run on the same folder may change them."""

    license: _Licence | None = None
    citation: _Text | None = None
    source_license: _Licence | None = None
    credit: _Text | None = None


TERMS = tuple(Terms.model_fields)


def public_name(model: str) -> str:
    """A model's name as it is, or the last part of its path, which may name its owner."""
    is_path = bool(_PATH.match(model))
    with suppress(OSError, ValueError):
        is_path = is_path or ("/" in model and Path(model).exists())
    if not is_path:
        return model
    cached = _IN_THE_HUBS_CACHE.search(model)
    return (cached[1].replace("--", "/") if cached else PureWindowsPath(model).name) + LOCAL
