"""Reading the small text files that users write by hand."""

import codecs
from pathlib import Path

from synth.errors import InputError

MAX_BYTES = 1 << 20


def read_text(path: Path) -> str:
    """A config, template or theme, whichever encoding and line ends an editor saved it with."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: is larger than {MAX_BYTES >> 20} MiB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise InputError(f"{path}: is not text in UTF-8, UTF-16 or Windows-1252")
