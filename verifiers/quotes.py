"""The text check `quotes`, for solutions that we did not write or change.

A claim is made of the formulas at its spans. A premise is made of formulas that the problem or a
step up to this one shows. The background holds what the evaluator supplies: the counterexample,
and bounds on each formula that SMT-LIB has no term for.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32

from synth.formulas.printing import written
from synth.formulas.smt import term
from synth.formulas.tree import (
    Formula,
    Relation,
    Symbol,
    Unknown,
    is_a,
    is_statement,
    letters,
    nodes,
    rewritten,
    span_of,
)
from synth.formulas.units import calculations_in
from synth.verifiers.formal import Evidence, Rejected

# Every constant ends in this and a number, since an author may use one letter for many things.
SCOPE = "__"
UNWRITABLE = "value_"

# "About equal" is claimed as a bound on the difference.
_OPERATORS = {"≈": "-", "≠": "distinct"}
_SCOPE = re.compile(rf"{SCOPE}[0-9]+")
# What may stand beside the quotations: operators, zero, and the names that join them up.
_FRAME = re.compile(
    rf"(?:[-+*/<>=()\s]|and|or|not|distinct|to_real|to_int|0\.0|(?:earlier|rounding|divisor)[0-9]*{SCOPE})*"
)


def quotation(formula: Formula) -> str:
    """Its term, or else a name for it. Each constant still lacks the number of its scope."""
    has_function = any(is_a(node, "gcd", "lcm") for node in nodes(formula))
    if not has_function and {"π", "∞", "i"}.isdisjoint(letters(formula)):
        try:
            return term(rewritten(formula, _renamed))
        except Unknown:
            pass
    return f"{UNWRITABLE}{crc32(written(formula).encode())}{SCOPE}"


def constant(letter: str) -> str:
    is_plain = re.fullmatch("[A-Za-z](?:_[A-Za-z0-9])?", letter)
    return f"{letter if is_plain else f'letter_{crc32(letter.encode())}'}{SCOPE}"


def check_quotes(chain: Evidence, step: int) -> None:
    formal, written_step = chain.formal, chain.completions[step]
    spans = formal.spans[step] if formal.spans and step < len(formal.spans) else ()
    quoted = [part for part in _sides(written_step) if [*span_of(part)] in map(list, spans)]
    claim = _SCOPE.sub(SCOPE, formal.claims[step])
    if not (
        quoted and _is_made_of(claim, quoted) and _keeps_the_signs(claim, written_step, quoted)
    ):
        raise Rejected("text", f"step {step} does not show the formulas that it claims")
    if premises := " ".join(formal.premises[own] for own in formal.uses_premises[step]):
        texts = chain.prompt, *chain.completions[: step + 1]
        if not _is_made_of(premises, (own for text in texts for own in _sides(text))):
            raise Rejected("text", f"step {step} rests on a formula that nothing before it shows")


def _keeps_the_signs(claim: str, text: str, quoted: list[Formula]) -> bool:
    """Where both sides of a link are quoted, the claim must relate them as the text does."""
    for relation in (own for own in calculations_in(text) if isinstance(own, Relation)):
        for sign, (left, right) in zip(relation.signs, pairwise(relation.operands), strict=True):
            sides = (
                f"{quotation(left)} {quotation(right)})"
                if left in quoted and right in quoted
                else ""
            )
            if sides and f"({_OPERATORS.get(sign, sign)} {sides}" not in claim:
                return False
    return True


def _renamed(node: Formula) -> Formula:
    return Symbol(constant(node.name)) if isinstance(node, Symbol) else node


def _is_made_of(terms: str, formulas: Iterable[Formula]) -> bool:
    rest = _SCOPE.sub(SCOPE, terms)
    for quoted in sorted({*map(quotation, formulas)}, key=lambda own: (-len(own), own)):
        if quoted in rest:
            rest = re.sub(rf"(?<![\w.]){re.escape(quoted)}(?![\w.])", " ", rest)
    return bool(_FRAME.fullmatch(rest))


def _sides(text: str) -> list[Formula]:
    whole = calculations_in(text)
    statements = [node for formula in whole for node in nodes(formula) if is_statement(node)]
    parts = (*whole, *[side for statement in statements for side in statement.operands])
    return [*[part for part in parts if not is_statement(part)], *map(Symbol, letters(*whole))]
