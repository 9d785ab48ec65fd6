"""The error types of logic, and the faulty moves that define the first eight."""

from collections.abc import Iterator
from functools import partial

from synth.domains.logic.rules import SHAPES, Move
from synth.domains.parts import ErrorType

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

QUANTIFIED_TYPES = {
    "some_as_all": "reads 'some' as 'all'",
    "quantifier_negation": "reads 'not all' as 'none', or 'not none' as 'all'",
    "illicit_conversion": "reads 'all A are B' as 'all B are A', or 'only' as 'all'",
    "merged_individuals": "takes 'someone' to be a particular one, or the same one twice",
    "hasty_generalization": "takes what is true of one person to be true of all",
    "de_morgan_error": "reads 'not both' as 'neither', or the reverse",
    "swapped_roles": "reads a relation in the wrong direction",
    "missed_case": "concludes from one case what needs both",
}
# Each one's share of that family's errors at the first step, in the middle, and at the last step.
# They are the shares in which outlines invite the types, which keeps errors unremarkable.
_SHARES = {
    "some_as_all": (0.12, 0.12, 0.08),
    "quantifier_negation": (0.18, 0.15, 0.07),
    "illicit_conversion": (0.32, 0.31, 0.16),
    "merged_individuals": (0.10, 0.09, 0.07),
    "hasty_generalization": (0.10, 0.10, 0.03),
    "de_morgan_error": (0.05, 0.06, 0.14),
    "swapped_roles": (0.10, 0.11, 0.27),
    "missed_case": (0.03, 0.07, 0.19),
}
MOST_QUANTIFIED_STEPS = 12
_QUANTIFIED_SHARE = 0.4


def quantified_share(steps: int) -> float:
    return _QUANTIFIED_SHARE if steps <= MOST_QUANTIFIED_STEPS else 0


def _quantified_weight(name: str, step: int, steps: int) -> float:
    first, middle, last = _SHARES[name]
    family = quantified_share(steps) / (1 - quantified_share(steps)) * len(_ANYWHERE)
    return family * (first if step == 0 else last if step == steps - 1 else middle)


ERROR_TYPES = (
    *[
        ErrorType(name, description, understanding=name in _FAULTS)
        for name, description in _ANYWHERE.items()
    ],
    *[
        ErrorType(
            name,
            description,
            why_not_elsewhere=f"a proof with quantifiers has at most {MOST_QUANTIFIED_STEPS} steps",
            understanding=True,
            where=partial(_quantified_weight, name),
        )
        for name, description in QUANTIFIED_TYPES.items()
    ],
    # Without it, an error at the last step could never end in "uncertain", and the answer would
    # tell where the error is not.
    ErrorType(
        "missed_inference",
        "answers uncertain although the rule at hand decides the question",
        understanding=True,
        at_first=False,
        at_middle=False,
        why_not_elsewhere="only the last step can answer uncertain",
        default_weight=len(_ANYWHERE) * UNCERTAIN_RATE / (1 - UNCERTAIN_RATE),
        where=lambda step, steps: 1 / (1 - quantified_share(steps)),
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
