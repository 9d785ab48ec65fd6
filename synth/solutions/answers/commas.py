"""Answers as spreadsheets write them in much of the world: 1.200,5 for 1,200.5."""

import re

_AMOUNT = re.compile(r"([-$€£ a-z=]*)([1-9]\d{0,2}(?:[. ]\d{3})+|\d+)(?:,(\d+))?([^\d,.]*)")
_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


def with_decimal_point(answer: str) -> str | None:
    """The amount with a point and no thousands. None unless the answer can be read so."""
    if not (found := _AMOUNT.fullmatch(answer)) or not re.search(r"\d[.,]\d", answer):
        return None
    before, whole, decimals, unit = found.groups()
    return f"{before}{re.sub('[. ]', '', whole)}{f'.{decimals}' if decimals else ''}{unit}"


def reads_either_way(answer: str) -> bool:
    """3.000 and 1,250 may each be a thousand times more or less, as a wrong answer often is."""
    return bool(_EITHER_WAY.fullmatch(answer))
