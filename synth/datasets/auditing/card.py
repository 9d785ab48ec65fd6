"""Puts an audit's figures at the end of a dataset's card."""

from pathlib import Path

from synth.core.errors import InputError
from synth.core.files import read_small_text, write_atomically
from synth.datasets.auditing.report import AuditReport
from synth.io.storage.card import CARD, rendered, without_audit


def add_to_card(report: AuditReport, folder: Path) -> None:
    text = without_audit(read_small_text(folder / CARD)) + rendered("audit.md.jinja", audit=report)
    try:
        write_atomically(folder / CARD, text)
    except OSError as error:
        raise InputError(f"{folder / CARD}: cannot be written: {error.strerror}") from None
