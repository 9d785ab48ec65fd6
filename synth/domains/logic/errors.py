"""The error types of logic, and the faulty moves that define the first eight."""

from collections.abc import Iterator

from synth.domains.base import ErrorType
from synth.domains.logic.rules import SHAPES, Move

# How often a chain, correct or corrupted, ends in "uncertain".
UNCERTAIN_RATE = 0.25

# "~A B > C" concludes C from not-A and B. The operands of a compound may also trade places.
# No move is listed twice, which keeps the types disjoint.
_FAULTS = {
    "drop_condition": {"and_implies": "A > C"},
    "implication_misuse": {
        "implies": "~A > ~B",
        "implies_and": "~A > ~B",
        "implies_or": "~A > ~B",
        "or_implies": "~A ~B > ~C",
        "xor_implies": "A B > ~C",
    },
    "vacuous_truth_error": {
        "implies": "~A > B",
        "implies_and": "~A > B",
        "implies_or": "~A ~B > C",
        "implies_xor": "~A ~B > C, ~A B > ~C",
        "or_implies": "~A ~B > C",
    },
    "converse_error": {
        "implies": "B > A",
        "implies_and": "B C > A",
        "implies_or": "B > A",
        "implies_xor": "B ~C > A",
        "and_implies": "C > A",
        "or_implies": "~A C > B",
    },
    "or_and_confusion": {
        "or": "A > B",
        "implies_or": "A > B, A B > C, ~B C > ~A",
        "and_implies": "A ~B > C",
    },
    "partial_evaluation": {
        "implies_or": "~B > ~A",
        "implies_xor": "~B > ~A",
        "xor_implies": "A > C",
    },
    "xor_as_or": {"xor_implies": "A B > C"},
    "xor_as_equiv": {
        "xor": "A > B, ~A > ~B",
        "implies_xor": "A B > C, A ~B > ~C, B ~C > ~A",
        "xor_implies": "A ~C > ~B, ~A ~C > B",
    },
}

_ANYWHERE = {
    "drop_condition": "fires (A ∧ B) → C on A alone",
    "implication_misuse": "from a false condition concludes that the consequence is false",
    "vacuous_truth_error": "from a false condition concludes that the consequence is true",
    "converse_error": "from a true consequence concludes that the condition is true",
    "or_and_confusion": "reads ∨ as ∧, or fires (A ∧ B) → C while saying that B is false",
    "partial_evaluation": "judges a ∨ or ⊕ compound by one operand that leaves it open",
    "xor_as_or": "fires (A ⊕ B) → C when both hold",
    "xor_as_equiv": "reads A ⊕ B as A ↔ B",
    "misquoted_fact": "quotes a fact with the opposite polarity, and reasons soundly from that",
    "misquoted_rule": "quotes a rule with a changed polarity, connective or direction",
    "wrong_entity": "applies a fact or rule about someone else to the person asked about",
}
COMMON_TYPES = tuple(_ANYWHERE)

ERROR_TYPES = (
    *[ErrorType(name, description) for name, description in _ANYWHERE.items()],
    # Without it, an error at the last step could never end in "uncertain", and the answer would
    # tell where the error is not.
    ErrorType(
        "missed_inference",
        "answers uncertain although the rule at hand decides the question",
        at_first=False,
        at_middle=False,
        why_not_elsewhere="only the last step can answer uncertain",
        default_weight=len(_ANYWHERE) * UNCERTAIN_RATE / (1 - UNCERTAIN_RATE),
    ),
    ErrorType(
        "redundant_step",
        "repeats an earlier claim",
        at_first=False,
        at_last=False,
        why_not_elsewhere="the first step has nothing to repeat, and the last is the first "
        "to settle the question",
        structural=True,
    ),
    ErrorType(
        "missing_prerequisite",
        "leans on a fact that could be derived but has not been",
        structural=True,
    ),
    ErrorType(
        "circular_reference",
        "cites its own claim, or a later step that depends on it",
        structural=True,
    ),
)


def _moves(shape: str, written: str) -> Iterator[Move]:
    twins = "BC" if shape.startswith("implies_") else "AB" if shape != "implies" else ""
    for text in (written, written.translate(str.maketrans(twins, twins[::-1]))):
        for move in text.split(","):
            *known, (target, value) = [
                ("ABC".index(word[-1]), word[0] != "~") for word in move.replace(">", "").split()
            ]
            yield Move(SHAPES[shape].name, tuple(sorted(known)), target, value)


FAULTY_MOVES = {
    name: list(dict.fromkeys(move for row in rows.items() for move in _moves(*row)))
    for name, rows in _FAULTS.items()
}
