"""The text check `spans`, for real solutions: each claimed value stands where the row says."""

import re
from collections.abc import Sequence

from synth.formulas.grammar import parse
from synth.formulas.links import find_links
from synth.formulas.numerals import numerals
from synth.formulas.tree import Unknown, literal
from synth.verifiers.formal import Formal, Rejected, claimed_value

_VALUE_CLAIM = re.compile(r"\(= \w+ (?:[\d.]+|\((?:[-/\d. ]|\([/\d. ]*\))*\))\)")


def check_spans(written: str, formal: Formal, step: int, *, is_sound: bool) -> None:
    claim, parts = formal.claims[step], _VALUE_CLAIM.findall(formal.claims[step])
    spans = formal.spans[step] if formal.spans and step < len(formal.spans) else ()
    is_only_values = claim in ("true", *parts[:1], f"(and {' '.join(parts)})")
    if not is_only_values or len(parts) != len(spans):
        raise Rejected("text", f"step {step} does not give a span for each value that it claims")
    for part, span in zip(parts, spans, strict=True):
        value = abs(claimed_value(part) or 0)
        if not _stands_at(written, span, value):
            raise Rejected("text", f"step {step} does not show the value {value} that it claims")
    if is_sound and any(link.truth == "false" for link in find_links(written)):
        raise Rejected("text", f"step {step} shows an equation that is false")


def shows_answer(steps: Sequence[str], answer: str) -> bool:
    """An author may add a remark after the answer, and may set its digits apart."""
    ending = " ".join(steps[-2:])
    return {*numerals(answer)} <= {*numerals(ending)} or answer in ending


def _stands_at(written: str, span: Sequence[int], value: object) -> bool:
    if len(span) != 2 or not 0 <= span[0] < span[1] <= len(written):
        return False
    # Only in \frac12 may a numeral touch a digit.
    before, after = written[: span[0]], written[span[1] :]
    if (before[-1:].isdigit() or after[:1].isdigit()) and "frac" not in before[-6:]:
        return False
    try:
        shown = literal(parse(written[span[0] : span[1]]))
    except Unknown:
        return False
    return shown is not None and abs(shown) == value
