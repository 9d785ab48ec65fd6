"""A row as FOLIO or ProverQA stores it, read into formulas and their sentences."""

import json
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from synth.core.errors import Redraw
from synth.domains.first_order.syntax import Formula, Malformed, parse
from synth.io.tables.cells import as_list, as_text

MAX_PREMISES = 100
MAX_SENTENCE = 2000

_LAYOUTS = (
    ("nl2fol", "conclusion_fol"),
    ("premises-fol", "conclusion-fol"),
    ("premises_fol", "conclusion_fol"),
    ("premises", "conclusion"),
)
_LABELS = {
    **dict.fromkeys(("true", "a"), "True"),
    **dict.fromkeys(("false", "b"), "False"),
    **dict.fromkeys(("uncertain", "unknown", "c"), "Uncertain"),
}
_ASKING = re.compile(r".*true, false,? or uncertain\?\s+", re.IGNORECASE | re.DOTALL)
# FOLIO's mark for a premise that states common knowledge.
_BACKGROUND = re.compile(r"^\[BG\]\s*")


class Said(NamedTuple):
    """`text` is the formula as the file writes it. `sentence` is None where the file has none.

    `note` follows the sentence in the prompt, to say which "or" is meant.
    """

    formula: Formula
    text: str
    sentence: str | None
    note: str = ""


@dataclass(frozen=True)
class Row:
    """`misfit` says why sentences cannot be matched with formulas, if they cannot."""

    premises: list[Said]
    conclusion: Said
    label: str | None
    misfit: str | None

    @property
    def statements(self) -> list[Said]:
        return [*self.premises, self.conclusion]


def columns_for(found: Collection[str]) -> tuple[str, str] | None:
    """The columns of formulas, if these are the columns of a file of logic problems."""
    return next((layout for layout in _LAYOUTS if layout[0] in found), None)


def read_row(values: Mapping[str, Any], columns: tuple[str, str]) -> Row:
    """Raises `Redraw` if the row must be skipped."""
    sentences: list[str] = []
    asked = None
    if columns[0] == "nl2fol":
        translations = _translations(values[columns[0]])
        sentences, formulas = list(translations), list(translations.values())
        asked = _ASKING.sub("", (as_text(values.get("question")) or "")[: 2 * MAX_SENTENCE])
    else:
        formulas = _lines(values[columns[0]], columns[0])
        if columns[0] != "premises":
            sentences = _lines(values.get("premises"), "premises")
            asked = as_text(values.get("conclusion"))
    if not formulas or not (conclusion := as_text(values[columns[1]])):
        raise Redraw("unreadable", f"column {columns[bool(formulas)]} holds no formula")
    if len(formulas) > MAX_PREMISES:
        raise Redraw("too_large", f"it has more than {MAX_PREMISES} premises")
    if any(len(sentence) > MAX_SENTENCE for sentence in (*sentences, asked or "")):
        raise Redraw("too_large", f"a sentence is longer than {MAX_SENTENCE:,} characters")
    misfit = None
    if sentences and len(sentences) != len(formulas):
        misfit, sentences = f"it has {len(sentences)} sentences for {len(formulas)} formulas", []
    premises = [
        _said(formula, sentences[place] if sentences else None, f"premise {place + 1}")
        for place, formula in enumerate(formulas)
    ]
    return Row(premises, _said(conclusion, asked, "the conclusion"), _label(values), misfit)


def _said(text: str, sentence: str | None, place: str) -> Said:
    try:
        formula = parse(text)
    except Malformed as error:
        raise Redraw("malformed", f"{place} {error}: {text[:200]}") from None
    return Said(formula, _tidy(text), _BACKGROUND.sub("", _tidy(sentence or "")) or None)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _lines(cell: object, column: str) -> list[str]:
    """A list of texts, or one text with an item on each line."""
    try:
        items = as_list(cell)
    except ValueError:
        items = (as_text(cell) or "").splitlines()
    if not all(isinstance(item, str) for item in items):
        raise Redraw("unreadable", f"column {column} lists something other than text")
    return [item for item in items if item.strip()]


def _translations(cell: object) -> dict[str, str]:
    try:
        found: Any = json.loads(cell, strict=False) if isinstance(cell, str) else cell
        # Parquet gives a map as pairs, and a struct with every row's keys.
        pairs = [pair for pair in dict(found).items() if pair[1] is not None]
    except (TypeError, ValueError, RecursionError):
        pairs = [(None, None)]
    if not all(isinstance(text, str) for pair in pairs for text in pair):
        raise Redraw("unreadable", "column nl2fol does not map sentences to formulas")
    return dict(pairs)


def _label(values: Mapping[str, Any]) -> str | None:
    stated = as_text(values.get("label", values.get("answer")))
    if stated is None:
        return None
    # An option may be given whole, as in "A) True".
    if not (label := _LABELS.get(stated.rpartition(") ")[2].casefold())):
        raise Redraw("unreadable", f"the label {stated[:40]!r} is not true, false or uncertain")
    return label
