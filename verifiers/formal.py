"""What the verifier sees of a chain, and the gate that keeps solver commands out of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Protocol

from synth.formulas.numerals import Exact, numeral_value
from synth.verifiers.theorems import THEOREMS

CHECKS = ("follows", "equivalent", "undetermined", "call", "unread", "exact")
TEXT_CHECKS = ("prose", "calculations", "formulas", "spans", "quotes", "results", "episode")
MAX_STEPS = 200
MAX_CHARACTERS = 200_000
MAX_DEPTH = 64
MAX_DIGITS = 60

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_SORT = r"(?:Bool|Int|Real)"
_DECLARATIONS = re.compile(
    rf"(?:\s*\((?:declare-const\s+{_NAME}\s|declare-fun\s+{_NAME}\s*\(\s*\))\s*{_SORT}\s*\))*+\s*"
)
_LETTER_CONSTANT = re.compile(r"\s([A-Za-z](?:_[A-Za-z0-9])?)[\s()]+(?:Int|Real)\b")
_FOREIGN_CHARACTER = re.compile(r"[^A-Za-z0-9_.+\-*/<>=() \t\r\n]")
_LONG_NUMBER = re.compile(rf"[0-9]{{{MAX_DIGITS + 1}}}")
_OPERATOR = re.compile(r"\(\s*([^\s()]*)")
_OPERATORS = frozenset(
    {"not", "and", "or", "xor", "=>", "=", "distinct", "ite", "<", "<=", ">", ">="}
    | {"+", "-", "*", "/", "div", "mod", "abs", "to_real", "to_int", "is_int"}
)
_OPERATORS_AND_THEOREMS = _OPERATORS.union(THEOREMS)
_NOT_REAL = re.compile(r"\b(?:Bool|Int)\b")
_NUMERAL = r"([0-9]{1,60}(?:\.[0-9]{1,60})?)"
_VALUE_CLAIM = re.compile(rf"\(= \w+ (\(- )?(?:{_NUMERAL}|\(/ {_NUMERAL} {_NUMERAL}\))\)+")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()"))


class Rejected(Exception):
    """A chain or pair whose labels cannot be proved.

    `reason` is a short name to count it by. In a pair, `side` is 0 for the correct chain.
    """

    def __init__(self, reason: str, detail: str, side: int = 0) -> None:
        super().__init__(reason, detail, side)
        self.reason = reason
        self.detail = detail
        self.side = side

    def __str__(self) -> str:
        return self.detail


@dataclass(frozen=True)
class Formal:
    """One chain in SMT-LIB 2.6. Indices are 0-based."""

    declarations: str
    background: Sequence[str]
    premises: Sequence[str]
    claims: Sequence[str]
    goal: str
    checks: Sequence[str]
    uses_premises: Sequence[Sequence[int]]
    uses_steps: Sequence[Sequence[int]]
    countermodel: str | None = None
    text_check: str = "prose"
    # For the text checks `spans` and `quotes`: where in its step each part of a claim is written.
    spans: Sequence[Sequence[Sequence[int]]] | None = None

    def cited(self, step: int) -> tuple[str, ...]:
        """The terms that a step cites."""
        return (
            *[self.premises[i] for i in self.uses_premises[step]],
            *[self.claims[i] for i in self.uses_steps[step]],
        )

    def dependents(self, step: int) -> set[int]:
        """The step, and every later one that cites it directly or not."""
        found = {step}
        for later in range(step + 1, len(self.claims)):
            if not found.isdisjoint(self.uses_steps[later]):
                found.add(later)
        return found


class Evidence(Protocol):
    """All that the verifier may know of a chain: no label, and no domain."""

    @property
    def prompt(self) -> str: ...
    @property
    def completions(self) -> Sequence[str]: ...
    @property
    def answer(self) -> str | None: ...
    @property
    def formal(self) -> Formal: ...


def number_term(value: Fraction | int) -> str:
    """An exact number as a term of sort Real."""
    if value < 0:
        return f"(- {number_term(-value)})"
    if value.denominator == 1:
        return f"{value.numerator}.0"
    return f"(/ {value.numerator}.0 {value.denominator}.0)"


@lru_cache(maxsize=MAX_STEPS)
def claimed_value(claim: str) -> Exact | None:
    """The number in a claim such as `(= x (- 3.0))`; None for any other claim."""
    if not (found := _VALUE_CLAIM.fullmatch(claim)):
        return None
    minus, whole, top, bottom = found.groups()
    if bottom and not numeral_value(bottom):
        return None
    value = numeral_value(whole) if whole else Fraction(numeral_value(top), numeral_value(bottom))
    return -value if minus else value


@lru_cache(maxsize=MAX_STEPS)
def conjuncts(claim: str) -> tuple[str, ...]:
    """What a paragraph claims, part by part. One that only explains or checks claims `true`."""
    if not claim.startswith("(and "):
        return () if claim == "true" else (claim,)
    parts, depth, start = [], 0, 0
    for token in re.finditer(r"[()]|[^\s()]+", body := claim[5:-1]):
        start = start if depth else token.start()
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            parts.append(body[start : token.end()])
    return tuple(parts)


@lru_cache(maxsize=64)
def unknowns(declarations: str) -> frozenset[str]:
    """The declared constants that are numbers, and whose names a formula can show."""
    return frozenset(_LETTER_CONSTANT.findall(declarations))


def check_form(formal: Formal) -> None:
    """Refuse anything but well-sized declarations, single terms and indices in range."""
    steps = len(formal.claims)
    if not 0 < steps <= MAX_STEPS:
        raise _malformed(f"has {steps} claims, outside 1 to {MAX_STEPS}")
    if not steps == len(formal.checks) == len(formal.uses_premises) == len(formal.uses_steps):
        raise _malformed("does not give every step one claim, one check and its citations")
    if formal.text_check not in TEXT_CHECKS:
        raise _malformed(f"names the text check {formal.text_check!r:.40}, which does not exist")
    if "undetermined" in formal.checks[:-1]:
        raise _malformed("holds a step other than the last to the undetermined check")
    premises, claims = set(range(len(formal.premises))), set(range(steps))
    for step, check in enumerate(formal.checks):
        if check not in CHECKS:
            raise _malformed(f"names an unknown check at step {step}")
        if not premises.issuperset(formal.uses_premises[step]):
            raise _malformed(f"cites a premise that does not exist at step {step}")
        if not claims.issuperset(formal.uses_steps[step]):
            raise _malformed(f"cites a step that does not exist at step {step}")

    problem = (*formal.background, *formal.premises, formal.goal)
    own = (*formal.claims, *([] if formal.countermodel is None else [formal.countermodel]))
    if len(" ".join(problem + own)) + len(formal.declarations) > MAX_CHARACTERS:
        raise _malformed(f"is longer than {MAX_CHARACTERS} characters")
    is_exact = "exact" in formal.checks
    if is_exact and _NOT_REAL.search(formal.declarations):
        raise _malformed("has the check exact, and a constant that is not Real")
    operators = _OPERATORS_AND_THEOREMS if is_exact else _OPERATORS
    _check_problem(formal.declarations, problem, operators)
    _check_terms(own, operators)


# The two chains of a pair share it.
@lru_cache(maxsize=1)
def _check_problem(declarations: str, terms: tuple[str, ...], operators: frozenset[str]) -> None:
    if not _DECLARATIONS.fullmatch(declarations):
        raise _malformed("declares something other than Bool, Int and Real constants")
    _check_terms(terms, operators)


def _check_terms(terms: Sequence[str], operators: frozenset[str]) -> None:
    text = " ".join(terms)
    if foreign := _FOREIGN_CHARACTER.search(text):
        raise _malformed(f"holds the character {foreign.group()!r}")
    if _LONG_NUMBER.search(text):
        raise _malformed(f"holds a number of more than {MAX_DIGITS} digits")
    if unknown := set(_OPERATOR.findall(text)) - operators:
        raise _malformed(f"uses {min(unknown)[:40]!r}, which is not an allowed operator")
    for term in terms:
        if not _is_one_term(term):
            raise _malformed(f"holds {term[:60]!r}: not one term at most {MAX_DEPTH} deep")


def _is_one_term(text: str) -> bool:
    text = text.strip()
    if not (text.startswith("(") and text.endswith(")")):
        return len(text.split()) == 1 and "(" not in text and ")" not in text
    brackets = text[1:-1].encode().translate(None, _NOT_BRACKETS)
    for _ in range(MAX_DEPTH):
        if not brackets:
            return True
        brackets = brackets.replace(b"()", b"")
    return False


def _malformed(cause: str) -> Rejected:
    return Rejected("malformed", f"the formal column {cause}")
