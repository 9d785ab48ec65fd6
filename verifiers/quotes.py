"""The text check `quotes`, for solutions that we did not write or change.

A claim is made of the formulas at its spans. A premise is made of formulas that the problem or a
step up to this one shows. The background holds what the evaluator supplies: the counterexample,
and bounds on each formula that SMT-LIB has no term for.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

from synth.formulas.printing import written
from synth.formulas.smt import term
from synth.formulas.tree import (
    Formula,
    Span,
    Symbol,
    Unknown,
    is_a,
    is_statement,
    nodes,
    rewritten,
)
from synth.formulas.units import calculations_in
from synth.verifiers.formal import MAX_STEPS, Evidence, Rejected

# Every constant ends in this and a number, since an author may use one letter for many things.
SCOPE = "__"
UNWRITABLE = "value_"

_SCOPE = re.compile(rf"{SCOPE}[0-9]+")
# What may stand beside the quotations: operators, zero, and the names that join them up.
_FRAME = re.compile(
    rf"(?:[-+*/<>=()\s]|and|or|not|distinct|to_real|to_int|0\.0|(?:earlier|rounding)[0-9]*{SCOPE})*"
)


def quotation(formula: Formula) -> str:
    """Its term, or else a name for it. Each constant still lacks the number of its scope."""
    if not any(is_a(node, "gcd", "lcm") or node[0] in ("π", "∞") for node in nodes(formula)):
        try:
            return term(rewritten(formula, _renamed))
        except Unknown:
            pass
    return f"{UNWRITABLE}{crc32(written(formula).encode())}{SCOPE}"


def constant(letter: str) -> str:
    is_plain = re.fullmatch("[A-Za-z](?:_[A-Za-z0-9])?", letter)
    return f"{letter if is_plain else f'letter_{crc32(letter.encode())}'}{SCOPE}"


def check_quotes(chain: Evidence, step: int) -> None:
    formal, shown = chain.formal, _parts(chain.completions[step])
    spans = formal.spans[step] if formal.spans and step < len(formal.spans) else ()
    quoted = [shown.get(tuple(span)) for span in spans]  # type: ignore[arg-type]
    if not (quoted and all(quoted) and _is_made_of(formal.claims[step], filter(None, quoted))):
        raise Rejected("text", f"step {step} does not show the formulas that it claims")
    if premises := " ".join(formal.premises[own] for own in formal.uses_premises[step]):
        texts = chain.prompt, *chain.completions[: step + 1]
        if not _is_made_of(premises, (own for text in texts for own in _sides(text))):
            raise Rejected("text", f"step {step} rests on a formula that nothing before it shows")


def _renamed(node: Formula) -> Formula:
    return Symbol(constant(node.name)) if isinstance(node, Symbol) else node


def _is_made_of(terms: str, formulas: Iterable[Formula]) -> bool:
    rest = _SCOPE.sub(SCOPE, terms)
    for quoted in sorted({*map(quotation, formulas)}, key=lambda own: (-len(own), own)):
        if quoted in rest:
            rest = re.sub(rf"(?<![\w.]){re.escape(quoted)}(?![\w.])", " ", rest)
    return bool(_FRAME.fullmatch(rest))


@lru_cache(maxsize=MAX_STEPS)
def _parts(text: str) -> dict[Span | None, Formula]:
    """By its span, each largest part of a formula."""
    parts = [node for formula in calculations_in(text) for node in nodes(formula)]
    return {node.span: node for node in reversed(parts) if not is_statement(node)}


def _sides(text: str) -> list[Formula]:
    whole = calculations_in(text)
    statements = [node for formula in whole for node in nodes(formula) if is_statement(node)]
    parts = (*whole, *[side for statement in statements for side in statement.operands])
    return [part for part in parts if not is_statement(part)]
