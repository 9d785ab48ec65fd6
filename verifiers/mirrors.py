"""That one pair mirrors another: the same two texts, whose labels one premise reverses."""

import re

from synth.verifiers.formal import Evidence, Rejected

_SENTENCE_END = re.compile(r"(?<=[.?])\s+")


def check_mirror(
    correct: Evidence, corrupted: Evidence, other_correct: Evidence, other_corrupted: Evidence
) -> None:
    """Each pair's own labels are proved by `judge_pair`."""
    texts = [[*chain.completions] for chain in (correct, corrupted, other_corrupted, other_correct)]
    if texts[:2] != texts[2:]:
        raise Rejected("mirror", "its mirror does not have the same two texts, traded")
    for what, ours, theirs in (
        ("premise", _premises(corrupted), _premises(other_correct)),
        ("sentence", *(_SENTENCE_END.split(own.prompt) for own in (correct, other_correct))),
    ):
        if len(ours) != len(theirs) or sum(a != b for a, b in zip(ours, theirs, strict=True)) != 1:
            raise Rejected("mirror", f"its mirror does not differ from it in just one {what}")


def _premises(chain: Evidence) -> list[str]:
    """With the check `exact`, those after the last that is cited only restate the problem."""
    formal = chain.formal
    if "exact" not in formal.checks:
        return [*formal.premises]
    cited = [own for step in formal.uses_premises for own in step]
    return [*formal.premises[: max(cited, default=-1) + 1]]
