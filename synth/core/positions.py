"""Where in a chain the error goes."""

from typing import Literal

NamedStep = Literal["uniform", "first", "last", "early", "middle", "late", "realistic"]
ErrorStep = int | NamedStep
THIRDS = ("early", "middle", "late")

# First errors in ProcessBench's gsm8k and math splits: at the last step, and else at each index.
_AT_LAST = 48
_AT_INDEX = (151, 207, 161, 109, 45, 41, 18, 4, 6, 4, 3, 1)


def third(step: int, steps: int) -> str:
    """The third of the chain in which the middle of this step lies."""
    return THIRDS[3 * (2 * step + 1) // (2 * steps)]


def position_weights(error_step: ErrorStep, steps: int) -> dict[int, float]:
    """The 0-based steps at which a chain of this length may go wrong, with their weights."""
    match error_step:
        case "uniform":
            return dict.fromkeys(range(steps), 1.0)
        case "first":
            return {0: 1.0}
        case "last":
            return {steps - 1: 1.0}
        case "early" | "middle" | "late":
            return {k: 1.0 for k in range(steps) if third(k, steps) == error_step}
        case "realistic":
            return _realistic(steps)
    return {error_step: 1.0} if error_step < steps else {}


def _realistic(steps: int) -> dict[int, float]:
    """ProcessBench's shares for the first and last step; those between divide the rest."""
    between = {k: _AT_INDEX[min(k, len(_AT_INDEX) - 1)] for k in range(1, steps - 1)}
    rest, total = sum(_AT_INDEX[1:]), sum(between.values())
    return {
        0: _AT_INDEX[0],
        **{k: rest * count / total for k, count in between.items()},
        steps - 1: _AT_LAST,
    }
